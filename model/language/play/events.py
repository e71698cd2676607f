"""The events of every rulebook's game.

`hidden` says which of an event's cards each seat could not see. `copies` tells copies of a card
apart, and is in no seat's view. `quiet` leaves the telling to an event of the rule's own.
`masks` has the source and the goal as other seats see them, where a zone looks like another.
"""

from collections.abc import Iterator
from typing import Any, Self

from msgspec.structs import replace

from rulechart.events.event import UNKNOWN, Draw, Event, Roll, titled
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.language import plan
from rulechart.model.language.plan import PACK
from rulechart.model.language.play.copies import copy_of, together
from rulechart.model.language.play.functions import third_person, words
from rulechart.model.language.play.phrases import abilities_used
from rulechart.model.language.play.table import Tabletop


def _does(seat: str, move: str) -> str:
    verb, space, rest = move.partition(" ")
    return f"{titled(seat)} {third_person(verb)}{space}{rest}."


def _cards(cards: tuple[str, ...]) -> str:
    named = [card for card in cards if card != UNKNOWN]
    unseen = len(cards) - len(named)
    return ", ".join(named + [f"{unseen} cards" if unseen > 1 else "a card"] * bool(unseen))


def _zone(key: str, seat: str = "") -> str:
    own = key.removeprefix(f"{seat}.")
    return words(own, "name") if seat and own != key else words(key, "zone")


def _masked(event: "CardPlayed | CardsMoved", seat: str) -> dict[str, Any] | None:
    """The zones as a seat sees them; None if it sees nothing move."""
    if not event.masks:
        return {}
    pairs = zip((event.source, event.to), event.masks, strict=True)
    source, to = (key if key.startswith(f"{seat}.") else mask for key, mask in pairs)
    is_unseen = source == to and not to.startswith(f"{seat}.")
    return None if is_unseen else {"source": source, "to": to, "masks": ()}


class CardDrawn(Draw, tag="drew"):
    """Into a seat's private zone, out of everyone else's sight."""

    source: str
    to: str

    def apply(self, table: Tabletop) -> None:
        card = self.card if table.kit.is_plain else table.copy_in(self.source, self.card)
        table.shift((card,), self.source, self.to, "" if self.seat == CHANCE else self.seat)


class CardDealt(CardDrawn, tag="card_dealt"):
    """Any other card that chance picks. `seen` lists the seats that see which."""

    seen: tuple[str, ...]

    def tell(self) -> str:
        card, to = words(self.card, "card"), _zone(self.to)
        if self.seat != CHANCE:
            return f"{titled(self.seat)} draws {card} from {_zone(self.source)} to {to}."
        is_up = len(self.seen) > 1
        return f"Chance turns up {card} for {to}." if is_up else f"Chance deals {card} to {to}."

    def seen_by(self, seat: str) -> Self:
        return self if seat in self.seen else replace(self, card=UNKNOWN, inferred=False)


class DieRolled(Roll, tag=plan.ROLLED):
    """A roll for a `card` is `hidden` from the seats that cannot see that card."""

    card: str = ""
    hidden: tuple[str, ...] = ()

    def seen_by(self, seat: str) -> Self | None:
        return None if seat in self.hidden else replace(self, hidden=())

    def tell(self) -> str:
        face = words(self.face, "name") + f" for {self.card}" * bool(self.card)
        return (
            f"Chance picks {face}." if self.seat == CHANCE else f"{titled(self.seat)} rolls {face}."
        )


class MoveMade(Event):
    """`hidden` has the move's words for each seat that cannot see all of its cards."""

    seat: str
    move: str
    hidden: dict[str, str] | None = None
    quiet: bool = False

    def tell(self) -> str:
        return "" if self.quiet else _does(self.seat, self.move)

    def seen_by(self, seat: str) -> Self:
        return replace(self, move=(self.hidden or {}).get(seat, self.move), hidden=None)


class CardPlayed(Event):
    """A move that puts one card somewhere, or attaches it `onto` another."""

    seat: str
    move: str
    card: str
    source: str
    to: str
    deck: str = PACK
    copy: int = 0
    hidden: dict[str, str] | None = None
    quiet: bool = False
    masks: tuple[str, ...] = ()
    onto: str = ""
    onto_copy: int = 0

    def apply(self, table: Tabletop) -> None:
        card = copy_of(self.card, self.copy) if self.copy else self.card
        onto = copy_of(self.onto, self.onto_copy) if self.onto_copy else self.onto
        table.shift((card,), self.source, self.to, self.seat, onto)

    def tell(self) -> str:
        return "" if self.quiet else _does(self.seat, self.move)

    def seen_by(self, seat: str) -> Self | None:
        if (zones := _masked(self, seat)) is None:
            return None
        seen = replace(self, **zones, copy=0, onto_copy=0, hidden=None)
        if self.hidden is None or seat not in self.hidden:
            return seen
        onto = self.onto and UNKNOWN
        return replace(seen, move=self.hidden[seat], card=UNKNOWN, deck=PACK, onto=onto)

    def plays(self) -> list[tuple[str, str]]:
        return [] if self.quiet else [(self.deck, self.card)]

    def uses(self, table: Tabletop) -> Iterator[tuple[str, str, str]]:
        return abilities_used(table, self.plays())


class CardsMoved(Event):
    """With `onto`, the cards are attached to that one, which is counted after them."""

    cards: tuple[str, ...]
    source: str
    to: str
    seat: str = ""
    onto: str = ""
    copies: tuple[int, ...] = ()
    hidden: dict[str, tuple[int, ...]] | None = None
    quiet: bool = False
    masks: tuple[str, ...] = ()

    def apply(self, table: Tabletop) -> None:
        if not (self.onto or self.copies):
            return table.shift(self.cards, self.source, self.to, self.seat)
        cards = together((*self.cards, self.onto) if self.onto else self.cards, self.copies)
        onto = cards[-1] if self.onto else ""
        table.shift(cards[: len(self.cards)], self.source, self.to, self.seat, onto)

    def tell(self) -> str:
        if self.quiet:
            return ""
        goes = "goes" if len(self.cards) == 1 else "go"
        to = f"onto {words(self.onto, 'card')}" if self.onto else f"to {_zone(self.to)}"
        return f"{titled(_cards(self.cards))} {goes} from {_zone(self.source)} {to}."

    def seen_by(self, seat: str) -> Self | None:
        if (zones := _masked(self, seat)) is None:
            return None
        unseen = (self.hidden or {}).get(seat, ())
        seen = [card for at, card in enumerate(self.cards) if at not in unseen]
        cards = (*seen, *[UNKNOWN] * (len(self.cards) - len(seen)))
        onto = UNKNOWN if len(self.cards) in unseen else self.onto
        return replace(self, **zones, cards=cards, onto=onto, copies=(), hidden=None)


class CardsShown(Event):
    """`to` is empty if they are shown to everyone."""

    cards: tuple[str, ...]
    source: str
    to: tuple[str, ...] = ()
    copies: tuple[int, ...] = ()
    quiet: bool = False

    def apply(self, table: Tabletop) -> None:
        for seat in self.to or table.seats:
            if not table.kit.zones[self.source].shows(seat):
                table.glimpse(together(self.cards, self.copies), self.source, seat)

    def tell(self) -> str:
        whom = f"{words(self.to, 'list of seat')} sees" if self.to else "Everyone sees"
        return "" if self.quiet else f"{whom} {_cards(self.cards)} in {_zone(self.source)}."

    def seen_by(self, seat: str) -> Self:
        sees = not self.to or seat in self.to or self.source.startswith(f"{seat}.")
        return replace(self, cards=self.cards if sees else (UNKNOWN,) * len(self.cards), copies=())


class VariableSet(Event):
    """`seat` or `card` is whose it is. `kind` is its type, if it is told or holds a card."""

    name: str
    value: bool | int | str | tuple[bool | int | str | None, ...] | None
    seat: str = ""
    card: str = ""
    kind: str = ""
    copies: tuple[int, ...] = ()
    hidden: dict[str, tuple[int, ...]] | None = None
    quiet: bool = False

    def apply(self, table: Tabletop) -> None:
        card, value = self.card, self.value
        if self.copies:
            card, copy = together((card, str(value)), self.copies)
            value = copy if self.kind == "card" and value else value
        if card:
            own = table.marks.pop(card, {}) | {self.name: value}
            starts = table.kit.starts(table)
            if own := {name: each for name, each in own.items() if each != starts[name][0]}:
                table.marks[card] = own
        elif (key := f"{self.seat}.{self.name}" if self.seat else self.name) in table.values:
            table.values[key] = value
            if self.kind == "card":
                table.veiled.pop(key, None)
                table.veiled.update({key: tuple(self.hidden)} if self.hidden else {})
        else:
            raise LookupError(key)

    def tell(self) -> str:
        if self.quiet or not self.kind:
            return ""
        whose = self.seat or (self.card and words(self.card, "card"))
        subject = f"{whose}'s " * bool(whose) + words(self.name, "name")
        return f"{titled(subject)} is now {words(self.value, self.kind)}."

    def seen_by(self, seat: str) -> Self:
        unseen = (self.hidden or {}).get(seat, ())
        card, value = UNKNOWN if 0 in unseen else self.card, UNKNOWN if 1 in unseen else self.value
        return replace(self, card=card, value=value, copies=(), hidden=None)


class MomentReached(Event):
    """The start or the end of a phase, logged only because a claim is about it."""

    moment: str


class AbilityUsed(Event):
    seat: str
    card: str
    ability: str
    hidden: tuple[str, ...] = ()

    def tell(self) -> str:
        return f"{self.card}: {self.ability}."

    def seen_by(self, seat: str) -> Self | None:
        return None if seat in self.hidden else replace(self, hidden=())


BUILT_IN = (
    CardDrawn,
    CardDealt,
    DieRolled,
    MoveMade,
    CardPlayed,
    CardsMoved,
    CardsShown,
    VariableSet,
    MomentReached,
    AbilityUsed,
)
