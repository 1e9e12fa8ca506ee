"""The rows that the model got most wrong, and what misled it in each."""

from collections.abc import Iterator

import numpy as np

from penguin_tui import words
from penguin_tui.data.roles import naming_column
from penguin_tui.learn import why
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.figures import costly_view, sampled_title
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import Cell, Figure, Floats, Grid, Ints, Prose, Rows
from penguin_tui.results.report import View
from penguin_tui.results.values import cell_text
from penguin_tui.spec.display import Display

_MOST_MISTAKES = 50
_AVERAGED_ROWS = 2000
_MOST_CELLS = 400_000_000


def mistakes(run_rows: RunRows, display: Display, evaluation: Evaluation) -> View:
    return costly_view(
        display,
        "Mistakes",
        lambda: _figures(run_rows, evaluation),
        "The worst mistakes come first, each with the values that pushed its answer the wrong way "
        "most. They are often odd rows, or wrong entries in the table.",
    )


def _figures(run_rows: RunRows, evaluation: Evaluation) -> Iterator[Figure]:
    data, actual, predicted = evaluation.data, evaluation.actual, evaluation.predicted
    if not len(wrong := np.flatnonzero(evaluation.wrong)):
        yield Prose(("No tested row was mistaken.",), "lead")
        return
    measure, badness = _badness(evaluation)
    worst = wrong[np.argsort(-np.abs(badness[wrong]), kind="stable")[:_MOST_MISTAKES]]
    table, positions = evaluation.tested_in(run_rows)

    def answers(values: Floats) -> list[Cell]:
        return [data.labels[int(one)] if data.labels else float(one) for one in values[worst]]

    columns: dict[str, list[Cell]] = {"row": (positions[worst] + 1).tolist()}
    if (naming := naming_column(table)) and naming not in ("true", "predicted", "why"):
        columns[naming] = list(map(cell_text, table.frame[naming].iloc[positions[worst]]))
    columns |= {"true": answers(actual), "predicted": answers(predicted)}
    columns |= {measure: badness[worst].tolist()} if measure else {}
    explained = min(_affordable(evaluation), len(worst))
    columns["why"] = [*_reasons(evaluation, worst[:explained]), *[None] * (len(worst) - explained)]
    links = tuple(Rows(f"row {positions[at] + 1:,}", evaluation.linked[[at]]) for at in worst)
    true, said = (
        data.class_name(one[worst[0]]) if data.labels else words.number(one[worst[0]])
        for one in (actual, predicted)
    )
    misled = f", misled by {columns['why'][0]}" if columns["why"][0] else ""
    yield Prose((f"The worst is {links[0].title}: {true} taken for {said}{misled}.",), "lead")
    title = "Largest errors" if not data.labels else "Most confident mistakes"
    title = sampled_title(title if measure else "Mistakes", len(worst), len(wrong))
    title += "" if run_rows.test is None else " (test file)"
    rows = tuple(zip(*columns.values(), strict=True))
    yield Grid(title, tuple(columns), rows, {"sure": ".0%"}, links, wraps=False, folded=-1)
    if explained < len(worst):
        rest = words.count(len(worst) - explained, "row")
        yield Prose((f"With so many features, reasons would take too long for {rest}.",), "quiet")


def _badness(evaluation: Evaluation) -> tuple[str, Floats]:
    predicted, probabilities, margins = evaluation.held_out.answers
    if not evaluation.data.labels:
        return "residual", evaluation.actual - predicted
    if probabilities is not None:
        return "sure", probabilities[np.arange(len(predicted)), predicted]
    if margins is not None and len(evaluation.data.labels) == 2:
        return "margin", np.abs(margins[:, 1])
    return "", np.zeros(len(predicted))


def _affordable(evaluation: Evaluation) -> int:
    data, model = evaluation.data, evaluation.models[0]
    row = model.encode(data.values(model.split.test[:1]))
    read = why.features_read(model.parts, len(data.features))
    return _MOST_CELLS // why.cells_for_a_row(row, read, why.FEW_STAND_INS)


def _reasons(evaluation: Evaluation, worst: Ints) -> list[Cell]:
    """Each row is explained by the model that answered it, where that was kept."""
    data, rows = evaluation.data, evaluation.plan.tested[worst]
    reasons: list[Cell] = [None] * len(worst)
    for model in evaluation.models:
        if not len(own := np.flatnonzero(np.isin(rows, model.split.test))):
            continue
        trained, predicted = model.split.train, evaluation.predicted[worst[own]]
        some = model.encode(data.values(trained[sample_of(len(trained), _AVERAGED_ROWS)]))
        moves = why.moves_of(
            model.chances,
            model.encode(values := data.values(rows[own])),
            model.encode(why.stand_ins(data, trained, why.FEW_STAND_INS)),
            why.features_read(model.parts, len(data.features)),
            model.chances(some).mean(axis=0),
            why.outputs_for(predicted, len(data.labels), None),
        )
        if not data.labels:
            moves *= np.sign(predicted - data.y[rows[own]])[:, None]
        for line, (at, misleading) in enumerate(zip(own, np.maximum(moves, 0), strict=True)):
            reasons[at] = ", ".join(
                f"{data.names[place]} {data.features[place].text(values[place][line])}"
                for place in why.strongest(misleading, 2)
            )
    return reasons
