"""Made-up tables and short ways to ask for a run."""

import numpy as np
import pandas as pd

from penguin_tui.data.read import from_frame
from penguin_tui.data.requests import starting_settings
from penguin_tui.data.roles import resolve
from penguin_tui.data.steps import Filter
from penguin_tui.data.subset import Subset
from penguin_tui.learn.rows import rows_for
from penguin_tui.learn.run import run
from penguin_tui.spec.display import Display
from penguin_tui.spec.settings import Settings


def mixed(rows=160, seed=0):
    """Numbers and a category, all with gaps, that partly predict `kind` and `amount`."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=rows), random.normal(50, 20, size=rows)
    colour = random.choice(["red", "green", "blue"], rows)
    amount = 2 * a + b / 20 + (colour == "red") + random.normal(size=rows)
    frame = pd.DataFrame({"a": a, "colour": pd.Series(colour, dtype=object), "b": b})
    frame = frame.mask((random.random(frame.shape) < 0.1) & [True, True, False])
    kind = np.array(["low", "mid", "high"])[np.digitize(amount, [2, 4])]
    return frame.assign(kind=kind, amount=amount)


def noise(rows, columns, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=random.permutation(["p", "q"] * (rows // 2)))


def request_of(action="train", start=None, **values):
    return (start or Settings()).with_values(**values).request(action)


def run_table(table, action="train", on_progress=None, *, where=(), views=(), axes=(), **values):
    subset = Subset.of(table, map(Filter, where))
    return run(subset, request_of(action, **values), Display(views=views, axes=axes), on_progress)


def run_on(frame, **options):
    return run_table(from_frame(frame), **options)


def run_penguins(penguins, on_progress=None, **changes):
    if "model" in changes:
        changes.setdefault("params", ())
    return run_table(
        penguins, on_progress=on_progress, start=starting_settings(penguins), **changes
    )


def prepared(table, **values):
    """A run's rows and its resolved request."""
    request, _ = resolve(table, request_of(**values))
    return rows_for(Subset.of(table), request), request


def figure(report, view, kind):
    return next(one for one in report.view(view).figures if isinstance(one, kind))
