"""A walk through the XML of an xlsx or ods file, before calamine is let at it.

calamine builds each tab as a full grid, so one cell in the far corner of a tiny file would take
all the memory there is. It also reads a formula's error as an empty cell. The survey refuses the
first, and notes the second.
"""

import posixpath
import re
from collections.abc import Callable, Mapping
from xml.parsers import expat

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import InputError, quoted
from rulechart.model.sheets.grid import Unusable, formula_error

Attributes = Mapping[str, str]
Place = tuple[int, int]
"""A row and a column, counted from 0."""

_NEVER_WORKED_OUT = Unusable(
    "is a formula with no saved result; recalculate it in a spreadsheet program and save the file"
)


class Marks(Struct):
    """What calamine does not tell about a tab. `merged` gives the rows that a cell spans."""

    unusable: dict[Place, Unusable] = {}
    merged: dict[Place, int] = {}
    height: int = 0
    width: int = 0


class Survey:
    """It raises InputError past a limit, and ValueError or ExpatError where a file is damaged."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.tabs: dict[str, Marks] = {}
        self._tags = self._cells = self._blanks = self._letters = 0

    def walk(
        self,
        xml: bytes,
        opened: Callable[[str, Attributes], None] | None = None,
        closed: Callable[[str, str], None] | None = None,
    ) -> None:
        """Visit each tag by its name without a prefix. A closing tag comes with its own text."""
        texts: list[list[str]] = []

        def start(name: str, attributes: dict[str, str]) -> None:
            self._tags += 1
            texts.append([])
            if self._tags > limits.WORKBOOK_TAGS:
                raise self._past(f"{limits.WORKBOOK_TAGS} XML tags; delete the unused rows")
            if len(texts) > limits.WORKBOOK_NESTING:
                raise self._past(f"{limits.WORKBOOK_NESTING} levels of XML")
            if opened:
                opened(name.rpartition(":")[2], attributes)

        def end(name: str) -> None:
            text = "".join(texts.pop())
            if closed:
                closed(name.rpartition(":")[2], text)

        def entity(*_: object) -> None:
            raise ValueError("it declares XML entities")

        # expat takes in a whole tag, with all its attributes, before any handler can object.
        if re.search(rb"<[^<]{%d}" % limits.LINE_BYTES, xml):
            raise self._past(f"{limits.LINE_BYTES // 2**20} MB in one XML tag")
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = lambda text: texts[-1].append(text)
        parser.EntityDeclHandler = parser.AttlistDeclHandler = entity
        parser.Parse(xml, True)

    def add_tab(self, name: str) -> Marks:
        if name in self.tabs:
            raise ValueError(f"two tabs are called {quoted(name)}")
        if len(self.tabs) == limits.WORKBOOK_TABS:
            raise self._past(f"{limits.WORKBOOK_TABS} tabs")
        return self.tabs.setdefault(name, Marks())

    def fill(self, tab: Marks, last: Place, letters: int) -> None:
        """Count filled cells that reach as far as `last`."""
        self._letters += letters
        if self._letters > limits.UNPACKED_BYTES:
            raise self._past(f"{limits.UNPACKED_BYTES // 2**20} MB of text in its cells")
        if last[0] >= tab.height or last[1] >= tab.width:
            before = tab.height * tab.width
            tab.height, tab.width = max(tab.height, last[0] + 1), max(tab.width, last[1] + 1)
            self._cells += tab.height * tab.width - before
            if self._cells > limits.WORKBOOK_CELLS:
                raise self._past(
                    f"{limits.WORKBOOK_CELLS} cells: something is written as far out as row "
                    f"{tab.height} and column {tab.width}"
                )

    def pad(self, blanks: int) -> None:
        self._blanks += blanks
        if self._blanks > limits.WORKBOOK_BLANKS:
            raise self._past(f"{limits.WORKBOOK_BLANKS} formatted empty cells; clear them")

    def _past(self, limit: str) -> InputError:
        return InputError(f"the workbook has more than the limit of {limit}", self.file)


def survey_xlsx(survey: Survey, parts: Mapping[str, bytes]) -> None:
    """`parts` has the archive's files under their names in small letters."""
    tabs: list[tuple[str, str]] = []
    targets: dict[str, str] = {}
    lengths: list[int] = []
    calculation: dict[str, str] = {}

    def opened(tag: str, attributes: Attributes) -> None:
        if tag == "sheet":
            links = (value for key, value in attributes.items() if key.endswith(":id"))
            tabs.append((attributes["name"], next(links, "")))
        elif tag == "Relationship":
            target = posixpath.normpath(posixpath.join("/xl", attributes["Target"]))
            targets[attributes["Id"]] = target.lower().lstrip("/").replace("xl/xl/", "xl/")
        elif tag == "calcPr":
            calculation.update(attributes)
        elif tag == "si":
            lengths.append(0)
        elif tag == "sst" and int(attributes.get("uniqueCount", 0)) > limits.WORKBOOK_TAGS:
            raise ValueError("it declares more texts than it holds")

    def closed(tag: str, text: str) -> None:
        if lengths:
            lengths[-1] += len(text)

    survey.walk(parts["xl/workbook.xml"], opened)
    survey.walk(parts["xl/_rels/workbook.xml.rels"], opened)
    for name, xml in parts.items():
        if name.endswith("sharedstrings.xml"):
            survey.walk(xml, opened, closed)
    walked = []
    for name, link in list(tabs):
        tab = _XlsxTab(survey, survey.add_tab(name), lengths)
        survey.walk(parts[targets[link]], tab.opened, tab.closed)
        walked.append(tab)
    # A library that cannot calculate saves 0 for every formula, and asks the reader to do it.
    is_asked = calculation.get("fullCalcOnLoad") in ("1", "true")
    if is_asked and not any(tab.has_results for tab in walked):
        for tab in walked:
            tab.marks.unusable.update(dict.fromkeys(tab.zeros, _NEVER_WORKED_OUT))


def _place(reference: str) -> Place:
    found = re.fullmatch(r"\$?([A-Z]{1,7})\$?([1-9][0-9]{0,9})", reference.upper())
    if found is None:
        raise ValueError(f"it has a cell called {quoted(reference)}")
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1


class _XlsxTab:
    def __init__(self, survey: Survey, marks: Marks, lengths: list[int]) -> None:
        self.survey, self.marks, self.lengths = survey, marks, lengths
        self.row = self.column = -1
        self.kind = ""
        self.inside: dict[str, str] = {}
        self.zeros: list[Place] = []
        self.has_results = False

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag == "c":
            named = attributes.get("r")
            self.row, self.column = _place(named) if named else (self.row, self.column + 1)
            self.kind, self.inside = attributes.get("t", ""), {}
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
        elif tag == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            top = _place(first)
            self.marks.merged[top] = _place(last or first)[0] - top[0] + 1

    def closed(self, tag: str, text: str) -> None:
        if tag != "c":
            self.inside[tag] = text
        elif self.inside:
            place, value = (self.row, self.column), self.inside.get("v", "")
            shared = self.kind == "s" and value
            self.survey.fill(self.marks, place, self.lengths[int(value)] if shared else len(value))
            if self.kind == "e":
                self.marks.unusable[place] = formula_error(value[:20])
            elif "f" in self.inside and not value and self.kind not in ("str", "inlineStr"):
                self.marks.unusable[place] = _NEVER_WORKED_OUT
            elif "f" in self.inside and value == "0":
                self.zeros.append(place)
            elif "f" in self.inside and value:
                self.has_results = True


def survey_ods(survey: Survey, parts: Mapping[str, bytes]) -> None:
    tabs = _OdsTabs(survey)
    survey.walk(parts["content.xml"], tabs.opened, tabs.closed)


def _times(attributes: Attributes, key: str) -> int:
    times = int(attributes.get(key, 1))
    if times < 0:
        raise ValueError(f"its {key} is negative")
    return times


class _OdsTabs:
    """One tag can stand for many rows, many cells or many spaces."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.marks = Marks()
        self.row = self.column = self.letters = self.blanks = 0
        self.rows = 1
        self.cell: Attributes = {}
        self.shown: str | None = None
        self.in_comment = False

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag in ("table-cell", "covered-table-cell"):
            # calamine builds every run of empty cells but the last one in a row.
            self.survey.pad(self.blanks)
            self.cell, self.shown = attributes, None
            self.letters = sum(map(len, attributes.values()))
        elif tag == "table-row":
            self.rows, self.column = _times(attributes, "table:number-rows-repeated"), 0
        elif tag == "annotation":
            self.in_comment = True
        elif tag == "s":
            self.letters += (spaces := _times(attributes, "text:c"))
            self.survey.fill(self.marks, (0, 0), spaces)
        elif tag == "table":
            self.marks, self.row = self.survey.add_tab(attributes["table:name"]), 0

    def closed(self, tag: str, text: str) -> None:
        self.letters += len(text) + 1
        if tag == "annotation":
            self.in_comment = False
        elif tag == "p" and not self.in_comment:
            self.shown = text
        elif tag == "table-row":
            self.row, self.blanks = self.row + self.rows, 0
        elif tag in ("table-cell", "covered-table-cell"):
            columns = _times(self.cell, "table:number-columns-repeated")
            filled = self.shown or any("value" in key or "formula" in key for key in self.cell)
            if filled:
                self._filled(columns)
            self.column, self.blanks = self.column + columns, 0 if filled else columns

    def _filled(self, columns: int) -> None:
        last = (self.row + self.rows - 1, self.column + columns - 1)
        self.survey.fill(self.marks, last, self.letters * self.rows * columns)
        if (span := _times(self.cell, "table:number-rows-spanned")) > 1:
            self.marks.merged[self.row, self.column] = span
        if self.cell.get("calcext:value-type") == "error":
            flaw = formula_error((self.shown or "")[:20])
        elif "office:value-type" in self.cell:
            return
        elif "table:formula" in self.cell and self.shown is None:
            flaw = _NEVER_WORKED_OUT
        elif self.shown:
            flaw = Unusable("has no type; open the file in a spreadsheet program and save it")
        else:
            return
        for row in range(self.row, last[0] + 1):
            for column in range(self.column, last[1] + 1):
                self.marks.unusable[row, column] = flaw
