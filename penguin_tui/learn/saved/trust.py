"""What a model file may hold. It is checked before anything in it is built."""

from collections.abc import Iterator
from typing import Any

from penguin_tui.learn.features import FEATURES
from penguin_tui.learn.learner import estimator_class
from penguin_tui.spec.models import MODELS

_SHARED_BY_MODULE = {
    "builtins": "dict float int list slice str tuple",
    "functools": "partial",
    "numpy": "exp expm1 log log1p bool dtype float32 float64 int32 int64 ndarray uint32 uint64",
    "numpy.random._generator": "Generator",
    "sklearn.cluster._kmeans": "KMeans",
    "sklearn.compose._column_transformer": "ColumnTransformer",
    "sklearn.compose._target": "TransformedTargetRegressor",
    "sklearn.preprocessing._function_transformer": "FunctionTransformer",
    "sklearn.pipeline": "Pipeline",
}


def trusted_types() -> set[str]:
    """All that penguin-tui writes: containers, the features' transformers and the models."""
    shared = _SHARED_BY_MODULE.items()
    found = {f"{module}.{name}" for module, names in shared for name in names.split()}
    classes = [each for feature in FEATURES.values() for each in feature.trusted]
    for model in MODELS.values():
        classes += map(estimator_class, model.estimators.values())
        found.update(f"sklearn.{path}" for path in model.trusted)
    return found | {f"{each.__module__}.{each.__name__}" for each in classes}


def untrusted_in(schema: Any) -> list[str]:
    """skops alone would also let in every other estimator, and NumPy's and SciPy's functions."""
    return sorted(set(_types_in(schema)) - trusted_types())


def _types_in(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        # A column may be named `__loader__`, but then its entry is a node and not a string.
        if isinstance(node.get("__loader__"), str):
            yield f"{node['__module__']}.{node['__class__']}"
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _types_in(child)
