"""A saved model: one plain dictionary in a skops file. docs/scripts-and-models.md has its keys."""

import io
import json
import warnings
import zipfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import skops.io

from penguin_tui import words
from penguin_tui.data.cells import excerpt
from penguin_tui.data.steps import step_from_json
from penguin_tui.data.subset import Subset
from penguin_tui.errors import ReadError, WriteError
from penguin_tui.learn.learner import core_of
from penguin_tui.learn.saved.making import predictor_for
from penguin_tui.learn.saved.packing import pack, unpack
from penguin_tui.learn.saved.pipelines import singles_in
from penguin_tui.learn.saved.predictor import Ordinary, Predictor
from penguin_tui.learn.saved.spread import Spread
from penguin_tui.learn.saved.trust import trusted_types, untrusted_in
from penguin_tui.learn.saved.versions import TESTED, Recorded, recorded_in, with_plain_trees
from penguin_tui.learn.sklearn_hooks import has_sound_trees, rebuild_trees
from penguin_tui.spec.columns import Column
from penguin_tui.spec.requests import Request
from penguin_tui.spec.storing import decoded
from penguin_tui.version import VERSION

FORMAT = 3
MOST_BYTES = 2 * 1024**3
_MOST_SCHEMA_BYTES = 256 * 1024**2  # parsed, it takes several times its size
_LIBRARIES = ("scikit-learn", "skops", "numpy", "pandas")
_OURS = "use a file from --save"
_AGAIN = "save it again with --save"


def model_bytes(subset: Subset, request: Request) -> bytes:
    predictor = predictor_for(subset, request)
    spread, ordinary = predictor.spread, predictor.ordinary
    for pipeline in filter(None, [predictor.pipeline, spread and spread.sizes]):
        pack(pipeline)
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
        "positive": predictor.positive,
        "threshold": predictor.threshold,
        "spread": spread and dict(vars(spread)),
        "ordinary": ordinary and json.dumps(ordinary, default=np.ndarray.tolist),
        "versions": {"penguin-tui": VERSION} | {name: version(name) for name in _LIBRARIES},
    }
    content = skops.io.dumps(stored, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
    try:
        _usable(_schema_of(io.BytesIO(content)))
    except ReadError as error:
        cause = str(error).split(";")[0]
        raise WriteError(
            f"this model could not be opened again, as {cause}; change its settings"
        ) from None
    return content


def load_model(path: str) -> Predictor:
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


def _load(file: BinaryIO) -> Predictor:
    start = file.read(2)
    if start[:1] == b"\x80":
        raise ReadError("it is a pickle, which could run any code; use a file from --save")
    if start != b"PK":
        raise ReadError("it is not a model; give a .skops file from --save first, then the table")
    schema = _schema_of(file)
    recorded = _usable(schema)
    if recorded.has_other_trees:
        file = with_plain_trees(file, schema)
    stored: Any = skops.io.load(file, trusted=sorted(trusted_types()))
    later = stored if recorded.format > 1 else {}
    spread = Spread(**later["spread"]) if later.get("spread") else None
    sizes = [spread.sizes] if spread and spread.sizes else []
    for single in [*singles_in(stored["pipeline"]), *sizes]:
        estimator = core_of(single[-1]).estimator
        rebuild_trees(estimator)
        if not has_sound_trees(estimator):
            raise ReadError(f"its trees are damaged; {_AGAIN}")
    unpack(stored["pipeline"])
    columns = tuple(map(_column_from_json, stored["columns"]))
    return Predictor(
        pipeline=stored["pipeline"],
        columns=columns,
        task=stored["task"],
        target=stored["target"],
        labels=stored["labels"],
        seen={column.name: seen for column, seen in zip(columns, stored["seen"], strict=True)},
        sharpness=stored["sharpness"],
        steps=tuple(map(step_from_json, later.get("steps", ()))),
        step_columns=tuple(map(_column_from_json, later.get("step_columns", ()))),
        positive=later.get("positive"),
        threshold=later.get("threshold"),
        spread=spread,
        ordinary=_ordinary_from_json(later["ordinary"]) if later.get("ordinary") else None,
    )


def _ordinary_from_json(text: str) -> Ordinary:
    average, owners, *stand_ins = json.loads(text)
    return Ordinary(np.array(average), [np.array(one, dtype=int) for one in owners], *stand_ins)


def _column_to_json(column: Column) -> dict[str, Any]:
    stored = asdict(column)
    stored["unfit"] = stored.pop("exclusion_reason")
    return stored


def _column_from_json(stored: dict[str, Any]) -> Column:
    return decoded(Column, stored | {"exclusion_reason": stored["unfit"]})


def _schema_of(file: BinaryIO) -> Any:
    with zipfile.ZipFile(file) as archive:
        if "schema.json" not in archive.namelist():
            raise ReadError(f"it is not a skops file; {_OURS}")
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise ReadError(f"it unpacks to more than {MOST_BYTES / 1024**3:g} GiB; {_OURS}")
        if archive.getinfo("schema.json").file_size > _MOST_SCHEMA_BYTES:
            most = _MOST_SCHEMA_BYTES // 1024**2
            raise ReadError(f"its schema unpacks to more than {most} MiB; {_OURS}")
        return json.loads(archive.read("schema.json"))


def _usable(schema: Any) -> Recorded:
    """The file's versions, or the reason not to load it, judged without building anything."""
    recorded, untrusted = recorded_in(schema), untrusted_in(schema)
    if recorded and recorded.format > FORMAT:
        raise ReadError(f"it has the newer format {recorded.format}; upgrade penguin-tui")
    if recorded and not recorded.is_tested:
        raise ReadError(
            f"it was saved with scikit-learn {excerpt(recorded.scikit_learn)}, and this release "
            f"opens models of {words.listing(TESTED)}; upgrade penguin-tui, or {_AGAIN}"
        )
    if untrusted:
        way_out = _OURS
        if recorded and recorded.release != VERSION:
            way_out = f"penguin-tui {excerpt(recorded.release)} saved it, and this is {VERSION}"
        raise ReadError(f"it holds untrusted types ({words.listing(untrusted, 3)}); {way_out}")
    if recorded is None:
        raise ReadError(f"penguin-tui did not save it; {_OURS}")
    return recorded
