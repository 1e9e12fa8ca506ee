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
    if isinstance(value, pd.Timedelta):
        return _clock_text(value)
    return str(value).removesuffix(" 00:00:00")


def date_text(days: float) -> str:
    """Days since 1970, as `Table.amounts` counts them, spelled as a date."""
    return cell_text(pd.Timestamp(round(days * 86_400), unit="s"))


def time_text(hours: float) -> str:
    """Hours, as `Table.amounts` counts them, spelled as on a clock."""
    return _clock_text(pd.Timedelta(round(hours * 3_600_000), unit="ms"))


def _clock_text(length: pd.Timedelta) -> str:
    minutes, seconds = divmod(abs(length.total_seconds()), 60)
    clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".rstrip("0").rstrip(".")
    return f"-{clock}" if length.days < 0 else clock


def amount_text(amount: float, kind: str) -> str:
    """A value of `Table.amounts`, as a filter would spell it."""
    return {"date": date_text, "time": time_text}.get(kind, words.exact)(float(amount))
