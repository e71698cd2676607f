"""One row of a card sheet, read by the columns that a rulebook declares."""

import re
from collections.abc import Sequence
from typing import Any

from rulechart.events.errors import quoted
from rulechart.model.chart.cards import Row, loose
from rulechart.model.language import plan
from rulechart.model.language.play.phrases import singulars, word_for


def deck_in(made: plan.Plan, row: Row, decks: Sequence[str]) -> str:
    deck = row.text("deck", needed=bool(decks) or not made.seats)
    if decks and deck:
        deck = row.word(deck, decks, "deck")
    elif deck and not made.seats:
        deck = row.name("deck").lower()
        if not re.fullmatch(r"[\w-]+", deck):
            row.fault(
                f"a deck's name is its seat, and must be one word; {quoted(deck)} will not do"
            )
        elif deck in ("chance", "referee"):
            row.fault(f"each deck is a seat, and a seat cannot be called {quoted(deck)}")
    return next((seat for seat in made.seats if loose(seat) == loose(deck)), deck or plan.PACK)


def cells_in(row: Row, deck: str, columns: dict[str, plan.Column]) -> dict[str, Any]:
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
            cell = _cell(row, name, column)
            cells[name] = cell or deck.title() if column.default == "deck" else cell
            continue
        # A note, or the deck's name, does no harm where it is filled down a whole column.
        is_harmless = column.type == "text" or column.default == "deck"
        if kinds and not is_harmless and row.text(name) not in ("", "0", "0.0"):
            row.fault(f"a {kinds[0]} card has no {name}, but this one has {quoted(row.text(name))}")
    return cells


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

    known, typed = _spellings(column), list[str]()
    row.text(name, needed=column.is_needed and not column.of)
    for item in row.items(name, ";,"):
        # A new line may fall inside a trait of two words.
        each = f"{typed.pop()} {item}" if typed and loose(typed[-1] + item) in known else item
        typed.append(next((one for one in singulars(each.lower()) if loose(one) in known), each))
    new = [word_for(each) for each in typed if loose(each) not in known]
    for each in new:
        for near in get_close_matches(loose(each), known, 1, cutoff=0.8):
            typo, meant = (quoted(word.replace("_", " ")) for word in (each, known[near]))
            row.fault(f"no trait {typo}; did you mean {meant}?")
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
