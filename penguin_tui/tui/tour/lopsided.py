"""Finding rows on which a model that learns nothing scores high."""

import numpy as np

from penguin_tui.data.expressions.conditions import Condition
from penguin_tui.data.roles import features_of
from penguin_tui.data.table import Table
from penguin_tui.results.values import cell_text
from penguin_tui.spec.requests import TrainRequest

_LOPSIDED = 0.95


def lopsided_filter(table: Table, request: TrainRequest) -> str | None:
    """A filter on one number that leaves about 95% of its rows in one class."""
    codes = table.classes(request.target or "").codes[:20_000]
    numbers = [name for name in features_of(table, request) if table.columns[name].kind == "number"]
    candidates = []
    for name in numbers[:10]:
        values = table.amounts(name)[: len(codes)]
        order = np.argsort(values)[: np.isfinite(values).sum()]
        for position in order[:: max(len(order) // 40, 1)]:
            for operator, kept in (
                (">=", values >= values[position]),
                ("<=", values <= values[position]),
            ):
                counts = np.bincount(codes[kept & (codes >= 0)], minlength=1)
                if counts.sum() >= 40 and (counts > 0).sum() > 1 and counts[counts > 0].min() >= 3:
                    candidates.append(
                        (abs(counts.max() / counts.sum() - _LOPSIDED), name, operator, position)
                    )
    if not candidates:
        return None
    _, name, operator, position = min(candidates)
    return str(Condition(name, operator, (cell_text(table.frame[name].iat[position]),)))
