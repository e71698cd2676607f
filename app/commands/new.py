"""`rulechart new`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from rulechart.commands.output import say
from rulechart.events.shell import shell_line


def command(
    name: Annotated[
        Path,
        Argument(
            metavar="NAME", help="NAME.rules for a rulebook; a bare NAME for a folder of Python."
        ),
    ],
) -> None:
    """Write a small working game to grow your own from."""
    from rulechart.model.editions.catalog import is_rulebook
    from rulechart.scaffold import write_game, write_rulebook

    for file in [write_rulebook(name)] if is_rulebook(name) else write_game(name):
        say(f"Wrote {file}")
    game = shell_line(name)
    last = f"rulechart rules {game}" if is_rulebook(name) else f"pytest {game}"
    say(f"\nTry it:\n  rulechart play {game}\n  rulechart check {game}\n  {last}")
