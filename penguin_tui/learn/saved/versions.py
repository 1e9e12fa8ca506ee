"""What a model file says of the software that wrote it, and how to open it under another."""

import io
import json
import warnings
import zipfile
from typing import Any, BinaryIO, NamedTuple

import sklearn

TESTED = "1.9", "1.10"
"""The releases of scikit-learn that open each other's models. pyproject.toml allows just these."""


class Recorded(NamedTuple):
    format: int
    release: str
    scikit_learn: str

    @property
    def is_tested(self) -> bool:
        return _series(self.scikit_learn) in TESTED

    @property
    def has_other_trees(self) -> bool:
        return _series(self.scikit_learn) != _series(sklearn.__version__)


def _series(version: str) -> str:
    return ".".join(version.split(".")[:2])


def recorded_in(schema: Any) -> Recorded | None:
    """It reads the schema alone, so nothing is built. Another program's file records nothing."""
    try:
        stored = schema["content"]
        versions = stored["versions"]["content"]
        nodes = stored["format"], versions["penguin-tui"], versions["scikit-learn"]
        number, release, library = (json.loads(node["content"]) for node in nodes)
        return Recorded(int(number), str(release), str(library))
    except (LookupError, TypeError, ValueError):
        return None


def with_plain_trees(file: BinaryIO, schema: Any) -> BinaryIO:
    """A copy in which each tree loads as a tuple of its arguments and its state."""
    _flatten_trees(schema)
    file.seek(0)
    copy = io.BytesIO(file.read())
    # Of two members with one name the last counts, which spares repacking the others.
    with zipfile.ZipFile(copy, "a") as archive, warnings.catch_warnings(action="ignore"):
        archive.writestr("schema.json", json.dumps(schema))
    return copy


def _flatten_trees(node: Any) -> None:
    if isinstance(node, dict) and node.get("__loader__") == "TreeNode":
        parts = [node.pop("__reduce__")["args"], node["content"]]
        node.update(__class__="tuple", __module__="builtins", __loader__="TupleNode", content=parts)
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            _flatten_trees(child)
