"""Of very many features, those worth a look each. Trying all would cost their number squared."""

import numpy as np

from penguin_tui.learn.dataset import sample_of
from penguin_tui.learn.fitted import mixed
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import Ints

_MOST_FEATURES = 80
_GROUP, _ROUNDS, _ROWS = 8, 2, 60


def worth_a_look(evaluation: Evaluation) -> Ints:
    """Features are shuffled in random groups. One that matters moves the answer in all of its."""
    data, model = evaluation.data, evaluation.models[0]
    if (count := len(data.features)) <= _MOST_FEATURES:
        return np.arange(count)

    def screen() -> Ints:
        random, test = np.random.default_rng(0), model.split.test
        x = model.encode(data.values(test[rows := sample_of(len(test), _ROWS)]))
        usual, at, least = model.chances(x), np.arange(len(rows)), np.full(count, np.inf)
        for _ in range(_ROUNDS):
            groups = random.permutation(count) // _GROUP
            for swapped in (groups == group for group in range(groups.max() + 1)):
                shuffled = mixed(x, at, x, random.permutation(at), swapped)
                moved = np.abs(model.chances(shuffled) - usual).mean()
                least[swapped] = np.minimum(least[swapped], moved)
        return np.sort(np.argsort(-least, kind="stable")[:_MOST_FEATURES])

    return evaluation.kept.once("screened", screen)
