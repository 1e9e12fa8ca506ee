from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def real():
    """The path of a public table that is not ours to ship."""

    def path(name):
        found = SHARED / "real" / name
        if not found.exists():
            pytest.skip(f"{name} is a public table kept outside the project")
        return str(found)

    return path


@pytest.fixture(scope="session")
def penguins():
    from penguin_tui.spec import Source
    from penguin_tui.table.read import read_table

    return read_table(Source())
