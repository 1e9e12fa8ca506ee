"""Which models enter the leaderboard, and under what names."""

import math
from dataclasses import dataclass, replace

from penguin_tui.errors import PenguinError
from penguin_tui.learn.pipeline import Learner, learner_for
from penguin_tui.learn.prepare import Dataset
from penguin_tui.learn.splits import Plan
from penguin_tui.registry import MODELS, Value
from penguin_tui.spec import Experiment

_LARGE_TABLE = 20_000
_MORE_ROUNDS = 6


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    learner: Learner
    experiment: Experiment | None = None
    """The training run that it stands for. A probe has none."""
    own: bool = False
    """Whether the user tried it."""
    width: int | None = None
    """It sees only so many of the most telling columns."""
    most_rows: int | None = None
    """It trains on no more rows than this."""

    def seeds(self, plan: Plan) -> range:
        """Only a score on the leaderboard needs more rounds than the first."""
        return plan.seeds if self.experiment else plan.seeds[:1]


def contenders_for(data: Dataset, experiment: Experiment) -> tuple[list[Contender], dict[str, str]]:
    """The registry's contenders and the user's attempts, and why any of those cannot enter."""
    entries = [
        (model.name, tuple(sorted(_suited(data, model.name, dict(params)).items())))
        for model in MODELS.values()
        if experiment.task in model.estimators
        for params in model.contenders
    ]
    attempts = [(model, tuple(sorted(params))) for model, params in experiment.attempts]
    contenders, refused = [], {}
    for model, params in dict.fromkeys([*entries, *attempts]):
        run = replace(experiment, action="train", model=model, params=params, attempts=(), views=())
        if experiment.task not in MODELS[model].estimators:
            refused[run.short_label] = f"it cannot do {experiment.task}"
            continue
        try:
            own = (model, params) in attempts
            contenders.append(Contender(run.short_label, learner_for(run), run, own))
        except PenguinError as error:
            refused[run.short_label] = str(error)
    return contenders, refused


def target_unit(data: Dataset) -> float:
    """The power of ten nearest to a numeric target's spread."""
    return float(f"1e{round(math.log10(data.y.std() or 1))}")


def _suited(data: Dataset, model: str, params: dict[str, Value]) -> dict[str, Value]:
    """Settings that depend on the table."""
    rounds, penalty = params.get("max_iter"), params.get("C", 1.0)
    # On so many rows boosting stops by itself once it no longer gains.
    if model == "boosting" and isinstance(rounds, int) and len(data) >= _LARGE_TABLE:
        return params | {"max_iter": rounds * _MORE_ROUNDS}
    # SVR's defaults suit a target whose spread is about 1, and learn nothing of grams.
    unit = 1 if data.labels else target_unit(data)
    if model == "svm" and isinstance(penalty, float) and unit != 1:
        return params | {"C": penalty * unit, "epsilon": unit / 10}
    return params
