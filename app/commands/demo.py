"""`rulechart demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rulechart.commands import options
from rulechart.commands.output import say


def command(
    out: Annotated[Path, Option(metavar="DIR", help="Where the files go.")] = Path(
        "rulechart-demo"
    ),
    force: options.Force = False,
) -> None:
    """Play, replay, draw, check and regression-test the shipped games."""
    from rulechart.tour import tour

    for line in tour(out, force=force):
        say(line)
