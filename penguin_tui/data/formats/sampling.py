"""Random rows from all of a file. Each way has a line of code that gives the same in a script."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from penguin_tui.results.figures import Ints

SAMPLE_SEED = 0
_MOST_SHUFFLED = 5_000_000
_LONGEST_ROW = 2**22


def sampled_positions(rows: int, size: int) -> Ints:
    """The rows that `DataFrame.sample` takes, unless shuffling them all would take much memory."""
    if rows <= _MOST_SHUFFLED:
        return np.sort(np.random.RandomState(SAMPLE_SEED).permutation(rows)[:size])
    return np.sort(np.random.default_rng(SAMPLE_SEED).choice(rows, size, replace=False))


def sampled_code(variable: str, rows: int, size: int) -> str:
    taken = f"sample({size}, random_state={SAMPLE_SEED})"
    if rows > _MOST_SHUFFLED:
        taken = f"iloc[np.random.default_rng({SAMPLE_SEED}).choice({rows}, {size}, replace=False)]"
    return f"{variable} = {variable}.{taken}.sort_index(ignore_index=True)"


class Reservoir(NamedTuple):
    lines: list[bytes]
    positions: Ints
    rows: int


def drawn_from(chunks: Iterable[bytes], size: int, line_end: bytes, quotes: bool) -> Reservoir:
    """One pass over rows of text. Each gets a random key, and those with the least are kept."""
    random, rows, rest, bar = np.random.default_rng(SAMPLE_SEED), 0, b"", 1.0
    kept: list[tuple[float, int, bytes]] = []

    def offer(text: bytes, ends: Ints) -> None:
        nonlocal rows, bar
        keys, starts = random.random(len(ends)), np.r_[0, ends[:-1]]
        chosen = np.flatnonzero(keys <= bar).tolist()
        kept.extend((keys[at], rows + at, text[starts[at] : ends[at]]) for at in chosen)
        rows += len(ends)
        if len(kept) > 2 * size:
            kept.sort()
            del kept[size:]
            bar = kept[-1][0]

    for chunk in chunks:
        text = rest + chunk
        # A quote that is still open after so long was a stray one.
        if len(ends := _row_ends(text, line_end, quotes and len(rest) < _LONGEST_ROW)):
            offer(text, ends)
        rest = text[ends[-1] :] if len(ends) else text
    if rest:
        offer(rest := rest.removesuffix(line_end) + line_end, _row_ends(rest, line_end, False))
    drawn = sorted(sorted(kept)[:size], key=lambda one: one[1])
    return Reservoir([line for *_, line in drawn], np.array([one[1] for one in drawn]), rows)


def drawn_code(rows: int, size: int) -> str:
    """An expression for the positions that `drawn_from` keeps."""
    return f"np.random.default_rng({SAMPLE_SEED}).random({rows}).argsort()[:{size}]"


def _row_ends(text: bytes, line_end: bytes, quotes: bool) -> Ints:
    codes = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(codes == ord(line_end))
    if quotes and b'"' in text:
        ends = ends[np.searchsorted(np.flatnonzero(codes == ord('"')), ends) % 2 == 0]
    return ends + 1
