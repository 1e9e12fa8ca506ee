"""Completing a path as a shell would."""

import os
from itertools import islice

_MOST_ENTRIES = 5000


def path_completions(typed: str) -> list[str]:
    start = os.path.basename(typed)  # Path would drop a trailing slash
    folder = typed.removesuffix(start)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            found = (e for e in entries if e.name.startswith(start) and (start or e.name[0] != "."))
            return sorted(
                folder + e.name + (os.sep if e.is_dir() else "")
                for e in islice(found, _MOST_ENTRIES)
            )
    except (OSError, ValueError):
        return []
