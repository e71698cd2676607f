"""Lists of cards as people write them: `A, B and 2x C`, or `A with B & C`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from rulechart.events import limits
from rulechart.model.chart.cards import loose
from rulechart.model.dialect.quoting import sealed
from rulechart.model.dialect.spelling import Lexicon, Misread

Joint = Literal["first", "+", "and"]

_AND = re.compile(r"(?:^|\s)and\s|&", re.IGNORECASE)
_APART = re.compile(rf"{_AND.pattern}|\+", re.IGNORECASE)
_JOINT = re.compile(r"(\+|&|\s(?:and|with|plus|riding|wielding)\s|\sw/|\((?!\d+\)))", re.IGNORECASE)
_MARKED = re.compile(r"[,;+&(]|\b(?:and|with|plus|riding|wielding|w/)", re.IGNORECASE)
_TIMES = re.compile(
    r"(?:(\d{1,2}) ?[x*\u00d7] ?|(\d{1,2}|two|three|four|five) )(.+)"
    r"|(.+?) ?\(?(?:(?<=[ (])x|[*\u00d7]) ?(\d{1,2})\)?\.?",
    re.IGNORECASE,
)
_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5}


def items_in(text: str, cards: Lexicon) -> list[str]:
    """Each card or phrase of a list, once for each copy."""
    pieces = (each for piece in between_commas(text, cards) for each in _at(_APART, piece, cards))
    return counted([piece for piece in pieces if piece], cards)


def between_commas(text: str, cards: Lexicon) -> list[str]:
    """A name that holds a comma, a sign or a joining word is sealed, and so stays whole."""
    if awkward := _awkward(cards):
        text = awkward.sub(lambda found: _sealed(found[0], cards), text)
    return [re.sub(r"(?i)^(?:and|&) ", "", piece) for piece in cards.split(text)]


def group_in(text: str, cards: Lexicon) -> list[tuple[Joint, str]]:
    """The cards of `A + B`, `A with B and C` or `A (B)`, each with what joins it to the last."""
    parts = ["", *_at(_JOINT, text, cards)]
    group: list[tuple[Joint, str]] = []
    for sign, piece in zip(parts[::2], parts[1::2], strict=True):
        joint: Joint = "+" if sign == "+" else "and"
        if sign == "(" and group and _TIMES.fullmatch(both := f"{group[-1][1]} ({piece}"):
            joint, piece = group.pop()[0], both
        for each in counted([piece.rstrip(" ).") if "(" not in piece else piece], cards):
            group += [(joint if group else "first", each)] * bool(each)
    return group


def counted(pieces: list[str], cards: Lexicon) -> list[str]:
    """`2x Minions` and `Minions x2` as two of them."""
    found = []
    for piece in pieces:
        times = _TIMES.fullmatch(piece)
        if times and loose(times[3] or "") in ("card", "cards") and not cards.exactly(times[3]):
            times = _TIMES.fullmatch(f"{times[1] or _NUMBERS.get(times[2].lower(), times[2])}x ?")
        if times is None or cards.fits(piece) or (times[2] and not cards.fits(times[3])):
            found.append(piece)
            continue
        count = (times[1] or times[2] or times[5]).lower()
        found += [times[3] or times[4]] * (_NUMBERS.get(count) or int(count))
    if len(found) > 2 * limits.CARDS:
        raise Misread(f"the line lists more than the limit of {limits.CARDS} cards")
    return found


def _at(joint: re.Pattern[str], text: str, cards: Lexicon) -> Iterator[str]:
    """Part of one name, such as `Team Up with`, is not cut."""
    pieces = joint.split(text)
    is_one = pieces[1:] and "?" not in text and any(map(_MARKED.search, cards.fits(text)))
    yield from (piece.strip() for piece in ([text] if is_one else pieces))


def _sealed(typed: str, cards: Lexicon) -> str:
    spellings = (typed, _AND.sub(" & ", typed), _AND.sub(" and ", typed))
    name = next(filter(None, map((cards.wider or cards).exactly, spellings)), "")
    return sealed(name) if name else typed


@lru_cache(maxsize=64)
def _awkward(cards: Lexicon) -> re.Pattern[str] | None:
    names = sorted(filter(_MARKED.search, (cards.wider or cards).names), key=len, reverse=True)
    spelt = (
        " ?".join("(?:&|and)" if word in ("&", "and") else re.escape(word) for word in words)
        for words in (re.findall(r"\w+|\S", name) for name in names)
    )
    ends = r"(?= ?(?:$|[,;+&.?()]|(?:on|onto|to|as|for|and|with|x\d)\b))"
    return re.compile(rf"(?<![\w-])(?:{'|'.join(spelt)}){ends}", re.IGNORECASE) if names else None
