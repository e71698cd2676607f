"""Ways of playing that know no game.

Even-handed random play never does one thing for long, so it stays near the usual games. A temper
likes some kinds of move and some outcomes far more than others, and keeps its likings.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from math import exp

from rulechart.checks.walks.walk import Pick, Walk
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.chart.table import Random

LEANINGS = (0, 3, 6, 12)
"""From even-handed to one-sided."""


class Likings(dict[str, float]):
    """A weight for each option, made up when it is first seen. Moves go by their first word."""

    def __init__(self, luck: Random, leaning: int, *, by_verb: bool) -> None:
        self.luck, self.leaning, self.by_verb = luck, leaning, by_verb

    def __missing__(self, option: str) -> float:
        kind = option.partition(" ")[0] if self.by_verb else option
        weight = exp(self.leaning * self.luck()) if kind == option else self[kind]
        self[option] = weight
        return weight


class Temper:
    def __init__(self, luck: Random, players: int = 0, dice: int = 0) -> None:
        self.luck = luck
        self.moves = Likings(luck, players, by_verb=True)
        self.outcomes = Likings(luck, dice, by_verb=False)

    @classmethod
    def any(cls, luck: Random) -> "Temper":
        players, dice = (LEANINGS[int(luck() * len(LEANINGS))] for _ in range(2))
        return cls(luck, players, dice)

    def __call__(self, walk: Walk, options: Sequence[str]) -> int:
        return self.choose(walk.who == CHANCE, options)

    def choose(self, by_chance: bool, options: Sequence[str]) -> int:
        likings = self.outcomes if by_chance else self.moves
        if len(options) == 1 or not likings.leaning:
            return int(self.luck() * len(options))
        totals = list(accumulate(map(likings.__getitem__, options)))
        return min(bisect(totals, self.luck() * totals[-1]), len(options) - 1)


def for_moves(count: int, pick: Pick) -> Pick:
    """Stops after so many answers, or sooner if play keeps to positions that it has been in."""
    left, circling = count, 0

    def limited(walk: Walk, options: Sequence[str]) -> int | None:
        nonlocal left, circling
        left -= 1
        circling = 0 if walk.looped is None else circling + 1
        return pick(walk, options) if left >= 0 and circling < 20 else None

    return limited
