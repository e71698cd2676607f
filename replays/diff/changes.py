"""The kinds of difference between two rule sets."""

from collections.abc import Iterator

import msgspec

from rulechart.events.header import Value
from rulechart.model.chart.cards import value_text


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


class RuleChange(msgspec.Struct, frozen=True):
    """A rule, or another part of a rulebook, that is `added`, `removed`, `changed`, `moved`,
    `renamed` or `reworded`. `a` and `b` are its lines, and `rules` those in which it can show."""

    kind: str
    name: str
    change: str
    a: str
    b: str
    formerly: str = ""
    rules: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.kind} {self.name}".strip()

    @property
    def acts(self) -> bool:
        """Whether it could make a game go differently."""
        return self.change not in ("renamed", "reworded") and self.kind != "claim"

    def __str__(self) -> str:
        return f"{self.label}: {self.change}" + f" (it was {self.formerly})" * bool(self.formerly)

    def lines(self) -> Iterator[str]:
        from difflib import unified_diff

        changed = list(unified_diff(self.a.splitlines(), self.b.splitlines(), n=0))[2:]
        return (f"{line[0]} {line[1:]}" for line in changed if line[0] != "@")
