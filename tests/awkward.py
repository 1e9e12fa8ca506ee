"""Tables made to be hard on the screen."""

import numpy as np
import pandas as pd

ESCAPES = "\x1b[31m\x1b]0;pwned\x07\x9b2J"


def awkward_frames():
    rng = np.random.default_rng(0)
    size = 60
    return {
        "hostile": pd.DataFrame(
            {
                "mass [g]": rng.normal(50, 9, size).round(1),
                "[/x] [@click=app.quit]": rng.normal(size=size),
                f"esc{ESCAPES}": rng.choice([f"a{ESCAPES}", "[bold]b", "c\nd\te"], size),
                "=1+1": rng.choice(["=cmd|x", "<script>alert(1)</script>", "@sum"], size),
            }
        ),
        "wide-glyphs": pd.DataFrame(
            {
                "くちばしの長さ" * 6: rng.normal(size=size),
                "a very long name " * 8 + "1": rng.normal(size=size),
                "a very long name " * 8 + "2": rng.normal(size=size) * 1e12,
                "種類": rng.choice(["ペンギン" * 9 + "甲", "ペンギン" * 9 + "乙", "🐧"], size),
            }
        ),
        "degenerate": pd.DataFrame(
            {
                "constant": 1.5,
                "empty": np.nan,
                "huge": rng.choice([1e308, -1e308, 1e-300], size),
                "day": pd.date_range("2020-01-01", periods=size, freq="37h"),
                "text": [f"note number {n} " * 30 for n in range(size)],
                "sparse": [1.0, 2.5] + [np.nan] * (size - 2),
                "class": ["rare"] + ["a", "b"] * (size // 2 - 1) + [None],
            }
        ),
        "one-row": pd.DataFrame({"x": [1.5], "y": ["a"]}),
        "many-categories": pd.DataFrame(
            {
                "code": [f"c{n % 500}" for n in range(2000)],
                "x": rng.normal(size=2000),
                "y": rng.exponential(size=2000),
                "other": [f"o{n % 70}" for n in range(2000)],
            }
        ),
        "many-columns": pd.DataFrame(rng.normal(size=(size, 500)).round(2))
        .add_prefix("v")
        .assign(label=["a", "b"] * (size // 2)),
    }


AWKWARD = list(awkward_frames())


def write_awkward(name, folder):
    path = folder / f"{name}.csv"
    awkward_frames()[name].to_csv(path, index=False)
    return path
