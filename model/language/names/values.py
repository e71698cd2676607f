"""The names that stand for something in an expression. Each is worked out on its first use."""

from collections.abc import Callable

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import quoted
from rulechart.model.language import core, plan
from rulechart.model.language.core import FLAG, LIST, NAME, NUMBER, SEAT, Expr, constant, number
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names import types
from rulechart.model.language.names.book import Book
from rulechart.model.language.names.declaring import options
from rulechart.model.language.names.scope import Scope

Reader = Callable[[Node, Scope, tuple[str, ...]], Expr]

DISPLAY = ("range", "shown", "plotted", "reported")
"""The options of a variable or a value."""
PACK = {name: number(rank) for rank, name in enumerate(("jack", "queen", "king", "ace"), 11)}
PACK["suits"] = Expr(
    "list", LIST + NAME, tuple(constant(suit, NAME) for suit in plan.SUITS), among=plan.SUITS
)


class Value(Struct, frozen=True):
    """Its function takes the seat that is acting, and then its own parameters."""

    function: int
    slots: list[plan.Slot]
    type: str
    among: tuple[str, ...]
    needs_me: bool


class Values:
    def __init__(self, book: Book, program: core.Program, read: Reader) -> None:
        self.book, self.program, self.read = book, program, read
        self._values: dict[str, Value] = {}
        self._depths: dict[int, int] = {}
        self._begun: dict[str, bool] = {}

    def plain(self, name: str) -> Expr | None:
        """What a name means if it needs no seat, no card and no arguments."""
        book, node = self.book, self.book.names.get(name)
        if name in book.plan.settings:
            default, among = book.plan.settings[name].default, book.plan.settings[name].among
            type = {bool: FLAG, int: NUMBER, str: NAME}.get(default.__class__, LIST + core.FACE)
            return Expr("setting", type, value=name, among=among)
        if name in book.plan.rulings:
            return Expr("ruling", NAME, value=name, among=tuple(book.plan.rulings[name].options))
        if name in book.sets:
            names = book.sets[name]
            return Expr("list", LIST + NAME, tuple(constant(n, NAME) for n in names), among=names)
        if name in (*book.plan.seats, *book.plan.sides):
            return constant(name, SEAT)
        if node is not None:
            return None
        if name in book.words:
            return constant(name, NAME)
        return PACK.get(name) if book.plan.has_pack else None

    def _begin(self, name: str, user: Node) -> Node:
        if name in self._begun:
            cause = f"{quoted(name)} is worked out from itself"
            raise Mistake(user, cause * self._begun[name])
        if sum(self._begun.values()) >= limits.RULEBOOK_CALLS:
            raise _too_deep(user)
        self._begun[name] = True
        return self.book.names[name]

    def value(self, name: str, user: Node) -> Value:
        if name not in self._values:
            node = self._begin(name, user)
            try:
                self._values[name] = self._value(node)
            finally:
                self._begun[name] = False
        return self._values[name]

    def _value(self, node: Node) -> Value:
        slots = types.slots(self.book, node.parts[1].parts)
        me, own = self.program.local(SEAT), [self.program.local(s.type, s.among) for s in slots]
        names = {slot.name: local for slot, local in zip(slots, own, strict=True)}
        body = self.read(node.parts[2], Scope(self.book.homes[node][0], names, me), ())
        if body.type in (core.NONE, core.EMPTY):
            raise Mistake(node.parts[2], "this does not show what kind of thing the value is")
        depth = 1 + max(
            (self._depths.get(p.value, 0) for p in body.parts() if p.op == "call"), default=0
        )
        if depth > limits.RULEBOOK_CALLS:
            raise _too_deep(node)
        self._depths[len(self.program.functions)] = depth
        rule = self.book.owners.get(node)
        function = core.Function((me, *own), body, node.name, (rule.id,) if rule else ())
        among = body.among if body.type == core.ZONE else ()
        needs_me = me.value in body.locals()
        return Value(self.program.function(function), slots, body.type, among, needs_me)

    def variable(self, name: str, user: Node) -> plan.Variable:
        if name not in self.book.plan.variables:
            node = self._begin(name, user)
            try:
                self.book.plan.variables[name] = self._variable(node)
            finally:
                self._begun[name] = False
        return self.book.plan.variables[name]

    def _variable(self, node: Node) -> plan.Variable:
        book, (_, written, first, rest) = self.book, node.parts
        found, (phase, of) = options(rest.parts, DISPLAY), book.homes[node]
        me = self.program.local(SEAT)
        scope = Scope(phase, me=me if of == "seat" else None)
        if written is None and first is None:
            raise Mistake(node, f'give it a first value, or a type as in "{node.name}: seat"')
        type, among = types.written(book, written) if written else ("", ())
        start = self.read(first, scope, among) if first else _blank(type)
        if not type:
            type = start.type
            sets = [*book.sets.values(), *(c.names for c in book.plan.columns.values())]
            among = next(
                (names for names in sets if start.among and {*start.among} <= {*names}), ()
            )
        single = types.item_of(type)
        if single not in (NUMBER, FLAG, *types.CAN_BE_NONE) or type == core.CARDS:
            hint = (
                "; cards lie in a zone" if single in (core.CARD, core.ZONE) else "; give its type"
            )
            raise Mistake(written or first, f"a variable cannot hold {types.spoken(type)}{hint}")
        bounds = [number(-limits.NUMBER), number(limits.NUMBER)]
        if "range" in found:
            if type != NUMBER:
                raise Mistake(found["range"], "only a number has a range")
            ends = found["range"].parts
            bounds = [types.fit(book, self.read(n, scope, ()), NUMBER, n) for n in ends]
        start = types.fit(book, start, type, first or node, among)
        function = self.program.function(core.Function((me,), core.row(start, *bounds)))
        shown = bool(found.keys() - {"range"})
        return plan.Variable(type, among, of, phase.id, book.place(node), function, shown)


def _too_deep(node: Node) -> Mistake:
    return Mistake(node, f"values read each other over the limit of {limits.RULEBOOK_CALLS} deep")


def _blank(type: str) -> Expr:
    blank = {NUMBER: number(0), FLAG: core.NO}.get(type, core.NOBODY)
    return core.NOTHING if type.startswith(LIST) else blank
