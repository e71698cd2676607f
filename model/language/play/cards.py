"""A rulebook's cards: the sheet that its columns describe, and the cards that it comes with."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from rulechart.events.errors import InputError, quoted
from rulechart.model.chart.cards import OWN, Card, Names, Row, Sheet, cell_text, loose, read_cards
from rulechart.model.language import plan
from rulechart.model.language.play.phrases import Phrasebook, word_for, wording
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
        card: Card = card_type(_deck(made, row, decks), row.name("name"), row.count())
        return replace(_read(row, card, columns), **{OWN: row.own()})

    def link(cards: Sequence[Any], fault: Callable[[Any, str], None]) -> Sequence[Card]:
        book = phrasebook(made, cards)
        linked = _spelt_alike(made, [_with_phrases(book, each, fault) for each in cards])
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
    own = {"cells": cells, "abilities": property(abilities)}
    if "was" not in columns:
        own["was"] = property(lambda card: Card.cells(card).get("was", ""))
    return msgspec.defstruct(
        "Card", fields, bases=(Card,), namespace=own, frozen=True, omit_defaults=True
    )


def _deck(made: plan.Plan, row: Row, decks: Sequence[str]) -> str:
    deck = row.text("deck", needed=bool(decks) or not made.seats)
    if decks and deck:
        deck = row.word(deck, decks, "deck")
    elif deck and not made.seats:
        deck = row.name("deck").lower()
        if not re.fullmatch(r"[\w-]+", deck):
            row.fault(
                f"a deck's name is its seat, and must be one word; {quoted(deck)} will not do"
            )
        elif deck in ("chance", "referee", *made.sides):
            row.fault(f"each deck is a seat, and a seat cannot be called {quoted(deck)}")
    return next((seat for seat in made.seats if loose(seat) == loose(deck)), deck or plan.PACK)


def _read(row: Row, card: Card, columns: dict[str, plan.Column]) -> Card:
    """The kinds are read first, since the other columns may be only for some."""
    cells: dict[str, Any] = {}
    traits = {
        spelt: name
        for each in columns.values()
        if each.type == "words"
        for spelt, name in _spellings(each).items()
    }
    kinds: list[str] = []
    for name, column in columns.items():
        if column.type == "one of":
            cells[name], trait = _one_of(row, name, column, traits)
            kinds += filter(None, (cells[name], trait))
    for name, column in columns.items():
        if column.type == "words":
            cells[name] = _traits(row, name, column, kinds)
            kinds += map(word_for, cells[name])
    for name, column in columns.items():
        if name in cells:
            continue
        if not column.of or {*kinds} & {*column.of}:
            cells[name] = (
                _cell(row, name, column)
                or card.deck.title() * (column.default == "deck")
                or getattr(card, name)
            )
        elif (
            kinds
            and column.type != "text"
            and column.default != "deck"
            and row.text(name) not in ("", "0", "0.0")
        ):
            row.fault(f"a {kinds[0]} card has no {name}, but this one has {quoted(row.text(name))}")
    return replace(card, **cells)


def _spellings(column: plan.Column) -> dict[str, str]:
    spelt = column.spellings | {name: name for name in column.names}
    return {loose(text): name for text, name in spelt.items()}


def _one_of(row: Row, name: str, column: plan.Column, traits: dict[str, str]) -> tuple[str, str]:
    """A name, and the trait that may follow it in the same cell, as in `HF`."""
    text, known = row.text(name, needed=column.is_needed), _spellings(column)
    for spelt, trait in ({"": ""} | traits).items() if text else ():
        if loose(text).endswith(spelt) and (kind := known.get(loose(text).removesuffix(spelt))):
            return kind, trait
    return text and row.word(text, column.names, name), ""


def _traits(row: Row, name: str, column: plan.Column, kinds: Sequence[str]) -> tuple[str, ...]:
    """Those that the rulebook lists come first. A word that is nearly one of them is a slip."""
    from difflib import get_close_matches

    known, typed = _spellings(column), row.items(name, ";,")
    row.text(name, needed=column.is_needed and not column.of)
    new = [word_for(each) for each in typed if loose(each) not in known]
    for each in new:
        for near in get_close_matches(loose(each), known, 1, cutoff=0.8):
            hint = f"did you mean {quoted(known[near].replace('_', ' '))}?"
            row.fault(
                f"no trait {quoted(each.replace('_', ' '))}; {hint} If not, list it in the rulebook"
            )
    found = {*kinds, *(known.get(loose(each)) for each in typed)}
    listed = [each for each in column.names if each in found]
    return tuple(each.replace("_", " ") for each in dict.fromkeys([*listed, *new]))


def _cell(row: Row, name: str, column: plan.Column) -> object:
    if column.type == "number":
        return row.number(name, column.low, column.high, None if column.is_needed else 0)
    text = row.text(name, needed=column.is_needed)
    if column.type in ("names", "abilities"):
        return tuple(row.items(name, ";," if column.type == "names" else ";"))
    return "; ".join(row.items(name)) if column.type == "ability" else text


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
