"""Trying more or fewer of the moves that nobody wrote down, such as discards."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rulechart.model.chart.table import Random
from rulechart.replays.notation.groundwork import Extras

_RISK = 0.1
"""The chance of keeping a change that leaves one more card without a route."""


class Guess(Struct, frozen=True):
    """`troubles` has the seat and turn of each card with no route.

    `shortfall` is for not ending where the notes do; the game `is_early`, or else late.
    """

    extras: Extras
    troubles: list[tuple[str, int]]
    shortfall: float = 0.0
    is_early: bool = False

    @property
    def cost(self) -> float:
        return len(self.troubles) + self.shortfall


def changed(guess: Guess, chances: Sequence[tuple[str, int]], luck: Random) -> Extras:
    """Each seat that has a trouble gets a change, mostly in the turns that lead up to it."""

    def pick(among: Sequence[Any]) -> Any:
        return among[int(luck() * len(among))]

    extras, more = dict.fromkeys(chances, 0) | guess.extras, 0.6
    seats = [*dict.fromkeys(seat for seat, _ in guess.troubles)]
    if luck() * guess.cost < guess.shortfall:
        seats, more = [pick(chances)[0]], 0.15 if guess.is_early else 0.85
    elif luck() < 0.2:
        seats = [*dict.fromkeys([pick(seats), pick(chances)[0]])]
    for seat in seats:
        turns = [turn for each, turn in guess.troubles if each == seat]
        last = pick([min(turns), *turns]) if turns and luck() < 0.8 else None
        own = [key for key in chances if key[0] == seat] or chances
        own = [key for key in own if last is None or key[1] <= last] or own
        if luck() < 0.15:
            most = luck() * (2 + max(extras.values())) + 1
            extras |= {key: int(most * max(luck(), luck())) for key in own}
            continue
        change = 1 if luck() < more else -1
        for change in (change, -change)[: pick((1, 1, 2))]:  # noqa: B020
            for _ in range(pick((1, 2, 3, 5, 8, 13))):
                key = pick([key for key in own if change > 0 or extras[key]] or own)
                extras[key] = max(extras[key] + change, 0)
    return extras


def kept(old: Guess, new: Guess, luck: Random) -> Guess:
    """Seat by seat the better of the two, where both games end alike. Now and then, the worse."""

    def is_kept(before: float, after: float) -> bool:
        return after <= before or luck() < _RISK ** (after - before)

    if old.shortfall or new.shortfall:
        return new if is_kept(old.cost, new.cost) else old
    extras, troubles = dict(new.extras), []
    for seat in dict.fromkeys(seat for seat, _ in (*old.troubles, *new.troubles)):
        before, after = ([each for each in g.troubles if each[0] == seat] for g in (old, new))
        if not is_kept(len(before), len(after)):
            extras |= {key: count for key, count in old.extras.items() if key[0] == seat}
            after = before
        troubles += after
    return Guess(extras, troubles)
