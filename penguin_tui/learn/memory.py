"""The last costly result of each kind, kept for as long as its table lives."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from penguin_tui.data.table import Table

T = TypeVar("T")
_kept: WeakKeyDictionary[Table, dict[str, tuple[object, Any]]] = WeakKeyDictionary()


def remembered(table: Table, kind: str, key: object, compute: Callable[[], T], reuse: bool) -> T:
    """The result kept under this key, or a new one. It must not refer to the table."""
    kept = _kept.setdefault(table, {})
    last = kept.pop(kind, None)
    if last is None or not reuse or last[0] != key:
        del last  # freed before its successor is made
        last = key, compute()
    kept[kind] = last
    return last[1]
