"""The page that lists the runs and compares two of them."""

import time

from penguin_tui.data.steps import filters_in
from penguin_tui.render.page import Page
from penguin_tui.results.figures import Cell, Figure, Grid, Prose
from penguin_tui.spec.options import spell_pair, values_of
from penguin_tui.spec.requests import ClusterRequest, SupervisedRequest, TrainRequest
from penguin_tui.tui.state.history import History, Run


def history_page(history: History, every: bool, cursor: int) -> Page:
    runs = history.listed(every)
    if not runs:
        return Page(("No runs yet.", "Press t to train or c to cluster."), ())
    header = ("score", "model", "target", "split", "features", "when", "filters")
    width = len(header) if any(filters_in(run.steps) for run in runs) else len(header) - 1
    rows = tuple((_score(history, run), *_described(run))[:width] for run in runs)
    strong = frozenset(index for index, run in enumerate(runs) if run is history.pinned)
    links = tuple(run.request for run in runs)
    figures: list[Figure] = [
        Grid("", header[:width], rows, links=links, strong=strong, wraps=False)
    ]
    here, other = runs[min(cursor, len(runs) - 1)], history.pinned or runs[0]
    if here != other:
        figures.append(_differences(history, here, other))
    if folded := len(history.runs) - len(runs):
        figures.append(Prose((f"All lists {folded} more that you stepped past.",), "quiet"))
    checks = history.reuse_warning()
    if any(map(history.is_stale, runs)):
        checks += ("Stale scores are from before the file changed.",)
    return Page((), tuple(figures), checks)


def _score(history: History, run: Run) -> str:
    text = run.score.short or run.score.text
    return f"stale {text}" if history.is_stale(run) else text


def _differences(history: History, here: Run, other: Run) -> Grid:
    ours, theirs = _settings(here), _settings(other)
    rows: list[tuple[Cell, ...]] = [("score", _score(history, here), _score(history, other))]
    of_one_action = values_of(here.request).keys() ^ values_of(other.request).keys()
    if "params" in of_one_action:
        of_one_action |= {
            name for run in (here, other) for name, _ in getattr(run.request, "params", ())
        }
    for setting in ours | theirs:
        a, b = ours.get(setting, "default"), theirs.get(setting, "default")
        if a != b and setting not in of_one_action:
            rows.append((setting, _spelled(a, b), _spelled(b, a)))
    return Grid(
        "", ("what differs", "this run", "pinned" if history.pinned else "latest"), tuple(rows)
    )


def _settings(run: Run) -> dict[str, object]:
    settings = {"action": run.request.action, **values_of(run.request)}
    settings |= dict(settings.pop("params", ()))
    for name, value in (pair for step in run.steps for pair in step.options()):
        settings[name] = (
            *settings.get(name, ()),
            spell_pair(value) if isinstance(value, tuple) else value,
        )
    return settings


def _described(run: Run) -> tuple[Cell, ...]:
    each = run.request
    question: tuple[Cell, ...] = (each.action, None, None)
    if isinstance(each, ClusterRequest):
        question = (f"k-means k={each.k or 'auto'}", None, None)
    elif isinstance(each, SupervisedRequest):
        model = each.short_label if isinstance(each, TrainRequest) else each.action
        question = (model, each.target, each.seed)
    return *question, len(each.features or ()), _clock(run.time), " & ".join(filters_in(run.steps))


def _spelled(value: object, other: object) -> str:
    """A setting; of a list, only what the other run lacks."""
    if isinstance(value, tuple):
        extra = [str(item) for item in value if not isinstance(other, tuple) or item not in other]
        return ", ".join(extra) or "–"
    return "none" if value is None else str(value)


def _clock(moment: float) -> str:
    today = time.localtime(moment)[:3] == time.localtime()[:3]
    return time.strftime("%H:%M" if today else "%d %b", time.localtime(moment))
