"""Predictions for new rows: a file's or a DataFrame's with a saved model, or one typed in."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.errors import ReadError, SettingError
from penguin_tui.learn.figures import amount_text
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.predictor import Predictor, predictor_for
from penguin_tui.learn.prepare import Feature
from penguin_tui.report import Bar, Classes, Figure, Floats, Grid, Label, Mask, Outcomes, Prose
from penguin_tui.spec import Experiment, Source
from penguin_tui.table.cells import excerpt
from penguin_tui.table.outcomes import outcome_frame
from penguin_tui.table.read import from_frame, parse_cells, read_like, text_of
from penguin_tui.table.table import Column, Table, cell_text

_MOST_CLASSES_SHOWN = 6


def predict_rows(model_path: str, rows: Source | pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Every row as it stands, then its prediction and probabilities; and notes."""
    from penguin_tui.learn.model_file import load_model  # what-if need not wait for skops

    predictor, notes = load_model(model_path)
    like = {column.name: column for column in predictor.columns}
    if isinstance(rows, Source):
        kinds = tuple(pair for pair in rows.kinds if pair[0] not in like)
        table = read_like(replace(rows, kinds=kinds, rows_of_gaps=True), like)
    else:
        table = from_frame(rows, "the DataFrame", like=like)
    if lacking := [f"'{name}'" for name in like if name not in table.columns]:
        raise SettingError(
            f"{table.name} has no column {words.listing(lacking, 12)}; "
            "the model needs each of its features, by name"
        )
    inputs = predictor.inputs(table)
    try:
        outcomes = _outcomes(predictor, inputs)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ReadError(
            f"cannot use {model_path}: it is damaged or needs another scikit-learn; "
            "save it again with --save"
        ) from error
    own = text_of(table) if isinstance(rows, Source) else rows
    added = outcome_frame(outcomes, own.columns).set_axis(own.index)
    notes += [*table.notes, *_row_notes(predictor, inputs)]
    return pd.concat([own, added], axis=1), notes


def what_if(table: Table, experiment: Experiment, typed: dict[str, str]) -> tuple[Figure, ...]:
    """The prediction for one row of typed values. The model is fitted once and kept."""
    key = replace(experiment, views=(), axes=())
    predictor = remembered(table, "what if", key, lambda: predictor_for(table, experiment), True)
    columns = {column.name: column for column in predictor.columns}
    cells = {name: parse_cells(column, [typed.get(name, "")]) for name, column in columns.items()}
    inputs = predictor.inputs(Table("what if", pd.DataFrame(cells), columns))
    (predicted,), probabilities = predictor.answer(inputs)
    if predictor.task == "regression":
        answer = words.number(predicted)
    else:
        answer = cell_text(predictor.labels[predicted])
    figures: list[Figure] = [Prose((f"{predictor.target}: {answer}",))]
    if probabilities is not None:
        figures.append(_likeliest(table, predictor, probabilities[0]))
    doubts = tuple(
        _doubt(column, predictor.seen[column.name], inputs[column.name].iat[0])
        for column in predictor.columns
        if _is_new(predictor, column, inputs).any()
    )
    return (*figures, Prose(doubts, "quiet")) if doubts else tuple(figures)


def _outcomes(predictor: Predictor, inputs: pd.DataFrame) -> Outcomes:
    predicted, probabilities = predictor.answer(inputs)
    labels = predictor.labels
    columns: dict[str, Classes | Floats] = {"prediction": predicted}
    if labels and isinstance(labels[0], str):
        named = tuple(Label(name, slot) for slot, name in enumerate(labels))
        columns["prediction"] = Classes("prediction", named, predicted)
    elif labels:
        columns["prediction"] = np.array(labels)[predicted]
    if probabilities is not None:
        for label, shares in zip(labels, probabilities.T, strict=True):
            columns[f"p({cell_text(label)})"] = shares
    return Outcomes(np.arange(len(inputs)), columns)


def _is_amount(column: Column) -> bool:
    return column.kind in ("number", "date")


def _is_new(predictor: Predictor, column: Column, inputs: pd.DataFrame) -> Mask:
    """Which rows have a value unlike any in the training rows."""
    values, seen = inputs[column.name], predictor.seen[column.name]
    known = values.between(*seen) if seen and _is_amount(column) else values.isin(seen)
    return (values.notna() & ~known).to_numpy()


def _row_notes(predictor: Predictor, inputs: pd.DataFrame) -> list[str]:
    notes, gaps = [], inputs.isna()
    if filled := int(gaps.any(axis=1).sum()):
        rows = words.count(filled, "row")
        notes.append(f"Gaps in {rows} are filled with the training median or commonest value.")
    if empty := int(gaps.all(axis=1).sum()):
        rows = words.count(empty, "row")
        notes.append(f"Every feature is missing in {rows}, where the prediction is only a guess.")
    for column in predictor.columns:
        if not _is_amount(column) and (new := _is_new(predictor, column, inputs)).any():
            shown = [f"'{excerpt(value)}'" for value in inputs[column.name][new].unique()]
            notes.append(
                f"{column.name} has values that the model never saw in "
                f"{words.count(int(new.sum()), 'row')}: {words.listing(shown, 3)}."
            )
    return notes


def _doubt(column: Column, seen: list[Any], value: str | float) -> str:
    if not seen or not _is_amount(column):
        return f"No training row has {column.name} '{excerpt(cell_text(value))}'."
    feature = Feature(column.name, None, gaps=False, date=column.kind == "date")
    low, high = (amount_text(feature, end) for end in seen)
    return f"{column.name} is outside the training range, {low} to {high}."


def _likeliest(table: Table, predictor: Predictor, shares: Floats) -> Grid:
    """The likeliest classes, in their usual order so that the bars move and the rows do not."""
    slots = {label.name: label.slot for label in table.classes(predictor.target).labels}
    rows = []
    for code in np.sort(np.argsort(-shares, kind="stable")[:_MOST_CLASSES_SHOWN]):
        name, share = cell_text(predictor.labels[code]), float(shares[code])
        rows.append((Label(name, slots.get(name, len(slots))), share, Bar(share)))
    return Grid("", ("class", "probability", ""), tuple(rows), {"probability": ".1%"})
