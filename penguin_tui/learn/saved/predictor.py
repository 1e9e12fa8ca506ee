"""One fitted model that can answer for new rows: what is saved, and what what-if asks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.pipeline import Pipeline

from penguin_tui.data.steps import Steps
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.jobs.parallel import quiet_fitting, spare_cores
from penguin_tui.learn import why
from penguin_tui.learn.encode import Inputs
from penguin_tui.learn.features import FEATURES
from penguin_tui.learn.fitted import blended
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.learner import Estimator, margins_of, probabilities_of
from penguin_tui.learn.metrics import Answers, Targets, joined
from penguin_tui.learn.saved.pipelines import singles_in
from penguin_tui.learn.saved.spread import Spread
from penguin_tui.results.figures import Floats, Ints, Mask
from penguin_tui.results.scores import ACCURACY
from penguin_tui.spec.columns import Column

_ROWS_AT_ONCE = 50_000


_FEW_ROWS, _FEW_FEATURES = 200, 200
"""So few rows of so few features are explained against more stand-ins."""


class Ordinary(NamedTuple):
    """What a row's answer is explained against."""

    average: Floats
    owners: list[Ints]
    """For each single model, the feature behind each of its inputs."""
    stand_ins: dict[str, list[Any]]
    few_stand_ins: dict[str, list[Any]]


@dataclass(frozen=True, eq=False)
class Single:
    pipeline: Pipeline
    owners: Ints


@dataclass(frozen=True, eq=False)
class Predictor:
    pipeline: Pipeline
    """It takes `inputs(table)`, and gives a number or an index into `labels`."""
    columns: tuple[Column, ...]
    task: str
    """It is `classification`, `regression` or `clustering`."""
    target: str
    labels: list[Any]
    seen: dict[str, list[Any]]
    """What each feature remembers of its training values."""
    sharpness: float = 1.0
    """For a model with no probabilities of its own, they are `softmax(sharpness * margins)`."""
    steps: Steps = ()
    step_columns: tuple[Column, ...] = ()
    """The columns that a new file needs, before the steps. With none, they are the features."""
    positive: int | None = None
    threshold: float | None = None
    spread: Spread | None = None
    ordinary: Ordinary | None = None

    def inputs(self, table: Table) -> pd.DataFrame:
        """The features, and whatever the pipeline may take that is made from them."""
        made = [FEATURES[one.kind].new_cells(table, one.name) for one in self.columns]
        own = {one.name: cells[one.name] for one, cells in zip(self.columns, made, strict=True)}
        return pd.DataFrame(
            {name: values for cells in made for name, values in cells.items()} | own
        )

    def is_new(self, column: Column, inputs: pd.DataFrame) -> Mask:
        """Which rows have a value unlike any in the training rows."""
        cells = inputs[column.name]
        seen = FEATURES[column.kind].is_seen(cells, self.seen[column.name])
        return (cells.notna() & ~seen).to_numpy()

    def answer(self, inputs: pd.DataFrame) -> Answers:
        with quiet_fitting():
            starts = range(0, len(inputs), _ROWS_AT_ONCE)
            said = joined(
                [
                    self._answers(self._encoded(inputs.iloc[at : at + _ROWS_AT_ONCE]))
                    for at in starts
                ]
            )
        return Goal(ACCURACY, len(self.labels), self.positive, self.threshold).decided(said)

    def moves(self, inputs: pd.DataFrame, predicted: Targets) -> tuple[Floats, Floats]:
        """How far each feature moved each row's answer, and the average that it moved from."""
        if self.task == "clustering":
            raise SettingError("clusters have no --why; a row goes to the nearest centre")
        if self.ordinary is None:
            raise SettingError("this model was saved without what --why needs; save it again")
        average, _, many, few = self.ordinary
        is_small = len(inputs) <= _FEW_ROWS and len(self.columns) <= _FEW_FEATURES
        stand_ins = pd.DataFrame(many if is_small else few, dtype=object).astype(
            inputs.dtypes[list(many)]
        )
        outputs = why.outputs_for(predicted, len(self.labels), self.positive)
        parts = [(single, single.pipeline[-1]) for single in self._singles]
        with quiet_fitting(), spare_cores():
            rows, others = self._encoded(inputs), self._encoded(stand_ins)
            moves = why.moves_of(
                lambda x: self._answers(x).forecast,
                rows,
                others,
                why.features_read(parts, len(self.columns)),
                average,
                outputs,
            )
        return moves, average[outputs]

    @cached_property
    def _singles(self) -> list[Single]:
        singles = singles_in(self.pipeline)
        owners = self.ordinary.owners if self.ordinary else [np.arange(0)] * len(singles)
        return list(map(Single, singles, owners))

    def _encoded(self, inputs: pd.DataFrame) -> dict[Single, Inputs]:
        return {single: single.pipeline[0].transform(inputs) for single in self._singles}

    def _answers(self, rows: dict[Single, Inputs]) -> Answers:
        said = []
        for single, x in rows.items():
            estimator = single.pipeline[-1]
            if self.task != "classification":
                said.append(Answers(estimator.predict(x)))
                continue
            chances = self._probabilities(estimator, x)
            has_own = hasattr(estimator, "predict_proba")
            said.append(
                Answers(chances.argmax(axis=1) if has_own else estimator.predict(x), chances)
            )
        return (
            said[0]
            if len(said) == 1
            else blended(said, self.pipeline[-1].weights, len(self.labels))
        )

    def _probabilities(self, estimator: Estimator, x: Floats) -> Floats:
        found = probabilities_of(estimator, x, len(self.labels))
        if found is None:
            found, known = np.zeros((x.shape[0], len(self.labels))), estimator.classes_
            margins = margins_of(estimator, x, len(self.labels))[:, known]
            found[:, known] = softmax(margins * self.sharpness, axis=1)
        return found
