"""States and transitions, once placed, as boxes and arrows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt

from msgspec.structs import replace

from rulechart.diagrams.formats.picture import Arrow, Box, Frame, Line, Look, Mark, Picture
from rulechart.diagrams.rule_diagrams.folding import BULLETS, children, within
from rulechart.diagrams.rule_diagrams.heat import Heat
from rulechart.diagrams.rule_diagrams.marks import SIGNS, Flag, Marks, heat_notes
from rulechart.diagrams.rule_diagrams.placing import Place, Placing
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.outline import Edge, parent_of

LEGEND: dict[Look, str] = {
    "choice": f"{BULLETS['choice']}A player decides",
    "chance": f"{BULLETS['chance']}Chance",
    "automatic": "Automatic step",
    "folded": "Several steps",
    "passed": "Passed through",
    "elsewhere": "Elsewhere",
    "end": "End",
}


class Drafting:
    def __init__(
        self, chart: Chart, start: str, placing: Placing, marks: Marks, heat: Heat | None
    ) -> None:
        self.chart, self.placing, self.marks, self.heat = chart, placing, marks, heat
        self.nodes, self.start = placing.nodes, start
        self.order = placing.in_order()
        self.ids = {place: f"s{number}" for number, place in enumerate(self.order)}
        framed = [path for path in placing.frames if path != placing.focus]
        self.frame_ids = {path: f"f{number}" for number, path in enumerate(framed)}

    def picture(self) -> Picture:
        boxes, arrows = [self.box(place) for place in self.order], self.arrows()
        if within(self.start, self.placing.focus):
            first = self.ids[Place(self.placing.nearest(self.start))]
            if not any(box.id == first and box.look == "start" for box in boxes):
                boxes.insert(0, Box("start", "start", tip="The game starts here."))
                arrows.insert(0, Arrow("start", first))
        looks = {"choice", "chance", "automatic", *(box.look for box in boxes)}
        return Picture(
            "",
            boxes=boxes,
            frames=[self.frame(path) for path in self.frame_ids],
            arrows=_straightened(boxes, arrows + self.unseen(self.placing.resumptions()))
            + self.unseen(self.placing.successions()),
            legend={look: words for look, words in LEGEND.items() if look in looks},
            notes=[*self.marks.notes, *heat_notes(self.heat)],
        )

    def unseen(self, pairs: Iterable[tuple[Place, Place]]) -> list[Arrow]:
        return [Arrow(self.ids[a], self.ids[b], way="unseen") for a, b in dict.fromkeys(pairs)]

    def frame(self, path: str) -> Frame:
        flags, says = self.marks.states.get(path, []), self.nodes[path].state.says
        title = " ".join([*(flag.sign for flag in flags), says])
        outer = self.frame_ids.get(parent_of(path), "")
        return Frame(self.frame_ids[path], title, outer, path, flags[0].mark if flags else "")

    def box(self, place: Place) -> Box:
        path, node = place.path, self.nodes[place.path]
        outer = place.host if place.role == "passed" else parent_of(place.host or path)
        frame = "" if place.role == "from" else self.frame_ids.get(outer, "")
        if place.role in ("from", "to"):
            words = Line(f"{place.role.capitalize()}: {node.state.says}")
            return Box(self.ids[place], "elsewhere", (words,), path, frame, path)
        own = self.marks.states.get(path, [])
        lines = [Line(node.state.says, "heading")]
        hidden = [
            e for t, h, e in self.placing.routes if t == place and self.placing.is_hidden(t, h)
        ]
        look: Look = "folded" if node.kind == "nested" else node.kind
        if place.role == "passed":
            look = "passed"
        if node.kind == "nested":
            lines += self.contents(path)
        flags = [f for p, each in self.marks.states.items() if within(p, path) for f in each]
        flags += [f for e in hidden if (f := self.marks.edges.get(e.id)) and f.mark in SIGNS]
        lines += _badges(flags, inside=node.kind == "nested" and not own)
        mark: Mark = min((flag.mark for flag in own), default="")
        if self.heat is not None:
            never = {edge.id for edge in hidden if not self.heat.taken[edge.id]}
            if not self.was_reached(path):
                mark = "untaken"
            elif never:
                lines.append(Line(f"{len(never)} never taken inside", "small", "untaken"))
        tip = "\n".join(dict.fromkeys([path, *(flag.why for flag in flags)]))
        inside = tuple(dict.fromkeys(edge.id for edge in hidden))
        return Box(self.ids[place], look, tuple(lines), tip, frame, path, inside, mark)

    def contents(self, path: str) -> Iterator[Line]:
        """What a folded box holds, so that the overview still tells the story."""
        names = []
        for child in children(self.nodes, path):
            kinds = {node.kind for node in self.nodes.values() if within(node.path, child)}
            bullets = "".join(bullet for kind, bullet in BULLETS.items() if kind in kinds)
            names.append(bullets + self.nodes[child].state.says)
        rows: list[str] = []
        for name in names:
            if rows and len(rows[-1]) + len(name) <= 48:
                rows[-1] += f"{'   ' if name.startswith((*BULLETS.values(),)) else ' · '}{name}"
            else:
                rows.append(name)
        return (Line(row, "small") for row in rows)

    def was_reached(self, path: str) -> bool:
        taken = self.heat.taken if self.heat else Counter[str]()
        return within(self.start, path) or any(
            taken[edge.id] and path_in(path, edge) for _, edge in self.placing.steps
        )

    def arrows(self) -> list[Arrow]:
        """Transitions share an arrow, unless they are the different outcomes of one step."""
        bundles: dict[tuple[Place, Place, Mark, str], dict[str, Edge]] = {}
        for tail, head, edge in self.placing.routes:
            if not self.placing.is_hidden(tail, head):
                outcome = edge.says if self.nodes[tail.path].kind == "automatic" else ""
                bundles.setdefault((tail, head, self.mark_of(edge), outcome), {})[edge.id] = edge
        most = max((self.count(list(edges.values())) for edges in bundles.values()), default=0)
        return [self.arrow(*key[:3], list(edges.values()), most) for key, edges in bundles.items()]

    def mark_of(self, edge: Edge) -> Mark:
        if self.heat is not None and not self.heat.taken[edge.id]:
            return "untaken"
        if edge.id in self.marks.edges:
            return self.marks.edges[edge.id].mark
        return "" if self.heat is None else "taken"

    def count(self, edges: Sequence[Edge]) -> int:
        return sum(self.heat.taken[edge.id] for edge in edges) if self.heat else 0

    def arrow(self, tail: Place, head: Place, mark: Mark, edges: list[Edge], most: int) -> Arrow:
        words = list(dict.fromkeys(map(self.words, edges)))
        return Arrow(
            self.ids[tail],
            self.ids[head],
            tuple(Line(each, mark=mark) for each in words),
            "\n\n".join(map(self.tip, edges)),
            tuple(edge.id for edge in edges),
            mark,
            sqrt(self.count(edges) / most) if most else 0,
            "up" if self.order.index(head) < self.order.index(tail) else "down",
        )

    def words(self, edge: Edge) -> str:
        flag = self.marks.edges.get(edge.id)
        times = f" ({self.count([edge]):,})" if self.heat else ""
        return f"{flag.sign + ' ' if flag else ''}{edge.says}{times}"

    def tip(self, edge: Edge) -> str:
        clauses = (f"{self.chart.rules.words(clause)} ({clause.id})" for clause in edge.cites)
        flag = self.marks.edges.get(edge.id)
        return "\n".join([self.words(edge), *clauses, *([flag.why] if flag else [])])


def _straightened(boxes: Sequence[Box], arrows: Sequence[Arrow]) -> list[Arrow]:
    """The longest way down the page is drawn straight, and so reads as the main line of play."""
    longest: dict[str, list[Arrow]] = {}
    for box in reversed(boxes):
        onward = [a for a in arrows if a.tail == box.id and a.head in longest]
        longest[box.id] = max(([a, *longest[a.head]] for a in onward), key=len, default=[])
    spine = max(longest.values(), key=len)
    if spine and sum(a.tail == spine[-1].tail and a.way == "down" for a in arrows) > 1:
        spine.pop()  # Of a game's several ends, none is the main one.
    return [replace(arrow, straight=arrow in spine) for arrow in arrows]


def path_in(path: str, edge: Edge) -> bool:
    return within(edge.leaf, path) or within(edge.source, path)


def _badges(flags: Sequence[Flag], inside: bool) -> Iterator[Line]:
    for mark in dict.fromkeys(flag.mark for flag in flags):
        signs = [flag.sign for flag in flags if flag.mark == mark]
        if mark in SIGNS:
            words = f"{signs[0]} {f'{len(signs)} {mark} inside' if inside else mark}"
        else:
            what = "rules conflict" if mark == "conflict" else "left open"
            words = f"{' '.join(dict.fromkeys(signs))} {what}"
        yield Line(words, "plain", mark)
