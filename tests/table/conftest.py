import pandas as pd
import pytest

from penguin_tui.spec import Source
from penguin_tui.table.filters import matching_rows
from penguin_tui.table.read import read_table
from penguin_tui.table.recipe import pandas_lines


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
        script = "\n".join(pandas_lines(table, list(table.columns), where))
        scope = {"pd": pd}
        exec(script, scope)
        expected = table.frame.iloc[matching_rows(table, where)]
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
