"""The dialect of every game that has a rulebook, made from its plan."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from rulechart.events.event import UNKNOWN
from rulechart.model.chart.cards import distinct, loose
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.dialect.lists import between_commas
from rulechart.model.dialect.quoting import unsealed
from rulechart.model.dialect.spelling import Misread, halves, stems
from rulechart.model.language.notation.customs import Customs, is_same_verb, verb_of
from rulechart.model.language.notation.moves import MoveReader, first_of
from rulechart.model.language.notation.pack import in_short
from rulechart.model.language.notation.position import Layout, key_named
from rulechart.model.language.notation.wordings import Wordings, third_person
from rulechart.model.language.notation.writing import Writer
from rulechart.model.language.plan import Plan

_DRAWS = re.compile(r"(?:draws?|deals?|turn(?:s|ed)? up|(?:is|was) dealt) (.+)", re.IGNORECASE)
_ROLLS = re.compile(r"(?:rolls?|picks?)(?: again)?:? (.+)", re.IGNORECASE)
_SHOWS = re.compile(r"(?:shows?|reveals?) (.+)", re.IGNORECASE)
_PLAYS = ("lead", "lay", "use", "throw")
_HAPPENINGS = ("draws CARD", "rolls FACE", "shows CARD")


class RulebookDialect(Dialect):
    """A line is a move if it can be one. Chance makes no moves, so its lines never are."""

    shares_cards = True

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        self.kit: Any = chart.kit
        self.plan: Plan = self.kit.plan
        self.customs = customs = Customs(self.plan)
        self.keeps_seating, self.mixed = bool(self.plan.seats), self.plan.mixes_notes
        self.passes, self.waits = customs.passes, customs.waits
        self.idle = tuple(verb for verb in customs.windows if verb in self.passes)
        self._verbs = dict.fromkeys(filter(None, (verb_of(form) for _, form in customs.forms)))
        windows = [form for move, form in customs.forms if move.verb in customs.windows]
        own = {verb_of(form) for move, form in customs.forms if move.verb not in customs.windows}
        self.any_time = tuple(
            each
            for verb in map(verb_of, windows)
            if not any(is_same_verb(verb, other) for other in (*own, "draw"))
            for each in (*stems(verb), str(third_person([verb])[0]))
        )
        apart = any(" " in form[1:] for _, form in customs.forms)
        self._has_pack = self.plan.has_pack and not apart
        seats = [*chart.seats_on_offer, *self.sides]
        self.wordings = Wordings(customs, self.cards, seats, self.kit)
        self.moves = MoveReader(self, self.wordings)
        self.writer = Writer(self, self.moves)
        self._layout: Layout | None = None
        self._cards_in: dict[tuple[str, str], list[tuple[str, str]]] = {}

    # Reading

    def read(self, seat: str, words: str) -> list[Step]:
        words = in_short(words) if self._has_pack else words
        words, is_seat = self._in_present(words), seat in self.chart.seats_on_offer
        ways = [self.moves.read] * is_seat + [self._happening]
        steps = first_of(partial(way, seat, words) for way in ways)
        if steps and (is_seat or seat == CHANCE or steps[0].kind == "roll"):
            return steps
        if seat == CHANCE:
            raise Misread('this is written like "chance draws CARD" or "chance picks FACE"')
        if not is_seat:
            raise Misread("name the player who does this")
        return self._without_verb(seat, words)

    def is_verb(self, word: str) -> bool:
        return any(
            is_same_verb(word, verb) for verb in (*self._verbs, "draw", "roll", "show", *_PLAYS)
        )

    def can_do_without(self, step: Step, options: Sequence[str]) -> bool:
        ends = (str(move.pattern[0]) for move in self.customs.nothings.values())
        return step.kind == "move" and any(move in options for move in (*self.passes, *ends))

    def _in_present(self, words: str) -> str:
        first, space, rest = words.partition(" ")
        known = [*self._verbs, *self.customs.nothings, "draw", "deal", "roll", "pick", "show"]
        is_own = any(is_same_verb(verb, first) for verb in known)
        if not is_own and "play" in known and any(is_same_verb(verb, first) for verb in _PLAYS):
            return f"plays {rest}"
        if first.lower().endswith("s") or first.lower() in known:
            return words
        return next((verb for verb in known if is_same_verb(verb, first)), first) + space + rest

    def _without_verb(self, seat: str, words: str) -> list[Step]:
        """`north: QS` is a play, or else the one kind of move that names just a card."""
        forms = (form for move, form in self.customs.forms if form is move.pattern)
        verbs = [verb_of(form) for form in forms if len(form) == 2]
        is_verb = self.is_verb(words.partition(" ")[0])
        for verb in self.customs.wholes[:1] or (["play"] if "play" in verbs else verbs):
            is_clear = verb == "play" or self.customs.wholes or len(verbs) == 1
            if words and is_clear and not is_verb:
                try:
                    if steps := self.moves.read(seat, f"{verb} {words}"):
                        return steps
                except Misread:
                    if self.cards(seat).fits(re.split(r"[ ,]", words)[0]):
                        raise
        raise self.wordings.no_move(words, _HAPPENINGS)

    def _happening(self, seat: str, words: str) -> list[Step]:
        if found := _DRAWS.fullmatch(words):
            for cards, place in reversed([*halves(found[1], "to", "for", "into")]):
                if zone := key_named(place, self.kit.zones, seat):
                    return [replace(step, zone=zone) for step in self.draws(seat, cards)]
            return self.draws(seat, found[1])
        if found := _SHOWS.fullmatch(words):
            return [Step("show", seat, card) for card, _ in self.listed(seat, found[1])]
        found = _ROLLS.fullmatch(words)
        if found is None or (seat != CHANCE and not loose(words).startswith("roll")):
            return []
        return [self._roll(seat, each) for each in between_commas(found[1], self.cards(seat))] or [
            self._roll(seat, "")
        ]

    def _roll(self, seat: str, text: str) -> Step:
        face, name = next(halves(text, "for"), (text, ""))
        if not (face := unsealed(face.strip(" .!"))):
            raise Misread("the face that was rolled is missing")
        card = self.cards(seat).find(name) if name else ""
        is_marked = face[1:].endswith("?")
        return Step("roll", seat, face.rstrip("?") or UNKNOWN, card, is_marked)

    def cards_in(self, seat: str, move: str) -> list[tuple[str, str]]:
        """Each card that a move names, with the key of the zone that it is picked from, if any."""
        if (seat, move) not in self._cards_in:
            self._cards_in[seat, move] = [*self._homes(seat, move)]
        return self._cards_in[seat, move]

    def _homes(self, seat: str, move: str) -> Iterator[tuple[str, str]]:
        said = self.wordings.named(move)
        for at, label in said.labels.items() if said else ():
            if said and said.move.slots[at].type == "card" and label != UNKNOWN:
                zone = self.customs.home(said.move, at)
                is_own = zone and self.plan.zones[zone].each_seat
                yield self.wordings.apart(label)[0], f"{seat}.{zone}" if is_own else zone

    def options_meant(self, step: Step, options: Sequence[str]) -> list[str]:
        """A card is never taken for another, since it was looked up when the line was read."""
        names = (step.text, *step.others)
        if step.card == step.text == UNKNOWN:
            return [*options]
        if step.card == UNKNOWN:
            patterns = [*filter(None, map(self.wordings.named, names))]
            saids = ((option, self.wordings.named(option)) for option in options)
            return [o for o, said in saids if said and any(p.covers(said) for p in patterns)]
        if (found := [name for name in names if name in options]) or step.kind == "draw":
            return found
        if step.kind == "roll":
            return _faces(step.text, [*dict.fromkeys(options)])
        wanted = step.text.casefold()
        return [*{o: None for o in options if not step.card and o.casefold() == wanted}]

    def option_meant(self, step: Step, options: Sequence[str]) -> str | None:
        found = self.options_meant(step, options)
        return found[0] if len(found) == 1 and step.card != UNKNOWN else None

    # Writing

    def write(self, steps: Sequence[Step]) -> Iterator[str]:
        return self.writer.lines(steps)

    def is_mistaken(self, steps: Sequence[Step]) -> bool:
        """Whether a seat's line for these draws, rolls or shown cards could be read as a move."""
        kind = steps[0].kind
        names = [self.writer.sealed(step.text) if kind != "roll" else step.text for step in steps]
        with suppress(Misread):
            return bool(self.moves.read(steps[0].seat, f"{kind}s {', '.join(names)}"))
        return False

    # Stated positions

    def arrange(self, table: Any, subject: str, text: str) -> None:
        if self._layout is None or self._layout.table is not table:
            self._layout = Layout(self, table)
        self._layout.add(subject, in_short(text) if self.plan.has_pack else text)

    def figure(self, subject: str) -> str:
        is_pile = key_named(subject, self.kit.zones)
        return "" if is_pile else loose(re.sub(r"'s\b", "", subject))

    def opening(self, table: Any) -> str:
        layout, self._layout = self._layout, None
        return layout.opening() if layout else self.chart.start


def _faces(typed: str, faces: Sequence[str]) -> list[str]:
    """`a 4 + ring` is the face `4 ring`, and so is `4` where no face is just that."""
    plain = re.sub(r"\b(?:an?|and|with|w/)(?= )|[+&()]", " ", typed, flags=re.IGNORECASE)
    for spelt in (distinct(typed), distinct(plain)):
        if found := [face for face in faces if distinct(face) == spelt]:
            return found
    return [face for face in faces if face.partition(" ")[0] == plain.strip()]
