"""The four panes of one workspace."""

from penguin_tui.tui.kit.background import Background
from penguin_tui.tui.panes.data import DataPane
from penguin_tui.tui.panes.model import ModelPane
from penguin_tui.tui.panes.paged import PagedPane
from penguin_tui.tui.panes.pane import Pane
from penguin_tui.tui.panes.results import ResultsPane
from penguin_tui.tui.panes.summary import SummaryPane
from penguin_tui.tui.state.workspace import TABLE_PANES, PaneName, Workspace


class Panes:
    def __init__(self, workspace: Workspace, background: Background) -> None:
        self._workspace = workspace
        self.data, self.model = DataPane(), ModelPane()
        self.summary, self.results = SummaryPane(background), ResultsPane(background)

    def __getitem__(self, name: PaneName) -> Pane:
        return getattr(self, name)

    @property
    def paged(self) -> PagedPane:
        """The pane whose views the keys act on."""
        return self.summary if self._workspace.focus in TABLE_PANES else self.results

    def show_plot(self, name: str | None = None) -> None:
        """Bring a plot into view; with no name, the last one."""
        self._workspace.showing, self._workspace.focus = "plots", "results"
        self.results.open_view(self._workspace, name or self.results.chosen.get("plots", ""))

    def show_summary(self, name: str) -> None:
        workspace = self._workspace
        self.summary.open_view(workspace, name)
        if workspace.zoomed or workspace.focus not in TABLE_PANES:
            workspace.focus = "summary"
