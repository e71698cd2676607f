"""Carrying a game that stopped fitting to an end, with seeded chance and bots."""

from collections.abc import Callable
from zlib import crc32

import msgspec
from msgspec.structs import replace

from rulechart.events.header import Fork
from rulechart.events.log import Log
from rulechart.model.runners.luck import derive_seed
from rulechart.model.runners.run import Players, Run
from rulechart.replays.record import Record
from rulechart.replays.regress.judge import Trial
from rulechart.replays.regress.verdict import PlayedOn


class StandIns(msgspec.Struct, frozen=True):
    """Who plays on. `seat` is given a run, `bots` and a seed, as `bots.match.seat_bots` is."""

    seat: Callable[[Run, str, int], Players]
    bots: str = "greedy"
    seed: int = 0


def play_on(trial: Trial, stand_ins: StandIns) -> Trial:
    """The trial with its game played out. Each logged answer that still fits is kept."""
    script, old, new = trial.script, trial.old, trial.new
    if trial.verdict.whole or script is None or old is None or new is None:
        return trial
    run, parted = script.run, len(script.run.events)
    # The luck depends on the game, not on its file's name or its place in the folder.
    seed = derive_seed(stand_ins.seed, crc32(msgspec.json.encode(old.log.events)))
    players = stand_ins.seat(run, stand_ins.bots, seed)
    while (prompt := run.prompt) is not None:
        misfit = script.play()
        if misfit is not None and misfit.event is not None:
            script.give_up(misfit.event)
        elif (prompt := run.prompt) is not None:
            # A ruling that is now open was settled when this game was played.
            settled = old.chart.rules.values.get(prompt.ruling)
            if isinstance(settled, str) and settled in prompt.options:
                run.answer(settled)
            else:
                run.answer(prompt.options[players[prompt.who](run, prompt.options) or 0])
    end = run.result
    played = PlayedOn(
        end.winner if end else None, bool(end), run.table.turn, script.kept, script.answers
    )
    note = f"Played on by {stand_ins.bots} bots and seeded chance after event {parted}."
    shared = trial.verdict.cause.seq - 1 if trial.verdict.cause else 0
    header = replace(
        new.log.header,
        forked_from=Fork(old.log.file, shared),
        note=f"{old.log.header.note} {note}".strip(),
    )
    carried = Record(new.chart, Log(header, run.events))
    return replace(trial, verdict=replace(trial.verdict, played_on=played), new=carried)
