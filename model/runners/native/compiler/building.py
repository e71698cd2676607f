"""From a chart to the text of its module, and the constants that go with it."""

from collections.abc import Callable
from typing import Any

from rulechart.model.chart.chart import Chart
from rulechart.model.chart.rule_states import rule_at
from rulechart.model.language import core, plan
from rulechart.model.language.chart.footprints import expressions_of
from rulechart.model.language.chart.packing import unpacked
from rulechart.model.runners.native import wat
from rulechart.model.runners.native.compiler.expressions import GAP
from rulechart.model.runners.native.compiler.menus import Menus
from rulechart.model.runners.native.compiler.steps import Steps
from rulechart.model.runners.native.compiler.unit import Unit
from rulechart.model.runners.native.image import PAGES, Image
from rulechart.model.runners.native.runtime import memory
from rulechart.model.runners.native.wat import Code

LONGEST = 10_000_000
"""Letters of text: over ten times as many as any shipped game has."""
_GIVE_UP = f"{wat.put(GAP, 1)} (return (i32.const 0))"


def build(chart: Chart, *, writes_logs: bool) -> tuple[str, Image]:
    if not chart.game.plan.program:
        raise wat.Unsupported("a program that is nested too deeply")
    return _Builder(chart, writes_logs=writes_logs).built()


class _Builder:
    def __init__(self, chart: Chart, *, writes_logs: bool) -> None:
        self.chart, self.plan = chart, chart.kit.plan
        self.packed = unpacked(self.plan.program)
        self.unit = Unit(chart, self.packed.program, writes_logs=writes_logs)
        self.k: Any = self.unit.layout.k
        self.functions: list[str] = []
        self.counters = {key: at for at, key in enumerate(self.k.counters)}
        self.slots, self._letters = ["$none"], 0

    def built(self) -> tuple[str, Image]:
        layout, k = self.unit.layout, self.k
        self.functions.append(wat.Function("none", 2).written(wat.HAND_BACK))
        self._points()
        self._entries()
        for form, index in self.unit.wanted:
            self._function(form, index)
        self.functions += self.unit.runtime.functions()
        if layout.end > PAGES * 2**14 // 2:
            raise wat.Unsupported("a table that would take half of memory")
        registers = "".join(
            f"(global ${name} (mut i32) (i32.const 0))" for name in memory.Registers.__annotations__
        )
        size, slots = len(self.slots), " ".join(self.slots)
        module = f"""(module (memory (export "memory") {PAGES} {PAGES}) {registers}
            (global $name (mut i64) (i64.const 0))
            (table {size} {size} funcref) (elem (i32.const 0) {slots})
            (export "main" (func $main)) {" ".join(self.functions)})"""
        return module, Image(
            k.names,
            [*k.slots],
            k.labelled,
            layout.places,
            k.table_size,
            layout.base,
            layout.words.tobytes(),
        )

    def _add(self, function: str) -> None:
        self.functions.append(function)
        self._letters += len(function)
        if self._letters > LONGEST:
            raise wat.Unsupported("a module that would take too long to compile")

    def _slot(self, write: Callable[[wat.Function], str]) -> int:
        """A function that the run-time calls. Each takes two words."""
        into = wat.Function(f"slot{len(self.slots)}", 2)
        self._add(into.written(write(into)))
        self.slots.append(f"${into.name}")
        return len(self.slots) - 1

    def _points(self) -> None:
        k, count = self.k, len(self.packed.points)
        k.kind, k.step, k.question, k.menu = (
            [each] * count for each in (memory.AUTOMATIC, 0, 0, 0)
        )
        k.ways, k.rule_at, k.kind[0] = [()] * count, [0] * count, memory.END
        states = {state.path: state for state in self.plan.states}
        for state in map(states.__getitem__, filter(states.__contains__, self.chart.nodes)):
            if state.kind in ("automatic", "choice", "chance"):
                self._point(state, states)

    def _point(self, state: plan.State, states: dict[str, plan.State]) -> None:
        k, point = self.k, state.point
        statement, taken = self.packed.points[point].statement, state.transitions
        k.step[point] = self._slot(lambda f: Steps(self.unit, f, self.packed, point).step())
        if isinstance(statement, core.Choose | core.Ask):
            k.question[point] = self._slot(
                lambda f: Steps(self.unit, f, self.packed, point).question()
            )
        if rule := rule_at(self.chart, state.path):
            k.rule_at[point] = self.counters["acts", rule.id]
        if isinstance(statement, core.Ask):
            k.kind[point] = memory.DRAW if statement.kind == "draw" else memory.ROLL
        if isinstance(statement, core.Choose):
            k.kind[point], k.menu[point] = memory.CHOICE, statement.menu
            by_verb = {go.on: go for go in taken}
            taken = [by_verb[self.plan.moves[case.move].verb] for case in statement.cases]
        k.ways[point] = [self._ways(go, states[go.to]) for go in taken]

    def _ways(self, go: plan.Transition, to: plan.State) -> list[int]:
        """A transition's counter; then each point that it may come to, and that one's counter."""
        onward = [e for e in to.transitions if to.kind == "branch" and e.id in self.chart.edges]
        pairs = [
            each for e in onward for each in (e.point or 0, self.counters["transitions", e.id])
        ]
        return [
            self.counters["transitions", go.id],
            *(pairs or [len(self.packed.points), 0] * (to.kind == "branch")),
        ]

    def _entries(self) -> None:
        k, made, program = self.k, self.plan, self.packed.program
        k.trigger = {moment: self._value(index) for moment, index in made.triggers.items()}
        k.team = {side: self._value(index) for side, index in made.sides.items()}
        k.summary = [self._value(gauge.value, is_soft=True) for gauge in k.reported]
        k.guess = [self._value(move.guess, is_soft=True) for move in made.moves.values()]
        k.outlook = self._value(made.outlook and made.outlook[0], is_soft=True)
        k.looks_ahead = any(m.score is not None and self.unit.looks_ahead(m.score) for m in k.moves)
        k.score = [
            self._value(move.score, is_soft=True, makes_row=len(move.slots) == 1)
            for move in made.moves.values()
        ]
        k.menu_function = [0] * len(program.functions)
        for point in self.packed.points if k.has_seals else ():
            if isinstance(point.statement, core.Choose):
                k.menu_function[point.statement.menu] = self._menu(point.statement)

    def _menu(self, choose: core.Choose) -> int:
        def write(into: wat.Function) -> str:
            given = [wat.item(into.parameters[0], at) for at in range(len(choose.args))]
            return f"(return {wat.call(self.unit.want('menu', choose.menu), given)})"

        return self._slot(write)

    def _value(self, index: int | None, *, is_soft: bool = False, makes_row: bool = False) -> int:
        def write(into: wat.Function) -> str:
            seat, row = into.parameters
            first = wat.put(row, into.row([row])) if makes_row else ""
            return first + self._body(
                into, "soft" if is_soft else "call", index or 0, [seat, row, 0]
            )

        return 0 if index is None else self._slot(write)

    def _function(self, form: str, index: int) -> None:
        into = wat.Function(f"{form}{index}", len(self.packed.program.functions[index].parameters))
        self._add(into.written(self._body(into, form, index, [*into.parameters])))

    def _body(self, into: wat.Function, form: str, index: int, given: list[Code]) -> str:
        function, writer = self.packed.program.functions[index], Menus(self.unit, into)
        names = dict(zip((each.value for each in function.parameters), given, strict=False))
        into.gap = _GIVE_UP if form == "soft" else wat.HAND_BACK
        if isinstance(function, core.Function):
            code = writer.tidily(function.body, lambda: writer.value(function.body, names))
        elif form == "menu":
            code = writer.options(function, names)
        else:
            code = writer.tidily(core.YES, lambda: writer.has_any(function, names))
        cost = writer.cost + sum(map(self.unit.size, expressions_of(function)))
        return f"{writer.do('spend', cost)} (return {wat.text(code)})"
