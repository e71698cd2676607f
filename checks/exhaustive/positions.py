"""The graph of a game's positions, numbered in the order that a breadth-first search met them."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple


class Way(NamedTuple):
    to: int
    answer: str
    weight: int


class Positions:
    def __init__(self) -> None:
        self._index: dict[bytes, int] = {}
        self._came_from: list[tuple[int | None, str]] = []
        self._ways: list[list[Way]] = []
        self._stops: dict[int, Mapping[str, float] | None] = {}

    def __len__(self) -> int:
        return len(self._ways)

    def add(
        self, mark: bytes, source: int | None, answer: str, weight: int = 1
    ) -> tuple[int, bool]:
        """A position's number, and whether it is new."""
        index = self._index.setdefault(mark, len(self))
        if is_new := index == len(self):
            self._came_from.append((source, answer))
            self._ways.append([])
        if source is not None:
            self._ways[source].append(Way(index, answer, weight))
        return index, is_new

    def stops(self, index: int, payoffs: Mapping[str, float] | None) -> None:
        """Play can stop here: with a result, or at a fault that is a finding of its own."""
        self._stops[index] = payoffs

    def path(self, index: int) -> list[str]:
        """The fewest answers that lead to a position."""
        answers = []
        source, answer = self._came_from[index]
        while source is not None:
            answers.append(answer)
            source, answer = self._came_from[source]
        return answers[::-1]

    def trapped(self) -> set[int]:
        """The positions from which play can never stop."""
        sources = self._sources()
        free, waiting = set(self._stops), list(self._stops)
        while waiting:
            for source in sources[waiting.pop()]:
                if source not in free:
                    free.add(source)
                    waiting.append(source)
        return set(range(len(self))) - free

    def lasso(self, within: set[int]) -> list[str]:
        """Answers from the start that come round again among these positions, if any do."""
        looping = within - set(self._ends_first(within))
        if not looping:
            return []
        index, seen = min(looping), set[int]()
        while index not in seen:
            seen.add(index)
            index = min(way.to for way in self._ways[index] if way.to in looping)
        routes, waiting = dict[int, list[str]](), deque([(index, list[str]())])
        while index not in routes:
            at, route = waiting.popleft()
            for way in self._ways[at]:
                if way.to in looping and way.to not in routes:
                    routes[way.to] = [*route, way.answer]
                    waiting.append((way.to, routes[way.to]))
        return self.path(index) + routes[index]

    def finished_games(self) -> int | None:
        order, games = self._ends_first(set(range(len(self)))), Counter[int]()
        for index in order:
            is_end = self._stops.get(index) is not None
            games[index] = is_end + sum(games[way.to] for way in self._ways[index])
        return games[0] if len(order) == len(self) else None

    def expected_payoffs(self, seats: Sequence[str]) -> dict[str, Fraction] | None:
        order = self._ends_first(set(range(len(self))))
        if len(order) < len(self) or None in self._stops.values():
            return None
        worth: dict[int, dict[str, Fraction]] = {}
        for index in order:
            ways, payoffs = self._ways[index], self._stops.get(index) or {}
            total = sum(way.weight for way in ways)
            worth[index] = {
                seat: Fraction(payoffs.get(seat, 0))
                + sum(worth[way.to][seat] * way.weight / total for way in ways)
                for seat in seats
            }
        return worth[0]

    def _sources(self) -> list[list[int]]:
        sources: list[list[int]] = [[] for _ in self._ways]
        for index, ways in enumerate(self._ways):
            for way in ways:
                sources[way.to].append(index)
        return sources

    def _ends_first(self, within: set[int]) -> list[int]:
        """Those that lead to no loop, each after all that it leads to."""
        sources = self._sources()
        onward = {at: sum(way.to in within for way in self._ways[at]) for at in within}
        order = [at for at, count in onward.items() if not count]
        for index in order:
            for source in filter(within.__contains__, sources[index]):
                onward[source] -= 1
                if not onward[source]:
                    order.append(source)
        return order
