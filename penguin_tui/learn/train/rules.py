"""A tree as its questions, in words and in the columns' own units."""

from collections.abc import Iterator

import numpy as np

from penguin_tui.learn.figures import costly_view
from penguin_tui.learn.learner import Estimator, core_of
from penguin_tui.learn.metrics import answers_from
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import Cell, Figure, Grid, Ints, Prose, Rows
from penguin_tui.results.report import View
from penguin_tui.spec.display import Display

_MOST_LINES = 64
_DEEPEST = 8
_LEAF = -1


def rules(display: Display, evaluation: Evaluation) -> View | None:
    if evaluation.learner.model.explanation != "rules":
        return None
    return costly_view(
        display,
        "Rules",
        lambda: _figures(evaluation),
        "A row follows the lines that are true of it until it meets an answer. Train and test "
        "count the rows that come this way, and the column between tells how well the answer "
        "fits those that trained.",
    )


def _figures(evaluation: Evaluation) -> list[Figure | None]:
    data, model = evaluation.data, evaluation.models[0]
    split, encoder = model.split, model.encoder
    estimator, origin, unit, unlog = core_of(model.estimator)
    tree, depth = estimator.tree_, _depth_shown(estimator.tree_)
    rows = np.sort(np.concatenate(split))
    is_test = np.zeros(len(data), dtype=bool)
    is_test[split.test] = True
    is_test, y, own = is_test[rows], data.y[rows], ~data.outside[rows]
    x = encoder.transform(data.values(rows))
    positions = data.positions[rows[own]]
    lines: list[tuple[Cell, ...]] = []
    reached: list[tuple[str, int, Ints]] = []

    def walk(node: int, here: Ints, path: tuple[str, ...]) -> None:
        is_leaf = tree.children_left[node] == _LEAF
        is_last = is_leaf or len(path) == depth
        if path or is_leaf:
            trained = y[here[~is_test[here]]]
            answer: Cell = float((unlog or float)(origin + unit * tree.value[node, 0, 0]))
            fit = float(trained.std())
            if data.labels:
                shares = np.zeros((1, len(data.labels)))
                shares[0, estimator.classes_] = tree.value[node, 0]
                (code,) = data.goal.decided(answers_from(shares, len(data.labels))).predicted
                answer, fit = data.labels[code], float((trained == code).mean())
            question = "  " * (len(path) - 1) + (path[-1] if path else "every row")
            question += " …" if is_last and not is_leaf else ""
            outcome = (answer, fit) if is_last else (None, None)
            lines.append((question, outcome[0], len(trained), outcome[1], len(here) - len(trained)))
            reached.append((" and ".join(path) or "every row", len(path), here))
        if not is_last:
            column, threshold = tree.feature[node], tree.threshold[node]
            goes_left = x[here, column] <= np.float64(threshold)
            left, right = encoder.branches(column, threshold)
            walk(tree.children_left[node], here[goes_left], (*path, left))
            walk(tree.children_right[node], here[~goes_left], (*path, right))

    walk(0, np.arange(len(rows)), ())
    # The nodes of one depth hold different rows, so their links can share one array.
    parts = np.full((depth + 1, len(rows)), -1, dtype=np.int8)
    for line, (_, level, here) in enumerate(reached):
        parts[level, here] = line
    levels = list(parts[:, own])
    grid = Grid(
        f"The tree's questions{evaluation.which_model}",
        ("if", "then", "train", "right" if data.labels else "sd", "test"),
        tuple(lines),
        {"right": ".0%"},
        tuple(
            Rows(name, positions, levels[at], line) for line, (name, at, _) in enumerate(reached)
        ),
    )
    cut = f"The first {depth} of {tree.max_depth} levels; … marks a branch that goes on."
    lead = "It asks nothing, and gives every row one answer."
    if tree.max_depth:
        lead = f"It first asks if {reached[0][0]}, and ends in one of {tree.n_leaves:,} answers."
    return [
        Prose((lead,), "lead"),
        grid,
        Prose((cut,), "quiet") if depth < tree.max_depth else None,
    ]


def _depth_shown(tree: Estimator) -> int:
    lines = depth = 0
    for level in _levels(tree):
        lines += len(level)
        if lines > _MOST_LINES or depth == _DEEPEST:
            break
        depth += 1
    return depth


def _levels(tree: Estimator) -> Iterator[Ints]:
    """The nodes at each depth below the root."""
    nodes = np.array([0])
    while len(nodes := nodes[tree.children_left[nodes] != _LEAF]):
        nodes = np.concatenate([tree.children_left[nodes], tree.children_right[nodes]])
        yield nodes
