"""All that serves only the first release, where MOTU and Winx were written in Python.

It holds what that release stored and offered, and no rule: the rulebooks do all the playing.
"""

from rulechart.events.header import Header
from rulechart.model.chart.game import Game

GAMES = ("motu", "winx")


def needs_migrating(header: Header, game: Game) -> bool:
    """Whether a log was written in Python, of a game that is now a rulebook."""
    return header.rulebook is None and game.rulebook is not None and game.name in GAMES
