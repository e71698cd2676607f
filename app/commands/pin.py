"""`rulechart pin`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rulechart.commands import options
from rulechart.commands.output import say, say_json
from rulechart.commands.progress import progress_bar


def command(
    game: Annotated[str, Argument(metavar="GAME", help="A game's name, or a .rules file.")],
    out: Annotated[Path, Option("--out", metavar="DIR", help="The folder for the games.")],
    rules: options.RulesSource = "default",
    sets: options.Sets = None,
    amend: options.Amend = None,
    games: Annotated[
        int, Option("--games", metavar="N", min=1, max=1000, help="How many to try on a mutant.")
    ] = 100,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
    force: options.Force = False,
) -> None:
    """Write a few games that pin every rule, for regress."""
    from rulechart import api
    from rulechart.model.editions.loading import load

    chart = load(game, rules, sets or (), amend=amend or ())
    with progress_bar("Pinning") as progress:
        pins = api.pin(
            chart, out, games=games, seed=seed or 0, overwrite=force, jobs=jobs, progress=progress
        )
    say_json(pins.report()) if as_json else say(pins.text())
