"""Card game rules as state charts: replay games, draw the rules, test rule edits.

The names in `__all__` are the public API. Each is imported on first use, to keep start-up short.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rulechart.model.chart.notebook import draw_with as _draw_with

if TYPE_CHECKING:
    from rulechart.api import (
        check,
        diff,
        env,
        explore,
        find,
        odds,
        pin,
        play,
        regress,
        replay,
        simulate,
        start,
        state_machine,
    )
    from rulechart.checks.conformance.suite import assert_conforms
    from rulechart.diagrams.drawing import diagram
    from rulechart.events.errors import InputError
    from rulechart.events.event import Battle, Draw, Event, Roll
    from rulechart.events.problems import InputWarning
    from rulechart.model.chart.cards import Card
    from rulechart.model.chart.chart import Chart
    from rulechart.model.chart.claims import (
        CARDS_ARE_CONSERVED,
        Always,
        CanEnd,
        EachAnswer,
        Playable,
        Sometimes,
        Whenever,
    )
    from rulechart.model.chart.clauses import Clause, Ruling, Setting
    from rulechart.model.chart.game import Game
    from rulechart.model.chart.prompt import IllegalMove, Prompt
    from rulechart.model.chart.ruleset import Rules
    from rulechart.model.chart.table import Gauge, Table, Zone
    from rulechart.model.chart.vocabulary import Chance, Choice, Go, Refusal, Result, State
    from rulechart.model.editions.loading import load
    from rulechart.model.runners.run import Run
    from rulechart.model.sheets.annotated import sheet_of
    from rulechart.replays.record import Record
    from rulechart.replays.replay import Replay

__version__ = "0.2.0"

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
    "find",
    "load",
    "odds",
    "pin",
    "play",
    "regress",
    "replay",
    "sheet_of",
    "simulate",
    "start",
    "state_machine",
]

_HOMES = {
    "api": "check diff env explore find odds pin play regress replay simulate start state_machine",
    "diagrams.drawing": "diagram",
    "checks.conformance.suite": "assert_conforms",
    "events.errors": "InputError",
    "events.event": "Battle Draw Event Roll",
    "model.chart.cards": "Card",
    "model.chart.chart": "Chart",
    "model.chart.claims": (
        "Always CanEnd EachAnswer Playable Sometimes Whenever CARDS_ARE_CONSERVED"
    ),
    "model.chart.game": "Game",
    "model.editions.loading": "load",
    "model.sheets.annotated": "sheet_of",
    "events.problems": "InputWarning",
    "model.chart.prompt": "IllegalMove Prompt",
    "model.chart.clauses": "Clause Ruling Setting",
    "model.chart.ruleset": "Rules",
    "model.runners.run": "Run",
    "model.chart.table": "Gauge Table Zone",
    "model.chart.vocabulary": "Chance Choice Go Refusal Result State",
    "replays.record": "Record",
    "replays.replay": "Replay",
}


def _notebook_picture(subject: Any) -> str:
    from rulechart.diagrams.drawing import diagram

    return diagram(subject)._repr_svg_()


_draw_with(_notebook_picture)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"rulechart.{module}"), name)
        raise AttributeError(f"module 'rulechart' has no attribute {name!r}")
