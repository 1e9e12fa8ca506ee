"""Python source for values and estimators. Whatever a user named enters only through `repr`."""

import ast
import inspect
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from sklearn import model_selection
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.ensemble import VotingClassifier, VotingRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline, make_pipeline

_WIDTH = 96
_INDENT = "    "


def indented(lines: Iterable[str]) -> list[str]:
    return [line and _INDENT + line for line in lines]


def literal(value: object) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, np.ufunc):
        return f"np.{value.__name__}"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
    return repr(value)


def listed(variable: str, names: Sequence[str]) -> list[str]:
    """`variable = [...]`, over as many lines as it needs."""
    if len(line := f"{variable} = {list(names)!r}") <= _WIDTH:
        return [line]
    lines: list[str] = []
    for item in (f"{name!r}," for name in names):
        if lines and len(lines[-1]) + len(item) < _WIDTH - len(_INDENT):
            lines[-1] += f" {item}"
        else:
            lines.append(item)
    return [f"{variable} = [", *indented(lines), "]"]


def _bracketed(opening: str, items: list[list[str]]) -> list[str]:
    line = f"{opening}({', '.join(item[0] for item in items)})"
    if all(len(item) == 1 for item in items) and len(line) <= _WIDTH - 3 * len(_INDENT):
        return [line]
    inner = (line for *first, last in items for line in (*first, f"{last},"))
    return [f"{opening}(", *indented(inner), ")"]


@dataclass
class Code:
    """Writes scikit-learn's objects as the calls that make them, and gathers their imports."""

    imports: dict[str, set[str]] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)
    """The lists of columns that the lines so far name, until `list_lines` writes them."""

    def list_of(self, name: str, columns: Sequence[str]) -> str:
        """An expression for these columns: the lists that make them up, or a new one."""
        parts = [own for own, some in self.lists.items() if set(some) <= set(columns)]
        while parts and sum(len(self.lists[own]) for own in parts) > len(columns):
            parts.pop()
        if sorted(one for own in parts for one in self.lists[own]) == sorted(columns):
            return " + ".join(parts)
        return self._list(name, columns)

    def _list(self, name: str, columns: Sequence[str]) -> str:
        names = chain([name], (f"{name}_{number}" for number in itertools.count(2)))
        return next(
            one for one in names if self.lists.setdefault(one, list(columns)) == list(columns)
        )

    def list_lines(self) -> list[str]:
        lists, self.lists = self.lists, {}
        return [line for name, columns in lists.items() for line in listed(name, columns)]

    def name(self, used: Callable[..., Any]) -> str:
        public = used.__module__.split("._")[0]
        self.imports.setdefault(public, set()).add(used.__name__)
        return used.__name__

    def import_lines(self, lines: list[str]) -> list[str]:
        """What these lines need: the objects written so far, NumPy and any splitters."""
        nodes = ast.walk(ast.parse("\n".join(lines)))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        for name in used & set(model_selection.__all__):
            self.name(getattr(model_selection, name))
        found = ["import numpy as np"] if "np" in used else []
        found.append("import pandas as pd")
        for module, names in sorted(self.imports.items()):
            found.append(f"from {module} import {', '.join(sorted(names))}")
        return found

    def assigned(self, variable: str, estimator: BaseEstimator) -> list[str]:
        first, *rest = self._estimator(estimator)
        return [f"{variable} = {first}", *rest]

    def _setting(self, name: str, value: object) -> list[str]:
        is_estimator = isinstance(value, BaseEstimator)
        first, *rest = self._estimator(value) if is_estimator else [literal(value)]
        if inspect.isfunction(value):
            first = self.name(value)
        return [f"{name}={first}", *rest]

    def _columns(self, name: str, columns: list[str] | str) -> str:
        return repr(columns) if isinstance(columns, str) else self._list(name, columns)

    def _estimator(self, estimator: Any) -> list[str]:
        if isinstance(estimator, str):
            return [repr(estimator)]
        if isinstance(estimator, VotingClassifier | VotingRegressor):
            members = [
                _bracketed("", [[repr(name)], self._estimator(one)])
                for name, one in estimator.estimators
            ]
            listing = [
                "[",
                *indented(line for *first, last in members for line in (*first, f"{last},")),
                "]",
            ]
            soft = [["voting='soft'"]] if isinstance(estimator, VotingClassifier) else []
            weights = self._setting("weights", estimator.weights)
            return _bracketed(self.name(type(estimator)), [listing, *soft, weights])
        if isinstance(estimator, Pipeline):
            steps = [self._estimator(step) for _, step in estimator.steps]
            return steps[0] if len(steps) == 1 else _bracketed(self.name(make_pipeline), steps)
        if isinstance(estimator, ColumnTransformer):
            parts = [
                _bracketed("", [self._estimator(part), [self._columns(name, columns)]])
                for name, part, columns in estimator.transformers
            ]
            if estimator.sparse_threshold != ColumnTransformer([]).sparse_threshold:
                parts.append(self._setting("sparse_threshold", estimator.sparse_threshold))
            return _bracketed(self.name(make_column_transformer), parts)
        if isinstance(estimator, FrozenEstimator):
            rows = [[repr(estimator.rows_)]]
            fitted = _bracketed(f"{self.name(type(estimator.estimator))}().fit", rows)
            return _bracketed(self.name(FrozenEstimator), [fitted])
        defaults = inspect.signature(type(estimator)).parameters
        settings = [
            self._setting(name, value)
            for name, value in estimator.get_params(deep=False).items()
            if repr(value) != repr(defaults[name].default)
        ]
        return _bracketed(self.name(type(estimator)), settings)
