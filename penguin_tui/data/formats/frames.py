"""Tables whose values have types already: DataFrames, Arrow tables and JSON records."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from penguin_tui.data.formats import unpack
from penguin_tui.data.formats.header import unique_names
from penguin_tui.data.formats.raw import RawTable
from penguin_tui.data.origin import Layout
from penguin_tui.errors import ReadError


def raw_from_frame(frame: pd.DataFrame, layout: Layout) -> RawTable:
    """A frame's columns, after its index if that says more than the order of the rows."""
    unpack.check_width(frame.shape[1])
    if frame.empty:
        raise ReadError(f"the table has no {'rows' if frame.shape[1] else 'columns'}")
    labels = [
        " ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame
    ]
    columns = [values.reset_index(drop=True) for _, values in frame.items()]
    index = frame.index
    if any(name is not None for name in index.names) or index.dtype.kind not in "iu":
        levels = [index.get_level_values(level) for level in range(index.nlevels)]
        labels = ["index" if level.name is None else str(level.name) for level in levels] + labels
        columns = [pd.Series(level) for level in levels] + columns
        layout = replace(layout, reset_index=True)
    names, notes = unique_names(labels, range(len(labels)))
    places = {name: place for place, name in enumerate(names)}
    layout = replace(layout, labels=tuple(labels), places=places)
    # Whole numbers with gaps would be inferred as floats, and large ones rounded.
    typed = (
        values
        if pd.api.types.infer_dtype(values) == "integer" and values.hasnans
        else values.infer_objects()
        for values in columns
    )
    return RawTable(dict(zip(names, typed, strict=True)), layout, tuple(notes))


def frame_from_arrow(table: pa.Table | pa.RecordBatch) -> pd.DataFrame:
    # By default, integers with gaps would be rounded to floats.
    return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)


def read_json(data: bytes, *, partial: bool) -> RawTable:
    lines = data.lstrip()[:1] == b"{"
    if partial and not lines:
        raise unpack.not_in_part()
    records: list[Any] = []
    for number, text in enumerate(data.splitlines() if lines else [data]):
        try:
            if text.strip():
                records += [json.loads(text)] if lines else json.loads(text)
        except (ValueError, RecursionError) as error:
            raise ReadError(
                f"line {number + getattr(error, 'lineno', 1)} is not a JSON record; "
                "write an array of objects, or one object a line"
            ) from error
    if not all(isinstance(record, dict) for record in records) or (
        lines and len(records) == 1 and any(isinstance(v, dict | list) for v in records[0].values())
    ):
        raise ReadError("this JSON is no table; write an array of objects, or one object a line")
    unpack.check_width(len(set().union(*records)))
    frame = pd.DataFrame(records, dtype=object)
    for name, values in frame.items():
        sort = pd.api.types.infer_dtype(values)
        if sort in ("floating", "mixed-integer-float") or (
            sort == "integer" and values.dropna().abs().max() < 2**53
        ):
            frame[name] = pd.to_numeric(values)
    options = {"lines": True} if lines else {}
    options |= {
        "dtype": False,
        "convert_axes": False,
        "precise_float": True,
    }
    return raw_from_frame(frame, Layout("read_json", options, rows=len(frame) if partial else None))
