"""A rulebook's text, cut into words and into lines that hold the lines indented under them."""

import re
import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from rulechart.events import limits
from rulechart.model.language.mistakes import Mistake, Mistakes

_QUOTES = "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}\u201e"
_WORD = re.compile(
    rf'(?P<STRING>"[^"]*"|[{_QUOTES}][^{_QUOTES}"]*[{_QUOTES}"]|"[^{_QUOTES}"]*[{_QUOTES}])'
    r"|(?P<NUMBER>[0-9]+(?!\w))|(?P<NAME>\w+)|(?P<comment>#.*)|(?P<sign>[<>+\-=!]=|<>|\S)"
)
_NOTE = re.compile(r'("[^"]*")|\s#\s.*')
"""In a table of cards a comment has a space on each side of its #, so that `Unit #9` is a name."""
_DASHES = "\N{MINUS SIGN}\N{EN DASH}"
_OPENERS = frozenset(
    """game each phase turn sequence rule move action event ruling option claim ability trigger
    in before after when instead later if else repeat as quietly cards""".split()  # noqa: SIM905
)
_LEAVES = frozenset(
    """forbid require allow set add order abilities check draw put attach show choose tell do
    finish zone variable column seats always whenever sometimes setting
    explain impossible omits used guess""".split()  # noqa: SIM905
)
"""With assignments, the lines that may go on in a deeper one. A misspelt heading is neither."""
_TITLED = frozenset(
    "game phase turn sequence move ruling option claim ability trigger".split()  # noqa: SIM905
)
"""The headings that have no sentence under them before they have their own text."""
_JOINERS = frozenset(["and", "or", "for", "where", "with", "sorted", "until", ",", "+"])
"""No line starts with one of these, so even under a heading they carry its line on."""


class Word(Struct, frozen=True):
    kind: str
    text: str
    file: str
    line: int
    column: int

    @property
    def end(self) -> int:
        return self.column + len(self.text)


class Line(Struct):
    """`rows` is the text under a bare `cards`, by line number. It is a table, not words."""

    words: list[Word]
    indent: int
    body: list["Line"] = []
    rows: list[tuple[int, str]] = []

    @property
    def is_table(self) -> bool:
        words = self.words[:4]
        return [word.text for word in words if word.text not in ("replace", ":")] == ["cards"]


def words_in(text: str, file: str, line: int, offset: int = 0) -> list[Word]:
    return [
        Word(kind, "-" if found[0] in _DASHES else found[0], file, line, offset + found.start() + 1)
        for found in _WORD.finditer(text)
        if (kind := str(found.lastgroup)) != "comment"
    ]


def spelt(words: Sequence[Word]) -> str:
    """The words as their author spaced them, on one line."""
    return "".join(
        " " * (at > 0 and (words[at - 1].line, words[at - 1].end) != (word.line, word.column))
        + word.text
        for at, word in enumerate(words)
    )


def lines_in(text: str, file: str, mistakes: Mistakes) -> list[Line]:
    open_lines = [Line([], -1)]
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        place = Word("", "", file, number, 1)
        if number > limits.RULEBOOK_LINES:
            raise Mistake(place, f"more than the limit of {limits.RULEBOOK_LINES:,} lines")
        if len(raw) > limits.RULEBOOK_LINE:
            raise Mistake(place, f"longer than the limit of {limits.RULEBOOK_LINE:,} letters")
        if not (words := words_in(raw, file, number)):
            continue
        indent, last = len(raw[: words[0].column - 1].expandtabs(4)), open_lines[-1]
        if last.words and indent > last.indent and last.is_table:
            last.rows.append((number, _NOTE.sub(r"\1", raw).strip()))
        elif last.words and _carries_on(last, words[0], indent):
            last.words += words
            if len(last.words) > limits.RULEBOOK_LINE:
                raise Mistake(place, f"longer than the limit of {limits.RULEBOOK_LINE:,} words")
        else:
            while open_lines[-1].indent >= indent:
                open_lines.pop()
            siblings = open_lines[-1].body
            if siblings and indent not in (siblings[0].indent, siblings[-1].indent):
                cause = "this line is indented unlike the others at its level"
                mistakes.note(Mistake(words[0], cause))
            if len(open_lines) > limits.RULEBOOK_NESTING:
                cause = f"nested deeper than the limit of {limits.RULEBOOK_NESTING} levels"
                raise Mistake(words[0], cause)
            siblings.append(line := Line(words, indent))
            open_lines.append(line)
    return open_lines[0].body


def _carries_on(line: Line, first: Word, indent: int) -> bool:
    """A deeper line carries a line on, unless that one is a heading and is whole."""
    if indent <= line.indent:
        return indent == line.indent and first.text in (")", "]")
    texts = [word.text for word in line.words]
    depth, heading = 0, texts[texts[0] == "replace" and len(texts) > 1]
    for text, following in zip(texts, [*texts[1:], ""], strict=True):
        depth += (text in ("(", "[")) - (text in (")", "]"))
        if text == ":" and following and not depth and heading in _OPENERS:
            heading = following
    if heading not in _OPENERS:
        return (
            heading in _LEAVES
            or bool({"=", "+=", "-="} & {*texts})
            or texts[-1] == ","
            or depth > 0
        )
    if first.kind == "STRING" and heading in _TITLED:
        return depth > 0 or texts[-1] in _JOINERS or all(w.kind != "STRING" for w in line.words)
    return depth > 0 or first.text in _JOINERS or texts[-1] in _JOINERS
