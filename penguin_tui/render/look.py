"""Colours and glyphs, for whatever the terminal can show."""

import os
import string
import sys
from dataclasses import dataclass
from functools import cache, cached_property

from rich.color import Color, blend_rgb
from rich.console import Console
from rich.style import Style

# Okabe and Ito's palette, which colour-blind people can tell apart; darker for a white page.
_ON_DARK = ("#56b4e9", "#e69f00", "#1fb58b", "#cc79a7", "#d9cd3a", "#6f8fff", "#e8703a")
_ON_LIGHT = ("#0072b2", "#c47a00", "#008561", "#b0508a", "#7d7400", "#4a4ad0", "#c24e00")
# Of 256 colours, the nearest to two faint tints is often the same one. Dark, and then light.
_REGIONS_256 = (17, 58, 22, 53, 236, 23, 52), (153, 223, 157, 225, 229, 189, 217)
_WRONG_256 = (236, 52, 88, 124), (255, 224, 217, 210)
WRONG_SHARES = (0.1, 0.25, 0.5, 0.75)
_BASIC = ("cyan", "yellow", "green", "magenta", "bright_blue", "red", "default")
RAMP = ("#5a5fd6", "#3f93c9", "#26ad9a", "#83b93a", "#e0a815")
_BASIC_RAMP = ("bright_blue", "cyan", "green", "yellow", "red")

GLYPHS = "●▲■◆▼○△□◇▽" + string.ascii_uppercase.replace("X", "").translate(dict.fromkeys(b"AHOV"))
TEXTURES = "·-'/:~,\\=`"
RAMP_GLYPHS = "·∘○●■"
THEMES = ("terminal", "dark", "light")
LEVELS, WIDTHS = " ▁▂▃▄▅▆▇█", " ▏▎▍▌▋▊▉█"
Mark = tuple[str, Style | None]
RULES = "┊│┃"
WRONG, MIXED, GAP = "×", "+", "·"

_ASCII = {
    **dict(zip("●▲■◆▼○△□◇▽", "o^#@vOAH%V", strict=True)),
    **dict(zip("▁▂▃▄▅▆▇█", "_.:-=+*#", strict=True)),
    **dict(zip("·∘×…–—‹›≤≥±²→←↑↓✓≈▸•▏▎▍▌▋▊▉░▒", ".:x~--<><>~2><^v*~>*||||###::", strict=True)),
    **dict.fromkeys("─━┄╌", "-"),
    **dict.fromkeys("│┃┊┆", "|"),
    **dict.fromkeys("╭╮╰╯┌┐└┘├┤┬┴┼", "+"),
    **dict.fromkeys(map(chr, range(0x2801, 0x2900)), "."),
    **dict(zip("∩∪−◉", "nu-*", strict=True)),
    "Δ": "d",
    "\ufffd": "?",
}
TO_ASCII = str.maketrans(_ASCII)


@dataclass(frozen=True)
class Look:
    theme: str = "terminal"
    """`terminal` keeps the terminal's own text and background colours."""
    colours: int = 1 << 24
    """How many the terminal has; 0 for none."""
    ascii: bool = False
    swaps_dots: bool = False
    """Whether plots that would get dots get glyphs, and the other way about."""

    @property
    def has_tints(self) -> bool:
        return self.colours > 16

    def takes_dots(self, is_crowded: bool) -> bool:
        """Braille dots tell classes apart by colour alone, so they need it."""
        return bool(self.colours) and not self.ascii and is_crowded != self.swaps_dots

    def faded(self, style: Style | None, strength: float) -> Style | None:
        if not (self.has_tints and style and style.color) or strength >= 1:
            return style
        return _style(self._blend(style.color.get_truecolor().hex, strength))

    def blush(self, level: int) -> Style:
        """The background for a share of mistakes, by its place in `WRONG_SHARES`."""
        if self.colours == 256:
            return _style(None, f"color({_WRONG_256[self.theme == 'light'][level]})")
        assert self.warning.color is not None
        return _style(None, self._blend(self.warning.color.name, 0.6 * WRONG_SHARES[level]))

    def _ink(self, on_dark: str, on_light: str, basic: str) -> str | None:
        if self.has_tints:
            return on_light if self.theme == "light" else on_dark
        return basic if self.colours else None

    @cached_property
    def paper(self) -> Style:
        if self.theme == "terminal":
            return Style()
        light = self.theme == "light"
        return Style(
            color=self._ink("#dcdfe4", "#1f2328", "black" if light else "white"),
            bgcolor=self._ink("#14171c", "#fbfbf8", "bright_white" if light else "black"),
        )

    @cached_property
    def quiet(self) -> Style:
        return Style(color=self._ink("#8b929c", "#676e78", "bright_black"))

    @cached_property
    def rule(self) -> Style:
        return Style(color=self._ink("#565d68", "#a9afb8", "bright_black"))

    @cached_property
    def strong(self) -> Style:
        return Style(bold=True)

    @cached_property
    def underline(self) -> Style:
        return Style(underline=True)

    @cached_property
    def accent(self) -> Style:
        return Style(color=self._ink("#9d8cff", "#5b41d6", "bright_blue"))

    @cached_property
    def heading(self) -> Style:
        return self.accent + self.strong

    @cached_property
    def warning(self) -> Style:
        return Style(color=self._ink("#f2766b", "#c0271d", "bright_red"), bold=not self.has_tints)

    @cached_property
    def cursor(self) -> Style:
        return self.accent + Style(reverse=True, bold=True)

    @cached_property
    def selected(self) -> Style:
        """The cursor's row, or the cursor of a pane that lacks the focus."""
        return self.tint("#8b929c", 0.25) if self.has_tints else self.strong

    def colour(self, slot: int) -> str | None:
        index = slot % len(_BASIC)
        return self._ink(_ON_DARK[index], _ON_LIGHT[index], _BASIC[index])

    def mark(self, slot: int) -> tuple[str, Style]:
        """A class's glyph and style. Slot -1 is a gap."""
        if slot < 0:
            return GAP, self.quiet
        return GLYPHS[slot % len(GLYPHS)], _style(self.colour(slot))

    def texture(self, slot: int) -> tuple[str, Style]:
        """What fills a class's region, faint enough for points to stand out."""
        colour = self.colour(slot)
        glyph = TEXTURES[slot % len(TEXTURES)]
        if self.colours == 256:
            return " ", _style(
                None, f"color({_REGIONS_256[self.theme == 'light'][slot % len(_BASIC)]})"
            )
        if colour and self.has_tints:
            return " ", _style(None, self._blend(colour, 0.2))
        return glyph, _style(colour) + Style(dim=True)

    def ramp(self, level: int) -> tuple[str, Style]:
        return RAMP_GLYPHS[level], _style(self._ink(RAMP[level], RAMP[level], _BASIC_RAMP[level]))

    def tint(self, colour: str | None, strength: float) -> Style:
        """A background wash, with text that stays legible on it."""
        if colour is None or not self.has_tints:
            return Style()
        return _style(self._ink("#f0f2f5", "#14171c", ""), self._blend(colour, strength))

    def _blend(self, colour: str, strength: float) -> str:
        page = Color.parse("#fbfbf8" if self.theme == "light" else "#14171c").get_truecolor()
        return blend_rgb(page, Color.parse(colour).get_truecolor(), strength).hex


def eighths(share: float, cells: float) -> int:
    """The length of a bar that fills this share of so many cells. Any share above 0 shows."""
    return max(round(min(share, 1) * cells * 8), 1) if share > 0 else 0


@cache
def _style(colour: str | None, background: str | None = None) -> Style:
    return Style(color=colour, bgcolor=background)


def look_for(console: Console, theme: str | None, ascii: bool) -> Look:
    """What this terminal and locale can show, unless the user has said."""
    system = None if console.no_color or os.environ.get("NO_COLOR") else console.color_system
    colours = {None: 0, "truecolor": 1 << 24, "256": 256}.get(system, 16)
    return Look(theme or "terminal", colours, ascii or not _speaks_utf8())


def _speaks_utf8() -> bool:
    if sys.platform == "win32":
        return True
    names = [os.environ.get(name, "") for name in ("LC_ALL", "LC_CTYPE", "LANG")]
    # In the C locale Python turns its UTF-8 mode on, and sets LC_CTYPE to match.
    if sys.flags.utf8_mode and "PYTHONUTF8" not in os.environ and names[1] == "C.UTF-8":
        del names[1]
    return "utf8" in next(filter(None, names), "").lower().replace("-", "")
