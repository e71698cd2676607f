"""Finding a game: shipped, installed, or at a path that the user gives."""

import os
import sys
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from rulechart.events.errors import InputError, quoted, suggest
from rulechart.events.header import Header
from rulechart.model import released
from rulechart.model.chart.game import Game

if TYPE_CHECKING:
    from rulechart.model.editions.owngame import Source
    from rulechart.model.editions.rulebooks import Edition

ENTRY_POINTS = "rulechart.games"
_GAMES = Path(__file__).parent.with_name("games")

Named: TypeAlias = "str | Path | Game | Source | Edition"
"""Any way to say which game is meant."""


def shipped_games() -> tuple[str, ...]:
    """The two large games. No folder or installed game can take their names."""
    return released.GAMES


@lru_cache(maxsize=1)
def shipped_rulebooks() -> dict[str, Path]:
    """A user's folder or installed game wins over one of these, but for the `shipped_games`."""
    return {file.stem: file for file in sorted(_GAMES.glob("*/*.rules"))}


def _installed() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINTS)}


def installed_games() -> list[str]:
    """The names that no file or folder can take."""
    return [*shipped_games(), *_installed()]


def known_games() -> list[str]:
    return list(dict.fromkeys([*installed_games(), *shipped_rulebooks()]))


def is_rulebook(spec: object) -> bool:
    """Whether it is the path of a file in the rule language."""
    return isinstance(spec, str | Path) and Path(spec).suffix.lower() == ".rules"


def is_a_games_name(spec: object) -> bool:
    """A file with the name of a shipped rulebook is still that file."""
    if not isinstance(spec, str | Path) or (name := str(spec).lower()) not in known_games():
        return str(spec) in _installed()
    return name in installed_games() or not os.path.isfile(spec)  # noqa: PTH113


def is_shipped_rulebook(game: Game) -> bool:
    return game.rulebook is not None and Path(game.rulebook.name) in shipped_rulebooks().values()


def has_released_rules(game: Game) -> bool:
    """MOTU or Winx word for word, from whatever file or log."""
    if game.rulebook is None or game.rulebook.amendments or game.name not in released.GAMES:
        return False
    shipped = game_named(game.name).rulebook
    return shipped is not None and shipped.text == game.rulebook.text


def game_named(name: str) -> Game:
    """A shipped or installed game. A name from a file comes here, and is never taken as a path."""
    if name in shipped_games():
        return _rulebook_at(shipped_rulebooks()[name])
    entry = _installed().get(name)
    if entry is None and name in shipped_rulebooks():
        if _own_game_in(Path(name)):
            cause = f"the folder {name} has your own game, so say which is meant: --game {name}"
            raise InputError(cause)
        return _rulebook_at(shipped_rulebooks()[name])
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


def game_logged(header: Header, own: Game | None = None) -> Game:
    """The game that a log was played by: the rulebook that it carries, or else `own`."""
    name, carried = header.game, header.rulebook
    if own is not None and own.name != name:
        raise InputError(f"this is a game of {quoted(name)}, not of {own.name}")
    if carried is None and name in released.GAMES and (own is None or own.rulebook is not None):
        return game_named(name)
    if carried is None:
        is_ours = own is None and name in shipped_rulebooks() and name not in installed_games()
        if is_ours or (own is not None and is_shipped_rulebook(own)):
            cause = f"this is a game of your own {quoted(name)}, not of the one that is shipped"
            raise InputError(f"{cause}; pass --game PATH")
        return own or game_named(name)
    if own is not None and own.rulebook is None:
        raise InputError(f"this log carries its rulebook, and is not of the {name} in Python")
    if own is not None and own.rulebook is not None and own.rulebook.as_logged() == carried:
        return own
    from rulechart.model.editions import rulebooks

    strategy = None if own is None else rulebooks.edition_of(own).strategy
    if own is None and name in shipped_rulebooks():
        strategy = rulebooks.strategy_beside(shipped_rulebooks()[name])
    game = rulebooks.with_strategy_if_it_fits(rulebooks.Edition(carried, strategy))
    if game.name != name:
        raise InputError(f"this is a game of {quoted(name)}, but its rulebook is {game.name}'s")
    return game


def todays(game: Game) -> Game | None:
    """The shipped or installed rulebook of this game's name, if there is one."""
    if game.rulebook is None or game.name not in known_games():
        return None
    if game.name not in installed_games():
        return _rulebook_at(shipped_rulebooks()[game.name])
    found = game_named(game.name)
    return None if found.rulebook is None else found


def load_game(spec: Named) -> Game:
    """The game that a user asked for. One of `shipped_games` wins over a folder of its name."""
    if isinstance(spec, Game):
        return _checked(spec)
    if isinstance(spec, str) and spec.lower() in shipped_games():
        return game_named(spec.lower())
    if not isinstance(spec, str | Path):
        return _unpacked(spec)
    path = Path(spec)
    own = _own_game_in(path)
    if isinstance(spec, str) and spec in _installed() and own is None:
        return game_named(spec)
    if own is None and isinstance(spec, str) and spec.lower() in shipped_rulebooks():
        return _rulebook_at(shipped_rulebooks()[spec.lower()])
    if is_rulebook(own or path):
        return _rulebook_at(own or path)
    if isinstance(spec, Path) or path.suffix or len(path.parts) != 1 or _exists(path):
        from rulechart.model.editions.owngame import game_at

        return game_at(path)
    hint = suggest(spec, known_games())
    if _exists(beside := Path(f"{spec}.rules")):
        hint = f"; did you mean {quoted(beside)}?"
    raise InputError(f"no game {quoted(spec)}{hint}")


def _own_game_in(folder: Path) -> Path | None:
    files = (folder / "game.py", folder / f"{folder.name}.rules")
    return next(filter(os.path.isfile, files), None)


def _rulebook_at(path: Path) -> Game:
    from rulechart.model.editions.rulebooks import rulebook_at

    return rulebook_at(path)


def _unpacked(sent: "Source | Edition") -> Game:
    from rulechart.model.editions import owngame

    if isinstance(sent, owngame.Source):
        return owngame.game_from(sent)
    from rulechart.model.editions.rulebooks import game_from

    return game_from(sent)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


@lru_cache(maxsize=64)
def _checked(game: Game) -> Game:
    if game.rulebook is None:
        from rulechart.model.editions.owngame import check_game

        check_game(game)
    return game


def portable(game: Game) -> "str | Source | Edition":
    """A small stand-in for the game, which `load_game` takes in a spawned or remote worker."""
    if game.rulebook is not None:
        from rulechart.model.editions.rulebooks import packed

        return packed(game)
    from rulechart.model.editions import owngame

    if game in owngame.SOURCES:
        return owngame.SOURCES[game]
    if game.name in _installed() and game_named(game.name) is game:
        return game.name
    for module in list(sys.modules.values()):
        names = getattr(module, "__dict__", {})
        if names.get("GAME") is game and names.get("__file__") and module.__name__ != "__main__":
            return owngame.source_of(Path(names["__file__"]))
    raise InputError(
        f"other processes cannot load {game.name}: give the path of its file, or use one job"
    )
