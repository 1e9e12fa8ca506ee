"""A script's lines that read the files and keep the usable rows."""

from sklearn.compose import ColumnTransformer

from penguin_tui.learn.prepare import Dataset
from penguin_tui.learn.script.code import Code, listed
from penguin_tui.spec import Experiment, Source
from penguin_tui.table.read import read_like
from penguin_tui.table.recipe import pandas_lines
from penguin_tui.table.table import Table


def reading_lines(table: Table, experiment: Experiment) -> list[str]:
    """Leaves the filtered rows in `df`, with dates among the features as days."""
    features, clusters = experiment.features or (), experiment.action == "cluster"
    roles = [experiment.against] if clusters else [experiment.target, key_of(experiment)]
    names = list(dict.fromkeys([*features, *filter(None, roles), *experiment.by]))
    lines = pandas_lines(table, names, experiment.where)
    if experiment.test_file is not None and not clusters:
        test = read_like(Source(experiment.test_file), table.columns)
        lines += pandas_lines(test, names, experiment.where, "test")
        lines.append("df = pd.concat({'train': df, 'test': test})")
    for name in features:
        if table.columns[name].kind == "date":
            cells = f"df[{name!r}]"
            lines.append(f"{cells} = ({cells} - pd.Timestamp(0, unit='s')) / pd.Timedelta(days=1)")
    return lines


def key_of(experiment: Experiment) -> str | None:
    return experiment.group or experiment.time


def usable_lines(
    code: Code, data: Dataset, experiment: Experiment, prepare: ColumnTransformer
) -> list[str]:
    """Names the features, as `prepare` groups them, and cuts `df` down to the dataset's rows."""
    parts = {name: columns for name, _, columns in prepare.transformers}
    lines = [line for name, columns in parts.items() for line in listed(name, columns)]
    features = features_in(prepare)
    needed = ""
    if data.target:
        lines.append(f"target = {data.target!r}")
        key = key_of(experiment)
        needed = f".dropna(subset=[target{f', {key!r}' if key else ''}])"
    how = "" if experiment.missing == "drop" else ", how='all'"
    lines.append(f"df = df{needed}.dropna(subset={features}{how})")
    if "unsampled" in data.left_out:
        lines.append("# This model is too slow for every row, so it gets a sample.")
        lines.append(f"df = df.iloc[{sample_code(code, 'len(df)', len(data))}]")
    return lines


def features_in(prepare: ColumnTransformer) -> str:
    return " + ".join(name for name, _, _ in prepare.transformers)


def sample_code(code: Code, size: str, most: int) -> str:
    """The rows that `prepare.sample_of` picks."""
    code.numpy = True
    return f"np.sort(np.random.default_rng(0).choice({size}, {most}, replace=False))"
