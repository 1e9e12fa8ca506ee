"""The step that is most likely to be of use next."""

from penguin_tui.results.cluster import ClusterReport
from penguin_tui.results.compare import CompareReport
from penguin_tui.results.search import SearchReport
from penguin_tui.results.train import TrainReport
from penguin_tui.tui.state.workspace import Workspace


def next_step(workspace: Workspace) -> tuple[str, str]:
    """A key, and what it does."""
    report = workspace.report
    if workspace.error:
        return "3", "changes the settings"
    if isinstance(report, CompareReport | SearchReport):
        return "enter", "adopts a model"
    if isinstance(report, ClusterReport):
        return "v", "describes the clusters"
    if not isinstance(report, TrainReport):
        return ("e", "exports it") if report else ("t", "trains a model")
    if workspace.leaderboard_for(report) is None:
        return "b", "finds the best model"
    if report.classes and report.classes.positive is not None and not report.classes.threshold:
        return "%", "sets what mistakes cost"
    return "E", "writes a report"
