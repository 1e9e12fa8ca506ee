"""Taking steps on the table and sorting it. On a large table these run in a thread."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from penguin_tui.data.editing import names_between
from penguin_tui.data.steps import Step, Steps, filters_in
from penguin_tui.data.subset import Subset
from penguin_tui.results.figures import Ints
from penguin_tui.spec.settings import Settings
from penguin_tui.tui.kit.background import Background, Slot
from penguin_tui.tui.state.columns import carry_names, drop_vanished
from penguin_tui.tui.state.workspace import Workspace


class _Change(NamedTuple):
    before: Steps
    names: Mapping[str, str]
    settings: tuple[Settings, Settings]
    """The settings before the change, and just after it."""


class Shaping:
    def __init__(self, workspace: Workspace, background: Background) -> None:
        self._workspace = workspace
        self._stepping, self._sorting = Slot(background, "updating"), Slot(background, "sorting")
        self._sorted: object = None
        self._changes: list[_Change] = []

    @property
    def busy(self) -> bool:
        return self._stepping.busy or self._sorting.busy

    @property
    def can_undo(self) -> bool:
        return bool(self._changes or self._workspace.subset.steps)

    def set_steps(
        self,
        steps: Iterable[Step],
        then: Callable[[], None] = lambda: None,
        names: Mapping[str, str] | None = None,
        undoable: bool = True,
    ) -> None:
        """Take these steps in place of the present ones. If one fails, nothing changes.

        `names` has the new name of each column that the steps rename.
        """
        workspace, before, wanted = self._workspace, self._workspace.subset, tuple(steps)

        def take(subset: Subset) -> None:
            settings = workspace.settings
            workspace.subset, workspace.opened = subset, []
            carry_names(workspace, names or names_between(before.table, subset.table))
            if names:
                workspace.history.rename(subset, names)
            drop_vanished(workspace)
            if filters_in(subset.steps) != filters_in(before.steps):
                workspace.row = 0
            then()
            if undoable:
                self._changes.append(
                    _Change(before.steps, names or {}, (settings, workspace.settings))
                )

        if wanted == before.steps:
            then()
        else:
            self._stepping.soon(lambda: before.with_steps(wanted), take)

    def undo(self) -> None:
        """Take back the last change. Of steps that were stored, the last goes first."""
        workspace = self._workspace
        if not self._changes:
            self.set_steps(workspace.subset.steps[:-1], undoable=False)
            return
        steps, names, (earlier, later) = self._changes.pop()
        untouched = workspace.settings == later

        def restore() -> None:
            if untouched:  # so that a removed column gets its part back
                workspace.settings = earlier

        self.set_steps(steps, restore, {new: old for old, new in names.items()}, undoable=False)

    def settle(self) -> None:
        """Sort the rows that are shown, if they or the keys have changed."""
        workspace = self._workspace
        shown, keys = workspace.shown, workspace.sort_keys

        def take(order: Ints) -> None:
            workspace.sorted_rows = shown, order

        if keys and (shown, keys) != self._sorted:
            self._sorted = shown, keys
            self._sorting.soon(lambda: shown.sorted_by(keys), take)
