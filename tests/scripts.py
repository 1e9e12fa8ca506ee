"""Running an exported script inside the test's own process."""

import contextlib
import io
import re
import warnings

import pytest
from threadpoolctl import threadpool_limits


def executed(script):
    """What the script printed, and its variables."""
    scope, printed = {}, io.StringIO()
    with (
        contextlib.redirect_stdout(printed),
        warnings.catch_warnings(action="ignore"),
        threadpool_limits(1),
    ):
        exec(script, scope)
    return printed.getvalue(), scope


def assert_reproduced(result):
    printed, scope = executed(result.script())
    data = result.data
    if "inertia" in data:
        assert scope["model"].inertia_ == pytest.approx(data["inertia"])
        assert str(sorted(data["sizes"], reverse=True)) in printed
        assert not data["against"] or re.search("agreement.*", printed)[0] in data["headline"]
        return
    assert scope["score"] == pytest.approx(data["score"]["test"])
    if "scores" in scope:
        assert scope["scores"].tolist() == pytest.approx(data["scores"])
    result_in = re.compile(r"[\d,]+ of [\d,]+" if "labels" in data else r"R² \S+")
    assert result_in.search(printed)[0] == result_in.search(data["headline"])[0]
