"""The tabs of an xlsx or ods file, as rows of cells."""

import io
import zipfile
import zlib
from xml.parsers.expat import ExpatError

from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.model.sheets.grid import Cell, Line, Tab, Unusable
from rulechart.model.sheets.workbook_scan import Marks, Survey, survey_ods, survey_xlsx

_DAMAGE = (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, RuntimeError, OSError)
_SPREADSHEET = b"application/vnd.oasis.opendocument.spreadsheet"


def read_workbook(data: bytes, file: str) -> list[Tab]:
    from python_calamine import CalamineError

    try:
        parts = _unpacked(data, file)
        return _tabs(parts, _surveyed(parts, file))
    except (*_DAMAGE, CalamineError, ValueError, OverflowError) as error:
        cause = str(error)[:200] or "it is cut short"
    except LookupError:
        cause = "a part of it is missing"
    except BaseException as error:
        # A panic in Rust arrives as a class that cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        cause = str(error)[:200]
    raise InputError(f"the workbook is damaged ({cause}); save it again, or as CSV", file)


def _unpacked(data: bytes, file: str) -> dict[str, bytes]:
    """The XML in an archive. No part is unpacked past the size that it declares."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [e for e in archive.infolist() if e.filename.endswith((".xml", ".rels", "type"))]
        if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
            most = limits.UNPACKED_BYTES // 2**20
            raise InputError(f"the workbook unpacks to more than the limit of {most} MB", file)
        parts = {}
        for entry in entries:
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("no spreadsheet packs its files this way")
            with archive.open(entry) as part:
                parts[entry.filename.replace("\\", "/")] = part.read(entry.file_size + 1)
    return parts


def _surveyed(parts: dict[str, bytes], file: str) -> Survey:
    survey = Survey(file)
    by_name = {name.lower(): xml for name, xml in parts.items()}
    if len(by_name) < len(parts):
        raise ValueError("two of its parts have one name")
    if b"encryption-data" in by_name.get("meta-inf/manifest.xml", b""):
        raise InputError("the workbook has a password; save it without one", file)
    is_xlsx = "xl/workbook.xml" in by_name
    is_ods = by_name.get("mimetype", b"").startswith(_SPREADSHEET)
    if is_xlsx == is_ods:
        raise InputError("this is not an xlsx or ods workbook; save it as one, or as CSV", file)
    (survey_xlsx if is_xlsx else survey_ods)(survey, by_name)
    return survey


def _tabs(parts: dict[str, bytes], survey: Survey) -> list[Tab]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    # Packed afresh, so that calamine sees only the bytes that were measured.
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    packed.seek(0)
    book = CalamineWorkbook.from_filelike(packed)
    tabs = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            marks = survey.tabs[about.name]
            values = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
            filled = ((at, row) for at, row in enumerate(values) if row.count("") < len(row))
            lines = _marked({at: [*map(_cell, row)] for at, row in filled}, marks)
            tabs.append(Tab(about.name, about.visible != SheetVisibleEnum.Visible, lines))
    return tabs


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        # Spreadsheets show 15 digits, so a formula's 7.000000000000001 is 7 to its author.
        return f"{value:.15g}"
    return Unusable(f"is a date or a time ({value}); format the cell as text and type it again")


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


def _marked(rows: dict[int, list[Cell]], marks: Marks) -> list[Line]:
    """Put in the unusable cells, and give a merged cell's value to each row that it spans."""

    def put(row: int, column: int, cell: Cell) -> None:
        cells = rows.setdefault(row, [])
        cells.extend([""] * (column + 1 - len(cells)))
        cells[column] = cell

    for (row, column), flaw in marks.unusable.items():
        put(row, column, Unusable(f"in cell {_letters(column)}{row + 1} {flaw.why}"))
    reached: dict[int, int] = {}
    for (top, column), span in sorted(marks.merged.items()):
        if column < len(rows.get(top, ())) and top >= reached.get(column, 0):
            reached[column] = min(top + span, marks.height)
            for row in range(top + 1, reached[column]):
                if row in rows:
                    put(row, column, rows[top][column])
    return [(row + 1, cells) for row, cells in sorted(rows.items())]
