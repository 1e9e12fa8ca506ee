import gc
import json
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--update-screens", action="store_true", help="rewrite the snapshots and generated docs"
    )
    parser.addoption("--update-recorded", action="store_true", help="rewrite the recorded figures")
    parser.addoption("--random-keys", type=int, default=600, help="keys for the random test")


@pytest.fixture
def command(capsys):
    """Run `penguin-tui` in this process. Returns its status, stdout and stderr."""
    from penguin_tui.cli import main

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        gc.unfreeze()
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def json_of(command):
    def run(*arguments):
        status, out, err = command(*arguments, "--json")
        assert status == 0, err
        return json.loads(out, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))

    return run


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("COLUMNS", "100")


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
    from penguin_tui.data.read import read_table
    from penguin_tui.spec.source import Source

    return read_table(Source())
