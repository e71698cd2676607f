"""A game: its chart, and all that stands beside the chart."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.event import Event
from rulechart.events.header import Rulebook
from rulechart.model.chart.cards import Card, Sheet
from rulechart.model.chart.claims import Claim
from rulechart.model.chart.clauses import Omission, Ruling, Setting
from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.table import Random, Table
from rulechart.model.chart.vocabulary import State

Policy = Callable[[Any, str, Sequence[str], Random], str]
"""Given a table, a seat, its legal moves and a source of luck, picks a move."""


def _no_faults(rules: Rules) -> Iterable[str]:
    return ()


class Game(Struct, frozen=True, eq=False, kw_only=True, dict=True):
    """Everything that rulechart knows about a game."""

    name: str
    chart: State
    table: Callable[[Rules, Any, tuple[str, ...]], Table]
    """Lays out the table for these rules, their kit and these seats."""
    events: tuple[type[Event], ...]
    """Every event of the game's own, those that only older charts emitted too."""
    seats: tuple[str, ...] | Callable[[Rules], tuple[str, ...]]
    """The seats on offer, in their usual order."""
    players: tuple[int, int] | None = None
    """The fewest and the most players, who may sit in any order. None means every seat."""
    sides: tuple[str, ...] = ()
    """Who can win, where that is not the seats."""
    title: str = ""
    about: str = ""
    rulings: tuple[Ruling, ...] = ()
    settings: tuple[Setting, ...] = ()
    turn_limit: int = 500
    claims: tuple[Claim, ...] = ()
    cards: tuple[Card, ...] = ()
    """Cards fixed in code, for a game with no sheet."""
    sheet: Sheet | None = None
    faults: Callable[[Rules], Iterable[str]] = _no_faults
    """What makes a rule set unplayable, such as an illegal deck."""
    kit: Callable[[Rules], Any] | None = None
    """Works out from the rules, once, whatever the guards want at hand."""
    all_moves: Callable[[Rules], Iterable[str]] | None = None
    """Every move that could ever be legal, for numbering them."""
    greedy: Policy | None = None
    """Sensible play, for the greedy bot."""
    notation: Callable[[Any], Any] | None = None
    """Makes the game's own Dialect for a chart. Without one, moves are written by their names."""
    readings: tuple[str, ...] = ()
    """Plain readings of the rulebook that need no ruling."""
    omissions: tuple[Omission, ...] = ()
    rulebook: Rulebook | None = None
    """For a game in the rule language: its texts, which its logs carry."""
    plan: Any = None
    """For a game in the rule language: what the compiler made of it."""

    @cached_property
    def all_settings(self) -> tuple[Setting, ...]:
        about = "A game that reaches this many turns is left unfinished."
        return (*self.settings, Setting("turn_limit", self.turn_limit, about, 1, limits.TURNS))

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Every key that a rules file may set."""
        keys = [ruling.key for ruling in self.rulings]
        keys += [key for each in self.all_settings for key in (each.group, each.key) if key]
        return tuple(dict.fromkeys([*keys, "cards"] if self.sheet else keys))

    def ruling(self, key: str) -> Ruling:
        return next(ruling for ruling in self.rulings if ruling.key == key)
