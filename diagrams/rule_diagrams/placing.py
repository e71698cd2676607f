"""Where each transition of a chart starts and ends, once states are folded or out of focus."""

from collections.abc import Collection, Iterator
from typing import Literal

from msgspec import Struct

from rulechart.diagrams.rule_diagrams.folding import Nodes, lineage, within
from rulechart.model.chart.outline import Edge


class Place(Struct, frozen=True):
    """One box for a state.

    A state that play visits from inside another part is `passed` through there. One outside the
    focus is only named, as where play comes `from` or goes `to`. `host` is the frame that a visit
    is made from, or the box that play leaves the focus by.
    """

    path: str
    role: Literal["own", "passed", "from", "to"] = "own"
    host: str = ""


class Placing:
    def __init__(self, nodes: Nodes, shown: Collection[str], focus: str) -> None:
        self.nodes, self.shown, self.focus = nodes, shown, focus
        self.steps = [(path, edge) for path, node in nodes.items() for edge in node.edges]
        self.frames = [p for p in nodes if p in shown and self._is_part(p) and within(p, focus)]
        self.visits = list(self._visits())
        self.routes = [
            (self._end(source, edge.leaf, "from"), self._end(edge.leaf, source, "to"), edge)
            for source, edge in self.steps
            if within(source, focus) or within(edge.leaf, focus)
        ]

    def nearest(self, path: str) -> str:
        """The state itself, or the folded one that hides it."""
        return next((each for each in lineage(path) if each not in self.shown), path)

    def is_hidden(self, tail: Place, head: Place) -> bool:
        return tail == head and self._is_part(tail.path)

    def in_order(self) -> list[Place]:
        """The boxes from top to bottom: as the chart lists them, each visit after its caller."""
        ends = list(dict.fromkeys(end for route in self.routes for end in route[:2]))
        leaves = (p for p in self.nodes if within(p, self.focus) and not self._is_part(p))
        order = [Place(path) for path in dict.fromkeys(map(self.nearest, leaves))]
        for visit in self.visits:
            callers = [order.index(t) for t, h, _ in self.routes if h == visit and t in order]
            order.insert(min(callers, default=-1) + 1, visit)
        sources, sinks = ([end for end in ends if end.role == role] for role in ("from", "to"))
        return [*sources, *order, *sinks]

    def resumptions(self) -> Iterator[tuple[Place, Place]]:
        """Pairs of steps with a visit between them, which would otherwise stand side by side."""
        order = self.in_order()
        for visit in self.visits:
            resumed = sorted({h for t, h, _ in self.routes if t == visit}, key=order.index)
            if resumed[1:] and all(h == visit for t, h, _ in self.routes if t == resumed[0]):
                yield resumed[0], resumed[1]

    def successions(self) -> Iterator[tuple[Place, Place]]:
        """Pairs that keep a frame below all of the one before it, not beside its last row."""
        order = self.in_order()
        for tail, head, _ in self.routes:
            left = [f for f in self.frames if within(tail.path, f) and not within(head.path, f)]
            entered = [f for f in self.frames if within(head.path, f) and not within(tail.path, f)]
            if left and entered and tail.role == head.role == "own":
                for place in order[order.index(tail) + 1 : order.index(head)]:
                    if place.role == "own" and within(place.path, left[0]):
                        yield place, head

    def _is_part(self, path: str) -> bool:
        return self.nodes[path].kind == "nested"

    def _visits(self) -> Iterator[Place]:
        """The folded parts that play leaves a frame for, only to come back to its middle."""
        found: list[Place] = []
        for frame in self.frames:
            leaving = {self.nearest(e.leaf) for source, e in self.steps if within(source, frame)}
            for source, edge in self.steps:
                part = self.nearest(source)
                if (
                    part in leaving
                    and self._is_part(part)
                    and not within(part, frame)
                    and self._resumes(edge, frame)
                    and not any(each.path == part and within(frame, each.host) for each in found)
                ):
                    found.append(Place(part, "passed", frame))
        return iter(found)

    def _resumes(self, edge: Edge, frame: str) -> bool:
        first = next(p for p in self.nodes if within(p, frame) and not self._is_part(p))
        return within(edge.leaf, frame) and edge.leaf != first

    def _end(self, path: str, other: str, role: Literal["from", "to"]) -> Place:
        drawn = self.nearest(path)
        for visit in self.visits:
            if visit.path == drawn and within(other, visit.host):
                return visit
        if within(path, self.focus):
            return Place(drawn)
        return Place(drawn, role, self.nearest(other) if role == "to" else "")
