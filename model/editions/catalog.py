"""Finding a game: shipped, installed, or at a path that the user gives."""

import sys
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from rulechart.events.errors import InputError, quoted, suggest
from rulechart.model.chart.game import Game

if TYPE_CHECKING:
    from rulechart.model.editions.owngame import Source

ENTRY_POINTS = "rulechart.games"
_GAMES = Path(__file__).parent.with_name("games")

Named: TypeAlias = "str | Path | Game | Source"
"""Any way to say which game is meant."""


@lru_cache(maxsize=1)
def shipped_games() -> tuple[str, ...]:
    return tuple(sorted(file.parent.name for file in _GAMES.glob("*/game.py")))


@lru_cache(maxsize=1)
def shipped_rulebooks() -> dict[str, Path]:
    """A user's own folder or installed game wins over one of these of the same name."""
    return {file.stem: file for file in sorted(_GAMES.glob("*/*.rules"))}


def _installed() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINTS)}


def known_games() -> list[str]:
    return [*shipped_games(), *_installed()]


def game_named(name: str) -> Game:
    """A shipped or installed game. A name from a log comes here, and is never taken as a path."""
    if name in shipped_games():
        shipped: Game = import_module(f"rulechart.model.games.{name}.game").GAME
        return shipped
    entry = _installed().get(name)
    if entry is None:
        known = f"{', '.join(known_games())} are installed"
        raise InputError(f"no game {quoted(name)}: {known}; for your own, pass --game PATH")
    try:
        game = entry.load()
    except Exception as error:
        raise InputError(f"the installed game {name} does not load: {error!r}") from None
    if not isinstance(game, Game) or game.name != name:
        raise InputError(f"the entry point {entry.value} must be a Game named {quoted(name)}")
    return _checked(game)


def load_game(spec: Named) -> Game:
    """The game that a user asked for. A shipped game's name wins over a folder of that name."""
    if isinstance(spec, Game):
        return _checked(spec)
    if isinstance(spec, str) and spec.lower() in shipped_games():
        return game_named(spec.lower())
    from rulechart.model.editions import owngame

    if isinstance(spec, owngame.Source):
        return owngame.game_from(spec)
    path = Path(spec)
    if path.suffix.lower() == ".rules":
        return _rulebook_at(path)
    if isinstance(spec, str) and spec in _installed() and not (path / "game.py").is_file():
        return game_named(spec)
    if isinstance(spec, Path) or path.suffix or len(path.parts) != 1 or _exists(path):
        return owngame.game_at(path)
    if spec.lower() in shipped_rulebooks():
        return _rulebook_at(shipped_rulebooks()[spec.lower()])
    raise InputError(f"no game {quoted(spec)}{suggest(spec, known_games())}")


def _rulebook_at(path: Path) -> Game:
    from rulechart.model.editions.rulebooks import rulebook_at

    return rulebook_at(path)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


@lru_cache(maxsize=64)
def _checked(game: Game) -> Game:
    from rulechart.model.editions.owngame import check_game

    if game.rulebook is None:
        check_game(game)
    return game


def portable(game: Game) -> "str | Source":
    """A small stand-in for the game, which `load_game` takes in a spawned or remote worker."""
    from rulechart.model.editions import owngame

    if game in owngame.SOURCES:
        return owngame.SOURCES[game]
    if game.name in shipped_games() and game_named(game.name) is game:
        return game.name
    if game.name in _installed() and game_named(game.name) is game:
        return game.name
    for module in list(sys.modules.values()):
        names = getattr(module, "__dict__", {})
        if names.get("GAME") is game and names.get("__file__") and module.__name__ != "__main__":
            return owngame.source_of(Path(names["__file__"]))
    raise InputError(
        f"other processes cannot load {game.name}: give the path of its file, or use one job"
    )
