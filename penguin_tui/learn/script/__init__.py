"""An experiment as a short program that needs only pandas and scikit-learn."""

from collections.abc import Callable
from dataclasses import replace

from penguin_tui.errors import SettingError
from penguin_tui.learn.by_group import group_name, groups_of
from penguin_tui.learn.parallel import lean
from penguin_tui.learn.script.code import Code, indented
from penguin_tui.learn.script.fitting import clustering_lines, training_lines
from penguin_tui.learn.script.rows import reading_lines
from penguin_tui.learn.selection import Selection, select
from penguin_tui.spec import Experiment
from penguin_tui.table.roles import resolve
from penguin_tui.table.table import Table

Writer = Callable[[Code, Selection, Experiment], list[str]]


def script_for(table: Table, experiment: Experiment) -> str:
    experiment, _ = resolve(table, experiment)
    write = clustering_lines if experiment.action == "cluster" else training_lines
    code = Code()
    with lean():
        selection = select(table, experiment)
        reading = reading_lines(table, experiment)
        if experiment.by:
            body = _for_each_group(write, code, selection, experiment)
        else:
            body = write(code, selection, experiment)
    return "\n".join([*code.import_lines(), "", *reading, *body, ""])


def _for_each_group(
    write: Writer, code: Code, selection: Selection, experiment: Experiment
) -> list[str]:
    """One loop; or several, where groups differ in their features, splitter or k."""
    bodies: dict[tuple[str, ...], list[int]] = {}
    failures: dict[str, SettingError] = {}
    for number, (key, positions) in enumerate(groups_of(selection, experiment.by)):
        try:
            part = replace(selection, positions=positions, total=len(positions))
            bodies.setdefault(tuple(write(code, part, experiment)), []).append(number)
        except SettingError as error:
            failures[group_name(key)] = error
    if not bodies:
        raise next(iter(failures.values()))
    lines = [f"groups = list(df.groupby({list(experiment.by)!r}, dropna=False))"]
    for body, numbers in bodies.items():
        chosen = f"[groups[number] for number in {numbers}]"
        lines += ["", f"for key, df in {chosen if failures or len(bodies) > 1 else 'groups'}:"]
        lines += indented(["print(*key, sep=', ', end=': ')", *body])
    return lines + [f"print({f'{name}: {error}'!r})" for name, error in failures.items()]
