"""Every command and option, declared once for the parser, the manual and copied command lines."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from penguin_tui.errors import SettingError, unknown
from penguin_tui.registry import MODELS, TASKS, Value
from penguin_tui.spec import KINDS, Kind


@dataclass(frozen=True)
class Subcommand:
    help: str
    examples: tuple[str, ...]


OPEN = "open"
SUBCOMMANDS = {
    OPEN: Subcommand("open the workbench (the default)", ("", "--raw", "birds.csv --target sex")),
    "tour": Subcommand("walk through a whole project in the workbench", ("tour", "tour birds.csv")),
    "summary": Subcommand(
        "describe every column, or compare groups",
        ("summary", "summary --by island,species --column flipper_length_mm"),
    ),
    "plot": Subcommand(
        "print the plot that suits the columns",
        (
            "plot --x bill_length_mm --y bill_depth_mm --color species",
            "plot --x body_mass_g --y sex",
        ),
    ),
    "train": Subcommand(
        "fit a model and score it on rows that it has not seen",
        (
            "train",
            "train --target sex --model logistic --cv 10",
            "train --param max_depth=3 --json",
        ),
    ),
    "cluster": Subcommand(
        "look for natural groups with k-means",
        ("cluster -k 3 --against species", "cluster -k auto"),
    ),
    "search": Subcommand(
        "find the best few features", ("search --target sex --model logistic --numeric 2",)
    ),
    "compare": Subcommand(
        "rank many models and estimate the best possible score",
        ("compare --target sex --by species",),
    ),
    "predict": Subcommand(
        "apply a saved model to a file, and print its rows as CSV",
        ("train --save tree.skops", "predict tree.skops birds.csv"),
    ),
}
SCREENS = (OPEN, "tour")
_SUPERVISED = ("train", "search", "compare")
_MODELS = (*_SUPERVISED, "cluster")
_PRINTED = ("summary", "plot", *_MODELS)
_TABLES = (*SCREENS, *_PRINTED)
_ALL = tuple(SUBCOMMANDS)


def parse_param(text: str) -> tuple[str, Value]:
    """`NAME=VALUE`, where the value is a Python literal or else a word."""
    name, equals, spelled = (part.strip() for part in text.partition("="))
    if not name or not equals:
        raise SettingError(f"a setting is NAME=VALUE, as in max_depth=3, not '{text}'")
    constants = {"none": None, "true": True, "false": False, "inf": float("inf")}
    if spelled.lower() in constants:
        return name, constants[spelled.lower()]
    try:
        value = ast.literal_eval(spelled)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return name, spelled
    if isinstance(value, list | tuple) and all(isinstance(item, int | float) for item in value):
        return name, tuple(value)
    return name, value if isinstance(value, int | float | str) else spelled


def _parse_kind(text: str) -> tuple[str, Kind]:
    name, equals, spelled = text.rpartition("=")
    if not equals:
        raise SettingError(f"--kind takes COL=KIND, as in year=category, not '{text}'")
    for kind in KINDS:
        if kind == spelled.strip().lower():
            return name, kind
    raise unknown("kind", spelled, KINDS)


def share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def number(text: str) -> int:
    """A whole number above 0. argparse quotes this function's name in its message."""
    if (value := int(text.replace(",", ""))) < 1:
        raise ValueError(text)
    return value


def number_or_auto(text: str) -> int | None:
    return None if text == "auto" else int(text)


@dataclass(frozen=True)
class Option:
    flags: str
    """Spellings, separated by spaces; the first is the usual one."""
    field: str
    """The field of `Source` or `Experiment` that it sets, if there is one of that name."""
    commands: tuple[str, ...]
    help: str
    metavar: str = ""
    """Empty for a switch, which sets `constant`."""
    parse: Callable[[str], Any] = str
    repeats: bool = False
    constant: Any = True
    choices: tuple[str, ...] | None = None


_QUESTIONS = (*SCREENS, *_SUPERVISED)
OPTIONS = {
    "The question": (
        Option("--target", "target", _QUESTIONS, "the column to predict", "COL"),
        Option(
            "--features",
            "features",
            (*SCREENS, *_MODELS),
            "the columns to learn from (default: all usable ones)",
            "COLS",
            repeats=True,
        ),
        Option(
            "--task",
            "task",
            _QUESTIONS,
            "override the task that the target suggests",
            "TASK",
            choices=TASKS,
        ),
        Option("--model", "model", _QUESTIONS, ", ".join(MODELS), "NAME"),
        Option(
            "--param",
            "params",
            _QUESTIONS,
            "a scikit-learn setting; may repeat",
            "NAME=VALUE",
            parse_param,
            repeats=True,
        ),
        Option(
            "--where",
            "where",
            _TABLES,
            "keep the rows that match, as in 'sex is not missing'; may repeat",
            "EXPR",
            repeats=True,
        ),
        Option(
            "--by",
            "by",
            (OPEN, "summary", *_MODELS),
            "one result for each group",
            "COLS",
            repeats=True,
        ),
        Option(
            "--missing",
            "missing",
            (*SCREENS, *_MODELS),
            "fill gaps inside the pipeline (default), or drop their rows",
            "fill|drop",
            choices=("fill", "drop"),
        ),
        Option("--column", "column", ("summary",), "count or describe this column only", "COL"),
        Option("--x -x", "x", ("plot",), "the first column", "COL"),
        Option("--y -y", "y", ("plot",), "the second column", "COL"),
        Option("--color --colour", "colour", ("plot",), "colour by this column", "COL"),
    ),
    "Validation": (
        Option(
            "--test-size",
            "test_size",
            _QUESTIONS,
            "the share of rows held out (default: 0.3)",
            "F",
            share,
        ),
        Option(
            "--test-file", "test_file", (OPEN, *_SUPERVISED), "score on this file's rows", "FILE"
        ),
        Option("--cv", "cv", (OPEN, *_SUPERVISED), "cross-validate with K folds", "K", int),
        Option(
            "--no-shuffle",
            "shuffle",
            (OPEN, *_SUPERVISED),
            "cut folds in file order",
            constant=False,
        ),
        Option("--repeats", "repeats", (OPEN, *_SUPERVISED), "repeat with N seeds", "N", int),
        Option(
            "--group",
            "group",
            (OPEN, *_SUPERVISED),
            "keep rows that share this column's value in one fold",
            "COL",
        ),
        Option(
            "--time",
            "time",
            (OPEN, *_SUPERVISED),
            "test on the latest rows, in this column's order",
            "COL",
        ),
        Option("--seed", "seed", (*SCREENS, *_MODELS), "which random split (default: 1)", "N", int),
    ),
    "Clusters, search and leaderboard": (
        Option(
            "-k --k",
            "k",
            (OPEN, "cluster"),
            "how many clusters, or auto for the elbow",
            "N",
            number_or_auto,
        ),
        Option(
            "--against",
            "against",
            (OPEN, "cluster"),
            "a known column to compare clusters with",
            "COL",
        ),
        Option(
            "--no-scale",
            "scale",
            (OPEN, "cluster"),
            "leave numbers in their own units",
            constant=False,
        ),
        Option("--numeric", "numeric", (OPEN, "search"), "numbers in each subset", "N", int),
        Option(
            "--categorical", "categorical", (OPEN, "search"), "categories in each subset", "N", int
        ),
        Option(
            "--rank",
            "rank",
            (OPEN, "search"),
            "rank subsets by score (default) or by AICc",
            "score|aicc",
            choices=("score", "aicc"),
        ),
        Option(
            "--budget",
            "budget",
            (OPEN, "compare"),
            "time for the leaderboard (default: 60)",
            "SECONDS",
            float,
        ),
    ),
    "Output": (
        Option(
            "--view",
            "views",
            _PRINTED,
            "print this view of the result; for models, also 'all'",
            "NAME",
            repeats=True,
        ),
        Option(
            "--axes", "axes", ("train",), "two numbers for the regions view", "COLS", repeats=True
        ),
        Option("--json", "json", _PRINTED, "print one JSON object"),
        Option("--script", "script", _MODELS, "write a plain scikit-learn script", "OUT.py"),
        Option("--save", "save", _SUPERVISED, "write the fitted model", "OUT.skops"),
        Option("--report", "report", _PRINTED, "write a report", "OUT.html|OUT.md"),
        Option(
            "--export",
            "export",
            ("summary", "train", "cluster", "predict"),
            "write the rows, with any predictions or clusters",
            "OUT.csv|OUT.parquet",
        ),
        Option("--force", "force", (*_PRINTED, "predict"), "overwrite files that exist"),
        Option("--ascii", "ascii", _ALL, "draw with ASCII only"),
        Option(
            "--theme",
            "theme",
            _TABLES,
            "terminal (its own colours, the default), dark or light",
            "NAME",
            choices=("terminal", "dark", "light"),
        ),
        Option("--fresh", "fresh", (OPEN,), "start without the stored workspace"),
    ),
    "Reading the file": (
        Option("--raw", "raw", _TABLES, "use the bundled raw field file"),
        Option("--sep --separator", "separator", _ALL, "the separator, such as ';' or tab", "CHAR"),
        Option("--encoding", "encoding", _ALL, "the text encoding, such as cp1252", "NAME"),
        Option("--header", "header", _ALL, "the header's line, counted from 1", "N", int),
        Option("--no-header", "header", _ALL, "the file has no header", constant=0),
        Option(
            "--gap",
            "gaps",
            _ALL,
            "a gap marker, in place of the usual ones; may repeat",
            "MARK",
            repeats=True,
        ),
        Option("--sheet", "sheet", _ALL, "a workbook's sheet, by name or number", "SHEET"),
        Option("--decimal", "decimal", _ALL, "the decimal mark", ".|,", choices=(".", ",")),
        Option("--day-first", "day_first", _ALL, "01/02/2024 is 1 February"),
        Option("--month-first", "day_first", _ALL, "01/02/2024 is 2 January", constant=False),
        Option(
            "--kind",
            "kinds",
            _TABLES,
            "a column's kind: " + ", ".join(KINDS),
            "COL=KIND",
            _parse_kind,
            repeats=True,
        ),
        Option("--sample", "sample", _TABLES, "read a random sample of N rows", "N", number),
    ),
    "Machines": (
        Option("--jobs", "jobs", (*SCREENS, *_MODELS), "use at most N cores", "N", number),
        Option(
            "--dask", "dask", (OPEN, *_MODELS), "send the work to this Dask scheduler", "ADDRESS"
        ),
    ),
}


def options_of(command: str) -> list[Option]:
    return [option for group in OPTIONS.values() for option in group if command in option.commands]
