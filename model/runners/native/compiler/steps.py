"""The code from each point to the next, as `language/chart/points.py` has it in Python."""

from rulechart.model.language import core
from rulechart.model.language.chart.packing import Packed, Rest
from rulechart.model.runners.native import wat
from rulechart.model.runners.native.compiler.effects import Effects
from rulechart.model.runners.native.compiler.unit import Unit
from rulechart.model.runners.native.wat import NONE, Code, binary, put, when

SEAT, EVENTS, SAID = map(wat.register, ("seat", "events", "said"))


class Steps(Effects):
    """One point's question, or its step. A step gives the point that it came to."""

    def __init__(self, unit: Unit, into: wat.Function, packed: Packed, point: int) -> None:
        super().__init__(unit, into)
        self.packed, self.number, self.point = packed, point, packed.points[point]
        self.events = 1

    def _opened(self, lines: str) -> str:
        live, kept = self.into.local(), enumerate(self.point.kept)
        first = put(live, self.read("live"))
        first += "".join(put(self._own(each), wat.item(live, at)) for at, each in kept)
        return first + self.do("spend", self.cost + 20) + wat.add_to(EVENTS, self.events) + lines

    def _own(self, local: int) -> str:
        return str(self.names[local])

    def question(self) -> str:
        """It sets the seat. A choice gives the number of options, and chance their list."""
        statement = self.point.statement
        if isinstance(statement, core.Choose):
            held = [self.into.hold(self.value_of(each)) for each in statement.args]
            lines = "".join(first for first, _ in held) + put(SEAT, self.run("seated", held[0][1]))
            options: Code = wat.call(self.unit.want("menu", statement.menu), [c for _, c in held])
        else:
            assert isinstance(statement, core.Ask)
            me, options = self.value_of(statement.me), self.value_of(statement.source)
            if statement.kind == "draw":
                to = self.value_of(statement.to)
                lines = self.do("op_pile", to) + put(SEAT, self.run("op_keeper", to, me))
                options = self.run("op_pile", options)
            else:
                lines = put(SEAT, me) + wat.dropped(self.value_of(statement.to))
        return self._opened(f"{lines} (return {wat.text(options)})")

    def step(self) -> str:
        """A choice takes the kind of move and its row, and chance the option's place and value."""
        point, (which, picked) = self.point, self.into.parameters
        statement, rest, lines = point.statement, point.rest, ""
        if isinstance(statement, core.Choose):
            for at, case in enumerate(statement.cases):
                parts = (
                    [picked]
                    if len(case.row) == 1
                    else [wat.item(picked, n) for n in range(len(case.row))]
                )
                made = "".join(
                    put(self._own(e.value), p) for e, p in zip(case.row, parts, strict=True)
                )
                made += put(self._own(case.words.value), SAID if self.k.writes_logs else NONE)
                made += self._rest_of(((case.body, 0), *rest))
                lines += when(binary("eq", which, at), made)
            return self._opened(lines)
        if isinstance(statement, core.Ask):
            if statement.kind == "draw":
                drawn = self.run("draw", *map(self.value_of, core.read_by(statement)), which)
            else:
                drawn = self.unless_none(picked)
            lines = put(self._own(statement.into.value), drawn)
            if statement.kind == "roll":
                lines += self._log("roll", statement.me, statement.into, statement.to)
        elif isinstance(statement, core.Settle):
            lines = put(which, self.run("dispatch", self.number)) + when(which, f"(return {which})")
        return self._opened(lines + self._rest_of(rest))

    def _rest_of(self, rest: Rest) -> str:
        lines = ""
        for part in rest:
            more, stops = self._block(
                [part] if isinstance(part, core.While) else part[0][part[1] :]
            )
            lines += more
            if stops:
                break
        return lines + wat.HAND_BACK

    def _block(self, block: core.Block) -> tuple[str, bool]:
        """Its code, and whether every way through has come to a stop."""
        lines = ""
        for statement in block:
            self.cost += 5
            more, stops = self._statement(statement)
            lines += more
            if stops:
                return lines, True
        return lines, False

    def _statement(self, statement: core.Statement) -> tuple[str, bool]:
        match statement:
            case core.If(test, yes, no):
                if isinstance(holds := self.value_of(test), int):
                    return self._block(yes if holds else no)
                (one, stops), (other, also_stops) = self._block(yes), self._block(no)
                return when(holds, one, other), stops and also_stops
            case core.While(test, body):
                before, holds = self.events, self.value_of(test)
                lines, cost = self.charged(lambda: self._block(body)[0])
                inner = (e for each in core.statements_in([statement]) for e in core.read_by(each))
                cost += sum(5 + self.unit.size(each) for each in inner)
                lap = self.do("spend", cost) + wat.add_to(EVENTS, self.events - before)
                return self.into.loop(holds, lap + lines), False
            case core.Let(local, value):
                return put(self._own(local.value), self._held(value)), False
            case core.Do("gap"):
                return wat.HAND_BACK, True
            case core.Do(effect, args):
                self.cost, self.events = self.cost + 20, self.events + 1
                return self._effect(effect, args), False
        return (lines := self._stop(statement)), bool(lines)

    def _live(self, point: int) -> Code:
        kept = [self.names[each] for each in self.packed.points[point].kept]
        return self.into.row(kept) if kept else self.layout.value(())

    def _stop(self, statement: core.Statement) -> str:
        point, sign = self.packed.stops.get(statement), 1
        match statement:
            case core.Return():
                return f"(return {self.run('go_back')})"
            case core.Finish(winner, payoffs):
                return (
                    self.do("finish", *map(self.value_of, (winner, payoffs)))
                    + "(return (i32.const 0))"
                )
            case core.Goto(routine, _, new_turn):
                point, sign = self.k.plan.routines[routine].point, -1 if new_turn else 1
            case core.Settle() | core.Pause() if point is None:
                return ""
        if point is None or point < 0:
            return wat.HAND_BACK
        if isinstance(statement, core.Call):
            sequence, given = self.layout.value(statement.sequence), self.value_of(statement.frame)
            frame = self.into.row([point, self._live(point), sequence, given])
            return f"(return {self.run('call', self.value_of(statement.entry), frame)})"
        live = wat.store(0, self.layout.places["live"], self._live(point))
        return f"{live} (return {wat.text(point * sign)})"
