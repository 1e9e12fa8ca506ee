"""The prediction for one row that the user types."""

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.data.read import parse_cells
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.learn.features import FEATURES
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.saved.making import predictor_for
from penguin_tui.learn.saved.predictor import Predictor
from penguin_tui.learn.why import strongest
from penguin_tui.results.figures import COMPACT, Bar, Figure, Floats, Grid, Label, Prose
from penguin_tui.results.values import cell_text
from penguin_tui.spec.requests import Request

_MOST_CLASSES_SHOWN = _MOST_FEATURES_SHOWN = 6


def what_if(subset: Subset, request: Request, typed: dict[str, str]) -> tuple[Figure, ...]:
    """The prediction for one row of typed values. The model is fitted once and kept."""
    table, key = subset.table, (subset.steps, request)
    predictor = remembered(table, "what if", key, lambda: predictor_for(subset, request))
    columns = {column.name: column for column in predictor.columns}
    cells = {name: parse_cells(column, [typed.get(name, "")]) for name, column in columns.items()}
    inputs = predictor.inputs(Table("what if", pd.DataFrame(cells), columns))
    predicted, probabilities, _ = predictor.answer(inputs)
    if predictor.task == "regression":
        answer = words.number(predicted[0])
        if predictor.spread:
            low, high = (words.number(end[0]) for end in predictor.spread.around(inputs, predicted))
            answer += f" (90%: {low} to {high})"
    else:
        answer = cell_text(predictor.labels[predicted[0]])
    figures: list[Figure] = [Prose((f"{predictor.target}: {answer}",), "lead")]
    if probabilities is not None:
        figures.append(_likeliest(table, predictor, probabilities[0]))
    if predictor.ordinary:
        figures.append(_why(predictor, inputs, predicted))
    doubts = tuple(
        FEATURES[column.kind].doubt(
            column.name, inputs[column.name].iat[0], predictor.seen[column.name]
        )
        for column in predictor.columns
        if predictor.is_new(column, inputs).any()
    )
    return (*figures, Prose(doubts, "quiet")) if doubts else tuple(figures)


def _likeliest(table: Table, predictor: Predictor, shares: Floats) -> Grid:
    """The likeliest classes, in their usual order so that the bars move and the rows do not."""
    slots = {label.name: label.slot for label in table.classes(predictor.target).labels}
    rows = []
    for code in np.sort(np.argsort(-shares, kind="stable")[:_MOST_CLASSES_SHOWN]):
        name, share = cell_text(predictor.labels[code]), float(shares[code])
        rows.append((Label(name, slots.get(name, len(slots))), share, Bar(share)))
    return Grid("", ("class", "probability", ""), tuple(rows), {"probability": ".1%"})


def _why(predictor: Predictor, inputs: pd.DataFrame, predicted: Targets) -> Grid:
    (moves,), (average,) = predictor.moves(inputs, predicted)
    shown = list(strongest(moves, _MOST_FEATURES_SHOWN))
    parts = {predictor.columns[at].name: float(moves[at]) for at in shown}
    if np.abs(np.delete(moves, shown)).sum() > 1e-9 * np.abs(moves).sum():
        parts["(all others)"] = float(np.delete(moves, shown).sum())
    title, formats = f"Why: from the average of {words.number(average)}", {"moves it": COMPACT}
    if predictor.labels:
        code = predicted[0] if predictor.positive is None else predictor.positive
        title, formats = (
            f"Why: {cell_text(predictor.labels[code])} from its usual {average:.1%}",
            {"moves it": "+z.1%"},
        )
    most = max(map(abs, parts.values()), default=0) or 1
    rows = tuple((name, move, Bar(move / most)) for name, move in parts.items())
    return Grid(title, ("feature", "moves it", ""), rows, formats, wraps=False)
