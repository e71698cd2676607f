"""`rulechart replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rulechart.commands import options
from rulechart.commands.output import FOUND, say, say_json, warn


def command(
    file: Annotated[Path, Argument(metavar="FILE", help="A log, or a game in notation.")],
    seat: options.AsSeat = None,
    until: Annotated[
        int | None, Option(metavar="SEQ", min=0, help="Stop after this event.")
    ] = None,
    as_json: options.AsJson = False,
    engine: options.Engine = "reference",
    game: options.OwnGame = None,
) -> None:
    """Check a game against its rules, and tell it."""
    from rulechart.replays.record import open_record
    from rulechart.replays.replay import replay_record

    replay = replay_record(open_record(file, game), engine)
    if until is not None:
        replay = replay.until(until, seat)
    if as_json:
        say_json(replay.report(seat))
    else:
        say(replay.story(seat))
    for warning in replay.warnings:
        warn(f"warning: {warning}")
    if replay.disagreement is not None:
        warn(replay.disagreement)
        raise Exit(FOUND)
