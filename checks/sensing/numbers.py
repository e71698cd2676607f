"""Numbers that a rule's sentence gives, and its lines do not use."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.names.book import Book, Rule

_NUMBER = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+|\d{1,10})(?!\w|\.\d)")
_PROSE = re.compile(r'\b(because|from) +"[^"]*"|^(\w+ +[\w.]+ +)"[^"]*"')
_RANKS = {"jack": 11, "queen": 12, "king": 13, "ace": 14}


class Unused(NamedTuple):
    """`used` are the numbers in the rule's own lines."""

    rule: str
    numbers: list[int]
    used: list[int]


def unused_numbers(book: Book) -> Iterator[Unused]:
    for id, rule in book.rules.items():
        said = _numbers(re.sub(r"\{[^}]*\}", "", book.plan.rules[id].text))
        if rule.under is None and said:
            own = _numbers(" ".join(_code(rule.node.body)))
            # A line takes one card, or finds none, without saying so in digits.
            implied = {0, 1} if own <= said else set()
            if missing := said - implied - _in_reach(book, rule, said):
                yield Unused(id, sorted(missing), sorted(own))


def _numbers(text: str) -> set[int]:
    return {int(each.replace(",", "")) for each in _NUMBER.findall(text)}


def _code(nodes: Iterable[Node]) -> list[str]:
    lines = (line for node in nodes for line in node.lines() if line.kind != "sentence")
    return [_PROSE.sub(r"\2", line.text) for line in lines]


def _in_reach(book: Book, rule: Rule, said: set[int]) -> set[int]:
    """Those in all that it names, such as a value or a setting, and in the headings over it.

    A rule that is only a sentence speaks for its phase, or for the whole rulebook.
    """
    named = {**book.names, **book.doings}
    named |= {id: phase.node for id, phase in book.phases.items() if phase.kind == "sequence"}
    lines = _code(rule.node.body)
    if not lines:
        inside = (each for each in book.rules.values() if rule.phase in each.phase.outwards())
        lines = _code([*(each.node for each in inside), *(() if rule.phase.id else named.values())])
        lines += map(str, () if rule.phase.id else book.plan.players or [len(book.plan.seats)])
    lines += [_PROSE.sub(r"\2", phase.node.text) for phase in rule.phase.outwards()]
    found: set[int] = set()
    for line in lines:
        found |= _numbers(line)
        for low, high in re.findall(r"\broll (\d{1,10}) to (\d{1,10})\b", line):
            found |= {number for number in said if int(low) <= number <= int(high)}
        for word in re.findall(r"\w+", line):
            found.update([_RANKS[word]] if word in _RANKS else ())
            lines += _code([named.pop(word)]) if word in named else ()
    return found
