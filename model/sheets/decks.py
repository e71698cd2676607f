"""Loading a sheet for a game: every deck must have a use, and every seat its cards."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from rulechart.events.errors import Problem, quoted, suggest
from rulechart.events.problems import caution, refuse_if_any
from rulechart.model.chart.cards import Card, Row, Sheet, loose
from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.sheets.listing import cards_of
from rulechart.model.sheets.reading import read_sheet


def load_decks(game: Game, sheet: Sheet, path: Path, before: Rules) -> tuple[Card, ...]:
    """The cards in a file, which take the place of those in `before`."""
    listing = read_sheet(sheet, path)
    rules = Rules(game.name, before.values, listing.cards)
    seats = _seats(game, rules)
    known = sheet.decks or tuple(dict.fromkeys([*seats, *before.decks]))
    strange = [deck for deck in rules.decks if deck not in (sheet.decks or seats)]
    unused = strange if sheet.decks else _never_laid(game, rules, strange)
    by_spelling = {loose(deck): deck for deck in reversed(known)}
    respelt = {deck: by_spelling[loose(deck)] for deck in unused if loose(deck) in by_spelling}

    def read(row: Row) -> Card:
        card = sheet.read(row)
        return replace(card, deck=respelt.get(card.deck, card.deck))

    if respelt:
        cards = cards_of(replace(sheet, read=read), listing.entries, str(path))
        rules = Rules(game.name, before.values, cards)
    lost = {deck for deck in unused if deck not in respelt}
    faults, doubts = [], listing.doubts
    for entry in listing.entries if lost else ():
        if (deck := sheet.read(entry.row()).deck) not in lost:
            continue
        lost.remove(deck)
        if sheet.decks or _is_slip(deck, known):
            cause = f"no deck {quoted(deck)}{suggest(deck, known)}"
            faults.append(Problem(cause, entry.file, entry.line))
        else:
            doubt = (
                f"no seat has the deck {quoted(deck)} (the seats are {', '.join(seats)}), and it "
                "is not laid on the table; if it is used later, list it in the sheet's `decks`"
            )
            doubts.append(Problem(doubt, entry.file, entry.line))
    refuse_if_any(faults)
    empty = _empty(sheet, seats, rules, before)
    caution(*doubts, *(Problem(f"the {deck} deck has no cards", str(path)) for deck in empty))
    return rules.cards


def _seats(game: Game, rules: Rules) -> tuple[str, ...]:
    return game.seats if isinstance(game.seats, tuple) else game.seats(rules)


def _never_laid(game: Game, rules: Rules, decks: Sequence[str]) -> list[str]:
    """The decks that make no difference to the opening table. A shared deck does."""

    def laid(without: str) -> object:
        fewer = Rules(game.name, rules.values, tuple(c for c in rules.cards if c.deck != without))
        try:
            return game.table(fewer, game.kit and game.kit(fewer), _seats(game, rules)).key()
        except Exception:
            # The game needs that deck, or has a fault that play will report with its line.
            return None

    whole = laid("") if decks else None
    return [deck for deck in decks if laid(deck) == whole]


def _is_slip(deck: str, known: Sequence[str]) -> bool:
    """`soutx` is a slip for `south`. `south2` and `south extra` may be decks of their own."""
    from difflib import get_close_matches

    typed = loose(deck)
    others = [name for name in map(loose, known) if name not in typed]
    return not re.search(r"\d", typed) and bool(get_close_matches(typed, others, cutoff=0.8))


def _empty(sheet: Sheet, seats: Sequence[str], rules: Rules, before: Rules) -> Iterator[str]:
    """A seat is due a deck where any seat has one, unless the game lists its decks."""
    due = seats if {*seats} & {*rules.decks, *before.decks} else ()
    return (deck for deck in sheet.decks or due if not rules.decks.get(deck))
