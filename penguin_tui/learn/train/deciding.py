"""From probabilities to answers: the threshold, and whether the probabilities can be believed."""

import numpy as np
from scipy.special import chdtrc

from penguin_tui import words
from penguin_tui.learn import metrics, stats
from penguin_tui.learn.figures import costly_view, view
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import (
    Curves,
    Figure,
    Grid,
    Ints,
    Matrix,
    Prose,
    Rows,
    Series,
    Spark,
)
from penguin_tui.results.report import View
from penguin_tui.spec.display import Display

_CUTS = np.linspace(0, 1, 101)
_BARS, _BINS, _ROWS_IN_A_BIN = 20, 10, 20
_WORTH_TELLING = 0.03


def threshold_of(evaluation: Evaluation) -> float:
    return 0.5 if (threshold := evaluation.data.goal.threshold) is None else threshold


def _from_each_cut(evaluation: Evaluation) -> Ints:
    """For each class, how many of its rows have a chance of the positive one from each cut up."""

    def count() -> Ints:
        assert evaluation.chances is not None
        steps = np.searchsorted(_CUTS, evaluation.chances, side="right") - 1
        counts = metrics.cross_table(evaluation.actual, steps, (2, len(_CUTS)))
        return counts[:, ::-1].cumsum(axis=1)[:, ::-1]

    return evaluation.kept.once(("cuts", evaluation.data.goal.positive), count)


def chances_grid(evaluation: Evaluation) -> Grid | None:
    """How each true class's rows spread over the chance of the positive one."""
    data, cut = evaluation.data, threshold_of(evaluation)
    if evaluation.chances is None or data.goal.positive is None:
        return None
    ends = np.append(
        _from_each_cut(evaluation)[:, : -1 : (len(_CUTS) - 1) // _BARS], [[0], [0]], axis=1
    )
    rows = tuple(
        (label, Spark(tuple((-np.diff(counts)).tolist()), cut=cut))
        for label, counts in zip(data.labels, ends, strict=True)
    )
    title = f"Chance of {data.class_name(data.goal.positive)}"
    return Grid(title, ("true", f"0 to 1, cut at {cut:.2g}"), rows)


def threshold_view(evaluation: Evaluation, matrix: Matrix | None) -> View | None:
    goal, cut = evaluation.data.goal, threshold_of(evaluation)
    if evaluation.chances is None or (at := goal.positive) is None:
        return None
    name, counts = evaluation.data.class_name(at), _from_each_cut(evaluation)
    found, alarms = counts[at], counts[1 - at]
    series = [
        Series("recall", _CUTS, found / found[0], "line"),
        Series("precision", _CUTS, found / (found + alarms), "line"),
    ]
    if goal.costs:
        series = [
            Series(
                "cost", _CUTS, goal.costs[0] * (found[0] - found) + goal.costs[1] * alarms, "line"
            )
        ]
    curves = Curves(
        "", "threshold", "cost" if goal.costs else "", tuple(series), (f"now, {cut:.2g}", cut)
    )
    hits, false = evaluation.confusion[at, at], evaluation.confusion[1 - at, at]
    lead = (
        f"From {cut:.2g} up, it finds {hits:,} of {found[0]:,} {name}, "
        f"with {words.count(false, 'false alarm')}."
    )
    return view(
        "Threshold",
        [Prose((lead,), "lead"), matrix, curves],
        f'The model answers "{name}" from this probability up. A threshold that is picked for its '
        "test score makes that score too good; one that is set from costs does not.",
        "< and > move the threshold, and % sets it from what mistakes cost.",
    )


def calibration(display: Display, evaluation: Evaluation) -> View | None:
    if evaluation.held_out.answers.probabilities is None:
        return None
    return costly_view(
        display,
        "Calibration",
        lambda: _calibration(evaluation),
        "Rows are sorted by the probability that they were given. On the diagonal, a probability "
        "of 70% comes true 70% of the time. A threshold from costs needs that.",
    )


def _calibration(evaluation: Evaluation) -> list[Figure]:
    data, probabilities = evaluation.data, evaluation.held_out.answers.forecast
    if evaluation.chances is not None and data.goal.positive is not None:
        given, came = evaluation.chances, evaluation.actual == data.goal.positive
        outcome = data.class_name(data.goal.positive)
    else:
        given, came, outcome = probabilities.max(axis=1), ~evaluation.wrong, "right"
    parts = np.clip(len(given) // _ROWS_IN_A_BIN, 2, _BINS)
    edges = np.quantile(given, np.arange(1, parts) / parts)
    bins = np.unique(np.searchsorted(edges, given), return_inverse=True)[1]
    sizes = np.bincount(bins)
    said, seen = (np.bincount(bins, values) / sizes for values in (given, came))
    noise = (np.bincount(bins, given * (1 - given)) + 0.25) / sizes**2
    surprises, off = (seen - said) ** 2 / noise, float(np.abs(seen - said) @ sizes / len(given))
    independence = stats.effective_rows(came - given, evaluation.plan.units) / len(given)
    lead = f"The probabilities can be believed: they are {100 * off:.0f} in 100 off on average"
    if chdtrc(len(sizes), surprises.sum() * independence) < 0.01 and off > _WORTH_TELLING:
        at = int(surprises.argmax())
        lead = (
            f"The probabilities mislead: of {sizes[at]:,} rows that were given "
            f"{said[at]:.0%}, {seen[at]:.0%} were {outcome}"
        )
    elif off > _WORTH_TELLING:
        lead = f"The probabilities are {100 * off:.0f} in 100 off, which chance could explain"
    rows = tuple(zip(said.tolist(), seen.tolist(), sizes.tolist(), strict=True))
    links = tuple(
        Rows(f"given about {one:.0%}", evaluation.linked, bins, at) for at, one in enumerate(said)
    )
    ends = np.array([0.0, 1.0])
    series = Series("model", said, seen), Series("truthful", ends, ends, "guide")
    return [
        Prose((f"{lead}.",), "lead"),
        Grid("", ("given", "came true", "rows"), rows, {"given": ".0%", "came true": ".0%"}, links),
        Curves("", "probability given", f"share {outcome}", series),
    ]
