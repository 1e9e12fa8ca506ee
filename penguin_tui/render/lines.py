"""Lines of styled text, measured in cells. All text passes through `span`, which makes it inert."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

from penguin_tui.words import inert

Line = list[Segment]


def span(text: str, style: Style | None = None) -> Segment:
    return Segment(inert(text), style)


def width_of(text: str) -> int:
    return cell_len(inert(text))


def block_width(lines: Sequence[Line]) -> int:
    return max(map(Segment.get_line_length, lines), default=0)


def clip(text: str, width: int) -> str:
    if width <= 0:
        return ""
    text = inert(text[: width * 8 + 1])  # a cell of any length costs the same
    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"


def left(text: str, width: int) -> str:
    return set_cell_size(clip(text, width), max(width, 0))


def right(text: str, width: int) -> str:
    text = clip(text, width)
    return " " * (width - cell_len(text)) + text


def centred(text: str, width: int) -> str:
    text = clip(text, width)
    return left(" " * ((width - cell_len(text)) // 2) + text, width)


def shorten(names: Sequence[str], width: int) -> list[str]:
    """Names cut to a width in the first way that keeps them distinct, or else numbered."""
    for cut in (_clip_words, clip_middle, lambda name, room: clip(name[::-1], room)[::-1]):
        short = [cut(name, width) for name in names]
        if len(set(short)) == len(set(names)):
            return short
    if width > 30:  # sentences, not names
        return [clip(name, width) for name in names]
    numbers = {name: str(index + 1) for index, name in enumerate(dict.fromkeys(names))}
    return [clip(name, width - len(numbers[name])) + numbers[name] for name in names]


def _clip_words(name: str, width: int) -> str:
    """Cut at the end, but spare a closing comparison: `≤ 207` must not become `≤ 2…`."""
    ending = re.search(r"( [≤<>≥]|=) ?[-\w.,+]+$", name[-30:])
    if not ending or width_of(ending[0]) > width - 3:
        return clip(name, width)
    return clip_middle(name[: -len(ending[0])], width - width_of(ending[0])) + inert(ending[0])


def clip_middle(name: str, width: int) -> str:
    if width_of(name) <= width or width < 3:
        return clip(name, width)
    head = clip(name, (width + 2) // 2)
    return head + set_cell_size(inert(name[::-1]), width - cell_len(head))[::-1]


def fit(line: Line, width: int) -> Line:
    return Segment.adjust_line_length(line, max(width, 0))


def restyle(line: Line, style: Style) -> Line:
    """A reversed style covers the line's own colours; any other lies under them."""
    return list(Segment.apply_style(line, style, style if style.reverse else None))


def wrap(text: str, width: int, style: Style | None = None, bullet: str = "") -> list[Line]:
    room = max(width - len(bullet), 2)
    rows = [""]
    # A count such as "98 of 103" is read, and searched for, as one word.
    for word in re.findall(r"[\d,]+ of [\d,]+\S*|R² \S+|\S+(?: [↑↓∩∪]\S*)?", inert(text)):
        if rows[-1] and cell_len(rows[-1]) + 1 + cell_len(word) <= room:
            rows[-1] += " " + word
        else:
            rows[len(rows) - (not rows[-1]) :] = chop_cells(word, room)
    indents = [bullet, *[" " * len(bullet)] * len(rows)]
    return [[span(indent + row, style)] for indent, row in zip(indents, rows, strict=False)]


def beside(blocks: Sequence[Sequence[Line]], widths: Sequence[int], gap: int = 2) -> list[Line]:
    joined = []
    for parts in zip_longest(*blocks):
        line: Line = []
        for index, (part, width) in enumerate(zip(parts, widths, strict=True)):
            line += [Segment(" " * gap if index else ""), *fit(part or [], width)]
        joined.append(line)
    return joined


def window(length: int, room: int, cursor: int) -> range:
    """The page that holds the cursor. Turning whole pages sends fewer bytes than scrolling."""
    room = max(room, 1)
    first = max(0, min(cursor // room * room, length - room))
    return range(first, min(first + room, length))


def plain(lines: Sequence[Line]) -> str:
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)


def gap_if(condition: object) -> list[Line]:
    """One empty line, or none."""
    return [[]] if condition else []
