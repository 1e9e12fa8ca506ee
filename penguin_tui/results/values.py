"""A table's values as text."""

import pandas as pd

from penguin_tui import words


def cell_text(value: object) -> str:
    """A value in full, as a filter would spell it. A gap is empty."""
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return words.exact(value)
    return str(value).removesuffix(" 00:00:00")


def date_text(days: float) -> str:
    """Days since 1970, as `Table.amounts` counts them, spelled as a date."""
    return cell_text(pd.Timestamp(round(days * 86_400), unit="s"))
