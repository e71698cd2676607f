"""A position that is stated by its zones, its variables and the phase to start in."""

import re
from collections.abc import Iterable
from typing import Any

from rulechart.events.errors import quoted
from rulechart.model.chart.cards import loose
from rulechart.model.dialect.dialect import Dialect
from rulechart.model.dialect.lists import between_commas, group_in, items_in
from rulechart.model.dialect.quoting import unsealed
from rulechart.model.dialect.spelling import Lexicon, Misread, either, halves
from rulechart.model.language.plan import Plan
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.table import Tabletop


def key_named(typed: str, keys: Iterable[str], seat: str = "") -> str:
    """`north.hand` for `north hand` or `North's hand`, or for `hand` where north is the `seat`."""
    known = {loose(key): key for key in keys}
    spelt = loose(re.sub(r"^the |'s\b", "", typed.strip(), flags=re.IGNORECASE))
    return known.get(spelt) or known.get(loose(seat) + spelt, "")


class Layout:
    """A card that no line mentions stays where it starts."""

    def __init__(self, dialect: Dialect, table: Tabletop) -> None:
        self.dialect, self.table = dialect, table
        self.plan: Plan = table.kit.plan
        self.cards = dialect.cards("")
        self.placed: set[str] = set()
        self.phase = ""

    def add(self, subject: str, text: str) -> None:
        table = self.table
        variables = [key for key in table.values if " " not in key]
        if zone := key_named(subject, table.piles):
            cut = between_commas if table.kit.zones[zone].ordered or "+" in text else items_in
            for piece in [] if self.dialect.is_nothing("", text) else cut(text, self.cards):
                self._place(piece, zone)
        elif key := key_named(subject, variables):
            table.values[key] = self._variable(key, text)
        elif loose(subject) in ("phase", "startin"):
            self.phase = self._phase(text)
        else:
            known = [key.replace(".", " ") for key in (*table.piles, *variables, "phase")]
            hint = self.dialect.nearest(subject, known)
            raise Misread(f"no key, zone or variable {quoted(subject)}{hint}")

    def opening(self) -> str:
        """Cards that are placed take the place of the deal, unless a phase is named."""
        chart, phases = self.dialect.chart, self.plan.phases
        turns = {edge.leaf for edge in chart.edges.values() if edge.new_turn}
        first = next((name for name, phase in phases.items() if phase.state in turns), "")
        name = self.phase or (first if self.placed else "")
        outer = name
        while outer and phases[outer].state not in turns:
            outer = phases[outer].parent
        self.table.turn += bool(outer)
        outer = name
        while outer := outer and phases[outer].parent:
            if f"in {outer}" in self.table.values:
                self.table.values[f"in {outer}"] = True
        return phases[name].state if name else chart.start

    def _phase(self, text: str) -> str:
        open = {name: phase for name, phase in self.plan.phases.items() if name and phase.state}
        titles = {phase.title: name for name, phase in open.items() if phase.title}
        if name := Lexicon(open, "").exactly(text) or titles.get(Lexicon(titles, "").exactly(text)):
            return name
        raise Misread(f"play can start in {either(open) or 'no phase'}, not in {quoted(text)}")

    def _place(self, piece: str, zone: str) -> None:
        """One card, or `A + B` for one that carries another, and perhaps `by SEAT`."""
        table, seats, player = self.table, Lexicon(self.table.seats, "seat"), ""
        is_name = self.cards.fits("".join(self.cards.split(piece, "+")[-1:]))
        for cards, seat in () if is_name else halves(piece, "by", "from"):
            if seats.exactly(seat):
                piece, player = cards, seats.exactly(seat)
        host, own = "", self.dialect.cards(table.kit.zones[zone].seat)
        for _, typed in (
            group_in(piece, self.cards) if table.kit.zones[zone].ordered else [("first", piece)]
        ):
            if typed.strip("? ") == "" and table.kit.zones[zone].ordered:
                raise Misread("a position names each card that it places in an ordered zone")
            if "+" in typed and not self.cards.fits(typed):
                raise Misread("cards are attached to each other only in an ordered zone")
            if typed.strip("? ") == "":
                continue
            card = self._spare((own if own.fits(typed) else self.cards).find(typed), zone)
            table.shift([card], table.where(card), zone, player, host)
            self.placed.add(card)
            host = host or card

    def _spare(self, name: str, zone: str) -> str:
        """A copy that is not yet placed; for a seat's zone, one of its own if it can be."""
        table, seat = self.table, self.table.kit.zones[zone].seat
        copies = [card for pile in table.piles.values() for card in pile if name_of(card) == name]
        if spare := [card for card in copies if card not in self.placed]:
            return min(spare, key=lambda card: table.owners.get(card, seat) != seat)
        if self.placed.isdisjoint(c for c in table.kit.cards if name_of(c) == name):
            raise Misread(f"{name} is not used in this game")
        raise Misread(f"the position holds more of {name} than the game does")

    def _variable(self, key: str, text: str) -> Any:
        variable = self.plan.variables[key.rpartition(".")[2]]
        type = variable.type.removeprefix("list of ")
        if type != variable.type:
            pieces = [] if self.dialect.is_nothing("", text) else self.cards.split(text)
            return tuple(self._value(piece, type, variable.among) for piece in pieces)
        value, (_, low, high) = self._value(text, type, variable.among), self._range(key)
        if type == "number" and not low <= value <= high:
            raise Misread(f"{key.replace('.', ' ')} goes from {low:,} to {high:,}")
        return value

    def _range(self, key: str) -> tuple[Any, int, int]:
        found: tuple[Any, int, int] = self.table.kit.starts(self.table)[key]
        return found

    def _value(self, text: str, type: str, among: tuple[str, ...]) -> Any:
        if type == "number":
            if not re.fullmatch(r"[-+]?\d{1,18}", text := text.strip(" .")):
                raise Misread(f"{quoted(text)} is not a whole number")
            return int(text)
        if type == "flag":
            if loose(text) not in ("yes", "no", "true", "false"):
                raise Misread(f"write yes or no, not {quoted(text)}")
            return loose(text) in ("yes", "true")
        names = (*self.table.seats, *self.plan.sides) if type == "seat" else among
        lexicon = self.cards if type == "card" else Lexicon(names, "")
        if loose(text) in ("none", "nobody") and not lexicon.exactly(text):
            return None
        if type == "card":
            name = lexicon.find(text)
            stated = sorted(card for card in self.placed if name_of(card) == name)
            return stated[0] if stated else self.table.kit.named[name]
        if names and not lexicon.exactly(unsealed(text)):
            raise Misread(f"write {either(names)}, not {quoted(text)}")
        return lexicon.exactly(unsealed(text)) if names else text.lower()
