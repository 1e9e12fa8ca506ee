"""The table. Only the visible cells are ever formatted, so its size does not matter."""

import numpy as np
import pandas as pd
from rich.style import Style

from penguin_tui import words
from penguin_tui.data.read import typed_cells
from penguin_tui.data.roles import features_of
from penguin_tui.data.table import Table
from penguin_tui.explore.views import NO_ROWS
from penguin_tui.render.lines import Line, clip, clip_middle, left, restyle, right, span, width_of
from penguin_tui.render.look import GAP, Look
from penguin_tui.results.figures import Ints
from penguin_tui.results.values import cell_text
from penguin_tui.tui.kit.cursor import within
from penguin_tui.tui.panes.pane import Pane
from penguin_tui.tui.state.workspace import Workspace

_SAMPLE = 200
_WIDEST, _SHORT = 32, 12
_MOST_DECIMALS = 5


class ColumnFormat:
    """A column's width and decimals, judged from a sample so that they hold while scrolling."""

    def __init__(self, table: Table, name: str) -> None:
        self.cells = table.frame[name]
        if table.columns[name].kind == "time":
            self.cells = typed_cells(table, name)
        self.numeric = table.columns[name].kind == "number"
        self.decimals = 0
        spread = np.linspace(0, len(table) - 1, min(len(table), _SAMPLE), dtype=int)
        sample = self.cells.iloc[np.union1d(spread, np.arange(len(spread)))].dropna().tolist()
        if self.numeric and sample:
            values = np.clip(np.array(sample, dtype=float), -words.LARGEST, words.LARGEST)
            exact = (n for n in range(_MOST_DECIMALS) if (values.round(n) == values).all())
            whole_digits = len(f"{np.abs(values).max():.0f}")
            self.decimals = next(exact, max(2, _MOST_DECIMALS - whole_digits))
            sample += [self.cells.min(), self.cells.max()]
        elif table.columns[name].kind == "category":
            sample += self.cells.cat.categories[:_SAMPLE].tolist()
        widest = max(
            (width_of(self.text(value)[: _WIDEST + 1]) for value in set(sample)), default=1
        )
        self.least = min(widest, _WIDEST) if self.numeric else min(widest, 6)
        self.width = min(max(widest, width_of(name), 3), _WIDEST)

    def text(self, value: object) -> str:
        if not isinstance(value, float):
            return cell_text(value)
        # Neither a huge value nor one that the sample did not foresee may be misread.
        unforeseen = self.decimals < 2 and round(value, self.decimals) != value
        if unforeseen or abs(value) >= 1e15 or 0 < abs(value) < 0.5 * 10**-self.decimals:
            return words.number(value, 3)
        return f"{value:.{self.decimals}f}"

    def draw(self, positions: Ints, width: int, look: Look) -> list[tuple[str, Style | None]]:
        align = right if self.numeric else left
        return [
            (align(GAP, width), look.quiet)
            if pd.isna(value)
            else (align(self.text(value), width), None)
            for value in self.cells.iloc[positions].tolist()
        ]


class DataPane(Pane):
    def __init__(self) -> None:
        self.top = self.first = 0
        self._table: Table | None = None
        self._formats: dict[str, ColumnFormat] = {}

    def subtitle(self, workspace: Workspace) -> str:
        return workspace.opened[-1].title if workspace.opened else ""

    def help(self, workspace: Workspace) -> str:
        return (
            f"Rows keep their number from the file. {GAP} is a gap. In the header, ▸ marks the "
            "target, features are bold, and an arrow marks a sort."
        )

    def move(self, workspace: Workspace, down: int, across: int) -> None:
        size, columns = len(workspace.order), workspace.columns
        workspace.row = within(within(workspace.row, size) + down, size)
        workspace.column = columns[
            within(columns.index(workspace.cursor_column) + across, len(columns))
        ]
        if abs(down) > 1:
            self.top += down

    def draw(self, workspace: Workspace, width: int, height: int, look: Look) -> list[Line]:
        order, table, names = workspace.order, workspace.shown.table, workspace.columns
        if table is not self._table:
            self._table, self._formats = table, {}
        row, cursor = within(workspace.row, len(order)), workspace.cursor_column
        self._scroll_to(row, len(order), max(height - 1, 1))
        positions = order[self.top : self.top + self.page_size]
        gutter = len(str(workspace.opened[-1].origins[-1] + 1 if workspace.opened else len(table)))
        widths = self._widths(workspace, width - gutter)
        place = f"column {names.index(cursor) + 1}/{len(names)}"
        hidden = len(table.columns) - len(names)
        self.foot = f"row {min(row + 1, len(order)):,}/{len(order):,} · {place}"
        if hidden:
            self.foot += f" · {hidden} hidden"

        if len(order) and width_of(
            whole := self._format(cursor).text(table.frame[cursor].iat[order[row]])[:width]
        ) > widths.get(cursor, width):
            self.foot = f"{clip(whole, width - len(self.foot) - 5)} · {self.foot}"
        header = [span(" " * gutter)]
        lines = [
            [span(f"{n:>{gutter}}", look.quiet)] for n in workspace.row_numbers(positions).tolist()
        ]
        at = look.cursor if workspace.focus == "data" else look.underline
        features = set(features_of(workspace.table, workspace.request))
        for name, size in widths.items():
            header += self._heading(workspace, name, size, name in features, look)
            cells = self._format(name).draw(positions, size, look)
            for index, (line, (text, style)) in enumerate(zip(lines, cells, strict=True)):
                chosen = name == cursor and index == row - self.top
                line += [span("  "), span(text, at if chosen else style)]
        if lines and workspace.focus == "data":
            lines[row - self.top] = [
                part if part.style is at else restyle([part], look.selected)[0]
                for part in lines[row - self.top]
            ]
        return [header, *(lines or [[], [span(NO_ROWS + " Press u to undo it.")]])]

    def _scroll_to(self, row: int, length: int, room: int) -> None:
        """Jump by half a page, which sends far fewer bytes than scrolling by a line each time."""
        self.page_size = room
        if not self.top <= row < self.top + room:
            self.top = row - room // 2
        self.top = within(self.top, length - room + 1)

    def _format(self, name: str) -> ColumnFormat:
        if name not in self._formats:
            assert self._table is not None
            self._formats[name] = ColumnFormat(self._table, name)
        return self._formats[name]

    def _widths(self, workspace: Workspace, room: int) -> dict[str, int]:
        """The frozen columns, then as many as fit of a run that holds the cursor."""
        names, cursor = workspace.columns, workspace.cursor_column
        widest = max(room // 2 - 2, 6)

        def shortened(name: str) -> int:
            """In a wide table, long text gives way to more columns."""
            if len(names) * (_SHORT + 2) <= room:
                return _WIDEST
            return max(
                self._format(name).least,
                _SHORT,
                room // 7,
                min(width_of(name), max(room // 4, _SHORT + 5)),
            )

        def size(name: str) -> int:
            marks = sum(name == key for key, _ in workspace.arrangement.sort) * 2
            return min(self._format(name).width + marks, widest, shortened(name) + marks) + 2

        pinned = [name for name in names if name in workspace.arrangement.frozen]
        while pinned and sum(map(size, pinned)) > room - widest - 2:
            pinned.pop()
        free = names[len(pinned) :]
        left_over = room - sum(map(size, pinned))
        at = free.index(cursor) if cursor in free else 0
        self.first = max(min(self.first, at), at - room // 5)
        while self.first < at and sum(map(size, free[self.first : at + 1])) > left_over:
            self.first += 1
        widths = {}
        for name in pinned + free[self.first :]:
            # A number cut short would read as another, so only names and text may be.
            if room < min(size(name), max(self._format(name).least, 5) + 2):
                break
            widths[name] = min(size(name), room) - 2
            room -= widths[name] + 2
        while room and (cut := [one for one in widths if widths[one] < self._format(one).width]):
            widths[min(cut, key=widths.__getitem__)] += 1  # what is left goes to text that was cut
            room -= 1
        return widths

    def _heading(
        self, workspace: Workspace, name: str, width: int, is_feature: bool, look: Look
    ) -> Line:
        arrow = "".join(
            " ↓" if down else " ↑" for key, down in workspace.arrangement.sort if key == name
        )
        align = right if self._format(name).numeric else left
        is_target = name == workspace.target
        style = look.heading if is_target else look.strong if is_feature else look.quiet
        if name == workspace.cursor_column:
            style += look.underline
        text = align(
            (clip_middle if width > _SHORT else clip)(name, width - len(arrow)) + arrow, width
        )
        label, indent = text.strip(" "), len(text) - len(text.lstrip(" "))
        return [
            span(" " * (indent + 1) + ("▸" if is_target else " "), look.heading),
            span(label, style),
            span(" " * (width - indent - width_of(label))),
        ]
