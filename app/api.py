"""The jobs of the command line, as functions. Each takes a game's name, its path, or a Chart."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from rulechart.bots.match import play_game
from rulechart.events.errors import InputError
from rulechart.model.catalog import Named
from rulechart.model.chart import Chart
from rulechart.model.engines import start_run
from rulechart.model.loading import load
from rulechart.model.run import Run
from rulechart.replays.record import GameSpec, Record, open_record
from rulechart.replays.replay import Replay, replay_record

if TYPE_CHECKING:
    from rulechart.bots.environment import Environment

Playable: TypeAlias = "Named | Chart"
Players: TypeAlias = int | Sequence[str] | None


def _chart(game: Playable) -> Chart:
    return game if isinstance(game, Chart) else load(game)


def start(game: Playable, players: Players = None, *, engine: str = "fast") -> Run:
    """A new game, waiting at its first prompt for you to answer."""
    return start_run(_chart(game), players, engine=engine)


def play(
    game: Playable,
    seed: int = 0,
    players: Players = None,
    bots: str | Sequence[str] = "greedy",
    *,
    engine: str = "fast",
) -> Record:
    """One whole game, played by bots."""
    return play_game(_chart(game), seed, players, bots, engine)


def replay(file: str | Path | Record, *, game: GameSpec = None, engine: str = "fast") -> Replay:
    """A game checked against its rules. `game` is the path of your own game, if it is of one."""
    return replay_record(file if isinstance(file, Record) else open_record(file, game), engine)


def env(
    game: Playable, players: Players = None, *, render_mode: str | None = None
) -> "Environment":
    """The game as a PettingZoo AEC environment."""
    try:
        from rulechart.bots.environment import Environment
    except ImportError:
        raise InputError("this needs PettingZoo: install rulechart[pettingzoo]") from None
    return Environment(_chart(game), players, render_mode)
