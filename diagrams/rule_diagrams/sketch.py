"""A rulebook's chart with its bookkeeping left out: a box for each rule, and the ways between."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rulechart.diagrams.formats.picture import Role
from rulechart.diagrams.rule_diagrams.folding import BULLETS, lineage, within
from rulechart.diagrams.rule_diagrams.sources import book_of, causes_of, lines_behind, names_in
from rulechart.model.chart.chart import Chart, Node
from rulechart.model.chart.clauses import OPEN, Clause
from rulechart.model.chart.outline import Edge, Kind, parent_of
from rulechart.model.chart.vocabulary import State
from rulechart.model.language.names.book import Book, Phase, Rule
from rulechart.model.language.plan import Pattern, Slot

BULLET = "\N{BULLET} "
STANDING = "standing-rules"
"""The name of the box for the rules that hold all through a phase. No rulebook can use it."""

_ORDERS = {"before": "Goes after", "overrides": "Gives way to", "postpones": "Put off by"}


class Row(Struct, frozen=True):
    """A line of a box. `gist` is what it rests on, which an edit may change under the same words.

    `rulings` are those that bear on it, and `edges` the transitions of its move.
    """

    text: str
    role: Role = "small"
    gist: tuple[object, ...] = ()
    rulings: tuple[str, ...] = ()
    edges: tuple[str, ...] = ()


class Part(Struct):
    """One box. `edges` leave its states. One with no `rows` is only a parting of the ways."""

    rows: dict[str, Row] = {}
    edges: list[Edge] = []


class Link(Struct):
    """The transitions behind one arrow. Play goes to what a link `calls`, and comes back."""

    tail: str
    head: str
    calls: str
    edges: list[Edge] = []
    words: list[str] = []

    @property
    def id(self) -> str:
        return f"{self.tail}{'<' * bool(self.calls)}>{self.calls or self.head}"


class Sketch:
    """`nodes` is a chart that can be folded like any other. `boxes` has each real state's box.

    Rules that one moment sets off stand in a nested state of their own, one of the `groups`.
    `asides` are the groups, and the other states that are off the main line of play.
    `in_force` has the id of each rule that some box shows.
    """

    def __init__(self, chart: Chart, beside: "Sketch | None" = None) -> None:
        """Two sketches that are drawn as one have their groups in the same places."""
        assert chart.game.rulebook is not None and chart.game.plan is not None
        self.chart, self.plan = chart, chart.game.plan
        self.book = book_of(chart.game.rulebook)
        self.groups: dict[str, str] = {}
        self.boxes: dict[str, str] = {}
        self.parts: dict[str, Part] = {}
        self.links: dict[str, Link] = {}
        self._phases = {_path_of(phase): phase for phase in self.book.phases.values()}
        self._owners = {path: self._owner(path) for path in chart.nodes}
        self._rules: dict[str, Rule] = {}
        self.in_force: set[str] = set()
        self.asides = {path for path, phase in self._phases.items() if phase.kind == "sequence"}
        self._place([self.book, *([beside.book] if beside else [])])
        self._link()
        for path, part in self.parts.items():
            part.rows = dict(self._rows(path, part))
        self._skip_idle_boxes()
        self._add_standing_rules()
        self.start = self.boxes[chart.start]
        self.nodes = self._nodes()

    def rule_at(self, state: str) -> Clause | None:
        """The rule that a state of the real chart is a part of."""
        rule = self._rules.get(self.boxes.get(state, ""))
        return None if rule is None else self.clause(rule.id)

    def clause(self, id: str) -> Clause:
        return Clause(id, self.plan.rules[id].text, self.plan.rules[id].section)

    def _owner(self, path: str) -> str:
        """The outermost state round this one that is not a phase."""
        return next((each for each in lineage(path) if each not in self._phases), "")

    def _place(self, books: list[Book]) -> None:
        owners = [owner for owner in dict.fromkeys(self._owners.values()) if owner]
        clauses = {owner: self.chart.nodes[owner].state.rule for owner in owners}
        rules = {owner: self.book.rules[each.id] for owner, each in clauses.items() if each}
        paths = {rule: owner for owner, rule in reversed(rules.items())}
        for moment, peers in _moments(books).items():
            members = [rule for rule in peers if rule in paths]
            if members and len({rule.id for rule in peers}) > 1:
                homes = [{*lineage(_path_of(rule.phase)), ""} for rule in peers]
                name = "-".join(moment.lower().replace(".", " ").split())
                group = _joined(max(set.intersection(*homes), key=len), name)
                self.groups[group] = moment
                paths |= {r: f"{group}.{paths[r].rpartition('.')[2]}" for r in members}
                self.parts |= {paths[rule]: Part() for rule in members}
                self.asides.add(group)
            else:
                self.asides.update(paths[rule] for rule in members)
        self._rules = {path: rule for rule, path in paths.items()}
        grouped, self.parts = self.parts, {}
        for path, owner in self._owners.items():
            if owner:
                box = self.boxes[path] = paths[rules[owner]] if owner in rules else owner
                self.parts |= {p: grouped[p] for p in grouped if parent_of(p) == parent_of(box)}
                self.parts.setdefault(box, Part()).edges.extend(self.chart.nodes[path].edges)

    def _link(self) -> None:
        points = {state.point: state.path for state in self.plan.states if state.point >= 0}
        entries, steps = {points[0]}, {points[0]}
        waiting = {rule.id for rule in self.book.rules.values() if rule not in rule.phase.members}
        for routine in self.plan.routines:
            entries.add(entry := points.get(routine.point, ""))
            # A rule's step is its first routine. Any other is set off or called.
            if routine.rule not in waiting:
                steps.add(entry)
            waiting |= {routine.rule} - {""}
        branches = {state.path for state in self.plan.states if state.kind == "branch"}
        for edge in (edge for edge in self.chart.edges.values() if edge.leaf in entries):
            tail, head = self.boxes[edge.source], self.boxes[edge.leaf]
            sequence, calls = self._sequence(edge.leaf), ""
            if edge.leaf not in steps:
                calls = parent_of(head) if parent_of(head) in self.groups else head
            elif sequence not in ("", self._sequence(edge.source)):
                calls = sequence
            if calls and within(tail, calls):
                continue
            head = next(path for path in self.parts if within(path, calls)) if calls else head
            link = Link(tail, head, calls)
            link = self.links.setdefault(link.id, link)
            link.edges.append(edge)
            link.words.append(edge.says if edge.source in branches else edge.on)
        for link in self.links.values():
            moves = {edge.on for edge in self.parts[link.tail].edges if edge.on}
            if link.calls or "" in link.words or moves == {*link.words}:
                link.words = [] if link.calls else self._jump(link) or self._skipped(link)
            link.words = list(dict.fromkeys(link.words))

    def _skip_idle_boxes(self) -> None:
        """The start of a phase needs no box if nothing is set off there, and one way leads on."""
        for path in [path for path, part in self.parts.items() if not part.rows]:
            onward = [link for link in self.links.values() if link.tail == path]
            if len(onward) == 1 and (to := onward[0].head) != path:
                del self.links[onward[0].id]
                self.parts[to].edges += self.parts.pop(path).edges
                self.boxes = {
                    state: to if box == path else box for state, box in self.boxes.items()
                }
                links, self.links = self.links.values(), {}
                for link in links:
                    link.head = to if link.head == path else link.head
                    if (same := self.links.setdefault(link.id, link)) is not link:
                        same.edges += link.edges

    def _sequence(self, path: str) -> str:
        top = self._phases.get(path.partition(".")[0])
        return top.id if top is not None and top.kind == "sequence" else ""

    def _jump(self, link: Link) -> list[str]:
        """The words of the one jump that a trigger always makes."""
        rule = self._rules.get(link.tail)
        if rule is None or rule in rule.phase.members:
            return []
        lines = lines_behind(self.book, rule)
        jumps = {line.text for line in lines if line.kind in ("go", "go_end", "finish")}
        return [each for each in jumps if len(jumps) == 1]

    def _skipped(self, link: Link) -> list[str]:
        """Words for a way past phases whose condition fails."""
        order = list(self.parts)
        between = order[order.index(link.tail) + 1 : order.index(link.head)]
        between = [path for path in between if self.asides.isdisjoint(lineage(path))]
        passed = [
            path
            for path, phase in self._phases.items()
            if phase.kind != "sequence"
            and any(within(each, path) for each in between)
            and not (within(link.tail, path) or within(link.head, path))
        ]
        passed = [path for path in passed if parent_of(path) not in passed]
        if not all({"if", "until"} & {*self._phases[path].clauses} for path in passed):
            return []
        return [f"skip {self.chart.nodes[path].state.says}" for path in passed]

    # What the boxes say

    def _rows(self, path: str, part: Part) -> Iterator[tuple[str, Row]]:
        if (rule := self._rules.get(path)) is None:
            calls = any(link.calls for link in self.links.values() if link.tail == path)
            if calls or self.chart.nodes[path].kind == "end":
                yield "", Row(self.chart.nodes[path].state.says, "heading")
            return
        kinds = self._kinds(path)
        yield (
            "id",
            Row("".join(BULLETS[k] for k in BULLETS if k in kinds) + self._name(rule), "heading"),
        )
        for cause, test in causes_of(rule):
            words = test if self.groups.get(parent_of(path)) == cause else f"{cause} {test}"
            yield from [(f"{cause} {test}", Row(words))] * bool(words)
        if parent_of(path) in self.groups and parent_of(parent_of(path)) != _path_of(rule.phase):
            yield "during", Row(f"only during {self.plan.phases[rule.phase.id].title}")
        yield "", self._sentence(rule, "plain")
        for line in lines_behind(self.book, rule):
            if line.kind == "later":
                yield line.text, Row(f"Acts later, at {line.parts[0].text}")
        yield from self._orders(rule)
        for verb in dict.fromkeys(edge.on for edge in part.edges if edge.on):
            yield from self._move(verb, part, rule)

    def _orders(self, rule: Rule) -> Iterator[tuple[str, Row]]:
        for order in self.plan.orders:
            if rule.id in (order.first[0], order.then[0]) and self._holds(order.under):
                self.in_force |= {order.rule} if order.under else set()
                is_open = order.under is not None and order.under[0] in self.chart.rules.open
                rulings = order.under[:1] if order.under else ()
                first, then = (
                    self._name(self.book.rules[id]) + f" ({seat})" * bool(seat)
                    for id, seat in (order.first, order.then)
                )
                words = f"{_ORDERS[order.kind]} {first}" + f" to {order.moment}" * bool(
                    order.moment
                )
                words += f", as {order.then[1]}" * bool(order.then[1])
                is_told = rule.id == order.then[0] and not is_open
                yield f"{first} {order.kind} {then}", Row(words * is_told, rulings=rulings)

    def _move(self, verb: str, part: Part, asker: Rule) -> Iterator[tuple[str, Row]]:
        behind = lines_behind(self.book, asker)
        offered = {line.name for line in behind if line.kind == "move"}
        moves = {name: move for name, move in self.plan.moves.items() if move.verb == verb}
        moves = {name: move for name, move in moves.items() if name in offered} or moves
        forms = (_form(move.pattern, move.slots) for move in moves.values())
        ids = tuple(edge.id for edge in part.edges if edge.on == verb)
        yield f"move {verb}", Row(" / ".join(dict.fromkeys(forms)), "move", edges=ids)
        cited = {clause.id for edge in part.edges if edge.on for clause in edge.cites}
        shown: set[str] = set()
        for kinds in (("forbid", "require"), ("allow",)):
            for rule in self.book.rules.values():
                for line in (line for line in rule.standing if line.kind in kinds):
                    named = {each.text for each in line.parts[0].parts or line.parts[:1]}
                    applies = (
                        line.parts[1].text in shown if line.kind == "allow" else rule.id in cited
                    )
                    if applies and named & {*moves} and self._holds(rule.under):
                        shown.add(rule.id)
                        yield f"{verb} {rule.id}", self._ban(rule, asker)

    def _ban(self, rule: Rule, asker: Rule) -> Row:
        """A sequence or a trigger can ask for a move both in the ban's phase and out of it."""
        row = self._sentence(rule, "under")
        if rule.phase in asker.phase.outwards():
            return row
        return replace(row, text=f"{row.text}, only during {self.plan.phases[rule.phase.id].title}")

    def _sentence(self, rule: Rule, role: Role) -> Row:
        self.in_force.add(rule.id)
        rules, lines = self.chart.rules, lines_behind(self.book, rule)
        named = [*(rule.under or ())[:1], *(name for line in lines for name in names_in(line))]
        read = {name: rules[name] for name in named if name in rules.values}
        words = rules.words(self.clause(rule.id))
        gist = (*(line.text for line in lines), *read.items())
        rulings = tuple(name for name in read if name in self.plan.rulings)
        if (name := self._name(rule)) != rule.id:
            has_sentence = any(line.kind == "sentence" for line in rule.node.body)
            if not has_sentence:
                return Row(BULLET + name if role == "under" else "", role, gist, rulings)
        return Row(f"{BULLET}{words} ({name})" if role == "under" else words, role, gist, rulings)

    def _name(self, rule: Rule) -> str:
        """An ability that was given no id goes by its phrase."""
        if rule.phrase is None or rule.node.parts[0] is not None:
            return rule.id
        phrase = self.plan.phrases[rule.phrase]
        return f'"{_form(phrase.patterns[0], phrase.slots)}"'

    def _holds(self, under: tuple[str, str] | None) -> bool:
        return under is None or self.chart.rules[under[0]] in (under[1], OPEN)

    def _add_standing_rules(self) -> None:
        """The rules that have no other place: those that change a value, or are only words."""
        for rule in self.book.rules.values():
            home = _path_of(rule.phase)
            acts = rule.steps or causes_of(rule)
            is_reached = not home or home in self.chart.nodes
            if rule.id not in self.in_force and not acts and is_reached and self._holds(rule.under):
                title = self.plan.phases[rule.phase.id].title if home else "the game"
                heading = Part({"id": Row(f"All through {title}", "heading")})
                self.asides.add(path := _joined(home, STANDING))
                part = self.parts.setdefault(path, heading)
                part.rows[rule.id] = self._sentence(rule, "under")

    # The chart of boxes

    def _kinds(self, path: str) -> set[Kind]:
        return {self.chart.nodes[state].kind for state, box in self.boxes.items() if box == path}

    def _nodes(self) -> dict[str, Node]:
        nodes: dict[str, Node] = {}
        for path in self.parts:
            for outer in lineage(parent_of(path)) if "." in path else ():
                title = self.groups.get(outer) or self.chart.nodes[outer].state.says
                nodes.setdefault(outer, Node(outer, State(outer, says=title), "nested", (), ()))
            asking: tuple[Kind, ...] = ("choice", "chance", "end")
            kinds = self._kinds(path)
            kind: Kind = next((each for each in asking if each in kinds), "automatic")
            if path in self._rules:
                says = self._name(self._rules[path])
            else:
                says = self.chart.nodes[path].state.says if kinds else "standing rules"
            edges = tuple(_edge(link) for link in self.links.values() if link.tail == path)
            nodes[path] = Node(path, State(path, says=says), kind, edges, ())
        return nodes


def sketch_of(chart: Chart) -> Sketch | None:
    """None for a game in Python, whose chart is drawn as it is."""
    return None if chart.game.plan is None else chart.derived(Sketch)


def _moments(books: list[Book]) -> dict[str, list[Rule]]:
    """The rules that act but are not steps, by the first thing that sets each off."""
    moments: dict[str, list[Rule]] = {}
    for rule in (rule for book in books for rule in book.rules.values()):
        causes = [cause for cause, _ in causes_of(rule)] + ["Card abilities"] * bool(rule.steps)
        if causes and rule not in rule.phase.members:
            moments.setdefault(causes[0], []).append(rule)
    return moments


def _form(pattern: Pattern, slots: list[Slot]) -> str:
    return "".join(part if isinstance(part, str) else slots[part].name.upper() for part in pattern)


def _edge(link: Link) -> Edge:
    says, target = "; ".join(link.words), link.calls or link.head
    return Edge(link.id, link.tail, target, link.head, says, (), (), (), "", {}, None, False)


def _path_of(phase: Phase) -> str:
    return ".".join(each.id for each in reversed([*phase.outwards()]) if each.id)


def _joined(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer else name
