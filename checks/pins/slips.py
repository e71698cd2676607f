"""The slips that a person could make in a rulebook, each as a small edit to its text."""

import re
from collections.abc import Iterator, Sequence

from rulechart.model.language.grammar.syntax import Node

Slip = tuple[str, Node, str]
"""Its kind, a part of a line, and what is written in its place."""

_SIGNS = {
    "lt": ("<=", ">"),
    "le": ("<",),
    "gt": (">=", "<"),
    "ge": (">",),
    "is": ("is not", ">=", "<="),
    "is_not": ("is",),
    "in": ("not in",),
    "not_in": ("in",),
    "plus": ("-",),
    "minus": ("+",),
    "times": ("+",),
    "increase": ("=", "-="),
    "decrease": ("+=",),
}
_OPPOSITES = {"yes": "no", "any": "all", "min": "max", "first": "top", "most": "least"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
_SECRET = r",\s*(secret|looks like \w+)(?=\s*(,|$))"
_SIGHTS = ("open", "private", "hidden")
_TESTS = {
    "if": 0,
    "else_if": 0,
    "when": 1,
    "when_any": -1,
    "instead": 1,
    "forbid": 1,
    "allow": 2,
    "add": 2,
}
_TESTS |= {"require": 1, "abilities": 1, "each": 3, "binder": 2, "those": 1, "the": 2}
"""Which part of each is a condition."""
_INSTRUCTIONS = """assign increase decrease draw put put_under attach show choose tell do use go
    go_end finish later repeat until each""".split()  # noqa: SIM905
_STANDING = """forbid require allow set add order_before order_overrides order_postpones
    order_as_told order_abilities when when_any instead""".split()  # noqa: SIM905
_ORDERS = ("order_before", "order_overrides")
_LABELS: tuple[str, ...] = (
    "id",
    "parameters",
    "phrases",
    "section",
    "range",
    "type",
    "STRING",
    "sentence",
)
_LABELS += ("sentence", "shown", "noted", "marks", "looks_like", "group", "from_list")
_NAMING = """game has phase turn sequence move action ruling option zone variable value setting_of
    side let each binder the""".split()  # noqa: SIM905
"""Their first part is a name that they give."""


class Vocabulary:
    """The rulebook's own names, each with another of its sort that could be taken for it."""

    def __init__(self, lines: Sequence[Node], seats: Sequence[str]) -> None:
        self.numbers = {
            n.name for n in lines if n.kind == "setting_of" and n.parts[2].text.isdigit()
        }
        self.own = {each.name for line in lines if line.kind == "has" for each in line.body}
        self.others: dict[str, tuple[str, str]] = {}
        self._pair("seat", seats)
        self._pair("seat", [line.name for line in lines if line.kind == "side"])
        zones = [line.name for line in lines if line.kind == "zone"]
        self._pair("zone", zones)
        self._pair("zone", [name for name in zones if name in self.own])
        self._pair("number", [line.name for line in lines if line.name in self.numbers])
        self.options = {
            line.name: [each.name for each in line.body if each.kind == "option"]
            for line in lines
            if line.kind == "ruling"
        }
        self.words: dict[str, str] = {}
        for line in (each for each in lines if each.kind in ("names_of", "column")):
            listed = (part for part in _parts_of(line) if part.kind in ("names", "kinds"))
            names = [name.text.split()[0] for part in listed for name in part.parts]
            self.words |= dict(zip(names, names[1:] + names[:1], strict=True))

    def _pair(self, kind: str, names: Sequence[str]) -> None:
        for name, other in zip(names, [*names[1:], *names[:1]], strict=True):
            if name != other:
                self.others[name] = kind, other

    def is_word(self, node: Node) -> bool:
        fixed = (*self.words, *self.options, "none", "me")
        is_seat = self.others.get(node.text, ("",))[0] == "seat"
        return node.kind == "STRING" or node.text in fixed or is_seat


def _parts_of(node: Node) -> Iterator[Node]:
    yield node
    for part in node.parts:
        if isinstance(part, Node):
            yield from _parts_of(part)


def read_in(node: Node) -> Iterator[Node]:
    """Its parts, but for those that only name or show something."""
    yield node
    for part in node.parts:
        if isinstance(part, Node) and part.kind not in _LABELS:
            yield from read_in(part)


def slips_in(line: Node, names: Vocabulary) -> Iterator[Slip]:
    """Those in one line's own words."""
    if line.kind in ("zone", "event") and (seen := re.sub(_SECRET, "", line.text)) != line.text:
        yield "visibility", line, seen
    if line.kind != "event":
        yield from _in_part(line, names)
    if line.kind == "quietly" and any(each.kind == "choose" for each in line.body):
        yield "visibility", line, "if yes"
    elif line.kind == "zone":
        for part in line.parts[1:]:
            if part.text in _SIGHTS:
                yield from (("visibility", part, each) for each in _SIGHTS if each != part.text)
        if (unordered := re.sub(r",\s*ordered\b", "", line.text)) != line.text:
            yield "zone", line, unordered
    elif line.kind == "as":
        yield "seat", line.parts[0], "me"
    elif line.kind in _ORDERS:
        first, then = (each.text for each in line.parts)
        yield "order", line, f"order {then} {line.kind.removeprefix('order_')} {first}"


def dropped(line: Node) -> str | None:
    """What is left of a line, and those under it, that is forgotten. None if it cannot be."""
    if line.kind in _INSTRUCTIONS:
        return "nothing"
    is_a_rule = line.kind == "rule" and sum(each.kind != "sentence" for each in line.body) > 1
    return "" if line.kind in _STANDING or is_a_rule else None


def _in_part(node: Node, names: Vocabulary) -> Iterator[Slip]:
    if node.kind in _LABELS:
        return
    yield from (
        _of_a_word(node, names) if node.kind in ("NAME", "NUMBER") else _of_a_whole(node, names)
    )
    is_named = node.kind in _NAMING or node.kind in ("call", "target", "chose")
    for at, part in enumerate(node.parts):
        if node.kind == "attribute" and at == 1:
            kind, other = names.others.get(part.text, ("", ""))
            yield from [(kind, part, other)] * (kind == "zone")
        elif isinstance(part, Node) and not (is_named and at == 0):
            yield from _in_part(part, names)


def _of_a_word(node: Node, names: Vocabulary) -> Iterator[Slip]:
    text = node.text
    if node.kind == "NUMBER":
        yield "number", node, str(int(text) + 1)
        yield "number", node, str(int(text) - 1)
    elif text in ("me", "my"):
        yield "seat", node, "next(me)"
    elif text in ("yes", "no"):
        yield "condition", node, _OPPOSITES[text]
    elif text in names.others:
        yield names.others[text][0], node, names.others[text][1]
    elif text in names.words:
        yield "name", node, names.words[text]
    if text in names.numbers:
        yield "number", node, f"({text} + 1)"


def _of_a_whole(node: Node, names: Vocabulary) -> Iterator[Slip]:
    kind, parts = node.kind, node.parts
    if kind in _SIGNS:
        yield from _of_a_sign(node, names)
    elif kind in ("and", "or"):
        for part in parts:
            rest = f" {kind} ".join(_held(each) for each in parts if each is not part)
            yield "condition", node, rest
    elif kind == "not":
        yield "condition", node, _held(parts[0])
    elif kind in ("empty", "not_empty"):
        yield "comparison", node, f"{_held(parts[0])} is {'not ' * (kind == 'empty')}empty"
    elif kind in ("most", "least"):
        yield "comparison", node, f"with {_OPPOSITES[kind]} {_held(parts[0])}"
    elif kind == "conditional":
        yield from (("condition", node, _held(each)) for each in (parts[0], parts[2]) if each)
    elif kind == "able":
        yield "condition", node, ""
    elif kind == "call" and parts[0].text in _OPPOSITES:
        yield "comparison", parts[0], _OPPOSITES[parts[0].text]
    elif kind == "call" and len(parts[1].parts) == 1 and parts[1].text in ("me", "seat"):
        yield "seat", node, parts[1].text
    elif kind == "attribute" and parts[1].text in ("owner", "player"):
        yield "seat", node, "me"
    elif kind == "attribute" and parts[1].text in names.own and parts[0].text not in ("me", "my"):
        yield "seat", parts[0], f"next({parts[0].text})"
    if kind in _TESTS and parts[_TESTS[kind] :] and (test := parts[_TESTS[kind]]) is not None:
        yield "condition", test, "yes"
        yield from [("condition", test, "no")] * (kind in ("if", "else_if"))


def _of_a_sign(node: Node, names: Vocabulary) -> Iterator[Slip]:
    left, right = node.parts
    is_sum = node.kind in ("plus", "minus", "times", "increase", "decrease")
    signs = _SIGNS[node.kind]
    if node.kind == "is" and (names.is_word(left) or names.is_word(right)):
        signs = signs[:1]
    for sign in signs:
        yield "number" if is_sum else "comparison", node, f"{_held(left)} {sign} {_held(right)}"
    if node.kind in ("plus", "minus"):
        yield "number", node, _held(left)
        yield from [("number", node, _held(right))] * (node.kind == "plus")
    for option in names.options.get(left.text, ()) if node.kind in ("is", "is_not") else ():
        yield from [("name", right, option)] * (option != right.text)


def _held(node: Node) -> str:
    """Its words, in brackets unless they hold together without."""
    is_whole = node.kind in ("NAME", "NUMBER", "STRING", "attribute", "call", "list")
    is_test = node.kind in ("is", "is_not", "in", "not_in", "lt", "le", "gt", "ge", "not", "chose")
    return node.text if is_whole or is_test or node.kind.endswith("empty") else f"({node.text})"
