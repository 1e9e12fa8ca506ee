"""What a request loses when its target or its task changes."""

from dataclasses import replace

from penguin_tui.data.requests import with_starting_model, without_kin
from penguin_tui.data.table import Table
from penguin_tui.data.tasks import natural_task
from penguin_tui.spec.model_entry import Value
from penguin_tui.spec.models import MODELS, PLAINEST
from penguin_tui.spec.parsing import are_typed_weights
from penguin_tui.spec.requests import METRIC_TASKS, SupervisedRequest


def with_target(table: Table, request: SupervisedRequest, target: str | None) -> SupervisedRequest:
    by = tuple(name for name in request.by if name != target)
    if target is None or target != request.target:  # these name its classes
        params = tuple(pair for pair in request.params if not _names_classes(pair))
        request = replace(request.undecided, params=params)
    request = replace(request, target=target, task=None, log_target=False, by=by)
    request = with_starting_model(table, replace(request, features=without_kin(table, request)))
    return with_suitable_model(table, request)


def _names_classes(pair: tuple[str, Value]) -> bool:
    return pair[0] == "class_weight" and are_typed_weights(pair[1])


def with_suitable_model(table: Table, request: SupervisedRequest) -> SupervisedRequest:
    """The same request, less a model, a metric or settings that its task cannot use."""
    task = request.task or natural_task(table, request.target or next(iter(table.columns)))
    model = MODELS[request.model]
    if METRIC_TASKS.get(request.metric or "", task) != task:
        request = replace(request, metric=None)
    request = request.undecided if task == "regression" else request
    if task not in model.estimators:
        return replace(request, model=PLAINEST[task], params=())
    unusable = {setting.name for setting in model.settings if task not in setting.tasks}
    return replace(request, params=tuple(p for p in request.params if p[0] not in unusable))
