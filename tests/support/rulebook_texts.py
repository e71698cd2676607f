"""The words of the rule language, and a chart straight from a rulebook's text."""

import re
from importlib.resources import files

from rulechart.events.header import Rulebook, Text
from rulechart.model.editions.loading import load
from rulechart.model.language.loading import game_of
from rulechart.model.language.plan import LANGUAGE

_GRAMMAR = (files("rulechart.model.language.grammar") / "line.lark").read_text("utf-8")
KEYWORDS = sorted({*re.findall(r'"([^"]+)"', re.sub(r"//.*", "", _GRAMMAR))})


def chart_from(text, amendment=None, strategy=None):
    amendments = () if amendment is None else (Text("more.rules", amendment),)
    tactics = None if strategy is None else Text("game.strategy", strategy)
    return load(game_of(Rulebook(LANGUAGE, "game.rules", text, amendments), None, tactics))
