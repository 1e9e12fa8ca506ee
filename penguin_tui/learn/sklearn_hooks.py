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
        for predictor in one_round:
            nodes, sets = predictor.nodes, len(predictor.raw_left_cat_bitsets)
            parted = nodes[nodes["is_categorical"] > 0]
            known = estimator._bin_mapper.is_categorical_
            if (parted["bitset_idx"] >= sets).any() or not np.take(
                known, parted["feature_idx"], mode="clip"
            ).all():
                return False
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


def rebuild_trees(estimator: Any) -> None:
    """Turn each `tree_` that is a tuple of another release's arguments and state into a tree.

    Release 1.10 added splits on categories, and with them an argument, two fields of each node,
    and attributes that are None where there are no such splits.
    """
    members = getattr(estimator, "estimators_", [estimator])
    if not isinstance(getattr(members[0], "tree_", None), tuple):
        return
    fresh = type(estimator)().fit([[0], [1]], [0, 1])
    fresh_member = getattr(fresh, "estimators_", [fresh])[0]
    make, (_, _, _, *newer), template = fresh_member.tree_.__reduce__()
    for member in members:
        (inputs, classes, outputs, *_), state = member.tree_
        if inputs != estimator.n_features_in_:
            raise ValueError("a tree has other inputs than its estimator")
        nodes = np.zeros(len(state["nodes"]), template["nodes"].dtype)
        for name in set(nodes.dtype.names or ()) & set(state["nodes"].dtype.names):
            nodes[name] = state["nodes"][name]
        member.tree_ = make(inputs, classes, outputs, *(np.resize(one, inputs) for one in newer))
        member.tree_.__setstate__(state | {"nodes": nodes})
    for old, new in ((estimator, fresh), *((member, fresh_member) for member in members)):
        vars(old).update(dict.fromkeys(vars(new).keys() - vars(old).keys()))


def share_empty_sets(estimator: Any) -> None:
    """Let boosting's trees share their empty arrays, since each array costs a file a member."""
    empty = None
    for predictor in (
        one for one_round in getattr(estimator, "_predictors", ()) for one in one_round
    ):
        if not len(predictor.raw_left_cat_bitsets):
            empty = predictor.raw_left_cat_bitsets if empty is None else empty
            predictor.raw_left_cat_bitsets = predictor.binned_left_cat_bitsets = empty


def mark_flat_splines(transformer: Any) -> None:
    """Release 1.10 keeps a mask of the features whose knots coincide, which 1.9 does not."""
    knots = [spline.t for spline in transformer.bsplines_]
    transformer._unique_knot_mask = np.array([not np.ptp(one) for one in knots])
