"""Arguments and options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rulechart.events.errors import InputError, quoted

GameArgument = Annotated[
    str, Argument(metavar="GAME", help="A game's name, a .rules file, or your game in Python.")
]
OwnGame = Annotated[
    str | None, Option("--game", metavar="PATH", help="Your own game, if the file is of one.")
]
RulesSource = Annotated[
    str, Option("--rules", metavar="RULES", help="default, printed, or a rules file.")
]
Sets = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one ruling or number. Repeat for more."),
]
Amend = Annotated[
    list[str] | None,
    Option("--amend", metavar="FILE", help="Apply an amendment to the rulebook. Repeat for more."),
]
Seed = Annotated[
    int | None,
    Option("--seed", metavar="N", min=0, max=2**53, help="The same seed gives the same result."),
]
Players = Annotated[
    str | None,
    Option("--players", metavar="N|SEAT,SEAT...", help="How many play, or which seats do."),
]
Bots = Annotated[
    str,
    Option("--bots", metavar="KIND[,KIND...]", help="random, greedy or search; or one per seat."),
]
Engine = Annotated[str, Option("--engine", metavar="fast|reference", help="Which runner to use.")]
AsSeat = Annotated[
    str | None, Option("--as", metavar="SEAT", help="Show only what this seat could know.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Force = Annotated[bool, Option("--force", help="Replace files that already exist.")]
Jobs = Annotated[
    int | None,
    Option("--jobs", metavar="N", min=1, max=1024, help="Processes. All cores, by default."),
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
]
Budget = Annotated[
    float | None,
    Option("--budget", metavar="SECONDS", min=0.1, max=10**6, help="The longest it may take."),
]
Html = Annotated[Path | None, Option("--html", metavar="FILE", help="Write a report page.")]


def players_of(text: str | None) -> int | tuple[str, ...] | None:
    """What `--players` says: a number, or the names of seats with commas between them."""
    if text is None:
        return None
    try:
        return int(text)
    except ValueError:
        seats = tuple(filter(None, map(str.strip, text.split(","))))
    if not seats:
        raise InputError(f"--players takes a number or the names of seats, not {quoted(text)}")
    return seats
