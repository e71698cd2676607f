"""Laying a picture out. Graphviz runs in this process, from pygraphviz's wheel."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from rulechart.diagrams.formats.dot import dot_of
from rulechart.diagrams.formats.picture import Picture

Point = tuple[float, float]
_CLEARANCE, _GAP, _MARGIN, _LETTER = 6, 10, 16, 5.4


class Layout:
    """A picture with everything in its place, ready to be written in any of Graphviz's formats."""

    def __init__(self, picture: Picture) -> None:
        # The legend is laid out apart, so that it neither bends the arrows nor widens the page.
        self.graph, rounds = _laid_out(replace(picture, legend={}, notes=[]))
        self.left, self.bottom, self.right, self.top = _numbers(self.graph.graph_attr["bb"])
        self._go_round(picture, rounds)
        self._move_titles_off_arrows()
        foot = self._foot(_laid_out(replace(picture, boxes=[], frames=[], arrows=[]))[0])
        body = self.graph.string().rstrip().removesuffix("}")
        self.dot = f"{body}subgraph foot {foot.string()[foot.string().index('{') :]}}}"

    @property
    def size(self) -> Point:
        """Width and height in points, with the margin."""
        return self.right - self.left + 2 * _MARGIN, self.top - self.bottom + 2 * _MARGIN

    def written(self, format: str, page: Point | None = None, dpi: float = 72) -> bytes:
        """The picture at its own size, or in the middle of a page, shrunk if it has to be."""
        from pygraphviz import AGraph

        (width, height), (wide, high) = page or self.size, self.size
        zoom = min(1, width / wide, height / high)
        view = width, height, zoom, (self.left + self.right) / 2, (self.top + self.bottom) / 2
        with hushed():
            graph = AGraph(string=self.dot)
            viewport = ",".join(f"{number:.4f}" for number in view)
            graph.graph_attr.update(viewport=viewport, dpi=dpi, margin=0, pad=0, notranslate="true")
            return bytes(graph.draw(format=format, prog="nop2"))

    def _go_round(self, picture: Picture, rounds: dict[str, dict[str, str]]) -> None:
        """Graphviz would thread a long arrow between the boxes. Each gets a lane at the left."""

        def side(box: str, by: float) -> Point:
            attributes = self.graph.get_node(box).attr
            x, y = _numbers(attributes["pos"])
            return x - 36 * float(attributes["width"]), y + by

        arrows = {id: picture.arrows[int(id[1:])] for id in rounds}
        ends = {id: (side(each.tail, -4), side(each.head, 4)) for id, each in arrows.items()}
        lanes, edge = list[tuple[float, float, float]](), self.left
        for id in sorted(ends, key=lambda id: abs(ends[id][0][1] - ends[id][1][1])):
            (x0, y0), (x1, y1) = ends[id]
            low, high = sorted((y0, y1))
            x = (
                min([edge, *(left for a, b, left in lanes if a <= high + 9 and low - 9 <= b)])
                - _GAP
            )
            words = _LETTER * max((len(line.text) + 2 for line in arrows[id].lines), default=0)
            lanes.append((low, high, x - words))
            self.left, turn = min(self.left, x - words), _CLEARANCE * (1 if y1 > y0 else -1)
            route = [(x0, y0)] * 2 + [(x + _CLEARANCE, y0)] * 2 + [(x, y0)] * 2
            route += [(x, y0 + turn)] * 2 + [(x, y1 - turn)] * 2 + [(x, y1)] * 2
            route += [(x + _CLEARANCE, y1)] * 2 + [(x1 - 8, y1)] * 2
            spline = " ".join(f"{a:.1f},{b:.1f}" for a, b in route)
            placed = {
                "pos": f"e,{x1:.1f},{y1:.1f} {spline}",
                "lp": f"{x - words / 2},{(y0 + y1) / 2}",
            }
            self.graph.add_edge(arrows[id].tail, arrows[id].head, key=id, **rounds[id] | placed)

    def _move_titles_off_arrows(self) -> None:
        """Graphviz routes arrows round boxes and labels, but straight through a frame's title."""
        points = [point for edge in self._seen_edges() for point in course(edge.attr["pos"])]
        for frame in _clusters(self.graph):
            attributes = frame.graph_attr
            x, y = _numbers(attributes["lp"])
            across, up = (36 * float(attributes[key]) + 2 for key in ("lwidth", "lheight"))
            crossings = [px for px, py in points if abs(py - y) <= up]
            last = _numbers(attributes["bb"])[2] - across - _CLEARANCE
            places = [x, last, *(x + step for step in range(0, int(last - x), 3))]
            clear = (at for at in places if all(abs(px - at) > across + 2 for px in crossings))
            attributes["lp"] = f"{next(clear, x):.2f},{y}"

    def _foot(self, foot: Any) -> Any:
        """Put the legend in a row under the graph, and the notes under the legend."""
        foot.delete_edges_from(foot.edges())
        keys = [node for node in foot if node != "notes"]
        if keys:
            left, bottom, right, top = self._add_row(keys)
            corners = left - _GAP, bottom - _GAP / 2, right + _GAP, top + _GAP / 2
            foot.get_subgraph("cluster_legend").graph_attr["bb"] = ",".join(map(str, corners))
            self.bottom -= _GAP / 2
        if "notes" in foot:
            self._add_row([foot.get_node("notes")])
        return foot

    def _add_row(self, nodes: list[Any]) -> tuple[float, float, float, float]:
        widths = [72 * float(node.attr["width"]) for node in nodes]
        height = max(72 * float(node.attr["height"]) for node in nodes)
        half = (sum(widths) + _GAP * (len(nodes) - 1)) / 2
        middle, top = (self.left + self.right) / 2, self.bottom - 1.5 * _GAP
        x = middle - half
        for node, width in zip(nodes, widths, strict=True):
            node.attr["pos"] = f"{x + width / 2:.2f},{top - height / 2:.2f}"
            x += width + _GAP
        self.left = min(self.left, middle - half - _GAP)
        self.right = max(self.right, middle + half + _GAP)
        self.bottom = top - height
        return middle - half, self.bottom, middle + half, top

    def _seen_edges(self) -> list[Any]:
        return [e for e in self.graph.edges() if e.attr["style"] != "invis" and e.attr["pos"]]


def _laid_out(picture: Picture) -> tuple[Any, dict[str, dict[str, str]]]:
    """The graph without the arrows that go round, and their attributes by id."""
    from pygraphviz import AGraph

    with hushed():
        graph = AGraph(string=dot_of(picture))
        rounds = {}
        for edge in graph.edges():
            if edge.attr.get("class") == "round":
                own = {name: value for name, value in edge.attr.items() if value}
                rounds[own["id"]] = own | ({"label": f"<{own['label']}>"} if "label" in own else {})
                graph.delete_edge(edge)
        graph.layout("dot")
    return graph, rounds


def course(spline: str) -> Iterator[Point]:
    """Points along an arrow, a few points of type apart, from its `pos`."""
    parts = spline.replace(";", " ").split()
    knots = [complex(*_numbers(part)) for part in parts if part[0] not in "se"]
    for at in range(0, len(knots) - 3, 3):
        a, b, c, d = controls = knots[at : at + 4]
        steps = int(sum(abs(p - q) for p, q in pairwise(controls)) / 4) + 1
        for t in (step / steps for step in range(steps + 1)):
            point = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
            yield point.real, point.imag


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def _clusters(graph: Any) -> Iterator[Any]:
    for inner in graph.subgraphs():
        if (inner.get_name() or "").startswith("cluster"):
            yield inner
            yield from _clusters(inner)


@contextmanager
def hushed() -> Iterator[None]:
    """The wheel's Fontconfig grumbles on stderr at settings that are newer than it is."""
    if sys.stderr is None:
        yield
        return
    sys.stderr.flush()
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
