"""A script's lines that read the files and keep the usable rows."""

from collections.abc import Sequence

from sklearn.compose import ColumnTransformer

from penguin_tui.data.recipe import reading_lines
from penguin_tui.data.subset import Subset
from penguin_tui.export.script.code import listed
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.encode import GAPS
from penguin_tui.spec.requests import Request, SupervisedRequest, WinnerRequest


def table_lines(subset: Subset, names: Sequence[str], variable: str) -> list[str]:
    """The lines that read what these columns need into a frame, and take the user's steps on it."""
    taken, in_file = subset.steps_for(names)
    steps = [line for step, before in taken for line in step.code(before, variable)]
    return [*reading_lines(subset.as_read, in_file, variable), *steps]


def usable_lines(data: Dataset, request: Request, prepare: ColumnTransformer) -> list[str]:
    """The lines that name the features, as `prepare` groups them, and keep the usable rows."""
    parts = {name: columns for name, _, columns in prepare.transformers}
    lines = [line for feature in data.features for line in feature.code()]
    lines += [line for name, columns in parts.items() for line in listed(name, columns)]
    features = features_in(prepare)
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
    return lines


def features_in(prepare: ColumnTransformer) -> str:
    return " + ".join(name for name, _, _ in prepare.transformers if name != GAPS)


def sample_code(size: str, most: int) -> str:
    """The rows that `sample_of` picks."""
    return f"np.sort(np.random.default_rng(0).choice({size}, {most}, replace=False))"
