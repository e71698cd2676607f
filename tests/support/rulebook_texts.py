"""Charts and logs straight from a rulebook's text, with no file in between."""

from rulechart.events.header import Rulebook, Text
from rulechart.model.editions.loading import load
from rulechart.model.language.loading import game_of
from rulechart.model.language.plan import LANGUAGE


def chart_from(text, amendment=None, strategy=None):
    amendments = () if amendment is None else (Text("more.rules", amendment),)
    tactics = None if strategy is None else Text("game.strategy", strategy)
    return load(game_of(Rulebook(LANGUAGE, "game.rules", text, amendments), None, tactics))
