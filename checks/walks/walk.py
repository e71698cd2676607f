"""A game as the search plays it: a run, and every answer that was given in it."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from rulechart.checks.walks.audit import Audit
from rulechart.checks.walks.effort import Effort
from rulechart.events import limits
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.runners.crash import RuleCrash
from rulechart.model.runners.fast import StrictRun
from rulechart.model.runners.run import Player, Run

Seats = tuple[str, ...]
Pick = Callable[["Walk", Sequence[str]], int | None]
"""Gives an option's index, or None to stop."""

SAVED_EVERY = 12


def with_values(chart: Chart, **values: str | int) -> Chart:
    return chart_of(chart.game, replace(chart.rules, values={**chart.rules.values, **values}))


def unlimited(chart: Chart) -> Chart:
    """The chart without its turn limit, which would hide every trap."""
    return with_values(chart, turn_limit=limits.TURNS)


def options_of(run: Run) -> Sequence[str]:
    """The different ways on: answers, or the transitions that compete in a conflict."""
    if run.halted is not None:
        return run.halted.competing
    prompt = run.prompt
    return () if prompt is None else list(dict.fromkeys(prompt.options))


def after(run: Run, option: str) -> Run | None:
    """A copy that has taken one of the ways on, or None if the game's code fails there."""
    other = run.copy()
    try:
        if other.halted is None:
            other.answer(option)
        else:
            other.overrule(option)
    except Exception:
        return None
    return other


class Walk:
    """Its answers alone are enough to play it again. A conflict is one more question.

    `watch` sees each position once, and stops play by returning True. `who` is being asked, if
    anyone is. `marks` holds the length of the run's trail at each answer. `looped` is how many
    answers had been given when this very position last stood, if it has and the walk `minds_loops`.
    `first` is how many of its answers it took over from another walk. `manner` is the way that it
    is being played, for whoever would play on alike.
    """

    def __init__(self, chart: Chart, seats: Seats, effort: Effort, run: Run | None = None) -> None:
        self.chart = chart
        self.effort = effort
        self.run = run or StrictRun(chart, seats)
        self.first = 0
        self.manner: Pick | None = None
        self.minds_loops = True
        self.answers: list[str] = []
        self.marks: list[int] = []
        self.who = ""
        self.crash: RuleCrash | None = None
        self.looped: int | None = None
        self.watch: Callable[[Walk], object] | None = None
        self._audit = Audit(chart, run.table.copy() if run else chart.table(seats))
        self._positions: list[int | None] = []
        self._seen: dict[int | None, int] = {}
        self._saved: list[tuple[int, Run]] = []
        self._watched = -1

    @property
    def over(self) -> bool:
        return self.crash is not None or not options_of(self.run)

    @property
    def audit(self) -> Audit:
        self._audit.catch_up(self.run.events, is_ruled_on=self.who == REFEREE)
        return self._audit

    def loop(self) -> list[str]:
        """The transitions taken since this position last stood."""
        return [] if self.looped is None else self.run.trail[self.marks[self.looped] :]

    def rewound(self, count: int, effort: Effort) -> "Walk":
        """An unwatched walk that has had the first so many answers. Its log may lack the start."""
        saved = [each for each in self._saved if each[0] <= count]
        at, run = saved[-1] if saved else (0, None)
        other = Walk(self.chart, self.run.seats, effort, run and run.copy())
        if run is not None:
            other.run.trail = self.run.trail[: self.marks[at] if self.marks[at:] else None]
        other.answers, other.marks = self.answers[:at], self.marks[:at]
        other.follow(self.answers[at:count])
        other.first, other._saved, other._positions = count, saved, self._positions[:count]
        other._seen = {position: at for at, position in enumerate(other._positions)}
        return other

    def shelve(self) -> None:
        """Let go of all that `rewound` has no need of."""
        self.run.events, self._seen, self.watch = [], {}, None

    def play(self, pick: Pick) -> None:
        """Play on until `pick` or `watch` says stop, or nothing can follow."""
        run, before = self.run, len(self.answers)
        players = {who: self._player(who, pick) for who in (*run.seats, CHANCE, REFEREE)}
        try:
            while self.crash is None:
                run.play(players)
                if run.halted is None or not run.halted.competing:
                    break
                if self._player("", pick)(run, run.halted.competing) is None:
                    break
                run.overrule(self.answers[-1])
            if run.over and self.crash is None:
                self._look("")
        except Exception as error:
            self.crash = error if isinstance(error, RuleCrash) else RuleCrash.at(run.state, error)
            self.who, self.looped = "", None
            if self.watch is not None:
                self.watch(self)
        # Watching a move costs as much as making it, and so does looking for a loop.
        cost = 2 + self.minds_loops if self.watch else 1
        self.effort.spend((len(self.answers) - before + 5) * cost)

    def follow(self, answers: Sequence[str]) -> bool:
        """Give these answers in order. False if play stops short of the last."""
        first = len(self.answers)

        def pick(walk: Walk, options: Sequence[str]) -> int | None:
            at = len(self.answers) - first
            fits = at < len(answers) and answers[at] in options
            return options.index(answers[at]) if fits else None

        self.play(pick)
        return len(self.answers) - first == len(answers)

    def _player(self, who: str, pick: Pick) -> Player:
        def ask(run: Run, options: Sequence[str]) -> int | None:
            index = None if self._look(who) else pick(self, options)
            if index is not None:
                self.answers.append(options[index])
                self.marks.append(len(run.trail))
            return index

        return ask

    def _look(self, who: str) -> object:
        self.who, count = who, len(self.answers)
        if self.watch is None or count == self._watched:
            return False
        self._watched = count
        self._positions.append(key := hash(self.run.key()) if self.minds_loops else None)
        self.looped = self._seen.get(key) if who and key is not None else None
        self._seen[key] = count
        if who and count >= SAVED_EVERY + (self._saved[-1][0] if self._saved else 0):
            self._saved.append((count, self.run.copy()))
        return self.watch(self)
