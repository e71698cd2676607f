"""A rulebook's tests under one rule set: those that it decides, and the others in plain words."""

import re

from rulechart.diagrams.formats.picture import shown
from rulechart.model.chart.clauses import OPEN
from rulechart.model.chart.ruleset import Rules
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.names.book import Book

_LONGEST = 110
_BETWEEN = {
    "is": "is",
    "is_not": "is not",
    "lt": "is less than",
    "le": "is at most",
    "gt": "is more than",
    "ge": "is at least",
    "in": "is in",
    "not_in": "is not in",
    "plus": "+",
    "minus": "\N{MINUS SIGN}",
}


def decided(test: Node | None, rules: Rules) -> bool | None:
    """What the settings and rulings make of a test. None if it depends on play."""
    if test is None:
        return True
    if test.kind in ("and", "or"):
        found, decisive = {decided(part, rules) for part in test.parts}, test.kind == "or"
        return decisive if decisive in found else None if None in found else not decisive
    if test.kind == "not":
        return None if (inner := decided(test.parts[0], rules)) is None else not inner
    if test.kind == "NAME" and isinstance(flag := rules.values.get(test.text), bool):
        return flag
    if test.kind in ("is", "is_not"):
        option = rules.values.get(test.parts[0].text)
        if isinstance(option, str) and option != OPEN and test.parts[1].kind == "NAME":
            return bool(option == test.parts[1].text) == (test.kind == "is")
    return None


def plain(test: Node, book: Book, rules: Rules) -> str:
    """A test for players, with the numbers in force. One that would read as code is only `so`."""
    words = _words(test, book, rules)
    return (
        "so"
        if len(words) > _LONGEST or re.search(r"\w\(|[\[*/<>]| for | where |\.", words)
        else words
    )


def _words(node: Node, book: Book, rules: Rules) -> str:
    kind, parts = node.kind, [part for part in node.parts if isinstance(part, Node)]
    if kind in ("and", "or"):
        parts = [part for part in parts if decided(part, rules) is None]
    words = [_words(part, book, rules) for part in parts]
    if kind in ("and", "or"):
        inner = "or" if kind == "and" else "and"
        words = [f"({w})" if p.kind == inner else w for p, w in zip(parts, words, strict=True)]
        return f" {kind} ".join(words)
    if kind in _BETWEEN:
        return f" {_BETWEEN[kind]} ".join(words)
    if kind in ("empty", "not_empty"):
        if parts[0].text.rpartition(".")[2] in book.plan.zones:
            return f"{words[0]} is {kind.replace('_', ' ')}"
        return f"there are {'no' if kind == 'empty' else 'any'} {words[0]}"
    if kind == "chose":
        return f"the move was {words[0]}"
    if kind == "not":
        return (
            words[0].replace(" was ", " was not ")
            if parts[0].kind == "chose"
            else f"not {words[0]}"
        )
    if kind == "attribute":
        return f"{words[0]}'s {words[1]}"
    if kind == "call" and parts[0].text == "count":
        return f"the number of {words[1]}"
    if kind == "call":
        return f"{words[0]} of {words[1]}"
    if kind == "arguments":
        return " and ".join(words)
    if kind == "NAME" and node.text in book.plan.settings:
        return shown(rules[node.text])
    if kind == "NAME" and node.text in ("me", "my", "seat"):
        return "the player"
    return node.text.replace("_", " ").replace('"', "")
