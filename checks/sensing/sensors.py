"""Sensors added to a rulebook's core. They change nothing, and cost little unless listened to."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from rulechart.checks.sensing.distances import NEVER, Distances, over, total
from rulechart.model.language import core
from rulechart.model.language.core import FLAG, NUMBER, ROW, Expr
from rulechart.model.language.lowering.context import Context

Kind = Literal["when", "set", "instead", "require", "test", "hazard"]
_CONTESTS: dict[str, Kind] = {"set": "set", "sole": "instead"}
_PRINTED = {"local", "constant", "present", "column", "is_kind", "is", "not", "and", "or"}
_MOST_VALUES = 4
_WIDEST_RANGE = 200


class Sensor(Struct, frozen=True):
    """Its function gives a distance for each seat or card that the rule could act for.

    It measures a standing line of one of the first four kinds, one way of a `test`, or a `hazard`:
    a way to a gap. `about` is what a line sets, replaces or requires. `words` are those it names.
    """

    kind: Kind
    rule: str
    about: str
    words: frozenset[str]


class Sensors(dict[int, Sensor]):
    """By function. `takers` has, for a move that only some cards can make, a function that says
    whether there is any such card."""

    def add_to(self, context: Context) -> None:
        self.program, self.plan = program, plan = context.program, context.plan
        self.distances = Distances(program)
        triggers = {*plan.triggers.values()}
        # A claim about a stretch of play is no test of one table, to be steered towards.
        aimed = (claim for claim in plan.claims.values() if claim.kind != "each_answer")
        claims = {claim.holds: claim.kind == "sometimes" for claim in aimed}
        functions = [*enumerate(program.functions)]
        offers = (o for _, menu in functions if isinstance(menu, core.Menu) for o in menu.offers)
        self.takers = {o.move: f for o in offers if (f := self._has_taker(o)) is not None}
        self._seen: set[int] = set()
        for routine in program.routines:
            self._in_block(routine.body, routine.rule)
        for index, function in functions:
            if isinstance(function, core.Menu):
                continue
            body, given = function.body, function.parameters
            if index in triggers:
                found = self._standing("when", "", body, given)
            elif index in claims:
                found = self._plain("test", "", [self.distances.to(body, claims[index])], given)
            else:
                found = self._within(body, "", given) if function.name else iter(())
            for sensor in list(found):
                function.body = _sensed(sensor, given, function.body)

    def _has_taker(self, offer: core.Offer) -> int | None:
        if offer.row and (card := offer.row[0]).type == core.CARD:
            test = offer.sources[0][1]
            if test.locals() == {card.value} and all(each.op in _PRINTED for each in test.parts()):
                takers = core.each(card, Expr("cards", core.CARDS), test, card)
                return self.program.function(core.Function((), takers))
        return None

    def _in_block(self, block: core.Block, rule: str, offered: int = -1) -> None:
        """`offered` is a menu that is known here to have a move."""
        if id(block) in self._seen:
            return
        self._seen.add(id(block))
        before, block[:] = list(block), []
        for statement in before:
            given = _free(core.read_by(statement))
            for sensor in list(self._at(statement, rule, given, offered)):
                sensing = _sensed(sensor, given, core.NO)
                block.append(core.Let(self.program.local(FLAG), sensing))
            block.append(statement)
            is_able = isinstance(statement, core.If) and statement.test.op == "can"
            for inner in core.blocks_in(statement):
                self._in_block(inner, rule, core.read_by(statement)[0].value if is_able else -1)

    def _at(
        self, statement: core.Statement, rule: str, given: Sequence[Expr], offered: int
    ) -> Iterator[int]:
        to = self.distances.to
        for expression in core.read_by(statement):
            yield from self._within(expression, rule, given)
        if isinstance(statement, core.If):
            ways = (to(statement.test, want) for want in (True, False))
            yield from self._plain("test", rule, ways, given)
        elif isinstance(statement, core.Do) and statement.effect == "assign":
            yield from self._plain("hazard", rule, self._to_range(*statement.args[:3]), given)
        elif isinstance(statement, core.Choose):
            yield from self._at_choice(statement, rule, given, offered)

    def _at_choice(
        self, choice: core.Choose, rule: str, given: Sequence[Expr], offered: int
    ) -> Iterator[int]:
        menu, rules = self.program.functions[choice.menu], self.plan.rules
        assert isinstance(menu, core.Menu)
        if choice.menu != offered and (none := self.distances.to_no_move(menu)):
            bans = (ban.rule for offer in menu.offers for ban in offer.bans)
            newest = max([rule, *bans], key=lambda id: rules[id].place.text if id else 0)
            called = self._called(menu.parameters, none, choice.args)
            yield from self._plain("hazard", newest, [called], given, none)
        for offer in (each for each in menu.offers if each.needs[1:]):
            for need in offer.needs:
                called = self._called(menu.parameters, self._to_bind(offer, need), choice.args)
                yield self._new("require", need.rule, offer.move, _one(called), given, need.test)

    def _called(self, parameters: Sequence[Expr], body: Expr, args: Sequence[Expr]) -> Expr:
        function = self.program.function(core.Function((*parameters,), body))
        return Expr("call", NUMBER, (*args,), function)

    def _to_bind(self, offer: core.Offer, need: core.Bar) -> Expr:
        """A need binds where some move meets it and another does not."""
        ways = []
        for test in (need.test, core.negated(need.test)):
            for local, (source, where) in zip(offer.row[::-1], offer.sources[::-1], strict=True):
                passing = core.each(local, source, core.all_of(where, test), core.YES)
                test = Expr("filled", FLAG, (passing,))
            ways.append(self.distances.to(test))
        return total(ways)

    def _to_range(self, name: Expr, whose: Expr, value: Expr) -> Iterator[Expr]:
        variable = self.plan.variables[name.value]
        if variable.type == NUMBER and value.op != "constant":
            seat = whose if variable.of == "seat" else core.NOBODY
            start = Expr("call", ROW, (seat,), variable.start)
            for op, at, way in (("lt", 1, "plus"), ("gt", 2, "minus")):
                bound = core.item(start, at, NUMBER)
                reach = Expr(way, NUMBER, (bound, core.number(_WIDEST_RANGE)))
                beyond, is_near = (Expr(op, FLAG, (value, each)) for each in (bound, reach))
                yield Expr("if", NUMBER, (is_near, self.distances.to(beyond), core.number(NEVER)))

    def _within(self, expression: Expr, rule: str, given: Sequence[Expr]) -> Iterator[int]:
        for part in expression.parts():
            if part.op in _CONTESTS:
                yield from self._standing(_CONTESTS[part.op], part.value, part.args[0], given)
        yield from self._plain("hazard", rule, self.distances.hazards(expression), given)

    def _standing(
        self, kind: Kind, about: str, joined: Expr, given: Sequence[Expr]
    ) -> Iterator[int]:
        """Each list that is joined holds one rule's entries, behind the tests of its line."""
        for items in joined.args:
            tests = []
            while items.op == "if":
                tests.append(items.args[0])
                items = items.args[1]
            if items.op not in ("each", "list") or not items.args:
                continue
            is_each, whose = items.op == "each", items.args[-1].args[0].value
            rule = whose if isinstance(whose, str) else self.program.routines[whose].rule
            far = total(map(self.distances.to, [*tests, *items.args[1:2]]))
            who = Expr("local", ROW, value=items.value)
            readings = over(items, core.row(who, far)) if is_each else _one(far)
            yield self._new(kind, rule, about, readings, given, readings)

    def _plain(
        self,
        kind: Kind,
        rule: str,
        distances: Iterable[Expr],
        given: Sequence[Expr],
        worded: Expr | None = None,
    ) -> Iterator[int]:
        for far in distances:
            yield self._new(kind, rule, "", _one(far), given, worded or far)

    def _new(
        self, kind: Kind, rule: str, about: str, body: Expr, given: Sequence[Expr], worded: Expr
    ) -> int:
        parts, called = list(worded.parts()), set[int]()
        for part in parts:
            if part.op == "call" and part.value not in called and len(called) < _MOST_VALUES:
                called.add(part.value)
                parts += getattr(self.program.functions[part.value], "body", core.NO).parts()
        named = (each for each in parts if each.op in ("constant", "named"))
        words = frozenset(each.value for each in named if isinstance(each.value, str))
        function = self.program.function(core.Function((*given,), body))
        self[function] = Sensor(kind, rule, about, words)
        return function


def _one(distance: Expr) -> Expr:
    return Expr("list", core.ROWS, (core.row(core.NOBODY, distance),))


def _free(expressions: Sequence[Expr]) -> list[Expr]:
    free = {local for each in expressions for local in each.locals()}
    parts = (part for each in expressions for part in each.parts())
    return [*{p.value: p for p in parts if p.op == "local" and p.value in free}.values()]


def _sensed(sensor: int, given: Sequence[Expr], value: Expr) -> Expr:
    return Expr("sensed", value.type, (core.row(*given), value), sensor, value.among, value.home)
