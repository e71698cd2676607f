"""One game played by bots."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulechart.bots.kinds import kinds_for, make_bot
from rulechart.events.header import Header, Seat
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import dice, uniform
from rulechart.model.runners.native.ahead import note_played, scribe_for
from rulechart.model.runners.native.loading import machine_of, scribe_of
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


def machine_for(chart: Chart, kinds: Sequence[str], *, logs: bool = False) -> "Machine | None":
    """One that plays whole games. The search bot plays in Python, and only its trials do not."""
    return None if "search" in kinds else scribe_of(chart) if logs else machine_of(chart)


def play_run(
    chart: Chart,
    seed: int,
    players: int | Sequence[str] | None = None,
    bots: str | Sequence[str] = "greedy",
    engine: str | None = "fast",
) -> Run:
    """With no `engine`, native code takes over once enough games have been played."""
    run = start_run(chart, players, engine="fast" if engine is None or engine == NATIVE else engine)
    kinds = kinds_for(bots, run.seats)
    if engine in (NATIVE, None) and "search" not in kinds and type(seed) is int:
        scribe = scribe_of(chart) if engine else scribe_for(run)
        if scribe and (lead := scribe.played(run, kinds, seed)):
            lead.give_to(run)
            return run
    run.play(seat_bots(run, bots, seed))
    if engine is None:
        note_played(chart, len(run.events))
    return run


def header_of(
    chart: Chart, seats: tuple[str, ...], bots: str | Sequence[str], seed: int | None
) -> Header:
    pairs = zip(seats, kinds_for(bots, seats), strict=True)
    return chart.header([Seat(seat, f"{kind} bot") for seat, kind in pairs], seed=seed)


def record_of(run: Run, bots: str | Sequence[str], seed: int | None) -> Record:
    return Record(run.chart, Log(header_of(run.chart, run.seats, bots, seed), run.events))


def play_game(
    chart: Chart,
    seed: int,
    players: int | Sequence[str] | None = None,
    bots: str | Sequence[str] = "greedy",
    engine: str | None = None,
) -> Record:
    return record_of(play_run(chart, seed, players, bots, engine), bots, seed)
