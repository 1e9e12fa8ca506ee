"""The fields that say what a model is judged by, and how its probabilities become answers."""

from dataclasses import replace

from penguin_tui.results.scores import ACCURACY, LOG_LOSS, METRICS, R2, RMSE
from penguin_tui.spec.model_entry import Task
from penguin_tui.spec.options import spelled
from penguin_tui.spec.parsing import share
from penguin_tui.spec.requests import METRIC_TASKS, THRESHOLDS, CompareRequest, SupervisedRequest
from penguin_tui.tui.form.field import Field, unexplained

_UNSET = ("", "none")


def goal_fields(request: SupervisedRequest, task: Task, classes: tuple[str, ...]) -> list[Field]:
    plain, loss = (ACCURACY, LOG_LOSS) if task == "classification" else (R2, RMSE)
    usual = loss if isinstance(request, CompareRequest) else plain
    fields = [
        Field(
            "Metric",
            request.metric or usual.name,
            "The score in the headline, which also judges tuning, importance and rankings.",
            lambda name: replace(request, metric=None if name == usual.name else name),
            unexplained(name for name, suits in METRIC_TASKS.items() if suits == task),
            spell=lambda name: METRICS[name].title,
        )
    ]
    if len(classes) != 2 and request == request.undecided:
        return fields
    return [
        *fields,
        Field(
            "Positive",
            request.positive,
            "The class that is sought. Recall, precision and the threshold are about it.",
            lambda name: replace(request, positive=name),
            unexplained([None, *classes]),
            spell=lambda name: name or "the rarer",
            is_optional=True,
        ),
        Field(
            "Threshold",
            request.threshold,
            "Answer with the positive class from this probability up. < and > move it.",
            lambda value: replace(request, threshold=value),
            unexplained([None, *THRESHOLDS]),
            lambda text: None if text in (*_UNSET, "by cost") else share(text),
            lambda value: "by cost" if value is None and request.cost else spelled(value),
        ),
        cost_field(request),
    ]


def cost_field(request: SupervisedRequest) -> Field:
    return Field(
        "Cost",
        request.cost,
        "What a miss and a false alarm cost, as in 5:1. The threshold follows.",
        lambda cost: replace(request, cost=cost, threshold=None),
        parse=lambda text: None if text in _UNSET else text,
    )
