import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def slow_table(tmp_path_factory):
    """Noise on which a polynomial SVM with a large C runs for minutes in one call."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(12_000, 8)).round(3)).add_prefix("x")
    path = tmp_path_factory.mktemp("slow") / "slow.csv"
    frame.assign(label=rng.choice(["a", "b"], len(frame))).to_csv(path, index=False)
    return [
        path,
        "--target",
        "label",
        "--model",
        "svm",
        "--param",
        "C=100000",
        "--param",
        "kernel=poly",
    ]
