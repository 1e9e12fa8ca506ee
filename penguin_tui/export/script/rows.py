"""A script's lines that read the files and keep the usable rows."""

from collections.abc import Iterable, Sequence

from penguin_tui.data.recipe import reading_lines
from penguin_tui.data.subset import Subset
from penguin_tui.export.script.code import Code, listed
from penguin_tui.learn.dataset import Dataset
from penguin_tui.spec.requests import Request, SupervisedRequest, WinnerRequest


def table_lines(subset: Subset, names: Sequence[str], variable: str) -> list[str]:
    """The lines that read what these columns need into a frame, and take the user's steps on it."""
    taken, in_file = subset.steps_for(names)
    steps = [line for step, before in taken for line in step.code(before, variable)]
    return [*reading_lines(subset.as_read, in_file, variable), *steps]


def usable_lines(code: Code, data: Dataset, request: Request, wanted: Iterable[str]) -> list[str]:
    """The lines that make the columns that a pipeline wants, and keep the usable rows."""
    lines, features = [], code.list_of("features", data.names)
    needed = ""
    if isinstance(request, SupervisedRequest):
        lines.append(f"target = {data.target!r}")
        key = request.group or request.time
        needed = f".dropna(subset=[target{f', {key!r}' if key else ''}])"
    if isinstance(request, WinnerRequest) and set(request.candidates) != set(data.names):
        lines.append(
            "# The search scored every subset on the same rows, which these columns decide."
        )
        lines += listed(features := "candidates", request.candidates)
    how = "" if request.missing == "drop" else ", how='all'"
    lines.append(f"df = df{needed}.dropna(subset={features}{how})")
    if "unsampled" in data.counts.left_out:
        lines.append("# Every row would take too long, so this is a sample.")
        lines.append(f"df = df.iloc[{sample_code('len(df)', len(data))}]")
    made = [line for feature in data.features for line in feature.code(set(wanted))]
    return [*made, *code.list_lines(), *lines]


def sample_code(size: str, most: int) -> str:
    """The rows that `sample_of` picks."""
    return f"np.sort(np.random.default_rng(0).choice({size}, {most}, replace=False))"
