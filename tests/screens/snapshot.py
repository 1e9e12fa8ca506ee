"""A drawing as text to review: its characters, then a letter for each cell's style, then a key."""

import string

from rich.cells import cell_len

_LETTERS = string.ascii_letters + string.digits


def _described(style):
    if not style:
        return ""
    parts = [name for name in ("bold", "dim", "underline", "reverse") if getattr(style, name)]
    for prefix, colour in (("", style.color), ("on ", style.bgcolor)):
        if colour and not colour.is_default:
            parts.append(prefix + colour.get_truecolor().hex)
    return " ".join(parts)


def snapshot(strips):
    letters, painted = {"": " "}, []
    for strip in strips:
        line = ""
        for text, style, _ in strip:
            name = _described(style)
            letter = letters.setdefault(name, _LETTERS[(len(letters) - 1) % len(_LETTERS)])
            line += letter * cell_len(text)
        painted.append(line.rstrip())
    key = [f"{letter}  {name}" for name, letter in letters.items() if name]
    return "\n".join([*(strip.text.rstrip() for strip in strips), "", *painted, "", *key, ""])
