"""Small invented tables, each of which lures a careless tool into a wrong result."""

from pathlib import Path


def trap(name):
    return str(Path(__file__).parent / name)
