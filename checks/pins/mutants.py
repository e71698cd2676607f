"""A rulebook with one slip in it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from msgspec import Struct

from rulechart.checks.pins.slips import Vocabulary, dropped, read_in, slips_in
from rulechart.events.header import Text
from rulechart.model.chart.chart import Chart
from rulechart.model.language.compiler import _tree
from rulechart.model.language.grammar.lines import words_in
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.mistakes import Mistakes

_NO_PLAY = """game claim check explain used counted sentence written seats column names_of table
    sheet pack limit""".split()  # noqa: SIM905


class Mutant(Struct, frozen=True):
    """`old` became `new` at the `span` of one `text`: the rulebook, or one of its amendments.

    `under` is the ruling and the option that the line stands under, if any.
    """

    kind: str
    file: str
    line: int
    old: str
    new: str
    text: int
    span: tuple[int, int]
    under: tuple[str, str] | None = None

    def __str__(self) -> str:
        change = f"becomes `{self.new}`" if self.new not in ("", "nothing") else "is dropped"
        return f"{self.file}:{self.line}: `{self.old}` {change}"

    def made_in(self, texts: Sequence[Text]) -> list[Text]:
        own, (start, end) = tidied(texts[self.text].text), self.span
        made = Text(texts[self.text].name, own[:start] + self.new + own[end:])
        return [*texts[: self.text], made, *texts[self.text + 1 :]]


def tidied(text: str) -> str:
    """As the compiler reads it, so that its lines and columns can be counted."""
    return re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text.removeprefix("\ufeff")))


class _Words:
    """Where each word of a text starts and ends."""

    def __init__(self, text: str) -> None:
        self.spans: list[tuple[int, int]] = []
        self.index: dict[tuple[int, int], int] = {}
        offset = -1
        for number, line in enumerate(tidied(text).split("\n"), 1):
            for word in words_in(line, "", number):
                self.index[number, word.column] = len(self.spans)
                self.spans.append((offset + word.column, offset + word.end))
            offset += len(line) + 1

    def span(self, first: Node, last: Node) -> tuple[int, int]:
        end = self.index[last.line, last.column] + len(words_in(last.text, "", 0)) - 1
        return self.spans[self.index[first.line, first.column]][0], self.spans[end][1]


def mutants_of(chart: Chart) -> list[Mutant]:
    """Every slip in a line that bears on play. Some do not compile."""
    assert chart.game.rulebook is not None
    texts = chart.game.rulebook.texts
    tree = _tree([Text(str(at), text.text) for at, text in enumerate(texts)], Mistakes())
    names = Vocabulary([line for top in tree for line in top.lines()], chart.game.plan.seats)
    words, found = [_Words(text.text) for text in texts], dict[object, Mutant]()
    for line, under in _in_play(tree):
        at = int(line.file)
        slips = [(kind, part, part, new) for kind, part, new in slips_in(line, names)]
        if (left := dropped(line)) is not None:
            *_, last = (each for each in line.lines() if each.file == line.file)
            slips.append(("rule", line, last, left))
        for kind, first, last, new in slips:
            span = words[at].span(first, last)
            mutant = Mutant(kind, texts[at].name, first.line, first.text, new, at, span, under)
            if new != first.text:
                found.setdefault((at, span, new), mutant)
    return sorted(found.values(), key=lambda mutant: (mutant.text, mutant.span))


def _in_play(tree: list[Node]) -> list[tuple[Node, tuple[str, str] | None]]:
    """A value that only claims or onlookers read is left out."""
    lines = list(_lines(tree, "", None))
    values = {line.name: line for line, _ in lines if line.kind == "value"}
    read = [line for line, _ in lines if line.kind != "value"]
    for line in read:
        read += [values.pop(part.text) for part in read_in(line) if part.text in values]
    return [(line, under) for line, under in lines if values.get(line.name) is not line]


def _lines(
    nodes: list[Node], ruling: str, under: tuple[str, str] | None
) -> Iterator[tuple[Node, tuple[str, str] | None]]:
    for node in (each for each in nodes if each.kind not in _NO_PLAY):
        yield node, under
        inner = (ruling, node.name) if node.kind == "option" else under
        yield from _lines(node.body, node.name, inner)
