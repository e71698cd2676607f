"""Finding a sheet's header among its rows, and reading the rows under it by column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem, quoted
from rulechart.model.cards import Row, Sheet, loose, whole_number
from rulechart.model.grid import Cell, Line, Unusable, as_typed
from rulechart.model.problems import refuse_if_any


class Heading(Struct, frozen=True):
    """A row taken as the header. `places` gives the positions that name each known column."""

    line: int
    titles: Sequence[str]
    places: dict[str, list[int]]
    missing: tuple[str, ...]

    @property
    def rank(self) -> tuple[int, int]:
        return -len(self.missing), len(self.places)


def _heading(sheet: Sheet, line: Line) -> Heading:
    number, cells = line
    titles = [cell if isinstance(cell, str) else "" for cell in cells[: limits.COLUMNS + 1]]
    known = {loose(column): column for column in sheet.columns}
    places: dict[str, list[int]] = {}
    for at, title in enumerate(titles):
        if title and (column := known.get(loose(title[: limits.CELL_LENGTH]))):
            places.setdefault(column, []).append(at)
    missing = tuple(column for column in sheet.required if column not in places)
    return Heading(number, titles, places, missing)


def find_heading(sheet: Sheet, lines: Iterable[Line]) -> Heading | None:
    """The first row with every required column, or else the row that comes nearest."""
    best = None
    for line in islice(lines, limits.TITLE_ROWS + 1):
        heading = _heading(sheet, line)
        if heading.places and not heading.missing:
            return heading
        if len(heading.places) >= 2 and (best is None or heading.rank > best.rank):
            best = heading
    return best


def no_heading(sheet: Sheet, file: str) -> InputError:
    wanted = ", ".join(sheet.required)
    return InputError(
        f"no header: one of the first {limits.TITLE_ROWS} rows must name the columns {wanted}", file
    )


def heading_problems(sheet: Sheet, heading: Heading, file: str) -> list[Problem]:
    """Columns that are doubled or missing, and those that look like a slip for an absent one."""
    if any(heading.titles[limits.COLUMNS :]):
        return [Problem(f"more than the limit of {limits.COLUMNS} columns", file, heading.line)]
    faults = [
        f"the column {quoted(column)} is there {len(places)} times "
        f"(columns {', '.join(str(at + 1) for at in places)}); keep one"
        for column, places in heading.places.items()
        if len(places) > 1
    ]
    taken = {at for places in heading.places.values() for at in places}
    extras = [title for at, title in enumerate(heading.titles) if title and at not in taken]
    for column in sheet.columns:
        if column in heading.places:
            continue
        if slip := next((title for title in extras if _resembles(title, column)), ""):
            faults.append(f"no column {quoted(slip.strip())}; did you mean {quoted(column)}?")
        elif column in heading.missing:
            faults.append(f"the column {quoted(column)} is missing")
    return [Problem(fault, file, heading.line) for fault in faults]


def _resembles(title: str, column: str) -> bool:
    from difflib import get_close_matches

    words = re.findall(r"[^\W_]+", title[: limits.NAME_LENGTH].casefold())[:4]
    return bool(get_close_matches(loose(column), {"".join(words), *words}, cutoff=0.75))


def rows_under(
    sheet: Sheet, heading: Heading, lines: Iterable[Line], file: str, *, ragged: bool
) -> Iterator[Row]:
    """The rows that hold cards. In `ragged` text, a stray delimiter can push cells along."""
    refuse_if_any(heading_problems(sheet, heading, file))
    skipped, headings = 0, 1
    for number, cells in lines:
        if number <= heading.line:
            continue
        filled = {
            column: cell
            for column, (at, *_) in heading.places.items()
            if at < len(cells) and (cell := as_typed(cells[at]))
        }
        if again := _second_heading(sheet, (number, cells)):
            if (headings := headings + 1) > limits.DECKS:
                raise InputError(f"more than the limit of {limits.DECKS} headers", file, number)
            refuse_if_any(heading_problems(sheet, again, file))
            heading = again
        elif not _is_aside(sheet, heading, cells, filled):
            row = _row(filled, file, number)
            if ragged and any(str(cell).strip() for cell in cells[len(heading.titles) :]):
                row.fault(
                    f"this row has {len(cells)} cells and the header {len(heading.titles)}; "
                    'put quotes (") round a cell that holds the separator'
                )
            yield row
        elif (skipped := skipped + 1) > limits.CARD_NAMES:
            cause = f"more than the limit of {limits.CARD_NAMES} rows of notes"
            raise InputError(cause, file, number)


def _second_heading(sheet: Sheet, line: Line) -> Heading | None:
    """Sheets that were pasted together each bring a header, perhaps in another order."""
    if not any(isinstance(cell, str) and cell.strip().lower() == "name" for cell in line[1]):
        return None
    heading = _heading(sheet, line)
    return None if heading.missing or len(heading.places) < 2 else heading


def _is_aside(
    sheet: Sheet, heading: Heading, cells: Sequence[Cell], filled: dict[str, Cell]
) -> bool:
    """Whether a row is a note in an extra column, a `#` comment, or a line of totals."""
    whole = all(column in filled for column in sheet.required)
    first = as_typed(cells[0])
    if isinstance(first, str) and first.startswith("#"):
        # A name or a card's number may begin with #. Nothing else in a card does.
        words_first = [0] in (at for column, at in heading.places.items() if column != "name")
        return words_first or not whole
    if whole:
        return False
    words = [c for c in filled.values() if isinstance(c, str) and whole_number(c) is None]
    return not filled or [loose(word) for word in words] in (["total"], ["totals"], ["sum"])


def _row(filled: dict[str, Cell], file: str, line: int) -> Row:
    row = Row({column: c for column, c in filled.items() if isinstance(c, str)}, file, line)
    for column, cell in filled.items():
        if isinstance(cell, Unusable):
            row.spoil(column, cell.why)
    return row
