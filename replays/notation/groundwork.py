"""What the readings of one set of notes share, and the hunches in which they differ."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from rulechart.events.event import UNKNOWN
from rulechart.model.chart.table import Random
from rulechart.model.dialect.dialect import Step
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.replays.notation.notes import Notes

Spot = tuple[str, int, int]
"""Where a hunch belongs: the zone drawn to or who is asked, the turn, and how many came before."""


class Hunch(Struct, frozen=True):
    """`cards` are those that the answer names. It `is_open` if all would have seen it."""

    answer: str
    cards: tuple[str, ...]
    options: Sequence[str]
    is_draw: bool = False
    is_open: bool = False


Hunches = dict[Spot, Hunch]
Extras = dict[tuple[str, int], int]
"""By seat and turn, how many unwritten moves with a card were made, such as discards."""


class Groundwork:
    """`needs` has each card that a step names, and its zone: none for one that is yet to be drawn.

    `held` has those of them that are needed in a hand.
    """

    def __init__(self, notes: Notes, dialect: RulebookDialect, luck: Random) -> None:
        self.notes, self.dialect, self.luck = notes, dialect, luck
        self.needs: dict[int, list[tuple[str, str]]] = {}
        self.held: dict[int, list[tuple[str, str]]] = {}
        self.extras: Extras = {}
        self.secrecy: dict[tuple[str, ...], tuple[bool, bool]] = {}
        self.has_rolls_for_cards = any(step.kind == "roll" and step.card for step in notes.steps)
        for step in notes.steps:
            self._learn(step)

    def settle(self, step: Step, meant: Step) -> None:
        """Words that could name several cards are found to mean one."""
        self.notes.steps[:] = [meant if each is step else each for each in self.notes.steps]
        self._learn(meant)

    def any(self, among: Sequence[Any]) -> Any:
        return among[int(self.luck() * len(among))]

    def _learn(self, step: Step) -> None:
        zones = self.dialect.kit.zones
        self.needs[id(step)] = needs = [*self._needs(step)]
        self.held[id(step)] = [(c, z) for c, z in needs if z in zones and zones[z].viewer]

    def _needs(self, step: Step) -> Iterator[tuple[str, str]]:
        if step.kind == "move":
            yield from ((c, z) for c, z in self.dialect.cards_in(step.seat, step.text) if z)
        elif step.kind == "roll" and step.card:
            hands = (
                key for key, zone in self.dialect.kit.zones.items() if zone.viewer == step.seat
            )
            yield step.card, next(hands, "")
        elif step.kind in ("draw", "show") and step.text != UNKNOWN:
            yield step.text, "" if step.kind == "draw" else f"{step.seat}."
