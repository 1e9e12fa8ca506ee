"""Every feature through every interface: python -m tests.benchmarks.sweep [WHAT ...]

WHAT is a table (344, 10k, 100k, 1M, wide, text), an interface (python, command, screen), or growth.
Prints seconds. A screen cell is the time to the finished result, and in brackets the longest wait
for an answer to a key meanwhile. A command's time includes starting Python and reading the file.
"""

import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import penguin_tui as pt
from penguin_tui.data.subset import Subset
from penguin_tui.export.command import command_line
from tests.benchmarks import tables
from tests.benchmarks.speed import ours, peak_megabytes
from tests.pseudo_terminal import ENTER, PENGUIN_TUI

TABLES = {
    "344": lambda: tables.penguins(344),
    "10k": lambda: tables.penguins(10_000),
    "100k": lambda: tables.penguins(100_000),
    "1M": lambda: tables.penguins(1_000_000),
    "wide": tables.wide,
    "text": tables.texty,
}
FLIPPER = "flipper_length_mm"
SPECIES, MASS = {"target": "species"}, {"target": "body_mass_g"}
CLASSIFIERS = ("baseline", "logistic", "knn", "forest", "boosting", "svm", "bayes", "lda")
COSTLY_VIEWS = ("regions", "importance", "splits", "tuning", "growth")
GO = f":{FLIPPER}{ENTER}"

# name: (command, its options, keys that prepare the screen, the keys that are timed)
FEATURES = {
    "summary": ("summary", {}, None, None),
    "sort": (None, {}, GO, "]"),
    "search cells": (None, {}, "/gentoo", ENTER),
    "filter": ("summary", {"where": ["island == Dream"]}, "fisland == Dream", ENTER),
    "groups": ("summary", {"by": ["species"]}, "", "m"),
    **{
        view: ("summary", {"view": view, "column": FLIPPER}, GO + "v" * (steps - 1), "v")
        for view, steps in (("values", 1), ("cross", 3), ("correlation", 4), ("gaps", 5))
    },
    "scatter": ("plot", {"color": "species"}, "p", "x"),
    **{
        view: (
            "plot",
            {"view": view, "x": FLIPPER, "color": "species"},
            GO + "p" + "v" * steps,
            "v",
        )
        for steps, view in enumerate(("histogram", "boxes", "margins", "pairs", "ranking"))
    },
    "tree": ("train", SPECIES, "", "t"),
    **{model: ("train", SPECIES | {"model": model}, "", "t") for model in CLASSIFIERS},
    "linear": ("train", MASS | {"model": "linear"}, "", "t"),
    "5 folds": ("train", SPECIES | {"cv": 5}, "", "t"),
    "10 repeats": ("train", SPECIES | {"repeats": 10}, "", "t"),
    "group folds": ("train", SPECIES | {"group": FLIPPER}, "", "t"),
    "time split": ("train", SPECIES | {"time": "year"}, "", "t"),
    "by group": ("train", SPECIES | {"by": ["year"]}, "", "t"),
    **{
        view: ("train", SPECIES | {"views": [view]}, "t", "V" * (len(COSTLY_VIEWS) - steps))
        for steps, view in enumerate(COSTLY_VIEWS)
    },
    "cluster": ("cluster", {"against": "species"}, "", "c"),
    "feature search": ("search", SPECIES, "", "s"),
    "leaderboard": ("compare", SPECIES, "", "b"),
}
EXPORTS = {"script": ".py", "report": ".html", "rows": ".csv", "model": ".skops"}


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def arguments_of(table, command, options):
    renamed = {"color": "colour", "view": "views"}
    spelled = {renamed.get(k, k): [v] if k == "view" else v for k, v in options.items()}
    return shlex.split(command_line(Subset.of(table), command, spelled))[1:]


def settle(session):
    """Wait until the status line says ready. Returns the longest wait for an answer meanwhile."""
    longest = 0
    session.drain(0.1, most=0.3)
    while "ready" not in session.text.split("\n")[0]:
        for _ in range(2):  # opening and closing help redraws, and disturbs no work
            sent = session.send("?")
            longest = max(longest, session.time_of("│") - sent)
            session.drain(0.03, most=0.1)
        session.drain(0.3, most=0.3)
    session.drain(0.1)
    return longest


def on_screen(table, options, before, keys):
    usable = {name: value for name, value in options.items() if name not in ("where", "views")}
    is_model = keys[0] in "tcsbV"
    with ours(*arguments_of(table, "open", SPECIES | (usable if is_model else {}))) as session:
        session.wait_for(f"{len(table):,} rows")
        session.drain(1)
        session.send(before)
        settle(session)
        sent = session.send(keys)
        longest = settle(session)
        return f"{session.arrived - sent:.2f}" + f" ({longest:.2f})" * bool(longest)


def run_command(*arguments):
    return timed(
        lambda: subprocess.run([*PENGUIN_TUI, *arguments], check=True, capture_output=True)
    )


def sweep(name, interfaces):
    path = TABLES[name]()
    print(f"\n| {name} | {' | '.join(interfaces)} |\n" + "| --- " * (len(interfaces) + 1) + "|")

    def row(feature, **measures):
        cells = [measures[each]() if measures.get(each) else "" for each in interfaces]
        print(
            f"| {feature} | "
            + " | ".join(c if isinstance(c, str) else f"{c:.2f}" for c in cells)
            + " |",
            flush=True,
        )

    row("open", python=lambda: timed(lambda: pt.load(path)))
    table = pt.load(path)
    for feature, (command, options, before, keys) in FEATURES.items():
        measures = {"screen": keys and partial(on_screen, table, options, before, keys)}
        if command:
            measures["python"] = partial(in_python, table, command, options)
            measures["command"] = partial(run_command, *arguments_of(table, command, options))
        row(feature, **measures)
    result = pt.train(table, **SPECIES)
    with tempfile.TemporaryDirectory() as folder:
        for feature, suffix in EXPORTS.items():
            out, flag = (
                Path(folder, "out" + suffix),
                {"rows": "export", "model": "save"}.get(feature, feature),
            )
            row(
                f"write {feature}",
                python=partial(timed, partial(result.save, out, overwrite=True)),
                command=partial(
                    run_command, "train", path, "--target", "species", f"--{flag}", out, "--force"
                ),
                screen=partial(export_on_screen, table, feature, Path(folder, "screen" + suffix)),
            )
        result.save(out, overwrite=True)
        row(
            "predict",
            python=partial(timed, partial(pt.predict, out, path)),
            command=partial(run_command, "predict", out, path),
        )


def in_python(table, command, options):
    return timed(lambda: str(getattr(pt, command)(replace(table), **options)))


def export_on_screen(table, what, out):
    with ours(table.source.path, "--target", "species") as session:
        session.wait_for(f"{len(table):,} rows")
        session.send("t")
        session.wait_for(" right, ")
        session.send(f"e{what}{ENTER}{out}")
        session.drain()
        sent = session.send(ENTER)
        return session.time_of("Wrote") - sent


def growth():
    """From one million rows to ten."""
    print("\n| rows | open | summarise | train a tree | screen | worker |\n" + "| --- " * 6 + "|")
    for rows in (1_000_000, 10_000_000):
        with ours(tables.penguins(rows), "--target", "species") as session:
            opened = session.time_of(f"{rows:,} rows")
            summarised = session.time_of(f"{rows:,} values")
            session.drain(3)
            sent = session.send("t")
            trained = session.time_of(" right, ") - sent
            screen, worker = (peak_megabytes(process.pid) for process in session.family()[:2])
            print(
                f"| {rows:,} | {opened - session.started:.2f} s | {summarised - opened:.2f} s "
                f"| {trained:.2f} s | {screen:.0f} MB | {worker:.0f} MB |"
            )


def main():
    known = ("python", "command", "screen")
    interfaces = [each for each in known if each in sys.argv] or known
    pt.compare(budget=5)  # so that imports count against no feature
    for name in [each for each in sys.argv[1:] if each not in known] or [*TABLES, "growth"]:
        growth() if name == "growth" else sweep(name, interfaces)


if __name__ == "__main__":
    main()
