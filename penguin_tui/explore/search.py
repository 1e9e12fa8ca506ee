"""Finding text in a table's cells."""

import re
from functools import lru_cache

import numpy as np
import pandas as pd

from penguin_tui.data.table import Table
from penguin_tui.results.figures import Ints


@lru_cache(maxsize=1)  # so that going to the next match costs nothing
def first_matches(table: Table, names: tuple[str, ...], needle: str) -> Ints:
    """For each row, which of the named columns first contains the text in any case, or -1."""
    found = np.full(len(table), -1, dtype=np.int32)
    for index, name in reversed(list(enumerate(names))):
        if table.is_amount(name) and not re.fullmatch(r"[-+.:\de ]+", needle):
            continue
        codes, distinct = pd.factorize(table.frame[name])
        matches = distinct.astype(str).str.contains(needle, case=False, regex=False)
        found[np.append(matches, False)[codes]] = index
    return found
