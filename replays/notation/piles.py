"""One seat's cards while a deal is being inferred, with no card named until it has to be.

Until the next reshuffle, any card that was drawn unseen could be any card of the deck. So such
cards are only counted: in hand, among the discards, or lost. They get their names when a line
calls for one, or at the reshuffle.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from rulechart.model.dialect.card_movement import Pile
from rulechart.replays.notation.guessing import Deal

Cards = tuple[str, ...]


class Naming(NamedTuple):
    """Names for the counted cards."""

    hand: Cards
    discard: Cards
    lost: Cards
    late: Cards


class Mark(NamedTuple):
    """One link in the history of a Piles: a draw, a card that leaves the hand, or a Naming.

    `place` is where an unnamed card went. `turn` is set for an inferred discard.
    """

    before: "Mark | None"
    kind: str
    card: str = ""
    place: str = ""
    turn: int | None = None
    naming: Naming | None = None


class Piles(NamedTuple):
    """`pool` holds the names of the deck's cards and of the counted ones, all mixed.

    `late` is what is lost in the last turn, and `lost` what is lost before it. `queue` has noted
    draws that are yet to be made. `spared` says that unnoted discards have just been made.
    """

    pool: Cards
    deck: int
    hand: Cards = ()
    discard: Cards = ()
    lost: Cards = ()
    late: Cards = ()
    in_hand: int = 0
    in_discard: int = 0
    in_lost: int = 0
    in_late: int = 0
    queue: Cards = ()
    spared: bool = False
    reshuffles: int = 0
    history: Mark | None = None

    def copies(self, card: str) -> int:
        """How many copies are not known to be lost or on the table."""
        return self.pool.count(card) + self.hand.count(card) + self.discard.count(card)

    def drawing(self, count: int) -> "Piles":
        history = self.history
        for _ in range(count):
            history = Mark(history, "draw")
        return self._replace(deck=self.deck - count, in_hand=self.in_hand + count, history=history)

    def drawing_card(self, card: str) -> "Piles | None":
        if card not in self.pool:
            return None
        return self._replace(
            pool=without(self.pool, [card]),
            deck=self.deck - 1,
            hand=plus(self.hand, [card]),
            history=Mark(self.history, "draw", card),
        )

    def holding(self, card: str, copies: int = 1) -> "Piles | None":
        """With the card in hand by name, if need be as one of the counted cards."""
        if self.hand.count(card) >= copies:
            return self
        if not self.in_hand or card not in self.pool:
            return None
        return self._replace(
            pool=without(self.pool, [card]),
            hand=plus(self.hand, [card]),
            in_hand=self.in_hand - 1,
            history=Mark(self.history, "leave", card),
        ).holding(card, copies)

    def adding(self, cards: Iterable[str], place: str) -> "Piles":
        added: dict[str, Any] = {place: plus(getattr(self, place), cards)}
        return self._replace(**added)

    def shedding(self, cards: Cards, count: int, place: str, turn: int | None = None) -> "Piles":
        """Named and counted cards leave the hand. With a `turn`, they are inferred discards."""
        history = self.history
        for card in cards if turn is not None else ():
            history = Mark(history, "discard", card, turn=turn)
        for _ in range(count):
            history = Mark(history, "leave", place=place, turn=turn)
        moved = {
            place: plus(getattr(self, place), cards),
            f"in_{place}": getattr(self, f"in_{place}") + count,
        }
        hand, in_hand = without(self.hand, cards), self.in_hand - count
        return self._replace(hand=hand, in_hand=in_hand, history=history, **moved)

    def named(self, naming: Naming) -> "Piles":
        piles = self._replace(
            pool=without(self.pool, [card for cards in naming for card in cards]),
            in_hand=0,
            in_discard=0,
            in_lost=0,
            in_late=0,
            history=Mark(self.history, "naming", naming=naming),
        )
        for place, cards in naming._asdict().items():
            piles = piles.adding(cards, place)
        return piles

    def reshuffled(self) -> "Piles":
        count = self.reshuffles + 1
        return self._replace(
            pool=self.discard, deck=len(self.discard), discard=(), reshuffles=count
        )

    def deal(self) -> Deal:
        """The cards in order, once all are named. Those that left the hand first came first."""
        draws: list[str] = []
        discards: defaultdict[int, list[str]] = defaultdict(list)
        leaving: list[Mark] = []
        for mark in reversed(list(_links(self.history))):
            if mark.kind == "draw":
                draws.append(mark.card)
            elif mark.naming is None:
                leaving.append(mark)
            else:
                names = {place: list(cards) for place, cards in mark.naming._asdict().items()}
                order = []
                for each in leaving:
                    card = each.card or names[each.place].pop()
                    order += [card] * (each.kind == "leave")
                    if each.turn is not None:
                        discards[each.turn].append(card)
                unnamed = iter(order + names["hand"])
                draws, leaving = [card or next(unnamed) for card in draws], []
        return Deal(tuple(draws), dict(discards))


def place_of(pile: Pile, *, late: bool) -> str:
    return "late" if pile == "lost" and late else pile


def plus(cards: Cards, more: Iterable[str]) -> Cards:
    return tuple(sorted((*cards, *more)))


def without(cards: Cards, some: Iterable[str]) -> Cards:
    left = list(cards)
    for card in some:
        left.remove(card)
    return tuple(left)


def _links(mark: Mark | None) -> Iterator[Mark]:
    while mark is not None:
        yield mark
        mark = mark.before
