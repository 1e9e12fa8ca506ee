"""One class for each kind of feature: how it is read, encoded, described and scripted."""

from penguin_tui.learn.features.base import Feature
from penguin_tui.learn.features.categories import CategoryFeature
from penguin_tui.learn.features.dates import DateFeature, TimeFeature
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.features.texts import TextFeature
from penguin_tui.spec.columns import Kind

FEATURES: dict[Kind, type[Feature]] = {
    "number": NumberFeature,
    "date": DateFeature,
    "time": TimeFeature,
    "category": CategoryFeature,
    "text": TextFeature,
}
"""How each kind of column serves as a feature."""
