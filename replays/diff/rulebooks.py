"""What differs between two versions of a rulebook, each with its amendments made."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from msgspec import Struct

from rulechart.events.header import Rulebook
from rulechart.model.language.compiler import _tree
from rulechart.model.language.grammar.amending import _UNNAMED, _word
from rulechart.model.language.grammar.gist import gist
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.mistakes import Mistakes
from rulechart.replays.diff.changes import RuleChange

Key = tuple[str, str]
"""A kind, such as `rule` or `value`, and a name."""

_TOP: Key = ("", "")
_HOLDERS = ("phase", "sequence")


class _Part(Struct):
    """`gist` is its lines with no wording. A phase has only its heading; its parts stand apart."""

    parent: Key
    lines: list[str] = []
    gist: list[str] = []

    def mentions(self, name: str) -> bool:
        pattern = rf"(?<!\w){re.escape(_spaced(name))}(?!\w)"
        return any(re.search(pattern, line) for line in self.gist)


Parts = dict[Key, _Part]


def rule_changes(a: Rulebook, b: Rulebook) -> Iterator[RuleChange]:
    old, new = _parts(a), _parts(b)
    renamed = _renamed(old, new)
    moved = _moved(old, new, renamed)
    former = {now: was for was, now in renamed.items()}
    for key in [*(key for key in old if key not in new and key not in renamed), *new]:
        was, now = old.get(former.get(key, key)), new.get(key)
        if was is None or now is None:
            change = "added" if was is None else "removed"
        elif key not in former and was.gist != now.gist:
            change = "changed"
        elif key in moved or key in former:
            change = "moved" if key in moved else "renamed"
        elif was.lines != now.lines:
            change = "changed" if key[0] == "claim" else "reworded"
        else:
            continue
        before, after = ("\n".join(part.lines) if part else "" for part in (was, now))
        bears_on = dict.fromkeys(rule for parts in (new, old) for rule in _rules_near(key, parts))
        yield RuleChange(*key, change, before, after, former.get(key, _TOP)[1], tuple(bears_on))


@lru_cache(maxsize=16)
def _parts(rulebook: Rulebook) -> Parts:
    parts: Parts = {}

    def add(nodes: list[Node], parent: Key) -> None:
        for node in nodes:
            kind = _word(node)
            key = kind, "" if kind in _UNNAMED else node.name
            if kind == "has":
                add(node.body, key)
            elif kind != "cards":
                part = parts.setdefault(key, _Part(parent))
                own = Node(node.kind, node.text, "", 0, 0, node.parts) if kind in _HOLDERS else node
                part.lines += _lines(own, 0)
                part.gist += gist([own], 0)
                add(node.body if kind in _HOLDERS else [], key)

    add(_tree(rulebook.texts, Mistakes()), _TOP)
    return parts


def _lines(node: Node, depth: int) -> Iterator[str]:
    """An amendment may drop each claim's reasons for being impossible, which is no edit to it."""
    yield "  " * depth + node.text
    for each in (line for line in node.body if line.kind != "impossible"):
        yield from _lines(each, depth + 1)


def _spaced(name: str) -> str:
    return name.replace(".", " . ")


def _renamed(old: Parts, new: Parts) -> dict[Key, Key]:
    """A part that is only a heading is known by its wording, and any other by what it does."""

    def likeness(key: Key, part: _Part) -> object:
        if len(part.gist) > 1:
            return key[0], part.gist[0].replace(f" {_spaced(key[1])}", "", 1), part.gist[1:]
        return key[0], part.lines[0].replace(f" {key[1]}", "", 1)

    added = {key: likeness(key, part) for key, part in new.items() if key not in old}
    renamed = {}
    for key, part in old.items():
        own = None if key in new or key[0] not in ("rule", *_HOLDERS) else likeness(key, part)
        if found := next((each for each, like in added.items() if like == own), None):
            renamed[key] = found
            del added[found]
    return renamed


def _moved(old: Parts, new: Parts, renamed: dict[Key, Key]) -> set[Key]:
    """The parts that are in another phase, and the fewest steps that explain a new order."""
    parents = {renamed.get(k, k): renamed.get(part.parent, part.parent) for k, part in old.items()}
    moved = {key for key, parent in parents.items() if key in new and new[key].parent != parent}
    steps = {key for key in parents.keys() & new.keys() - moved if key[0] in ("rule", "phase")}
    for parent in {parents[key] for key in steps}:
        a, b = ([k for k in keys if k in steps and parents[k] == parent] for keys in (parents, new))
        blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
        moved |= {*a} - {key for block in blocks for key in a[block.a : block.a + block.size]}
    return moved


def _rules_near(key: Key, parts: Parts) -> list[str]:
    """For a rule, those that it names. For anything else, the rules that use it at any remove."""
    if key not in parts:
        return []
    if key[0] == "rule":
        return [name for kind, name in parts if kind == "rule" and parts[key].mentions(name)]
    found = [key]
    for each in found:
        if each[0] != "rule" and each[1]:
            users = (
                k for k, part in parts.items() if part.parent == each or part.mentions(each[1])
            )
            found += [user for user in users if user not in found]
    return [name for kind, name in found if kind == "rule"]
