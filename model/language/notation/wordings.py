"""A rulebook's moves in words: by their names, in the third person, and as it has them written."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import quoted, suggest
from rulechart.events.event import UNKNOWN
from rulechart.model.chart.cards import loose
from rulechart.model.dialect.quoting import NotedNames, unsealed
from rulechart.model.dialect.spelling import Lexicon, Misread, stems
from rulechart.model.language.notation.customs import Customs
from rulechart.model.language.plan import Move, Pattern
from rulechart.model.language.play import functions
from rulechart.model.language.play.cards import kinds_of, names_in

_COPY = re.compile(r"(.+?) ?\((\d{1,4})\)")
_OWNED = re.compile(r"(?:her|his|their|my|the|an?|\w+'s)(?: own)? (.+)", re.IGNORECASE)
_NAMED = ("card", "name")
_MOST_CUTS = 2000
"""How many ways of cutting one line into a move's parts are tried."""

Find = Callable[[Lexicon, str], list[str]]


class Said(Struct, frozen=True):
    """A move, and the label of each slot that its name shows. UNKNOWN stands for any.

    `doubt` says which of the words could be other names too.
    """

    move: Move
    labels: dict[int, str]
    doubt: str = ""

    @property
    def name(self) -> str:
        return self.worded(self.move.pattern)

    def worded(self, pattern: Pattern, quote: Callable[[str], str] = str) -> str:
        """`quote` is for the names of cards, and the names on them."""
        return "".join(
            piece
            if isinstance(piece, str)
            else (quote if self.move.slots[piece].type in _NAMED else str)(self.labels[piece])
            for piece in pattern
        )

    def covers(self, other: "Said") -> bool:
        return self.move is other.move and all(
            label in (UNKNOWN, other.labels[at]) for at, label in self.labels.items()
        )


def third_person(pattern: Pattern) -> Pattern:
    """`turn_over {card}` as `turns over {card}`."""
    verb, space, rest = str(pattern[0]).partition(" ")
    return [functions.third_person(verb) + space + rest, *pattern[1:]]


class Wordings:
    """`cards` gives the cards that a seat is likely to hold, or every card for no seat."""

    def __init__(
        self, customs: Customs, cards: Callable[[str], Lexicon], seats: Sequence[str], kit: Any
    ) -> None:
        self.customs, self._decks, self.cards = customs, cards, cards("")
        self._names, self._rows = {*self.cards.names}, kit.rules.cards
        self._seats = Lexicon([*seats, "nobody"], "seat")
        self._words = NotedNames(names_in(customs.plan, self._rows), "name on a card")
        moves = customs.plan.moves.values()
        self._own = [(move, _cut(move.pattern)) for move in moves]
        self._forms = [(move, _cut(pattern)) for move, pattern in customs.forms]
        self._free = [(move, _cut(pattern, is_free=True)) for move, pattern in customs.forms]
        self._named: dict[str, Said | None] = {}
        self._cuts = 0

    def read(self, text: str, seat: str = "") -> list[Said]:
        """The moves that a text could be; empty if it has the shape of none. It raises Misread."""
        for forms, find in ((self._forms, _exactly), (self._free, _fits), (self._free, _near)):
            faults: list[Misread] = []
            found = {said.name: said for said in self._readings(forms, text, seat, find, faults)}
            if found:
                return [found.pop(text)] if text in found else [*found.values()]
        if faults:
            raise min(faults, key=lambda fault: (fault.kind != "ambiguous", len(str(fault))))
        return []

    def named(self, name: str) -> Said | None:
        """The parts of a move that the rules have named."""
        if name not in self._named:
            every = [*self._readings(self._own, name, "", _exactly, [])]
            self._named[name] = next((s for s in every if s.name == name), next(iter(every), None))
        return self._named[name]

    def like(self, verb: str) -> list[str]:
        """How each move that starts with a verb is written."""
        return [
            Said(move, {at: s.name.upper() for at, s in enumerate(move.slots)}).worded(pattern)
            for move, _ in self._own
            for pattern in (third_person(move.pattern), *move.written)
            if {*stems(str(pattern[0]).partition(" ")[0])} & {*stems(verb)}
        ]

    def apart(self, label: str) -> tuple[str, str]:
        """A card's name, and the `(2)` that picks a copy of it, if there is one."""
        copy = None if label in self._names else _COPY.fullmatch(label)
        return (copy[1], f" ({int(copy[2])})" * (int(copy[2]) != 1)) if copy else (label, "")

    def _readings(
        self,
        forms: Sequence[tuple[Move, list[re.Pattern[str] | int]]],
        text: str,
        seat: str,
        find: Find,
        faults: list[Misread],
    ) -> Iterator[Said]:
        def fit(move: Move, pieces: Sequence[re.Pattern[str] | int], at: int) -> Iterator[Said]:
            if not pieces:
                yield from [Said(move, {})] * (not text[at:].strip(" .!"))
            elif not isinstance(slot := pieces[0], int):
                if found := slot.match(text, at):
                    yield from fit(move, pieces[1:], found.end())
            else:
                for end in self._ends(text, at, pieces[1:]):
                    for rest in fit(move, pieces[1:], end):
                        typed = text[at:end].strip()
                        try:
                            labels = self._labels(move, slot, typed, seat, find)
                        except Misread as fault:
                            faults.append(fault)
                            continue
                        doubt = str(self.cards.misread(typed, labels)) if labels[1:] else rest.doubt
                        yield from (Said(move, {slot: x, **rest.labels}, doubt) for x in labels)

        for move, pieces in forms:
            self._cuts = _MOST_CUTS
            yield from islice(fit(move, pieces, 0), _MOST_CUTS)

    def _ends(self, text: str, at: int, rest: Sequence[re.Pattern[str] | int]) -> Iterator[int]:
        """Where a slot that starts here may end. A name in quotes is sealed, and so is longer."""
        for end in range(at + 1, len(text))[: limits.NAME_LENGTH * 9] if rest else [len(text)]:
            is_cut = not rest or isinstance(rest[0], int) or rest[0].match(text, end)
            if is_cut and end > at and text[end - 1] != " " and self._cuts > 0:
                self._cuts -= 1
                yield end

    def _labels(self, move: Move, at: int, typed: str, seat: str, find: Find) -> list[str]:
        slot = move.slots[at]
        if slot.type == "card":
            cards = self._decks(seat) if self.customs.is_held(move, at) else self.cards
            return self._owned(typed, seat, cards, find) or self._card(typed, cards, find)
        if typed == UNKNOWN:
            return [typed]
        if slot.type == "number":
            if number := re.fullmatch(r"([-+]?\d{1,18})[.!]?", typed):
                return [str(int(number[1]))]
            raise Misread(f"{quoted(typed)} is not a number")
        if slot.type == "seat":
            return find(self._seats, unsealed(typed))
        if names := ("yes", "no") if slot.type == "flag" else slot.among:
            spoken = [name.replace("_", " ") for name in (*names, "none")]
            return [typed] if typed in spoken else find(Lexicon(spoken, slot.name), unsealed(typed))
        if slot.type == "name" and self._words.fits(typed):
            return find(self._words, typed)
        return [unsealed(typed).rstrip(".!")]

    def _card(self, typed: str, cards: Lexicon, find: Find) -> list[str]:
        name, copy = self.apart(typed)
        if unsealed(name) in self._names:
            return [unsealed(name) + copy]
        if not cards.exactly(typed):
            if typed == UNKNOWN or loose(typed) in ("acard", "none"):
                return ["none" if loose(typed) == "none" else UNKNOWN]
        elif not copy or not cards.exactly(name):
            return [cards.exactly(typed)]
        return [each + copy for each in find(cards, name)]

    def _owned(self, typed: str, seat: str, cards: Lexicon, find: Find) -> list[str]:
        """`her starter` is any card of that kind in the seat's deck, and `the Whip` is Whip."""
        owned = _OWNED.fullmatch(typed)
        if owned is None or find is _exactly or cards.fits(typed):
            return []
        own, plan = self._decks(seat).names, self.customs.plan
        rows = (row for row in self._rows if loose(owned[1]) in map(loose, kinds_of(plan, row)))
        kin = [*{row.name: None for row in rows if row.name in own}]
        return kin if kin and not cards.exactly(owned[1]) else self._card(owned[1], cards, find)

    def no_move(self, text: str, more: Sequence[str]) -> Misread:
        """`more` are the other things that a line can say, such as `draws CARD`."""
        verb, others = text.partition(" ")[0], {form.partition(" ")[0]: form for form in more}
        if not verb:
            return Misread("the line names a seat, but not what it does")
        if forms := self.like(verb) or [others[v] for v in others if loose(verb) in stems(v)]:
            return Misread(f"this is written like {' or '.join(map(quoted, dict.fromkeys(forms)))}")
        verbs = [str(third_person(move.pattern)[0]).partition(" ")[0] for move, _ in self._own]
        openings = (pattern[0] for move, _ in self._own for pattern in move.written)
        verbs += [each.partition(" ")[0] for each in openings if isinstance(each, str)]
        hint = suggest(verb, dict.fromkeys([*verbs, *others]))
        return Misread(f"no action {quoted(verb)}{hint}")


def _exactly(names: Lexicon, typed: str) -> list[str]:
    if found := names.exactly(typed):
        return [found]
    raise Misread(typed)


def _fits(names: Lexicon, typed: str) -> list[str]:
    if found := names.fits(typed):
        return found
    raise Misread(typed)


def _near(names: Lexicon, typed: str) -> list[str]:
    return names.fits(typed) or [names.find(typed)]


def _cut(pattern: Pattern, *, is_free: bool = False) -> list[re.Pattern[str] | int]:
    """If it `is_free`, then `on`, `onto` and `to` stand for each other."""
    cut: list[re.Pattern[str] | int] = []
    for piece in pattern:
        if is_free and piece in (" on ", " onto ", " to "):
            cut.append(re.compile(" (?:on|onto|to) ", re.IGNORECASE))
        else:
            cut.append(piece if isinstance(piece, int) else _plain(piece, is_first=not cut))
    return cut


def _plain(words: str, *, is_first: bool) -> re.Pattern[str]:
    """Case and the spaces beside a sign are free, and so is the person of an opening verb."""
    if not words.strip():
        return re.compile(" ")
    tokens = re.findall(r"\w+|\S", words)
    parts = [re.escape(token) for token in tokens]
    if is_first and tokens[0].isidentifier():
        verb = tokens[0]
        forms = {
            verb,
            str(third_person([verb])[0]),
            *filter(None, stems(verb)[1:] if verb.endswith("s") else ()),
        }
        parts[0] = f"(?:{'|'.join(sorted(forms, key=len, reverse=True))})"
        parts[0] = re.sub("[ _]", "[ _]?", parts[0])
    before = " " if re.match(r" \w", words) else " ?"
    after = " " if re.search(r"\w $", words) else " ?"
    return re.compile(before + " ?".join(parts) + after, re.IGNORECASE)
