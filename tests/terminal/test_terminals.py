"""What reaches the terminal, in each mode and on a slow link."""

import re
import shlex
import sys

import pytest

from tests.awkward import write_awkward
from tests.pseudo_terminal import DOWN, PAGE_DOWN, PENGUIN_TUI, RIGHT, Session


def regions(*arguments, **environment):
    with Session([*PENGUIN_TUI, *arguments], **environment) as session:
        session.wait_for("344 rows")
        session.send("t")
        session.wait_for("98 of 103")
        session.send("6666")
        session.wait_for("Held at")
        session.drain()
        colours = {}
        text = session.text
        for line in session.screen.buffer.values():
            for cell in line.values():
                colours.setdefault(cell.data, set()).add(cell.fg)
        return text, colours, session.received


@pytest.mark.parametrize(
    ("environment", "forbidden"),
    [
        ({}, rb"NEVER"),
        ({"COLORTERM": None}, rb"[34]8;2;"),
        ({"COLORTERM": None, "TERM": "xterm"}, rb"[34]8;[25];"),
    ],
    ids=["true colour", "256", "16"],
)
def test_each_class_has_its_own_colour(environment, forbidden):
    _, colours, received = regions(**environment)
    assert [len(colours[glyph]) for glyph in "●▲■"] == [1, 1, 1]
    assert len(colours["●"] | colours["▲"] | colours["■"]) == 3
    assert not re.search(forbidden, received)


def test_no_color_keeps_classes_and_regions_apart():
    text, colours, _ = regions(NO_COLOR="1")
    assert set().union(*colours.values()) == {"default"}
    assert all(texture * 5 in text for texture in "·-'")
    assert all(glyph in text for glyph in "●▲■")


@pytest.mark.parametrize(
    ("arguments", "environment"), [(["--ascii"], {}), ([], {"LC_ALL": None, "LANG": "C"})]
)
def test_ascii_sends_nothing_else(arguments, environment):
    text, _, received = regions(*arguments, **environment)
    assert received.isascii()
    assert all(key in text for key in ("o Adelie", "^ Chinstrap", "# Gentoo"))


def test_nothing_is_sent_while_idle_and_little_for_a_key():
    with Session(PENGUIN_TUI) as session:
        session.wait_for("344 rows")
        session.drain(1)

        def cost(keys, quiet=0.3):
            before = len(session.received)
            session.send(keys)
            session.drain(quiet)
            return len(session.received) - before

        assert cost("", quiet=1.5) == 0
        assert 0 < cost(DOWN) <= 2000
        assert 0 < cost(RIGHT) <= 2000
        assert 0 < cost(PAGE_DOWN) <= 12_000
        assert cost(DOWN * 200) < 40_000, "a held key must not draw every step"
        assert "row 216/344" in session.text
        cost("f")
        assert cost("", quiet=1.2) == 0


def test_every_size_is_survived():
    with Session(PENGUIN_TUI, (80, 24)) as session:
        session.wait_for("344 rows")
        session.send("t")
        for size, text in (
            ((250, 70), "1 Data"),
            ((30, 8), "too small"),
            ((1, 1), ""),
            ((80, 24), "98 of 103"),
        ):
            session.resize(*size)
            session.drain()
            session.wait_for(text)


def test_text_from_a_file_is_inert(tmp_path):
    with Session([*PENGUIN_TUI, write_awkward("hostile", tmp_path)]) as session:
        session.wait_for("mass [g]")
        for keys in ("llT", "t", "\r", "1=", "2v", "v", "1\r", "\r", "fesc", "\t"):
            session.send(keys)
            session.drain()
        assert "[/x]" in session.received.decode()
        for sequence in (b"\x1b[31m", b"\x1b]0;", b"\x07", "\x9b".encode()):
            assert sequence not in session.received


def test_piped_data_leaves_the_keyboard_working():
    line = f"printf 'bed,kg\\nA,1\\nB,9\\n' | {shlex.join(PENGUIN_TUI)} -"
    with Session(["sh", "-c", line]) as session:
        session.wait_for("2 rows")
        session.send("=")
        session.wait_for("1 of 2 rows")
        session.send("q")
        assert session.exit_status() == 0


def test_copying_uses_osc_52():
    with Session(PENGUIN_TUI) as session:
        session.wait_for("344 rows")
        session.send("Y")
        session.wait_for("Copied")
        assert b"\x1b]52;c;QWRlbGll" in session.received


def test_python_opens_the_workbench_on_a_data_frame_and_goes_on():
    program = (
        "import pandas, penguin_tui, signal\n"
        "frame = pandas.DataFrame({'x': range(0, 60, 2), 'y': ['a'] * 15 + ['b'] * 15})\n"
        "penguin_tui.workbench(frame, features='x')\n"
        "print('back', signal.getsignal(signal.SIGINT) is signal.default_int_handler)"
    )
    with Session([sys.executable, "-c", program]) as session:
        session.wait_for("30 rows")
        session.send("t")
        session.wait_for(" of 9")
        session.send("q")
        assert session.exit_status() == 0
        assert b"back True" in session.received


def test_the_screen_s_process_loads_no_scikit_learn():
    with Session(PENGUIN_TUI) as session:
        session.wait_for("344 rows")
        session.send("c")
        session.wait_for("elbow")
        screen, worker = (
            {m.path for m in process.memory_maps()} for process in session.family()[:2]
        )
        assert any("sklearn" in path for path in worker)
        assert not any("sklearn" in path for path in screen)
