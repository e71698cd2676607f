"""Amendments, made to a rulebook's tree before anything reads its names."""

from collections.abc import Iterator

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
