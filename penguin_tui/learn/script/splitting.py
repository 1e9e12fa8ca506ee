"""A script's lines that split `X` and `y` as a plan does.

A plan falls back to a plainer splitter where the rows demand it. Its rules are not repeated here:
the script gets whichever splitter gives the plan's own rows.
"""

import numpy as np
from sklearn import model_selection
from sklearn.model_selection import TimeSeriesSplit, train_test_split

from penguin_tui.errors import WriteError
from penguin_tui.learn.script.code import Code
from penguin_tui.learn.splits import Plan
from penguin_tui.report import Ints

_PARTS = "X_train, X_test, y_train, y_test"


def is_single(plan: Plan) -> bool:
    return not plan.folds and len(plan.seeds) == 1


def split_lines(code: Code, plan: Plan, key: str | None) -> list[str]:
    """Leaves `X_train` and the like for a single split, and otherwise a list of `splits`."""
    if plan.scheme == "test file":
        return [f"{_PARTS} = X.loc['train'], X.loc['test'], y.loc['train'], y.loc['test']"]
    if plan.scheme == "holdout":
        return _holdout(code, plan)
    if plan.scheme == "time":
        return _in_time_order(code, plan, key)
    return _folds(code, plan, key)


def _seed(plan: Plan) -> str:
    return "seed" if len(plan.seeds) > 1 else str(plan.seeds[0])


def _holdout(code: Code, plan: Plan) -> list[str]:
    split, size, y = code.name(train_test_split), f"test_size={plan.test_size!r}", plan.data.y
    options = f"{size}, random_state={_seed(plan)}" if plan.shuffle else f"{size}, shuffle=False"
    stratified = bool(plan.data.labels) and plan.shuffle and not _is_plain(plan)
    lone = stratified and (np.bincount(y) == 1).any()
    if is_single(plan) and not lone:
        return [f"{_PARTS} = {split}(", f"    X, y, {options}{', stratify=y' * stratified}", ")"]
    code.numpy = True
    lines = ["rows = np.arange(len(X))"]
    if lone:
        lines = [
            "# A class of one row cannot be on both sides, so it trains.",
            "shared = y.duplicated(keep=False)",
            "rows, alone = np.flatnonzero(shared), np.flatnonzero(~shared)",
        ]
    call = f"{split}(rows, {options}{', stratify=y.iloc[rows]' * stratified})"
    if is_single(plan):
        return [*lines, f"train, test = {call}", "train = np.r_[train, alone]", _taken()]
    lines += ["splits = [", f"    {call}", f"    for seed in {plan.seeds!r}", "]"]
    return lines + ["splits = [(np.r_[train, alone], test) for train, test in splits]"] * bool(lone)


def _taken() -> str:
    return f"{_PARTS} = X.iloc[train], X.iloc[test], y.iloc[train], y.iloc[test]"


def _is_plain(plan: Plan) -> bool:
    rows = np.arange(len(plan.data))
    return all(
        np.array_equal(
            train_test_split(rows, test_size=plan.test_size, random_state=seed)[1],
            plan.splits(seed)[0].test,
        )
        for seed in plan.seeds
    )


def _folds(code: Code, plan: Plan, key: str | None) -> list[str]:
    stem = "GroupKFold" if key else "KFold"
    candidates = (getattr(model_selection, name) for name in (stem, f"Stratified{stem}"))
    splitter = next((one for one in candidates if _gives_the_folds(one, plan)), None)
    if splitter is None:
        raise WriteError("no one splitter gives every repeat's folds; use fewer folds or repeats")
    shuffle = f", shuffle=True, random_state={_seed(plan)}" * plan.shuffle
    made = f"{code.name(splitter)}({plan.folds}{shuffle})"
    split = f"folds.split(X, y{f', groups=df[{key!r}]' if key else ''})"
    if len(plan.seeds) == 1:
        return [f"folds = {made}", f"splits = list({split})"]
    return [
        "splits = []",
        f"for seed in {plan.seeds!r}:",
        f"    folds = {made}",
        f"    splits += {split}",
    ]


def _gives_the_folds(splitter: type, plan: Plan) -> bool:
    data = plan.data

    def tested(seed: int) -> list[Ints]:
        made = splitter(
            plan.folds, shuffle=plan.shuffle, random_state=seed if plan.shuffle else None
        )
        return [test for _, test in made.split(data.x, data.y, data.keys)]

    return all(
        np.array_equal(test, split.test)
        for seed in plan.seeds
        for test, split in zip(tested(seed), plan.splits(seed), strict=True)
    )


def _in_time_order(code: Code, plan: Plan, key: str | None) -> list[str]:
    """`df` is already sorted by time."""
    code.numpy = True
    lines = [
        "# Rows of one moment stay on one side, so a cut moves back to where its moment begins.",
        f"begins = df[{key!r}].rank(method='min').to_numpy(dtype=int) - 1",
    ]
    if is_single(plan):
        return [
            *lines,
            f"cut = max(begins[-int(np.ceil({plan.test_size!r} * len(X)))], (begins == 0).sum())",
            f"{_PARTS} = X.iloc[:cut], X.iloc[cut:], y.iloc[:cut], y.iloc[cut:]",
        ]
    return [
        *lines,
        f"starts = [test[0] for _, test in {code.name(TimeSeriesSplit)}({plan.folds}).split(X)]",
        "cuts = np.unique(np.maximum(begins[starts], (begins == 0).sum()))",
        "ends = [*cuts[1:], len(X)]",
        "splits = [(np.arange(cut), np.arange(cut, end)) for cut, end in zip(cuts, ends)]",
    ]
