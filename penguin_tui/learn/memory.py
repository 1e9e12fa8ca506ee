"""The latest costly results of each kind, kept for as long as their table lives."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from penguin_tui.data.table import Table

T = TypeVar("T")
_kept: WeakKeyDictionary[Table, dict[str, list[tuple[object, Any]]]] = WeakKeyDictionary()


def remembered(table: Table, kind: str, key: object, compute: Callable[[], T], most: int = 1) -> T:
    """The result kept under this key, or a new one. It must not refer to the table."""
    kept = _kept.setdefault(table, {}).setdefault(kind, [])
    at = next((at for at, (own, _) in enumerate(kept) if own == key), None)
    if at is None:
        del kept[: max(len(kept) + 1 - most, 0)]  # freed before its successor is made
        kept.append((key, compute()))
    else:
        kept.append(kept.pop(at))
    return kept[-1][1]


def recalled(table: Table, kind: str, key: object) -> Any:
    """What is kept under this key, or None."""
    return next((result for own, result in _kept.get(table, {}).get(kind, ()) if own == key), None)


class Memo(dict[object, Any]):
    """Results by key, which last as long as their owner. They are never sent to another process."""

    def once(self, key: object, compute: Callable[[], T]) -> T:
        if key not in self:
            self[key] = compute()
        return self[key]

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Memo, ()
