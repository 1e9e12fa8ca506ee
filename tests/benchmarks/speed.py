"""Every speed target beside its peer, in one run: python -m tests.benchmarks.speed [PART ...]"""

import compileall
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import psutil

import penguin_tui
from tests.benchmarks import peers, tables
from tests.pseudo_terminal import DOWN, ENTER, ESCAPE, PAGE_DOWN, PENGUIN_TUI, RIGHT, Session

RUNS = 7
PENGUINS = tables.penguins(344)
SEARCH = ["--raw", "--model", "logistic", "--features", ",".join(peers.NUMBERS + peers.CATEGORIES)]
SEARCH += [
    "--numeric",
    "2",
    "--categorical",
    "1",
    "--missing",
    "drop",
    "--cv",
    "10",
    "--no-shuffle",
]
IMPORTS = """
import importlib, plotext, penguin_tui.cli.printed
import sklearn.linear_model, sklearn.tree, sklearn.cluster
for name in ("run", "train.action", "search.action", "cluster.action"):
    importlib.import_module(f"penguin_tui.learn.{name}")
"""


@contextmanager
def ours(*arguments):
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state,
        Session([*PENGUIN_TUI, *arguments], XDG_STATE_HOME=state) as session,
    ):
        yield session


def medians(*measures, runs=RUNS):
    """Each measure's median, taken in turns so that they share the machine's moods."""
    rounds = [[measure() for measure in measures] for _ in range(runs)]
    return [
        tuple(map(median, zip(*column, strict=True)))
        if isinstance(column[0], tuple)
        else median(column)
        for column in zip(*rounds, strict=True)
    ]


def report(work, mine, peer, theirs, most, unit="s"):
    digits = 3 if unit == "s" else 1
    verdict = "met" if mine / theirs <= most else "missed"
    print(
        f"| {work} | {mine:.{digits}f} {unit} | {peer} {theirs:.{digits}f} {unit} "
        f"| {mine / theirs:.3f} | ≤ {most:.3g} | {verdict} |",
        flush=True,
    )


def time_to(text, start):
    with start() as session:
        return session.time_of(text) - session.started


def command(*arguments):
    return peers.timed_inside(IMPORTS, f"assert not penguin_tui.cli.main({list(arguments)!r})")


def on_loaded_table(call):
    """The plain scripts' clocks also start after the file is read."""
    return peers.timed_inside(IMPORTS + "birds = penguin_tui.load()", f"penguin_tui.{call}")


def launch():
    def to_matrix():
        with ours() as session:
            session.time_of("Adelie")
            session.send("t")
            trained = session.time_of("98 of 103") - session.started
            session.drain(0.5)
            steps = []
            for key, count in [("+", "96 of 103"), ("-", "98 of 103")] * 3:
                sent = session.send(key)
                session.time_of(count)
                steps.append((session.drain(0.2) or session.arrived) - sent)
            return trained, median(steps)

    first_rows, bare, (trained, step), script = medians(
        lambda: time_to("Adelie", ours),
        lambda: time_to("Adelie", lambda: Session([sys.executable, "-c", peers.BARE_APP])),
        to_matrix,
        lambda: time_to("done", lambda: Session([sys.executable, "-c", peers.TREE_SCRIPT])),
    )
    report("Launch to first rows", first_rows, "bare app", bare, 1.3)
    report("Launch, `t`, matrix on screen", trained, "script", script, 1.3)
    report("`+` to the new result", step, "script", script, 1 / 20)


def keys():
    def cost(start, key):
        with start() as session:
            session.time_of("Adelie")
            session.drain(2)
            seconds, sizes = [], []
            for _ in range(7):
                before, sent = len(session.received), session.send(key)
                seconds.append(session.drain(0.3) - sent)
                sizes.append((len(session.received) - before) / 1000)
            return median(seconds), median(sizes)

    for work, key, most in (("Cursor key", DOWN, 2), ("Page down", PAGE_DOWN, 12)):
        mine, theirs = cost(ours, key), cost(lambda: Session([peers.program("dv"), PENGUINS]), key)
        report(work, mine[0], "dv", theirs[0], 1 / 2)
        report(f"{work}, bytes", mine[1], "limit", most, 1, "KB")


def interruptions():
    slow = [tables.penguins(1_000_000), "--target", "sex", "--model", "forest"]

    def answer(key, text):
        with ours(*slow) as session:
            session.time_of("1,000,000 rows")
            session.send("t")
            session.drain(3, most=3)
            assert "esc cancels" in session.text
            sent = session.send(key)
            answered = session.time_of(text)
            while key != ESCAPE and session.process.isalive():
                time.sleep(0.002)
                answered = time.perf_counter()
            return answered - sent

    for name, key, text in (("Escape", ESCAPE, "Cancelled"), ("`q` to exit", "q", "\x1b[?1049l")):
        (seconds,) = medians(partial(answer, key, text), runs=3)
        report(f"{name} during a long fit", seconds, "limit", 0.2, 1)


def peak_megabytes(pid):
    status = dict(line.split(":") for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1000


def million():
    path = tables.penguins(1_000_000)

    def sort(session):
        session.send(RIGHT * 2)
        session.drain(1.5)
        sent = session.send("]")
        return session.time_of(tables.LONGEST_BILL) - sent

    def mine():
        with ours(path) as session:
            loaded = session.time_of("1,000,000 rows")
            summarised = session.time_of("1,000,000 values", start=0)
            session.drain(1.5)
            memory = peak_megabytes(session.pid)
            return loaded - session.started, memory, sort(session), summarised - loaded

    def visidata():
        with Session([peers.program("vd"), "-N", path]) as session:
            session.wait_for("1000000 rows")
            opened = session.arrived - session.started
            session.drain(1)
            memory, sent = peak_megabytes(session.pid), session.send("I")
            return opened, memory, session.drain(2, most=300) - sent

    def dataframe_textual():
        with Session([peers.program("dv"), path]) as session:
            session.wait_for("Continue Loading?")
            session.drain(1)
            session.send(ENTER)
            session.wait_for("1,000,000 rows x", seconds=20)
            return sort(session)

    (opened, memory, sorted_, summarised), vd, dv = medians(
        mine, visidata, dataframe_textual, runs=3
    )
    report("Open 1,000,000 rows", opened, "vd", vd[0], 1 / 4)
    report("The screen's peak memory", memory, "vd", vd[1], 1 / 2, "MB")
    report("Sort them", sorted_, "dv", dv, 1 / 2)
    report("Summarise them", summarised, "vd", vd[2], 1 / 20)
    read, plain = medians(
        lambda: peers.timed_inside("from penguin_tui import load", f"load({str(path)!r})"),
        lambda: peers.timed_inside("import pandas", f"pandas.read_csv({str(path)!r})"),
    )
    report("Read them", read, "2 × `read_csv` + 0.1 =", 2 * plain + 0.1, 1)


def in_workbench(arguments, key, first_text):
    """Seconds to a first result and to the last, after one run of another kind."""
    with ours(*arguments) as session:
        session.time_of("Adelie")
        session.send("t")
        session.drain(2)
        sent = session.send(key)
        first = session.time_of(first_text) - sent
        return first, (session.drain(1, most=120) or session.arrived) - sent


def models():
    (_, screen), printed, plain = medians(
        lambda: in_workbench(SEARCH, "s", "Ranking"),
        lambda: command("search", *SEARCH),
        lambda: peers.timed_inside(peers.SEARCH_SETUP, peers.SEARCH),
        runs=5,
    )
    report("Search 45 subsets × 10 folds, on screen", screen, "plain", plain, 1 / 3)
    report("The same as a command", printed, "plain", plain, 1 / 2)
    splits, plain_splits, elbow, plain_elbow, plain_silhouettes = medians(
        lambda: on_loaded_table("train(birds, seed=0, repeats=100)"),
        lambda: peers.timed_inside(peers.TREE_SETUP, peers.SPLITS),
        lambda: on_loaded_table("cluster(birds)"),
        lambda: peers.timed_inside(peers.ELBOW_SETUP, peers.ELBOW),
        lambda: peers.timed_inside(peers.ELBOW_SETUP, peers.ELBOW_AND_SILHOUETTES),
    )
    report("100 splits of a tree", splits, "plain", plain_splits, 1 / 3)
    report("Elbow, k = 1 to 10, 25 starts", elbow, "plain", plain_elbow, 1 / 2)
    report("The same, as plain adds our silhouettes", elbow, "plain", plain_silhouettes, 1 / 2)


def leaderboard():
    (first, whole), lazy = medians(
        lambda: in_workbench([], "b", "Leaderboard"),
        lambda: peers.timed_inside(peers.LAZY_SETUP, peers.LAZY, peers.program("python")),
        runs=3,
    )
    report("Leaderboard and ceiling, on screen", whole, "lazypredict", lazy, 1 / 5)
    report("Its first row", first, "lazypredict", lazy, 1 / 40)


def large():
    path = str(tables.adult(1_000_000))

    def on_screen():
        with ours(path, "--target", "income") as session:
            session.time_of("1,000,000 rows")
            session.drain(3)
            times = []
            for key in "t+":
                sent = session.send(key)
                times += [session.time_of(text) - sent for text in ("Provisional", "of 300,000")]
                session.drain(2, most=30)
            return tuple(times)

    def trained(model):
        setup = IMPORTS + f"table = penguin_tui.load({path!r})"
        chosen = "" if model == "tree" else f"model={model!r}"
        return peers.timed_inside(setup, f"penguin_tui.train(table, target='income', {chosen})")

    setup, names = peers.LARGE_SETUP.format(path=path), [*peers.LARGE, "baseline"]
    (first, _, first_step, step), *seconds = medians(
        on_screen,
        *(partial(trained, name) for name in names),
        *(partial(peers.timed_inside, setup, work) for work in peers.LARGE.values()),
        runs=3,
    )
    mine = dict(zip(names, seconds, strict=False))
    plain = dict(zip(peers.LARGE, seconds[len(names) :], strict=True))
    report("1,000,000 rows: `t` to a first figure", first, "plain tree", plain["tree"], 1 / 15)
    report("`+` to a first figure", first_step, "plain tree", plain["tree"], 1 / 15)
    report("`+` to the final figure", step, "plain tree", plain["tree"], 1 / 4)
    for name, most in (("tree", 1 / 2), ("logistic", 1 / 2), ("boosting", 1)):
        report(name.title(), mine[name], "plain", plain[name], most)
    report("Baseline", mine["baseline"], "plain tree", plain["tree"], 1 / 10)


def steps():
    path = str(tables.adult(1_000_000))
    setup = f"""
import numpy as np, penguin_tui
from penguin_tui.data.editing import derive_step, filter_step
from penguin_tui.data.subset import Subset
table = penguin_tui.load({path!r})
rows, df = Subset.of(table), table.frame
"""
    for work, step, plain in (
        (
            "A derived column",
            "derive_step(table, 'x = log(fnlwgt) / (age + 1)')",
            "np.log(df.fnlwgt) / (df.age + 1)",
        ),
        (
            "A compound filter",
            "filter_step(table, 'sex == Female and (age < 30 or hours > 45)')",
            "df[(df.sex == 'Female') & ((df.age < 30) | (df.hours > 45))]",
        ),
    ):
        mine, theirs = medians(
            partial(peers.timed_inside, setup, f"rows.with_steps([{step}])"),
            partial(peers.timed_inside, setup, plain),
            runs=3,
        )
        report(f"{work}, 1,000,000 rows", mine, "2 × pandas + 0.05 =", 2 * theirs + 0.05, 1)


def threshold():
    with ours(tables.adult(32_561), "--target", "income", "--model", "boosting") as session:
        session.time_of("32,561 rows")
        session.send("t")
        session.time_of("Weakest")
        session.send("55")
        session.drain(1.5)
        moves, cursors = [], []
        for key, cut in zip("<<<>>>", ("0.45", "0.4", "0.35", "0.4", "0.45", "0.5"), strict=True):
            sent = session.send(key)
            moves.append(session.time_of(f"From {cut} up") - sent)
            session.drain(1)
            sent = session.send(RIGHT if len(moves) % 2 else "h")
            cursors.append(session.drain(0.3) - sent)
    report("Move the threshold", median(moves), "a cursor key there", median(cursors), 1)


def main():
    parts = {
        part.__name__: part
        for part in (
            launch,
            keys,
            interruptions,
            million,
            models,
            leaderboard,
            large,
            steps,
            threshold,
        )
    }
    compileall.compile_dir(os.path.dirname(penguin_tui.__file__), quiet=1)  # as an installer would
    print(f"{psutil.cpu_count()} cores, Python {sys.version.split()[0]}\n")
    print("| work | penguin-tui | peer | ratio | target | |\n| --- | --- | --- | --- | --- | --- |")
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
