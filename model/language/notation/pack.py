"""The cards of the standard pack as people write them: `10C`, `K♣` or `the ace of spades`."""

import re

_RANKS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
_LETTERS = dict(zip(_RANKS, "23456789TJQKA", strict=True)) | {"10": "T"}
_SIGNS = dict(zip("♣♦♥♠♧♢♡♤", "CDHS" * 2, strict=True))
_CARD = re.compile(
    rf"\b(?:the )?({'|'.join(_LETTERS)}|[2-9TJQKA])"
    rf"(?: ?([{''.join(_SIGNS)}])\ufe0f?"
    r"|(?: of)? (club|diamond|heart|spade)s?\b|(?<=10)([CDHS])\b)",
    re.IGNORECASE,
)
_BESIDE = re.compile(r"\b([2-9TJQKA][CDHS]) (?=[2-9TJQKA][CDHS]\b)", re.IGNORECASE)
_LIST = re.compile(r"(?:\w{3,} )?(?:[2-9TJQKA][CDHS][, ]*)+\.?", re.IGNORECASE)


def in_short(text: str) -> str:
    """Each card by its two letters, with a comma between two that stand side by side."""

    def name(found: re.Match[str]) -> str:
        suit = found[2] or found[3] or found[4]
        return f"{_LETTERS.get(found[1].lower(), found[1])}{_SIGNS.get(suit, suit[0])}".upper()

    short = _CARD.sub(name, text)
    return _BESIDE.sub(r"\1, ", short) if _LIST.fullmatch(short) else short
