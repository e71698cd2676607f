"""Names in double quotes, by which notation can hold any name exactly.

While a line is read, such a name is sealed into one word that has no mark of notation's in it.
"""

import json
import re
from collections.abc import Iterable

from rulechart.model.chart.cards import loose
from rulechart.model.dialect.spelling import Lexicon

QUOTED = re.compile(r'(?<!\\)"(?:[^"\\]|\\.){1,1500}+"')
_SEALED = re.compile("\ue000((?:[0-9a-f]{2})+)\ue001")
_ORDINARY = re.compile(r"[^\W_](?:[\w'&/-]| (?=[\w&]))*(?<=[^\W_])")
_JOINT = re.compile(r"(?:^| )(?:on|onto|to|as)(?: |$)|^no\W*(?:thing|ne|cards)$", re.IGNORECASE)


def in_quotes(name: str) -> str:
    return json.dumps(name, ensure_ascii=not name.isprintable()).replace("  ", " \\u0020")


def written(name: str, others: Iterable[str] | None = None) -> str:
    """A card's name as notation has it: in quotes, if it could be taken for anything else.

    A word such as `to` inside it does no harm if neither side is like any of the `others`.
    """
    sides = [loose(side) for side in _JOINT.split(name)]
    is_split = sides[1:] and (
        others is None
        or min(map(len, sides)) < 4
        or any(side in loose(each) for each in others if each != name for side in sides)
    )
    return name if _ORDINARY.fullmatch(name) and not is_split else in_quotes(name)


def sealed(name: str) -> str:
    return f"\ue000{name.encode().hex()}\ue001"


def unsealed(text: str) -> str:
    return _SEALED.sub(lambda found: bytes.fromhex(found[1]).decode(errors="replace"), text)


class NotedNames(Lexicon):
    """A lexicon that also knows its names when they are sealed, and takes a near miss.

    Each near miss is added to `slips`, as typed and as taken.
    """

    def __init__(
        self,
        names: Iterable[str],
        kind: str,
        slips: dict[str, str] | None = None,
        wider: Lexicon | None = None,
    ) -> None:
        super().__init__(names, kind)
        self.slips, self.wider = slips, wider

    def exactly(self, typed: str) -> str:
        found = _SEALED.fullmatch(typed.strip(" .?"))
        if found and (name := unsealed(found[0])) in self.names:
            return name
        return "" if _SEALED.search(typed) and not found else super().exactly(unsealed(typed))

    def fits(self, typed: str) -> list[str]:
        found = [name] if (name := self.exactly(typed)) else super().fits(unsealed(typed))
        return found or [*filter(None, [self.wider.exactly(typed) if self.wider else ""])]

    def near(self, typed: str) -> str:
        is_plain = not (_SEALED.search(typed) or re.search("[,;+]", typed))
        if self.slips is None or not is_plain or not (name := super().near(typed)):
            return ""
        self.slips[typed.strip(" .?")] = name
        return name

    def find(self, typed: str) -> str:
        fits = self.fits(typed) or [*filter(None, [self.near(typed)])]
        if len(fits) != 1:
            raise self.misread(unsealed(typed), fits)
        return fits[0]
