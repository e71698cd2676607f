"""The core's expressions and functions as Python.

No word of a rulebook is ever written into the source. A local is `v1`, a function `f1`, and any
text `c1`; whatever depends on the rules in force, such as a setting, is `b1`.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence

from rulechart.model.language import core, plan
from rulechart.model.language.chart.footprints import Footprints, expressions_of
from rulechart.model.language.chart.loops import Loops, Names, size_of, under
from rulechart.model.language.core import Expr

_GROWING = ("plus", "minus", "sum", "if", "otherwise", "set", "abs", "over", "after")
_TOTAL = {"constant", "local", "setting", "is_kind", "is", "and", "or", "not"}
_FIXED = {*_TOTAL, *"column present lt le gt ge plus minus if list in".split()}  # noqa: SIM905
_FIXED_LISTS = {*_FIXED, "each", "cards", "count"}
_NONE: Names = {}
_INLINED = 24
"""A value of up to so many parts is spelt out where it is used."""

# `{0}` is the first argument, and `{m0}` the same once its length is charged as work.
# `{c}` is the operation's value as a constant.
_FORMS = {
    "seats": "t.seats",
    "cards": "CARDS",
    "turn": "t.turn",
    "sealed": "t.sealed",
    "pile": "t.piles[{0}]",
    "piles": "[tuple(t.piles[z]) for z in {m0}]",
    "variable": "t.values[{c}]",
    "card_variable": "mark(t, {0}, {c})",
    "named": "NAMED[{c}]",
    "owner": "t.owners.get({0})",
    "player": "t.played_by.get({0})",
    "load": "t.loads.get({0}, ())",
    "carrier": "t.carrier({0})",
    "is_kind": "({1} in KINDS[{0}])",
    "pips": "pips({0})",
    "has_symbol": "has_symbol({0}, {1})",
    "zone_name": "ZONES[{0}].name",
    "is_ordered": "ZONES[{0}].ordered",
    "keeper": "(ZONES[{0}].seat or {1})",
    "present": "({0} or gap({c}))",
    "not": "(not {0})",
    "if": "({1} if {0} else {2})",
    "otherwise": "otherwise(lambda: {0}, lambda: {1})",
    "is": "({0} == {1})",
    "lt": "({0} < {1})",
    "le": "({0} <= {1})",
    "gt": "({0} > {1})",
    "ge": "({0} >= {1})",
    "plus": "({0} + {1})",
    "minus": "({0} - {1})",
    "times": "times({0}, {1}, {c})",
    "over": "({0} // ({1} or gap({c})))",
    "mod": "({0} % ({1} or gap({c})))",
    "abs": "abs({0})",
    "range": "span(t, {0}, {1})",
    "same_items": "(tuple({m0}) == tuple({1}))",
    "in": "({0} in {m1})",
    "filled": "(not not {0})",
    "count": "len({0})",
    "any": "any({m0})",
    "all": "all({m0})",
    "sum": "sum({m0})",
    "min": "min({m0} or gap({c}))",
    "max": "max({m0} or gap({c}))",
    "first": "({0} or gap({c}))[0]",
    "top": "({0} or gap({c}))[-1]",
    "item": "{0}[{1}]",
    "one_less": "{0} - 1",
    "rest": "{0}[1:]",
    "nth": "nth({0}, {1}, {c})",
    "position": "(place_in({m0}, {1}, {c}) + 1)",
    "from": "round_from({m0}, {1}, {c})",
    "next": "next_seat(t, {0}, {1}, {c})",
    "distinct": "distinct({m0})",
    "without": "without({m0}, {m1})",
    "sorted": "in_order(t, {0}, {c})",
    "the": "the({0}, {c})",
    "words": "WORDS({0}, {c})",
    "after": "(lambda t: {1})({0}())",
    "set": "((s := {0}) and agreed(t, s, {c}) or ({1},))[0]",
    "sole": "sole(t, {0}, {c})",
    "sensed": "(({c} in EARS and EARS[{c}](t, {0})) or {1})",  # Only `check` adds these.
    "frame": "frame(t, {c})",
    "in_sequence": "in_sequence(t, {c})",
    "abilities": "abilities(t, {c})",
    "uses": "uses(t, {0}, {1})",
    "part": "PARTS[{0}]",
    "routine_of": "PHRASES[{0}].code",
}
_BOUND = {
    "setting": "{b}",
    "ruling": "({b} or ruled(t, {c}))",
    "column": "{b}[{0}]",
    "seat_zone": "{b}[{0}]",
    "seat_variable": "t.values[{b}[{0}]]",
}


def pattern(row: Sequence[Expr]) -> str:
    """A menu's row is its one item, or else a tuple."""
    return f"v{row[0].value:d}" if len(row) == 1 else packed([each.value for each in row])


def packed(locals: Sequence[int]) -> str:
    return f"({''.join(f'v{each:d}, ' for each in locals)})"


class Python:
    def __init__(self, program: core.Program, made: plan.Plan, footprints: Footprints) -> None:
        self.program, self.plan, self.footprints = program, made, footprints
        self._constants: dict[str, int] = {}
        self._bindings: dict[tuple[str, str], int] = {}
        self.loops = Loops(self)
        self.helpers: list[str] = []
        self._helpers: dict[tuple[Expr, bool], str] = {}
        self._uses_only: dict[tuple[int, int], bool] = {}
        self._remembers, self._inlining = True, 0
        self._circular = {at for at in range(len(program.functions)) if footprints.is_circular(at)}

    def constant(self, value: object) -> str:
        if value is None or isinstance(value, bool | int):
            return repr(value)
        if (text := str(value)) not in self._constants:
            self._constants[text] = len(self.plan.constants)
            self.plan.constants.append(text)
        return f"c{self._constants[text]}"

    def binding(self, op: str, name: str) -> str:
        if (op, name) not in self._bindings:
            self._bindings[op, name] = len(self.plan.bindings)
            self.plan.bindings.append((op, name))
        return f"b{self._bindings[op, name]}"

    def held(self, value: Expr, names: Names = _NONE, *, is_item: bool = False) -> str:
        """A value that is kept. A list is copied, since it may be a zone's own."""
        if not value.type.startswith(core.LIST):
            return self.bounded(value, names)
        code = self.code(value, names)
        code = self._charged(value, code, 1) if is_item else code
        return code if value.op in ("local", "item", "rest", "seats", "from") else f"tuple({code})"

    def bounded(self, value: Expr, names: Names = _NONE) -> str:
        """A number is checked where it leaves its expression, so that none can keep doubling."""
        code = self.code(value, names)
        return f"fits({code})" if value.type == core.NUMBER and value.op in _GROWING else code

    def code(self, expression: Expr, names: Names = _NONE) -> str:
        op, args, value = expression.op, expression.args, expression.value
        if op == "constant":
            return self.constant(value)
        if op == "local":
            return names.get(value) or f"v{value:d}"
        if op in ("list", "row"):
            return f"({''.join(f'{self.held(each, names, is_item=True)}, ' for each in args)})"
        if self.is_remembered(expression):
            return self._helper(expression, names, is_remembered=True)
        if op == "filled" and (name := _name_sought(args[0])) is not None:
            among = self._charged(args[0].args[0], self.code(args[0].args[0], names), 1)
            return f"holds(t, {among}, {self.constant(name)})"
        if self.loops.suits(expression):
            return self._helper(expression, names, is_remembered=False)
        if op == "not" and args[0].op == "not":
            return self.code(args[0].args[0], names)
        if op == "call" and (inlined := self._inlined(expression, names)):
            return inlined
        if op == "from" and args[0].op == "seats":
            return f"seats_from(t.seats, {self.code(args[1], names)}, {self.constant(value)})"
        parts = [
            (self.bounded if op in ("call", "can", "range") else self.code)(e, names) for e in args
        ]
        match op:
            case "and" | "or":
                return f"({f' {op} '.join(parts)})"
            case "call":
                return f"f{value:d}(t, {', '.join(parts)})"
            case "can":
                return f"any(f{value:d}(t, {', '.join(parts)}))"
            case "text":
                return f"''.join(({''.join(f'{each}, ' for each in parts)}))"
        form = _FORMS.get(op) or _BOUND[op]
        slots = {f"m{at}": self._charged(args[at], code, 1) for at, code in enumerate(parts)}
        slots["b"] = self.binding(op, value) if op in _BOUND else ""
        return form.format(*parts, c=self.constant(value) if "{c}" in form else "", **slots)

    def _charged(self, items: Expr, code: str, weight: int) -> str:
        if items.type.count(core.LIST) > 1 and weight == 1:
            return f"charged_within(t, {code})"
        is_paid_for = items.op in ("list", "each", "range", "join", "flat") and weight == 1
        return code if is_paid_for else f"charged(t, {code}, {weight:d})"

    def _helper(self, expression: Expr, names: Names, *, is_remembered: bool) -> str:
        """A function of its own, or a table that fills itself by one."""
        free = sorted(expression.locals())
        if (key := (expression, is_remembered)) not in self._helpers:
            self._helpers[key] = name = f"g{len(self._helpers):d}"
            listed = "".join(f", v{each:d}" for each in free) or ", _" * is_remembered
            outer, self._remembers = self._remembers, self._remembers and not is_remembered
            self.helpers += under(f"def {name}(t{listed}):", self._body(expression))
            self.helpers += [f"{name} = Remembered({name})"] * is_remembered
            self._remembers = outer
        given = ", ".join(names.get(each) or f"v{each:d}" for each in free)
        name = self._helpers[key]
        return f"{name}[{given or 0}]" if is_remembered else f"{name}(t, {given})"

    def _body(self, value: Expr) -> list[str]:
        if self.loops.suits(value) and not self.is_remembered(value):
            return self.loops.lines(value)
        return [f"return {self.bounded(value)}"]

    def plain_function(self, call: Expr) -> core.Function | None:
        """What is called, unless it may come back to itself."""
        function = self.program.functions[call.value]
        assert isinstance(function, core.Function)
        return None if call.value in self._circular else function

    def _only(self, ops: Collection[str], expression: Expr) -> bool:
        """Whether it takes just these operations, counting the values that it reads."""
        for part in expression.parts():
            if part.op == "call":
                if (key := (id(ops), part.value)) not in self._uses_only:
                    function = self.plain_function(part)
                    self._uses_only[key] = function is not None and self._only(ops, function.body)
                if not self._uses_only[key]:
                    return False
            elif part.op not in ops:
                return False
        return True

    def is_total(self, expression: Expr) -> bool:
        """It cannot meet a gap or a ruling, so it does no harm to work it out early."""
        return self._only(_TOTAL, expression)

    def is_remembered(self, expression: Expr) -> bool:
        """No play changes it, and it depends on one card or seat at most."""
        if not self._remembers or expression.op not in (*_FIXED_LISTS, "call"):
            return False
        free = expression.locals()
        types = {
            each.type for each in expression.parts() if each.op == "local" and each.value in free
        }
        if len(free) > 1 or not types <= {core.CARD, core.SEAT}:
            return False
        is_long = expression.op in ("call", "each") or size_of(expression) > 5
        return is_long and self._only(_FIXED if core.CARD in types else _FIXED_LISTS, expression)

    def _inlined(self, call: Expr, names: Names) -> str:
        """A small value is spelt out, also where it is small only while no ability has a say."""
        function = self.program.functions[call.value]
        assert isinstance(function, core.Function)
        if self._inlining > 2 or any(each.op not in ("constant", "local") for each in call.args):
            return ""
        body, asked = without_abilities(function.body)
        parts = list(body.parts())
        ops = {each.op for each in parts}
        is_small = len(parts) <= (_INLINED // 2 if "call" in ops else _INLINED) and "can" not in ops
        if not is_small or (call.value in self._circular and ("call" in ops or not asked)):
            return ""
        pairs = zip(function.parameters, call.args, strict=True)
        own = {each.value: self.code(arg, names) for each, arg in pairs}
        self._inlining += 1
        code = self.bounded(body, own)
        self._inlining -= 1
        if guard := " or ".join(dict.fromkeys(self.loops.abilities(e, own)[0] for e in asked)):
            return f"(f{call.value:d}(t, {', '.join(own.values())}) if {guard} else {code})"
        return code

    def define(self, name: str, index: int, body: Iterable[str], more: str = "") -> list[str]:
        function = self.program.functions[index]
        parameters = [each.value for each in function.parameters]
        listed = "".join(f", v{each:d}" for each in parameters)
        about = "what can be done" if isinstance(function, core.Menu) else function.name
        lines = list(body)
        if about and index in self._circular:
            given = f"t, {self.constant(about)}, {index}, {packed(parameters)}"
            lines = under(f"with circle({given}):", lines)
        cost = sum(map(size_of, expressions_of(function)))
        metered = [f"t.work -= {cost:d}", "if t.work < 0: overworked()", *lines]
        return under(f"def {name}(t{listed}{more}):", metered)

    def functions(self) -> Iterator[str]:
        for index, function in enumerate(self.program.functions):
            if isinstance(function, core.Function):
                is_sum = function.body.op == "sum"
                body = [f"return {self.bounded(function.body)}"] if is_sum else None
                yield from self.define(f"f{index}", index, body or self._body(function.body))


def without_abilities(value: Expr) -> tuple[Expr, list[Expr]]:
    """A value that rules may set or add to, as it is if no card does; and the cards' lists."""

    def asked(items: Expr) -> list[Expr] | None:
        lists = items.args if items.op == "join" else (items,)
        is_all = all(each.op == "each" and each.args[0].op == "abilities" for each in lists)
        return list(lists) if is_all else None

    if value.op == "set" and (found := asked(value.args[0])):
        return value.args[1], found
    if value.op == "plus" and value.args[1].op == "sum" and (found := asked(value.args[1].args[0])):
        plain, more = without_abilities(value.args[0])
        return plain, more + found
    return value, []


def _name_sought(items: Expr) -> str | None:
    """The name, if these are the cards of one name in some list, as in `"QS" in my.hand`."""
    if items.op == "each" and (test := items.args[1]).op == "is_kind":
        card, name = test.args
        is_plain = card.op == "local" and card.value == items.value and items.args[2] == card
        return name.value if is_plain and (name.op, name.type) == ("constant", core.TEXT) else None
    return None
