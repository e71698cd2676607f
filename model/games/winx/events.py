"""What can happen, how it changes the table, and how it is told."""

from bisect import insort
from collections.abc import Iterator
from typing import Literal, Self

from rulechart.events.event import TIE, Battle, Draw, Event, Roll, titled
from rulechart.model.games.winx.table import Loan, Power, Winx, WinxTable

Pile = Literal["discard", "hand", "tower"]


class Started(Event):
    """A Starter goes from its deck to the table."""

    seat: str
    card: str

    def apply(self, table: WinxTable) -> None:
        table.players[self.seat].deck.remove(self.card)
        _field(table, self.seat, self.card)

    def tell(self) -> str:
        return f"{titled(self.seat)} starts with {self.card}."

    def plays(self) -> Iterator[tuple[str, str]]:
        yield self.seat, self.card


class Activated(Event):
    """It is this seat's turn, and she has `owed` cards to draw."""

    seat: str
    owed: int

    def apply(self, table: WinxTable) -> None:
        table.active, table.drawer, table.owed = self.seat, self.seat, self.owed

    def tell(self) -> str:
        return f"It is {titled(self.seat)}'s turn."


class Drew(Draw):
    def apply(self, table: WinxTable) -> None:
        player = table.players[self.seat]
        player.deck.remove(self.card)
        insort(player.hand, self.card)
        if table.owed:
            table.owed -= 1


class Reshuffled(Event):
    seat: str
    size: int

    def apply(self, table: WinxTable) -> None:
        player = table.players[self.seat]
        player.deck, player.discard = sorted(player.deck + player.discard), []

    def tell(self) -> str:
        return f"{titled(self.seat)} shuffles her discards into a new deck of {self.size}."


class DrewShort(Event):
    seat: str

    def apply(self, table: WinxTable) -> None:
        table.owed = 0

    def tell(self) -> str:
        return f"{titled(self.seat)} has no card to draw."


class FromHand(Event):
    """A card that a seat plays."""

    seat: str
    card: str

    def plays(self) -> Iterator[tuple[str, str]]:
        yield self.seat, self.card


class Fielded(FromHand):
    def apply(self, table: WinxTable) -> None:
        table.players[self.seat].hand.remove(self.card)
        _field(table, self.seat, self.card)

    def tell(self) -> str:
        return f"{titled(self.seat)} plays {self.card}."


class Matched(FromHand):
    """A card goes onto an edge of the `slot`th Winx of the seat `to`."""

    to: str
    slot: int
    winx: str
    edge: str

    def apply(self, table: WinxTable) -> None:
        table.players[self.seat].hand.remove(self.card)
        row = table.players[self.to].winx
        row[self.slot] = row[self.slot].with_power(Power(self.seat, self.card, self.edge))
        table.loan, table.passed = None, 0

    def tell(self) -> str:
        if self.to == self.seat:
            return f"{titled(self.seat)} puts {self.card} on {self.winx}."
        return f"{titled(self.seat)} lends {self.card} to {self.winx}."


class Offered(Event):
    seat: str
    card: str
    to: str
    slot: int
    power_play: str = ""

    def apply(self, table: WinxTable) -> None:
        table.loan = Loan(self.card, self.to, self.slot)

    def tell(self) -> str:
        task = f": {self.power_play}" if self.power_play else "."
        return f"POWER PLAY for {titled(self.to)}, to borrow {self.card}{task}"

    def cue(self) -> tuple[str, str]:
        return self.to, self.tell()


class Failed(Event):
    seat: str

    def apply(self, table: WinxTable) -> None:
        table.loan = None

    def tell(self) -> str:
        return f"{titled(self.seat)} fails the POWER PLAY, and the card stays with its owner."


class Discarded(Event):
    seat: str
    card: str

    def apply(self, table: WinxTable) -> None:
        _discard(table, self.seat, self.card)

    def tell(self) -> str:
        return f"{titled(self.seat)} discards {self.card}."


class WindowMoved(Event):
    """How far the Magix window has gone round. No seat sees it: it shows who holds Magix."""

    passed: int

    def apply(self, table: WinxTable) -> None:
        table.passed = self.passed

    def seen_by(self, seat: str) -> Self | None:
        return None


class Cast(FromHand):
    """A Magix card is played. The window then starts again."""

    def apply(self, table: WinxTable) -> None:
        _discard(table, self.seat, self.card)
        table.passed = 0

    def tell(self) -> str:
        return f"{titled(self.seat)} casts {self.card}."

    def uses(self, table: WinxTable) -> Iterator[tuple[str, str, str]]:
        yield self.seat, self.card, table.kit.decks[self.seat].cards[self.card].effect


class Filled(Matched):
    """A wild Magix card stands in for a Power card."""

    def tell(self) -> str:
        return f"{titled(self.seat)} casts {self.card} as {self.edge} on {self.winx}."

    def uses(self, table: WinxTable) -> Iterator[tuple[str, str, str]]:
        yield self.seat, self.card, "wild"


class Boosted(Event):
    boost: int
    total: int

    def apply(self, table: WinxTable) -> None:
        table.boost = self.total - table.points

    def tell(self) -> str:
        return f"Battle Points {self.boost:+}: now {self.total}."


class Owed(Event):
    seat: str
    owed: int

    def apply(self, table: WinxTable) -> None:
        table.drawer, table.owed = self.seat, self.owed


class Rescued(Event):
    seat: str
    card: str

    def apply(self, table: WinxTable) -> None:
        player = table.players[self.seat]
        player.tower.remove(self.card)
        insort(player.hand, self.card)

    def tell(self) -> str:
        return f"{self.card} leaves Cloud Tower for {titled(self.seat)}'s hand."


class RingHeld(Event):
    def apply(self, table: WinxTable) -> None:
        table.ring_held = True

    def tell(self) -> str:
        return "The Ring is held back."


class Mustered(Event):
    seat: str
    winx: tuple[str, ...]
    points: tuple[int, ...]

    def apply(self, table: WinxTable) -> None:
        player = table.players[self.seat]
        table.team = [winx for winx in player.winx if not winx.needs]
        player.winx = [winx for winx in player.winx if winx.needs]
        table.points = sum(self.points)

    def tell(self) -> str:
        terms = " + ".join(f"{w} {p}" for w, p in zip(self.winx, self.points, strict=False))
        return f"Into battle: {terms} = {sum(self.points)} Battle Points."


class Rolled(Roll):
    def apply(self, table: WinxTable) -> None:
        table.face = self.face

    def tell(self) -> str:
        return f"The Trix die shows {self.face.title().replace(' ', ' and a ')}."


class PickedUp(Event):
    """The die is picked up to be rolled again: after a tie, or by Magix."""

    tie: bool

    def apply(self, table: WinxTable) -> None:
        table.face, table.ring_held = "", False

    def tell(self) -> str:
        return "A tie: roll again." if self.tie else "The die is rolled again."

    def counted_as(self) -> str:
        return TIE if self.tie else ""


class RingMoved(Event):
    ring: int
    of: int

    def apply(self, table: WinxTable) -> None:
        table.ring = self.ring

    def tell(self) -> str:
        return f"The Sun Rings move: {self.ring} of {self.of}."


class Freed(Event):
    """The cards that leave Cloud Tower, by owner."""

    cards: dict[str, tuple[str, ...]]

    def apply(self, table: WinxTable) -> None:
        for player in table.players.values():
            player.discard, player.tower = sorted(player.discard + player.tower), []

    def tell(self) -> str:
        freed = ", ".join(card for cards in self.cards.values() for card in cards)
        return f"The Key frees {freed or 'nobody'} from Cloud Tower."


class Fought(Battle):
    def tell(self) -> str:
        verdict = f"the {titled(self.winner)} win" if self.winner else "sunrise stops the battle"
        return f"Winx {self.totals.get('winx')}, Trix {self.totals.get('trix')}: {verdict}."


class Scored(Event):
    points: int
    score: int

    def apply(self, table: WinxTable) -> None:
        table.score += self.points

    def tell(self) -> str:
        return f"Score +{self.points}: now {self.score}."


class Sent(Event):
    """Cards of one owner leave the edges of the Winx in battle."""

    seat: str
    cards: tuple[str, ...]
    pile: Pile

    def apply(self, table: WinxTable) -> None:
        def stays(power: Power) -> bool:
            return power.owner != self.seat or power.card not in self.cards

        table.team = [Winx(w.name, w.needs, tuple(filter(stays, w.powers))) for w in table.team]
        _heap(table, self.seat, self.pile, self.cards)

    def tell(self) -> str:
        return f"To {_place(self.seat, self.pile)}: {', '.join(self.cards)}."


class Retired(Event):
    """The Winx leave the battle, which is then over."""

    seat: str
    cards: tuple[str, ...]
    pile: Pile

    def apply(self, table: WinxTable) -> None:
        table.team, table.points, table.boost, table.face, table.ring_held = [], 0, 0, "", False
        _heap(table, self.seat, self.pile, self.cards)

    def tell(self) -> str:
        return f"To {_place(self.seat, self.pile)}: {', '.join(self.cards)}."


class Sunrise(Event):
    score: int
    to_beat: int

    def tell(self) -> str:
        return f"Sunrise. The score is {self.score}, and the team needed more than {self.to_beat}."


def _field(table: WinxTable, seat: str, card: str) -> None:
    table.players[seat].winx.append(Winx(card, table.kit.decks[seat].winx[card].edges))


def _discard(table: WinxTable, seat: str, card: str) -> None:
    player = table.players[seat]
    player.hand.remove(card)
    insort(player.discard, card)


def _heap(table: WinxTable, seat: str, pile: Pile, cards: tuple[str, ...]) -> None:
    heap: list[str] = getattr(table.players[seat], pile)
    heap += cards
    heap.sort()


def _place(seat: str, pile: Pile) -> str:
    if pile == "tower":
        return "Cloud Tower"
    return f"{titled(seat)}'s {'hand' if pile == 'hand' else 'discard pile'}"


EVENTS = (
    Started,
    Activated,
    Drew,
    Reshuffled,
    DrewShort,
    Fielded,
    Matched,
    Offered,
    Failed,
    Discarded,
    WindowMoved,
    Cast,
    Filled,
    Boosted,
    Owed,
    Rescued,
    RingHeld,
    Mustered,
    Rolled,
    PickedUp,
    RingMoved,
    Freed,
    Fought,
    Scored,
    Sent,
    Retired,
    Sunrise,
)
