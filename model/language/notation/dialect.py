"""The dialect of every game that has a rulebook, made from its plan."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from rulechart.events.event import UNKNOWN
from rulechart.model.chart.cards import distinct, loose
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.dialect.quoting import sealed, unsealed, written
from rulechart.model.dialect.spelling import Misread, halves
from rulechart.model.language.notation.position import Layout, key_named
from rulechart.model.language.notation.wordings import Said, Wordings, third_person
from rulechart.model.language.plan import Plan

_DRAWS = re.compile(r"(?:draws?|deals?|turns? up|is dealt) (.+)", re.IGNORECASE)
_ROLLS = re.compile(r"(?:rolls?|picks?) (.+)", re.IGNORECASE)
_SHOWS = re.compile(r"(?:shows?|reveals?) (.+)", re.IGNORECASE)
_HAPPENINGS = ("draws CARD", "rolls FACE", "shows CARD")
_DOES = re.compile(r"does (.+)", re.IGNORECASE)


class RulebookDialect(Dialect):
    """A line is a move if it can be one. Chance makes no moves, so its lines never are."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        self.plan: Plan = chart.game.plan
        self.keeps_seating = bool(self.plan.seats)
        seats = [*chart.seats_on_offer, *self.sides]
        self.wordings = Wordings([*self.plan.moves.values()], self.cards(""), seats)
        self._layout: Layout | None = None

    # Reading

    def read(self, seat: str, words: str) -> list[Step]:
        fault = None
        try:
            if seat != CHANCE and (step := self._move(seat, words)):
                return [step]
        except Misread as error:
            fault = error
        try:
            if steps := self._happening(seat, words):
                return steps
        except Misread as error:
            raise fault or error from None
        if seat == CHANCE:
            raise Misread('this is written like "chance draws CARD" or "chance picks FACE"')
        raise fault or self.wordings.no_move(words, _HAPPENINGS)

    def _move(self, seat: str, words: str) -> Step | None:
        is_marked = words.endswith("?") and not words.endswith(" ?")
        texts = [words[:-1]] * is_marked + [words]
        for text in texts + [does[1] for each in texts if (does := _DOES.fullmatch(each))]:
            if found := self.wordings.read(text):
                name, *others = (said.name for said in found)
                cards = [card for card, _ in self.cards_in(seat, name)]
                card = UNKNOWN if UNKNOWN in found[0].labels.values() else "".join(cards[:1])
                guessed = is_marked and not words.endswith(text)
                return Step("move", seat, name, card, guessed, others=(*others,))
        return None

    def _happening(self, seat: str, words: str) -> list[Step]:
        if found := _DRAWS.fullmatch(words):
            for cards, place in reversed([*halves(found[1], "to", "for", "into")]):
                if zone := key_named(place, self.chart.kit.zones, seat):
                    return [replace(step, zone=zone) for step in self.draws(seat, cards)]
            return self.draws(seat, found[1])
        if found := _SHOWS.fullmatch(words):
            return [Step("show", seat, card) for card, _ in self.listed(seat, found[1])]
        found = _ROLLS.fullmatch(words)
        if found is None or (seat != CHANCE and not loose(words).startswith("roll")):
            return []
        faces = [unsealed(face.strip(" .")) for face in found[1].split(",")]
        if not all(faces):
            raise Misread("the face that was rolled is missing")
        return [
            Step("roll", seat, face.rstrip("?") or UNKNOWN, guessed=face[1:].endswith("?"))
            for face in faces
        ]

    def cards(self, seat: str) -> Any:
        """Under a rulebook any seat may come by any card."""
        return super().cards("")

    def cards_in(self, seat: str, move: str) -> list[tuple[str, str]]:
        """Each card that a move names, with the key of the zone that it is picked from, if any."""
        said, found = self.wordings.named(move), []
        for at, label in said.labels.items() if said else ():
            if said and (slot := said.move.slots[at]).type == "card" and label != UNKNOWN:
                is_own = slot.zone and self.plan.zones[slot.zone].each_seat
                zone = f"{seat}.{slot.zone}" if is_own else slot.zone
                found.append((self.wordings.apart(label)[0], zone))
        return found

    def options_meant(self, step: Step, options: Sequence[str]) -> list[str]:
        """A card is never taken for another, since it was looked up when the line was read."""
        names = (step.text, *step.others)
        if step.card == UNKNOWN:
            patterns = [*filter(None, map(self.wordings.named, names))]
            saids = ((option, self.wordings.named(option)) for option in options)
            return [o for o, said in saids if said and any(p.covers(said) for p in patterns)]
        if (found := [name for name in names if name in options]) or step.kind == "draw":
            return found
        spelt = distinct if step.kind == "roll" else str.casefold
        is_free = not step.card
        return [*{o: None for o in options if is_free and spelt(o) == spelt(step.text)}]

    def option_meant(self, step: Step, options: Sequence[str]) -> str | None:
        found = self.options_meant(step, options)
        return found[0] if len(found) == 1 and step.card != UNKNOWN else None

    # Writing

    def write(self, steps: Sequence[Step]) -> Iterator[str]:
        kind, seat = steps[0].kind, steps[0].seat
        if kind == "move":
            yield from (self._worded(step) + "?" * step.guessed for step in steps)
        elif kind == "roll":
            verb = "picks" if seat == CHANCE else "rolls"
            yield from (f"{verb} {step.text}{'?' * step.guessed}" for step in steps)
        else:
            for zone, group in groupby(steps, lambda step: step.zone):
                place = zone.removeprefix(f"{seat}.").replace(".", "'s ")
                yield f"{kind}s {self.names(group)}" + f" to {place}" * bool(zone)

    def _worded(self, step: Step) -> str:
        """The first wording that can be read as this move and no other."""
        said = self.wordings.named(step.text)
        if said is None:
            return step.text
        for pattern in (*said.move.written, third_person(said.move.pattern), said.move.pattern):
            if self._reads_back(said, said.worded(pattern, self._sealed)):
                break
        text = said.worded(pattern, self._quoted)
        return f"does {text}" if re.fullmatch(r"(wins?|won)( the game)?\W*", text) else text

    def _reads_back(self, said: Said, text: str) -> bool:
        try:
            return [each.name for each in self.wordings.read(text)] == [said.name]
        except Misread:
            return False

    def _quoted(self, label: str) -> str:
        name, copy = self.wordings.apart(label)
        return (self._written(name) if name in self.cards("").names else name) + copy

    def _written(self, card: str) -> str:
        """One word, such as the ace of spades, is never taken for the `as` between two names."""
        is_word = card.isalnum() and loose(card) not in ("nothing", "none", "nocards", "acard")
        return card if is_word or card == UNKNOWN else written(card)

    def _sealed(self, label: str) -> str:
        name, copy = self.wordings.apart(label)
        return label if self._quoted(label) == label else sealed(name) + copy

    def is_mistaken(self, steps: Sequence[Step]) -> bool:
        """Whether a seat's line for these draws, rolls or shown cards could be read as a move."""
        kind = steps[0].kind
        names = [self._sealed(step.text) if kind != "roll" else step.text for step in steps]
        try:
            return self._move(steps[0].seat, f"{kind}s {', '.join(names)}") is not None
        except Misread:
            return False

    # Stated positions

    def arrange(self, table: Any, subject: str, text: str) -> None:
        if self._layout is None or self._layout.table is not table:
            self._layout = Layout(self, table)
        self._layout.add(subject, text)

    def figure(self, subject: str) -> str:
        is_pile = key_named(subject, self.chart.kit.zones)
        return "" if is_pile else loose(re.sub(r"'s\b", "", subject))

    def opening(self, table: Any) -> str:
        layout, self._layout = self._layout, None
        return layout.opening() if layout else self.chart.start
