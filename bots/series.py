"""Playing a stretch of numbered games: the part of `simulate` that a worker does."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from rulechart.bots.kinds import kinds_for
from rulechart.bots.match import NATIVE, header_of, machine_for, play_run
from rulechart.bots.native_games import NativeGames
from rulechart.bots.tally import Ending, Pairs, Seats, Tally, ending_of
from rulechart.events.event import Event
from rulechart.events.files import write_file
from rulechart.events.header import Header
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.editions.catalog import Named, load_game
from rulechart.model.runners.luck import derive_seeds
from rulechart.replays.opening import chart_for


class Arm(msgspec.Struct, frozen=True):
    """One rule set of a simulation, as a log's header holds it. `folder` is for its logs."""

    rules: Header
    seed: int
    folder: str = ""


class Series(msgspec.Struct, frozen=True):
    """Games `first` to `last`, under each arm. Logs are sent back if the worker is `remote`."""

    game: "Named"
    arms: tuple[Arm, ...]
    seatings: tuple[tuple[str, ...], ...]
    bots: tuple[str, ...]
    first: int
    last: int
    is_paired: bool = False
    remote: bool = False
    engine: str = "fast"


class Played(msgspec.Struct):
    tallies: list[Tally]
    pairs: Pairs
    logs: dict[str, bytes] = {}


def log_path(arm: Arm, number: int) -> Path:
    return Path(arm.folder, f"{arm.rules.game}-{number:06}.jsonl")


def play_series(series: Series) -> Played:
    game = load_game(series.game)
    charts = [chart_for(arm.rules, "", game) for arm in series.arms]
    played = Played([Tally() for _ in charts], Pairs())
    numbers, step = range(series.first, series.last + 1), len(series.seatings)
    for own in (numbers[at::step] for at in range(min(step, len(numbers)))):
        seats = series.seatings[(own[0] - 1) % step]
        arms = zip(series.arms, charts, played.tallies, strict=True)
        endings = [_play(series, *each, seats, own, played.logs) for each in arms]
        for pair in zip(*endings, strict=True) if series.is_paired else ():
            played.pairs.note(seats, *pair)
    return played


def _play(
    series: Series,
    arm: Arm,
    chart: Chart,
    tally: Tally,
    seats: Seats,
    numbers: range,
    logs: dict[str, bytes],
) -> list[Ending]:
    """The endings are listed only for a comparison. Python plays any game that is handed back."""
    seeds, bots = derive_seeds(f"{arm.seed}/game/", numbers), kinds_for(series.bots, seats)
    left, endings = [*range(len(seeds))], list[Ending]()

    def keep(at: int, lines: bytes = b"", events: Sequence[Event] = ()) -> None:
        log = Log(header_of(chart, seats, bots, seeds[at]), [*events]).encode() + lines
        if series.remote:
            logs[str(log_path(arm, numbers[at]))] = log
        else:
            write_file(log_path(arm, numbers[at]), log)

    if series.engine == NATIVE and (machine := machine_for(chart, bots, logs=bool(arm.folder))):
        games = machine.play(seats, bots, seeds, keep=keep)
        (native := NativeGames(machine, seats, games)).add_to(tally)
        left, endings = games.handed_back, [*native.endings()] if series.is_paired else []
    engine = "fast" if series.engine == NATIVE else series.engine
    for at in left:
        tally.note(run := play_run(chart, seeds[at], seats, bots, engine))
        endings[at:at] = [ending_of(run)] if series.is_paired else []
        if arm.folder:
            keep(at, events=run.events)
    return endings
