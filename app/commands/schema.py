"""`rulechart schema`."""

from rulechart.commands import options
from rulechart.commands.output import say


def command(game: options.GameArgument) -> None:
    """Print the JSON Schema of a line in a game's log."""
    import json

    from rulechart.events.log import json_schema
    from rulechart.model.editions.catalog import load_game
    from rulechart.model.released.events import former_events

    loaded = load_game(game)
    say(json.dumps(json_schema(loaded.events, former_events(loaded)), indent=2))
