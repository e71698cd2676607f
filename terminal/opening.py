"""The three ways to sit down: at a new game, at a saved one, or at a fork of one."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from rulechart.bots.kinds import kinds_for, make_bot
from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.files import read_bytes
from rulechart.events.header import Fork, Position, Seat
from rulechart.events.log import LogWriter, looks_like_a_log
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.view import seat_named
from rulechart.model.editions.catalog import load_game
from rulechart.model.editions.loading import Changes, edits_of, revised
from rulechart.model.released.logs import early_picks, sequel_of
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Run
from rulechart.replays.fork import fork, run_at, unused_name
from rulechart.replays.opening import open_record, read_log
from rulechart.replays.regress.revision import under_todays
from rulechart.terminal.sitting import HUMAN, Sitting


class Seating(Struct, frozen=True):
    """Who plays, and where the log goes. A person's game is always logged."""

    humans: Sequence[str] = ()
    bots: str = "greedy"
    seed: int | None = None
    log: Path | None = None
    overwrite: bool = False
    engine: str = "reference"


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


def new_game(chart: Chart, players: int | Sequence[str] | None, seating: Seating) -> Sitting:
    run = start_run(chart, players, engine=seating.engine)
    return _sit(run, seating, None, None, Path(f"{chart.game.name}.jsonl"))


def forked_game(
    path: Path,
    seq: int | None,
    game: str | None,
    rules: str | None,
    sets: Changes,
    seating: Seating,
) -> Sitting:
    """`sets` go on top of the log's own rules, unless `rules` replaces those."""
    record = open_record(path, game)
    if seating.log is not None and seating.log.exists() and seating.log.samefile(path):
        raise InputError("a fork needs a log of its own; to carry this one on, use --resume", path)
    own = record.chart if game is None else under_todays(record.chart, load_game(game))
    chart = revised(own, rules, edits_of(sets))
    at = len(record.as_stored().log.events) if seq is None else seq
    run, start = fork(record, at, chart, seating.engine)
    sitting = _sit(run, seating, start, Fork(path.name, at), Path(f"{path.stem}-fork.jsonl"))
    sitting.picks = early_picks(record.until(at).log)
    return sitting


def resumed_game(path: Path, game: str | None, seating: Seating) -> Sitting:
    """The same people and bots carry on, unless `seating` names the people."""
    data = read_bytes(path, limits.LOG_BYTES)
    if not looks_like_a_log(data):
        raise InputError("only a log can be resumed; to play on from notes, use --from", path)
    record = read_log(data, str(path), game)
    header, events = record.log.header, record.log.events
    run = run_at(record, len(record.as_stored().log.events), seating.engine)
    kinds = {
        seat.name: seat.player.removesuffix(" bot") if seat.player.endswith(" bot") else HUMAN
        for seat in header.seats
    }
    if seating.humans:
        kinds = _kinds(run, seating)
    writer = LogWriter.reopen(path, data, torn=bool(record.log.warnings))
    if record.log.stored is not None:
        writer.recast = sequel_of(record.chart, record.log)
    sitting = Sitting(run, header, kinds, writer, len(events))
    sitting.picks = early_picks(record.log)
    return sitting


def _kinds(run: Run, seating: Seating) -> dict[str, str]:
    typed = [name for names in seating.humans for name in names.split(",")]
    everyone = "all" in typed and "all" not in run.seats
    humans = run.seats if everyone else [seat_named(name, run.seats) for name in typed]
    others = [seat for seat in run.seats if seat not in humans]
    listed = run.seats if seating.bots.count(",") + 1 == len(run.seats) else others
    bots = dict(zip(listed, kinds_for(seating.bots, listed), strict=True)) if others else {}
    for seat in others:
        make_bot(bots[seat], run.chart.game, seat, stream(0))  # Refuse a bad kind before any file.
    return {seat: HUMAN if seat in humans else bots[seat] for seat in run.seats}


def _sit(
    run: Run, seating: Seating, start: Position | None, source: Fork | None, default: Path
) -> Sitting:
    kinds = _kinds(run, seating)
    seats = [Seat(seat, kind if kind == HUMAN else f"{kind} bot") for seat, kind in kinds.items()]
    seed = fresh_seed() if seating.seed is None else seating.seed
    header = run.chart.header(seats, seed=seed, start=start, forked_from=source)
    writer = LogWriter.create(
        seating.log or unused_name(default), header, overwrite=seating.overwrite
    )
    return Sitting(run, header, kinds, writer)
