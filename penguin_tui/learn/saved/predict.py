"""A saved model's predictions for the rows of a file or a DataFrame."""

from dataclasses import replace

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.data.cells import excerpt
from penguin_tui.data.new_files import columns_like, through_steps
from penguin_tui.data.outcomes import outcome_frame
from penguin_tui.data.read import from_frame, notes_on, read_like, text_of
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import ReadError
from penguin_tui.jobs.parallel import quiet_fitting
from penguin_tui.learn.saved.making import predictor_for
from penguin_tui.learn.saved.model_file import load_model
from penguin_tui.learn.saved.predictor import Predictor
from penguin_tui.learn.why import strongest
from penguin_tui.results.figures import Classes, Floats, Label
from penguin_tui.results.report import Outcomes
from penguin_tui.results.values import cell_text
from penguin_tui.spec.requests import Request
from penguin_tui.spec.source import Source


def predict_rows(
    model_path: str, rows: Source | pd.DataFrame, why: bool = False
) -> tuple[pd.DataFrame, list[str]]:
    """Every row as it stands, then its prediction and probabilities; and notes."""
    return _predicted(load_model(model_path), model_path, rows, why)


def predict_file(
    subset: Subset, request: Request, path: str, why: bool = False
) -> tuple[pd.DataFrame, Table, list[str]]:
    """The same from the model that would be saved, and a table to show, with the answers first."""
    rows, notes = _predicted(predictor_for(subset, request), "the model", Source(path), why)
    first = max(at for at, name in enumerate(rows) if name.rstrip("_") == "prediction")
    return rows, from_frame(rows[[*rows.columns[first:], *rows.columns[:first]]]), notes


def _predicted(
    predictor: Predictor, model_path: str, rows: Source | pd.DataFrame, why: bool
) -> tuple[pd.DataFrame, list[str]]:
    needed = predictor.step_columns or predictor.columns
    like = columns_like(needed, predictor.steps)
    if isinstance(rows, Source):
        table = read_like(replace(rows, rows_of_gaps=True), like)
    else:
        table = from_frame(rows, "the DataFrame", like=like)
    need = "the model needs each of its features, by name"
    read = replace(table, notes=notes_on(table, like))
    shaped = through_steps(read, predictor.steps, [one.name for one in needed], need).table
    inputs = predictor.inputs(shaped)
    try:
        outcomes = _outcomes(predictor, inputs, why)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ReadError(
            f"cannot use {model_path}: it is damaged; save it again with --save"
        ) from error
    own = text_of(table) if isinstance(rows, Source) else rows
    added = outcome_frame(outcomes, own.columns).set_axis(own.index)
    features = inputs[[column.name for column in predictor.columns]]
    notes = [*shaped.notes, *_row_notes(predictor, features)]
    return pd.concat([own, added], axis=1), notes


def _outcomes(predictor: Predictor, inputs: pd.DataFrame, why: bool) -> Outcomes:
    predicted, probabilities, _ = predictor.answer(inputs)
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
    if predictor.spread:
        with quiet_fitting():
            columns["low"], columns["high"] = predictor.spread.around(inputs, predicted)
    if why:
        columns["why"] = _reasons(predictor, predictor.moves(inputs, predicted)[0])
    return Outcomes(np.arange(len(inputs)), columns)


def _reasons(predictor: Predictor, moves: Floats) -> Classes:
    """For each row, a text such as `age +0.21; hours -0.05`."""
    names, digits = [column.name for column in predictor.columns], 2 if predictor.labels else 3
    texts = [
        "; ".join(f"{names[at]} {words.signed(line[at], digits)}" for at in strongest(line))
        for line in moves
    ]
    codes, distinct = pd.factorize(pd.Series(texts))
    return Classes("why", tuple(Label(text, -1) for text in distinct), codes)


def _row_notes(predictor: Predictor, inputs: pd.DataFrame) -> list[str]:
    notes, gaps = [], inputs.isna()
    if filled := int(gaps.any(axis=1).sum()):
        rows = words.count(filled, "row")
        notes.append(f"Gaps in {rows} are treated as they were in training.")
    if predictor.task == "regression" and predictor.spread is None:
        notes.append("This model was saved without intervals; save it again to get low and high.")
    if empty := int(gaps.all(axis=1).sum()):
        rows = words.count(empty, "row")
        notes.append(f"Every feature is missing in {rows}, where the prediction is only a guess.")
    for column in predictor.columns:
        if not column.is_amount and (new := predictor.is_new(column, inputs)).any():
            shown = [f"'{excerpt(value)}'" for value in inputs[column.name][new].unique()]
            notes.append(
                f"{column.name} has values that the model never saw in "
                f"{words.count(int(new.sum()), 'row')}: {words.listing(shown, 3)}."
            )
    return notes
