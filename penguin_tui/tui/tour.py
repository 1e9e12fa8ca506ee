"""The tour: a whole project in the real workbench, with every number from the live run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.render.lines import Line, clip, fit, span, wrap
from penguin_tui.render.look import Look
from penguin_tui.report import Report
from penguin_tui.spec import Experiment
from penguin_tui.table.filters import filter_for_cell
from penguin_tui.table.roles import features_of, natural_task
from penguin_tui.table.table import Table
from penguin_tui.tui.workspace import PaneName, Workspace

TOUR_LINES = 5
_NEXT = "Press . to go on."
_LOPSIDED = 0.95
_CLEAR_GAP = 0.03


@dataclass(frozen=True)
class Step:
    title: str
    speak: Callable[[Workspace], tuple[str, str]]
    """A few sentences, and the one thing to try."""
    experiment: Callable[[], Experiment]
    focus: PaneName = "results"
    live: bool = False
    """Whether its experiment runs on arrival, rather than when the user asks."""


class Tour:
    def __init__(self, workspace: Workspace) -> None:
        self.before = workspace.experiment, workspace.arrangement
        self.table, given = workspace.table, workspace.experiment
        if given.target is None:
            raise SettingError("the tour needs a target; move to a column and press T")
        self.target = clip(given.target, 24)
        self.base = Experiment(target=given.target, features=given.features, where=given.where)
        self.classifies = natural_task(self.table, given.target) == "classification"
        self.scores: dict[tuple[int, int], dict[str, float]] = {}
        """The score of each (split, depth) that the user has tried."""
        self.index = 0
        lopsided = _lopsided_filter(self.table, self.base) if self.classifies else None
        self.steps = [
            Step("The question", self._question, lambda: self._tree(0), "data"),
            Step("A first look", self._look, lambda: self._tree(0)),
            Step("The split and the baseline", self._baseline, lambda: self._tree(0)),
            Step("A model, and overfitting", self._depths, lambda: self._tree(0), live=True),
            Step("The mistakes", self._mistakes, lambda: self._tree(self._rivals()[0]), live=True),
            Step("Luck", self._luck, lambda: self._tree(self._rivals()[0]), live=True),
            Step(
                "A high score can be a poor one",
                self._lopsided,
                lambda: replace(self._tree(0), where=(*given.where, *filter(None, [lopsided]))),
            ),
            Step("Clusters", self._clusters, lambda: self._tree(self._rivals()[0])),
            Step("The ceiling", self._ceiling, lambda: self._tree(self._rivals()[0])),
        ]

    def draw(self, workspace: Workspace, width: int, look: Look) -> list[Line]:
        step = self.steps[self.index]
        text, to_try = step.speak(workspace)
        if workspace.error:
            text, to_try = "This step does not suit this table.", _NEXT
        title = span(f" Tour {self.index + 1}/{len(self.steps)} · {step.title} ", look.heading)
        hint = wrap(to_try, width - 1, look.heading, " ▸ ")
        return [
            fit([span("──", look.accent), title, span("─" * width, look.accent)], width),
            *wrap(text, width - 1, None, " ")[: TOUR_LINES - 1 - len(hint)],
            *hint,
        ]

    def observe(self, workspace: Workspace) -> None:
        report, experiment = _current(workspace, "train"), workspace.experiment
        depth = dict(experiment.params).get("max_depth")
        if (
            report
            and isinstance(depth, int)
            and experiment == replace(self._tree(depth), seed=experiment.seed)
        ):
            self.scores[experiment.seed, depth] = report.data["score"]

    def _tree(self, depth: int) -> Experiment:
        return self.base.with_param("max_depth", depth)

    def _spelled(self, score: float) -> str:
        return f"{score:.1%}" if self.classifies else f"{score:z.2f}"

    def _rivals(self) -> list[int]:
        """The two best depths on the first split."""
        tried = {
            depth: s["test"] for (seed, depth), s in self.scores.items() if seed == 1 and depth
        }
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
        if not (report := _current(workspace, "train")):
            return (
                "A model is judged on rows that it has never seen, so some are held back. First "
                "comes the score to beat: a tree of depth 0, which asks no questions at all.",
                "Press t to train it.",
            )
        rows, score = report.data["rows"], report.data["score"]
        return (
            f"{rows['train']:,} rows trained it, and {rows['test']:,} tested it. Giving the same "
            f"answer every time scores {self._spelled(score['baseline'])}. That is the baseline: a "
            "model is worth only what it adds to this.",
            _NEXT,
        )

    def _depths(self, workspace: Workspace) -> tuple[str, str]:
        tried = sorted((depth, s) for (seed, depth), s in self.scores.items() if seed == 1)
        listed = ", ".join(f"{depth}: {self._spelled(s['test'])}" for depth, s in tried[-4:])
        text = f"Test score by depth, {listed}." if tried else ""
        for (_, before), (depth, after) in pairwise(tried):
            diverges = after["test"] < before["test"] and after["train"] > before["train"]
            if diverges and after["train"] - after["test"] > _CLEAR_GAP:
                return (
                    f"{text} At depth {depth} the train score rose to "
                    f"{self._spelled(after['train'])} but the test score fell. That is "
                    "overfitting: the tree has begun to memorise.",
                    _NEXT,
                )
        if tried and tried[-1][0] >= 8:
            return f"{text} It has not clearly fallen: these rows can bear a deep tree.", _NEXT
        return (
            f"Each level of depth lets the tree ask one more question of a row. {text}",
            "Press + to go deeper, one step at a time.",
        )

    def _mistakes(self, workspace: Workspace) -> tuple[str, str]:
        if workspace.drills:
            count = words.count(len(workspace.shown), "row")
            return (
                f"The {count} behind that number, each with its prediction.",
                "Press Esc to go back, or . to go on.",
            )
        if not self.classifies:
            return (
                "One number hides where a model fails. The plot sets each prediction against the "
                "truth: a perfect model would put every point on the diagonal.",
                "Press v for other views of this result. Then press . to go on.",
            )
        return (
            "One number hides where a model fails. In the matrix, a row is the true class and a "
            "column is the answer given, so all that lies off the diagonal is a mistake.",
            "Move to a mistake with the arrows and press Enter. Then press . to go on.",
        )

    def _luck(self, workspace: Workspace) -> tuple[str, str]:
        (best, rival), experiment = self._rivals(), workspace.experiment
        seed, depth = experiment.seed, dict(experiment.params).get("max_depth")
        leads = {
            split: self.scores[split, best]["test"] - self.scores[split, rival]["test"]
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
        where = workspace.experiment.where[len(self.base.where) :]
        if not (report := _current(workspace, "train")):
            scene = f"A filter now keeps only rows where {clip(where[0], 40)}. " if where else ""
            return (
                f"{scene}Would you be pleased with a model that is nearly always right?",
                "Press t to train a tree of depth 0.",
            )
        score = self._spelled(report.data["score"]["test"])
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
        if not (report := _current(workspace, "cluster")):
            return (
                f"Suppose that nobody had recorded {self.target}. k-means gathers rows that are "
                "alike into k groups, without being told any answer.",
                "Press c to cluster.",
            )
        return (
            "More clusters always fit more tightly, so look for the elbow, where the curve stops "
            f"falling fast. Here that is k = {report.data['suggested_k']}.",
            "Press + or - to try another k. Then press . to go on.",
        )

    def _ceiling(self, workspace: Workspace) -> tuple[str, str]:
        report = _current(workspace, "compare")
        if not report or not report.data.get("ceiling"):
            return (
                "Is a score held down by the model, or by the data? Try many different models: if "
                "the best of them all stop at one level, the data set the limit.",
                "Wait for the leaderboard…"
                if workspace.progress
                else "Press b for the leaderboard.",
            )
        low, high = (self._spelled(report.data["ceiling"][end]) for end in ("low", "high"))
        return (
            f"With these features, the best possible score is estimated at {low} to {high}. "
            "To pass it you need other measurements, not other models. "
            "That was a whole project: e exports a result, and o opens a file of your own.",
            "Press . to finish.",
        )


def _current(workspace: Workspace, action: str) -> Report | None:
    report, is_done = workspace.report, not (workspace.progress or workspace.report_is_stale)
    asked = workspace.experiment
    return report if is_done and asked.action == action and not asked.by else None


def _lopsided_filter(table: Table, experiment: Experiment) -> str | None:
    """A filter on one number that leaves about 95% of its rows in one class."""
    codes = table.classes(experiment.target or "").codes[:20_000]
    numbers = [
        name for name in features_of(table, experiment) if table.columns[name].kind == "number"
    ]
    candidates = []
    for name in numbers[:10]:
        values = table.amounts(name)[: len(codes)]
        order = np.argsort(values)[: np.isfinite(values).sum()]
        for position in order[:: max(len(order) // 40, 1)]:
            for operator, kept in (
                (">=", values >= values[position]),
                ("<=", values <= values[position]),
            ):
                counts = np.bincount(codes[kept & (codes >= 0)], minlength=1)
                if counts.sum() >= 40 and (counts > 0).sum() > 1 and counts[counts > 0].min() >= 3:
                    candidates.append(
                        (abs(counts.max() / counts.sum() - _LOPSIDED), name, operator, position)
                    )
    if not candidates:
        return None
    _, name, operator, position = min(candidates)
    return f" {operator} ".join(filter_for_cell(table, name, int(position)).rsplit(" == ", 1))
