"""A whole script: its imports, the lines that read the rows, and those that fit them."""

from collections.abc import Callable
from typing import cast

from penguin_tui.data.roles import resolve
from penguin_tui.data.subset import Subset
from penguin_tui.errors import SettingError
from penguin_tui.export.script.code import Code, indented
from penguin_tui.export.script.fitting import clustering_lines, training_lines
from penguin_tui.export.script.rows import table_lines
from penguin_tui.jobs.parallel import quiet_fitting
from penguin_tui.learn.by_group import group_name, groups_of
from penguin_tui.learn.keys import copied_columns
from penguin_tui.learn.rows import RunRows, rows_for
from penguin_tui.spec.requests import ClusterRequest, Request, SupervisedRequest


def script_for(subset: Subset, request: Request) -> str:
    request, _ = resolve(subset.table, request)
    code = Code()

    def fitting(rows: RunRows) -> list[str]:
        if isinstance(request, ClusterRequest):
            return clustering_lines(code, rows, request)
        return training_lines(code, rows, cast(SupervisedRequest, request))

    with quiet_fitting():
        run_rows = rows_for(subset, request)
        names = request.columns
        if isinstance(request, SupervisedRequest) and request.group_copies:
            names = list(dict.fromkeys([*names, *copied_columns(subset.table, request)]))
        lines = table_lines(subset, names, "df")
        if run_rows.test is not None:
            lines += table_lines(run_rows.test, request.columns, "test")
            lines.append("df = pd.concat({'train': df, 'test': test})")
        lines += _for_each_group(fitting, run_rows, request.by) if request.by else fitting(run_rows)
    return "\n".join([*code.import_lines(lines), "", *lines, ""])


def _for_each_group(
    fitting: Callable[[RunRows], list[str]], run_rows: RunRows, by: tuple[str, ...]
) -> list[str]:
    """One loop; or several, where groups differ in their features, splitter or k."""
    bodies: dict[tuple[str, ...], list[int]] = {}
    failures: dict[str, SettingError] = {}
    for number, (key, positions) in enumerate(groups_of(run_rows, by)):
        try:
            bodies.setdefault(tuple(fitting(run_rows.part(positions))), []).append(number)
        except SettingError as error:
            failures[group_name(key)] = error
    if not bodies:
        raise next(iter(failures.values()))
    lines = [f"groups = list(df.groupby({list(by)!r}, dropna=False))"]
    for body, numbers in bodies.items():
        chosen = f"[groups[number] for number in {numbers}]"
        lines += ["", f"for key, df in {chosen if failures or len(bodies) > 1 else 'groups'}:"]
        lines += indented(["print(*key, sep=', ', end=': ')", *body])
    return lines + [f"print({f'{name}: {error}'!r})" for name, error in failures.items()]
