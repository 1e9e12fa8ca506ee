"""From a score to an answer, by keys alone."""

import re
from html import unescape

import pytest

from penguin_tui.learn import provisional, run
from penguin_tui.results.report import QUESTIONS
from tests.benchmarks.answers import noisy
from tests.benchmarks.tables import ADULT_NAMES
from tests.driving import InlineRunner, workbench

SEXES = {"target": "sex", "model": "logistic"}


class HeldRunner(InlineRunner):
    """While it is held, jobs wait."""

    held = False

    def submit(self, job):
        if self.held:
            self.jobs.append(job)
        else:
            super().submit(job)


@pytest.fixture
def shops(tmp_path):
    noisy(4000, 0, planted=True).to_csv(path := tmp_path / "shops.csv", index=False)
    return path


async def test_every_view_is_three_keys_away_and_no_tab_hides():
    async with workbench(size=(80, 24), **SEXES) as app:
        await app.press("t")
        views = app.workspace.report.views
        for key, question in enumerate(QUESTIONS, 5):
            names = [view.name for view in views if view.question == question]
            for presses, name in enumerate(names[:3], 1):
                screen = await app.press("4" + str(key) * presses)
                assert app.app.panes.results.view(app.workspace) == name
                assert "›" not in screen and all(one in screen for one in [*QUESTIONS, *names])
                assert all(word in app.results for word in ("AUC", "recall", "precision"))
            assert len(names) <= 5  # the last two are the next question's key, and V


async def test_the_threshold_moves_before_the_worker_answers():
    runner = HeldRunner()
    async with workbench(runner=runner, **SEXES) as app:
        await app.press("t55")
        runner.held = True
        await app.press("<<")
        early = app.results
        assert "From 0.4 up" in early and app.workspace.current_report is None
        InlineRunner.submit(runner, runner.jobs[-1])
        await app.press("z", "z")
        assert app.results == early and app.workspace.current_report


async def test_a_new_target_drops_what_named_the_old_ones_classes():
    async with workbench(**SEXES) as app:
        await app.press("t%", "3:1", "enter")
        assert "Mistakes cost" in app.results
        await app.set_field("Metric", "right", "right")
        await app.press("1:body", "enter", "T4")
        assert "R²" in app.results and not app.workspace.error


async def test_a_slice_opens_and_becomes_a_filter(shops):
    async with workbench(shops, target="y", params={"max_depth": 1}) as app:
        await app.press("t")
        assert "Weakest where" in app.results
        await app.press("7", "enter")
        assert set(app.workspace.shown.cells("shop")) == {"north"}
        await app.press("escape", "=")
        assert "shop == north" in app.workspace.filters[0] and len(app.workspace.subset) < 400


async def test_doubts_stay_on_every_view():
    async with workbench(size=(80, 24), target="year") as app:
        await app.press("t")
        doubt = app.workspace.report.checks[0][:30]
        for _ in app.workspace.report.views:
            assert doubt in await app.press("v")


async def test_a_cursor_starts_on_the_current_entry_and_reaches_the_end():
    async with workbench(size=(80, 24)) as app:
        await app.press("t9")
        pane = app.app.panes.results
        assert pane.link(app.workspace).params == (("max_depth", 2),)
        await app.press("G")
        assert pane.link(app.workspace).params == (("max_depth", None),)
        await app.press("bG")
        assert pane.link(app.workspace) == app.workspace.report.ranking[-1].request


async def test_the_form_leaves_out_what_is_idle_or_ignored(real):
    async with workbench(real("bike-day.csv")) as app:
        assert app.workspace.target == "cnt"
        await app.press("t")
        form = app.text_of("model")
        assert "in time" in form and "Next b" in form and "From dteday" in form
        assert not re.search("none|Split|Gaps|Cost", form)


async def test_an_opening_notice_covers_nothing(shops):
    async with workbench(shops, size=(80, 24)) as app:
        lines = app.screen.splitlines()
        assert "The target is y" in lines[-2] and lines[-3].startswith("╰")


async def test_a_provisional_result_is_marked_and_kept_nowhere(shops, monkeypatch):
    monkeypatch.setattr(provisional, "_MANY_ROWS", 2000)
    monkeypatch.setattr(provisional, "_SAMPLE", 500)
    runner, early = HeldRunner(), []
    async with workbench(shops, runner=runner, target="y") as app:
        runner.held = True
        await app.press("t")
        job = runner.jobs[-1]
        whole = run.run(app.workspace.subset, *job.arguments, early.append)
        job.on_progress(next(one for one in early if one.partial))
        await app.press("W", "ctrl+u", str(path := shops.with_name("rows.csv")), "enter", "enter")
        assert "Provisional, from 500 of 4,000 rows" in app.results and not app.workspace.opened
        assert not app.workspace.history.runs and not path.exists()
        job.on_done(whole)
        await app.press("z")
        assert "of 1,200" in app.workspace.history.runs[0].score.text
        assert "Provisional" not in app.results and path.read_text().count("\n") == 4001


async def test_the_adult_job(real, tmp_path):
    async with workbench(real("adult.data.gz"), size=(80, 24)) as app:
        await app.press("M", ",".join(ADULT_NAMES), "enter", "b")
        assert app.workspace.report.honest_score >= 0.87
        await app.press("enter", "%", "5:1", "enter")
        assert app.workspace.report.classes.costs[0] <= 2900
        await app.press("B", "sex", "enter")
        assert re.search("finds .* where sex = Male and .* where sex = Female", app.results)
        await app.press("w", "escape", "E", str(path := tmp_path / "adult.html"), "enter")
    text = unescape(path.read_text())
    for part in ("Mistakes cost", "capital_gain moves", "sex = Female", "Why: >50K", "Ceiling"):
        assert part in text
    assert "<polyline" in text and not re.search("<script|<pre|https?:|src=|href=", text)
