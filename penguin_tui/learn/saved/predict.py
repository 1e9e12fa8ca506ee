"""A saved model's predictions for the rows of a file or a DataFrame."""

from dataclasses import replace

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.data.cells import excerpt
from penguin_tui.data.outcomes import outcome_frame
from penguin_tui.data.read import from_frame, notes_on, read_like, text_of
from penguin_tui.errors import ReadError, SettingError
from penguin_tui.learn.saved.model_file import load_model
from penguin_tui.learn.saved.predictor import Predictor
from penguin_tui.results.figures import Classes, Floats, Label
from penguin_tui.results.report import Outcomes
from penguin_tui.results.values import cell_text
from penguin_tui.spec.source import Source


def predict_rows(model_path: str, rows: Source | pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Every row as it stands, then its prediction and probabilities; and notes."""
    predictor = load_model(model_path)
    like = {column.name: column for column in (*predictor.step_columns, *predictor.columns)}
    if isinstance(rows, Source):
        table = read_like(replace(rows, rows_of_gaps=True), like)
    else:
        table = from_frame(rows, "the DataFrame", like=like)
    shaped = table
    for step in predictor.steps:
        shaped = step.apply(shaped) if step.on_new_files else shaped
    if lacking := [f"'{one.name}'" for one in predictor.columns if one.name not in shaped.columns]:
        raise SettingError(
            f"{table.name} has no column {words.listing(lacking, 12)}; "
            "the model needs each of its features, by name"
        )
    inputs = predictor.inputs(shaped)
    try:
        outcomes = _outcomes(predictor, inputs)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ReadError(
            f"cannot use {model_path}: it is damaged; save it again with --save"
        ) from error
    own = text_of(table) if isinstance(rows, Source) else rows
    added = outcome_frame(outcomes, own.columns).set_axis(own.index)
    notes = [*notes_on(table, like), *_row_notes(predictor, inputs)]
    return pd.concat([own, added], axis=1), notes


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


def _row_notes(predictor: Predictor, inputs: pd.DataFrame) -> list[str]:
    notes, gaps = [], inputs.isna()
    if filled := int(gaps.any(axis=1).sum()):
        rows = words.count(filled, "row")
        notes.append(f"Gaps in {rows} are treated as they were in training.")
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
