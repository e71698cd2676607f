"""95% intervals, and whether a paired difference is more than noise."""

from collections.abc import Mapping, Sequence
from math import exp, fsum, lgamma, log, sqrt
from statistics import NormalDist

from msgspec import Struct

ALARM = 0.05
Z = NormalDist().inv_cdf(1 - ALARM / 2)

Counts = Mapping[int, int]
"""How often each value came up."""


class Estimate(Struct, frozen=True):
    """A value with its 95% interval, from `count` games."""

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
    count = sum(counts.values())
    centre = sum(value * times for value, times in counts.items()) / (count or 1)
    spread = fsum((value - centre) ** 2 * times for value, times in counts.items())
    reach = Z * sqrt(spread / count / (count - 1)) if count > 1 else 0
    return Estimate(centre, centre - reach, centre + reach, count)


def chance_of_noise(differences: Counts) -> float:
    """The two-sided p-value, if each pair's difference were as likely to have the other sign.

    Wins differ by 1 or not at all, and get McNemar's mid-p test.
    """
    moved = {value: times for value, times in differences.items() if value and times}
    if not moved:
        return 1.0
    if set(moved) <= {-1, 1}:
        count, fewer = sum(moved.values()), min(moved.get(1, 0), moved.get(-1, 0))
        ways = lgamma(count + 1) - count * log(2)
        tail = [exp(ways - lgamma(k + 1) - lgamma(count - k + 1)) for k in range(fewer + 1)]
        return min(1.0, 2 * fsum(tail) - tail[-1])
    total = sum(value * times for value, times in moved.items())
    spread = sqrt(sum(value**2 * times for value, times in moved.items()))
    return 2 * NormalDist().cdf(-abs(total) / spread)


def stand_out(chances: Sequence[float]) -> list[bool]:
    """Holm's method: noise raises an alarm in at most one run in 20, however many are tested."""
    found = [False] * len(chances)
    for rank, at in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        if chances[at] > ALARM / (len(chances) - rank):
            break
        found[at] = True
    return found
