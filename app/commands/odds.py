"""`rulechart odds`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rulechart.commands import options
from rulechart.commands.output import say, say_json
from rulechart.commands.progress import progress_bar


def command(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A position or an unfinished game: notation, or a log.")
    ],
    until: Annotated[
        str, Option("--until", metavar="battle|turn|end", help="How far to look.")
    ] = "end",
    at: Annotated[
        int | None, Option("--at", metavar="SEQ", min=0, help="Start after this event.")
    ] = None,
    bots: options.Bots = "greedy",
    seat: Annotated[
        str | None, Option("--as", metavar="SEAT", help="Go only by what this seat knows.")
    ] = None,
    games: Annotated[
        int, Option("--games", metavar="N", min=1, help="How many to play, if it must sample.")
    ] = 1000,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
    game: options.OwnGame = None,
) -> None:
    """Give each winner's chance from a position."""
    from rulechart import api

    with progress_bar("Playing on") as progress:
        found = api.odds(
            file,
            until=until,
            at=at,
            bots=bots,
            seat=seat,
            games=games,
            seed=seed or 0,
            game=game,
            progress=progress,
        )
    say_json(found.report()) if as_json else say(found.text())
