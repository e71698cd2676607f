"""From a game so far to each winner's chance, and how that is told."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct

from rulechart.bots.intervals import rate
from rulechart.bots.kinds import kinds_for
from rulechart.bots.odds.exact import exact_chances
from rulechart.bots.odds.horizon import ENDLESS, HALTS, NOBODY, UNTIL
from rulechart.bots.odds.sampling import sampled_results
from rulechart.events.errors import InputError, quoted, suggest
from rulechart.events.event import Battle, Outcome, titled
from rulechart.events.prose import counted
from rulechart.model.chart.view import seat_named
from rulechart.model.runners.run import Run
from rulechart.replays.fork import run_at
from rulechart.replays.record import Record

_OTHERS = {NOBODY: "no_winner", HALTS: "halted", ENDLESS: "endless"}
_PLAYS = {
    "random": "picks any legal move, each as likely",
    "greedy": "plays as the greedy bot does",
    "search": "plays as the search bot does",
}
LONGEST_FRACTION = 10**9


class Odds(Struct, frozen=True):
    """`chances` has each winner, and whatever else may come. They are exact if `games` is 0."""

    until: str
    turn: int
    chances: dict[str, Fraction]
    games: int
    bots: dict[str, str]
    assumed: list[str]

    @property
    def exact(self) -> bool:
        return not self.games

    @property
    def wins(self) -> dict[str, Fraction]:
        return {name: chance for name, chance in self.chances.items() if name not in _OTHERS}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """At 95%, where the chances were sampled."""
        found = {name: rate(int(p * self.games), self.games) for name, p in self.chances.items()}
        return {name: (each.low, each.high) for name, each in found.items() if self.games}

    def text(self) -> str:
        goal = {"battle": "the battle", "turn": f"turn {self.turn}", "end": "the game"}[self.until]
        how = "exactly" if self.exact else f"from {counted(self.games, 'game')} played on"
        lines = [f"To the end of {goal}, {how}:"]
        names = {n: titled(n if n in _OTHERS else f"{n} wins") for n in self.chances}
        for name, chance in self.chances.items():
            line = f"  {names[name]:<{max(map(len, names.values()))}}  {float(chance):6.1%}"
            if not self.exact:
                line += "  ({:.1%} to {:.1%}, at 95%)".format(*self.intervals[name])
            elif 1 < chance.denominator < LONGEST_FRACTION:
                line += f"  ({chance})"
            lines.append(line)
        return "\n".join([*lines, *self.assumed])

    def report(self) -> dict[str, Any]:
        """What `odds --json` prints."""
        return {
            "until": self.until,
            "exact": self.exact,
            "wins": {name: float(chance) for name, chance in self.wins.items()},
            **{key: float(self.chances.get(name, 0)) for name, key in _OTHERS.items()},
            "fractions": {name: str(p) for name, p in self.wins.items()} if self.exact else None,
            "intervals": None if self.exact else {n: [*self.intervals[n]] for n in self.wins},
            "games": self.games,
            "bots": self.bots,
            "assumed": self.assumed,
        }


def odds(
    record: Record,
    *,
    until: str,
    bots: str | Sequence[str],
    at: int | None,
    seat: str | None,
    games: int,
    seed: int,
    progress: Callable[[float], None] | None,
) -> Odds:
    if until not in UNTIL:
        raise InputError(f"odds cannot be worked out until {quoted(until)}{suggest(until, UNTIL)}")
    if games < 1:
        raise InputError(f"games must be 1 or more, not {games}")
    run, file = _position(record, at), record.log.file
    game = run.chart.game
    if until == "battle" and not any(issubclass(kind, Battle) for kind in game.events):
        raise InputError(f"{game.name} has no battles; ask until the turn or the end", file)
    seat = seat and seat_named(seat, run.seats)
    given = kinds_for(bots, run.seats)
    given = tuple("random" if k == "greedy" and game.greedy is None else k for k in given)
    kinds = dict(zip(run.seats, given, strict=True))
    chances = None if seat else exact_chances(run, kinds, until)
    games *= chances is None
    if chances is None:
        counts = Counter[str]()
        for result in sampled_results(run, given, until, games=games, seed=seed, seat=seat):
            counts[result] += 1
            if progress is not None:
                progress(counts.total() / games)
        chances = {result: Fraction(count, games) for result, count in counts.items()}
    winners = dict.fromkeys(game.sides or run.seats, Fraction(0))
    chances = winners | dict(sorted(chances.items(), key=lambda each: each[0] in _OTHERS))
    return Odds(until, run.table.turn, chances, games, kinds, [*_assumed(run, kinds, seat)])


def _position(record: Record, at: int | None) -> Run:
    if fault := next((each for each in record.faults if each.cause != "unmet"), None):
        raise InputError(fault.message, fault.file, fault.line)
    log = record.log
    run = run_at(record, len(log.events) if at is None else at)
    if run.prompt is None:
        state = "is over" if run.result else "has halted"
        raise InputError(f"this game {state}; give an earlier event with --at", log.file)
    return run


def _assumed(run: Run, kinds: dict[str, str], seat: str | None) -> Iterator[str]:
    if len({*kinds.values()}) == 1:
        yield f"Each seat {_PLAYS[kinds[run.seats[0]]]}."
    else:
        yield from (f"{titled(name)} {_PLAYS[kind]}." for name, kind in kinds.items())
    if any(key not in run.table.picks for key in run.chart.rules.open):
        yield "The referee picks any option of an open ruling, each as likely."
    guessed = sum(isinstance(event, Outcome) and event.inferred for event in run.events)
    if seat:
        yield f"All that {titled(seat)} cannot see is dealt afresh for each game."
    elif guessed:
        yield (
            f"The notes leave out {guessed:,} of the draws and rolls, which are taken as they were "
            "inferred. --as SEAT deals afresh what a seat cannot see."
        )
