"""Card sheets on disk: CSV, TSV, xlsx and ods, told apart by their contents."""

import os
import re
from itertools import chain, islice
from pathlib import Path

from rulechart.events import limits
from rulechart.events.decoding import decode_text
from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.files import read_bytes
from rulechart.model.chart.cards import Sheet, loose
from rulechart.model.sheets.columns import Heading, find_heading, no_heading
from rulechart.model.sheets.entries import Entry, entries_under
from rulechart.model.sheets.grid import DELIMITERS, Tab, read_csv
from rulechart.model.sheets.listing import Listing, listing_of


def split_path(path: Path) -> tuple[Path, str]:
    """`cards.xlsx#Draft` names a tab of a workbook, and `cards.csv#cp1250` a text's encoding."""
    named = re.fullmatch(r"(.+\.\w{2,4})#(.+)", path.name)
    if named is None or os.path.exists(path):  # noqa: PTH110
        return path, ""
    return path.with_name(named[1]), named[2]


def read_sheet(sheet: Sheet, path: Path) -> Listing:
    """The cards in a file, or an InputError with every problem in it."""
    path, named = split_path(path)
    data = read_bytes(path, limits.TEXT_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        cause = "this is an old xls file, or has a password; save it as plain xlsx, ods or CSV"
        raise InputError(cause, path)
    if data.startswith(b"PK\x03\x04"):
        return _from_workbook(sheet, data, str(path), named)
    naming = f"name its encoding, as in {quoted(f'{path.name}#cp1250', 200)}"
    return listing_of_text(sheet, decode_text(data, str(path), named, or_else=naming), str(path))


def listing_of_text(sheet: Sheet, text: str, file: str) -> Listing:
    """The delimiter is the one that shows a header. Counting them misleads: cells hold `;`."""
    found, failure = [], None
    for delimiter in DELIMITERS:
        try:
            if heading := find_heading(sheet, read_csv(text, delimiter, file)):
                found.append((heading, delimiter))
                if not heading.missing:
                    break
        except InputError as error:
            failure = failure or error
    if not found:
        raise failure or no_heading(sheet, file)
    heading, delimiter = max(found, key=lambda each: each[0].rank)
    lines = read_csv(text, delimiter, file)
    return listing_of(sheet, entries_under(sheet, heading, lines, file, ragged=True), file)


def _from_workbook(sheet: Sheet, data: bytes, file: str, wanted: str) -> Listing:
    from rulechart.model.sheets.workbooks import read_workbook

    tabs = read_workbook(data, file)
    if wanted:
        names = [tab.name for tab in tabs]
        tabs = [tab for tab in tabs if tab.name.casefold() == wanted.casefold()]
        if not tabs:
            raise InputError(f"no tab {quoted(wanted)}{suggest(wanted, names)}", file)
    found = [(tab, heading) for tab in tabs if (heading := find_heading(sheet, tab.lines))]
    if not found:
        raise no_heading(sheet, file)
    likely = [(tab, heading) for tab, heading in found if _may_hold_cards(heading)]
    shown = [(tab, heading) for tab, heading in likely if not tab.hidden]
    if any("deck" in h.places for _, h in shown) or len(shown) > 1:
        likely = shown
    if len(likely) > 1:
        return _from_tabs(sheet, likely, file)
    tab, heading = max(likely or found, key=lambda each: each[1].rank)
    place = f"{file}#{tab.name}" if wanted or len(tabs) > 1 else file
    return listing_of(sheet, entries_under(sheet, heading, tab.lines, place), place)


def _may_hold_cards(heading: Heading) -> bool:
    """A tab with one column misspelt may well be one that was meant."""
    return len(set(heading.missing) - {"deck"}) <= ("count" in heading.places)


def _from_tabs(sheet: Sheet, found: list[tuple[Tab, Heading]], file: str) -> Listing:
    """Tabs that hold different decks are one sheet. Tabs that share a deck are rival drafts."""

    def entries(tab: Tab, heading: Heading) -> list[Entry]:
        under = entries_under(sheet, heading, tab.lines, f"{file}#{tab.name}", deck=_deck_of(tab))
        return list(islice(under, limits.CARD_NAMES + 1))

    def decks(name: str) -> set[str]:
        return {loose(str(entry.cells["deck"])) for entry in read[name]}

    # Beside a tab that is headed in full and lists several decks, a sketchier tab is a summary.
    full = [each for each in found if _is_headed_in_full(sheet, each[1])]
    read = {tab.name: entries(tab, heading) for tab, heading in full}
    if not any(decks(tab.name) - {loose(_deck_of(tab))} for tab, _ in full):
        read = {tab.name: entries(tab, heading) for tab, heading in found}
    elif max(len(decks(name)) for name in read) == 1:
        named = [(tab, heading) for tab, heading in found if not heading.missing]
        read |= {tab.name: entries(tab, heading) for tab, heading in named}
    names = [tab.name for tab, _ in found if read.get(tab.name)]
    held = [deck for name in names for deck in decks(name)]
    if len(set(held)) < len(held):
        raise InputError(
            f"{len(names)} tabs hold cards, some for the same deck: "
            f"{', '.join(map(quoted, names))}; keep each deck to one tab, or name the tab to "
            f"read, as in {quoted(f'{Path(file).name}#{names[0]}', 200)}",
            file,
        )
    listing = listing_of(sheet, chain.from_iterable(read[name] for name in names), file)
    for tab, heading in found:
        if tab.name not in read and set(heading.missing) <= {"deck"}:
            how = f"to read it too, give it the columns {', '.join(sheet.columns)}"
            listing.doubts.append(
                Problem(f"the tab {quoted(tab.name)} is passed over; {how}", file)
            )
    return listing


def _is_headed_in_full(sheet: Sheet, heading: Heading) -> bool:
    """With a deck column, and no more than one basic column absent or under another name."""
    by_own_name = heading.places.keys() - heading.borrowed
    return "deck" in heading.places and len({"count", *sheet.required} - by_own_name) <= 1


def _deck_of(tab: Tab) -> str:
    return re.sub(r"\s(deck|cards)$", "", tab.name.strip(), flags=re.IGNORECASE)
