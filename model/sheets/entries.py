"""Which rows under a header hold cards, and what they hold."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.problems import refuse_if_any
from rulechart.model.chart.cards import OWN, Row, Sheet, loose, whole_number
from rulechart.model.sheets.columns import Heading, heading_of, heading_problems, headings_for
from rulechart.model.sheets.grid import Cell, Line, Unusable, as_typed

_TOTAL = re.compile(r"(grand|sub|deck)?totals?(cards|count|copies)?|sum")


class Entry(Struct, frozen=True):
    """A row that holds a card, with its filled `cells` by column.

    `spare` gives the positions of its other filled cells, and `typed` has the whole row.
    `inherits` says that its deck was blank.
    """

    file: str
    line: int
    heading: Heading
    cells: dict[str, Cell]
    spare: tuple[int, ...]
    inherits: bool
    fault: str
    typed: Sequence[Cell] = ()

    def row(self) -> Row:
        texts = {column: cell for column, cell in self.cells.items() if isinstance(cell, str)}
        titles = self.heading.titles
        own = ((titles[at], as_typed(self.typed[at])) for at in self.spare if at < len(titles))
        kept = "\n".join(
            "\t".join(" ".join(each[: limits.CELL_LENGTH].split()) for each in (title, cell))
            for title, cell in own
            if isinstance(cell, str)
        )
        row = Row(texts | {OWN: kept} if kept else texts, self.file, self.line)
        for column, cell in self.cells.items():
            if isinstance(cell, Unusable):
                row.spoil(column, cell.why)
        if self.fault:
            row.fault(self.fault)
        return row


def entries_under(
    sheet: Sheet,
    heading: Heading,
    lines: Iterable[Line],
    file: str,
    *,
    deck: str = "",
    ragged: bool = False,
) -> Iterator[Entry]:
    """A blank deck is the one named last, which is `deck` at first.

    In `ragged` text, a stray delimiter can push cells along.
    """
    refuse_if_any(heading_problems(sheet, heading, file, deck))
    skipped, headings = 0, 1
    above: Cell = deck
    for number, cells in lines:
        if number <= heading.line:
            continue
        if again := _second_heading(sheet, (number, cells), deck):
            if (headings := headings + 1) > limits.DECKS:
                raise InputError(f"more than the limit of {limits.DECKS} headers", file, number)
            refuse_if_any(heading_problems(sheet, again, file, deck))
            heading, above = again, deck
            continue
        filled = {
            column: cell
            for column, (at, *_) in heading.places.items()
            if at < len(cells) and (cell := as_typed(cells[at]))
        }
        sure = {column: cell for column, cell in filled.items() if column not in heading.on_trial}
        whole = all(column in filled or column in heading.missing for column in sheet.required)
        if _is_comment(sheet, heading, cells[0], sure, whole):
            # The rows below a card that is commented out must not fall to the deck before it.
            if whole and loose(str(sure.get("deck", above))) != loose(str(above)):
                above = ""
        elif filled.keys() == {"deck"} and _is_alone(cells) and not _is_total(sure, above, False):
            above = filled["deck"]
        elif filled and not _is_total(sure, above, whole and "deck" in sure):
            above = sure.get("deck", above)
            taken = {at for at, *_ in heading.places.values()}
            within = enumerate(cells[: limits.COLUMNS])
            spare = tuple(at for at, cell in within if at not in taken and str(cell).strip())
            fault = _overflow(heading, cells) if ragged else ""
            inherits = "deck" not in sure
            filled["deck"] = above
            yield Entry(file, number, heading, filled, spare, inherits, fault, cells)
            continue
        if (skipped := skipped + 1) > limits.CARD_NAMES:
            cause = f"more than the limit of {limits.CARD_NAMES} rows of notes"
            raise InputError(cause, file, number)


def _is_alone(cells: Sequence[Cell]) -> bool:
    return sum(bool(str(cell).strip()) for cell in cells) == 1


def _overflow(heading: Heading, cells: Sequence[Cell]) -> str:
    if not any(str(cell).strip() for cell in cells[len(heading.titles) :]):
        return ""
    return (
        f"this row has {len(cells)} cells and the header {len(heading.titles)}; "
        'put quotes (") round a cell that holds the separator'
    )


def _second_heading(sheet: Sheet, line: Line, deck: str) -> Heading | None:
    """Sheets that were pasted together each bring a header, perhaps in another order."""
    known = headings_for(sheet.columns)
    titles = (cell for cell in line[1][: limits.COLUMNS] if isinstance(cell, str) and cell)
    if not any(known.get(loose(title[: limits.NAME_LENGTH])) == "name" for title in titles):
        return None
    heading = heading_of(sheet, line)
    missing = set(heading.missing) - ({"deck"} if deck else set())
    return None if missing or len(heading.places) < 2 else heading


def _is_comment(
    sheet: Sheet, heading: Heading, first: Cell, filled: dict[str, Cell], whole: bool
) -> bool:
    """A row that starts with `#`, unless that begins a card's number, or a name like `#1 Fan`."""
    text = as_typed(first)
    if not isinstance(text, str) or not text.startswith("#"):
        return False
    column = next((column for column, at in heading.places.items() if at == [0]), "")
    is_bare = filled.keys() <= {column}
    is_number = re.fullmatch(r"#\s?\d+\w?", text)
    if column not in ("", "name", *heading.on_trial):
        return is_bare or not is_number or column not in sheet.free
    if is_number:
        return is_bare and not whole
    if re.match(r"#\d", text):
        # A comma in a comment fills a second cell.
        return len(filled) <= 2 and not whole
    return not whole or not re.match(r"#+[^\s#]", text)


def _is_total(filled: dict[str, Cell], deck: Cell, whole: bool) -> bool:
    """Numbers, and one label such as `Grand Total` or `Good total`."""
    words = [loose(c) for c in filled.values() if isinstance(c, str) and whole_number(c) is None]
    if whole or len(words) != 1:
        return False
    own = loose(str(deck))
    labels = (words[0], words[0].removeprefix(own), words[0].removesuffix(own))
    return any(_TOTAL.fullmatch(label) for label in labels)
