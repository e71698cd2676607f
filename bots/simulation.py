"""Many games by bots, under one rule set or several."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from rulechart.bots.compared_rules import Grid
from rulechart.bots.figures import Figures, Shift, edits_between, plain, shifts
from rulechart.bots.intervals import Estimate
from rulechart.bots.kinds import kinds_for
from rulechart.bots.match import NATIVE, machine_for
from rulechart.bots.series import Arm, Series, log_path, play_series
from rulechart.bots.tally import DRAW, UNFINISHED, Pairs, Tally, payoff_of
from rulechart.events.errors import InputError, quoted, suggest
from rulechart.events.files import make_folder, refuse_to_overwrite, write_file
from rulechart.events.header import Seat
from rulechart.model.chart.chart import Chart
from rulechart.model.editions.catalog import portable
from rulechart.model.runners.engines import ENGINES
from rulechart.model.runners.native import BATCH
from rulechart.model.runners.native.loading import why_not
from rulechart.workers.batches import cores, run_batches

LARGEST_BATCH = 200
FEWEST_FOR_A_POOL = 300
"""Fewer games are over before other processes could start, unless a bot searches."""
FEWEST_TO_COMPILE = 25
"""Python has played fewer before they could be compiled."""
FEWEST_FOR_A_NATIVE_POOL = 20_000


class Confirmation(msgspec.Struct, frozen=True):
    """The `value` of a key that came nearest to what was `wanted`, and its `fresh` games."""

    measure: str
    wanted: float
    value: str
    fresh: Estimate

    @property
    def is_met(self) -> bool:
        return self.fresh.count > 1 and self.fresh.low <= self.wanted <= self.fresh.high


class Simulation(msgspec.Struct, dict=True):
    """`arms` has one entry; or the rules and their baseline; or one for each cell of `grid`."""

    arms: list[Figures]
    seed: int
    bots: tuple[str, ...]
    seconds: float
    shifts: list[Shift] | None
    grid: Grid
    interrupted: bool
    target: Confirmation | None = None

    @property
    def swept(self) -> str:
        return " / ".join(self.grid.keys)

    @property
    def edits(self) -> list[str]:
        """How the rules differ from the default ones, apart from what is swept."""
        first, *others = self.arms if self.swept else self.arms[:1]
        return [edit for edit in first.edits if all(edit in arm.edits for arm in others)]

    @property
    def tested(self) -> list[str]:
        """In a comparison, how the rules differ from their baseline."""
        return edits_between(self.arms[1].chart, self.arms[0].chart)

    @cached_property
    def figures(self) -> Figures:
        """The first rule set's; for a sweep, those of all its games together."""
        if not self.swept:
            return self.arms[0]
        whole = Tally()
        for arm in self.arms:
            whole.add(arm.tally)
        return Figures("", self.arms[0].chart, whole)

    @property
    def differs(self) -> bool:
        """Whether the two rule sets differ by more than noise."""
        return any(shift.is_real for shift in self.shifts or ())

    @property
    def at_random(self) -> bool:
        """Whether some bot only moved at random, as a greedy one does with no strategy."""
        has_strategy = self.arms[0].chart.game.greedy is not None
        return "random" in self.bots or ("greedy" in self.bots and not has_strategy)

    def measure_named(self, typed: str | None) -> str:
        """`payoff` alone is the first seat's."""
        figures = self.figures
        if typed is None and self.target is not None:
            return self.target.measure
        if typed is None:
            return next(iter(figures.measures), "")
        seats = dict.fromkeys([*figures.seats, *figures.chart.seats_on_offer])
        winners, payoffs = figures.chart.game.sides or seats, [payoff_of(seat) for seat in seats]
        names = (*figures.measures, *winners, *payoffs, DRAW, UNFINISHED)
        known = {"payoff": payoffs[0]} | {_spelt(name): name for name in reversed(names)}
        if _spelt(typed) not in known:
            raise InputError(f"no measure {quoted(typed)}{suggest(typed, sorted(known))}")
        return known[_spelt(typed)]

    def report(self) -> dict[str, Any]:
        """What `simulate --json` prints."""
        report = {"game": self.arms[0].chart.game.name, **self.figures.report()}
        report |= {"edits": self.edits, "at_random": self.at_random}
        report |= {"seed": self.seed, "bots": list(self.bots), "seconds": round(self.seconds, 3)}
        if self.shifts is not None:
            compared = {
                "differs": self.differs,
                "tested": self.tested,
                "changes": plain(self.shifts),
            }
            report["against"] = {"rules": self.arms[1].label, **compared, **self.arms[1].report()}
        if self.swept:
            values = [
                {"value": arm.label, "set": cell, **arm.report()}
                for arm, cell in zip(self.arms, self.grid.cells, strict=True)
            ]
            report["sweep"] = {"key": self.swept, "keys": list(self.grid.keys), "values": values}
        if self.target is not None:
            report["target"] = {**plain(self.target), "met": self.target.is_met}
        return report | {"interrupted": self.interrupted}


def _spelt(measure: str) -> str:
    return " ".join(measure.strip("() ").lower().replace("_", " ").replace("-", " ").split())


class Setup(msgspec.Struct, frozen=True, kw_only=True):
    """Everything but the rules. `against_seed` gives a baseline other seeds, unpaired."""

    games: int
    seed: int = 0
    first: int = 1
    players: int | Sequence[str] | None = None
    bots: str | Sequence[str] = "greedy"
    against_seed: int | None = None
    logs: str | Path | None = None
    overwrite: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    engine: str | None = None


def run_simulation(
    charts: Mapping[str, Chart],
    setup: Setup,
    grid: Grid,
    *,
    progress: Callable[[float], None] | None = None,
) -> Simulation:
    """Two charts with nothing swept are compared, the second as the baseline."""
    if setup.games < 1:
        raise InputError(f"games must be 1 or more, not {setup.games}")
    began, series = time.perf_counter(), _whole_series(charts, setup, grid)
    work = setup.games * len(charts) * (FEWEST_FOR_A_POOL if "search" in series.bots else 1)
    # Compiled once here, the first rules are in the cache for every worker.
    first, logs = next(iter(charts.values())), setup.logs is not None
    is_native = series.engine == NATIVE and machine_for(first, series.bots, logs=logs) is not None
    is_quick = is_native and not logs
    fewest = FEWEST_FOR_A_NATIVE_POOL if is_quick else FEWEST_FOR_A_POOL
    jobs = setup.jobs or (cores() if work >= fewest else 1)
    if jobs > 1 or series.remote:
        series = msgspec.structs.replace(series, game=portable(first.game))
    tallies, pairs, interrupted = [Tally() for _ in charts], Pairs(), False
    batches = _batches(series, jobs, is_quick=is_quick)
    try:
        with closing(
            run_batches(play_series, batches, jobs=jobs, scheduler=setup.scheduler)
        ) as done:
            for played in done:
                for file, log in played.logs.items():
                    write_file(Path(file), log)
                for tally, more in zip(tallies, played.tallies, strict=True):
                    tally.add(more)
                pairs.add(played.pairs)
                if progress is not None:
                    progress(tallies[0].games / setup.games)
    except KeyboardInterrupt:
        interrupted = True
    arms = [Figures(*named, tally) for named, tally in zip(charts.items(), tallies, strict=True)]
    compared = shifts(arms[0], arms[1], pairs) if series.is_paired else None
    seconds = time.perf_counter() - began
    return Simulation(arms, setup.seed, series.bots, seconds, compared, grid, interrupted)


def _whole_series(charts: Mapping[str, Chart], setup: Setup, grid: Grid) -> Series:
    chart, is_paired = next(iter(charts.values())), len(charts) == 2 and not grid.keys
    seatings = _seatings(chart, setup)
    bots = kinds_for(setup.bots, seatings[0])
    arms = []
    for at, each in enumerate(charts.values()):
        for seats in seatings:
            each.seats(seats)
        seed = (
            setup.against_seed
            if is_paired and at and setup.against_seed is not None
            else setup.seed
        )
        below = grid.folder(grid.cells[at]) if grid.keys else "against" if at else ""
        folder = "" if setup.logs is None else str(Path(setup.logs, below))
        arms.append(Arm(each.header([Seat(seat, "") for seat in seatings[0]]), seed, folder))
    last = setup.first + setup.games - 1
    for arm in arms if setup.logs is not None else ():
        make_folder(Path(arm.folder))
        for number in () if setup.overwrite else range(setup.first, last + 1):
            if os.path.lexists(path := log_path(arm, number)):
                raise refuse_to_overwrite(path)
    bots = bots[:1] if len(set(bots)) == 1 else bots
    how = is_paired, setup.scheduler is not None, _engine(chart, setup)
    return Series(chart.game, tuple(arms), seatings, bots, setup.first, last, *how)


def _engine(chart: Chart, setup: Setup) -> str:
    """Each gives the same games."""
    if setup.engine is None:
        return NATIVE if setup.games >= FEWEST_TO_COMPILE else "fast"
    if setup.engine not in (known := (NATIVE, *ENGINES)):
        raise InputError(f"no engine {quoted(setup.engine)}{suggest(setup.engine, known)}")
    if setup.engine == NATIVE and (cause := why_not(chart)):
        raise InputError(f"the native engine cannot be used: {cause}")
    return setup.engine


def _seatings(chart: Chart, setup: Setup) -> tuple[tuple[str, ...], ...]:
    """Each number of players in turn, unless one is given or a list of bots implies it."""
    listed = len(setup.bots.split(",") if isinstance(setup.bots, str) else setup.bots)
    if setup.players is not None:
        return (chart.seats(setup.players),)
    counts = [listed] if listed > 1 and listed in chart.player_counts else chart.player_counts
    return tuple(chart.seats(count) for count in counts)


def _batches(series: Series, jobs: int, *, is_quick: bool) -> Iterator[Series]:
    """They shrink towards the end, so that no worker is left with a long one.

    Native ones start small and grow, in case most of their games are handed back.
    """
    first, most = series.first, 1 if "search" in series.bots else LARGEST_BATCH
    while first <= series.last:
        size = min(most, max(10, (series.last - first) // (4 * jobs)))
        if is_quick:
            share = (series.last - first) // (2 * jobs) if jobs > 1 else series.last
            size = min(
                BATCH * len(series.seatings), max(most, min(share, 8 * (first - series.first)))
            )
        last = min(first + size - 1, series.last)
        yield msgspec.structs.replace(series, first=first, last=last)
        first = last + 1
