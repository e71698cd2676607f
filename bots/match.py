"""One game played by bots."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulechart.bots.kinds import kinds_for, make_bot
from rulechart.events.header import Seat
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import dice, uniform
from rulechart.model.runners.native.loading import machine_of
from rulechart.model.runners.run import Player, Run
from rulechart.replays.record import Record

if TYPE_CHECKING:
    from rulechart.model.runners.native.machine import Machine

NATIVE = "native"


def seat_bots(run: Run, bots: str | Sequence[str], seed: int) -> dict[str, Player]:
    """Bots for every seat, with chance and a referee. Each has its own stream of luck."""
    game = run.chart.game
    players = {who: uniform(dice(game, seed, who).random) for who in (CHANCE, REFEREE)}
    for seat, kind in zip(run.seats, kinds_for(bots, run.seats), strict=True):
        players[seat] = make_bot(kind, game, seat, dice(game, seed, "seat", seat).random)
    return players


def machine_for(chart: Chart, kinds: Sequence[str]) -> "Machine | None":
    """One that plays whole games. The search bot plays in Python, and only its trials do not."""
    return None if "search" in kinds else machine_of(chart)


def play_run(
    chart: Chart,
    seed: int,
    players: int | Sequence[str] | None = None,
    bots: str | Sequence[str] = "greedy",
    engine: str = "fast",
) -> Run:
    """The native runner keeps no log, so Python makes that from its answers."""
    run = start_run(chart, players, engine="fast" if engine == NATIVE else engine)
    playing = seat_bots(run, bots, seed)
    if engine == NATIVE and (machine := machine_for(chart, kinds := kinds_for(bots, run.seats))):
        games = machine.play(run.seats, kinds, [seed])
        if not games.handed_back:
            answers = iter(games.answers)
            playing = dict.fromkeys(playing, lambda run, options: next(answers))
    run.play(playing)
    return run


def record_of(run: Run, bots: str | Sequence[str], seed: int | None) -> Record:
    kinds = kinds_for(bots, run.seats)
    seats = [Seat(seat, f"{kind} bot") for seat, kind in zip(run.seats, kinds, strict=True)]
    return Record(run.chart, Log(run.chart.header(seats, seed=seed), run.events))


def play_game(
    chart: Chart,
    seed: int,
    players: int | Sequence[str] | None = None,
    bots: str | Sequence[str] = "greedy",
    engine: str = "fast",
) -> Record:
    return record_of(play_run(chart, seed, players, bots, engine), bots, seed)
