"""What a sampled search has yet to see, and the moments at which it came nearest."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import inf

from msgspec import Struct

from rulechart.checks.sensing.distances import UNIT
from rulechart.checks.sensing.listening import Listener, Reading
from rulechart.checks.sensing.pairs import Pair
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.walk import Pick, Walk
from rulechart.model.chart.table import Random

UNREAD = 8 * UNIT
"""The distance of a rule whose moment did not come."""
SPOTS = 24
WORN = 4
"""A spot that has been tried so often gives way to any other as near."""
STUCK = 5_000
STALE = 60
"""A sensor is heeded for so many readings after its last news, and then only when aimed at."""

Sides = tuple[Sequence[int], ...]
"""The sensors of one rule, or of each of a pair."""


class Spot(Struct):
    walk: Walk
    at: int
    distance: int
    manner: Pick | None
    tries: int = 0
    is_last: bool = False


class Aim(Struct, eq=False):
    """It is done after `enough` games that hit it, unless it `lasts`. `favours` are the cards and
    the faces that it may take, and `deck` is one that must be in the game.

    `spent` is the work since it last came nearer than ever, and `stuck` the work since it last came
    nearer than its `spots`.
    """

    weight: float
    enough: int = 0
    lasts: Callable[[], object] = bool
    sensors: Sides = ()
    favours: tuple[str, ...] = ()
    deck: str = ""
    spots: dict[Hashable, Spot] = {}
    nearest: float = inf
    record: float = inf
    spent: float = 0
    stuck: float = 0
    patience: float = STUCK
    readings: int = 0
    hits: int = 0
    hit_by: Walk | None = None

    @property
    def is_open(self) -> bool:
        return self.hits < self.enough or bool(self.lasts())

    def note(self, cell: Hashable, distance: int, walk: Walk) -> bool:
        """True if it has never been so near."""
        self.readings += 1
        if not distance and walk is not self.hit_by:
            self.hits, self.hit_by = self.hits + 1, walk
        at, known, spots = len(walk.answers), self.spots.get(cell), self.spots
        spot = Spot(walk, at, distance, walk.manner, is_last=not walk.who)
        if known is None and len(spots) >= SPOTS:
            worst = max(spots, key=lambda each: _rank(spots[each]))
            if _rank(spots[worst]) <= _rank(spot):
                return False
            del spots[worst]
        if known is None or at < known.at or known.tries >= WORN:
            spots[cell] = spot
        if distance < self.nearest:
            self.nearest, self.stuck = distance, 0
        if distance >= self.record:
            return False
        self.record, self.spent = distance, 0
        return True

    def charge(self, work: float) -> None:
        """Something early in its games may bar the way, so one that is stuck starts afresh."""
        self.spent, self.stuck = self.spent + work, self.stuck + work
        if self.stuck > self.patience and self.nearest:
            self.spots, self.nearest, self.stuck = {}, inf, 0
            self.patience *= 1.3

    @property
    def need(self) -> float:
        """It is less once it has been hit, and for two rules whose moments never came together."""
        is_idle = self.hits > 2 and not self.lasts() or UNREAD <= self.record < inf  # noqa: RUF021
        return self.weight / (self.spent + 500) / (3 if is_idle else 1)

    def spot(self, luck: Random) -> Spot:
        """Most often the nearest that is not worn out."""
        spots = sorted(self.spots.values(), key=_rank)
        spot = spots[int(len(spots) * luck() ** 3)]
        spot.tries += 1
        return spot


def _rank(spot: Spot) -> float:
    return spot.distance + UNIT * (spot.tries / 12 + spot.is_last / 4)


class Aims:
    """For each pair that could collide, each way of each test and each way to a gap; and, in any
    game, for each open ruling, each transition and each card, until it has been seen at work.
    With `only_unseen`, just those last are worked on."""

    def __init__(self, listener: Listener, coverage: Coverage) -> None:
        self.listener, self.coverage, self.chart = listener, coverage, listener.chart
        self.news = 0
        self.only_unseen = False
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
        weight = 50 if asked else 1 if coverage.pairs.is_ordered(pair) else 15
        return self._aim(weight, 40 if weight == 15 else 5, sides, lambda: asked - coverage.ruled)

    def _for_sensors(self) -> Iterable[Aim]:
        for at, sensor in self.listener.study.sensors.items():
            if sensor.rule not in self.listener.idle_rules:
                yield self._aim(1, 12, ([at],), bool)

    def _aim(
        self,
        weight: int,
        enough: int,
        sides: tuple[Sequence[int], ...],
        lasts: Callable[[], object],
    ) -> Aim:
        study, kit = self.listener.study, self.chart.kit
        sensors = [study.sensors[each] for side in sides for each in side]
        words = {word for sensor in sensors for word in sensor.words} - {*kit.seats}
        phrases = {study.abilities[s.rule] for s in sensors if s.rule in study.abilities}
        holders = {card for phrase in phrases for card in kit.holders.get(phrase, ())}
        named = {card for card in kit.cards if not words.isdisjoint(kit.code["KINDS"][card])}
        faces = (each for value in self.chart.rules.values.values() for each in _faces(value))
        favours = {kit.names[card] for card in holders} | words & {*kit.named}
        favours = favours or {kit.names[card] for card in named}
        favours |= {face for face in faces if not words.isdisjoint(face.split())}
        # What an amendment brings has been tried least.
        is_new = any(s.rule and kit.plan.rules[s.rule].place.text for s in sensors)
        return Aim(
            weight + 7 * is_new, enough * (1 + 2 * is_new), lasts, sides, (*sorted(favours),)
        )

    def neediest(self, count: int) -> list[Aim]:
        """Those that have had least work for their weight since they last came nearer."""
        coverage, fired = self.coverage, self.coverage.fired
        counted = set(coverage.counted())
        unfired = {self.chart.edges[id].source for id in coverage.unfired()}
        self.states = {s: self.states.get(s) or Aim(3) for s in sorted(unfired)}
        for state, aim in self.states.items():
            ids = {edge.id for edge in self.chart.nodes[state].edges if edge.id in counted}
            aim.lasts = lambda ids=ids: not ids <= fired  # type: ignore[misc]
        self._cards = {
            key: self._cards.get(key) or Aim(4, 0, self._is_unseen(key), (), key[1:], key[0])
            for key in coverage.wanting()
        }
        aims = [*self._sensed, *self.rulings.values(), *self.states.values(), *self._cards.values()]
        aims = [aim for aim in aims if aim.is_open and (aim.record < inf or aim.favours)]
        aims = [aim for aim in aims if aim.lasts() or not self.only_unseen]
        return sorted(aims, key=lambda aim: -aim.need)[:count]

    def rare_hits(self) -> list[tuple[Walk, int]]:
        """What follows a rare thing is worth playing to the end."""
        spots = (spot for aim in self._sensed if aim.is_open for spot in aim.spots.values())
        return [(spot.walk, spot.at) for spot in spots if not spot.distance]

    def _is_unseen(self, card: tuple[str, str]) -> Callable[[], bool]:
        return lambda: card in self.coverage.wanting()

    def listen(self, aim: Aim | None, *, to_all: bool = False) -> None:
        heeded = [
            sensor
            for sensor, aims in self._by_sensor.items()
            if (to_all or self._staleness[sensor] < STALE) and any(each.is_open for each in aims)
        ]
        aimed = {sensor for side in (aim.sensors if aim else ()) for sensor in side}
        self.listener.listen_to([*heeded, *aimed])

    def hear(self, walk: Walk) -> None:
        """Learn from the readings since the last move, draw or roll."""
        heard = self.listener.heard
        walk.effort.spend(len(heard) / 3)
        for aim in dict.fromkeys(aim for sensor in heard for aim in self._by_sensor[sensor]):
            sides = [[(at, *r) for at in side for r in heard.get(at, ())] for side in aim.sensors]
            if (cell := _nearest(sides)) and aim.note(cell, _joint(cell), walk):
                self.news += 1
                for sensor in (each for side in aim.sensors for each in side):
                    self._staleness[sensor] = 0
        self._staleness.update(heard.keys())


def _faces(value: object) -> Sequence[str]:
    return value if isinstance(value, tuple | list) else ()


def _joint(cell: tuple[int, ...]) -> int:
    """The further rule counts most, since one that applies alone may end the game."""
    return max(cell) + (sum(cell) - max(cell)) // 4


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
    return min(found, key=_joint, default=())
