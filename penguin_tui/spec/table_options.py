"""The options that describe, plot and shape a table, with no model in play."""

from dataclasses import dataclass
from typing import Annotated

from penguin_tui.spec.options import QUESTION, Option, spell_pair
from penguin_tui.spec.parsing import parse_rename


@dataclass(frozen=True, kw_only=True)
class SummaryRequest:
    by: Annotated[
        tuple[str, ...], Option(QUESTION, "--by", "one result for each group", "COLS", repeats=True)
    ] = ()
    column: Annotated[
        str | None, Option(QUESTION, "--column", "count or describe this column only", "COL")
    ] = None


@dataclass(frozen=True, kw_only=True)
class PlotRequest:
    x: Annotated[str | None, Option(QUESTION, "--x -x", "the first column", "COL")] = None
    y: Annotated[str | None, Option(QUESTION, "--y -y", "the second column", "COL")] = None
    color: Annotated[
        str | None, Option(QUESTION, "--color --colour", "colour by this column", "COL")
    ] = None
    log_axes: Annotated[
        bool | None,
        Option(QUESTION, "--log-axes", "use log scales (default: only for a long tail)"),
        Option(QUESTION, "--linear-axes", "never use log scales", constant=False),
    ] = None


@dataclass(frozen=True, kw_only=True)
class StepOptions:
    """The options that add steps on the table."""

    names: Annotated[
        tuple[str, ...],
        Option(
            QUESTION, "--names", "new names for all the columns, in order", "NAMES", repeats=True
        ),
    ] = ()
    rename: Annotated[
        tuple[tuple[str, str], ...],
        Option(
            QUESTION, "--rename", "a new name for one column; may repeat", "OLD=NEW",
            parse_rename, spell_pair, repeats=True,
        ),
    ] = ()  # fmt: skip
    derive: Annotated[
        tuple[str, ...],
        Option(
            QUESTION, "--derive", "add a column, as in 'kg = body_mass_g / 1000'; may repeat",
            "'NAME = EXPR'", repeats=True,
        ),
    ] = ()  # fmt: skip
    where: Annotated[
        tuple[str, ...],
        Option(
            QUESTION, "--where", "keep the rows that match, as in 'sex is not missing'; may repeat",
            "EXPR", repeats=True,
        ),
    ] = ()  # fmt: skip
