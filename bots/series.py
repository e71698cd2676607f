"""Playing a stretch of numbered games: the part of `simulate` that a worker does."""

from pathlib import Path

import msgspec

from rulechart.bots.match import play_run, record_of
from rulechart.bots.tally import Pairs, Tally
from rulechart.events.files import write_file
from rulechart.events.header import Header
from rulechart.model.editions.catalog import Named, load_game
from rulechart.model.runners.luck import derive_seed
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


class Played(msgspec.Struct):
    tallies: list[Tally]
    pairs: Pairs
    logs: dict[str, bytes] = {}


def game_seed(seed: int, number: int) -> int:
    """What `play --seed` takes to play this one game again."""
    return derive_seed(seed, "game", number)


def log_path(arm: Arm, number: int) -> Path:
    return Path(arm.folder, f"{arm.rules.game}-{number:06}.jsonl")


def play_series(series: Series) -> Played:
    game = load_game(series.game)
    charts = [chart_for(arm.rules, "", game) for arm in series.arms]
    played = Played([Tally() for _ in charts], Pairs())
    for number in range(series.first, series.last + 1):
        seats, runs = series.seatings[(number - 1) % len(series.seatings)], []
        for arm, chart, tally in zip(series.arms, charts, played.tallies, strict=True):
            seed = game_seed(arm.seed, number)
            runs.append(run := play_run(chart, seed, seats, series.bots))
            tally.note(run)
            if arm.folder:
                log = record_of(run, series.bots, seed).log.encode()
                if series.remote:
                    played.logs[str(log_path(arm, number))] = log
                else:
                    write_file(log_path(arm, number), log)
        if series.is_paired:
            played.pairs.note(*runs)
    return played
