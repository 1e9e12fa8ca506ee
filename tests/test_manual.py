"""The manual's commands run, and its generated pages match the code (`--update-screens`)."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from penguin_tui.cli.parser import parse
from penguin_tui.data.expressions.functions import FUNCTIONS, signature_of
from penguin_tui.render.look import Look
from penguin_tui.spec.commands import SCREENS, SUBCOMMANDS, options_of
from penguin_tui.spec.models import MODELS
from penguin_tui.spec.options import GROUPS
from penguin_tui.tui.commands import grouped
from penguin_tui.tui.state.workspace import PANES
from tests.driving import workbench

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def code(*texts):
    return " ".join(f"`{text}`" for text in texts)


def keys_page():
    yield "# Keys"
    yield "`?` shows this list in the workbench, and `ctrl+p` finds any command by name."
    for title, commands in grouped().items():
        rows = [
            [
                code(*each.key_names) or "palette",
                each.title,
                "" if each.panes == PANES else ", ".join(each.panes).title(),
            ]
            for each in commands
        ]
        yield from (f"## {title}", table(["key", "command", "only in"], rows))


def functions_page():
    yield "# Functions"
    yield "They serve [derived columns and filters](filters.md)."
    yield table(
        ["function", "gives"],
        [[code(signature_of(name)), one.help] for name, one in FUNCTIONS.items()],
    )


def options_page():
    yield "# Commands, options and models"
    yield "With no FILE, a command uses the bundled penguins; `-` is standard input."
    yield table(
        ["command", "does"], [[code(name), each.help] for name, each in SUBCOMMANDS.items()]
    )
    commands = {}
    for command in SUBCOMMANDS:
        for _, option in options_of(command):
            commands.setdefault(option.flag, (option, []))[1].append(command)
    for title in GROUPS:
        rows = [
            [
                code(*(f"{flag} {each.metavar}".strip() for flag in each.flags.split())),
                each.help,
                "all" if len(names) == len(SUBCOMMANDS) else ", ".join(names),
            ]
            for each, names in commands.values()
            if each.group == title
        ]
        yield from (f"## {title}", table(["option", "meaning", "commands"], rows))
    yield "## Models"
    yield "`+` and `-` step the first setting. `--param` takes any other scikit-learn setting too."
    rows = [
        [
            code(name),
            each.help,
            ", ".join(each.estimators),
            code(*(f"{s.name}={s.default}" for s in each.settings)),
        ]
        for name, each in MODELS.items()
    ]
    yield table(["model", "what it does", "tasks", "settings and defaults"], rows)


def check_generated(path, text, request):
    if request.config.getoption("update_screens"):
        path.write_text(text)
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("name", "page"),
    [("keys.md", keys_page), ("options.md", options_page), ("functions.md", functions_page)],
)
def test_generated_pages_are_current(name, page, request):
    check_generated(ROOT / "docs" / name, "\n\n".join(page()) + "\n", request)


async def test_the_picture_is_the_real_screen(request):
    async with workbench(size=(120, 38)) as app:
        app.app.look = Look("dark")
        await app.press("t")
        picture = re.sub(
            r"@font-face \{.*?\}", "", app.app.export_screenshot(title="penguin-tui"), flags=re.S
        )
    path = ROOT / "docs" / "screen.svg"
    if request.config.getoption("update_screens"):
        path.write_text(picture)
    shown = [re.findall(r">([^<]+)</text>", svg) for svg in (picture, path.read_text())]
    assert shown[0] == shown[1]
    assert "98&#160;of&#160;103" in picture


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copy(ROOT / "data" / "penguins.csv", tmp_path / "birds.csv")
    monkeypatch.chdir(tmp_path)


def run_all(lines, command):
    for line in lines:
        arguments = shlex.split(line.split(" > ")[0], comments=True)[1:]
        if parse(arguments)[0] not in SCREENS:
            status, _, err = command(*arguments)
            assert status == 0, (line, err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_s_examples_run_and_its_links_lead_somewhere(page, folder, command):
    text = page.read_text()
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.S | re.M):
        if language == "sh":
            run_all(re.findall(r"^penguin-tui .*", block.replace("\\\n", ""), re.M), command)
        elif language == "python" and page.name == "python.md":
            exec(block, {})
    assert text.startswith("# ")
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_the_examples_in_help_run(folder, command):
    run_all(
        [f"penguin-tui {line}" for each in SUBCOMMANDS.values() for line in each.examples], command
    )


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
