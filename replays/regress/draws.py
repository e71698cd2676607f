"""A log's draws, read as the order of each seat's deck."""

from bisect import bisect
from collections import defaultdict

from rulechart.events.event import Draw
from rulechart.replays.regress.misfit import Misfit


class Draws:
    """`slips` has, for each seat that is ahead of the log or behind it, where that began.

    A seat that catches up has drawn the same cards at other times, which spoils nothing.
    """

    def __init__(self) -> None:
        self.slips: dict[str, Misfit] = {}
        self._logged: defaultdict[str, list[Draw]] = defaultdict(list)
        self._drawn: defaultdict[str, int] = defaultdict(int)
        self._turns: dict[int, int] = {}

    def add(self, draw: Draw, turn: int, *, drawn: bool) -> None:
        self._logged[draw.seat].append(draw)
        self._drawn[draw.seat] += drawn
        self._turns[draw.seq] = turn

    def next_for(self, seat: str) -> Draw | None:
        logged, drawn = self._logged[seat], self._drawn[seat]
        return logged[drawn] if drawn < len(logged) else None

    def take(self, seat: str) -> None:
        self._drawn[seat] += 1

    def check(self, seat: str, seq: int, turn: int) -> None:
        """Has the seat drawn as many cards as it had by this place in the log?"""
        logged, drawn = self._logged[seat], self._drawn[seat]
        due = bisect(logged, seq, key=lambda draw: draw.seq)
        if drawn == due:
            self.slips.pop(seat, None)
        elif drawn < due:
            late = logged[drawn]
            slip = Misfit("unasked", late.seq, self._turns[late.seq], late, seat)
            self.slips.setdefault(seat, slip)
        else:
            self.slips.setdefault(seat, Misfit("unlogged", seq, turn, None, seat))
