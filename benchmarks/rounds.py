"""Timing two things on one core. They take turns in short rounds, so that a slow spell of the
machine hits both, and their ratio is the median over the rounds."""

import statistics
import time
from collections.abc import Callable

ROUNDS = 11
SECONDS_A_ROUND = 0.3

Work = Callable[[], float]
"""Does some, and says how much that was."""


def rate(work: Work) -> float:
    done, start = 0.0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS_A_ROUND:
        done += work()
    return done / spent


def compare(title: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    """Each gives a rate. The first rounds are left out, as they may compile."""
    rounds = [(ours(), theirs()) for _ in range(ROUNDS + 3)][3:]
    ratios = [one / other for one, other in rounds]
    one, other = map(statistics.median, zip(*rounds, strict=True))
    spread = f"{statistics.median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"{title:<44} {one:11,.0f} a second, against {other:9,.0f}: {spread}", flush=True)
