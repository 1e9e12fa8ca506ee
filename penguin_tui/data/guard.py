"""The apostrophe that stops a spreadsheet from running a cell as a formula, on and off."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from penguin_tui.data.cells import Texts

_FORMULA = re.compile(r"[\t\r]|\s*[=@+-]")
_HARMLESS = re.compile(r"\s*[+-]*([$€£]?[\d.,\s]*([eE][+-]?\d+)?[%$€£]?|inf|Inf)")


def with_guard(cell: str) -> str:
    """A cell that only looks guarded gets a guard too, so that reading gives every cell back."""
    return f"'{cell}" if _is_formula(cell.lstrip("'")) else cell


def without_guard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_formula(cell.lstrip("'")) else cell


def _is_formula(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _HARMLESS.fullmatch(cell)


def unguarded(texts: Texts) -> Texts:
    """The very same array, if no cell in it is guarded."""
    if not pc.any(pc.starts_with(texts, "'")).as_py():
        return texts
    cells = texts.to_pylist()
    plain = [cell and without_guard(cell) for cell in cells]
    return texts if plain == cells else pa.array(plain, texts.type)
