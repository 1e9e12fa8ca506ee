"""Which models enter the leaderboard, and under what names."""

from dataclasses import dataclass

from penguin_tui.errors import PenguinError
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.learner import Learner, learner_for
from penguin_tui.learn.splits import Plan
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.requests import CompareRequest, TrainRequest


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    learner: Learner
    request: TrainRequest | None = None
    """The training run that it stands for. A probe has none."""
    own: bool = False
    """Whether the user tried it."""
    width: int | None = None
    """It sees only so many of the most telling columns."""
    most_rows: int | None = None
    """It trains on no more rows than this."""

    def seeds(self, plan: Plan) -> range:
        """Only a score on the leaderboard needs more rounds than the first."""
        return plan.seeds if self.request else plan.seeds[:1]


def contenders_for(
    data: Dataset, request: CompareRequest
) -> tuple[list[Contender], dict[str, str]]:
    """The registry's contenders and the user's attempts, and why any of those cannot enter."""
    entries = [
        (model.name, tuple(sorted(model.suited(dict(params), len(data)).items())))
        for model in MODELS.values()
        if request.task in model.estimators
        for params in model.contenders
    ]
    attempts = [(model, tuple(sorted(params))) for model, params in request.also]
    contenders, refused = [], {}
    for model, params in dict.fromkeys([*entries, *attempts]):
        run = request.for_training(model=model, params=params)
        if request.task not in MODELS[model].estimators:
            refused[run.short_label] = f"it cannot do {request.task}"
            continue
        try:
            own = (model, params) in attempts
            contenders.append(Contender(run.short_label, learner_for(run), run, own))
        except PenguinError as error:
            refused[run.short_label] = str(error)
    return contenders, refused
