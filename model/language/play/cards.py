"""A rulebook's cards: the sheet that its columns describe, and the cards that it comes with."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import astuple, replace

from rulechart.events.errors import InputError
from rulechart.model.chart.cards import OWN, Card, Names, Row, Sheet, cell_text, read_cards
from rulechart.model.chart.pickling import found_by
from rulechart.model.language import plan
from rulechart.model.language.play.phrases import Phrasebook, wording
from rulechart.model.language.play.rows import cells_in, deck_in
from rulechart.model.sheets.reading import listing_of_text

_TYPES: dict[str, tuple[Any, object]] = {"number": (int, 0)}
_TYPES |= dict.fromkeys(("words", "names", "abilities"), (tuple[str, ...], ()))
_RANKS = "23456789TJQKA"

Faults = Callable[[Sequence[Card]], Iterator[tuple[Card, str]]]


def sheet_for(made: plan.Plan, path: Path, faults: Faults) -> Sheet:
    """`faults` holds cards that read well to the rulebook's own checks."""
    columns = {name: column for name, column in made.columns.items() if name != "deck"}
    card_type = _card_type(made, columns)
    decks = made.columns["deck"].names if "deck" in made.columns else ()

    def read(row: Row) -> Card:
        card: Card = card_type(deck_in(made, row, decks), row.name("name"), row.count())
        return replace(card, **cells_in(row, card.deck, columns), **{OWN: row.own()})

    def link(cards: Sequence[Any], fault: Callable[[Any, str], None]) -> Sequence[Card]:
        book = phrasebook(made, cards)
        linked = _spelt_alike(made, [_with_phrases(book, each, fault) for each in cards])
        for seat in (each for each in made.seats if each in decks):
            if all(card.deck != seat for card in cards):
                fault(None, f"the {seat} deck has no cards")
        needed = [name for name, each in columns.items() if each.is_needed and each.names]
        for card, cause in faults(linked):
            if all(getattr(card, name) for name in needed):
                fault(card, cause)
        return linked

    required: tuple[str, ...] = ("deck", "name") if decks or not made.seats else ("name",)
    required += tuple(
        name for name, each in columns.items() if each.type in ("number", "one of") and not each.of
    )
    legend = {name: _about(made, column) for name, column in made.columns.items()}
    loosely = ("text", "words", "name", "names")
    free = tuple(name for name, column in columns.items() if column.type in loosely)
    return Sheet(path, card_type, required, read, link, legend, decks, free)


def _card_type(made: plan.Plan, columns: dict[str, plan.Column]) -> Any:
    def cells(card: Card) -> dict[str, str]:
        kinds = {*kinds_of(made, card)}
        others = (name for name, each in columns.items() if each.of and kinds.isdisjoint(each.of))
        return Card.cells(card) | dict.fromkeys(others, "")

    def abilities(card: Card) -> tuple[str, ...]:
        """Only a rulebook that says which events play a card can tell that one went unused."""
        is_told = any(event.plays for event in made.events.values())
        return tuple(filter(None, ability_of(made, card).split("; "))) if is_told else ()

    fields = [(name, *_TYPES.get(column.type, (str, ""))) for name, column in columns.items()]
    fields.append((OWN, str, ""))
    own: dict[str, Any] = {"cells": cells, "abilities": property(abilities)}
    own["__eq__"] = lambda card, other: isinstance(other, Card) and _gist(card) == _gist(other)
    own |= {
        "__ne__": lambda card, other: not card.__eq__(other),
        "__hash__": lambda c: hash(_gist(c)),
    }
    own |= found_by(_card_type, made, columns)
    if "was" not in columns:
        own["was"] = property(lambda card: Card.cells(card).get("was", ""))
    return msgspec.defstruct(
        "Card", fields, bases=(Card,), namespace=own, frozen=True, omit_defaults=True
    )


def _gist(card: Card) -> object:
    """Cards are equal by their columns, less the designer's own, whichever rulebook read them."""
    return card.__struct_fields__, astuple(card)[:-1]


def _with_phrases(book: Phrasebook, card: Card, fault: Callable[[Card, str], None]) -> Card:
    """With its abilities tidied, or with none if they cannot be read."""
    for name, column in book.plan.columns.items():
        if column.type.startswith("abilit") and (cell := cell_text(getattr(card, name))):
            try:
                texts = tuple(part[-1] for part in book.parts(cell, card.deck))
            except ValueError as error:
                fault(card, str(error))
                texts = ()
            card = replace(
                card, **{name: texts if column.type == "abilities" else "; ".join(texts)}
            )
    return card


def names_in(made: plan.Plan, cards: Sequence[Card]) -> list[str]:
    """All that the `name` columns hold, and then the `names` columns."""
    one = [getattr(card, n) for n in _of_type(made, "name") for card in cards]
    many = [each for n in _of_type(made, "names") for card in cards for each in getattr(card, n)]
    return [*dict.fromkeys(filter(None, one + many))]


def _of_type(made: plan.Plan, type: str) -> list[str]:
    return [name for name, column in made.columns.items() if column.type == type]


def _spelt_alike(made: plan.Plan, cards: Sequence[Card]) -> list[Card]:
    """Each name as the card of that name spells it, or else as it is first written."""
    written = names_in(made, cards)
    names = Names([*(card.name for card in cards), *written])
    spelt = {each: names.find(each) or each for each in written}
    one, many = _of_type(made, "name"), _of_type(made, "names")

    def cells(card: Card) -> Iterator[tuple[str, object]]:
        for column in one:
            kinds = made.columns[column].of
            is_for_it = not kinds or not {*kinds}.isdisjoint(kinds_of(made, card))
            own = card.name if is_for_it and made.columns[column].default == "name" else ""
            name = names.find(getattr(card, column) or own) or getattr(card, column)
            yield column, "" if name == own else name
        yield from ((n, tuple(spelt[each] for each in getattr(card, n))) for n in many)

    return [replace(card, **dict(cells(card))) for card in cards]


def _about(made: plan.Plan, column: plan.Column) -> str:
    def spelt(name: str) -> str:
        others = [text for text, each in column.spellings.items() if each == name]
        return name.replace("_", " ") + f" ({', '.join(others)})" * bool(others)

    names = ", ".join(map(spelt, column.names))
    phrases = "; ".join(
        f"`{wording(each, each.patterns[0])}`" for each in made.phrases if each.patterns
    )
    about = {
        "number": "a whole number" + "; blank is 0" * (not column.is_needed),
        "one of": f"one of {names}",
        "words": f"any words{f', such as {names}' if names else ''}, with ; between them",
        "name": f"a name; blank is the card's {column.default}" if column.default else "a name",
        "names": "names, such as those of cards, with ; between them",
        "text": "any text",
    }.get(column.type, f"the rulebook's phrases, with ; between them: {phrases}")
    return f"for {' and '.join(column.of)} cards, " * bool(column.of) + about


def ability_of(made: plan.Plan, card: Card) -> str:
    cells = (getattr(card, n) for n, each in made.columns.items() if each.type.startswith("abilit"))
    return "; ".join(filter(None, map(cell_text, cells)))


def kinds_of(made: plan.Plan, card: Card) -> Iterator[str]:
    """The words of its columns of which a rule may say `card is WORD`."""
    for name, column in made.columns.items():
        if column.type in ("one of", "words") and (cell := getattr(card, name)):
            yield from _named(cell) if column.type == "words" else (cell,)


def _named(traits: Sequence[str]) -> tuple[str, ...]:
    return tuple(each.replace(" ", "_") for each in traits)


def marks_of(kit: Any, card: str) -> dict[str, Any]:
    """What a card's abilities mark it as: each with the sum of its numbers, or its names."""
    marks: dict[str, Any] = {}
    for effect, given, *_ in (kit.parts[at] for at in kit.parts_of.get(card, ())):
        for mark, value in zip(
            kit.plan.phrases[effect].marks, chain(given, repeat(1)), strict=False
        ):
            marks[mark] = (
                (*marks.get(mark, ()), value)
                if isinstance(value, str)
                else marks.get(mark, 0) + value
            )
    return marks


def cells_of(kit: Any, name: str) -> dict[str, Any]:
    """For each copy of each card, what a rule reads as `card.NAME`."""
    column: plan.Column | None = kit.plan.columns.get(name)
    if column is None and name not in ("name", "deck"):
        phrase = next(each for each in kit.plan.phrases if name in each.marks)
        slots = phrase.slots[phrase.marks.index(name) :]
        blank = () if slots and slots[0].type != "number" else 0
        return {card: marks_of(kit, card).get(name, blank) for card in kit.rows}

    def read(row: Card) -> object:
        cell = getattr(row, name)
        if column is None or column.type in ("number", "names", "text"):
            return cell
        if column.type in ("one of", "name"):
            return cell or (row.name if column.default == "name" else None)
        return _named(cell) if column.type == "words" else cell_text(cell)

    return {card: read(row) for card, row in kit.rows.items()}


def phrasebook(made: plan.Plan, cards: Sequence[Card]) -> Phrasebook:
    kinds = [name for column in made.columns.values() for name in column.names]
    kinds += (kind for card in cards for kind in kinds_of(made, card))
    return Phrasebook(made, cards, kinds)


def own_rows(made: plan.Plan, sheet: Sheet, files: Sequence[str]) -> Iterator[Row]:
    """The standard pack, and the tables in the rulebook and its amendments."""
    for suit in plan.SUITS if made.has_pack else ():
        for rank, letter in enumerate(_RANKS, 2):
            yield Row(
                {"name": letter + suit[0].upper(), "rank": str(rank), "suit": suit}, files[0], 0
            )
    unlinked = replace(sheet, link=lambda cards, fault: cards)
    for text, rows in made.tables:
        lines = dict(rows)
        table = "\n".join(lines.get(number, "") for number in range(1, rows[-1][0] + 1))
        try:
            listing = listing_of_text(unlinked, table, files[text])
        except InputError as error:
            at = rows[0][0]
            raise InputError.of(replace(p, line=p.line or at) for p in error.problems) from None
        yield from (entry.row() for entry in listing.entries)


def own_cards(
    made: plan.Plan, sheet: Sheet, files: Sequence[str], rows: list[Row]
) -> tuple[Card, ...]:
    """`rows` are those of the rulebook's sheet, if it has one."""
    rows = [*rows, *own_rows(made, sheet, files)]
    return read_cards(sheet, rows, files[0]) if rows else ()
