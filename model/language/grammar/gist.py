"""The lines of a rulebook that bear on play, and whether an amendment lets anything new happen."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rulechart.model.language.grammar.syntax import Node

_WORDING: tuple[str, ...] = (
    "about",
    "reading",
    "claim",
    "sentence",
    "written",
    "notes",
    "table",
    "sheet",
    "pack",
)
_WORDING += ("omits", "explain", "counted", "used", "twister")
_TITLED = """game phase turn sequence rule ruling option event setting_of forbid
    require""".split()  # noqa: SIM905


def gist(nodes: list[Node], depth: int) -> Iterator[str]:
    """The lines that bear on play, with no wording, comments or spacing."""
    for node in (each for each in nodes if each.kind not in _WORDING):
        words = re.findall(r'"[^"]*"|\w+|\S', re.sub("[\u201c\u201d\u201e]", '"', node.text))
        if node.kind in _TITLED:
            marks = ("because", "from")
            at = [
                at
                for at, word in enumerate(words)
                if word[0] == '"' and (words[at - 1] in marks or _is_title(node, words, at))
            ]
            words = [
                word for each, word in enumerate(words) if each not in at and word != "because"
            ]
        yield f"{depth} {' '.join(words)}"
        yield from gist(node.body, depth + 1)


def _is_title(node: Node, words: list[str], at: int) -> bool:
    is_first = not any(word[0] == '"' for word in words[:at])
    has_title = any(part and part.kind in ("STRING", "sentence") for part in node.parts)
    return is_first and has_title and node.kind not in ("forbid", "require")


class Proved:
    """The rules that a proof of `impossible if` was made for, with any cards and any settings."""

    def __init__(self, tree: list[Node]) -> None:
        self._lines = {line for top in tree for line in top.lines()}
        self._names = {(line.kind, line.name) for line in self._lines}
        self._gist = [*gist(self._enabling(tree, set()), 0)]

    def covers(self, amended: list[Node]) -> bool:
        """Whether every game by these rules is a game by the old ones, or the start of one."""
        added = {line.kind for top in amended for line in top.lines() if line not in self._lines}
        felt = {*_felt_bans(amended if "forbid" in added else [])}
        return self._gist == [*gist(self._enabling(amended, felt), 0)]

    def _enabling(self, nodes: list[Node], felt: set[str]) -> list[Node]:
        """Less the settings' defaults, and whatever is new and can only take games away."""
        kept = []
        for node in nodes:
            body, is_new = (
                self._enabling(node.body, felt),
                (node.kind, node.name) not in self._names,
            )
            if node.kind in ("forbid", "check") and node not in self._lines:
                moves = {each.text for each in node.parts[0].parts if node.kind == "forbid"}
                if felt.isdisjoint(moves):
                    continue
            if is_new and node.kind in ("value", "setting_of", "rule") and not any(gist(body, 0)):
                continue
            if node.kind == "setting_of":
                node = replace(node, text=f"{node.name} {node.parts[3].text}")
            kept.append(replace(node, body=body))
        return kept


def _felt_bans(nodes: list[Node]) -> Iterator[str]:
    """The moves that play goes another way for want of, or that may give way to others."""
    for node in filter(None, nodes):
        asks = node.kind == "call" and node.name == "can"
        if asks or node.kind == "require" or (node.kind == "choose" and node.parts[-1]):
            yield from re.findall(r"\w+", node.text)
        if node.kind not in ("broken", "table"):
            yield from _felt_bans([*node.parts, *node.body])
