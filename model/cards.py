"""Cards, and how a game reads them from the rows of a sheet."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.header import Value


class Card(Struct, frozen=True, omit_defaults=True):
    """One row of a card sheet. A game's subclass adds a field for each further column."""

    deck: str
    name: str
    count: int = 1

    @property
    def abilities(self) -> tuple[str, ...]:
        """The abilities that a search expects to see used."""
        return ()

    def cells(self) -> dict[str, str]:
        return {column: cell_text(value) for column, value in asdict(self).items()}


def cell_text(value: Value) -> str:
    return "; ".join(value) if isinstance(value, tuple) else str(value)


def loose(text: str) -> str:
    """A name without the case, spaces and punctuation that people vary."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


class Row:
    """The cells of one row, by column. Reading a bad cell notes the problem and carries on."""

    def __init__(self, cells: Mapping[str, str], file: str, line: int) -> None:
        self.cells = cells
        self.file = file
        self.line = line
        self.problems: list[Problem] = []

    def fault(self, message: str) -> None:
        self.problems.append(Problem(message, self.file, self.line))

    def text(self, column: str, *, needed: bool = False) -> str:
        text = " ".join(unicodedata.normalize("NFC", self.cells.get(column, "")).split())
        if needed and not text:
            self.fault(f"the {column} is missing")
        return text

    def name(self, column: str) -> str:
        name = self.text(column, needed=True)
        if len(name) > limits.NAME_LENGTH:
            self.fault(f"the {column} is longer than the limit of {limits.NAME_LENGTH} letters")
        elif name and not loose(name):
            self.fault(f"the {column} {quoted(name)} needs a letter or a digit")
        return name

    def number(self, column: str, low: int, high: int, default: int | None = None) -> int:
        text = self.text(column, needed=default is None)
        if not text:
            return low if default is None else default
        whole = re.fullmatch(r"([+-]?[0-9]{1,18})(?:[.,]0{0,2})?", text)
        if whole is None:
            self.fault(f"the {column} must be a whole number, not {quoted(text)}")
        elif not low <= int(whole[1]) <= high:
            self.fault(f"the {column} must be from {low} to {high}, not {int(whole[1])}")
        else:
            return int(whole[1])
        return low

    def items(self, column: str, separators: str = ";") -> list[str]:
        parts = re.split(f"[{separators}]", self.text(column))
        return [part.strip() for part in parts if part.strip()]

    def word(self, text: str, known: Iterable[str], what: str) -> str:
        """The known word that `text` spells, however loosely; empty if there is none."""
        words = list(known)
        for word in words:
            if loose(word) == loose(text):
                return word
        self.fault(f"no {what} {quoted(text)}{suggest(text, words)}")
        return ""


Fault = tuple[Card | None, str]
"""A card, or the whole sheet, and what is wrong with it."""


def _nothing_to_link(cards: Sequence[Any], fault: Callable[[Any, str], None]) -> Sequence[Card]:
    return cards


class Sheet(Struct, frozen=True):
    """A game's card sheet: the default file, the card's type, and how to read a row.

    `link` sees all the cards together. It reports cards that name a missing card, and returns
    them with such names tidied. `legend` explains each column to someone who edits the sheet.
    """

    path: Path
    card: type[Card]
    required: tuple[str, ...]
    read: Callable[[Row], Card]
    link: Callable[[Sequence[Any], Callable[[Any, str], None]], Sequence[Card]] = _nothing_to_link
    legend: Mapping[str, str] = {}

    @property
    def columns(self) -> tuple[str, ...]:
        return self.card.__struct_fields__


def read_cards(sheet: Sheet, rows: Sequence[Row], file: str) -> tuple[Card, ...]:
    """The cards in the rows, or an InputError with every problem in them."""
    if len(rows) > limits.CARD_NAMES:
        raise InputError(f"more than the limit of {limits.CARD_NAMES} rows of cards", file)
    found: dict[tuple[str, str], Row] = {}
    cards = []
    for row in rows:
        card = sheet.read(row)
        first = found.setdefault((card.deck, loose(card.name)), row)
        if first is row:
            cards.append(card)
        elif card.name and card.deck:
            row.fault(f"{quoted(card.name)} is already in this deck, on line {first.line}")
    overall = []

    def fault(card: Card | None, message: str) -> None:
        if card is None:
            overall.append(Problem(message, file))
        else:
            found[card.deck, loose(card.name)].fault(message)

    linked = sheet.link(cards, fault)
    if sum(card.count for card in cards) > limits.CARDS:
        fault(None, f"more than the limit of {limits.CARDS} cards, counting copies")
    problems = [problem for row in rows for problem in row.problems] + overall
    if problems:
        raise InputError.of(problems)
    return tuple(linked)
