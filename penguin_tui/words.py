"""Numbers and lists as they stand in a sentence."""

import math
import re
from collections.abc import Sequence

LARGEST = 1e300
"""Scales stop here, so that a span cannot overflow."""

_BREAKS = re.compile("[\t\n\r\u2028\u2029]")
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def count(amount: int, noun: str, plural: str = "") -> str:
    """As in `1 row` and `1,200 rows`."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def number(value: float, digits: int = 4) -> str:
    """A value to about so many significant digits; its whole part is never rounded away."""
    if not math.isfinite(value):
        return "–"
    if value and not 1e-4 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    text = f"{value:,.{decimals}f}" if abs(value) >= 10_000 else f"{value:z.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def total(value: float) -> str:
    """A sum that stands among counts, and is written as they are."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else number(value)


def compact(value: float) -> str:
    """About three digits in few cells, as in `38.6`, `190k` and `0.087`."""
    if not 1e-3 <= abs(value) < 1e15:
        return f"{value:z.0e}".replace("e-0", "e-") if value else "0"
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= max(size * 0.9995, 9999.5):
            return number(value / size, 3) + suffix
    return number(round(value, 3), 3)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number: `3`, not `3.0`."""
    return str(value if isinstance(value, int) else float(value)).removesuffix(".0")


def class_in(column: str, value: str) -> str:
    """A class in a sentence. A bare number, or a yes or no, needs its column to mean anything."""
    is_bare = re.fullmatch(r"[-\d.]+|yes|no|true|false|[ynft]", value, re.IGNORECASE)
    return f"{column} {value}" if is_bare else value


def listing(items: Sequence[str], most: int = 5) -> str:
    """As in `a, b and c`, or `a, b and 7 more`."""
    shown = (
        list(items)
        if len(items) <= most
        else [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    )
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def inert(text: str) -> str:
    """Text that cannot move the cursor, restyle the terminal or reorder the line."""
    return text if text.isprintable() else _UNSAFE.sub("\ufffd", _BREAKS.sub(" ", text))


def round_step(span: float, most: int, whole: bool = False) -> float:
    """The smallest of 1, 2, 5, 10 and so on that cuts a span into at most so many parts."""
    rough = max(span / max(most, 1), 1 if whole else 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)


def sentence(message: str) -> str:
    """An error's message, to stand alone."""
    stop = "" if message.endswith((".", "?", "…")) else "."
    return message[:1].upper() + message[1:] + stop


def signed(value: float, digits: int = 3) -> str:
    return ("+" if value > 0 else "") + number(value, digits)


def span(low: float, high: float) -> str:
    """A range, with as many digits as show its width."""
    size, width = max(abs(low), abs(high)), high - low
    digits = 2 + math.ceil(math.log10(size / width)) if 0 < width < math.inf else 3
    return f"{number(low, max(digits, 3))} to {number(high, max(digits, 3))}"
