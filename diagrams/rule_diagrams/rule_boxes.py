"""The rule diagram of a game that has a rulebook: each rule is a box that carries its sentence."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import TypeVar

from msgspec.structs import replace

from rulechart.diagrams.formats.picture import Arrow, Box, Line, Look, Mark, Picture, Way
from rulechart.diagrams.rule_diagrams.columns import Columns
from rulechart.diagrams.rule_diagrams.drafting import LEGEND, Drafting
from rulechart.diagrams.rule_diagrams.folding import Nodes, find_state, opened, within
from rulechart.diagrams.rule_diagrams.heat import Heat
from rulechart.diagrams.rule_diagrams.marks import (
    SIGNS,
    Marks,
    OpenRulings,
    differences,
    edit_flag,
    edit_notes,
)
from rulechart.diagrams.rule_diagrams.placing import Place, Placing
from rulechart.diagrams.rule_diagrams.sketch import BULLET, STANDING, Row, Sketch
from rulechart.diagrams.rule_diagrams.sources import declarations_of
from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.outline import Edge, outline_of, parent_of

T = TypeVar("T")

WIDTH = 270
RULES_ON_A_SHEET = 16
"""A rulebook of up to so many boxes is drawn whole. More would not be legible on an A4 page."""
CALLS_DRAWN = 10
"""More arrows to triggers and sequences would be a tangle, so each box names its own."""


def book_drafting(
    chart: Chart, focus: str | None, depth: int | None, against: Chart | None, heat: Heat | None
) -> Drafting:
    old = new = chart.derived(Sketch)
    if against is not None:
        old = Sketch(against, new)
        new = Sketch(chart, old)
    nodes = _merged(old.nodes, new.nodes)
    for path in old.nodes.keys() & new.nodes.keys():
        edges = {edge.id: edge for each in (old, new) for edge in each.nodes[path].edges}
        nodes[path] = replace(nodes[path], edges=tuple(edges.values()))
    states = outline_of(chart.game.chart).states
    dropped = [p for p in states if p not in chart.nodes and parent_of(p) not in new.boxes]
    part = "" if focus is None else _part_named(focus, new, nodes, dropped)
    marks = _open_rulings(new) if against is None else _edit(old, new)
    shown = opened(nodes, part, depth, marks.states if against else (), RULES_ON_A_SHEET)
    calls = {id for each in (old, new) for id, link in each.links.items() if link.calls}
    return _RuleBoxes(old, new, Placing(nodes, shown, part, calls), marks, heat)


def _part_named(focus: str, sketch: Sketch, nodes: Nodes, dropped: Collection[str]) -> str:
    """Failing all else, by the last word of a path, which may be a move's name.

    So `turn.magix` finds a sequence that a turn calls, though it stands outside the turn.
    """
    try:
        return find_state(nodes, _box_named(focus, sketch), dropped)
    except InputError:
        last = focus.rpartition(".")[2]
        named = [path for path in nodes if _is_called(path, last, nodes)]
        named = named or [p for p, part in sketch.parts.items() if f"move {last}" in part.rows]
        if len(named) != 1:
            raise
        return named[0]


def _is_called(path: str, word: str, nodes: Nodes) -> bool:
    return word in (path, nodes[path].state.says.rpartition(".")[2])


def _box_named(focus: str, sketch: Sketch) -> str:
    """A ban has no box of its own, and a log names states that have none."""
    holders = (p for p, part in sketch.parts.items() for key in part.rows if focus in key.split())
    is_rule = focus in sketch.book.rules and focus not in sketch.nodes
    return next(holders, focus) if is_rule else sketch.boxes.get(focus, focus)


def _merged(old: dict[str, T], new: dict[str, T]) -> dict[str, T]:
    """The new items, with each that has gone after the one that it followed."""
    keys, at = list(new), 0
    for key in old:
        if key not in new:
            keys.insert(at, key)
        at = keys.index(key) + 1
    return {key: new[key] if key in new else old[key] for key in keys}


def _open_rulings(sketch: Sketch) -> Marks:
    marks, rulings = Marks(), OpenRulings(sketch.chart)
    for path, part in sketch.parts.items():
        for key in dict.fromkeys(key for row in part.rows.values() for key in row.rulings):
            if key in sketch.chart.rules.open:
                marks.flag_state(path, rulings.flag(key))
    marks.notes += rulings.notes("outline")
    return marks


def _edit(old: Sketch, new: Sketch) -> Marks:
    marks = Marks()
    for path in {**old.nodes, **new.nodes}:
        if path not in old.nodes or path not in new.nodes:
            marks.flag_state(path, edit_flag("added" if path in new.nodes else "removed", ""))
        elif path in new.parts and any(mark for _, mark in _rows(old, new, path)):
            marks.flag_state(path, edit_flag("changed", ""))
    for id in {**old.links, **new.links}:
        if id not in old.links or id not in new.links:
            marks.edges[id] = edit_flag("added" if id in new.links else "removed", "")
        elif old.links[id].words != new.links[id].words:
            marks.edges[id] = edit_flag("changed", f'it read "{"; ".join(old.links[id].words)}"')
    was, now = (
        {id: [line.text for line in rule.node.lines()] for id, rule in each.book.rules.items()}
        for each in (old, new)
    )
    others = [
        *differences("rules", was, now),
        *differences("declarations", declarations_of(old.book), declarations_of(new.book)),
    ]
    marks.notes += edit_notes(new.chart, old.chart, others)
    return marks


def _rows(old: Sketch, new: Sketch, path: str) -> Iterator[tuple[Row, Mark]]:
    """A box's rows, each with what the edit did to it."""
    was, now = ((a.parts.get(path) or b.parts[path]).rows for a, b in ((old, new), (new, old)))
    for key, row in _merged(was, now).items():
        if key not in was or key not in now:
            yield row, "added" if key in now else "removed"
        else:
            yield row, "" if (was[key].text, was[key].gist) == (row.text, row.gist) else "changed"


class _RuleBoxes(Drafting):
    def __init__(
        self, old: Sketch, new: Sketch, placing: Placing, marks: Marks, heat: Heat | None
    ) -> None:
        self.old, self.new = old, new
        self.parts, self.links = old.parts | new.parts, old.links | new.links
        self.taken = heat.taken if heat else Counter[str]()
        counts = {id: sum(self.taken[e.id] for e in link.edges) for id, link in new.links.items()}
        heat = heat and Heat(heat.games, Counter(counts))
        super().__init__(new.chart, new.start, placing, marks, heat)
        self.columns = Columns(placing, old.asides | new.asides)
        self.named = self.calls_only_named()

    def calls_only_named(self) -> list[tuple[Place, Place]]:
        calls = {
            (tail, head): edge.id
            for tail, head, edge in self.placing.routes
            if edge.id in self.placing.calls and tail != head and tail.role == head.role == "own"
        }
        unmarked = [ends for ends, id in calls.items() if id not in self.marks.edges]
        return unmarked if len(calls) > CALLS_DRAWN else []

    def callees(self, place: Place) -> Iterator[Line]:
        paths = (
            self.placing.nearest(edge.target)
            for tail, head, edge in self.placing.routes
            if tail == place and (tail, head) in self.named
        )
        if names := [self.nodes[path].state.says for path in dict.fromkeys(paths)]:
            yield Line(f"\N{LEFT RIGHT ARROW} {', '.join(names)}", "small")

    def picture(self) -> Picture:
        picture = super().picture()
        looks = {box.look for box in picture.boxes}
        picture.legend = {look: words for look, words in LEGEND.items() if look in looks}
        signs = ["An arrow with two heads"] * any(arrow.returns for arrow in picture.arrows)
        signs += ["\N{LEFT RIGHT ARROW} in a box"] * bool(self.named)
        if signs:
            words = f"{', or '.join(signs)}: play goes there when that is due, and comes back."
            picture.notes.insert(0, Line(words, "small"))
        return picture

    def box(self, place: Place) -> Box:
        box, path = super().box(place), place.path
        if box.look == "elsewhere":
            return box
        inside = [e.id for p, part in self.parts.items() if within(p, path) for e in part.edges]
        box = replace(box, lines=(*box.lines, *self.callees(place)), inside=tuple(inside))
        if path not in self.parts or box.look == "end":
            return box
        if not self.parts[path].rows:
            return replace(box, look="start", lines=(), tip=self.nodes[path].state.says)
        look: Look = "luck" if box.look == "chance" else box.look
        if path.endswith(STANDING):
            look = "standing"
        rows = [self.line(*each) for each in _rows(self.old, self.new, path) if each[0].text]
        tip = "\n".join([self.nodes[path].state.says, *box.tip.split("\n")[1:]])
        return replace(
            box, look=look, lines=(*rows, *box.lines[1:]), tip=tip, width=WIDTH, prose=True
        )

    def line(self, row: Row, mark: Mark) -> Line:
        text = f"{SIGNS[mark]} {row.text.removeprefix(BULLET)}" if mark else row.text
        if self.heat is not None and row.edges:
            times = sum(self.taken[id] for id in row.edges)
            text, mark = f"{text} ({times:,})", mark if times else "untaken"
        return Line(text, row.role, mark)

    def was_reached(self, path: str) -> bool:
        edges = [e for p, part in self.parts.items() if within(p, path) for e in part.edges]
        if self.nodes[path].kind == "end":
            return super().was_reached(path)
        return not edges or any(self.taken[edge.id] for edge in edges)

    def arranged(self, boxes: list[Box], arrows: list[Arrow]) -> list[Arrow]:
        columns, named = self.columns, {(self.ids[a], self.ids[b]) for a, b in self.named}
        stacked = {(self.ids[a], self.ids[b]) for a, b in columns.stacked()}
        rank = {self.ids[place]: at for at, place in enumerate(columns.order)}
        beside = {self.ids[p] for name, run in columns.runs.items() if name for p in run}
        placed = []
        for arrow in (a for a in arrows if not (a.returns and (a.tail, a.head) in named)):
            ends = arrow.tail, arrow.head
            is_back = rank.get(arrow.head, len(rank)) <= rank.get(arrow.tail, -1)
            way: Way = "round" if ends[::-1] in stacked else "up" if is_back else "down"
            is_straight = ends in stacked or arrow.tail == "start"
            # A call, or a jump out of a trigger, must not drag either column from its place.
            is_light = not is_straight and (arrow.returns or arrow.tail in beside)
            placed.append(replace(arrow, way=way, straight=is_straight, pull=1 if is_light else 0))
        drawn = {(arrow.tail, arrow.head) for arrow in placed}
        gaps = [a for a in self.unseen(columns.stacked()) if (a.tail, a.head) not in drawn]
        placed += [replace(arrow, straight=True) for arrow in gaps]
        tops = self.unseen(columns.tops() if self.named else ())
        return placed + self.unseen(columns.bounded()) + [replace(a, pull=10) for a in tops]

    def arrow(self, tail: Place, head: Place, mark: Mark, edges: list[Edge], most: int) -> Arrow:
        arrow = super().arrow(tail, head, mark, edges, most)
        links = [self.links[edge.id] for edge in edges]
        returns = all(link.calls for link in links)
        into = links[0].calls if returns and head.role == "own" else ""
        return replace(
            arrow,
            lines=tuple(
                replace(line, text=row) for line in arrow.lines for row in line.wrapped(24)
            ),
            transitions=tuple(edge.id for link in links for edge in link.edges),
            returns=returns,
            into=self.frame_ids.get(into, ""),
        )

    def words(self, edge: Edge) -> str:
        return " ".join(super().words(edge).split())
