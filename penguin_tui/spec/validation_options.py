"""The options that say how rows are kept back for scoring."""

from dataclasses import dataclass
from typing import Annotated

from penguin_tui.spec.options import VALIDATION, Control, Option
from penguin_tui.spec.parsing import share


# fmt: off
@dataclass(frozen=True, kw_only=True)
class ValidationOptions:
    group: Annotated[str | None, Option(
        VALIDATION, "--group", "keep rows that share this column's value in one fold", "COL",
        control=Control(
            "Group", "Rows that share this column's value stay in one fold.",
            shown=lambda request: request.group,
        ),
    )] = None
    time: Annotated[str | None, Option(
        VALIDATION, "--time", "test on the latest rows, in this column's order", "COL",
        control=Control(
            "Order", "The column that orders the rows.", shown=lambda request: request.time
        ),
    )] = None
    group_copies: Annotated[bool, Option(
        VALIDATION, "--group-copies", "keep copies of a row in one fold",
    )] = False
    independent: Annotated[bool, Option(
        VALIDATION, "--independent", "split at random, despite any dates, subjects or copies",
        control=Control(
            "Ties", "Whether to look for dates, subjects and copies that a random split leaks.",
            spell=lambda independent: "ignore" if independent else "look for",
            shown=lambda request: not request.names_its_split,
        ),
    )] = False
    cv: Annotated[int | None, Option(
        VALIDATION, "--cv", "cross-validate with K folds", "K", int,
        limits=(2, 1000), noun="the number of folds",
        control=Control(
            "Folds", "How many folds.", (2, 3, 5, 10, 20), typed=True,
            shown=lambda request: request.cv,
        ),
    )] = None
    test_size: Annotated[float, Option(
        VALIDATION, "--test-size", "the share of rows held out (default: 0.3)", "F", share,
        control=Control(
            "Test", "The share of rows that the model never sees.",
            (0.1, 0.2, 0.25, 0.3, 0.4, 0.5), typed=True, spell="{:.0%}".format,
            shown=lambda request: not (request.has_folds or request.test_file),
        ),
    )] = 0.3
    shuffle: Annotated[bool, Option(
        VALIDATION, "--no-shuffle", "cut folds in file order", constant=False,
        control=Control(
            "Shuffle", "Files are often sorted, so folds in file order can mislead.",
            shown=lambda request: request.cv and not request.names_its_split,
        ),
    )] = True
    repeats: Annotated[int | None, Option(
        VALIDATION, "--repeats", "repeat with N seeds", "N", int,
        limits=(1, 10_000), noun="the number of repeats",
        control=Control(
            "Repeats", "How many splits.", (5, 10, 20, 50, 100, 200), typed=True,
            shown=lambda request: request.repeats,
        ),
    )] = None
    test_file: Annotated[str | None, Option(
        VALIDATION, "--test-file", "score on this file's rows", "FILE",
    )] = None
# fmt: on
