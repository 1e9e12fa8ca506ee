"""A test file or a file to predict, taken through the steps that the table took."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from penguin_tui import words
from penguin_tui.data.steps import Derive, Rename, Step
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.spec.columns import Column


def columns_like(columns: Iterable[Column], steps: Iterable[Step]) -> dict[str, Column]:
    """How to read a new file's columns, whether it has their old names or their new ones."""
    like = {column.name: column for column in columns}
    pairs = [pair for step in steps if isinstance(step, Rename) for pair in step.pairs]
    return {new: replace(like[old], name=new) for old, new in pairs if old in like} | like


def through_steps(
    table: Table, steps: Collection[Step], needed: Collection[str], why: str
) -> Subset:
    """`needed` are the file's columns under their old names, and `why` says who needs them."""
    names = dict(pair for step in steps if isinstance(step, Rename) for pair in step.pairs)
    if lacking := [
        f"'{name}'" for name in needed if not {name, names.get(name)} & set(table.columns)
    ]:
        raise SettingError(f"{table.name} has no column {words.listing(lacking, 12)}; {why}")
    # Exported rows have the new names and the derived columns already. Those are made afresh.
    pairs = tuple((old, new) for old, new in names.items() if old in table.columns)
    made = {step.column for step in steps if isinstance(step, Derive)} | {new for _, new in pairs}
    if stale := [name for name in made - dict(pairs).keys() if name in table.columns]:
        columns = {name: one for name, one in table.columns.items() if name not in stale}
        table = replace(table, frame=table.frame.drop(columns=stale), columns=columns)
    own = (Rename(pairs) if isinstance(step, Rename) else step for step in steps)
    return Subset.of(table, (step for step in own if step.on_new_files))
