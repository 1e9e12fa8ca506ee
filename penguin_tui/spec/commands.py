"""Every command, and which options it takes."""

from dataclasses import dataclass
from typing import Annotated

from penguin_tui.spec.display import Display
from penguin_tui.spec.options import GROUPS, MACHINES, OUTPUT, Option, declared
from penguin_tui.spec.parsing import number
from penguin_tui.spec.requests import REQUESTS
from penguin_tui.spec.source import Source
from penguin_tui.spec.table_options import PlotRequest, StepOptions, SummaryRequest

OPEN = "open"
SCREENS = (OPEN, "tour")
_MODELS = tuple(REQUESTS)
_PRINTED = ("summary", "plot", *_MODELS)


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Output:
    """Where a result goes, and how it looks."""

    json: Annotated[bool, Option(OUTPUT, "--json", "print one JSON object", only=_PRINTED)] = False
    script: Annotated[str | None, Option(
        OUTPUT, "--script", "write a plain scikit-learn script", "OUT.py", only=_MODELS
    )] = None
    save: Annotated[str | None, Option(
        OUTPUT, "--save", "write the fitted model", "OUT.skops", only=("train", "search", "compare")
    )] = None
    report: Annotated[str | None, Option(
        OUTPUT, "--report", "write a report", "OUT.html|OUT.md", only=_PRINTED
    )] = None
    export: Annotated[str | None, Option(
        OUTPUT, "--export", "write the rows, with any predictions or clusters",
        "OUT.csv|OUT.parquet", only=("summary", "train", "cluster", "predict"),
    )] = None
    why: Annotated[bool, Option(
        OUTPUT, "--why", "add the features that moved each row's answer most", only=("predict",)
    )] = False
    force: Annotated[bool, Option(
        OUTPUT, "--force", "overwrite files that exist", only=(*_PRINTED, "predict")
    )] = False
    ascii: Annotated[bool, Option(OUTPUT, "--ascii", "draw with ASCII only")] = False
    theme: Annotated[str | None, Option(
        OUTPUT, "--theme", "terminal (its own colours, the default), dark or light", "NAME",
        choices=("terminal", "dark", "light"), only=(*SCREENS, *_PRINTED),
    )] = None
    fresh: Annotated[bool, Option(
        OUTPUT, "--fresh", "start without the stored workspace", only=(OPEN,)
    )] = False
    log: Annotated[str | None, Option(
        OUTPUT, "--log", "add the details of any fault to this file, for a bug report", "OUT.log"
    )] = None


@dataclass(frozen=True, kw_only=True)
class Machines:
    jobs: Annotated[int | None, Option(
        MACHINES, "--jobs", "use at most N cores", "N", number
    )] = None
    dask: Annotated[str | None, Option(
        MACHINES, "--dask", "send the work to this Dask scheduler", "ADDRESS"
    )] = None
# fmt: on


@dataclass(frozen=True)
class Subcommand:
    help: str
    examples: tuple[str, ...]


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


def holders_of(command: str) -> tuple[type, ...]:
    """The classes whose options a command takes, apart from those for reading and output."""
    if command in SCREENS:
        return *REQUESTS.values(), StepOptions, Machines
    if command in REQUESTS:
        return REQUESTS[command], StepOptions, Display, Machines
    tables = {"summary": SummaryRequest, "plot": PlotRequest}
    return (tables[command], StepOptions, Display) if command in tables else ()


def options_of(command: str) -> list[tuple[str, Option]]:
    """A command's options with their fields' names, group by group."""
    found = {
        option.flag: (name, option)
        for holder in (*holders_of(command), Output, Source)
        for name, option in declared(holder)
        if option.only is None or command in option.only
    }
    return sorted(found.values(), key=lambda pair: GROUPS.index(pair[1].group))
