"""Ways of playing that know no game.

Even-handed random play never does one thing for long, so it stays near the usual games. A temper
likes some kinds of move and some outcomes far more than others, and keeps its likings.
"""

from bisect import bisect
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from math import exp

from rulechart.bots.greedy import greedy_bot
from rulechart.checks.walks.walk import Pick, Walk
from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.table import Random
from rulechart.model.runners.crash import MISTAKES

LEANINGS = (0, 3, 6, 12)
"""From even-handed to one-sided."""
FAVOUR = 1e6


class Likings(dict[str, float]):
    """A weight for each option, made up when it is first seen. Moves go by their first word.

    Chance gives what is `favoured` first. Each kind of move either seeks it out or shuns it.
    """

    def __init__(
        self, luck: Random, leaning: int, favoured: Collection[str], *, by_verb: bool
    ) -> None:
        self.luck, self.leaning, self.favoured, self.by_verb = luck, leaning, favoured, by_verb
        self._verbs: dict[str, float] = {}

    def __missing__(self, option: str) -> float:
        kind = option.partition(" ")[0] if self.by_verb else option
        weight = exp(self.leaning * self.luck()) if kind == option else self[kind]
        if any(f" {each} " in f" {option} " for each in self.favoured):
            weight *= self._keenness(kind) if self.by_verb else FAVOUR
        self[option] = weight
        return weight

    def _keenness(self, verb: str) -> float:
        if verb not in self._verbs:
            self._verbs[verb] = FAVOUR if self.luck() < 0.55 else 1 / FAVOUR
        return self._verbs[verb]


class Temper:
    """`picks` are the referee's, by ruling."""

    def __init__(
        self,
        luck: Random,
        players: int = 0,
        dice: int = 0,
        favoured: Collection[str] = (),
        picks: Mapping[str, str] | None = None,
    ) -> None:
        self.luck, self.picks = luck, picks or {}
        self.moves = Likings(luck, players, favoured, by_verb=True)
        self.outcomes = Likings(luck, dice, favoured, by_verb=False)

    @classmethod
    def any(cls, luck: Random) -> "Temper":
        players, dice = (LEANINGS[int(luck() * len(LEANINGS))] for _ in range(2))
        return cls(luck, players, dice)

    def __call__(self, walk: Walk, options: Sequence[str]) -> int:
        if walk.who == REFEREE and (prompt := walk.run.prompt) and prompt.ruling in self.picks:
            return options.index(self.picks[prompt.ruling])
        return self.choose(walk.who == CHANCE, options)

    def choose(self, by_chance: bool, options: Sequence[str]) -> int:
        likings = self.outcomes if by_chance else self.moves
        if len(options) == 1 or not (likings.leaning or likings.favoured):
            return int(self.luck() * len(options))
        totals = list(accumulate(map(likings.__getitem__, options)))
        return min(bisect(totals, self.luck() * totals[-1]), len(options) - 1)


def habit(move: int, outcome: int) -> Pick:
    """Play that depends on the position alone must end, or come round again."""
    return lambda walk, options: (outcome if walk.who == CHANCE else move) % len(options)


def sensible(chart: Chart, temper: Temper) -> Pick:
    """Some ends are reached only by good play, which the game's own policy supplies."""
    bots = {seat: greedy_bot(chart.game, seat, temper.luck) for seat in chart.seats_on_offer}

    def pick(walk: Walk, options: Sequence[str]) -> int | None:
        if walk.who not in bots:
            return temper(walk, options)
        walk.effort.spend(len(options))
        try:
            return bots[walk.who](walk.run, options)
        except (InputError, *MISTAKES):
            return temper(walk, options)  # A policy may be lost under odd rules.

    return pick


def echoing(answers: Sequence[str], otherwise: Pick, luck: Random) -> Pick:
    """Much the same play as before: mostly the next of these answers that fits."""
    left = list(answers)

    def pick(walk: Walk, options: Sequence[str]) -> int | None:
        at = next((at for at, answer in enumerate(left[:12]) if answer in options), None)
        if at is None or len(walk.answers) == walk.first or luck() < 2 / (len(answers) + 10):
            del left[:1]
            return otherwise(walk, options)
        return options.index(left.pop(at))

    return pick


def for_moves(count: int, pick: Pick) -> Pick:
    """Stops after so many answers, or sooner if play keeps to positions that it has been in."""
    left, circling = count, 0

    def limited(walk: Walk, options: Sequence[str]) -> int | None:
        nonlocal left, circling
        left -= 1
        circling = 0 if walk.looped is None else circling + 1
        return pick(walk, options) if left >= 0 and circling < 20 else None

    return limited
