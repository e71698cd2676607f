"""What differs between two rule sets of one game."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec

from rulechart.events.errors import InputError
from rulechart.events.header import Value
from rulechart.model.chart.cards import Card, value_text
from rulechart.model.chart.chart import Chart


class ValueChange(msgspec.Struct, frozen=True):
    """A ruling or a setting with another value."""

    key: str
    a: Value
    b: Value

    @property
    def label(self) -> str:
        return self.key

    def __str__(self) -> str:
        return f"{self.key}: {value_text(self.a)} -> {value_text(self.b)}"


class CardChange(msgspec.Struct, frozen=True):
    """A card that is `added`, `removed` or `changed`. `cells` has both values of each column."""

    deck: str
    name: str
    change: str
    cells: dict[str, tuple[str, str]] = {}

    @property
    def label(self) -> str:
        return f"{self.name} ({self.deck})"

    @property
    def alters_the_deck(self) -> bool:
        return self.change != "changed" or "count" in self.cells

    def __str__(self) -> str:
        cells = (f"{key} {a or 'none'} -> {b or 'none'}" for key, (a, b) in self.cells.items())
        return f"{self.label}: {', '.join(cells) or self.change}"


class TransitionChange(msgspec.Struct, frozen=True):
    """A transition that is `added` to the chart or `removed` from it."""

    id: str
    change: str
    state: str
    says: str
    clauses: tuple[str, ...]

    def __str__(self) -> str:
        return f"{'+' if self.change == 'added' else '-'} {self.id}, at {self.state}: {self.says}"


class RulesDiff(msgspec.Struct, frozen=True):
    """From rule set A to rule set B. It is true if anything differs."""

    game: str
    rulings: tuple[ValueChange, ...]
    numbers: tuple[ValueChange, ...]
    cards: tuple[CardChange, ...]
    transitions: tuple[TransitionChange, ...]

    @property
    def values(self) -> tuple[ValueChange, ...]:
        return (*self.rulings, *self.numbers)

    @property
    def edits(self) -> tuple[ValueChange | CardChange, ...]:
        return (*self.values, *self.cards)

    def __bool__(self) -> bool:
        return bool(self.edits)

    def text(self) -> str:
        parts = {
            "Rulings": self.rulings,
            "Numbers": self.numbers,
            "Cards": self.cards,
            "Transitions": self.transitions,
        }
        blocks = [
            "\n".join([heading, *(f"  {change}" for change in changes)])
            for heading, changes in parts.items()
            if changes
        ]
        return "\n\n".join(blocks) or "The rules are the same."

    def report(self) -> dict[str, Any]:
        """What `diff --json` prints."""
        return {"kind": "rules", "same": not self, **msgspec.to_builtins(self)}


@lru_cache(maxsize=64)
def diff_rules(a: Chart, b: Chart) -> RulesDiff:
    """The rulings, numbers, cards and transitions that differ."""
    if a.game.name != b.game.name:
        raise InputError(f"{a.game.name} and {b.game.name} are different games")
    rulings = {ruling.key for ruling in a.game.rulings}
    values = [
        ValueChange(key, value, b.rules[key])
        for key, value in a.rules.values.items()
        if value != b.rules[key]
    ]
    return RulesDiff(
        a.game.name,
        tuple(change for change in values if change.key in rulings),
        tuple(change for change in values if change.key not in rulings),
        tuple(_cards(a.rules.cards, b.rules.cards)),
        (*_only_in(a, b, "removed"), *_only_in(b, a, "added")),
    )


def _cards(a: tuple[Card, ...], b: tuple[Card, ...]) -> Iterator[CardChange]:
    old, new = ({(card.deck, card.name): card for card in cards} for cards in (a, b))
    for key in {**old, **new}:
        if key not in old or key not in new:
            yield CardChange(*key, "added" if key in new else "removed")
        elif old[key] != new[key]:
            before, after = old[key].cells(), new[key].cells()
            cells = {name: (cell, after[name]) for name, cell in before.items()}
            yield CardChange(*key, "changed", {n: c for n, c in cells.items() if c[0] != c[1]})


def _only_in(chart: Chart, other: Chart, change: str) -> Iterator[TransitionChange]:
    for edge in chart.edges.values():
        if edge.id not in other.edges:
            clauses = tuple(clause.id for clause in edge.cites)
            yield TransitionChange(edge.id, change, edge.source, edge.says, clauses)
