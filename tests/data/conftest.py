import numpy as np
import pandas as pd
import pytest

from penguin_tui.data.read import read_table
from penguin_tui.data.steps import Filter
from penguin_tui.data.subset import Subset
from penguin_tui.export.script.rows import table_lines
from penguin_tui.spec.source import Source


def plain(values):
    return [None if pd.isna(value) else value for value in values.astype(object)]


@pytest.fixture(scope="session")
def values():
    """A table's column as a list, with None for a gap."""
    return lambda table, name: plain(table.frame[name])


@pytest.fixture(scope="session")
def check_recipe():
    """Runs a table's pandas lines and compares what they read with the table."""

    def check(table, where=()):
        subset = Subset.of(table, map(Filter, where))
        script = "\n".join(table_lines(subset, list(table.columns), "df"))
        scope = {"pd": pd, "np": np}
        exec(script, scope)
        expected = table.frame.iloc[subset.positions]
        for name in table.columns:
            assert plain(scope["df"][name]) == plain(expected[name]), f"{name}\n{script}"

    return check


@pytest.fixture
def read(tmp_path, check_recipe):
    """Reads text or bytes as a file. Each table read so also has its recipe checked."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        table = read_table(Source(str(path), **options))
        check_recipe(table)
        return table

    return read
