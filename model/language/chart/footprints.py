"""What each routine may read and change, and so which rules can never disturb each other."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from rulechart.model.language import core
from rulechart.model.language.core import Expr
from rulechart.model.language.plan import Plan

ANY_ZONE = "any zone"
Spot = tuple[str, bool]
"""A zone or a variable, and whether it is only ever the acting seat's own."""

_FINDS_CARDS = ("abilities", "load", "carrier", "player", "card_variable", "uses")


class Footprint(Struct):
    """One that `steers` may jump or end the game, which every waiting rule would notice."""

    reads: set[Spot] = set()
    writes: set[Spot] = set()
    rulings: set[str] = set()
    rules: set[str] = set()
    calls: set[tuple[int, bool]] = set()
    steers: bool = False

    def take(self, other: "Footprint", *, is_own: bool) -> None:
        self.reads |= {(name, own and is_own) for name, own in other.reads}
        self.writes |= {(name, own and is_own) for name, own in other.writes}
        self.rulings |= other.rulings
        self.rules |= other.rules
        self.steers |= other.steers


def expressions_of(function: core.Function | core.Menu) -> Iterator[Expr]:
    if isinstance(function, core.Function):
        yield function.body
        return
    for offer in function.offers:
        yield from (each for pair in offer.sources for each in pair)
        yield from (each for bar in (*offer.bans, *offer.needs) for each in (bar.test, bar.excuse))


class Footprints:
    def __init__(self, program: core.Program, plan: Plan) -> None:
        self.program, self.plan = program, plan
        rivals = {routine.rule for routine in program.routines if routine.kind == "called"}
        for function in program.functions:
            if isinstance(function, core.Function):
                rivals.update(function.rules)
            else:
                rivals.update(need.rule for offer in function.offers for need in offer.needs)
        self._contested = {
            order.under[0]
            for order in plan.orders
            if order.under and order.kind == "overrides" and order.first[0] in rivals
        }
        self._direct = [
            self._direct_of(expressions_of(function), function.parameters[:1])
            for function in program.functions
        ]
        for function, direct in zip(program.functions, self._direct, strict=True):
            direct.rules.update(function.rules if isinstance(function, core.Function) else ())
        self._routines: dict[int, Footprint] = {}

    def of(self, expressions: Iterable[Expr], me: tuple[Expr, ...] = ()) -> Footprint:
        return self._closed(self._direct_of(expressions, me))

    def of_function(self, index: int) -> Footprint:
        return self._closed(Footprint(calls={(index, True)}))

    def is_circular(self, index: int) -> bool:
        reached = self._closed(Footprint(calls=set(self._direct[index].calls)))
        return any(each == index for each, _ in reached.calls)

    def _closed(self, found: Footprint) -> Footprint:
        waiting = list(found.calls)
        while waiting:
            index, is_own = waiting.pop()
            found.take(direct := self._direct[index], is_own=is_own)
            fresh = {(each, own and is_own) for each, own in direct.calls} - found.calls
            found.calls |= fresh
            waiting += fresh
        return found

    def _direct_of(self, expressions: Iterable[Expr], me: tuple[Expr, ...]) -> Footprint:
        found = Footprint()
        for part in (part for each in expressions for part in each.parts()):
            if part.op == "pile":
                found.reads.update(_zones(part.args[0], me))
            elif part.op in (*_FINDS_CARDS, "piles", "after"):
                found.reads.add((ANY_ZONE, False))
            elif part.op == "ruling":
                found.rulings.add(part.value)
            elif part.op in ("call", "can"):
                found.calls.add((part.value, _is_me(part.args[0], me)))
            if part.op.endswith("variable"):
                found.reads.add((part.value, any(_is_me(each, me) for each in part.args)))
            if part.op in ("set", "sole", "can"):
                found.rulings.update(self._contested)
        return found

    def of_routine(self, index: int) -> Footprint:
        """With all that it calls, jumps to within a sequence, or sets off."""
        found, seen, waiting = Footprint(), {index}, [index]
        while waiting:
            routine = self.program.routines[at := waiting.pop()]
            found.take(self._own(at), is_own=at == index)
            for statement in core.statements_in(routine.body):
                fresh = set(self._leads_to(statement, routine)) - seen
                seen |= fresh
                waiting += fresh
        rules = {self.program.routines[each].rule for each in seen - {index}}
        found.steers |= any(order.first[0] in rules for order in self.plan.orders)
        return found

    def _leads_to(self, statement: core.Statement, routine: core.Routine) -> Iterable[int]:
        if isinstance(statement, core.Call):
            return statement.routines
        if isinstance(statement, core.Goto) and routine.kind in ("step", "edge"):
            return (statement.routine,) if self.plan.phases[routine.phase].sequence else ()
        if isinstance(statement, core.Do) and statement.effect == "set_off":
            return self.program.watchers.get(statement.args[0].value, ())
        return ()

    def _own(self, index: int) -> Footprint:
        if index not in self._routines:
            routine = self.program.routines[index]
            me, statements = routine.parameters[:1], list(core.statements_in(routine.body))
            found = self._direct_of((e for each in statements for e in core.read_by(each)), me)
            for statement in statements:
                self._note(statement, found, me)
            self._routines[index] = self._closed(found)
        return self._routines[index]

    def _note(self, statement: core.Statement, found: Footprint, me: tuple[Expr, ...]) -> None:
        zones: Iterable[Expr] = ()
        match statement:
            case core.Finish() | core.Do("unwind" | "gap"):
                found.steers = True
            case core.Choose():
                found.calls.add((statement.menu, _is_me(statement.args[0], me)))
            case core.Ask("draw"):
                zones = statement.source, statement.to
            case core.Do("put", args):
                zones = args[2:4]
            case core.Do("play" | "play_held", args):
                zones = args[-2:]
            case core.Do("show", args):
                zones = args[1:2]
            case core.Do("attach"):
                zones = (core.NOBODY,)
            case core.Do("assign", args):
                found.writes.add((args[0].value, _is_me(args[1], me)))
            case core.Do("afresh", args):
                own = (n for n, each in self.plan.variables.items() if each.phase == args[0].value)
                found.writes.update((name, False) for name in own)
            case core.Do("set_off", args):
                found.calls.add((self.plan.triggers[args[0].value], False))
        found.writes.update(spot for zone in zones for spot in _zones(zone, me))

    def disturb(self, one: Footprint, other: Footprint, *, same_seat: bool) -> bool:
        if one.steers or other.steers:
            return True
        return any(
            self._overlap(written[0], met[0]) and (same_seat or not (written[1] and met[1]))
            for writer, reader in ((one, other), (other, one))
            for written in writer.writes
            for met in reader.reads | reader.writes
        )

    def _overlap(self, one: str, other: str) -> bool:
        zones = (ANY_ZONE, *self.plan.zones)
        return one == other or (ANY_ZONE in (one, other) and one in zones and other in zones)


def _is_me(seat: Expr, me: tuple[Expr, ...]) -> bool:
    return (seat.args[0] if seat.op == "present" else seat) in me


def _zones(zone: Expr, me: tuple[Expr, ...]) -> list[Spot]:
    is_own = zone.op == "seat_zone" and _is_me(zone.args[0], me)
    return [(name, is_own) for name in zone.among] or [(ANY_ZONE, False)]
