"""Finding the name that a person meant."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from rulechart.events import limits
from rulechart.events.errors import quoted, suggest
from rulechart.model.chart.cards import Names, loose

MOST_PIECES = 6
"""How many commas or plus signs one card's name may hold, plus one."""
_ENDINGS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y"))
_PAST = {"drew": "draw", "dealt": "deal", "lent": "lend", "laid": "lay", "led": "lead"}
_PAST |= {"took": "take", "gave": "give", "kept": "keep", "held": "hold", "threw": "throw"}
_PAST |= {"bought": "buy", "sold": "sell", "paid": "pay", "chose": "choose"}


class Misread(ValueError):
    """A line is `unreadable`, or is `ambiguous` between the candidates that it lists."""

    def __init__(self, message: str, kind: Literal["unreadable", "ambiguous"] = "unreadable"):
        super().__init__(message)
        self.kind = kind


class Lexicon:
    """Names of one kind, such as `card in Good's deck`. `wider` has names to fall back on."""

    wider: "Lexicon | None" = None

    def __init__(self, names: Iterable[str], kind: str) -> None:
        self.names = list(dict.fromkeys(names))
        self.kind = kind
        self._exact = Names(self.names)

    @cached_property
    def lookalikes(self) -> list[str]:
        """The loose spellings that two or more of these names share."""
        return [name for name, count in Counter(map(loose, self.names)).items() if count > 1]

    def exactly(self, typed: str) -> str:
        """The name that differs from this in case, spaces and punctuation at most; or empty."""
        return self._exact.find(typed)

    def fits(self, typed: str) -> list[str]:
        """The name that this spells, or else each that it is a part of."""
        if found := self.exactly(typed):
            return [found]
        spelt = loose(typed)
        return [name for name in self.names if _is_part(spelt, name)]

    def near(self, typed: str) -> str:
        """The one name that this misses by a letter, or by two of many; or empty."""
        spelt = loose(typed)
        most = (len(spelt) >= 4) + (len(spelt) >= 9)
        digits = re.findall(r"\d+", spelt)
        slips = {
            name: min(_slips(spelt, tail, most + 1) for tail in _runs(name))
            for name in (self.names if most and len(spelt) <= limits.NAME_LENGTH else ())
            if re.findall(r"\d+", name) == digits
        }
        close = [name for name, count in slips.items() if count <= most]
        return close[0] if len(close) == 1 else ""

    def find(self, typed: str) -> str:
        """The one name that this spells, or is a part of."""
        if len(fits := self.fits(typed)) == 1:
            return fits[0]
        raise self.misread(typed, fits)

    def misread(self, typed: str, fits: Sequence[str] = ()) -> Misread:
        shown = quoted(typed.strip())
        if fits:
            return Misread(f"{shown} could be {either(fits)}", "ambiguous")
        if not loose(typed):
            return Misread(f"the name of a {self.kind} is missing")
        hint = self._exact.suggest(typed) if len(self.names) > 12 else suggest(typed, self.names)
        # A name with more words beside it is no slip, and to write it alone would drop them.
        within = (name for name in self.names if loose(name) in loose(typed))
        if any(f'"{name}"' in hint and len(loose(typed)) > len(loose(name)) + 2 for name in within):
            hint = "; put a comma or a + between two cards"
        return Misread(f"{shown} is not a {self.kind}{hint}")

    def split(self, text: str, separators: str = ",;") -> list[str]:
        """The pieces of a list. A name that has a separator in it stays whole."""
        parts = re.split(f"([{separators}])", text)
        pieces, at = [], 0
        while at < len(parts):
            ends = range(min(at + 2 * MOST_PIECES - 1, len(parts)), at + 1, -2)
            whole = (end for end in ends if self._is_one_name(parts[at:end]))
            end = next(whole, at + 1)
            pieces.append("".join(parts[at:end]).strip())
            at = end + 1
        return [piece for piece in pieces if piece]

    def _is_one_name(self, parts: list[str]) -> bool:
        """A name's first piece may follow a plus sign, and its last may have more after it."""
        typed = "".join(parts).strip()
        if "+" in parts and typed and self.exactly(typed).casefold() == typed.casefold():
            return True
        first = parts[0].rpartition("+")[2] if "+" not in parts else parts[0]
        last = parts[-1].partition("+")[0].rstrip("? ")
        name = self.exactly("".join([first, *parts[1:-1], last]))
        return bool(loose(first) and loose(last)) and parts[1] in name


def _is_part(spelling: str, name: str) -> bool:
    """A part starts where a word does, so `cat` fits Battle Cat and `at` does not."""
    return bool(spelling) and any(tail.startswith(spelling) for tail in _tails(name))


@lru_cache(maxsize=4096)
def _tails(name: str) -> list[str]:
    words = [loose(word) for word in re.split(r"[\W_]+", name)]
    return ["".join(words[at:]) for at in range(len(words))]


@lru_cache(maxsize=4096)
def _runs(name: str) -> list[str]:
    """A name from any word on, and each of its longer words alone."""
    return [*_tails(name), *(word for word in map(loose, name.split()) if len(word) > 4)]


def _slips(one: str, other: str, most: int) -> int:
    """How many letters are wrong, missing, extra or swapped, up to `most`."""
    while one and one[0] == other[:1]:
        one, other = one[1:], other[1:]
    if not (one and other and most) or abs(len(one) - len(other)) >= most:
        return min(max(len(one), len(other)), most)
    cuts = [(1, 1), (1, 0), (0, 1)] + [(2, 2)] * (one[:2] == other[1::-1])
    return 1 + min(_slips(one[a:], other[b:], most - 1) for a, b in cuts)


def either(names: Iterable[str], most: int = 8) -> str:
    every = list(names)
    if len(every) > most:
        return f"{', '.join(every[:most])} or {len(every) - most} more"
    return " or ".join(filter(None, [", ".join(every[:-1]), *every[-1:]]))


def halves(text: str, *joints: str) -> Iterator[tuple[str, str]]:
    """Every way to cut a text at one of these words."""
    for joint in re.finditer(rf"\s(?:{'|'.join(joints)})\s", text, re.IGNORECASE):
        yield text[: joint.start()], text[joint.end() :]


def stems(verb: str) -> list[str]:
    """What `plays`, `parries` or `dropped` may be a form of, the word itself first."""
    word = loose(verb)
    found = [word.removesuffix(end) + stem for end, stem in _ENDINGS if word.endswith(end)]
    found += [word[:-3]] * bool(re.search(r"(.)\1ed$", word))
    return [*found, _PAST[word]] if word in _PAST else found
