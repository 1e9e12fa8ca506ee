"""Sending the workspace's question to the worker, and taking in what comes back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from penguin_tui import words
from penguin_tui.jobs.runner import Job, Runner
from penguin_tui.results.compare import CompareReport
from penguin_tui.results.report import Progress, Report, View
from penguin_tui.results.train import TrainReport
from penguin_tui.spec.display import Display
from penguin_tui.spec.requests import Request, TrainRequest
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.panes.results import ResultsPane
from penguin_tui.tui.state.workspace import Answer, Question, Workspace

_SLOT, _RUN = "run", "learn.run.run"


class Waiter(NamedTuple):
    on_done: Callable[[Report], None]
    on_error: Callable[[str], None]


class Runs:
    def __init__(
        self, workspace: Workspace, runner: Runner, results: ResultsPane, overlay: Overlay
    ) -> None:
        self._workspace, self._runner, self._results = workspace, runner, results
        self._overlay = overlay
        self._asked: Question | None = None
        self._requested: View | None = None
        self._job: Job | None = None
        self._waiters: list[Waiter] = []

    @property
    def busy(self) -> bool:
        return self._runner.busy

    def start(self, request: Request, *, live: bool = False) -> None:
        """Run this request, and bring its result into view."""
        workspace = self._workspace
        workspace.choose(request)
        workspace.live, workspace.showing = True, "model"
        if workspace.focus != "model" or workspace.zoomed:
            workspace.focus = "results"
        if not live:
            self._results.open_view(workspace, "")
        self._submit(live=live)

    def move_threshold(self, request: TrainRequest) -> None:
        """Run a request that differs in its threshold, and show at once what is known of it."""
        workspace = self._workspace
        known = None if workspace.is_stale or workspace.error else workspace.report
        self.start(request, live=True)
        if isinstance(known, TrainReport) and (near := known.at_threshold(request.threshold)):
            workspace.answer = Answer(workspace.question, near)

    def with_views(self, names: Sequence[str], slot: object, waiter: Waiter) -> Waiter:
        """A waiter that first has these views of the report computed."""
        question = self._workspace.question
        arguments = question.request, self._display(names)

        def complete(report: Report) -> None:
            def hand_over(fuller: Report) -> None:
                waiter.on_done(report.with_views_of(fuller))

            if report.lacks(names):
                steps = question.subset.steps
                self._runner.submit(Job(slot, _RUN, steps, arguments, hand_over, waiter.on_error))
            else:
                waiter.on_done(report)

        return Waiter(complete, waiter.on_error)

    def settle(self) -> None:
        """Run again after any change. Compute a costly view once it is looked at."""
        workspace = self._workspace
        view = self._results.model_view(workspace)
        if workspace.live and workspace.question != self._asked:
            self._submit(live=True)
        elif (
            view
            and view.is_pending
            and view is not self._requested
            and not workspace.progress
            and (view.figures is None or workspace.current_report)
            and not (workspace.report and workspace.report.provisional)
        ):
            self._requested = view  # so that Escape does not start it again
            self.compute_view()

    def compute_view(self) -> None:
        """Fill in the view on show. It is no new run, unless the result is for other settings."""
        self._submit(live=True, record=self._workspace.current_report is None)

    def when_finished(self, waiter: Waiter) -> None:
        """Hand over the finished report for the settings on screen, whatever they become later."""
        workspace = self._workspace
        if report := workspace.current_report:
            waiter.on_done(report)
        elif self._job and workspace.progress:
            self._job.slot = self._job  # a later run now waits for this one
            self._waiters.append(waiter)
        else:
            waiter.on_error(
                workspace.error or "these settings have no finished result; run them first"
            )

    def cancel(self) -> None:
        self._runner.cancel()
        self._workspace.progress = self._job = None

    def forget(self) -> None:
        """Go back to before the first run."""
        workspace = self._workspace
        self._runner.cancel(_SLOT)
        workspace.live, workspace.error = False, ""
        workspace.answer = workspace.progress = self._job = None

    def _display(self, views: Sequence[str]) -> Display:
        arrangement = self._workspace.arrangement
        return Display(views=tuple(views), axes=arrangement.axes, slice=arrangement.slice)

    def _live_display(self) -> Display:
        """A new fit's first view comes without its costly parts, which a second job fills in."""
        workspace = self._workspace
        report, view = workspace.report, self._results.model_view(workspace)
        is_fitted = _fitted(workspace.question) == _fitted(self._asked)
        needs_fit = not (report and is_fitted and not report.provisional)
        is_deferred = needs_fit and report and view is report.views[0]
        display = self._display([view.name] if view and not is_deferred else [])
        return replace(display, eager=True, provisional=needs_fit)

    def _submit(self, *, live: bool, record: bool = True) -> None:
        workspace, question = self._workspace, self._workspace.question
        if workspace.answer and workspace.answer.question.request.action != workspace.action:
            workspace.answer = None
        display, waiters = self._live_display(), list[Waiter]()
        earlier = None if record else workspace.current_report

        def on_progress(progress: Progress) -> None:
            if job is self._job:
                workspace.progress = progress
                if progress.partial:
                    workspace.answer = Answer(question, progress.partial)

        def on_done(report: Report) -> None:
            if job is self._job:
                report = report.with_views_of(earlier) if earlier else report
                workspace.answer, workspace.progress = Answer(question, report), None
            if isinstance(report, CompareReport):
                workspace.leaderboard = Answer(question, report)
            if record and report.score and report.request:
                as_asked = replace(question.request, features=report.request.features)
                workspace.history.record(as_asked, question.subset.steps, report.score, live)
            for waiter in waiters:
                waiter.on_done(report)

        def on_error(message: str) -> None:
            if job is self._job:
                workspace.error, workspace.progress = message, None
                if workspace.showing != "model":
                    self._overlay.warn(words.sentence(message))
            for waiter in waiters:
                waiter.on_error(message)

        arguments = workspace.full_request, display
        job = Job(_SLOT, _RUN, question.subset.steps, arguments, on_done, on_error, on_progress)
        if question != self._asked:
            self._close_stale_rows()
        self._asked, self._job, self._waiters = question, job, waiters
        workspace.error, workspace.progress = "", Progress(question.request.doing)
        self._runner.submit(job)

    def _close_stale_rows(self) -> None:
        """Rows that were opened from a result close with it."""
        opened = self._workspace.opened
        if opened and opened[0].report:
            focus = self._workspace.focus
            opened[0].back()
            opened.clear()
            self._workspace.focus = focus


def _fitted(question: Question | None) -> object:
    """It is the same for questions that one fitted model answers."""
    if question and isinstance(request := question.request, TrainRequest):
        return question.subset, replace(request.undecided, metric=None)
    return question
