"""Numbers as people write them: decimal commas, grouped thousands, signs and units."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from penguin_tui.data.cells import Hints, Texts, as_mask, chosen_texts, matches, without
from penguin_tui.data.infer.limits import LIMIT, limits_in
from penguin_tui.data.origin import Rewrite
from penguin_tui.results.figures import Floats, Mask

PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
DECIMAL_COMMA: Rewrite = (",", ".")

_EXACT_IN_A_FLOAT = 2**53
_INFINITE = r"[+-]?(?:(?i:inf|infinity)|∞)"
_SPACES = " \u00a0\u202f\u2009"
_MONEY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪¢]|USD|EUR|GBP|CHF"
_UNIT = r"\s?(?:[kmµ]?g|[kcm]m|m[ls]|lbs?|°[CF]?)|\s(?![AaPp][Mm]$)[^\s\d]{1,8}"
_DRESSED = (
    rf"\(?[-+−]?(?:({_MONEY})\s?)?\(?[-+−]?"
    rf"(?:\d+(?:[.,'’]\d+|[{_SPACES}]\d{{3}})*\.?|[.,]\d+)(?:[eE][+-]?\d+)?"
    rf"(\s?(?:%|{_MONEY})|{_UNIT})?\)?"
)
_MARKS = r" ?(?:[*†‡]+|\([A-Za-z]\))"
_FLAGS: Rewrite = rf"(\d)(?: (?:[bcdefnprsuz]{{1,3}}|[EPR])|{_MARKS})$", r"\1"
"""Statistics offices mark provisional or estimated figures so."""
_MAGNITUDE = r"(?i)k|m|mn|b|bn|mio|million|billion|thousand"
_FEWEST_UNFLAGGED, _MOST_OTHER_UNITS = 0.3, 0.02
_PROOF = r"[^\d.,]*(?:\d*D(?:\d\d?|\d{4,}|\d+[eE][+-]?\d+)|(?:0|\d{4,})?D\d+"
_PROOF += rf"|(?:\d+[G'’{_SPACES}])+\d{{3}}D\d+"
_PROOF += r"|[1-9]\d{0,2}(?:G\d{3}){2,})[^\d.,]*"
_PROOFS = {
    ".": _PROOF.replace("D", r"\.").replace("G", ","),
    ",": _PROOF.replace("D", ",").replace("G", r"\."),
}
"""What only a decimal point explains, and what only a decimal comma does. `1,234` is neither."""
_EITHER = r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*"


@dataclass(frozen=True, eq=False)
class Numbers:
    values: NDArray[Any]
    """One for each text; NaN for a gap or a word."""
    rewrites: tuple[Rewrite, ...]
    decimal: str | None
    code: str
    """Why these would be better kept as text, if so."""
    notes: tuple[str, ...]
    floor: float | None = None


def looks_like_reading(text: str) -> bool:
    """A number, perhaps beyond a limit or with a flag after it."""
    return looks_like_number(_bare(text))


def _bare(text: str) -> str:
    return re.sub(rf"^{LIMIT}|(?<=\d){_MARKS}$", "", text)


def looks_like_number(text: str) -> bool:
    return bool(re.fullmatch(PLAIN, text) or (text[-1:] and re.fullmatch(_DRESSED, text)))


def proven_decimal(sample: list[str]) -> str | None:
    """The decimal mark that most of these texts prove."""
    marked = [text for text in sample if ("." in text or "," in text) and len(text) < 40]
    if not any("," in text for text in marked) and any(
        re.fullmatch(r"-?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,}))", text) for text in marked
    ):
        return "."
    marked = list(filter(looks_like_reading, marked))
    votes = Counter(mark for text in marked for mark in ".," if re.fullmatch(_PROOFS[mark], text))
    return votes.most_common(1)[0][0] if votes else None


def parse_numbers(texts: Texts, sample: list[str], hints: Hints) -> Numbers:
    decimal, notes = _decimal(texts, sample, hints)
    typed, rewrites, code, floor = texts, list[Rewrite](), "", None
    plain = decimal != "," and all(re.fullmatch(PLAIN, text) for text in sample)
    values = _cast(texts) if plain else None

    def apply(wanted: Iterable[tuple[Rewrite, str]]) -> None:
        nonlocal texts
        for rewrite, note in wanted:
            if pc.any(pc.match_substring_regex(texts, rewrite[0])).as_py():
                texts = pc.replace_substring_regex(texts, *rewrite)
                rewrites.append(rewrite)
                notes.extend([note] if note and note not in notes else [])

    if values is None:
        if (
            matches(texts, rf"[-+\d.,{_SPACES}]+").sum()
            >= _FEWEST_UNFLAGGED * _present(texts).sum()
        ):
            apply([(_FLAGS, "Flags after the numbers in {} are left out.")])
        odd = _present(texts) & (~matches(texts, PLAIN) | (decimal == ","))
        dressed = [
            found
            for text in chosen_texts(texts, odd, 500)
            if (found := re.fullmatch(_DRESSED, _bare(text)))
        ]
        apply(_rewrites(dressed, decimal))
        values = _floats(texts)
        code = _unlike_units(typed, dressed, values) or _lists(typed, decimal, hints)
        floor, limits = limits_in(
            chosen_texts(texts, _present(texts) & np.isnan(values), 200), values, hints
        )
        apply(limits)
        values = _floats(texts) if limits else values
    values, whole_code = _whole(texts, values)
    code = code or whole_code or _false_exponents(sample)
    return Numbers(values, tuple(rewrites), decimal, code, tuple(notes), floor)


def _present(texts: Texts) -> Mask:
    return as_mask(texts.is_valid())


def _floats(texts: Texts) -> Floats:
    readable = matches(texts, PLAIN)
    values = np.asarray(without(texts, ~readable).cast(pa.float64()))
    return values if readable.all() else np.where(matches(texts, _INFINITE), np.inf, values)


def _false_exponents(sample: list[str]) -> str:
    """No program writes 300 as `30E1`, but a shelf or a gene may be called so."""
    if any(re.fullmatch(r"\d\d+[eE]\d+|\d[eE]0\d+", text) for text in sample):
        return "" if re.search(r"[.+-]", "".join(sample)) else "an E that is no exponent"
    return ""


def _lists(texts: Texts, decimal: str | None, hints: Hints) -> str:
    """In a file that writes decimal points, `1,2` among single digits lists two answers."""
    if decimal != "," or hints.decimal or not hints.has_points:
        return ""
    if not matches(texts, r"\d\d?(?:, ?[1-9]\d?)*")[_present(texts)].all():
        return ""
    lists = [list(map(int, text.split(","))) for text in texts.drop_null().unique().to_pylist()]
    rising = all(items == sorted(set(items)) for items in lists)
    return (
        "lists, since other columns have decimal points"
        if rising or max(map(max, lists)) < 10
        else ""
    )


def _unlike_units(texts: Texts, dressed: list[re.Match[str]], values: Floats) -> str:
    """Why taking the commonest sign or unit off would change what some of the numbers mean."""
    if dressed and matches(texts, r"\(\d+\)")[_present(texts)].all():
        return "all in brackets"
    signs = _signs(dressed)
    if not signs:
        return ""
    if len(signs) > 1:
        others = matches(texts, _DRESSED.replace("(?![AaPp][Mm]$)", "")) & np.isnan(values)
        if others.sum() > max(1, _MOST_OTHER_UNITS * len(texts)):
            return f"both '{signs[0]}' and '{signs[1]}'"
    has = as_mask(pc.match_substring(texts, signs[0]))
    marked, bare = (
        np.abs(values[rows & np.isfinite(values) & (values != 0)]) for rows in (has, ~has)
    )
    if not (len(marked) and len(bare)) or re.fullmatch(_MONEY, signs[0]):
        return ""
    alike = bare.min() / 3 <= np.median(marked) <= bare.max() * 3
    alike = alike or marked.min() <= np.median(bare) <= marked.max()
    multiplies = re.fullmatch(_MAGNITUDE, signs[0]) and (signs[0] != "m" or not alike)
    return f"only some with '{signs[0]}'" if multiplies or not alike else ""


def _signs(dressed: list[re.Match[str]]) -> list[str]:
    """The currency signs and units, commonest first."""
    signs = Counter((found[1] or found[2] or "").strip() for found in dressed)
    return [sign for sign, _ in signs.most_common() if sign]


def _cast(texts: Texts) -> Floats | None:
    try:
        return np.asarray(texts.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _decimal(texts: Texts, sample: list[str], hints: Hints) -> tuple[str | None, list[str]]:
    """The column's decimal mark, with a note if it is a guess that could matter."""
    if known := hints.decimal or proven_decimal(sample):
        return known, []
    marked = as_mask(pc.or_(pc.match_substring(texts, ","), pc.match_substring(texts, ".")))
    if not marked.any():
        return None, []
    votes = {mark: matches(texts, proof).sum() for mark, proof in _PROOFS.items()}
    if any(votes.values()):
        return max(votes, key=votes.__getitem__), []
    doubtful = chosen_texts(texts, matches(texts, _EITHER), 1)
    if not doubtful:
        return None, []
    mark = "," if "," in doubtful[0] else "."
    # Training's mark makes this one a thousands separator only in a file of the same custom.
    customs = (mark, "," if hints.semicolons else ".")
    likely = hints.likely_decimal or next((m for m in customs if m == hints.trained_decimal), None)
    decimal = likely or (mark if hints.semicolons else ".")
    if mark == decimal == "." and (likely or not hints.semicolons):
        return decimal, []
    role = "the decimal mark" if mark == decimal else "a thousands separator"
    other = "," if decimal == "." else "."
    return decimal, [
        f"In {{}}, '{mark}' is taken as {role}; if it is not, use --decimal '{other}'."
    ]


def _rewrites(dressed: list[re.Match[str]], decimal: str | None) -> list[tuple[Rewrite, str]]:
    """The rewrites that may make these texts plain. Only one sign or unit is taken off."""
    if not dressed:
        return []
    rewrites = [(("−", "-"), "")]
    for sign in _signs(dressed)[:1]:
        pattern = f"[{_SPACES}]?{re.escape(sign)}[{_SPACES}]?"
        rewrites.append(((pattern, ""), f"The numbers in {{}} are read without their '{sign}'."))
    group = "." if decimal == "," else ","
    rewrites += [
        ((r"^\(([\d.,]+)\)$", r"-\1"), "Numbers in brackets are negative in {}."),
        ((rf"[{group}'’{_SPACES}](\d{{3}})\b", r"\1"), "Thousands separators in {}."),
    ]
    return [*rewrites, (DECIMAL_COMMA, "Decimal commas in {}.")] if decimal == "," else rewrites


def _whole(texts: Texts, values: Floats) -> tuple[NDArray[Any], str]:
    """Integers where every value is one, and whether the digits are codes rather than amounts."""
    if (np.floor(values[:100]) < values[:100]).any() or (np.floor(values) < values).any():
        return values, ""
    finite = np.isfinite(values)
    zeros = as_mask(pc.starts_with(texts, "0")) & (values != 0)
    padded = zeros.any() and matches(texts.filter(zeros), r"0\d+").any()
    code = "leading zeros" if padded else ""
    if np.abs(values[finite]).max(initial=0) < _EXACT_IN_A_FLOAT:
        return (values.astype(np.int64) if finite.all() else values), code
    if not matches(texts, r"-?\d+")[finite].all():
        return values, code
    if finite.all() and np.abs(values).max() < 2**63:
        return np.asarray(texts.cast(pa.int64())), code
    return values, code or "too many digits for a number"
