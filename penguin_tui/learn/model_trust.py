"""What a model file may hold. It is checked before anything in it is built."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from penguin_tui.learn.pipeline import Estimator

_CLASSES_BY_MODULE = {
    "builtins": "dict list slice str tuple",
    "numpy": "dtype float32 float64 int32 int64 ndarray uint32 uint64",
    "numpy.random._generator": "Generator",
    "sklearn._loss._loss": "CyAbsoluteError CyHalfBinomialLoss CyHalfGammaLoss "
    "CyHalfMultinomialLoss CyHalfPoissonLoss CyHalfSquaredError CyPinballLoss",
    "sklearn._loss.link": "IdentityLink Interval LogLink LogitLink MultinomialLogit",
    "sklearn._loss.loss": "AbsoluteError HalfBinomialLoss HalfGammaLoss HalfMultinomialLoss "
    "HalfPoissonLoss HalfSquaredError PinballLoss",
    "sklearn.cluster._kmeans": "KMeans",
    "sklearn.compose._column_transformer": "ColumnTransformer",
    "sklearn.discriminant_analysis": "LinearDiscriminantAnalysis",
    "sklearn.dummy": "DummyClassifier DummyRegressor",
    "sklearn.ensemble._forest": "RandomForestClassifier RandomForestRegressor",
    "sklearn.ensemble._hist_gradient_boosting.binning": "_BinMapper",
    "sklearn.ensemble._hist_gradient_boosting.gradient_boosting": "HistGradientBoostingClassifier "
    "HistGradientBoostingRegressor",
    "sklearn.ensemble._hist_gradient_boosting.predictor": "TreePredictor",
    "sklearn.impute._base": "SimpleImputer",
    "sklearn.linear_model._base": "LinearRegression",
    "sklearn.linear_model._logistic": "LogisticRegression",
    "sklearn.metrics._dist_metrics": "ChebyshevDistance64 EuclideanDistance64 ManhattanDistance64 "
    "MinkowskiDistance64",
    "sklearn.naive_bayes": "GaussianNB",
    "sklearn.neighbors._ball_tree": "BallTree",
    "sklearn.neighbors._classification": "KNeighborsClassifier",
    "sklearn.neighbors._kd_tree": "KDTree",
    "sklearn.neighbors._regression": "KNeighborsRegressor",
    "sklearn.pipeline": "Pipeline",
    "sklearn.preprocessing._data": "StandardScaler",
    "sklearn.preprocessing._encoders": "OneHotEncoder",
    "sklearn.preprocessing._label": "LabelEncoder",
    "sklearn.svm._classes": "SVC SVR",
    "sklearn.tree._classes": "DecisionTreeClassifier DecisionTreeRegressor",
    "sklearn.tree._tree": "Tree",
}
TRUSTED = frozenset(
    f"{module}.{name}" for module, names in _CLASSES_BY_MODULE.items() for name in names.split()
)
"""Only ever add to this: models saved by earlier releases rest on it."""


def untrusted_in(schema: Any) -> list[str]:
    """skops alone would also let in every other estimator, and NumPy's and SciPy's functions."""
    return sorted(set(_types_in(schema)) - TRUSTED)


def _types_in(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        # A column may be named `__loader__`, but then its entry is a node and not a string.
        if isinstance(node.get("__loader__"), str):
            yield f"{node['__module__']}.{node['__class__']}"
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _types_in(child)


def has_sound_trees(estimator: Estimator) -> bool:
    """scikit-learn follows a tree's indices unchecked, so a bad one would crash the process."""
    trees = []
    for one in getattr(estimator, "estimators_", [estimator]):
        if (tree := getattr(one, "tree_", None)) is not None:
            left, right = tree.children_left, tree.children_right
            trees.append((left == -1, left, right, tree.feature))
    for one_round in getattr(estimator, "_predictors", ()):
        for nodes in (predictor.nodes for predictor in one_round):
            trees.append(
                (nodes["is_leaf"] > 0, nodes["left"], nodes["right"], nodes["feature_idx"])
            )
    for leaves, left, right, features in trees:
        sound = (np.minimum(left, right) > np.arange(len(left))) & (
            np.maximum(left, right) < len(left)
        )
        sound &= (features >= 0) & (features < estimator.n_features_in_)
        if not len(left) or not (leaves | sound).all():
            return False
    return True
