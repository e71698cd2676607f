"""Finding a sheet's header among its rows, and which column each heading names."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem, quoted
from rulechart.model.chart.cards import Sheet, loose
from rulechart.model.sheets.grid import Line

_SYNONYMS = {
    "deck": ("deck name", "seat"),
    "name": ("title", "card", "card title"),
    "count": ("qty", "quantity", "copies", "number of copies", "no of copies"),
}
# A game may call its column by any word of a group. Designers also write prose under these.
_MAYBE_PROSE = (
    ("ability", "abilities", "effect", "effects"),
    ("traits", "keywords", "keyword"),
)


class Heading(Struct, frozen=True):
    """A row taken as the header. `places` gives the positions that name each known column.

    `borrowed` are the columns that only a synonym names. Those `on_trial` may prove to be prose.
    """

    line: int
    titles: Sequence[str]
    places: dict[str, list[int]]
    missing: tuple[str, ...]
    borrowed: tuple[str, ...]
    on_trial: tuple[str, ...]

    @property
    def rank(self) -> tuple[int, int]:
        return -len(self.missing), len(self.places)

    def title(self, at: int) -> str:
        """A column as a message names it."""
        title = " ".join(self.titles[at].split()) if at < len(self.titles) else ""
        return quoted(title) if title else f"number {at + 1}"


@lru_cache(maxsize=16)
def headings_for(columns: tuple[str, ...]) -> dict[str, str]:
    """The column that each loose heading names. A column's own name outranks any synonym."""
    known = {}
    for column in columns:
        group = next((group for group in _MAYBE_PROSE if column in group), ())
        for synonym in (f"card {column}", *_SYNONYMS.get(column, ()), *group):
            known[loose(synonym)] = column
    return known | {loose(column): column for column in columns}


def heading_of(sheet: Sheet, line: Line) -> Heading:
    number, cells = line
    titles = [cell if isinstance(cell, str) else "" for cell in cells[: limits.COLUMNS + 1]]
    known = headings_for(sheet.columns)
    own: dict[str, list[int]] = {}
    other: dict[str, list[int]] = {}
    for at, title in enumerate(titles):
        if title and (column := known.get(spelling := loose(title[: limits.CELL_LENGTH]))):
            (own if spelling == loose(column) else other).setdefault(column, []).append(at)
    borrowed = tuple(column for column in other if column not in own)
    optional = (column for column in borrowed if column not in sheet.required)
    on_trial = tuple(each for each in optional if any(each in group for group in _MAYBE_PROSE))
    places = other | {column: other[column][:1] for column in on_trial} | own
    missing = tuple(column for column in sheet.required if column not in places)
    return Heading(number, titles, places, missing, borrowed, on_trial)


def find_heading(sheet: Sheet, lines: Iterable[Line]) -> Heading | None:
    """The first row with every required column, or else the row that comes nearest."""
    best = None
    for line in islice(lines, limits.TITLE_ROWS + 1):
        heading = heading_of(sheet, line)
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


def heading_problems(sheet: Sheet, heading: Heading, file: str, deck: str) -> list[Problem]:
    """Columns that are doubled or missing, and those that look like a slip for an absent one.

    No column need name the deck where a tab's name gives one.
    """
    if any(heading.titles[limits.COLUMNS :]):
        return [Problem(f"more than the limit of {limits.COLUMNS} columns", file, heading.line)]
    faults = [
        f"the column {quoted(column)} is there {len(places)} times "
        f"(columns {', '.join(str(at + 1) for at in places)}); keep one"
        + (f", or head the right one {quoted(column)}" if column in heading.borrowed else "")
        for column, places in heading.places.items()
        if len(places) > 1
    ]
    taken = {at for places in heading.places.values() for at in places}
    extras = [title for at, title in enumerate(heading.titles) if title and at not in taken]
    for column in sheet.columns:
        if column in heading.places or (column == "deck" and deck):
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
