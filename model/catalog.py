"""Finding a game by its name."""

from importlib import import_module
from pathlib import Path

from rulechart.events.errors import InputError, quoted, suggest
from rulechart.model.game import Game


def shipped_games() -> list[str]:
    return sorted(file.parent.name for file in Path(__file__).parent.glob("*/game.py"))


def game_named(name: str) -> Game:
    """A shipped or installed game. A name from a log comes here, and is never taken as a path."""
    if name not in shipped_games():
        raise InputError(f"no game {quoted(name)}{suggest(name, shipped_games())}")
    game: Game = import_module(f"rulechart.model.{name}.game").GAME
    return game


def load_game(spec: "str | Path | Game") -> Game:
    """The game that a user asked for: by name, or by the path of their own."""
    return spec if isinstance(spec, Game) else game_named(str(spec))
