"""Amendments, made to a rulebook's tree before anything reads its names."""

from collections.abc import Iterator
from typing import Any

from rulechart.events.errors import quoted, suggest
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.mistakes import Mistake, Mistakes

_WORDS = {"setting_of": "setting", "names_of": "names", "turn": "phase"}
_WORDS |= dict.fromkeys(("pack", "sheet", "table"), "cards")
_UNNAMED = ("seats", "cards", "limit")
_NAMED = """rule phase sequence move action value zone variable setting ruling event claim column
    side names ability trigger condition""".split()  # noqa: SIM905


def amend(tree: list[Node], amendment: list[Node], mistakes: Mistakes) -> None:
    """The amendment's lines take effect from the top down."""
    for node in amendment:
        with mistakes.noted():
            if node.kind == "replace":
                new = node.parts[0]
                if _word(new) == "cards":
                    tree[:] = [each for each in tree if _word(each) != "cards"] + [new]
                else:
                    siblings, at = _find(tree, new, (_word(new),), new.name)
                    siblings[at] = new
            elif node.kind == "remove":
                word, name = node.parts
                kind = _WORDS.get(word.text, word.text)
                if kind not in _NAMED:
                    raise Mistake(word, f"what can be removed is a {', '.join(_NAMED)}")
                text = name.string if name.kind == "STRING" else name.text
                siblings, at = _find(tree, name, (kind,), text)
                del siblings[at]
            elif node.kind == "inside":
                siblings, at = _find(tree, node.parts[0], ("phase", "sequence"), node.name)
                siblings[at].body += node.body
            elif node.kind in ("before", "after"):
                siblings, at = _find(tree, node.parts[0], ("rule", "phase"), node.name)
                at += node.kind == "after"
                siblings[at:at] = node.body
            else:
                tree.append(node)


def keep_strategy_apart(tree: list[Node]) -> None:
    """A strategy's own values are renamed where the rules have such a word, as amended ones may."""
    files = {node.file for node in tree if node.kind == "score"}
    strategy = [node for node in tree if node.file in files]
    taken = {name.text for name in _names([node for node in tree if node.file not in files])}
    own = {node.name for node in strategy if node.kind == "value"} & taken
    for name in _names(strategy):
        name.text += "_of_the_strategy" * (name.text in own)


def _names(nodes: list[Any]) -> Iterator[Node]:
    """Less those that follow a dot, and the move that a line scores."""
    for node in (each for each in nodes if isinstance(each, Node)):
        parts = {"attribute": node.parts[:1], "score": node.parts[1:]}.get(node.kind, node.parts)
        yield from [node] if node.kind == "NAME" else _names([*parts, *node.body])


def _word(node: Node) -> str:
    return _WORDS.get(node.kind, node.kind)


def _places(nodes: list[Node]) -> Iterator[tuple[list[Node], int]]:
    for at, node in enumerate(nodes):
        yield nodes, at
        yield from _places(node.body)


def _find(
    tree: list[Node], asker: Node, words: tuple[str, ...], name: str
) -> tuple[list[Node], int]:
    if words[0] not in (*_NAMED, *_UNNAMED):
        raise Mistake(asker, "only something that has a name can be replaced")
    alike = [(nodes, at) for nodes, at in _places(tree) if _word(nodes[at]) in words]
    for nodes, at in alike:
        if words[0] in _UNNAMED or nodes[at].name == name:
            return nodes, at
    known = [nodes[at].name for nodes, at in alike]
    what = " or ".join(words)
    raise Mistake(asker, f"the rulebook has no {what} {quoted(name)}{suggest(name, known)}")
