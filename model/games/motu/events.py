"""What can happen, how it changes the table, and how it is told."""

from bisect import insort
from collections.abc import Iterator
from typing import Literal, Self

from rulechart.events.event import Battle, Draw, Event, Roll, titled
from rulechart.model.games.motu.cards import DISARM
from rulechart.model.games.motu.table import MotuTable

ABSENT_FACES = ("4", "5", "6")
Pile = Literal["reserve", "casualty"]


class Secret(Event):
    """Something that only one seat knows of."""

    seat: str

    def seen_by(self, seat: str) -> Self | None:
        return self if seat == self.seat else None


class Acting(Event):
    """The phase passes to a seat."""

    seat: str

    def apply(self, table: MotuTable) -> None:
        table.actor = self.seat


class Drew(Draw):
    def apply(self, table: MotuTable) -> None:
        side = table.sides[self.seat]
        side.deck.remove(self.card)
        insort(side.hand, self.card)


class Reshuffled(Event):
    seat: str
    size: int

    def apply(self, table: MotuTable) -> None:
        side = table.sides[self.seat]
        side.deck, side.reserve = sorted(side.deck + side.reserve), []

    def tell(self) -> str:
        return f"{titled(self.seat)} shuffles the Reserve into a new deck of {self.size}."


class RollCalled(Secret):
    cards: tuple[str, ...]

    def apply(self, table: MotuTable) -> None:
        table.sides[self.seat].unrolled = list(self.cards)


class Rolled(Roll):
    card: str

    def apply(self, table: MotuTable) -> None:
        side = table.sides[self.seat]
        side.unrolled.remove(self.card)
        if self.face in ABSENT_FACES:
            side.hand.remove(self.card)
            insort(side.absent, self.card)

    def tell(self) -> str:
        does = "is absent" if self.face in ABSENT_FACES else "turns up"
        return f"{titled(self.seat)} rolls {self.face} for {self.card}, who {does}."

    def seen_by(self, seat: str) -> Self | None:
        return self if seat == self.seat else None


class Threw(Event):
    """A card thrown in. Of two copies, an absent one goes first."""

    seat: str
    card: str

    def apply(self, table: MotuTable) -> None:
        side = table.sides[self.seat]
        (side.absent if self.card in side.absent else side.hand).remove(self.card)
        insort(side.thrown, self.card)


class Redrew(Event):
    seat: str
    cards: tuple[str, ...]
    pile: Pile

    def apply(self, table: MotuTable) -> None:
        side = table.sides[self.seat]
        _heap(side.reserve if self.pile == "reserve" else side.casualty, side.thrown)
        side.thrown = []

    def tell(self) -> str:
        return f"{titled(self.seat)} discards {', '.join(self.cards)} to the {_PILES[self.pile]}."


class Played(Secret):
    card: str

    def apply(self, table: MotuTable) -> None:
        side = table.sides[self.seat]
        side.hand.remove(self.card)
        if table.kit.units[self.seat][self.card].is_fighter:
            side.fighters.append([self.card])
        else:
            side.extras.append(self.card)

    def plays(self) -> Iterator[tuple[str, str]]:
        yield self.seat, self.card

    def uses(self, table: MotuTable) -> Iterator[tuple[str, str, str]]:
        for fighter in table.sides[self.seat].fighters:
            if fighter[0] in table.kit.units[self.seat][self.card].only_on:
                yield self.seat, self.card, f"only on {fighter[0]}"


class Attached(Secret):
    card: str
    hero: str

    def apply(self, table: MotuTable) -> None:
        side = table.sides[self.seat]
        side.hand.remove(self.card)
        _fighter(side.fighters, self.hero).append(self.card)

    def plays(self) -> Iterator[tuple[str, str]]:
        yield self.seat, self.card

    def uses(self, table: MotuTable) -> Iterator[tuple[str, str, str]]:
        units = table.kit.units[self.seat]
        card, hero = units[self.card], units[self.hero]
        if self.hero in card.only_on:
            yield self.seat, self.card, f"only on {self.hero}"
        if self.hero in card.force_on:
            yield self.seat, self.card, f"force {card.force_on[self.hero]} on {self.hero}"
        carried = _fighter(table.sides[self.seat].fighters, self.hero)
        if hero.weapons != 1 and sum(units[each].is_weapon for each in carried) == hero.weapons:
            yield self.seat, self.hero, f"takes {hero.weapons} weapons"


class Finished(Event):
    """A seat has made its play."""

    seat: str

    def apply(self, table: MotuTable) -> None:
        table.sides[self.seat].done = True


class Shown(Event):
    """A play laid face up: each fighter with what it carries, then the cards that stand alone."""

    seat: str
    play: tuple[tuple[str, ...], ...]

    def apply(self, table: MotuTable) -> None:
        table.sides[self.seat].shown = True
        units = table.kit.units[self.seat]
        for group in self.play:
            for card in group:
                if units[card].disarms:
                    table.whips = (*table.whips, (self.seat, card))

    def tell(self) -> str:
        play = ", ".join(" + ".join(group) for group in self.play)
        return f"{titled(self.seat)} plays {play or 'nothing'}."


class Whipped(Event):
    seat: str
    card: str
    hero: str

    def apply(self, table: MotuTable) -> None:
        rest = list(table.whips)
        rest.remove((self.seat, self.card))
        table.whips, table.whipped, table.actor = tuple(rest), self.hero, self.seat

    def tell(self) -> str:
        return f"{titled(self.seat)}'s {self.card} strikes {self.hero}."

    def uses(self, table: MotuTable) -> Iterator[tuple[str, str, str]]:
        yield self.seat, self.card, DISARM


class Dropped(Event):
    seat: str
    hero: str
    card: str

    def apply(self, table: MotuTable) -> None:
        side = table.sides[self.seat]
        _fighter(side.fighters, self.hero).remove(self.card)
        insort(side.reserve, self.card)
        table.whipped = ""

    def tell(self) -> str:
        return f"{self.hero} drops {self.card} into {titled(self.seat)}'s Reserve."


class ForceCounted(Event):
    seat: str
    cards: tuple[str, ...]
    forces: tuple[int, ...]

    def apply(self, table: MotuTable) -> None:
        table.sides[self.seat].total = sum(self.forces)
        table.counted = True

    def tell(self) -> str:
        terms = " + ".join(f"{c} {f}" for c, f in zip(self.cards, self.forces, strict=False))
        return f"{titled(self.seat)}'s Force: {terms + ' = ' if terms else ''}{sum(self.forces)}."


class Tallied(Event):
    """For each bonus that anyone has a card for: how many Good has, and how many Evil."""

    counts: dict[str, tuple[int, int]]

    def apply(self, table: MotuTable) -> None:
        table.tally = self.counts


class Bonus(Event):
    seat: str
    bonus: str
    points: int
    has: int
    against: int

    def apply(self, table: MotuTable) -> None:
        table.sides[self.seat].total += self.points

    def tell(self) -> str:
        kind = self.bonus.replace("_", " ").title()
        return f"{titled(self.seat)} +{self.points} for {kind} cards, {self.has} to {self.against}."

    def counted_as(self) -> str:
        return f"{titled(self.seat)}: {self.bonus.replace('_', ' ').title()}"


class Fought(Battle):
    pass


class Discarded(Event):
    """The end of a battle for one side: its play, and the `hand` cards with it, go to a pile."""

    seat: str
    pile: Pile
    played: tuple[str, ...]
    hand: tuple[str, ...] = ()

    def apply(self, table: MotuTable) -> None:
        side = table.sides[self.seat]
        side.hand = [] if self.hand else side.held()
        side.absent, side.fighters, side.extras = [], [], []
        _heap(side.reserve if self.pile == "reserve" else side.casualty, [*self.played, *self.hand])

    def tell(self) -> str:
        parts = [", ".join(self.played)] if self.played else []
        parts += [f"{', '.join(self.hand)} from hand"] if self.hand else []
        if not parts:
            return ""
        return f"To {titled(self.seat)}'s {_PILES[self.pile]}: {'; and '.join(parts)}."


class Cleared(Event):
    """The battle's bookkeeping is wiped."""

    def apply(self, table: MotuTable) -> None:
        table.actor, table.whips, table.counted, table.tally = "good", (), False, {}
        for side in table.sides.values():
            side.done, side.shown, side.total = False, False, 0


_PILES = {"reserve": "Reserve", "casualty": "Casualty pile"}


def _heap(pile: list[str], cards: list[str]) -> None:
    pile += cards
    pile.sort()


def _fighter(fighters: list[list[str]], name: str) -> list[str]:
    for fighter in fighters:
        if fighter[0] == name:
            return fighter
    raise LookupError(f"{name} is not in the play")


EVENTS = (
    Acting,
    Drew,
    Reshuffled,
    RollCalled,
    Rolled,
    Threw,
    Redrew,
    Played,
    Attached,
    Finished,
    Shown,
    Whipped,
    Dropped,
    ForceCounted,
    Tallied,
    Bonus,
    Fought,
    Discarded,
    Cleared,
)
