"""Rows of cells, whatever kind of file they came from, and CSV both ways."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import InputError

DELIMITERS = ",;\t|"

_FORMULA_LIKE = re.compile(r"'*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_FORMULA_ERROR = re.compile(
    r"#(N/A|N/D|NV|(DIV/0|NULL|NUM|REF|SPILL|CALC|ERROR|VALUE|VALEUR|VALOR|WERT|BEZUG)!"
    r"|(NAME|NOM)\?)|Err:5[0-9]{2}"
)


class Unusable(Struct, frozen=True):
    """A cell that holds no text or number. `why` completes "the force ..."."""

    why: str


Cell = str | Unusable
Line = tuple[int, Sequence[Cell]]
"""A row's number, as an editor or a spreadsheet shows it, and its cells."""


class Tab(Struct, frozen=True):
    name: str
    hidden: bool
    lines: list[Line]


def formula_error(shown: str) -> Unusable:
    return Unusable(f"is the formula error {shown}")


def as_text(cell: str) -> str:
    """A cell that no spreadsheet will run as a formula. `as_typed` undoes it."""
    risky = _FORMULA_LIKE.match(cell) and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?(e-?[0-9]+)?", cell)
    return f"'{cell}" if risky else cell


def as_typed(cell: Cell) -> Cell:
    if isinstance(cell, Unusable):
        return cell
    text = cell.strip()
    if _FORMULA_ERROR.fullmatch(text):
        return formula_error(text)
    return text[1:] if text.startswith("'") and _FORMULA_LIKE.match(text) else text


def read_csv(text: str, delimiter: str, file: str) -> Iterator[Line]:
    """The rows that are not blank."""
    latest = ""

    def source() -> Iterator[str]:
        nonlocal latest
        for latest in io.StringIO(text):  # noqa: UP028
            yield latest

    reader = csv.reader(source(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = _with_bare_quotes(latest, delimiter) if reader.line_num == line else []
            if not cells:
                cause = 'a quote (") in this row is not closed, or has more text after it'
                if len(latest) > csv.field_size_limit():
                    most = limits.CELL_LENGTH
                    cause = f"a cell is longer than the limit of {most} letters, or {cause}"
                raise InputError(cause, file, line) from None
        if "".join(cells).strip():
            yield line, cells


def _with_bare_quotes(line: str, delimiter: str) -> list[str]:
    """The cells of a line that has one like `"Big" Sword`. Empty unless each closes its quotes."""
    cells = [cell.strip() for cell in line.split(delimiter)]
    if len(line) > csv.field_size_limit() or any(cell.count('"') % 2 for cell in cells):
        return []
    whole = re.compile(r'"(?:[^"]|"")*"')
    return [cell[1:-1].replace('""', '"') if whole.fullmatch(cell) else cell for cell in cells]


def write_csv(rows: Iterable[Iterable[str]]) -> bytes:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(as_text, row) for row in rows)
    text = out.getvalue()
    # Excel takes a file with no mark for the local Windows encoding.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
