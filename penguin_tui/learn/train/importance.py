"""What each feature counts for, in any model: how far the score falls when it is shuffled."""

from functools import partial

import numpy as np

from penguin_tui.jobs.parallel import map_all
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.figures import costly_view, sampled_title
from penguin_tui.learn.fitted import EncodedRows, FittedModel, mixed
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.learn.train.screening import worth_a_look
from penguin_tui.results.figures import Bar, Figure, Floats, Grid, Prose
from penguin_tui.results.report import OnProgress, View
from penguin_tui.spec.display import Display
from penguin_tui.spec.models import BASELINE

_MOST_LINES = 60
_SHUFFLES = 5
_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 5000, 300, 20_000


def importance(display: Display, evaluation: Evaluation, on_progress: OnProgress) -> View | None:
    if evaluation.learner.model is BASELINE:
        return None
    return costly_view(
        display,
        "Importance",
        partial(_figures, evaluation, on_progress),
        "How much worse the score on held-out rows gets when one feature is shuffled among them. "
        "A feature can look idle because another one stands in for it.",
    )


def _figures(evaluation: Evaluation, on_progress: OnProgress) -> list[Figure]:
    data, (drops, used) = evaluation.data, drops_of(evaluation, on_progress)
    means, spreads = np.nan_to_num([np.nanmean(drops, axis=1), np.nanstd(drops, axis=1)])
    order = np.argsort(-means, kind="stable")[:_MOST_LINES]
    bars = np.nan_to_num(np.maximum(means, 0) / means.max())
    metric = evaluation.telling_goal.metric
    change = "rise" if metric.is_loss else "fall"
    grid = Grid(
        sampled_title(f"{change.title()} in {metric.title}", len(order), len(means)),
        ("feature", change, "", "sd"),
        tuple(
            (data.names[at], float(means[at]), Bar(bars[at]), float(spreads[at])) for at in order
        ),
        {change: metric.spec, "sd": metric.spec},
    )
    lead = f"No one feature matters to the {metric.title}."
    if means.max() > 0:
        amount = (
            f"{100 * means.max():.1f} points" if metric.is_share else metric.number(means.max())
        )
        lead = (
            f"{data.names[order[0]]} matters most: shuffled, it costs {amount} of {metric.title}."
        )
    note = f"{_SHUFFLES} shuffles of {used:,} held-out rows."
    if (tried := len(worth_a_look(evaluation))) < len(means):
        note += f" Only the {tried} features that moved the answer most in groups were tried alone."
    return [Prose((lead,), "lead"), grid, Prose((note,), "quiet")]


def drops_of(evaluation: Evaluation, on_progress: OnProgress) -> tuple[Floats, int]:
    """A line for each feature, of what each shuffle cost; and how many rows were shuffled."""
    data, models, goal = evaluation.data, evaluation.models, evaluation.telling_goal

    def shuffle() -> tuple[Floats, int]:
        tried = worth_a_look(evaluation)
        most = int(np.clip(_MOST_CELLS // len(tried), _FEWEST_ROWS, _MOST_ROWS))
        held_out = []
        for fitted in models:
            rows = fitted.split.test[sample_of(len(fitted.split.test), most // len(models))]
            x, y = fitted.encode(data.values(rows)), data.y[rows]
            held_out.append((fitted, x, y, goal.score(y, goal.decided(fitted.answers(x)))))
        work = partial(_drops, goal, len(data.features), held_out)
        drops = np.zeros((len(data.features), _SHUFFLES * len(models)))
        drops[tried] = map_all(work, tried.tolist(), "Shuffling", on_progress)
        return drops, sum(len(y) for _, _, y, _ in held_out)

    return evaluation.kept.once(("drops", goal), shuffle)


def _drops(
    goal: Goal,
    features: int,
    held_out: list[tuple[FittedModel, EncodedRows, Targets, float]],
    feature: int,
) -> list[float]:
    random, drops, swapped = np.random.default_rng(0), [], np.arange(features) == feature
    for fitted, x, y, unshuffled in held_out:
        rows = np.arange(len(y))
        orders = np.concatenate([random.permutation(rows) for _ in range(_SHUFFLES)])
        shuffled = mixed(x, np.tile(rows, _SHUFFLES), x, orders, swapped)
        said = goal.decided(fitted.answers(shuffled, goal.needs_chances))
        for part in np.arange(len(orders)).reshape(_SHUFFLES, -1):
            drops.append(goal.metric.merit(unshuffled - goal.score(y, said.take(part))))
    return drops
