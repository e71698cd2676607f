"""The code from each point to the next, as `language/chart/points.py` has it in Python."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rulechart.model.language import core, plan
from rulechart.model.language.chart.packing import Packed, Rest
from rulechart.model.language.core import Expr
from rulechart.model.runners.native import wat
from rulechart.model.runners.native.compiler.expressions import Names
from rulechart.model.runners.native.compiler.loops import Loops
from rulechart.model.runners.native.compiler.unit import Unit
from rulechart.model.runners.native.wat import NONE, Code, binary, put, when

SEAT, EVENTS, LOGGED = map(wat.register, ("seat", "events", "logged"))
_ONLY_LOGGED = ("make", "tell", "reach", "use")


class Steps(Loops):
    """One point's question, or its step. A step gives the point that it came to."""

    def __init__(self, unit: Unit, into: wat.Function, packed: Packed, point: int) -> None:
        super().__init__(unit, into)
        self.packed, self.number, self.point = packed, point, packed.points[point]
        self.names: defaultdict[int, Code] = defaultdict(into.local)
        self.events = 1

    def _opened(self, lines: str) -> str:
        live, kept = self.into.local(), enumerate(self.point.kept)
        first = put(live, self.read("live"))
        first += "".join(put(self._own(each), wat.item(live, at)) for at, each in kept)
        return first + self.do("spend", self.cost + 20) + wat.add_to(EVENTS, self.events) + lines

    def _own(self, local: int) -> str:
        return str(self.names[local])

    def value_of(self, expression: Expr) -> Code:
        self.cost += self.unit.size(expression)
        return self.value(expression, self._bound(expression))

    def _bound(self, expression: Expr) -> Names:
        return {each: self.names[each] for each in expression.locals()}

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
                made += put(self._own(case.words.value), NONE) + self._rest_of(
                    ((case.body, 0), *rest)
                )
                lines += when(binary("eq", which, at), made)
            return self._opened(lines)
        if isinstance(statement, core.Ask):
            if statement.kind == "draw":
                drawn = self.run("draw", *map(self.value_of, core.read_by(statement)), which)
            else:
                drawn = self.unless_none(picked)
            lines = put(self._own(statement.into.value), drawn)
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

    def _held(self, expression: Expr) -> Code:
        self.cost += self.unit.size(expression)
        return self.held(expression, self._bound(expression))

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

    def _effect(self, effect: str, args: Sequence[Expr]) -> str:
        value = self.value_of
        match effect, args:
            case "spend", [work]:
                return self.do("spend", value(work))
            case "assign", [name, whose, new, _]:
                return self._assign(name.value, whose, new)
            case "put", [me, cards, home, to, _]:
                if cards.op == "list" and len(cards.args) == 1:
                    moved = self.do("put_one", value(me), value(cards.args[0]), value(to))
                else:
                    moved = self.do("put_all", value(me), value(cards), value(to), NONE)
                return self._looking_in(home) + moved
            case "attach", [me, cards, home, host, quiet, _, _, _]:
                return self._play("play_onto", me, cards.args[0], home, host, quiet)
            case "attach", [me, cards, home, host, _]:
                return self._looking_in(home) + self.do("attach", *map(value, (me, cards, host)))
            case "play" | "play_held", [me, _, _, _, quiet, card, home, to]:
                return self._play("shift_one", me, card, home, to, quiet)
            case "show", [cards, home, seats, _]:
                return self._looking_in(home) + self.do("show", value(cards), value(seats))
            case "afresh", [phase]:
                return self._afresh([phase.value])
            case "unwind", [target, is_afresh]:
                return "".join(self._unwind(target.value, is_afresh.value))
            case "set_off" | "postpone" | "seal" | "unseal", _:
                return self.do(f"do_{effect}", *map(value, args))
        if effect not in _ONLY_LOGGED:
            raise wat.Unsupported(effect)
        parts = [part for each in args for part in each.parts() if part.type.endswith(core.CARD)]
        self.cost += len(parts) * self.k.room
        told = self._tell(args[0].value, args[1].args) if effect == "tell" else ()
        return "".join(told) + put(LOGGED, 1) * (effect != "reach")

    def _play(self, how: str, me: Expr, card: Expr, home: Expr, to: Expr, quiet: Expr) -> str:
        first, code = self.into.hold(self.value_of(card))
        moved = self.do(how, code, self.value_of(to), self.value_of(me))
        noted = "" if quiet.value else self.do("note_played", code)
        return first + self._looking_in(home) + moved + noted + put(LOGGED, 1)

    def _tell(self, name: str, given: Sequence[Expr]) -> Iterator[str]:
        made = self.k.plan
        event: plan.Event = made.events[name]
        fields = {e.name: self.value_of(each) for e, each in zip(event.fields, given, strict=True)}
        yield from (wat.dropped(self.weighed(each, self.value_of(each))) for each in given)
        for field in (each for each in event.fields if each.by in ("seat", "side")):
            due = wat.load(self.read("seats")) if field.by == "seat" else len(made.sides)
            yield when(binary("ne", wat.load(fields[field.name]), due), wat.HAND_BACK)
        if event.plays:
            card = fields[event.plays]
            yield when(binary("ne", card, NONE), self.do("note_played", card))
        if event.is_battle:
            yield self.do("note_battle", fields["totals"], fields["winner"])
        if event.counted is not None:
            read = [[*fields.values()][at] for at in self.k.labelled[name]]
            yield self.do("note_label", [*made.events].index(name) + 1, *[*read, 0, 0, 0][:3])

    def _looking_in(self, home: Expr) -> str:
        """Each card's zone is known here, but naming the likely one may meet a gap."""
        self.cost += self.k.room // 4
        return wat.dropped(self.value_of(home))

    def _assign(self, name: str, whose: Expr, new: Expr) -> str:
        variable = self.k.plan.variables[name]
        first, slot = self.into.hold(self.slot(name, whose, self._bound(whose)))
        value = self.weighed(new, self._held(new))
        if variable.type == core.NUMBER:
            value = self.run("in_range", slot, value)
        elif variable.type == core.NAME and variable.among:
            value = self.run("in_names", self.layout.value(variable.among), value)
        if variable.of == "card":
            return first + self.do("set_mark", slot, self.value_of(whose), value)
        return first + self.do("set_value", slot, value)

    def _afresh(self, phases: Sequence[str]) -> str:
        slots = [at for at, each in enumerate(self.k.slots.values()) if each.phase in phases]
        self.cost += 20 * len(slots)
        return self.do("afresh", self.layout.value(slots)) if slots else ""

    def _unwind(self, target: str, is_afresh: bool) -> Iterator[str]:
        """Leave each call and each phase that does not hold the target."""
        phases = self.k.plan.phases
        sequence = phases[target].sequence if target else ""
        yield self.do("unwind", self.layout.value(sequence or None))
        self.cost += len(phases)
        kept, outer = set() if is_afresh else {target}, target
        while outer:
            kept.add(outer := phases[outer].parent)
        left = [id for id in phases if id and id not in kept]
        for own in dict.fromkeys(phases[id].sequence for id in left):
            lines = self._afresh([id for id in left if phases[id].sequence == own])
            if not sequence or own == sequence:
                yield lines
            elif own and lines:
                yield when(self.run("op_in_sequence", self.layout.value(own)), "", lines)
