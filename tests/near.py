import pytest


def near(value):
    """Equal to six digits however small the number is, and exactly for what is no number."""
    if isinstance(value, list):
        return [near(item) for item in value]
    return pytest.approx(value, rel=1e-6, abs=0) if isinstance(value, float) else value
