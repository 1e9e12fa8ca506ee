"""When a scatter plot shows density and shares, in place of each point and each mistake."""

import numpy as np

from penguin_tui.results.figures import Mask

MANY_POINTS = 600
_FEW_MISTAKES = 25


def are_few(wrong: Mask) -> bool:
    return len(wrong) <= MANY_POINTS and int(np.count_nonzero(wrong)) <= _FEW_MISTAKES
