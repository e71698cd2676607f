"""A rule set: a value for every ruling and setting, and the cards."""

from functools import cached_property
from typing import Any

import msgspec

from rulechart.events.header import Value
from rulechart.model.chart.cards import Card
from rulechart.model.chart.clauses import OPEN, Clause


class Rules(msgspec.Struct, frozen=True, dict=True):
    """The rules in force. They are whole: no default is looked up once they exist."""

    game: str
    values: dict[str, Value]
    cards: tuple[Card, ...]

    def __getitem__(self, key: str) -> Value:
        return self.values[key]

    def number(self, key: str) -> int:
        value = self.values[key]
        if not isinstance(value, int):
            raise TypeError(f"{key} is not a number")
        return value

    def items(self, key: str) -> tuple[str, ...]:
        value = self.values[key]
        if not isinstance(value, tuple):
            raise TypeError(f"{key} is not a list")
        return value

    def words(self, clause: Clause) -> str:
        """A clause's text under these rulings, with these numbers in it."""
        shown = {key: ", ".join(v) if isinstance(v, tuple) else v for key, v in self.values.items()}
        fitting = (text for key, option, text in clause.wordings if self.values[key] == option)
        return next(fitting, clause.text).format_map(shown)

    def card(self, deck: str, name: str) -> Any:
        """A card's row of the sheet, as the game's own kind of Card."""
        return self._cards_by_name[deck, name]

    @cached_property
    def _cards_by_name(self) -> dict[tuple[str, str], Card]:
        return {(card.deck, card.name): card for card in self.cards}

    def deck(self, name: str) -> list[str]:
        """Every copy of every card in a deck, in order of name."""
        return sorted(c.name for c in self.cards if c.deck == name for _ in range(c.count))

    @cached_property
    def decks(self) -> dict[str, list[str]]:
        return {name: self.deck(name) for name in dict.fromkeys(c.deck for c in self.cards)}

    @cached_property
    def open(self) -> tuple[str, ...]:
        """The keys of the rulings left to the referee."""
        return tuple(key for key, value in self.values.items() if value == OPEN)

    @cached_property
    def key(self) -> bytes:
        """Equal for equal rules."""
        return msgspec.msgpack.encode(self)

    @cached_property
    def rows(self) -> tuple[dict[str, Value], ...]:
        """The cards as a log's header holds them."""
        return tuple(msgspec.to_builtins(self.cards))
