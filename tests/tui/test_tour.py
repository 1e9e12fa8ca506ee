"""The tour can be finished by doing only what it says."""

import re

import pytest

from tests.driving import workbench

KEYS = {"→": "right", "Esc": "escape"}


async def follow_hints(app):
    """Press the first key that each hint names, and go on when it offers nothing new."""
    said, pressed = [], set()
    for _ in range(80):
        if not app.app.guide.tour:
            return " ".join(said)
        panel, step = app.text_of("tour"), app.app.guide.tour.index
        text, hint = app.app.guide.tour.lessons[step].speak(app.workspace)
        assert " ".join(f"{text} ▸ {hint}".split()) in panel, "the step does not fit"
        said.append(panel)
        key = re.search(r"[Pp]ress (\S+?)\.?( |$)", hint)[1]
        if (step, key) in pressed and ". to go on" in hint:
            key = "."
        pressed.add((step, key))
        await app.press(KEYS.get(key, {"Enter": "enter"}.get(key, key)))
    raise AssertionError("the hints lead nowhere")


async def test_on_the_penguins():
    async with workbench(size=(80, 24), tour=True) as app:
        before = app.app.guide.tour.before.settings
        said = await follow_hints(app)
        assert app.workspace.settings == before
    assert "239 rows trained it, and 103 tested it" in said
    assert "0: 43.7%, 1: 78.6%, 2: 95.1%, 3: 93.2%" in said
    assert "93.2%. That dip is within the luck of the split" in said
    assert "That is overfitting" not in said.split("· Overfitting")[0]
    assert re.search(r"fell from 0\.7\d+ to 0\.[67]\d+\. That is overfitting", said)
    assert "what drives the answer" in said and "such slices" in said
    assert "+1.9 points on split 1" in said
    assert re.search(r"9[3-7]\.\d%, from a model that learned nothing", said)
    assert "k = 3" in said
    assert "best possible score is estimated" in said


@pytest.mark.parametrize("name", ["titanic.csv", "Auto.csv"])
async def test_on_another_file(name, real):
    async with workbench(real(name), size=(80, 24), tour=True) as app:
        assert "does not suit" not in await follow_hints(app)


async def test_it_can_be_left_and_gives_the_settings_back():
    async with workbench() as app:
        await app.press("t+")
        assert "Tour 3/" in await app.press("L..")
        assert "Tour" not in await app.press("L")
        assert "96 of 103" in await app.press("t")
