"""Parquet and Feather: a file, or a folder of Parquet files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset

from penguin_tui.data.formats import unpack
from penguin_tui.data.formats.frames import frame_from_arrow, raw_from_frame
from penguin_tui.data.formats.raw import RawTable
from penguin_tui.data.formats.sampling import sampled_positions
from penguin_tui.data.origin import Drawn, Layout
from penguin_tui.errors import ReadError
from penguin_tui.results.figures import Ints
from penguin_tui.spec.source import Source

MOST_CELLS = 500_000_000


def read_columnar(place: Path | bytes, is_parquet: bool, source: Source) -> RawTable:
    """It reads from the disk where it can, so that a sample holds little more than itself."""
    try:
        dataset = _dataset(place, is_parquet)
        rows, width = dataset.count_rows(), len(dataset.schema)
        unpack.check_width(width)
        pieces = list(dataset.get_fragments()) if is_parquet else []
        size = sum(group.total_byte_size for piece in pieces for group in piece.row_groups)
        # Spark's timestamps reach the year 9999, which nanoseconds do not.
        types = {column.physical_type for piece in pieces[:1] for column in piece.metadata.schema}
        options = {"coerce_int96_timestamp_unit": "us"} if "INT96" in types else {}
        layout = Layout("read_parquet" if is_parquet else "read_feather", options)
        if source.sample and source.sample < rows:
            positions = sampled_positions(rows, source.sample)
            table, layout = (
                _taken(dataset, positions),
                replace(layout, drawn=Drawn(rows, positions)),
            )
        elif rows > unpack.MOST_ROWS or rows * width > MOST_CELLS or size > unpack.MOST_BYTES:
            raise unpack.too_large(f"{unpack.MOST_ROWS:,} rows or {MOST_CELLS:,} cells")
        else:
            table = dataset.to_table()
        return raw_from_frame(frame_from_arrow(table), layout)
    except (pa.ArrowException, OSError) as error:
        if isinstance(place, Path) and place.is_dir():
            raise ReadError("this folder is not one table in Parquet files; name a file") from error
        name = "Parquet" if is_parquet else "Feather"
        raise ReadError(f"the {name} file is damaged or cut short; export it again") from error


def _dataset(place: Path | bytes, is_parquet: bool) -> Any:
    form = pa.dataset.IpcFileFormat()
    if is_parquet:
        form = pa.dataset.ParquetFileFormat(coerce_int96_timestamp_unit="us")
    if isinstance(place, bytes):
        piece = form.make_fragment(pa.py_buffer(place))
        return pa.dataset.FileSystemDataset([piece], piece.physical_schema, form)
    dataset = pa.dataset.dataset(
        place, format=form, partitioning="hive" if place.is_dir() else None
    )
    # Parts may lack a column, or hold it as nulls alone, which the first part's schema would hide.
    schemas = [dataset.schema, *(piece.physical_schema for piece in dataset.get_fragments())]
    return dataset.replace_schema(pa.unify_schemas(schemas, promote_options="permissive"))


def _taken(dataset: Any, positions: Ints) -> pa.Table:
    parts, start = [], 0
    for batch in dataset.to_batches(batch_readahead=1, fragment_readahead=1):
        first, last = np.searchsorted(positions, [start, start + len(batch)])
        parts.append(batch.take(positions[first:last] - start))
        start += len(batch)
    return pa.Table.from_batches(parts, dataset.schema)
