"""Taking steps on the table and sorting it. On a large table these run in a thread."""

from collections.abc import Callable, Iterable

from penguin_tui.data.steps import Step, filters_in
from penguin_tui.data.subset import Subset
from penguin_tui.results.figures import Ints
from penguin_tui.tui.kit.background import Background, Slot
from penguin_tui.tui.state.workspace import Workspace


class Shaping:
    def __init__(self, workspace: Workspace, background: Background) -> None:
        self._workspace = workspace
        self._stepping, self._sorting = Slot(background, "updating"), Slot(background, "sorting")
        self._sorted: object = None

    @property
    def busy(self) -> bool:
        return self._stepping.busy or self._sorting.busy

    def set_steps(self, steps: Iterable[Step], then: Callable[[], None] = lambda: None) -> None:
        """Take these steps in place of the present ones. If one fails, nothing changes."""
        workspace, before, wanted = self._workspace, self._workspace.subset, tuple(steps)

        def take(subset: Subset) -> None:
            if subset is not before:
                workspace.subset, workspace.opened = subset, []
            if filters_in(subset.steps) != filters_in(before.steps):
                workspace.row = 0
            then()

        if wanted == before.steps:
            then()
        else:
            self._stepping.soon(lambda: before.with_steps(wanted), take)

    def settle(self) -> None:
        """Sort the rows that are shown, if they or the keys have changed."""
        workspace = self._workspace
        shown, keys = workspace.shown, workspace.sort_keys

        def take(order: Ints) -> None:
            workspace.sorted_rows = shown, order

        if keys and (shown, keys) != self._sorted:
            self._sorted = shown, keys
            self._sorting.soon(lambda: shown.sorted_by(keys), take)
