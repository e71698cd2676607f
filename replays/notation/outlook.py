"""What the rest of the notes will ask of each of a seat's cards."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import inf

from rulechart.model.dialect.card_movement import Fill, Hold, Return, Sweep, Use
from rulechart.replays.notation.skeleton import Demand, Toss


class Outlook:
    """A place is the index of a demand. `last_turn` is the only one in which a seat may lose."""

    def __init__(self, demands: Sequence[Demand], last_turn: int) -> None:
        self._wanted: defaultdict[str, list[int]] = defaultdict(list)
        self._changes: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        self._sweeps = [at for at, each in enumerate(demands) if isinstance(each.flow, Sweep)]
        self._early_losses: list[tuple[int, str]] = []
        for at, demand in enumerate(demands):
            for card, change in _changes(demand):
                self._changes[card].append((at, change))
                if change > 0:
                    self._wanted[card].append(at)
            flow = demand.flow
            if demand.turn < last_turn and isinstance(flow, Return | Toss) and flow.pile == "lost":
                cards = flow.cards if isinstance(flow, Return) else (flow.card,)
                self._early_losses += [(at, card) for card in cards]
        self.cards = set(self._changes)
        self.needed = cache(self._needed)
        self.early_losses = cache(self._losses)

    def due(self, card: str, at: int, copy: int = 0) -> float:
        """Where this copy of a card is next wanted, if each copy serves once."""
        wanted = self._wanted.get(card, ())
        index = bisect_left(wanted, at) + copy
        return wanted[index] if index < len(wanted) else inf

    def next_sweep(self, at: int) -> float:
        index = bisect_left(self._sweeps, at)
        return self._sweeps[index] if index < len(self._sweeps) else inf

    def _needed(self, card: str, at: int) -> int:
        """The fewest copies that must still be in deck, hand or discards."""
        changes, out, most = self._changes.get(card, []), 0, 0
        for _, change in changes[bisect_left(changes, at, key=lambda each: each[0]) :]:
            out += change
            most = max(most, out)
        return most

    def _losses(self, at: int) -> Counter[str]:
        """The cards that the notes show to be lost, from here until the last turn."""
        return Counter(card for place, card in self._early_losses if place >= at)


def _changes(demand: Demand) -> Iterator[tuple[str, int]]:
    """1 for a card that is called on, and -1 when it is free again."""
    flow = demand.flow
    if isinstance(flow, Fill):
        yield from ((card, 1) for card in demand.drawn)
        yield from ((card, -1) for card in demand.drawn)
    elif isinstance(flow, Use | Hold | Toss):
        yield flow.card, 1
        if isinstance(flow, Hold) or (isinstance(flow, Toss) and flow.pile != "lost"):
            yield flow.card, -1
    elif isinstance(flow, Return) and flow.pile != "lost":
        yield from ((card, -1) for card in flow.cards)
