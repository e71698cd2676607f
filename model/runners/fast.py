"""The fast runner: the chart compiled to a flat table of steps.

Each automatic state becomes a tree of tests that calls every guard at most once and still sees
an overlap or a gap. Whatever is rare (a ruling, a conflict, a halt, an end) goes to `Run._step`,
so this loop holds no rule and no second meaning of the chart.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from zlib import crc32

from rulechart.events import limits
from rulechart.events.event import Decision, Event, TurnBegan
from rulechart.model.chart.chart import Chart, Node
from rulechart.model.chart.outline import Edge
from rulechart.model.chart.prompt import CHANCE, Prompt
from rulechart.model.chart.vocabulary import CameTo, Chance, Choice, Compiled, Guard
from rulechart.model.runners.replayable import Emits, emitters, strict_emitters
from rulechart.model.runners.run import Players, Run

MOVE, DRAW, CHOOSE, TURN, STRETCH, RARE = range(6)

Literals = list[tuple[Guard, bool]]


class Step:
    """A test with two branches, a question, or a transition with the step that follows it."""

    __slots__ = (
        "again",
        "by_move",
        "by_point",
        "by_verb",
        "emits",
        "id",
        "kind",
        "no",
        "options",
        "seat",
        "state",
        "test",
        "then",
        "yes",
    )
    again: str
    by_move: dict[str, "Step"]
    by_verb: dict[str, "Step"]
    emits: Any
    id: str
    no: "Step"
    options: Any
    seat: Any
    then: "Step"
    yes: "Step"

    def __init__(self, state: str) -> None:
        self.state = state
        self.kind = RARE
        self.test: Guard | None = None
        self.by_point: dict[int, Step] | None = None


class _Compiler:
    def __init__(self, chart: Chart, emits: Mapping[str, Emits | None]) -> None:
        self.emits = emits
        self.kit: Any = chart.kit
        self.open = set(chart.rules.open)
        self.steps = {path: Step(path) for path in chart.nodes}
        for node in chart.nodes.values():
            self.compile(node, self.steps[node.path])
        for node in chart.nodes.values():
            self.stretch(node, self.steps[node.path])

    def compile(self, node: Node, step: Step) -> None:
        asks = node.state.asks
        if node.open:
            # Until the referee has picked, the state is rare.
            step.test = lambda table: all(key in table.picks for key in node.open)
            step.no = Step(node.path)
            step.yes = step = Step(node.path)
        if node.kind == "automatic":
            literals = [
                (edge, [(guard, True) for guard in edge.when] + [(g, False) for g in edge.unless])
                for edge in node.edges
            ]
            # Guards that do not exclude each other double the tree.
            if sum(not edge.unless for edge in node.edges) <= 10:
                self.branch(step, literals)
            self.note_points(node, step)
        elif any(self.is_rare(edge) or edge.new_turn for edge in node.edges):
            return
        elif isinstance(asks, Choice):
            step.kind, step.seat, step.options = CHOOSE, *map(self.direct, (asks.seat, asks.moves))
            step.by_verb = {e.on: self.take(Step(node.path), e) for e in reversed(node.edges)}
            step.by_move = {}
        elif isinstance(asks, Chance) and node.edges:
            self.take(step, node.edges[0])
            step.kind, step.options = DRAW, self.direct(asks.outcomes)

    def direct(self, function: Any) -> Any:
        return self.kit.code[function.name] if isinstance(function, Compiled) else function

    def stretch(self, node: Node, step: Step) -> None:
        """A rulebook may have a form of this step that asks and logs for itself."""
        emits = self.emits[node.edges[0].id] if step.kind in (MOVE, DRAW, CHOOSE) else None
        if isinstance(emits, Compiled) and step.test is None:
            point = int(emits.name[1:].partition("_")[0])
            if loop := self.kit.code.get(f"r{point}"):
                onward = (self.take(step, node.edges[0]).then.by_point or {}).get(point)
                step.kind, step.emits, step.again = STRETCH, loop, onward.id if onward else ""

    def note_points(self, node: Node, step: Step) -> None:
        """A state that only follows where compiled code came to is one look-up."""
        found = {
            guard.point: self.take(Step(node.path), edge)
            for edge in node.edges
            for guard in edge.when
            if isinstance(guard, CameTo) and not (edge.emits or self.is_rare(edge))
        }
        step.by_point = found or None

    def branch(self, step: Step, edges: Sequence[tuple[Edge, Literals]]) -> Step:
        test = next((literals[0][0] for _, literals in edges if literals), None)
        if test is not None:
            step.test = test
            step.yes = self.branch(Step(step.state), _given(edges, test, True))
            step.no = self.branch(Step(step.state), _given(edges, test, False))
        elif len(edges) == 1 and not self.is_rare(edges[0][0]):
            self.take(step, edges[0][0])
        return step

    def take(self, step: Step, edge: Edge) -> Step:
        step.kind = TURN if edge.new_turn else MOVE
        step.id, step.then = edge.id, self.steps[edge.leaf]
        step.emits = self.direct(self.emits[edge.id])
        return step

    def is_rare(self, edge: Edge) -> bool:
        return not self.open.isdisjoint(edge.under)


def _given(
    edges: Sequence[tuple[Edge, Literals]], test: Guard, value: bool
) -> list[tuple[Edge, Literals]]:
    """The transitions that can still apply once a guard's value is known."""
    return [
        (edge, [literal for literal in literals if literal[0] is not test])
        for edge, literals in edges
        if (test, not value) not in literals
    ]


def compile_chart(chart: Chart) -> dict[str, Step]:
    return _Compiler(chart, chart.derived(emitters)).steps


def _compile_strictly(chart: Chart) -> dict[str, Step]:
    return _Compiler(chart, chart.derived(strict_emitters)).steps


class FastRun(Run):
    def _advance(self, players: Players) -> None:
        steps = self.chart.derived(_compile_strictly if self._strict else compile_chart)
        while not self.over and self._sprint(steps[self.state], players) and self._step(players):
            pass

    def _sprint(self, step: Step, players: Players) -> bool:
        """The one tuned loop. It returns True at a rare step, and False when a player pauses."""
        table: Any = self.table
        events, trail = self.events, self.trail
        seq, fuel, walked = self.seq, self._fuel, len(trail)
        chance, most = players.get(CHANCE), limits.EVENTS
        # A question is kept, unless a program may have changed the table of its own game since.
        keeps = self.chart.game.plan is not None
        asked, self._prompt = self._prompt if keeps else None, None
        try:
            while fuel > 0 and seq < most:
                while (test := step.test) is not None:
                    step = step.yes if test(table) else step.no
                kind = step.kind
                if kind == MOVE:
                    trail.append(step.id)
                    made = None if step.emits is None else step.emits(table)
                elif kind == DRAW:
                    options = step.options(table)
                    if not options:
                        break
                    self.state = step.state
                    index = None if chance is None else chance(self, options)
                    if index is None:
                        return False
                    self._prompt = None
                    trail.append(step.id)
                    made = None if step.emits is None else step.emits(table, options[index])
                elif kind == CHOOSE:
                    if asked is not None and len(trail) == walked:
                        seat, options = asked.seat, asked.options
                    else:
                        seat, options = step.seat(table), step.options(table)
                    if not options or seat not in self.seats:
                        break
                    self.state = step.state
                    player = players.get(seat)
                    index = None if player is None else player(self, options)
                    if index is None:
                        self._prompt = Prompt("choice", seat, (*options,), seat) if keeps else None
                        return False
                    self._prompt = None
                    move = options[index]
                    taken = step.by_move.get(move)
                    if taken is None:
                        taken = step.by_verb.get(move.partition(" ")[0])
                        if taken is None:
                            self._accept(self._question_now(), move)
                            return False
                        step.by_move[move] = taken
                    step = taken
                    if len(options) > 1:
                        self.decisions += 1
                    decision = Decision(seat, move, crc32("\n".join(options).encode()))
                    decision.seq = seq = seq + 1
                    decision.transition = step.id
                    events.append(decision)
                    trail.append(step.id)
                    made = None if step.emits is None else step.emits(table, move)
                elif kind == STRETCH:
                    self.state = step.state
                    fuel = step.emits(table, self, players, step.id, step.again, seq, fuel)
                    if fuel < 0:
                        fuel = ~fuel
                        return False
                    seq, made = self._earlier_events + len(events), None
                elif kind == TURN and table.turn < self.chart.turn_limit:
                    fuel = limits.STEPS_IN_A_TURN + 1
                    seq += 1
                    table.turn += 1
                    events.append(TurnBegan(table.turn, seq=seq, transition=step.id))
                    trail.append(step.id)
                    made = None if step.emits is None else step.emits(table)
                else:
                    break
                if made is not None:
                    for event in (made,) if isinstance(made, Event) else made:
                        event.seq = seq = seq + 1
                        event.transition = step.id
                        event.apply(table)
                        events.append(event)
                step = step.then
                fuel -= 1
                if step.by_point is not None:
                    step = step.by_point.get(table.next, step)
                    if step.kind == MOVE and step.test is None and fuel > 0 and seq < most:
                        trail.append(step.id)
                        step = step.then
                        fuel -= 1
            return True
        finally:
            self.state, self._fuel = step.state, fuel

    def _question_now(self) -> Any:
        return self._question(self.chart.nodes[self.state])


class StrictRun(FastRun):
    """For the search, which must refuse all that the reference runner would."""

    _strict = True
