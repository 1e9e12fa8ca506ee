"""Rough seconds for one fit on one core.

They are formulas and not measurements, so that the leaderboard's order, its sample and what it
leaves out are the same on every machine.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from penguin_tui.spec.adapting import AUTO, most_rounds


@dataclass(frozen=True)
class Workload:
    trained: float
    tested: float
    inputs: float
    classes: int
    """It is 0 for a regression."""
    params: Mapping[str, Any]

    @property
    def cells(self) -> float:
        return self.trained * self.inputs

    @property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1

    @property
    def depth(self) -> float:
        return min(self.params.get("max_depth") or math.inf, math.log2(self.trained + 1))


def closed_form(work: Workload) -> float:
    return 1e-8 * work.cells * (1 + work.inputs / 30)


def tree(work: Workload) -> float:
    return 7e-9 * work.cells * math.log2(work.trained + 1) * work.depth * (1 + work.classes / 20)


def forest(work: Workload) -> float:
    share = work.params.get("max_features")
    if not isinstance(share, float):
        share = 1 / math.sqrt(work.inputs) if work.classes else 1
    return work.params.get("n_estimators", 100) * (6e-4 + 0.6 * tree(work) * share)


def boosting(work: Workload) -> float:
    params = work.params
    fitting = 1 + work.trained / params.get("min_samples_leaf", 20)
    leaves, rounds = (
        min(2**work.depth, params.get("max_leaf_nodes") or 31, fitting),
        params.get("max_iter", 100),
    )
    if rounds == AUTO:  # more rows, smaller trees and slower steps all put the stop off
        steps = 0.8 * work.trained**0.3 * (31 / leaves) ** 0.4 * (1 if work.classes else 2)
        wait = 20 if work.classes else 100
        rounds = min(wait + steps / params.get("learning_rate", 0.1), most_rounds(work.classes))
    each = 2e-4 + leaves * (2e-5 + 2e-6 * work.inputs) + 3e-8 * work.trained + 5e-9 * work.cells
    return rounds * work.outputs * each


def kernel(work: Workload) -> float:
    hardness = max(1, work.params.get("C", 1)) ** 0.3
    pairs = work.trained * (work.trained + work.tested)
    return 2e-3 + 7e-10 * pairs * (work.inputs + 20) * hardness


def neighbours(work: Workload) -> float:
    width = min(work.inputs**2, work.inputs + 40)
    return 1e-3 + 1e-10 * work.trained * work.tested * width + 2e-5 * work.tested


def gradient(work: Workload) -> float:
    return 2e-3 + 3e-8 * work.cells * work.outputs * work.params.get("degree", 1) ** 2
