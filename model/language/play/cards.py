"""A rulebook's cards: the sheet that its columns describe, and the cards that it comes with."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from rulechart.events.errors import InputError, quoted
from rulechart.model.chart.cards import Card, Names, Row, Sheet, loose, read_cards
from rulechart.model.language import plan
from rulechart.model.language.play.phrases import Phrasebook, word_for
from rulechart.model.sheets.reading import listing_of_text

_TYPES: dict[str, tuple[Any, object]] = {"number": (int, 0), "words": (tuple[str, ...], ())}
_TYPES["names"] = _TYPES["words"]
_RANKS = "23456789TJQKA"


def sheet_for(made: plan.Plan, path: Path) -> Sheet:
    columns = {name: column for name, column in made.columns.items() if name != "deck"}
    fields = [(name, *_TYPES.get(column.type, (str, ""))) for name, column in columns.items()]
    card: Any = msgspec.defstruct("Card", fields, bases=(Card,), frozen=True, omit_defaults=True)
    decks = made.columns["deck"].names if "deck" in made.columns else ()
    seats = {loose(seat): seat for seat in made.seats}

    def read(row: Row) -> Card:
        deck = row.text("deck", needed=bool(decks) or not made.seats)
        if decks and deck:
            deck = row.word(deck, decks, "deck")
        elif deck and not made.seats:
            deck = word_for(deck)
            if not deck.isidentifier() or deck in ("chance", "referee", *made.sides):
                row.fault(f"each deck is a seat, and a seat cannot be called {quoted(deck)}")
        cells = [_cell(row, name, column) for name, column in columns.items()]
        read: Card = card(
            seats.get(loose(deck), deck or plan.PACK), row.name("name"), row.count(), *cells
        )
        return read

    def link(cards: Sequence[Any], fault: Callable[[Any, str], None]) -> Sequence[Card]:
        book = phrasebook(made, cards)
        for each in cards:
            try:
                book.parts(ability_of(made, each))
            except ValueError as error:
                fault(each, str(error))
        return _spelt_alike(made, cards)

    required: tuple[str, ...] = ("deck", "name") if decks or not made.seats else ("name",)
    required += tuple(
        name for name, column in columns.items() if column.type in ("number", "one of")
    )
    legend = {name: _about(column) for name, column in made.columns.items()}
    loosely = ("text", "words", "name", "names")
    free = tuple(name for name, column in columns.items() if column.type in loosely)
    return Sheet(path, card, required, read, link, legend, decks, free)


def names_in(made: plan.Plan, cards: Sequence[Card]) -> list[str]:
    """All that the `name` columns hold, and then the `names` columns."""
    one = [getattr(card, n) for n in _of_type(made, "name") for card in cards]
    many = [each for n in _of_type(made, "names") for card in cards for each in getattr(card, n)]
    return [*dict.fromkeys(filter(None, one + many))]


def _of_type(made: plan.Plan, type: str) -> list[str]:
    return [name for name, column in made.columns.items() if column.type == type]


def _spelt_alike(made: plan.Plan, cards: Sequence[Card]) -> list[Card]:
    """Each name as the card of that name spells it, or else as it is first written."""
    if not (written := names_in(made, cards)):
        return list(cards)
    names = Names([*(card.name for card in cards), *written])
    spelt = {each: names.find(each) or each for each in written} | {"": ""}
    one, many = _of_type(made, "name"), _of_type(made, "names")
    return [
        replace(
            card,
            **{n: spelt[getattr(card, n)] for n in one},
            **{n: tuple(spelt[each] for each in getattr(card, n)) for n in many},
        )
        for card in cards
    ]


def _about(column: plan.Column) -> str:
    names = ", ".join(column.names)
    return {
        "number": "a whole number; blank is 0",
        "one of": f"one of {names}",
        "words": f"any words{f', such as {names}' if names else ''}, with ; between them",
        "name": "a name, such as a card's",
        "names": "names, such as those of cards, with ; between them",
        "abilities": "the rulebook's phrases, with ; between them",
    }.get(column.type, "any text")


def _cell(row: Row, name: str, column: plan.Column) -> object:
    if column.type == "number":
        return row.number(name, column.low, column.high, 0)
    if column.type == "words":
        known = {loose(each): each for each in column.names}
        return tuple(known.get(loose(each)) or word_for(each) for each in row.items(name, ";,"))
    if column.type == "names":
        return tuple(row.items(name, ";,"))
    if column.type == "abilities":
        return "; ".join(row.items(name))
    text = row.text(name)
    return row.word(text, column.names, name) if text and column.type == "one of" else text


def ability_of(made: plan.Plan, card: Card) -> str:
    return "; ".join(
        getattr(card, n) for n, each in made.columns.items() if each.type == "abilities"
    )


def kinds_of(made: plan.Plan, card: Card) -> Iterator[str]:
    """The words of which a rule may say `card is WORD`."""
    for name, column in made.columns.items():
        if column.type in ("one of", "words") and (cell := getattr(card, name)):
            yield from cell if column.type == "words" else (cell,)


def phrasebook(made: plan.Plan, cards: Sequence[Card]) -> Phrasebook:
    kinds = [name for column in made.columns.values() for name in column.names]
    kinds += (kind for card in cards for kind in kinds_of(made, card))
    return Phrasebook(made, [card.name for card in cards], kinds)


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
