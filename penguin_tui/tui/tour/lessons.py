"""The tour: a whole project in the real workbench, with every number from the live run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from penguin_tui import words
from penguin_tui.data.roles import features_of
from penguin_tui.data.steps import Filter, filters_in
from penguin_tui.data.tasks import natural_task
from penguin_tui.errors import SettingError
from penguin_tui.render.lines import Line, clip, fit, span, wrap
from penguin_tui.render.look import Look
from penguin_tui.results.cluster import ClusterReport
from penguin_tui.results.compare import CompareReport
from penguin_tui.results.report import Report
from penguin_tui.results.train import Scores, TrainReport
from penguin_tui.spec.requests import TrainRequest
from penguin_tui.tui.state.stored import Choices
from penguin_tui.tui.state.workspace import PaneName, Workspace
from penguin_tui.tui.tour.depths import Fall, fall_in, noisy_question
from penguin_tui.tui.tour.lopsided import lopsided_filter

TOUR_LINES = 5
AnyReport = TypeVar("AnyReport", bound=Report)
_NEXT = "Press . to go on."
_DEEPER = "Press + to go deeper, one step at a time."
_THE_END = "That was a whole project: E writes a report, and o opens a file of your own."
_FINISH = "Press . to finish."
_DEEP, _DEEPEST = 8, 20


@dataclass(frozen=True)
class Lesson:
    title: str
    speak: Callable[[Workspace], tuple[str, str]]
    """A few sentences, and the one thing to try."""
    request: Callable[[], TrainRequest]
    focus: PaneName = "results"
    live: bool = False
    """Whether its request runs on arrival, rather than when the user asks."""
    filters: tuple[Filter, ...] = ()


class Tour:
    def __init__(self, workspace: Workspace) -> None:
        self.before = Choices(workspace.settings, workspace.subset.steps, workspace.arrangement)
        self.table, given = workspace.table, workspace.settings.train
        if given.target is None:
            raise SettingError("the tour needs a target; move to a column and press T")
        self.target = clip(given.target, 24)
        self.base = TrainRequest(target=given.target, features=given.features)
        self.classifies = natural_task(self.table, given.target) == "classification"
        self.scores: dict[tuple[int, int], Scores] = {}
        """The score of each (split, depth) that the user has tried."""
        self.noisy = noisy_question(self.table, self.base)
        self.reports: dict[TrainRequest, dict[int, TrainReport]] = {}
        """For each question, the report of each depth."""
        self.index = 0
        lopsided = lopsided_filter(self.table, self.base) if self.classifies else None
        self.lessons = [
            Lesson("The question", self._question, lambda: self._tree(0), "data"),
            Lesson("A first look", self._look, lambda: self._tree(0)),
            Lesson("The split and the baseline", self._baseline, lambda: self._tree(0)),
            Lesson("A model", self._depths, lambda: self._tree(0), live=True),
            Lesson(
                "The mistakes, and why",
                self._mistakes,
                lambda: self._tree(self._rivals()[0]),
                live=True,
            ),
            Lesson("Luck", self._luck, lambda: self._tree(self._rivals()[0]), live=True),
            Lesson(
                "Overfitting",
                self._overfitting,
                lambda: self.noisy.with_param("max_depth", 3),
                live=True,
            ),
            Lesson(
                "A high score can be a poor one",
                self._lopsided,
                lambda: self._tree(0),
                filters=(Filter(lopsided),) if lopsided else (),
            ),
            Lesson("Clusters", self._clusters, lambda: self._tree(self._rivals()[0])),
            Lesson("The ceiling", self._ceiling, lambda: self._tree(self._rivals()[0])),
        ]

    def draw(self, workspace: Workspace, width: int, look: Look) -> list[Line]:
        lesson = self.lessons[self.index]
        text, to_try = lesson.speak(workspace)
        if workspace.error:
            text, to_try = "This step does not suit this table.", _NEXT
        title = span(f" Tour {self.index + 1}/{len(self.lessons)} · {lesson.title} ", look.heading)
        hint = wrap(to_try, width - 1, look.heading, " ▸ ")
        return [
            fit([span("──", look.accent), title, span("─" * width, look.accent)], width),
            *wrap(text, width - 1, None, " ")[: TOUR_LINES - 1 - len(hint)],
            *hint,
        ]

    def observe(self, workspace: Workspace) -> None:
        report, request = _current(workspace, TrainReport), workspace.settings.train
        depth = dict(request.params).get("max_depth")
        if not report or not isinstance(depth, int) or workspace.subset.steps != self.before.steps:
            return
        if request == replace(self._tree(depth), seed=request.seed):
            self.scores[request.seed, depth] = report.scores
        if request.params == (("max_depth", depth),):
            question = replace(request, params=())
            self.reports.setdefault(question, {})[depth] = replace(report, views=(), outcomes=None)

    def _tree(self, depth: int) -> TrainRequest:
        return self.base.with_param("max_depth", depth)

    def _spelled(self, score: float) -> str:
        return f"{score:.1%}" if self.classifies else f"{score:z.2f}"

    def _rivals(self) -> list[int]:
        """The two best depths on the first split."""
        tried = {depth: s.test for (seed, depth), s in self.scores.items() if seed == 1 and depth}
        return list(dict.fromkeys([*sorted(tried, key=lambda depth: -tried[depth]), 2, 3]))[:2]

    def _question(self, workspace: Workspace) -> tuple[str, str]:
        features = len(features_of(self.table, self.base))
        moved = workspace.cursor_column != workspace.columns[0]
        return (
            f"A project starts with a question. Ours: can {self.target} be told from "
            f"{words.count(features, 'other column')}? There are "
            f"{words.count(len(workspace.subset), 'row')} to learn from. A dot is a gap.",
            _NEXT if moved else "Press → and watch Summary describe each column.",
        )

    def _look(self, workspace: Workspace) -> tuple[str, str]:
        return (
            f"Look before you model. Each mark is a row, coloured by {self.target}. Where the "
            "colours lie apart, a model will do well; where they mix, any model must guess.",
            _NEXT
            if workspace.arrangement.axes
            else "Press x or y to plot other columns. Then press . to go on.",
        )

    def _baseline(self, workspace: Workspace) -> tuple[str, str]:
        if not (report := _current(workspace, TrainReport)):
            return (
                "A model is judged on rows that it has never seen, so some are held back. First "
                "comes the score to beat: a tree of depth 0, which asks no questions at all.",
                "Press t to train it.",
            )
        return (
            f"{report.trained:,} rows trained it, and {report.tested:,} tested it. Giving the same "
            f"answer every time scores {self._spelled(report.scores.baseline)}. That is the "
            "baseline: a model is worth only what it adds to this.",
            _NEXT,
        )

    def _by_depth(self, question: TrainRequest) -> tuple[str, Fall | None, int]:
        """The scores so far as a sentence, any fall in them, and the greatest depth tried."""
        reports = self.reports.get(question, {})
        listed = [
            f"{depth}: {one.metric.number(one.scores.test)}"
            for depth, one in sorted(reports.items())
        ]
        text = f"Test score by depth, {', '.join(listed[-4:])}." if listed else ""
        fall = fall_in(reports)
        if fall and fall.is_real:
            best, last = reports[fall.best].scores, reports[fall.depth].scores
            shown = reports[fall.depth].metric.number
            text = (
                f"From depth {fall.best} to {fall.depth} the train score rose to "
                f"{shown(last.train)}, but the test score fell from "
                f"{shown(best.test)} to {shown(last.test)}. "
                "That is overfitting: the tree has begun to memorise."
            )
        return text, fall, max(reports, default=0)

    def _depths(self, workspace: Workspace) -> tuple[str, str]:
        text, fall, deepest = self._by_depth(self.base)
        if fall and not fall.is_real:
            text += " That dip is within the luck of the split, but more depth has stopped helping."
        if fall or deepest >= _DEEP:
            return text if fall else f"{text} These rows can bear a deep tree.", _NEXT
        return f"Each level of depth lets the tree ask one more question of a row. {text}", _DEEPER

    def _overfitting(self, workspace: Workspace) -> tuple[str, str]:
        text, fall, deepest = self._by_depth(self.noisy)
        if fall and fall.is_real:
            return text, "Press 9 to see every depth at once, or . to go on."
        if deepest >= _DEEPEST:
            return f"{text} It has not clearly fallen: these rows can bear a deep tree.", _NEXT
        return (
            f"Can a tree be too deep? Now it predicts {clip(self.noisy.target or '', 24)}. {text}",
            _DEEPER,
        )

    def _mistakes(self, workspace: Workspace) -> tuple[str, str]:
        report = _current(workspace, TrainReport)
        seen = [view.name for view in report.views if view.figures] if report else []
        if workspace.opened and workspace.focus == "data":
            count = words.count(len(workspace.shown), "row")
            return (
                f"The {count} behind that number, each with its prediction.",
                "Press 6 to see why it answers so.",
            )
        if "Slices" in seen:
            return (
                "A good score can hide a part of the rows where the model is poor. It looks for "
                "such slices, and names only those that chance cannot explain.",
                "Press 7 again for the worst rows. Then press . to go on.",
            )
        if "Rules" in seen:
            return (
                "These views say what drives the answer: the tree's own questions, and which way "
                "each feature moves it.",
                "Press 7 to see where it fails, or first 6 again for the effects.",
            )
        if not self.classifies:
            return (
                "One number hides where a model fails. The plot sets each prediction against the "
                "truth: a perfect model would put every point on the diagonal.",
                "Press 6 for what drives the model, or . to go on.",
            )
        return (
            "One number hides where a model fails. In the matrix, a row is the true class and a "
            "column is the answer given, so all that lies off the diagonal is a mistake.",
            "Move to a mistake with the arrows and press Enter.",
        )

    def _luck(self, workspace: Workspace) -> tuple[str, str]:
        (best, rival), request = self._rivals(), workspace.settings.train
        seed, depth = request.seed, dict(request.params).get("max_depth")
        leads = {
            split: self.scores[split, best].test - self.scores[split, rival].test
            for split, tried in sorted(self.scores)
            if tried == best and (split, rival) in self.scores
        }
        spelled = [
            f"{lead * 100:+.1f} points" if self.classifies else f"{lead:+.3f}"
            for lead in leads.values()
        ]
        listed = ", ".join(
            f"{text} on split {n}" for n, text in list(zip(leads, spelled, strict=True))[-3:]
        )
        text = f"Depth {best}'s lead over depth {rival}: {listed or 'not known yet'}."
        if missing := [
            each for each in (best, rival) if (seed, each) not in self.scores and each != depth
        ]:
            key = "+" if isinstance(depth, int) and depth < missing[0] else "-"
            return text, f"Press {key} to score depth {missing[0]} on this split."
        if len(leads) < 2:
            return f"{text} But which rows were held back was luck.", "Press r for another split."
        verdict = "has survived so far" if min(leads.values()) > 0 else "did not survive"
        return (
            f"{text} The lead {verdict}. Trust a difference only if it holds over many splits.",
            "Press r for another split, or . to go on.",
        )

    def _lopsided(self, workspace: Workspace) -> tuple[str, str]:
        where = filters_in(self.lessons[self.index].filters)
        if not (report := _current(workspace, TrainReport)):
            scene = f"A filter now keeps only rows where {clip(where[0], 40)}. " if where else ""
            return (
                f"{scene}Would you be pleased with a model that is nearly always right?",
                "Press t to train a tree of depth 0.",
            )
        score = self._spelled(report.scores.test)
        why = (
            "When nearly all rows are of one class, naming that class is nearly always right."
            if self.classifies
            else "Another table's baseline may be far higher, or its noise far lower."
        )
        return (
            f"{score}, from a model that learned nothing. {why} "
            "Read every score beside its baseline.",
            _NEXT,
        )

    def _clusters(self, workspace: Workspace) -> tuple[str, str]:
        if not (report := _current(workspace, ClusterReport)):
            return (
                f"Suppose that nobody had recorded {self.target}. k-means gathers rows that are "
                "alike into k groups, without being told any answer.",
                "Press c to cluster.",
            )
        if not report.structure:
            return "k-means always finds groups. Here they are no clearer than in noise.", _NEXT
        return (
            "More clusters always fit more tightly, so look for the elbow, where the curve stops "
            f"falling fast. Here that is k = {report.suggested_k}.",
            "Press + or - to try another k. Then press . to go on.",
        )

    def _ceiling(self, workspace: Workspace) -> tuple[str, str]:
        report = _current(workspace, CompareReport)
        if not report or not report.ceiling:
            return (
                "Is a score held down by the model, or by the data? Try many different models: if "
                "the best of them all stop at one level, the data set the limit.",
                "Wait for the leaderboard…"
                if workspace.progress
                else "Press b for the leaderboard.",
            )
        if report.ceiling.verdict == "no pattern":
            return f"No model found a pattern, so no limit can be told. {_THE_END}", _FINISH
        low, high = map(self._spelled, (report.ceiling.low, report.ceiling.high))
        return (
            f"With these features, the best possible score is estimated at {low} to {high}. "
            f"To pass it you need other measurements, not other models. {_THE_END}",
            _FINISH,
        )


def _current(workspace: Workspace, kind: type[AnyReport]) -> AnyReport | None:
    report = workspace.current_report
    return report if isinstance(report, kind) else None


@dataclass
class Guide:
    """It holds the tour while one is under way."""

    tour: Tour | None = None
