"""From a sheet's entries to its cards, with what only the whole sheet can settle."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice, pairwise

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem, quoted
from rulechart.model.chart.cards import Card, Sheet, loose, read_cards
from rulechart.model.sheets.entries import Entry

_SAMPLE = 50
_SENTENCE = re.compile(r"(?:[^\s;,]+ ){5}[^\s;,]|\w \w+[.!](?:\s|$)")


class Listing(Struct, frozen=True):
    """The cards, the entries that give them, and the doubts to tell whoever uses them."""

    cards: tuple[Card, ...]
    entries: list[Entry]
    doubts: list[Problem]


def listing_of(sheet: Sheet, found: Iterable[Entry], file: str) -> Listing:
    entries = list(islice(found, limits.CARD_NAMES + 1))
    for column in dict.fromkeys(column for e in entries for column in e.heading.on_trial):
        if _is_prose(sheet, entries, column):
            left = (_without(entry, column) for entry in entries)
            entries = [entry for entry in left if len(entry.cells) > 1 or not entry.inherits]
    try:
        cards = cards_of(sheet, entries, file)
    except InputError as error:
        cards, entries = _with_wrapped_lines(sheet, entries, file, error)
    doubts = [*_passed_over(sheet, entries), *_stray_blanks(entries)]
    if len(cards) < len(entries):
        doubts += _doubled(sheet, entries)
    return Listing(cards, entries, doubts)


def cards_of(sheet: Sheet, entries: Iterable[Entry], file: str) -> tuple[Card, ...]:
    return read_cards(sheet, (entry.row() for entry in entries), file)


def _with_wrapped_lines(
    sheet: Sheet, entries: list[Entry], file: str, error: InputError
) -> tuple[tuple[Card, ...], list[Entry]]:
    """A new line in a cell parts two items, unless the sheet reads only with it as a space."""

    def joined(entry: Entry) -> Entry:
        texts = {k: v.replace("\n", " ") for k, v in entry.cells.items() if isinstance(v, str)}
        return replace(entry, cells=entry.cells | texts)

    if (wrapped := [*map(joined, entries)]) != entries:
        with suppress(InputError):
            return cards_of(sheet, wrapped, file), wrapped
    raise error


def _is_prose(sheet: Sheet, entries: Sequence[Entry], column: str) -> bool:
    """Whether the game can make nothing of most of the cells that a synonym heads."""
    filled = (e for e in entries if column in e.heading.on_trial and column in e.cells)
    sample = {(entry.file, entry.line): entry for entry in islice(filled, _SAMPLE)}
    if column in sheet.free:
        texts = (str(entry.cells[column])[: limits.CELL_LENGTH] for entry in sample.values())
        return 2 * sum(bool(_SENTENCE.search(text)) for text in texts) > len(sample)
    bare = [_without(entry, column) for entry in entries]
    tried = [sample.get((entry.file, entry.line), entry) for entry in bare]
    faults = _problems(sheet, tried) - _problems(sheet, bare)
    return 2 * len({(fault.file, fault.line) for fault in faults}) > len(sample)


def _problems(sheet: Sheet, entries: Sequence[Entry]) -> set[Problem]:
    try:
        cards_of(sheet, entries, "")
    except InputError as error:
        return set(error.problems)
    return set()


def _without(entry: Entry, column: str) -> Entry:
    """The entry as it would be if the synonym had been an extra column."""
    if column not in entry.heading.on_trial or column not in entry.cells:
        return entry
    cells = {key: cell for key, cell in entry.cells.items() if key != column}
    return replace(entry, cells=cells, spare=(*entry.spare, *entry.heading.places[column]))


def _passed_over(sheet: Sheet, entries: Sequence[Entry]) -> Iterator[Problem]:
    for (file, heading), under in groupby(entries, lambda entry: (entry.file, entry.heading)):
        spare = sorted({at for entry in under for at in entry.spare})
        if hasattr(sheet.card, "was"):
            spare = [at for at in spare if loose("".join(heading.titles[at : at + 1])) != "was"]
        read = {"deck", *(column for column, at in heading.places.items() if at[0] not in spare)}
        absent = [column for column in sheet.columns if column not in read]
        if spare and absent:
            titles = ", ".join(map(heading.title, spare[:8])) + ", ..." * (len(spare) > 8)
            which = f"the columns {titles} are" if len(spare) > 1 else f"the column {titles} is"
            yield Problem(
                f"{which} passed over, and there is no column {' or '.join(map(quoted, absent))}; "
                "change a heading that means the same, or add what is missing as an empty column",
                file,
                heading.line,
            )


def _stray_blanks(entries: Sequence[Entry]) -> Iterator[Problem]:
    """Where rows repeat their deck, a blank one may be a slip and not a ditto."""
    repeats = False
    for before, entry in pairwise(entries):
        if not entry.inherits:
            repeats = not before.inherits and before.cells["deck"] == entry.cells["deck"]
        elif repeats and before.file == entry.file:
            repeats = False
            doubt = f"the deck is blank, and is taken to be {quoted(entry.cells['deck'])} as above"
            yield Problem(doubt, entry.file, entry.line)


def _doubled(sheet: Sheet, entries: Sequence[Entry]) -> Iterator[Problem]:
    """Where other cards have a count, a second row may be a slip and not a copy."""
    cards = [sheet.read(entry.row()) for entry in entries]
    if all(card.count <= 1 for card in cards):
        return
    lines: dict[tuple[str, str], int] = {}
    for card, entry in zip(cards, entries, strict=True):
        if (first := lines.setdefault((card.deck, card.name), entry.line)) != entry.line:
            doubt = f"{quoted(card.name)} is also on line {first}, and each row counts as a copy"
            yield Problem(doubt, entry.file, entry.line)
