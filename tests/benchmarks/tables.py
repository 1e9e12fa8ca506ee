"""Seeded tables for the benchmarks, written once to a cache folder."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

DATA = Path(__file__).parents[2] / "data"
CACHE = user_cache_path("penguin-tui-benchmarks", ensure_exists=True)
LONGEST_BILL = "987.6"
ADULT_NAMES = [
    *("age", "workclass", "fnlwgt", "education", "education_num", "marital", "occupation"),
    *("relationship", "race", "sex", "capital_gain", "capital_loss", "hours", "country", "income"),
]


def _cached(name, make):
    path = CACHE / f"{name}.csv"
    if not path.exists():
        make(np.random.default_rng(0)).to_csv(path.with_suffix(".part"), index=False)
        path.with_suffix(".part").rename(path)
    return path


def penguins(rows):
    """Resampled birds with noise on their measurements, and one bill that a sort must find."""

    def make(rng):
        frame = pd.read_csv(DATA / "penguins.csv").sample(rows, replace=True, random_state=0)
        for name, noise, decimals in (
            ("bill_length_mm", 1.5, 1),
            ("bill_depth_mm", 0.6, 1),
            ("flipper_length_mm", 3, 0),
            ("body_mass_g", 150, 0),
        ):
            frame[name] = (frame[name] + rng.normal(0, noise, rows)).round(decimals)
        frame.iloc[rows // 2, 2] = float(LONGEST_BILL)
        return frame

    return DATA / "penguins.csv" if rows == 344 else _cached(f"penguins-{rows}", make)


def adult(rows):
    """UCI's Adult, from the file that ADULT names, resampled with noise on its numbers."""

    def make(rng):
        frame = pd.read_csv(os.environ["ADULT"], names=ADULT_NAMES, skipinitialspace=True)
        frame = frame.sample(rows, replace=True, random_state=0)
        for name, noise in (("age", 1), ("fnlwgt", 5000), ("hours", 1)):
            frame[name] = (frame[name] + rng.normal(0, noise, rows)).round().astype(int)
        return frame

    return _cached(f"adult-{rows}", make)
