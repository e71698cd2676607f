"""The core's expressions as WebAssembly. Whatever the rules in force fix is folded."""

from collections.abc import Callable, Mapping
from typing import Any

from rulechart.model.language import core
from rulechart.model.language.core import Expr
from rulechart.model.runners.native import wat
from rulechart.model.runners.native.compiler.subset import definitions
from rulechart.model.runners.native.compiler.unit import Unit
from rulechart.model.runners.native.layout import Word
from rulechart.model.runners.native.wat import NONE, Code, after, binary, either, put, when

Names = Mapping[int, Code]
"""The code that reads each local."""

GAP, DEPTH = wat.register("gap"), wat.register("depth")
_COMPARISONS = {"is": "eq", "lt": "lt_s", "le": "le_s", "gt": "gt_s", "ge": "ge_s"}
_FRESH = ("constant", "list", "row", "each", "join", "flat", "sorted", "rest", "from", "without")
_SEARCHES = ("load", "carrier", "player")
_OF_NAMES = (core.CARDS, core.SEATS, core.LIST + core.NAME)
_DEEPEST = 40


def is_listed(type: str) -> bool:
    return type.startswith(core.LIST) or type == core.ROW


class Expressions:
    """Writes into one function.

    `cost` is the work of what has been written since the innermost loop began. `sure` holds the
    code of cards that cannot be none, and of seats that are at the table.
    """

    def __init__(self, unit: Unit, into: wat.Function) -> None:
        self.unit, self.into, self.layout, self.k = unit, into, unit.layout, unit.layout.k
        self.cost, self.sure, self._is_ahead = 0, set[Code](), False

    def run(self, name: str, *args: Code) -> Code:
        return self.unit.runtime.call(self.into, name, *args)

    def do(self, name: str, *args: Code) -> str:
        return wat.dropped(self.run(name, *args))

    def read(self, name: str) -> str:
        return wat.load(0, self.layout.places[name])

    def value(self, expression: Expr, names: Names) -> Code:
        op, args = expression.op, expression.args
        if own := getattr(self, f"_{op}", None):
            code: Code = own(expression, names)
            return code
        if op in _COMPARISONS:
            return binary(_COMPARISONS[op], *(self.value(each, names) for each in args))
        if f"op_{op}" not in definitions():
            raise wat.Unsupported(op)
        self.cost += self.k.room // 8 * (op in _SEARCHES)
        given = [self.value(each, names) for each in args]
        if op in ("frame", "in_sequence"):
            given = [self.layout.value(expression.value)]
        is_named = op in ("without", "distinct") and expression.type in _OF_NAMES
        return self.run(f"names_{op}" if is_named else f"op_{op}", *given)

    def held(self, expression: Expr, names: Names) -> Code:
        """A value that is kept."""
        code = self.value(expression, names)
        is_own = expression.type != core.CARDS or expression.op in _FRESH or code == NONE
        return code if is_own else self.run("kept", code)

    def weighed(self, expression: Expr, code: Code) -> Code:
        """A list that is not made here is still work wherever it is put, told or compared."""
        is_free = not expression.type.startswith(core.LIST) or expression.op in _FRESH
        return code if is_free or code == NONE else self.run("weighed", code)

    def tidily(self, expression: Expr, write: Callable[[], Code]) -> Code:
        """The lists that were made on the way to a plain value are given up."""
        before, code = self.into.allocations, write()
        if self.into.allocations == before or is_listed(expression.type) or isinstance(code, int):
            return code
        heap, value = self.into.local(), self.into.local()
        return after(put(heap, wat.HEAP) + put(value, code) + put(wat.HEAP, heap), value)

    def charged(self, write: Callable[[], str]) -> tuple[str, int]:
        """Some code, and its work, which is not added to `cost`."""
        outer, self.cost = self.cost, 0
        lines = write()
        cost, self.cost = self.cost, outer
        return lines, cost

    def unless_none(self, code: Code) -> Code:
        if code in self.sure or (isinstance(code, int) and code != NONE):
            return code
        first, value = self.into.hold(code)
        return after(first + when(binary("eq", value, NONE), self.into.gap), value)

    def slot(self, name: str, whose: Expr, names: Names) -> Code:
        """Which of `t.values` a variable is."""
        if self.k.plan.variables[name].of != "seat":
            return int(self.k.slot_of[name])
        first = self.k.slot_of[f"{self.k.kit.seats[0]}.{name}"]
        return binary("add", self._seat("seated", whose, names), first - self.k.first_seat)

    def _seat(self, check: str, seat: Expr, names: Names) -> Code:
        code = self.value(seat.args[0] if seat.op == "present" else seat, names)
        return code if code in self.sure else self.run(check, code)

    # What is fixed, and what is on the table

    def _constant(self, expression: Expr, names: Names) -> Code:
        return self.layout.value(expression.value)

    def _code(self, expression: Expr, names: Names) -> Any:
        return expression.value

    def _local(self, expression: Expr, names: Names) -> Code:
        code = names[expression.value]
        return self.run("weighed_within", code) if expression.type.count(core.LIST) > 1 else code

    def _setting(self, expression: Expr, names: Names) -> Code:
        return self.layout.value(self.k.kit.rules[expression.value])

    _ruling = _setting

    def _cards(self, expression: Expr, names: Names) -> Code:
        return self.layout.value(self.k.kit.cards)

    def _named(self, expression: Expr, names: Names) -> Code:
        return self.layout.value(self.k.kit.named[expression.value])

    def _seats(self, expression: Expr, names: Names) -> Code:
        return self.read(expression.op)

    _turn = _sealed = _seats

    def _present(self, expression: Expr, names: Names) -> Code:
        return self.unless_none(self.value(expression.args[0], names))

    def _column(self, expression: Expr, names: Names) -> Code:
        card, name = expression.args[0], expression.value
        code = self.value(card.args[0] if card.op == "present" else card, names)
        key = f"column {name}"
        table = self.layout.table(key, () if self.layout.has_table(key) else self.k.column(name))
        return self.layout.cell(table, self.unless_none(code))

    def _is_kind(self, expression: Expr, names: Names) -> Code:
        card, kind = (self.value(each, names) for each in expression.args)
        if isinstance(kind, str):
            return self.run("op_is_kind", card, kind)
        word = self.k.names[kind - NONE]
        cards = {card: 1 for card, name in self.k.kit.names.items() if name == word}
        return self.layout.cell(
            self.layout.table(f"{word}?", cards | self.k.of_kinds.get(word, {})), card
        )

    def _seat_zone(self, expression: Expr, names: Names) -> Code:
        k, seat = self.k, self._seat("on_offer", expression.args[0], names)
        first = self.layout.value(f"{k.kit.seats[0]}.{expression.value}")
        step = sum(zone.each_seat for zone in k.plan.zones.values())
        return binary("add", binary("mul", seat, step), wat.wrapped(first - k.first_seat * step))

    def _variable(self, expression: Expr, names: Names) -> Code:
        whose = expression.args[0] if expression.args else core.NOBODY
        return wat.load(self.slot(expression.value, whose, names), self.layout.places["values"])

    _seat_variable = _variable

    def _card_variable(self, expression: Expr, names: Names) -> Code:
        card = self.value(expression.args[0], names)
        return self.run("mark_of", self.k.slot_of[expression.value], card)

    # Rows and tests

    def _row(self, expression: Expr, names: Names) -> Code:
        items = [self.weighed(each, self.held(each, names)) for each in expression.args]
        if all(isinstance(each, int) for each in items):
            return self.layout.value([*map(Word, items)])
        return self.into.row(items)

    _list = _row

    def _item(self, expression: Expr, names: Names) -> Code:
        return wat.item(*(self.value(each, names) for each in expression.args))

    def _not(self, expression: Expr, names: Names) -> Code:
        return wat.negated(self.value(expression.args[0], names))

    def _and(self, expression: Expr, names: Names) -> Code:
        final, parts = int(expression.op == "or"), list[Code]()
        for each in expression.args:
            code = self.value(each, names)
            if code == final:
                return wat.joined([*parts, code], bool(final))
            if isinstance(code, str) and parts and wat.is_light(parts[-1]) and wat.is_light(code):
                code = binary(expression.op, parts.pop(), code)
            parts += [code] * isinstance(code, str)
        return wat.joined(parts, bool(final))

    _or = _and

    def _if(self, expression: Expr, names: Names) -> Code:
        test, yes, no = expression.args
        if isinstance(holds := self.value(test, names), int):
            return self.value(yes if holds else no, names)
        return either(holds, self.value(yes, names), self.value(no, names))

    def _otherwise(self, expression: Expr, names: Names) -> Code:
        """Python might meet a conflict before the gap, as it takes lists in another order."""
        into, (first, second) = self.into, expression.args
        outer, done, failed, stack = into.gap, wat.new_label(), wat.new_label(), into.local()
        into.gap = wat.HAND_BACK if self.unit.may_conflict(first) else f"(br {failed})"
        tried, into.gap = wat.text(self.value(first, names)), outer
        lines = f"{put(stack, wat.STACK)} (block {failed} (br {done} {tried}))"
        lines += put(wat.STACK, stack) + put(GAP, 0)
        return f"(block {done} (result i32) {lines} {wat.text(self.value(second, names))})"

    def _after(self, expression: Expr, names: Names) -> Code:
        if self._is_ahead:
            return self.value(expression.args[1], names)
        outer, back, value = self.into.gap, self.do("come_back"), self.into.local()
        self.into.gap, self._is_ahead = back + outer, True
        code = self.held(expression.args[1], names)
        self.into.gap, self._is_ahead = outer, False
        return after(self.do("look_ahead") + put(value, code) + back, value)

    # Calls

    def given(self, call: Expr, names: Names) -> tuple[str, dict[int, Code]]:
        """To spell a value out in place: statements, and its parameters."""
        function = self.unit.program.functions[call.value]
        assert isinstance(function, core.Function)
        held = [self.into.hold(self.value(each, names)) for each in call.args]
        self.cost += self.unit.size(function.body)
        pairs = zip(function.parameters, held, strict=True)
        return "".join(first for first, _ in held), {p.value: code for p, (_, code) in pairs}

    def _call(self, call: Expr, names: Names) -> Code:
        unit, into = self.unit, self.into
        if fixed := unit.fixed(call.value):
            first, own = self.given(call, names)
            self.cost += fixed.work
            key = [*own.values()][fixed.parameter] if fixed.parameter >= 0 else NONE
            code = self.layout.cell(fixed.table, key)
            if isinstance(code, int) and code != fixed.GAP:
                return after(first, code)
            if not fixed.has_gaps[key in self.sure]:
                return after(first, code)
            held, code = into.hold(code)
            return after(first + held + when(binary("eq", code, fixed.GAP), into.gap), code)
        if (body := unit.small(call.value)) is not None:
            first, own = self.given(call, names)
            return after(first, self.value(body, own))
        return self._can(call, names)

    def _can(self, call: Expr, names: Names) -> Code:
        into, given = self.into, [self.value(each, names) for each in call.args]
        is_soft = into.gap != wat.HAND_BACK and call.op == "call"
        value, into.allocations = into.local(), into.allocations + 1
        form = "soft" if is_soft else call.op
        lines = put(value, wat.call(self.unit.want(form, call.value), given))
        if self.unit.is_circular(call.value):
            deeper = wat.add_to(DEPTH, 1) + when(binary("gt_s", DEPTH, _DEEPEST), wat.HAND_BACK)
            lines = deeper + lines + wat.add_to(DEPTH, -1)
        return after(lines + when(GAP, into.gap) * is_soft, value)
