"""A column that was left out as a row number, though the target follows it."""

from collections.abc import Iterator

from penguin_tui.data.infer.exclusions import is_named_as_numbering
from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.ties.candidates import drift_along, target_of
from penguin_tui.spec.requests import SupervisedRequest

_SAMPLE = 2000
_WORTH_TELLING = 0.1


def telling_row_numbers(run_rows: RunRows, request: SupervisedRequest) -> Iterator[str]:
    """A column such as a dose, which counts up as a row number does and yet predicts the target."""
    table = run_rows.table
    for name, column in table.columns.items():
        is_doubtful = column.exclusion_reason == "row number" and not is_named_as_numbering(name)
        if is_doubtful and name not in request.columns:
            positions, y = target_of(table, run_rows.positions, request)
            rows = sample_of(len(y), _SAMPLE)
            if drift_along(table.amounts(name)[positions[rows]], y[rows]) >= _WORTH_TELLING:
                yield (
                    f"{name} is left out, as it counts like a row number, but it predicts "
                    f"{request.target}. If it is a measurement, add it with --features."
                )
