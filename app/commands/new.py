"""`rulechart new`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from rulechart.commands.output import say
from rulechart.events.shell import shell_line


def command(
    name: Annotated[Path, Argument(metavar="NAME", help="The game's name, and its new folder.")],
) -> None:
    """Write a small working game to grow your own from."""
    from rulechart.scaffold import write_game

    for file in write_game(name):
        say(f"Wrote {file}")
    folder = shell_line(name)
    say(f"\nTry it:\n  rulechart play {folder}\n  rulechart check {folder}\n  pytest {folder}")
