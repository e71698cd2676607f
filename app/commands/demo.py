"""`rulechart demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rulechart.commands.output import say


def command(
    out: Annotated[Path, Option(metavar="DIR", help="Where the files go.")] = Path(
        "rulechart-demo"
    ),
) -> None:
    """Play, replay, draw, check and regression-test the shipped games."""
    from rulechart.tour import tour

    for line in tour(out):
        say(line)
