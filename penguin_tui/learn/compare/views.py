"""The leaderboard, the record plot, and the ceiling with its reasons."""

import numpy as np

from penguin_tui import words
from penguin_tui.learn import stats
from penguin_tui.learn.compare.entry import Entry
from penguin_tui.learn.compare.evidence import Evidence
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
    plan, ranking, ranked_by = board.plan, board.ranking, board.goal.metric
    quoted, plain = plan.data.metric, plan.data.goal.plain.metric
    shown = list(dict.fromkeys([ranked_by, plain, board.loss_goal.metric]))
    unlike = any(one.rows != len(plan.data) for one in ranking)
    rows: list[tuple[Cell, ...]] = []
    for one in ranking:
        low, high = one.interval
        spread = (
            f"{100 * low:.1f}–{100 * high:.1f}" if quoted.is_share else quoted.range_text(low, high)
        )
        name = ("* " if one.tied else "  ") + ("you: " if one.own else "") + one.name
        scores = (one.scores[metric] for metric in shown)
        rows.append((name, *scores, *([one.rows] if unlike else []), spread, one.seconds))
    grid = Grid(
        "",
        ("  model", *(one.title for one in shown), *(["rows"] if unlike else []), "95%", "seconds"),
        tuple(rows),
        {metric.title: metric.spec for metric in shown} | {"seconds": ".2f"},
        tuple(one.request for one in ranking),
        frozenset(at for at, one in enumerate(ranking) if one.tied),
        wraps=False,
    )
    reasons: dict[str, list[str]] = {}
    for name, reason in board.failures:
        reasons.setdefault(reason, []).append(name)
    absent = tuple(f"Not scored: {', '.join(names)}: {why}." for why, names in reasons.items())
    account = plan.data.counts.account(f"{len(plan.data):,} in {plan.validation}")
    raced = (
        " Those on fewer rows went no further than the heat."
        if not all(one.final for one in ranking)
        else ""
    )
    return view(
        "Leaderboard",
        [
            grid,
            Prose(
                (f"* cannot be told from the best. {account}{raced if board.blends else ''}",),
                "quiet",
            ),
            Prose(absent, "warning") if absent else None,
        ],
        f"The finalists are scored on the same folds and ranked by {ranked_by.title}. A * marks "
        "those that a row-by-row comparison cannot tell from the best, so prefer the simplest of "
        f"them. 95% is the interval of the {quoted.title}.",
        "Enter adopts a model.",
    )


def records_view(board: Leaderboard) -> View:
    losses, metric = np.array(list(map(board.loss, board.entries))), board.loss_goal.metric
    attempts, top = np.arange(1.0, len(losses) + 1), _WORST_DRAWN * losses[0]
    own = np.array([entry.contender.own for entry in board.entries])
    drawn, records = np.minimum(losses, top), np.minimum.accumulate(losses)
    blend = np.array([board.loss(board.ensemble)] if board.ensemble else [])
    series = (
        Series("best so far", attempts, records, "steps"),
        Series("attempt", attempts[~own], drawn[~own], "points"),
        Series("ensemble", attempts[len(attempts) - len(blend) :], blend, "points"),
        Series("yours", attempts[own], drawn[own], "points"),
    )
    curves = Curves("Records", "attempt", metric.title, tuple(one for one in series if len(one.x)))
    rows: list[tuple[Cell, ...]] = [
        (at + 1, _name(entry), float(losses[at]))
        for at, entry in enumerate(board.entries)
        if at == 0 or losses[at] < records[at - 1] or entry.contender.own
    ]
    rows += [(None, "ensemble", float(loss)) for loss in blend]
    clipped = f"Losses above {words.number(top, 3)} are drawn at the top."
    return view(
        "Records",
        [
            curves,
            Grid("", ("#", "model", metric.title), tuple(rows), {metric.title: metric.spec}),
            Prose((clipped,), "quiet") if losses.max() > top else None,
        ],
        f"Each finalist's {metric.title} in the order of trying: the cheapest first, then the "
        "tuned ones. Lower is better. Records that level off, with the ensemble close to them, "
        "mean that little is left to find.",
    )


def ceiling_view(evidence: Evidence, ceiling: Ceiling) -> View:
    board = evidence.board
    metric, best = board.plan.data.goal.plain.metric, evidence.best
    shown = metric.spec
    probe = max(evidence.probes, key=lambda one: one.score, default=None)
    reach, signed = ceiling.reach, f"+{shown}"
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
    header = ("", metric.title.rjust(8))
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
