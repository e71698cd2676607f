"""Which states a rule diagram opens, and which it leaves folded in one box."""

import re
from collections.abc import Collection, Iterator, Mapping

from rulechart.events.errors import InputError, quoted, suggest
from rulechart.model.chart.chart import Node
from rulechart.model.chart.outline import parent_of

Nodes = Mapping[str, Node]

BULLETS = {"choice": "\N{BLACK CIRCLE} ", "chance": "\N{BLACK DIAMOND SUIT} "}
"""They tell the kinds of step apart in a folded box, where a step has no outline of its own."""

BOXES_ON_A_PAGE = 12
"""About as many as an A4 page holds at a legible size, with their arrows and the legend."""


def within(path: str, outer: str) -> bool:
    return not outer or path == outer or path.startswith(f"{outer}.")


def lineage(path: str) -> Iterator[str]:
    """The states round a state, outermost first, and then the state itself."""
    names = path.split(".")
    return (".".join(names[: count + 1]) for count in range(len(names)))


def children(nodes: Nodes, path: str) -> list[str]:
    return [each for each in nodes if parent_of(each) == path]


def find_state(nodes: Nodes, name: str, dropped: Collection[str] = ()) -> str:
    """The state that a user means: by its path, the end of its path, or the words on its box."""
    typed = _loose(name)
    tails = {
        p: [_loose(".".join(p.split(".")[at:])) for at in range(p.count(".") + 1)] for p in nodes
    }
    words = {path: _loose(node.state.says) for path, node in nodes.items()}
    for found in (
        [path for path in nodes if path == name],
        [path for path in nodes if typed in tails[path] or typed == words[path]],
        [path for path in nodes if typed and f" {typed}" in f" {words[path]}"],
    ):
        # "battle" means the part, not a step of that name inside it or beside it.
        found = [path for path in found if nodes[path].kind == "nested"] or found
        found = [path for path in found if not any(within(parent_of(path), f) for f in found)]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{quoted(name)} could be {' or '.join(found)}", "--focus")
    if any(f" {_loose(path)}".endswith(f" {typed}") for path in dropped):
        raise InputError(f"play never reaches {quoted(name)} under these rules", "--focus")
    parts = [path.rpartition(".")[2] for path, node in nodes.items() if node.kind == "nested"]
    hint = suggest(name, [path.rpartition(".")[2] for path in nodes])
    hint = hint or (f"; the parts are {', '.join(dict.fromkeys(parts))}" if parts else "")
    raise InputError(f"no state {quoted(name)}{hint}", "--focus")


def _loose(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold())).removeprefix("the ")


def opened(
    nodes: Nodes,
    focus: str,
    depth: int | None,
    wanted: Collection[str] = (),
) -> set[str]:
    """The nested states to open: `depth` levels of them, or else what fits on a page.

    The largest part is opened first, since most of the game is in it; but before any, the parts
    that hold a `wanted` state.
    """
    nested = [p for p, node in nodes.items() if node.kind == "nested" and within(p, focus)]
    shown = set(lineage(focus)) if focus else set()
    if depth is not None:
        top = len(shown)
        return shown | {path for path in nested if path.count(".") + 1 - top < depth}

    def boxes(opening: set[str]) -> int:
        drawn = (p for p in nodes if within(p, focus) and parent_of(p) in {"", *opening})
        return sum(path not in opening and nodes[path].kind != "end" for path in drawn)

    asked = shown | {p for path in wanted for p in lineage(path) if p in nested}
    if boxes(asked) <= BOXES_ON_A_PAGE + 6:
        shown = asked
    for path in sorted(nested, key=lambda outer: -sum(within(p, outer) for p in nodes)):
        if boxes(shown | {path}) > max(BOXES_ON_A_PAGE, boxes(shown)) and boxes(shown) > 1:
            break
        shown.add(path)
    return shown
