"""Card game rules as state charts: replay games, draw the rules, test rule edits.

The names in `__all__` are the public API. Each is imported on first use, to keep start-up short.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulechart.api import (
        check,
        diff,
        env,
        explore,
        play,
        regress,
        replay,
        simulate,
        start,
        state_machine,
    )
    from rulechart.checks.conformance import assert_conforms
    from rulechart.diagrams.drawing import diagram
    from rulechart.events.errors import InputError
    from rulechart.events.event import Battle, Draw, Event, Roll
    from rulechart.model.cards import Card
    from rulechart.model.chart import Chart
    from rulechart.model.claims import (
        CARDS_ARE_CONSERVED,
        Always,
        CanEnd,
        EachAnswer,
        Playable,
        Sometimes,
        Whenever,
    )
    from rulechart.model.game import Game
    from rulechart.model.loading import load
    from rulechart.model.plainsheet import sheet_of
    from rulechart.model.problems import InputWarning
    from rulechart.model.prompt import IllegalMove, Prompt
    from rulechart.model.rulebook import Clause, Ruling, Setting
    from rulechart.model.rules import Rules
    from rulechart.model.run import Run
    from rulechart.model.table import Gauge, Table, Zone
    from rulechart.model.vocabulary import Chance, Choice, Go, Refusal, Result, State
    from rulechart.replays.record import Record
    from rulechart.replays.replay import Replay

__version__ = "0.1.0"

__all__ = [
    "CARDS_ARE_CONSERVED",
    "Always",
    "Battle",
    "CanEnd",
    "Card",
    "Chance",
    "Chart",
    "Choice",
    "Clause",
    "Draw",
    "EachAnswer",
    "Event",
    "Game",
    "Gauge",
    "Go",
    "IllegalMove",
    "InputError",
    "InputWarning",
    "Playable",
    "Prompt",
    "Record",
    "Refusal",
    "Replay",
    "Result",
    "Roll",
    "Rules",
    "Ruling",
    "Run",
    "Setting",
    "Sometimes",
    "State",
    "Table",
    "Whenever",
    "Zone",
    "assert_conforms",
    "check",
    "diagram",
    "diff",
    "env",
    "explore",
    "load",
    "play",
    "regress",
    "replay",
    "sheet_of",
    "simulate",
    "start",
    "state_machine",
]

_HOMES = {
    "api": "check diff env explore play regress replay simulate start state_machine",
    "diagrams.drawing": "diagram",
    "checks.conformance": "assert_conforms",
    "events.errors": "InputError",
    "events.event": "Battle Draw Event Roll",
    "model.cards": "Card",
    "model.chart": "Chart",
    "model.claims": "Always CanEnd EachAnswer Playable Sometimes Whenever CARDS_ARE_CONSERVED",
    "model.game": "Game",
    "model.loading": "load",
    "model.plainsheet": "sheet_of",
    "model.problems": "InputWarning",
    "model.prompt": "IllegalMove Prompt",
    "model.rulebook": "Clause Ruling Setting",
    "model.rules": "Rules",
    "model.run": "Run",
    "model.table": "Gauge Table Zone",
    "model.vocabulary": "Chance Choice Go Refusal Result State",
    "replays.record": "Record",
    "replays.replay": "Replay",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"rulechart.{module}"), name)
        raise AttributeError(f"module 'rulechart' has no attribute {name!r}")
