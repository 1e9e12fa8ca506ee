"""The pages of a training report."""

from penguin_tui.learn.evaluate import Evaluation
from penguin_tui.learn.views import curves, overview, regions, rules, scores, weights
from penguin_tui.report import OnProgress, View
from penguin_tui.spec import Experiment
from penguin_tui.table.table import Table


def training_views(
    table: Table,
    experiment: Experiment,
    evaluation: Evaluation,
    on_progress: OnProgress,
) -> tuple[View, ...]:
    """Those that apply to this model, target and way of validating."""
    views = (
        overview.overview(table, evaluation),
        rules.rules(evaluation),
        weights.weights(evaluation),
        scores.scores(evaluation),
        scores.thresholds(evaluation),
        scores.residuals(evaluation),
        scores.mistakes(evaluation),
        regions.regions(table, experiment, evaluation, on_progress),
        weights.importance(experiment, evaluation, on_progress),
        curves.splits(experiment, evaluation, on_progress),
        curves.tuning(experiment, evaluation, on_progress),
        curves.growth(experiment, evaluation, on_progress),
    )
    return tuple(view for view in views if view is not None)
