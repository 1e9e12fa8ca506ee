"""Which models enter the leaderboard, and under what names."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from penguin_tui.errors import PenguinError
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.learner import Learner, learner_for
from penguin_tui.learn.splits import Plan
from penguin_tui.results.compare import Failure
from penguin_tui.results.scores import BALANCED_ACCURACY, F1
from penguin_tui.spec.blends import members_in
from penguin_tui.spec.model_entry import Model, Value
from penguin_tui.spec.models import ENSEMBLE, MODELS
from penguin_tui.spec.requests import CompareRequest, TrainRequest

_SKEWED = 1.0


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    learner: Learner
    request: TrainRequest | None = None
    """The training run that it stands for. A probe has none."""
    own: bool = False
    """Whether the user tried it."""
    grows: bool = False
    """Whether it gains so much from more rows that it always reaches the final."""
    width: int | None = None
    """It sees only so many of the most telling columns."""
    most_rows: int | None = None
    """It trains on no more rows than this."""

    def seeds(self, plan: Plan) -> range:
        """Only a score on the leaderboard needs more rounds than the first."""
        return plan.seeds if self.request else plan.seeds[:1]


def contenders_for(data: Dataset, request: CompareRequest) -> tuple[list[Contender], list[Failure]]:
    """The registry's contenders and the user's attempts, and why any of those cannot enter."""
    entries = [
        (model.name, tuple(sorted(params.items())))
        for model in MODELS.values()
        for params in _settings_to_try(model, data, request)
    ]
    attempts = []
    for model, params in request.also:
        if MODELS[model] is ENSEMBLE:  # the board makes its own, and can use these members for it
            entries += [(member.model, member.params) for member in members_in(params)]
        else:
            attempts.append((model, tuple(sorted(params))))
    contenders, refused = [], []
    for model, params in dict.fromkeys([*entries, *attempts]):
        run = request.for_training(model=model, params=params)
        if request.task not in MODELS[model].estimators:
            refused.append(Failure(run.short_label, f"it cannot do {request.task}"))
            continue
        try:
            contenders.append(contender_for(run, own=(model, params) in attempts))
        except PenguinError as error:
            refused.append(Failure(run.short_label, str(error)))
    return contenders, refused


def contender_for(run: TrainRequest, own: bool = False) -> Contender:
    model = MODELS[run.model]
    grows = model.grows and dict(run.params) in model.contenders
    return Contender(run.short_label, learner_for(run), run, own, grows)


def _settings_to_try(
    model: Model, data: Dataset, request: CompareRequest
) -> list[Mapping[str, Value]]:
    assert request.task is not None
    found = list(model.contenders)
    if (
        not (data.labels or request.log_target)
        and data.y.min() > 0
        and pd.Series(data.y).skew() > _SKEWED
    ):
        found += model.for_skewed
    weighs = any(setting.name == "class_weight" for setting in model.settings)
    if weighs and data.metric in (BALANCED_ACCURACY, F1) and data.goal.threshold is None:
        found += [{**params, "class_weight": "balanced"} for params in found]
    return [params for params in found if model.suits(params, request.task)]
