"""Telling a `#` that starts a comment from one that belongs to a name or to free text."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress

from rulechart.model.chart.chart import Chart
from rulechart.model.dialect.quoting import QUOTED, sealed, unsealed

_HASH = re.compile(r"(?<!\\)#")
_NEAR = 40
"""How far from a # its neighbouring words are looked for."""
_NAME_MAY_START = re.compile(r"(?:^\S+(?: \S+)?|[,;+:]|\b(?:on|onto|to|for|as))\W*$", re.I)


def before_comment(text: str) -> str:
    return _HASH.split(text, maxsplit=1)[0]


def comment_in(text: str) -> str:
    """The words of a comment, from its # on."""
    words = " ".join(unsealed(text).lstrip("#").split())
    return words if re.search(r"[^-=*#_~ ]", words) else ""


def free_text(text: str) -> str:
    """`League night #3` and `C# club` are whole. A comment's # has a space on either side."""
    return re.split(r"\s#+(?:\s|$)", text, maxsplit=1)[0]


def json_text(text: str) -> str:
    """A # between double quotes is text."""
    masked = QUOTED.sub(lambda found: "_" * len(found[0]), text)
    return text[: len(before_comment(masked))]


class KnownNames:
    """The names that the lines of one game can hold."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = set(names)
        self._hashes = {
            _around(name, found.start()) for name in self.names for found in re.finditer("#", name)
        }

    @classmethod
    def of(cls, chart: Chart) -> "KnownNames":
        """Any cell may hold a name, such as that of the Power which an edge asks for."""
        cells = (cell for row in chart.rules.rows for cell in row.values())
        items = (item for cell in cells for item in (cell if isinstance(cell, tuple) else [cell]))
        cards = (card.name for card in chart.rules.cards)
        return cls([*chart.seats_on_offer, *cards, *(i for i in items if isinstance(i, str))])

    def text(self, raw: str) -> str:
        """A line without its comment, and with each name that is in quotes sealed."""
        return self._parts(raw)[0]

    def comment(self, raw: str) -> str:
        rest = self._parts(raw)[1]
        return comment_in(re.sub("\ue000\\w+\ue001", lambda name: f'"{name[0]}"', rest))

    def _parts(self, raw: str) -> tuple[str, str]:
        text = QUOTED.sub(self._sealed, raw)
        for found in _HASH.finditer(text):
            if not self._continues(text, found.start()):
                return text[: found.start()], text[found.start() :]
        return text, ""

    def _sealed(self, found: re.Match[str]) -> str:
        with suppress(ValueError):
            if (name := json.loads(found[0].replace("\\#", "#"))) in self.names:
                return sealed(name)
        return found[0]

    def _continues(self, text: str, at: int) -> bool:
        """A wrong number continues a name too, so that `Unit #7` is never taken for `Unit`."""
        before, after = _around(text, at)
        near, rest = text[max(0, at - _NEAR) : at], text[at + 1 : at + _NEAR]
        stands_apart = near[-1:].isspace() and not rest[:1].strip()
        is_prose = stands_apart and re.match(r"\s*\w+ +(?!on |onto |to |as )\w", rest) is not None
        for left, right in self._hashes:
            if (before != left) if left else not _NAME_MAY_START.search(near):
                continue
            if not right and not (near[-1:].isspace() and after):
                return True
            is_number = after.isdigit() and right.isdigit()
            if not is_prose if is_number else right and after == right:
                return True
        return False


def _around(text: str, at: int) -> tuple[str, str]:
    """The word before a place, and the word after it. No list is crossed."""
    before = re.search(r"(\w*)[^\w,;+]*$", text[max(0, at - _NEAR) : at])
    after = re.match(r"[^\w,;+]*(\w*)", text[at + 1 : at + _NEAR])
    return before[1].casefold() if before else "", after[1].casefold() if after else ""
