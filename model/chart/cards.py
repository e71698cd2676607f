"""Cards, and how a game reads them from the rows of a sheet."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from heapq import nsmallest
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.header import Value
from rulechart.events.problems import refuse_if_any

OWN = "own_columns"
"""A card with this field keeps the designer's own columns: a line each, of heading, tab, text."""
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")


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
        cells = {column: cell_text(value) for column, value in asdict(self).items()}
        own = dict(line.partition("\t")[::2] for line in cells.pop(OWN, "").split("\n") if line)
        return cells | {heading: text for heading, text in own.items() if heading not in cells}


def cell_text(value: Value | None) -> str:
    if isinstance(value, tuple):
        return "; ".join(value)
    return "" if value is None else str(value)


def value_text(value: Value) -> str:
    """A ruling's option or a setting, with true and false as a rules file spells them."""
    return str(value).lower() if isinstance(value, bool) else cell_text(value)


def whole_number(text: str) -> int | None:
    """`7`, `7.0`, `7,00` or `7E+00`. `7.000` is seven to some, and seven thousand to others."""
    if whole := re.fullmatch(r"([+-]?\d{1,18})(?:[.,](?:0{0,2}|0{4,}))?", text):
        return int(whole[1])
    if re.fullmatch(r"[+-]?\d(?:[.,]\d{1,14})?[eE]\+?0?\d", text):
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() else None
    return None


@lru_cache(maxsize=4096)
def loose(text: str) -> str:
    """A name without the case, spaces and punctuation that people vary."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=4096)
def distinct(text: str) -> str:
    """A loose name that keeps what tells two cards apart: vowel marks, symbols and signs."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub(r"(?<!\w)-(?=\d)", "\u2212", text)
    kinds = ("L", "N", "M", "Sm", "Sc", "So")
    return "".join(c for c in text if c == "*" or unicodedata.category(c).startswith(kinds))


class Names:
    """Names that other cards refer to, found however loosely they are spelt."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_spelling: dict[str, str] = {}
        for name in names:
            self._by_spelling.setdefault(distinct(name), name)
        self._alike: dict[str, list[str]] = {}
        for name in self._by_spelling.values():
            self._alike.setdefault(loose(name), []).append(name)

    def find(self, typed: str) -> str:
        """The name as it was first spelt; empty if there is none, or no telling which."""
        alike = self._alike.get(loose(typed), [])
        return self._by_spelling.get(distinct(typed), alike[0] if len(alike) == 1 else "")

    def suggest(self, typed: str) -> str:
        # A close comparison with each of thousands of names would take seconds for each fault.
        wanted = _pairs(loose(typed))
        pairs = self._pairs_by_name
        return suggest(typed, nsmallest(13, pairs, key=lambda name: len(pairs[name] ^ wanted)))

    @cached_property
    def _pairs_by_name(self) -> dict[str, set[str]]:
        return {name: _pairs(spelling) for spelling, name in self._by_spelling.items()}


def _pairs(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text))}


def _tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


class Row:
    """The cells of one row, by column. Reading a bad cell notes the problem and carries on."""

    def __init__(self, cells: Mapping[str, str], file: str, line: int) -> None:
        self.cells = cells
        self.file = file
        self.line = line
        self.problems: list[Problem] = []
        self._spoiled: set[str] = set()

    def fault(self, message: str) -> None:
        self.problems.append(Problem(message, self.file, self.line))

    def spoil(self, column: str, why: str) -> None:
        """Note that a cell cannot be used. It reads as empty from then on, with no more said."""
        self._spoiled.add(column)
        self.fault(f"the {column} {why}")

    def text(self, column: str, *, needed: bool = False) -> str:
        if column in self._spoiled:
            return ""
        text = self.cells.get(column, "")
        if len(text) > limits.CELL_LENGTH:
            self.spoil(column, f"is longer than the limit of {limits.CELL_LENGTH} letters")
            return ""
        text = _tidy(text)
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
        number = whole_number(text)
        if number is None:
            self.fault(f"the {column} must be a whole number, not {quoted(text)}")
        elif not low <= number <= high:
            self.fault(f"the {column} must be from {low} to {high}, not {number}")
        else:
            return number
        return low

    def count(self, default: int = 1) -> int:
        return self.number("count", 0, limits.COPIES, default)

    def items(self, column: str, separators: str = ";") -> list[str]:
        """A list, with a separator or a new line between its items."""
        parts = re.split(f"[{separators}\n]", self.cells[column]) if self.text(column) else []
        return [item for part in parts if (item := _tidy(part))]

    def own(self) -> str:
        """The designer's own columns, by heading. They never spoil a row: long ones are cut."""
        lines = (line.partition("\t") for line in self.cells.get(OWN, "").split("\n"))
        cells: dict[str, str] = {}
        room = limits.CELL_LENGTH
        for typed, _, text in sorted(lines):
            heading = _tidy(typed)[: limits.NAME_LENGTH].strip()
            if heading and (text := _tidy(text)[: max(room, limits.NAME_LENGTH)].strip()):
                room -= len(cells.setdefault("was" if loose(heading) == "was" else heading, text))
        return "\n".join(f"{heading}\t{text}" for heading, text in sorted(cells.items()))

    def word(self, text: str, known: Iterable[str], what: str) -> str:
        """The known word that `text` spells, however loosely; empty if there is none."""
        words, typed = list(known), loose(text)
        if text in words:
            return text
        for word in words:
            if loose(word) == typed:
                return word
        self.fault(f"no {what} {quoted(text)}{suggest(text, words)}")
        return ""


def _nothing_to_link(cards: Sequence[Any], fault: Callable[[Any, str], None]) -> Sequence[Card]:
    return cards


class Sheet(Struct, frozen=True):
    """A game's card sheet: the default file, the card's type, and how to read a row.

    `link` sees all the cards together. It reports cards that name a missing card, and returns
    them with such names tidied. `legend` explains each column to someone who edits the sheet.
    `decks` names every deck that the game uses, where it says. `free` names the columns that
    take any text.
    """

    path: Path
    card: type[Card]
    required: tuple[str, ...]
    read: Callable[[Row], Card]
    link: Callable[[Sequence[Any], Callable[[Any, str], None]], Sequence[Card]] = _nothing_to_link
    legend: Mapping[str, str] = {}
    decks: tuple[str, ...] = ()
    free: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(name for name in self.card.__struct_fields__ if name != OWN)


def read_cards(sheet: Sheet, rows: Iterable[Row], file: str) -> tuple[Card, ...]:
    """The cards in the rows, or an InputError with every problem in them."""
    found: dict[tuple[str, str], Row] = {}
    firsts: dict[tuple[str, str], Card] = {}
    copies: Counter[tuple[str, str]] = Counter()
    problems: list[Problem] = []

    def note(*more: Problem) -> None:
        problems.extend(more)
        if len(problems) > limits.PROBLEMS:
            refuse_if_any(problems)

    def fault(card: Card | None, message: str) -> None:
        row = found[card.deck, distinct(card.name)] if card else None
        note(Problem(message, row.file, row.line) if row else Problem(message, file))

    for number, row in enumerate(rows, start=1):
        if number > limits.CARD_NAMES:
            cause = f"more than the limit of {limits.CARD_NAMES} rows of cards"
            raise InputError(cause, row.file, row.line)
        card = sheet.read(row)
        key = card.deck, distinct(card.name)
        first, earlier = found.setdefault(key, row), firsts.setdefault(key, card)
        if first is row or (card == earlier and card.count == 1):
            copies[key] += card.count
            if first is not row and copies[key] == limits.COPIES + 1:
                row.fault(f"more than the limit of {limits.COPIES} copies of {quoted(card.name)}")
        elif card.name and card.deck:
            row.fault(
                f"{quoted(card.name)} is already in this deck, on line {first.line}; "
                "give it one row with a count, or rows that are all alike, one for each copy"
            )
        note(*row.problems)
    cards = [replace(card, count=copies[key]) for key, card in firsts.items()]
    if not cards:
        raise InputError("there are no cards under the header", file)
    linked = sheet.link(cards, fault)
    if sum(card.count for card in cards) > limits.CARDS:
        fault(None, f"more than the limit of {limits.CARDS:,} cards, counting copies")
    if len({card.deck for card in cards}) > limits.DECKS:
        fault(None, f"more than the limit of {limits.DECKS} decks")
    refuse_if_any(problems)
    return tuple(linked)
