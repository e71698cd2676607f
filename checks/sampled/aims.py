"""What a sampled search has yet to see, and the moments at which it came nearest."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import inf

from msgspec import Struct

from rulechart.checks.sensing.distances import UNIT
from rulechart.checks.sensing.listening import Listener, Reading
from rulechart.checks.sensing.pairs import Pair
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.walk import Walk
from rulechart.model.chart.table import Random

UNREAD = 8 * UNIT
"""The distance of a rule whose moment did not come."""
SPOTS = 8
WORN = 12
"""A spot that has been tried so often gives way to any other as near."""
STALE = 60
"""A sensor is heeded for so many readings after its last news, and then only when aimed at."""


class Spot(Struct):
    walk: Walk
    at: int
    distance: int
    tries: int = 0


class Aim(Struct, eq=False):
    """`spent` is the work since it last came nearer. It is done after `enough` games that hit it,
    unless it `lasts`. `favours` are the cards and the symbols that it may take."""

    weight: float
    enough: int = 0
    lasts: Callable[[], object] = bool
    sensors: tuple[Sequence[int], ...] = ()
    favours: tuple[str, ...] = ()
    spots: dict[Hashable, Spot] = {}
    nearest: float = inf
    spent: float = 0
    hits: int = 0
    hit_by: Walk | None = None

    @property
    def is_open(self) -> bool:
        return self.hits < self.enough or bool(self.lasts())

    def note(self, cell: Hashable, distance: int, walk: Walk) -> bool:
        """True if it has never been so near."""
        if not distance and walk is not self.hit_by:
            self.hits, self.hit_by = self.hits + 1, walk
        at, known, spots = len(walk.answers), self.spots.get(cell), self.spots
        if known is None and len(spots) >= SPOTS:
            worst = max(spots, key=lambda each: _rank(spots[each]))
            if _rank(spots[worst]) <= distance:
                return False
            del spots[worst]
        if known is None or at < known.at or known.tries >= WORN:
            spots[cell] = Spot(walk, at, distance)
        if distance >= self.nearest:
            return False
        self.nearest, self.spent = distance, 0
        return True

    def spot(self, luck: Random) -> Spot:
        """Most often the nearest that is not worn out."""
        spots = sorted(self.spots.values(), key=_rank)
        spot = spots[int(len(spots) * luck() ** 2.5)]
        spot.tries += 1
        return spot


def _rank(spot: Spot) -> float:
    return spot.distance + spot.tries * UNIT / 200


class Aims:
    """For each pair that could collide, each way of each test and each way to a gap; and, in any
    game, for each open ruling, each transition and each card, until it has been seen at work."""

    def __init__(self, listener: Listener, coverage: Coverage) -> None:
        self.listener, self.coverage, self.chart = listener, coverage, listener.chart
        self.news = 0
        self._by_sensor: dict[int, list[Aim]] = {sensor: [] for sensor in listener.study.sensors}
        self._staleness: Counter[int] = Counter()
        self._sensed = [*map(self._for_pair, coverage.pairs.in_doubt()), *self._for_sensors()]
        for aim in self._sensed:
            for sensor in {each for side in aim.sensors for each in side}:
                self._by_sensor[sensor].append(aim)
        self.rulings = {key: self._until(6, key, coverage.ruled) for key in coverage.open}
        self.states: dict[str, Aim] = {}
        self._cards: dict[tuple[str, str], Aim] = {}

    def _until(self, weight: int, key: object, seen: set[object] | set[str]) -> Aim:
        return Aim(weight, lasts=lambda: key not in seen)

    def _for_pair(self, pair: Pair) -> Aim:
        sensors, coverage = self.listener.study.sensors, self.coverage
        sides = tuple(
            [at for at, each in sensors.items() if (each.kind, each.about, each.rule) == sought]
            for sought in ((*pair[:2], pair.first), (*pair[:2], pair.second))
        )
        orders = coverage.pairs.orders(pair)
        asked = {order.under[0] for order in orders if order.under} & {*coverage.open}
        weight = 1 if coverage.pairs.is_ordered(pair) and not asked else 6
        return self._aim(weight, 10 * weight, sides, lambda: asked - coverage.ruled)

    def _for_sensors(self) -> Iterable[Aim]:
        for at, sensor in self.listener.study.sensors.items():
            yield self._aim(2 if sensor.kind == "hazard" else 1, 12, ([at],), bool)

    def _aim(
        self, weight: int, enough: int, sides: tuple[Sequence[int], ...], lasts: Callable[[], object]
    ) -> Aim:
        study, kit = self.listener.study, self.chart.kit
        sensors = [study.sensors[each] for side in sides for each in side]
        words = {word for sensor in sensors for word in sensor.words}
        phrases = {study.abilities[s.rule] for s in sensors if s.rule in study.abilities}
        holders = {card for phrase in phrases for card in kit.holders.get(phrase, ())}
        named = {card for card in kit.cards if not words.isdisjoint(kit.code["KINDS"][card])}
        faces = (each for value in self.chart.rules.values.values() for each in _faces(value))
        favours = {kit.names[card] for card in holders or named} | words & {*kit.named}
        favours |= {face for face in faces if not words.isdisjoint(face.split())}
        # What an amendment brings has been tried least.
        is_new = any(s.rule and kit.plan.rules[s.rule].place.text for s in sensors)
        scale = 3 if is_new else 1
        return Aim(weight * scale, enough * scale, lasts, sides, (*sorted(favours),))

    def neediest(self, count: int) -> list[Aim]:
        """Those that have had least work for their weight since they last came nearer."""
        coverage, fired = self.coverage, self.coverage.fired
        unfired = {self.chart.edges[id].source for id in coverage.unfired()}
        self.states = {s: self.states.get(s) or Aim(3) for s in sorted(unfired)}
        for state, aim in self.states.items():
            ids = {edge.id for edge in self.chart.nodes[state].edges if not edge.minor}
            aim.lasts = lambda ids=ids: not ids <= fired  # type: ignore[misc]
        self._cards = {
            key: self._cards.get(key) or Aim(1, favours=key[1:], lasts=self._is_unseen(key))
            for key in coverage.wanting()
        }
        aims = [*self._sensed, *self.rulings.values(), *self.states.values(), *self._cards.values()]
        aims = [aim for aim in aims if aim.is_open and (aim.spots or aim.favours)]
        return sorted(aims, key=lambda aim: (aim.spent + 500) / aim.weight)[:count]

    def _is_unseen(self, card: tuple[str, str]) -> Callable[[], bool]:
        return lambda: card in self.coverage.wanting()

    def listen(self, aim: Aim | None, *, to_all: bool = False) -> None:
        heeded = [
            sensor
            for sensor, aims in self._by_sensor.items()
            if (to_all or self._staleness[sensor] < STALE) and any(each.is_open for each in aims)
        ]
        self._aimed = {sensor for side in (aim.sensors if aim else ()) for sensor in side}
        self.listener.listen_to([*heeded, *self._aimed])

    def hear(self, walk: Walk) -> None:
        """Learn from the readings since the last move, draw or roll."""
        heard = self.listener.heard
        walk.effort.spend(len(heard) / 3)
        for aim in dict.fromkeys(aim for sensor in heard for aim in self._by_sensor[sensor]):
            sides = [[(at, *r) for at in side for r in heard.get(at, ())] for side in aim.sensors]
            if (cell := _nearest(sides)) and aim.note(cell, sum(cell), walk):
                self.news += 1
                for sensor in (each for side in aim.sensors for each in side):
                    self._staleness[sensor] = 0
        self._staleness.update(heard.keys())


def _faces(value: object) -> Sequence[str]:
    return value if isinstance(value, tuple | list) else ()


def _nearest(sides: list[list[tuple[int, *Reading]]]) -> tuple[int, ...]:
    """Of a pair, two different readings about one thing; or else one reading alone."""
    found = [
        tuple(reading[3] if at == own else UNREAD for at in range(len(sides)))
        for own, side in enumerate(sides)
        for reading in side
    ]
    if sides[1:]:
        found += [
            (one[3], other[3])
            for one in sides[0]
            for other in sides[1]
            if one[1] == other[1] and (one[0], one[2]) != (other[0], other[2])
        ]
    return min(found, key=sum, default=())
