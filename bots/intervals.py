"""95% intervals, and whether a paired difference is more than noise."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import atan, cbrt, cos, erfc, fsum, inf, log1p, pi, sin, sqrt, tan
from statistics import NormalDist

from msgspec import Struct

ALARM = 0.05
Z = NormalDist().inv_cdf(1 - ALARM / 2)

Counts = Mapping[float, int]
"""How often each value came up."""


class Estimate(Struct, frozen=True):
    """A value with its 95% interval, from `count` games. One game puts no bounds on an average."""

    value: float
    low: float
    high: float
    count: int


def rate(hits: int, count: int) -> Estimate:
    """Wilson's interval, which holds near 0% and 100% too."""
    if not count:
        return Estimate(0, 0, 1, 0)
    centre = (hits + Z**2 / 2) / (count + Z**2)
    reach = Z * sqrt(hits * (count - hits) / count + Z**2 / 4) / (count + Z**2)
    return Estimate(hits / count, max(0, centre - reach), min(1, centre + reach), count)


def mean(counts: Counts) -> Estimate:
    return Average(counts).estimate(ALARM)


class Average:
    """Student's t, stretched by Hall's transformation on the side where the values trail off.

    Of paired differences, `estimate(alarm)` leaves out 0 just when `chance_of_noise < alarm`.
    """

    def __init__(self, counts: Counts) -> None:
        self.count = count = sum(counts.values())
        self.centre = fsum(value * times for value, times in counts.items()) / (count or 1)
        squares, cubes = (
            fsum((value - self.centre) ** power * times for value, times in counts.items())
            for power in (2, 3)
        )
        if sum(map(bool, counts.values())) < 2:
            # A few games can agree by luck, so allow for one that is a point away, or at 0.
            squares, cubes = min(1, self.centre**2) or 1, 0
        self.error = sqrt(squares / count / (count - 1)) if count > 1 else inf
        self.lean = cubes / squares**1.5 / 6

    def estimate(self, alarm: float) -> Estimate:
        if self.count < 2:
            return Estimate(self.centre, -inf, inf, self.count)
        t = _critical_t(alarm, self.count - 1)
        below, above = (self.error * max(t, _stretched(t, a)) for a in (self.lean, -self.lean))
        return Estimate(self.centre, self.centre - below, self.centre + above, self.count)

    @property
    def chance_of_noise(self) -> float:
        if self.count < 2:
            return 1.0
        t, lean = abs(self.centre) / self.error, self.lean if self.centre > 0 else -self.lean
        straightened = t + lean + 2 * lean * t**2 + 4 / 3 * lean**2 * t**3
        return _beyond_t(max(0, min(t, straightened)), self.count - 1)


def _stretched(t: float, lean: float) -> float:
    """The inverse of Hall's cubic, in a form that also holds with no lean."""
    root = cbrt(1 + 6 * lean * (t - lean))
    return 3 * (t - lean) / (root**2 + root + 1)


class RateChange(Struct, frozen=True):
    """Of `count` pairs of games, those in which an outcome was gained, and those where it was lost.

    The test is McNemar's. The interval is Tango's, which leaves out 0 just when that test does.
    """

    gained: int
    lost: int
    count: int

    def estimate(self, alarm: float) -> Estimate:
        z, centre = NormalDist().inv_cdf(1 - alarm / 2), (self.gained - self.lost) / self.count
        low, high = (_edge(lambda at: self._distance(at) <= z, centre, end) for end in (-1, 1))
        return Estimate(centre, low, high, self.count)

    @property
    def chance_of_noise(self) -> float:
        return erfc(self._distance(0) / sqrt(2))

    def _distance(self, change: float) -> float:
        """How many standard errors the games lie from this true change."""
        gained, lost, count = self.gained, self.lost, self.count
        b = (2 * count - gained + lost) * change - gained - lost
        losing = (sqrt(max(0, b**2 + 8 * count * lost * change * (1 - change))) - b) / (4 * count)
        variance = count * (2 * losing + change * (1 - change))
        return abs(gained - lost - count * change) / sqrt(max(variance, 1e-300))


def alarms(chances: Sequence[float]) -> list[float]:
    """The level that Holm's method holds each chance to.

    Noise then raises an alarm in at most one run in 20, however many measures are tested.
    """
    levels, left = [ALARM] * len(chances), len(chances)
    for at in sorted(range(len(chances)), key=chances.__getitem__):
        levels[at] = ALARM / left
        left -= chances[at] < levels[at]
    return levels


def _beyond_t(t: float, freedom: int) -> float:
    """Both tails of Student's distribution. SciPy has it, but is larger than all that we need."""
    if freedom > 200:
        return erfc(sqrt((freedom - 0.5) * log1p(t**2 / freedom) / 2))
    angle, is_odd = atan(t / sqrt(freedom)), freedom % 2
    total, term = 0.0, cos(angle) if is_odd else 1.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    within = sin(angle) * total
    return max(0, 1 - (2 / pi * (angle + within) if is_odd else within))


@lru_cache(maxsize=256)
def _critical_t(alarm: float, freedom: int) -> float:
    return tan(_edge(lambda angle: _beyond_t(tan(angle), freedom) >= alarm, 0, pi / 2))


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    for _ in range(60):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside
