"""`rulechart replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rulechart.commands import options
from rulechart.commands.output import FOUND, say, say_json, warn
from rulechart.events.errors import InputError, Problem


def command(
    file: Annotated[Path, Argument(metavar="FILE", help="A log, or a game in notation.")],
    seat: options.AsSeat = None,
    until: Annotated[
        int | None, Option(metavar="SEQ", min=0, help="Stop after this event.")
    ] = None,
    notation: Annotated[bool, Option("--notation", help="Print the game as notation.")] = False,
    log: Annotated[Path | None, Option(metavar="FILE", help="Write the game as a log.")] = None,
    keep_going: Annotated[
        bool, Option("--keep-going", help="Mend each illegal line of the notes, and play on.")
    ] = False,
    as_json: options.AsJson = False,
    engine: options.Engine = "reference",
    game: options.OwnGame = None,
    force: options.Force = False,
) -> None:
    """Check a game against its rules, and tell it."""
    from rulechart.replays.opening import games_at, open_record
    from rulechart.replays.replay import as_stored, replay_record

    if log is not None and seat is not None:
        raise InputError("a log holds every secret, so --log cannot go with --as")
    names = games_at(file, game) if log is None and until is None else [str(file)]
    problems, has_faults = list[Problem](), False
    for name in names:
        try:
            record = open_record(name, game, keep_going=keep_going)
        except InputError as error:
            if not names[1:]:
                raise
            problems += error.problems
            continue
        replay = as_stored(replay_record(record, engine))
        if until is not None:
            replay = replay.until(until, seat)
        if log is not None:
            replay.record.save(log, overwrite=force)
        written = replay.notation(seat) if notation else None
        if as_json:
            say_json(replay.report(seat) | ({"notation": written} if written else {}))
        else:
            gap = "\n" * (name != names[0])
            say(gap + (written.rstrip() if written else replay.story(seat)))
        for warning in replay.warnings:
            warn(f"warning: {warning}")
        for fault in replay.faults:
            warn(fault)
        has_faults |= bool(replay.faults)
    if problems:
        raise InputError.of(problems)
    if has_faults:
        raise Exit(FOUND)
