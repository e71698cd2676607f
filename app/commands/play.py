"""`rulechart play`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rulechart.commands import options
from rulechart.commands.output import say


def command(
    game: options.GameArgument,
    seed: options.Seed = None,
    players: options.PlayerCount = None,
    bots: options.Bots = "greedy",
    log: Annotated[Path | None, Option(metavar="FILE", help="Write the log here.")] = None,
    engine: options.Engine = "reference",
    rules: options.RulesSource = "default",
    sets: options.Sets = None,
    force: options.Force = False,
) -> None:
    """Play one game."""
    from rulechart.bots.match import play_game
    from rulechart.model.loading import load
    from rulechart.replays.story import story

    record = play_game(load(game, rules, sets or ()), seed or 0, players, bots, engine)
    if log is not None:
        record.save(log, overwrite=force)
    say("\n".join(story(record, record.log.events)))
