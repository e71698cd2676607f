"""Setting a game's battles and its end against those that the edited rules give."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct

from rulechart.events.event import Battle, Ended, Event, Halted, titled
from rulechart.replays.turns import battles_in, by_turn, end_of
from rulechart.replays.wording import outcome, totals


class Shift(Struct, frozen=True):
    """A battle or an end that comes out otherwise. `event` is the logged one, if there is one."""

    turn: int
    event: Event | None
    message: str
    other_winner: bool = True


def battle_shifts(old: Sequence[Event], new: Sequence[Event], first: int) -> Iterator[Shift]:
    """The battles that differ, in the turns that both games reach."""
    before, after = by_turn(old, first), by_turn(new, first)
    for turn in filter(after.__contains__, before):
        this = f"turn {turn}" if turn else "the battle"
        for was, now in zip_longest(battles_in(before[turn]), battles_in(after[turn])):
            if now is None:
                if turn + 1 in after:
                    yield Shift(turn, was, f"{this} has no battle now; it {_went(was)}")
            elif was is None:
                if turn + 1 in before:
                    yield Shift(turn, None, f"{this} has a new battle, which {_goes(now)}")
            elif now.winner != was.winner:
                yield Shift(turn, was, f"{this} now {_goes(now)}; it {_went(was)}")
            elif now.totals != was.totals:
                still = f"still {_goes(now)} instead of {totals(was)}"
                yield Shift(turn, was, f"{this} {still}", other_winner=False)


def end_shift(old: Sequence[Event], new: Sequence[Event], first: int) -> Shift | None:
    """How the end differs, once the new game has come to one or has halted."""
    was, now = end_of(old), end_of(new)
    then, turn = max(by_turn(old, first)), max(by_turn(new, first))
    when = f" in turn {turn}" if turn else ""
    if now is None:
        if was is None or not new or not isinstance(new[-1], Halted):
            return None
        why = new[-1].why
        return Shift(turn, was, f"play now halts{when}, as {why}; it {_ended(was)}")
    if was is None or was.winner != now.winner:
        result = f"goes to {titled(now.winner)}" if now.winner else "is a draw"
        return Shift(turn, was, f"the game now {result}{when}; it {_ended(was)}")
    if turn != then:
        sooner = f"the game now ends{when}, not {then}, with the same result"
        return Shift(turn, was, sooner, other_winner=False)
    if was.payoffs != now.payoffs:
        payoffs = ", ".join(f"{titled(seat)} {value:g}" for seat, value in now.payoffs.items())
        return Shift(turn, was, f"the payoffs are now {payoffs}", other_winner=False)
    return None


def _goes(battle: Battle) -> str:
    return f"{'goes to' if battle.winner else 'has'} {outcome(battle)}"


def _went(battle: Battle) -> str:
    return f"{'went to' if battle.winner else 'had'} {outcome(battle)}"


def _ended(end: Ended | None) -> str:
    if end is None:
        return "was unfinished"
    return f"went to {titled(end.winner)}" if end.winner else "was a draw"
