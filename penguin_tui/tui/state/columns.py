"""Keeping the workspace true to the table when columns change their names or go."""

from collections.abc import Callable, Mapping

from penguin_tui.data.roles import suggested_target
from penguin_tui.tui.state.target import with_target
from penguin_tui.tui.state.workspace import Workspace


def carry_names(workspace: Workspace, names: Mapping[str, str]) -> None:
    if names:
        _change_columns(workspace, lambda name: names.get(name, name))


def drop_vanished(workspace: Workspace) -> None:
    table, had_target = workspace.table, workspace.target
    _change_columns(workspace, lambda name: name if name in table.columns else None)
    if had_target and not workspace.target:
        request = with_target(table, workspace.settings.train, suggested_target(table))
        workspace.settings = workspace.settings.with_request(request)


def _change_columns(workspace: Workspace, change: Callable[[str], str | None]) -> None:
    def each(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, map(change, names)))

    shown = workspace.arrangement
    workspace.settings, workspace.column = (
        workspace.settings.with_columns(change),
        change(workspace.column) or "",
    )
    workspace.arrange(
        sort=tuple((new, down) for name, down in shown.sort if (new := change(name))),
        hidden=each(shown.hidden),
        frozen=each(shown.frozen),
        colour=shown.colour and change(shown.colour),
        slice=shown.slice and change(shown.slice),
        groups=each(shown.groups),
        axes=each(shown.axes) if len(each(shown.axes)) == 2 else (),
    )
