"""The words that move a model's answer most, whichever model it is."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.feature_selection import f_classif, f_regression

from penguin_tui import words
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.features.base import Values
from penguin_tui.learn.features.texts import COUNT, TextFeature
from penguin_tui.learn.figures import costly_view
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import Bar, Cell, Figure, Floats, Grid, Ints, Prose, Rows
from penguin_tui.results.report import View
from penguin_tui.spec.display import Display
from penguin_tui.spec.models import BASELINE

_SAMPLE, _CANDIDATES, _SHOWN = 3000, 60, 30
_ROWS_FOR_A_WORD, _FEWEST_ROWS = 20, 3


class Telling(NamedTuple):
    word: str
    moves: Floats
    """How far it moves the chance of each class, or the predicted number."""
    rows: Ints


def telling_words(display: Display, evaluation: Evaluation) -> View | None:
    places = [at for at, one in enumerate(evaluation.data.features) if isinstance(one, TextFeature)]
    if not places or evaluation.learner.model is BASELINE:
        return None
    return costly_view(
        display,
        "Words",
        partial(_figures, evaluation, places),
        "How far the answer moves, on average, when a word is in a row and not struck out of it.",
        "Enter opens rows that have the word.",
    )


def _figures(evaluation: Evaluation, places: list[int]) -> Iterator[Figure]:
    data, positive = evaluation.data, evaluation.data.goal.positive
    for place in places:
        found = sorted(_tried(evaluation, place), key=lambda one: -np.abs(one.moves).max())[:_SHOWN]
        if not (found and (most := np.abs(found[0].moves).max())):
            yield Prose((f"No word in {data.names[place]} moves this model's answer.",), "lead")
            continue
        rows: list[tuple[Cell, ...]] = []
        for word, moves, _ in found:
            at = int(moves.argmax()) if positive is None else positive
            towards = [data.labels[at]] if len(data.labels) > 2 else []
            rows.append((word, *towards, float(moves[at]), Bar(float(moves[at] / most))))
        moved = f"chance of {data.class_name(positive)}" if positive is not None else "chance"
        moved = moved if data.labels else data.target
        header = ("word", *(["towards"] if len(data.labels) > 2 else []), moved, "")
        links = tuple(Rows(f'with "{one.word}"', data.positions[one.rows]) for one in found)
        formats = {moved: "+z.0%"} if data.labels else {}
        telling = words.listing([f'"{one.word}"' for one in found[:3]])
        yield Prose((f"In {data.names[place]}, {telling} move the answer most.",), "lead")
        yield Grid(f"Telling words in {data.names[place]}", header, tuple(rows), formats, links)


def _tried(evaluation: Evaluation, place: int) -> Iterator[Telling]:
    """The words that go most with the target, each struck out of a few rows that have it."""
    data, model = evaluation.data, evaluation.models[0]
    counter = next(
        block.transformers[COUNT] for block in model.encoder.blocks if block.owners == [place]
    )
    rows = sample_of(len(data), _SAMPLE)
    counts, known = (
        counter.transform(data.columns[place][rows]).tocsc(),
        counter.get_feature_names_out(),
    )
    merits = np.nan_to_num((f_classif if data.labels else f_regression)(counts, data.y[rows])[0])
    is_single = np.array([" " not in word for word in known])
    merits *= (np.diff(counts.indptr) >= _FEWEST_ROWS) & is_single
    best = [at for at in np.argsort(-merits, kind="stable")[:_CANDIDATES] if merits[at]]
    having = [rows[counts[:, [at]].indices] for at in best]
    if not having:
        return
    tried = [some[:_ROWS_FOR_A_WORD] for some in having]
    whole = data.values(np.concatenate(tried))
    struck = list(whole)
    struck[place] = np.concatenate(
        [
            _without(known[at], data.columns[place][some])
            for at, some in zip(best, tried, strict=True)
        ]
    )
    before, after = (model.chances(model.encode(columns)) for columns in (whole, struck))
    parts = np.split(before - after, np.cumsum(list(map(len, tried)))[:-1])
    for at, some, moves in zip(best, having, parts, strict=True):
        yield Telling(known[at], moves.mean(axis=0), some)


def _without(word: str, texts: Values) -> Values:
    edge = r"\b" if word.isascii() and word.replace("'", "").isalnum() else ""
    pattern = re.compile(edge + re.escape(word) + edge, re.IGNORECASE)
    return np.array([pattern.sub(" ", text) for text in texts], dtype=object)
