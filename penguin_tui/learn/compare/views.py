"""The leaderboard, the record plot, and the ceiling with its reasons."""

import numpy as np

from penguin_tui import words
from penguin_tui.learn import stats
from penguin_tui.learn.compare.evidence import Evidence
from penguin_tui.learn.compare.folds import Entry
from penguin_tui.learn.compare.leaderboard import Leaderboard
from penguin_tui.learn.figures import view
from penguin_tui.results.compare import Ceiling
from penguin_tui.results.figures import Cell, Curves, Grid, Prose, Series
from penguin_tui.results.report import View

_WORST_DRAWN = 1.25
"""It is a multiple of the baseline's loss. One overconfident model would flatten the rest."""


def _name(entry: Entry) -> str:
    return f"you: {entry.contender.name}" if entry.contender.own else entry.contender.name


def leaderboard_view(board: Leaderboard) -> View:
    plan, ranking = board.plan, board.ranking
    metric, title, loss = plan.data.metric, plan.data.metric.title, board.loss_metric.title
    rows: list[tuple[Cell, ...]] = []
    for one, entry in zip(ranking, board.ranked, strict=True):
        low, high = one.interval
        spread = metric.range_text(low, high)
        if metric.is_share:
            spread = f"{100 * low:.1f}–{100 * high:.1f}"
        name = ("* " if one.tied else "  ") + _name(entry)
        rows.append((name, one.score, one.loss, spread, one.loss_error, one.seconds))
    spec = board.loss_metric.spec
    grid = Grid(
        "",
        ("  model", title, loss, "95%", "loss s.e.", "seconds"),
        tuple(rows),
        {title: metric.spec, loss: spec, "loss s.e.": spec, "seconds": ".2f"},
        tuple(one.request for one in ranking),
        frozenset(at for at, one in enumerate(ranking) if one.tied),
    )
    reasons: dict[str, list[str]] = {}
    for name, reason in board.failures:
        reasons.setdefault(reason, []).append(name)
    absent = tuple(f"Not scored: {', '.join(names)}: {why}." for why, names in reasons.items())
    account = plan.data.counts.account(f"{len(plan.data):,} in {plan.validation}")
    return view(
        "Leaderboard",
        [
            grid,
            Prose((f"* cannot be told from the best. {account}",), "quiet"),
            Prose(absent, "warning") if absent else None,
        ],
        f"Models are scored on the same folds and ranked by {title}; lower {loss} breaks ties. "
        "A * marks those that a row-by-row comparison cannot tell from the best, so prefer the "
        f"simplest of them. 95% is the interval of the {title}. Enter adopts a model.",
    )


def records_view(board: Leaderboard) -> View:
    losses, title = np.array(list(board.losses.values())), board.loss_metric.title
    attempts, top = np.arange(1.0, len(losses) + 1), _WORST_DRAWN * losses[0]
    own = np.array([entry.contender.own for entry in board.entries])
    drawn, at = np.minimum(losses, top), np.array([one.attempt for one in board.ensembles], int)
    joint = np.minimum([one.loss for one in board.ensembles], top)
    series = (
        Series("best so far", attempts, np.minimum.accumulate(losses), "steps"),
        Series("attempt", attempts[~own], drawn[~own], "points"),
        Series("ensemble", attempts[at], joint, "points"),
        Series("yours", attempts[own], drawn[own], "points"),
    )
    curves = Curves("Records", "attempt", title, tuple(one for one in series if len(one.x)))
    ensembles = {one.attempt: one.loss for one in board.ensembles}
    rows = tuple(
        (attempt + 1, _name(entry), board.losses[entry], ensembles.get(attempt))
        for attempt, entry in enumerate(board.entries)
        if attempt == 0 or attempt in ensembles or entry.contender.own
    )
    formats = dict.fromkeys((title, "ensemble"), board.loss_metric.spec)
    clipped = f"Losses above {words.number(top, 3)} are drawn at the top."
    return view(
        "Records",
        [
            curves,
            Grid("", ("#", "model", title, "ensemble"), rows, formats),
            Prose((clipped,), "quiet") if losses.max() > top else None,
        ],
        f"Each model's {title} in the order of trying, cheapest first; lower is better. At each "
        "record, and at the end, the ensemble averages the best two or three so far. Records that "
        "level off, with the ensemble close to them, mean that little is left to find.",
    )


def ceiling_view(evidence: Evidence, ceiling: Ceiling) -> View:
    board = evidence.board
    shown, best = board.plan.data.metric.spec, board.ranked[0]
    probe = max(evidence.probes, key=lambda one: one.score, default=None)
    reach, signed = ceiling.reach, f"+z{shown}"
    has_pattern = ceiling.verdict != "no pattern"
    bounded = evidence.complete and has_pattern
    steps = (
        ("baseline", board.entries[0].score, shown),
        ("best model", best.score, shown),
        ("best probe", probe and probe.score, shown),
        ("blend of all", ceiling.blend, shown),
        ("winner, less its luck", reach.score, shown),
        ("the same without twins", ceiling.without_twins, shown),
        ("sampling error, down", reach.low - reach.score, signed),
        ("sampling error, up", reach.high - reach.score, signed),
        ("unseen gain", ceiling.unseen if bounded else None, signed),
        ("ceiling, low", ceiling.low, shown),
        ("ceiling, high", ceiling.high if has_pattern else None, shown),
    )
    rows = tuple(
        (name, format(value, spec).rjust(8)) for name, value, spec in steps if value is not None
    )
    header = ("", board.plan.data.metric.title.rjust(8))
    blending, doubling = (
        gain / (1 + gain) for gain in (ceiling.blending_gain, ceiling.doubling_gain)
    )
    reasons = [
        f"Blending cuts the squared error by {blending:.0%}, and going from half the rows to all "
        f"cuts it by {doubling:.0%}. The unseen gain carries both on."
        if evidence.complete
        else "Some models had no time to run, so the ceiling has no upper end; raise the budget."
    ]
    if not has_pattern:
        reasons = ["Nothing beats the baseline. There may be no pattern, or one too hard to find."]
    if probe and stats.is_worse(best.losses, probe.losses, board.plan.units):
        reasons.append(
            f"A probe that sees only {words.count(probe.contender.width or 0, 'column')} does "
            "better than the leaderboard, so fewer features or a curved model may help."
        )
    caveat = "It is an estimate: a pattern that no model here finds is not counted."
    return view(
        "Ceiling",
        [
            Grid("", header, rows, strong=frozenset(range(len(rows) - 1 - has_pattern, len(rows)))),
            Prose(tuple(reasons)),
            Prose((caveat,), "quiet"),
        ],
        "The best score that any model could reach from these features, given endless rows. It "
        "starts from the best of the models, some probes that see only the most telling columns, "
        "and a blend of them all, less the luck of having won. Sampling error widens it both "
        "ways, and the gain that more models and rows promise raises its upper end.",
    )
