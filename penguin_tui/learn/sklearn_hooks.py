"""Every use of scikit-learn's private names. pyproject.toml caps its version for their sake."""

from typing import Any

import numpy as np


def validate_params(estimator: Any) -> None:
    """Raise what a fit would say of the settings. There is no public way to ask before fitting."""
    estimator._validate_params()


def has_sound_trees(estimator: Any) -> bool:
    """scikit-learn follows a tree's indices unchecked, so a bad one would crash the process."""
    trees = []
    for one in getattr(estimator, "estimators_", [estimator]):
        if (tree := getattr(one, "tree_", None)) is not None:
            left, right = tree.children_left, tree.children_right
            trees.append((left == -1, left, right, tree.feature))
    for one_round in getattr(estimator, "_predictors", ()):
        for nodes in (predictor.nodes for predictor in one_round):
            trees.append(
                (nodes["is_leaf"] > 0, nodes["left"], nodes["right"], nodes["feature_idx"])
            )
    for leaves, left, right, features in trees:
        sound = (np.minimum(left, right) > np.arange(len(left))) & (
            np.maximum(left, right) < len(left)
        )
        sound &= (features >= 0) & (features < estimator.n_features_in_)
        if not len(left) or not (leaves | sound).all():
            return False
    return True
