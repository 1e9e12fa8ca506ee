"""The types inside fitted estimators, as paths under `sklearn`, that a saved model may hold."""


def _under(module: str, names: str) -> tuple[str, ...]:
    return tuple(f"{module}.{name}" for name in names.split())


TREE_PARTS = (
    "tree._tree.Tree",
    *_under("tree._classes", "DecisionTreeClassifier DecisionTreeRegressor"),
)
NEIGHBOUR_PARTS = (
    *_under("neighbors", "_ball_tree.BallTree _kd_tree.KDTree"),
    *_under("metrics._dist_metrics", "ChebyshevDistance64 EuclideanDistance64"),
    *_under("metrics._dist_metrics", "ManhattanDistance64 MinkowskiDistance64"),
)
_LOSSES = "AbsoluteError HalfBinomialLoss HalfGammaLoss HalfMultinomialLoss HalfPoissonLoss "
_LOSSES += "HalfSquaredError PinballLoss"
BOOSTING_PARTS = (
    *_under("_loss.loss", _LOSSES),
    *(f"_loss._loss.Cy{name}" for name in _LOSSES.split()),
    *_under("_loss.link", "IdentityLink Interval LogLink LogitLink MultinomialLogit"),
    *_under("ensemble._hist_gradient_boosting", "binning._BinMapper predictor.TreePredictor"),
    "preprocessing._label.LabelEncoder",
    "utils.validation.check_array",
)
CALIBRATION_PARTS = _under(
    "calibration", "CalibratedClassifierCV _CalibratedClassifier _SigmoidCalibration"
)
