"""Which models enter, what each should cost, and how many rows a time budget affords."""

import math
from dataclasses import dataclass, replace

from penguin_tui.errors import PenguinError
from penguin_tui.learn.pipeline import Learner, learner_for, most_levels
from penguin_tui.learn.prepare import Dataset
from penguin_tui.learn.splits import Plan
from penguin_tui.registry import MODELS, Value
from penguin_tui.spec import Experiment

_SAMPLES = (200_000, 100_000, 50_000, 20_000, 10_000, 5000, 2000, 1000)
_BOARD_SHARE = 0.5
"""Of the budget. The rest is for the ceiling, and for machines slower than the estimates."""
_QUADRATIC = ("svm", "knn")
_QUADRATIC_SHARE = 0.1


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


def contenders_for(data: Dataset, experiment: Experiment) -> tuple[list[Contender], dict[str, str]]:
    """The registry's contenders and the user's attempts, and why any of those cannot enter."""
    entries = [
        (model.name, tuple(sorted(_in_target_units(data, model.name, dict(params)).items())))
        for model in MODELS.values()
        if experiment.task in model.estimators
        for params in model.contenders
    ]
    attempts = [(model, tuple(sorted(params))) for model, params in experiment.attempts]
    contenders, refused = [], {}
    for model, params in dict.fromkeys([*entries, *attempts]):
        run = replace(experiment, action="train", model=model, params=params, attempts=(), views=())
        if experiment.task not in MODELS[model].estimators:
            refused[_short_name(run)] = f"it cannot do {experiment.task}"
            continue
        try:
            own = (model, params) in attempts
            contenders.append(Contender(_short_name(run), learner_for(run), run, own))
        except PenguinError as error:
            refused[_short_name(run)] = str(error)
    return contenders, refused


def target_unit(data: Dataset) -> float:
    """The power of ten nearest to a numeric target's spread."""
    return float(f"1e{round(math.log10(data.y.std() or 1))}")


def _in_target_units(data: Dataset, model: str, params: dict[str, Value]) -> dict[str, Value]:
    """SVR's defaults suit a target whose spread is about 1, and learn nothing of grams."""
    if model != "svm" or data.labels or (unit := target_unit(data)) == 1:
        return params
    penalty = params.get("C", 1.0)
    assert isinstance(penalty, float)
    return params | {"C": penalty * unit, "epsilon": unit / 10}


def _short_name(run: Experiment) -> str:
    """As in `tree depth 3`."""
    labels = {one.name: one.label for one in MODELS[run.model].settings}
    parts = [run.model]
    for name, value in run.params:
        label = labels.get(name, name)
        shown = f"{value:g}" if isinstance(value, float) else str(value)
        parts += [label if len(label) == 1 else label.split()[0].lower(), shown]
    return " ".join(parts)


def expected_seconds(contender: Contender, plan: Plan, rows: int | None = None) -> float:
    """A rough time for all its fits on one core.

    It is a formula and not a measurement, so that the order of the models, the sample and what
    is left out are the same on every machine.
    """
    data, folds, params = plan.data, plan.folds or 1, contender.learner.params
    rows = rows or len(data)
    tested, trained = rows / folds, min(rows - rows / folds, contender.most_rows or rows)
    inputs = min(_inputs(data), contender.width or math.inf)
    classes, cells = len(data.labels), trained * inputs
    outputs = classes if classes > 2 else 1
    depth = min(params.get("max_depth") or math.inf, 1.5 * math.log2(trained + 1))
    tree = 1.2e-8 * cells * depth * (1 + classes / 20)
    match contender.learner.model.name:
        case "baseline":
            fit = 0.0
        case "tree":
            fit = tree
        case "forest":
            tried = 0.6 / math.sqrt(inputs) if classes else 0.6
            fit = params.get("n_estimators", 100) * (6e-4 + tree * tried)
        case "boosting":
            leaves = min(2**depth, 31, 1 + trained / 20)
            each = 2e-4 + leaves * (2e-5 + 2e-6 * inputs) + 3e-8 * trained + 3e-9 * cells
            fit = params.get("max_iter", 100) * outputs * each
        case "svm":
            hardness = max(1, params.get("C", 1) / (1 if classes else target_unit(data))) ** 0.3
            fit = 2e-3 + 6e-10 * trained * (trained + 2 * tested) * (inputs + 20) * hardness
        case "knn":
            fit = 1e-3 + 1e-10 * trained * tested * min(inputs**2, inputs + 40) + 2e-5 * tested
        case "logistic":
            fit = 2e-3 + 3e-8 * cells * outputs
        case _:
            fit = 1e-8 * cells * (1 + inputs / 30)
    return folds * len(plan.seeds) * (1e-3 + fit)


def _inputs(data: Dataset) -> int:
    most = most_levels(data)
    return sum(min(len(one.levels), most) if one.levels else 1 for one in data.features)


def is_too_slow(contender: Contender, plan: Plan, budget: float) -> bool:
    quadratic = contender.learner.model.name in _QUADRATIC and not contender.own
    share = _QUADRATIC_SHARE if quadratic else _BOARD_SHARE
    return expected_seconds(contender, plan) > share * budget


def affordable_rows(contenders: list[Contender], plan: Plan, budget: float) -> int:
    """Models whose time grows with the square of the rows drop out rather than shrink the sample."""
    kept = [one for one in contenders if not one.own and one.learner.model.name not in _QUADRATIC]
    for rows in (min(len(plan.data), size) for size in _SAMPLES):
        if sum(expected_seconds(one, plan, rows) for one in kept) <= _BOARD_SHARE * budget:
            break
    return rows
