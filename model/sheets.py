"""Card sheets on disk: CSV, TSV, xlsx and ods, told apart by their contents."""

import re
from pathlib import Path

from rulechart.events import limits
from rulechart.events.errors import InputError, quoted, suggest
from rulechart.events.files import read_bytes
from rulechart.model.cards import Card, Sheet, read_cards
from rulechart.model.columns import find_heading, no_heading, rows_under
from rulechart.model.decoding import decode_text
from rulechart.model.grid import DELIMITERS, read_csv


def split_tab(path: Path) -> tuple[Path, str]:
    """`cards.xlsx#Draft` means the tab Draft of that workbook."""
    named = re.fullmatch(r"(.+\.(?:xlsx|xlsm|ods))#(.+)", path.name, re.IGNORECASE)
    return (path.with_name(named[1]), named[2]) if named else (path, "")


def load_cards(sheet: Sheet, path: Path) -> tuple[Card, ...]:
    """The cards in a file, or an InputError with every problem in it."""
    path, tab = split_tab(path)
    data = read_bytes(path, limits.TEXT_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        cause = "this is an old xls file, or has a password; save it as plain xlsx, ods or CSV"
        raise InputError(cause, path)
    if data.startswith(b"PK\x03\x04"):
        return _from_workbook(sheet, data, str(path), tab)
    return cards_in_text(sheet, decode_text(data, str(path)), str(path))


def cards_in_text(sheet: Sheet, text: str, file: str) -> tuple[Card, ...]:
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
    return read_cards(sheet, rows_under(sheet, heading, lines, file, ragged=True), file)


def _from_workbook(sheet: Sheet, data: bytes, file: str, wanted: str) -> tuple[Card, ...]:
    from rulechart.model.workbooks import read_workbook

    tabs = read_workbook(data, file)
    if wanted:
        names = [tab.name for tab in tabs]
        tabs = [tab for tab in tabs if tab.name.casefold() == wanted.casefold()]
        if not tabs:
            raise InputError(f"no tab {quoted(wanted)}{suggest(wanted, names)}", file)
    found = [(tab, heading) for tab in tabs if (heading := find_heading(sheet, tab.lines))]
    if not found:
        raise no_heading(sheet, file)
    # A tab with one column misspelt may well be the one that was meant.
    likely = [(tab, heading) for tab, heading in found if len(heading.missing) <= 1]
    likely = [(tab, heading) for tab, heading in likely if not tab.hidden] or likely
    if len(likely) > 1:
        names = [tab.name for tab, _ in likely]
        raise InputError(
            f"{len(names)} tabs hold cards: {', '.join(map(quoted, names))}; put the cards on "
            f"one, or name the tab, as in {quoted(f'{Path(file).name}#{names[0]}', 200)}",
            file,
        )
    tab, heading = max(likely or found, key=lambda each: each[1].rank)
    place = f"{file}#{tab.name}" if wanted or len(tabs) > 1 else file
    return read_cards(sheet, rows_under(sheet, heading, tab.lines, place, ragged=False), place)
