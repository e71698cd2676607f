"""Which card was which: routes for the noted cards, through the moves of a game that was played.

A game leaves a network. Its nodes are a zone from one change to the next, a draw or a discard that
nobody noted, and a card that arrives by name. Each holds only so many cards. A card that leaves by
name needs a route from an arrival of that name. Routes bid for a crowded node until all fit.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from heapq import heappop, heappush
from math import inf

from msgspec import Struct

from rulechart.model.chart.table import Random

STALL = 5
"""How many rounds of bidding may gain nothing; five times as many, once nearly all fit."""


class Demand(Struct, frozen=True, eq=False):
    """One of the `names` must come to one of the `ends`, and not by way of the `walls`."""

    names: Collection[str]
    ends: Sequence[int]
    zone: str
    turn: int
    line: int
    walls: Collection[int] = ()


class _Passage(Struct):
    """Cards go from one zone to another. `stay` holds the rest, and `goal` takes them in."""

    source: str
    to: str
    node: int
    stay: int
    goal: int
    spots: list[Hashable]


Routes = dict[Demand, list[int]]
"""Each route starts at an arrival."""


class Network:
    def __init__(self) -> None:
        self.room: list[int] = []
        self.now: dict[str, int] = {}
        self.past: dict[str, list[int]] = {}
        self.demands: list[Demand] = []
        self._before: list[list[int]] = []
        self._arrivals: dict[int, dict[str, list[int]]] = {}
        self._names: dict[int, str] = {}
        self._story: list[_Passage | tuple[str, str, int]] = []
        self._gathering: set[int] = set()
        """The nodes that nothing has left yet, and that can take in more."""

    def size(self, zone: str) -> int:
        return self.room[self.now[zone]] if zone in self.now else 0

    def arrive(self, zone: str, name: str) -> None:
        self._names[arrival := self._node(1, [])] = name
        self._arrivals.setdefault(self._gather(zone, 1), {}).setdefault(name, []).append(arrival)
        self._story.append((zone, name, 1))

    def leave(self, zone: str, name: str, turn: int, line: int) -> None:
        self.demands.append(Demand((name,), [self._gather(zone, 0)], zone, turn, line))
        self._next(zone, -1)
        self._story.append((zone, name, -1))

    def pick(self, source: str, to: str, spot: Hashable) -> None:
        """Any one card goes. Its name is wanted for the `spot`."""
        last = self._story[-1]
        if isinstance(last, _Passage) and last.spots and (last.source, last.to) == (source, to):
            for node, change in ((last.node, 1), (last.stay, -1), (last.goal, 1)):
                self.room[node] += change
            last.spots.append(spot)
        else:
            self._pass(source, to, 1, [spot])

    def sweep(self, source: str, to: str) -> None:
        self._pass(source, to, self.size(source), [])

    def mark(self) -> int:
        """The nodes from this number on are later than now."""
        self._gathering.clear()
        return len(self.room)

    def _node(self, room: int, before: list[int]) -> int:
        self.room.append(room)
        self._before.append(before)
        return len(self.room) - 1

    def _next(self, zone: str, change: int) -> int:
        before = [self.now[zone]] if zone in self.now else []
        self.now[zone] = node = self._node(self.size(zone) + change, before)
        self.past.setdefault(zone, []).append(node)
        return node

    def _gather(self, zone: str, count: int) -> int:
        if zone not in self.now or (count and self.now[zone] not in self._gathering):
            self._gathering.add(self._next(zone, 0))
        self.room[self.now[zone]] += count
        return self.now[zone]

    def _pass(self, source: str, to: str, count: int, spots: list[Hashable]) -> None:
        node = self._node(count, [self.now[source]])
        stay, goal = self._next(source, -count), self._gather(to, count)
        self._before[goal].append(node)
        self._story.append(_Passage(source, to, node, stay, goal, spots))

    # Finding routes

    def routes(self, demands: Sequence[Demand], luck: Random) -> Routes:
        """Routes that fit together, for as many of the demands as it can, the earliest first."""
        free, toll = self.room.copy(), [1.0] * len(self.room)
        found: Routes = {}
        due, price, least, idle = list(demands), 8.0, inf, 0
        while due and idle < STALL * (5 if least < 3 else 1):
            for demand in due:
                _use(free, found.pop(demand, ()), 1)
                if route := self._cheapest(demand, free, toll, price):
                    _use(free, route, -1)
                    found[demand] = route
            crowded = {node for node, left in enumerate(free) if left < 0}
            for node in crowded:
                toll[node] += price / 2
            due = [demand for demand, route in found.items() if not crowded.isdisjoint(route)]
            due.sort(key=lambda _: luck())
            excess = -sum(free[node] for node in crowded)
            least, idle, price = (
                min(least, excess),
                (excess >= least) * (idle + 1),
                min(price * 1.6, 60),
            )
        for demand in due:
            _use(free, found.pop(demand), 1)
        for demand in (each for each in demands if each in due):
            if route := self._cheapest(demand, free, toll, inf):
                _use(free, route, -1)
                found[demand] = route
        return found

    def _cheapest(
        self, demand: Demand, free: list[int], toll: list[float], price: float
    ) -> list[int]:
        """A search back in time. `price` is that of a node which is full already."""
        room, onward = self.room, dict.fromkeys(demand.walls, -1)
        heap: list[tuple[float, int, int]] = []
        steps: Sequence[int] = demand.ends
        cost, node = 0.0, -1
        while True:
            for each in steps:
                if room[each] > 0 and each not in onward:
                    onward[each], left = node, free[each]
                    more = toll[each] if left > 0 else toll[each] + price * (1 - left)
                    heappush(heap, (cost + more, -each, each))
            if not heap or heap[0][0] == inf:
                return []
            cost, _, node = heappop(heap)
            if node in self._names:
                return [*_chain(node, onward)]
            steps = self._before[node]
            if arrivals := self._arrivals.get(node):
                steps = [*steps, *(a for name in demand.names for a in arrivals.get(name, ()))]

    def names(self, routes: Routes, luck: Random) -> Iterator[tuple[Hashable, str]]:
        """A card for each spot, the routed ones first. It stops at a card that has no route."""
        passing: dict[int, list[str]] = {}
        for route in routes.values():
            for node in route:
                passing.setdefault(node, []).append(self._names[route[0]])
        zones = {zone: Counter[str]() for zone in self.now}
        for step in self._story:
            if not isinstance(step, _Passage):
                zone, name, change = step
                zones[zone][name] += change
                if zones[zone][name] < 0:
                    return
                continue
            cards = passing.get(step.node, [])
            spare = [*(zones[step.source] - Counter(cards + passing.get(step.stay, []))).elements()]
            spare.sort(key=lambda _: luck())
            cards = cards + spare[: self.room[step.node] - len(cards)]
            zones[step.source].subtract(cards)
            zones[step.to].update(cards)
            yield from zip(step.spots, cards, strict=False)


def _use(free: list[int], route: Sequence[int], change: int) -> None:
    for node in route:
        free[node] += change


def _chain(node: int, onward: dict[int, int]) -> Iterator[int]:
    while node >= 0:
        yield node
        node = onward[node]
