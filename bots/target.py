"""Searching one key for the value that brings a measure to a target, such as even chances."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from rulechart.bots.compared_rules import Grid, Sweeps, charts_for, sweeps_in
from rulechart.bots.simulation import Confirmation, Setup, Simulation, run_simulation
from rulechart.events.errors import InputError, quoted
from rulechart.model.chart.chart import Chart

_TARGET = re.compile(r"(.+?)(?:\s+wins?)?(?:\s+is\s|\s*=|\s)\s*(-?\d+(?:[.,]\d+)?)\s*(%?)", re.I)
_FIRST_TRIED = 5


def search_for(
    target: str,
    chart: Chart,
    sweep: Sweeps | None,
    setup: Setup,
    progress: Callable[[float], None] | None = None,
) -> Simulation:
    """Every value is tried on the same seeds. The nearest is then tried on the games after those,
    since the best of several tries is flattered by its luck."""
    if len(sweeps := sweeps_in(sweep)) != 1:
        raise InputError("a target needs one key to search, as in --sweep KEY=1..20", "--target")
    key, values = sweeps[0]
    if not isinstance(values, range) or not values:
        values = [*Grid(sweeps).values[key].values()]
    measure, wanted = _read(target, chart, setup)
    tried: dict[int, Simulation] = {}

    def play(at: int, setup: Setup) -> Simulation:
        return run_simulation(charts_for(chart, None, Grid((key, [values[at]]))), setup, Grid())

    def misses() -> dict[int, float]:
        found = {at: each.figures.measure(measure) for at, each in sorted(tried.items())}
        return {at: each.value - wanted for at, each in found.items() if each.count}

    due, is_stopped = _spread(values), False
    while due and not is_stopped:
        at = due.pop(0)
        tried[at] = play(at, replace(setup, logs=None))
        is_stopped = tried[at].interrupted
        due = due or [each for each in _between(misses()) if each not in tried]
        if progress is not None:
            progress(len(tried) / (len(tried) + len(due) + 2))
    runs, confirmed = [tried[at] for at in sorted(tried)], None
    if not is_stopped and (missed := misses()):
        nearest = min(missed, key=lambda at: abs(missed[at]))
        fresh = play(nearest, replace(setup, first=setup.first + setup.games))
        is_stopped, found = fresh.interrupted, fresh.figures
        confirmed = Confirmation(measure, wanted, found.label, found.measure(measure))
    return replace(
        runs[0],
        arms=[each.figures for each in runs],
        seconds=sum(each.seconds for each in runs),
        grid=Grid((key, [values[at] for at in sorted(tried)])),
        interrupted=is_stopped,
        target=confirmed,
    )


def _read(target: str, chart: Chart, setup: Setup) -> tuple[str, float]:
    if not (found := _TARGET.fullmatch(" ".join(target.split()[:20]))):
        example = 'a measure and a number, as in "good wins 50%" or "turns 12"'
        raise InputError(f"write {example}, not {quoted(target)}", "--target")
    one = Setup(games=1, players=setup.players, bots="random", jobs=1)
    trial = run_simulation({"": chart}, one, Grid())
    measure, number = trial.measure_named(found[1]), float(found[2].replace(",", "."))
    if not trial.figures.is_rate(measure):
        if found[3]:
            raise InputError(f"{measure} is an average, so leave out the %", "--target")
        return measure, number
    if not found[3] or not 0 <= number <= 100:
        raise InputError("a share of the games goes from 0% to 100%, with its %", "--target")
    return measure, number / 100


def _spread(values: Sequence[object]) -> list[int]:
    """A list is tried whole. A range is tried at its ends, and evenly between them."""
    if not isinstance(values, range):
        return [*range(len(values))]
    return sorted({n * (len(values) - 1) // (_FIRST_TRIED - 1) for n in range(_FIRST_TRIED)})


def _between(misses: dict[int, float]) -> list[int]:
    """Halfway across where the target is crossed; if it never is, on each side of the nearest."""
    crossed = [(a, b) for a, b in pairwise(misses) if misses[a] * misses[b] <= 0]
    if crossed:
        return [sum(min(crossed, key=lambda pair: min(abs(misses[at]) for at in pair))) // 2]
    nearest = min(misses, key=lambda at: abs(misses[at]), default=None)
    beside = [pair for pair in pairwise(misses) if nearest in pair]
    return [sum(pair) // 2 for pair in beside] if len(beside) == 2 else []
