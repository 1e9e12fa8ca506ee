"""A saved model: one plain dictionary in a skops file. docs/scripts-and-models.md has its keys."""

import io
import json
import warnings
import zipfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

import sklearn
import skops.io

from penguin_tui import words
from penguin_tui.data.steps import step_from_json
from penguin_tui.data.subset import Subset
from penguin_tui.errors import ReadError, WriteError
from penguin_tui.learn.learner import core_of
from penguin_tui.learn.saved.predictor import Predictor, predictor_for
from penguin_tui.learn.saved.trust import trusted_types, untrusted_in
from penguin_tui.learn.sklearn_hooks import has_sound_trees
from penguin_tui.spec.columns import Column
from penguin_tui.spec.requests import Request
from penguin_tui.spec.storing import decoded
from penguin_tui.version import VERSION

FORMAT = 1
MOST_BYTES = 2 * 1024**3
_MOST_SCHEMA_BYTES = 256 * 1024**2  # parsed, it takes several times its size
_LIBRARIES = ("scikit-learn", "skops", "numpy", "pandas")
_AGAIN = "save it again with --save"


def model_bytes(subset: Subset, request: Request) -> bytes:
    predictor = predictor_for(subset, request)
    stored = {
        "format": FORMAT,
        "pipeline": predictor.pipeline,
        "task": predictor.task,
        "target": predictor.target,
        "labels": predictor.labels,
        "columns": [_column_to_json(column) for column in predictor.columns],
        "seen": [predictor.seen[column.name] for column in predictor.columns],
        "sharpness": predictor.sharpness,
        "steps": [step.to_json() for step in predictor.steps],
        "step_columns": [_column_to_json(column) for column in predictor.step_columns],
        "versions": {"penguin-tui": VERSION} | {name: version(name) for name in _LIBRARIES},
    }
    content = skops.io.dumps(stored, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
    if objection := _objection(io.BytesIO(content)):
        raise WriteError(
            f"this model could not be opened again, as {objection}; change its settings"
        )
    return content


def load_model(path: str) -> tuple[Predictor, list[str]]:
    """A saved model, and notes for whoever uses it."""
    try:
        with Path(path).expanduser().open("rb") as file, warnings.catch_warnings(action="ignore"):
            return _load(file)
    except OSError as error:
        raise ReadError(f"cannot read {path}: {(error.strerror or str(error)).lower()}") from None
    except ReadError as error:
        raise ReadError(f"cannot use {path}: {error}") from None
    except MemoryError:
        raise ReadError(f"{path} does not fit in memory; save a smaller model") from None
    except Exception as error:  # a damaged file can fail anywhere in zipfile, NumPy or skops
        raise ReadError(f"cannot use {path}: it is damaged; {_AGAIN}") from error


def _load(file: BinaryIO) -> tuple[Predictor, list[str]]:
    start = file.read(2)
    if start[:1] == b"\x80":
        raise ReadError("it is a pickle, which could run any code; use a file from --save")
    if start != b"PK":
        raise ReadError("it is not a model; give a .skops file from --save first, then the table")
    if objection := _objection(file):
        raise ReadError(f"{objection}; use a file from --save")
    stored: Any = skops.io.load(file, trusted=sorted(trusted_types()))
    if not isinstance(stored, dict) or "format" not in stored:
        raise ReadError("penguin-tui did not save it; use a file from --save")
    if stored["format"] > FORMAT:
        raise ReadError(f"it has the newer format {stored['format']}; upgrade penguin-tui")
    if not has_sound_trees(core_of(stored["pipeline"][-1]).estimator):
        raise ReadError(f"its trees are damaged; {_AGAIN}")
    columns = tuple(map(_column_from_json, stored["columns"]))
    predictor = Predictor(
        pipeline=stored["pipeline"],
        columns=columns,
        task=stored["task"],
        target=stored["target"],
        labels=stored["labels"],
        seen={column.name: seen for column, seen in zip(columns, stored["seen"], strict=True)},
        sharpness=stored["sharpness"],
        steps=tuple(map(step_from_json, stored.get("steps", ()))),
        step_columns=tuple(map(_column_from_json, stored.get("step_columns", ()))),
    )
    saved_with = stored["versions"]["scikit-learn"]
    note = (
        f"The model was saved with scikit-learn {saved_with}, and this is {sklearn.__version__}; "
        "its predictions may differ."
    )
    return predictor, [] if saved_with == sklearn.__version__ else [note]


def _column_to_json(column: Column) -> dict[str, Any]:
    stored = asdict(column)
    stored["unfit"] = stored.pop("exclusion_reason")
    return stored


def _column_from_json(stored: dict[str, Any]) -> Column:
    return decoded(Column, stored | {"exclusion_reason": stored["unfit"]})


def _objection(file: BinaryIO) -> str | None:
    """Why the file must not be loaded, judged without building anything in it."""
    with zipfile.ZipFile(file) as archive:
        if "schema.json" not in archive.namelist():
            return "it is not a skops file"
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            return f"it unpacks to more than {MOST_BYTES / 1024**3:g} GiB"
        if archive.getinfo("schema.json").file_size > _MOST_SCHEMA_BYTES:
            return f"its schema unpacks to more than {_MOST_SCHEMA_BYTES // 1024**2} MiB"
        untrusted = untrusted_in(json.loads(archive.read("schema.json")))
    return f"it holds untrusted types ({words.listing(untrusted, 3)})" if untrusted else None
