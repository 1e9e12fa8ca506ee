"""Seeded random keys and resizes, with the real worker. `--random-keys 20000` makes it long."""

import random

import pytest

from penguin_tui.jobs.runner import Runner
from penguin_tui.tui.commands import COMMANDS
from penguin_tui.tui.kit.dialogs import Prompt
from tests.awkward import AWKWARD, write_awkward
from tests.conftest import SHARED
from tests.driving import NAMED_KEYS, workbench

KEYS = sorted({key for command in COMMANDS for key in command.keys} | NAMED_KEYS | set("a5<é"))
KEYS = [key for key in KEYS if key not in ("q", "ctrl+c", "ctrl+z")]
KEYS += ["enter", "down", "right", "v", "escape", "t"] * 5
SIZES = [(80, 24), (120, 40), (250, 70), (60, 16), (110, 32), (59, 30), (1, 1), (200, 17)]
OTHER_FILES = sorted(
    path
    for folder in ("inputs", "real")
    for path in (SHARED / folder).glob("*")
    if path.name != "SOURCES.tsv"
)


def pytest_generate_tests(metafunc):
    is_long = metafunc.config.getoption("random_keys") > 2000
    tables = [None, *AWKWARD, *(OTHER_FILES if is_long else [])]
    keys = -(-metafunc.config.getoption("random_keys") // len(tables))
    metafunc.parametrize(
        ("table", "keys"), [pytest.param(t, keys, id=getattr(t, "name", t)) for t in tables]
    )


async def test_no_crash_and_no_hang(table, keys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write_awkward(table, tmp_path) if isinstance(table, str) else table
    rng = random.Random(f"{getattr(table, 'name', table)} {keys}")
    pressed = []
    async with workbench(path, runner=Runner(jobs=1)) as app:
        while len(pressed) < keys:
            key = rng.choice(KEYS)
            if isinstance(app.app.overlay.dialog, Prompt) and key in "/.":
                continue  # a random path must stay inside the test's folder
            if rng.random() < 0.02:
                await app.pilot.resize_terminal(*rng.choice(SIZES))
            pressed.append(key)
            app.send(key)
            await app.settle(seconds=rng.choice([0, 0.1, 1.5]))
            seen = (
                app.app.overlay.notice
                + app.workspace.error
                + "".join(map(app.text_of, app.app.surfaces))
            )
            assert "fault in penguin-tui" not in seen, (
                seen[seen.index("fault in") :][:200],
                pressed[-30:],
            )
            assert "the worker" not in seen.lower()
        app.send("escape", "escape")
        assert await app.settle()
        assert app.app.is_running
