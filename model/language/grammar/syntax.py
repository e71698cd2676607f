"""Lines, parsed into trees. Lark holds the grammar; the words and the messages are ours."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedToken
from msgspec import Struct
from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.errors import quoted, suggest
from rulechart.model.language.grammar.lines import Line, Word, lines_in, spelt, words_in
from rulechart.model.language.mistakes import Mistake, Mistakes

_INSTEAD = {
    "==": 'write "is"',
    "=": 'to compare, write "is"',
    "!=": 'write "is not"',
    "<>": 'write "is not"',
    "%": "write mod(a, b)",
    "&": 'write "and"',
    "|": 'write "or"',
    "'": "text goes in double quotes",
    ";": "give each instruction a line of its own",
}
_ASSIGNS = ("=", "+=", "-=", ".")
"""Before one of these, even a word that could start a line is a name."""
_WANTED = {"NAME": "a name", "NUMBER": "a number", "STRING": "text in quotes"}
_PARSED: dict[tuple[object, ...], Any] = {}


class Node(Struct, eq=False):
    """A line or a part of one. `kind` is its name in the grammar, and `text` its words.

    A part that was left out is None. A line that could not be read has the kind `broken`.
    """

    kind: str
    text: str
    file: str
    line: int
    column: int
    parts: list[Any] = []
    body: list["Node"] = []

    @property
    def string(self) -> str:
        return self.text[1:-1]

    @property
    def name(self) -> str:
        """The name or the id that follows a line's keyword."""
        first = next((part for part in self.parts if part is not None), None)
        if isinstance(first, Node) and first.kind == "phrases":
            return str(first.parts[0].string)
        return first.text.replace(" ", "") if isinstance(first, Node) else ""

    def lines(self) -> Iterator["Node"]:
        yield self
        for each in self.body:
            yield from each.lines()


@cache
def _grammar() -> tuple[Lark, dict[str, str]]:
    text = Path(__file__).with_name("line.lark").read_text(encoding="utf-8")
    parser = Lark(
        text, parser="lalr", lexer="basic", start=["line", "expr"], propagate_positions=True
    )
    return parser, {each.pattern.value: each.name for each in parser.terminals}


def keywords(start: str) -> set[str]:
    """The words that a name cannot be, if it is to start a `line` or an `expr`."""
    parser, terminals = _grammar()
    reading: Any = parser.parse_interactive(start=start)
    allowed = reading.choices()
    return {word for word, name in terminals.items() if name in allowed}


def parse(text: str, file: str, mistakes: Mistakes) -> list[Node]:
    return _lines(lines_in(text, file, mistakes), mistakes)


def template(node: Node) -> list[str | Node]:
    """Text with slots, as its plain pieces and what stands in each pair of braces."""
    pieces: list[str | Node] = []
    for found in re.finditer(r"\{([^{}]*)\}|[^{}]+|.", node.string):
        at = Word("", "", node.file, node.line, node.column + found.start() + 1)
        if found[0] in ("{", "}") or (found[1] is not None and not found[1].strip()):
            raise Mistake(at, "braces hold a name, as in {card}")
        slot = Node("slot", found[1] or "", node.file, node.line, at.column + 1)
        pieces.append(found[0] if found[1] is None else slot)
    return pieces


def expression_in(slot: Node) -> Node:
    if not (words := words_in(slot.text, slot.file, slot.line, slot.column - 1)):
        raise Mistake(slot, "braces hold a name, as in {card}")
    return _tree(words, "expr")


def _lines(lines: Sequence[Line], mistakes: Mistakes) -> list[Node]:
    return [each for line in lines for each in _one_by_one(_line(line, mistakes))]


def _one_by_one(node: Node) -> list[Node]:
    """`when a or b` is a `when` for each, and so with `whenever`."""
    if node.kind not in ("when_any", "whenever_any"):
        return [node]
    *moments, test = node.parts
    kind = node.kind.removesuffix("_any")
    return [replace(node, kind=kind, parts=[moment, test]) for moment in moments]


def _line(line: Line, mistakes: Mistakes) -> Node:
    first, body = line.words[0], _lines(line.body, mistakes)
    place = (spelt(line.words), first.file, first.line, first.column)
    if line.is_table:
        table = Node("table", *place, [line.rows])
        return Node("replace", *place, [table]) if first.text == "replace" else table
    try:
        node, innermost = _unfolded(_tree(line.words, "line"))
        if body and innermost is None:
            raise Mistake(body[0], "this line is indented under one that takes no lines")
    except Mistake as mistake:
        mistakes.note(mistake)
        return Node("broken", *place, [word.text for word in line.words], body)
    if innermost is not None:
        innermost.body += body
    return node


def _unfolded(node: Node) -> tuple[Node, Node | None]:
    """`a: b` is `a` with `b` under it. Deeper lines go under the last heading of the line."""
    if node.kind != "block":
        return node, None
    head, *inline = node.parts
    holder = head.parts[0] if head.kind == "replace" else head
    if not any(inline):
        return head, holder
    inner, innermost = _unfolded(inline[0])
    holder.body += _one_by_one(inner)
    return head, innermost


def _tree(words: Sequence[Word], start: str) -> Node:
    """An amended or a mutated rulebook is read again whole, so each line's parse is kept."""
    key = start, *((word.kind, word.text) for word in words)
    if key not in _PARSED:
        if len(_PARSED) >= limits.RULEBOOK_LINES:
            _PARSED.clear()
        _PARSED[key] = _parsed(words, start)
    return _node(_PARSED[key], words, 0)


def _parsed(words: Sequence[Word], start: str) -> Any:
    parser, terminals = _grammar()
    reading: Any = parser.parse_interactive(start=start)
    tokens = []
    for at, word in enumerate([*words, None]):
        allowed = reading.choices()
        kind = "$END" if word is None else terminals.get(word.text, "")
        is_assigned = "RULE" in allowed and any(w.text in _ASSIGNS for w in words[at + 1 : at + 2])
        if word is not None and (kind not in allowed or (is_assigned and word.kind == "NAME")):
            kind = word.kind
            _check(word)
        tokens.append(Token(kind, "", at, 1, at, 1, at + 1, at + 1))
        try:
            tree = reading.feed_token(tokens[-1])
        except UnexpectedToken:
            # The parser has gone too far to say exactly what would have fitted.
            reading = parser.parse_interactive(start=start)
            for token in tokens[:-1]:
                reading.feed_token(token)
            raise _unexpected(words, at, reading.accepts()) from None
    return tree


def _check(word: Word) -> None:
    if word.kind == "NUMBER" and (len(word.text) > 10 or int(word.text) > limits.NUMBER):
        raise Mistake(word, f"this number is past the limit of {limits.NUMBER:,}")
    if word.kind == "NAME" and not word.text.isidentifier():
        raise Mistake(word, f'a name starts with a letter; for a card, write "{word.text[:60]}"')
    if word.kind == "NAME" and len(word.text) > limits.NAME_LENGTH:
        raise Mistake(word, f"longer than the limit of {limits.NAME_LENGTH} letters")
    if word.kind == "sign" and word.text in '"\u201c\u201d\u201e':
        raise Mistake(word, "this quote is not closed on its line")


def _unexpected(words: Sequence[Word], at: int, expected: set[str]) -> Mistake:
    known = sorted(word for word, name in _grammar()[1].items() if name in expected)
    first, word = words[0], words[min(at, len(words) - 1)]
    if at == 1 and first.kind == "NAME" and "=" in known and word.text not in _INSTEAD:
        near = suggest(first.text, sorted(keywords("line")))
        return Mistake(first, f"no line starts with {quoted(first.text)}{near}")
    if at == 1 and first.kind == "STRING":
        known = []
    wanted = [text for name, text in _WANTED.items() if name in expected]
    if len(wanted) == len(_WANTED):
        wanted = ["a value"]
    elif len(known) <= 6:
        wanted += [f'"{each}"' for each in known]
    elif sum(w.text in "([" for w in words[:at]) > sum(w.text in ")]" for w in words[:at]):
        wanted = ["a closing bracket"]
    due = f"; {' or '.join(wanted)} is due" if wanted else ""
    if at == len(words):
        end = Word("", "", word.file, word.line, word.end)
        return Mistake(end, f"the line stops short after {_shown(word)}{due}")
    hint = f"; {_INSTEAD[word.text]}" if word.text in _INSTEAD else due
    if word.kind == "NUMBER" and words[at - 1].text == ".":
        hint = "; numbers are whole"
    elif word.kind == "NAME" and "did you" in (near := suggest(word.text, known)):
        hint = near
    after = f"after {_shown(words[at - 1])}" if at else "at the start of a line"
    return Mistake(word, f"{_shown(word)} cannot stand {after}{hint}")


def _shown(word: Word) -> str:
    return quoted(word.text[1:-1] if word.kind == "STRING" else word.text, 40)


def _node(tree: Tree[Token] | Token, words: Sequence[Word], depth: int) -> Node:
    if isinstance(tree, Token):
        word = words[tree.start_pos or 0]
        return Node(tree.type, word.text, word.file, word.line, word.column)
    own = words[:0] if tree.meta.empty else words[tree.meta.start_pos : tree.meta.end_pos]
    first = (own or words)[0]
    if depth > limits.RULEBOOK_NESTING * 2:
        raise Mistake(first, "this line is nested too deeply; name a part of it as a value")
    parts = [None if each is None else _node(each, words, depth + 1) for each in tree.children]
    return Node(str(tree.data), spelt(own), first.file, first.line, first.column, parts)
