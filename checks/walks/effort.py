"""What a budget buys: a fixed amount of work, with the clock only as a cap."""

import time
from math import inf

from rulechart.model.chart.chart import Chart

WORK_IN_A_SECOND = 36_000
"""One unit is one move played blind. A slow core does about half as many again in a second."""
RULEBOOK_WORK_IN_A_SECOND = 12_000
"""A move of a rulebook costs more than one that is written in Python."""

POSITION = 6


def work_in(seconds: float, chart: Chart) -> float:
    return seconds * (WORK_IN_A_SECOND if chart.game.plan is None else RULEBOOK_WORK_IN_A_SECOND)


class Effort:
    """Work that is left. Counting it, and not the time, makes a seed give the same findings."""

    def __init__(self, work: float, deadline: float = inf, whole: "Effort | None" = None) -> None:
        self.work = self.left = work
        self.deadline = deadline
        self.whole = whole
        self.timed_out = False

    @classmethod
    def of(cls, seconds: float, chart: Chart) -> "Effort":
        return cls(work_in(seconds, chart), time.monotonic() + seconds)

    def share(self, part: float) -> "Effort":
        """A part of the work and of the time that are left. Spending it spends this too."""
        now = time.monotonic()
        return Effort(self.left * part, now + (self.deadline - now) * part, self)

    def spend(self, work: float) -> None:
        self.left -= work
        if self.whole is not None:
            self.whole.spend(work)

    @property
    def done(self) -> float:
        """The share of the work that is spent."""
        return min(1, 1 - self.left / self.work) if self.work > 0 else 1

    @property
    def spent(self) -> bool:
        if self.left > 0 and time.monotonic() >= self.deadline:
            each: Effort | None = self
            while each is not None:
                each.timed_out, each = True, each.whole
            return True
        return self.left <= 0
