"""The core's expressions, functions and menus as Python.

No word of a rulebook is ever written into the source. A local is `v1`, a function `f1`, and any
text `c1`; whatever depends on the rules in force, such as a setting, is `b1`.
"""

from collections.abc import Iterator, Mapping, Sequence

from rulechart.events import limits
from rulechart.model.language import core, plan
from rulechart.model.language.chart.footprints import Footprints, expressions_of
from rulechart.model.language.core import Expr

Names = Mapping[int, str]
"""The code that stands for a local, where a value is spelt out in place of a call."""

_GROWING = ("plus", "minus", "sum", "if", "otherwise", "set", "abs", "over", "after")
_FIXED = """each cards constant local setting column is_kind is and or not lt le gt ge plus minus if
    list in""".split()  # noqa: SIM905
_UNMETERED = limits.WORK // limits.RULEBOOK_CARDS // 4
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
    "flat": "joined(t, {m0})",
    "sorted": "in_order(t, {0}, {c})",
    "the": "the({0}, {c})",
    "most": "best(1, {0}, {c})",
    "least": "best(-1, {0}, {c})",
    "words": "words({0}, {c})",
    "after": "(lambda t: {1})({0}())",
    "set": "(agreed(t, {0}, {c}) or ({1},))[0]",
    "sole": "sole(t, {0}, {c})",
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


def size_of(expression: Expr) -> int:
    return sum(1 for _ in expression.parts())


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
        if op == "each":
            return self._each(expression, names)
        if op == "filled" and (name := _name_sought(args[0])) is not None:
            among = self._charged(args[0].args[0], self.code(args[0].args[0], names), 1)
            return f"holds(t, {among}, {self.constant(name)})"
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
            case "join":
                return f"joined(t, ({''.join(f'{each}, ' for each in parts)}))"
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

    def _each(self, expression: Expr, names: Names) -> str:
        source, test, result = expression.args
        items = self._charged(source, self.code(source, names), size_of(test) + size_of(result))
        where = "" if test == core.YES else f" if {self.code(test, names)}"
        each = self.held(result, names, is_item=True)
        code = f"[{each} for v{expression.value:d} in {items}{where}]"
        if not expression.locals() and all(each.op in _FIXED for each in expression.parts()):
            kept = self.binding("fixed", code)
            return f"({kept} or once(t, {kept}, lambda: {code}))[0]"
        return code

    def _inlined(self, call: Expr, names: Names) -> str:
        function = self.program.functions[call.value]
        assert isinstance(function, core.Function)
        parts = list(function.body.parts())
        is_of_a_card = [each.type for each in function.parameters] == [core.SEAT, core.CARD]
        is_of_a_card &= function.parameters[0].value not in function.body.locals()
        if is_of_a_card and all(p.op in (*_FIXED, "present") and p.op != "each" for p in parts):
            # It is as good as a column of the sheet.
            return f"{self.binding('by_card', str(call.value))}[{self.code(call.args[1], names)}]"
        is_small = len(parts) <= _INLINED and all(each.op not in ("call", "can") for each in parts)
        if not is_small or any(each.op not in ("constant", "local") for each in call.args):
            return ""
        pairs = zip(function.parameters, call.args, strict=True)
        return self.bounded(
            function.body, {each.value: self.code(arg, names) for each, arg in pairs}
        )

    def functions(self) -> Iterator[str]:
        for index, function in enumerate(self.program.functions):
            parameters = [each.value for each in function.parameters]
            listed = "".join(f", v{each:d}" for each in parameters)
            cost = sum(map(size_of, expressions_of(function)))
            if isinstance(function, core.Menu):
                yield f"def f{index}(t{listed}, why=None):"
                name, body = "what can be done", list(self._menu(function))
            else:
                yield f"def f{index}(t{listed}):"
                name, body = function.name, [f"return {self.bounded(function.body)}"]
            yield f" t.work -= {cost:d}"
            yield " if t.work < 0: overworked()"
            if name and index in self._circular:
                yield f" with circle(t, {self.constant(name)}, {index}, {packed(parameters)}):"
                body = [f" {line}" for line in body]
            yield from (f" {line}" for line in body)

    def _menu(self, menu: core.Menu) -> Iterator[str]:
        """`why` is told each row that a rule takes away. Only a refusal asks for that."""
        for at, offer in enumerate(menu.offers):
            rows, row, own = f"r{at}", pattern(offer.row), {each.value for each in offer.row}
            yield f"{rows} = {self._rows(offer)}"
            for ban in offer.bans:
                first, test = _split(ban.test, "and", own)
                yield f"if {rows} and {self.code(first)}:"
                yield f" kept = {self._kept(rows, row, core.negated(test))}"
                yield f" if why is not None: why.append(({at}, {self._bar(ban, rows, row)}))"
                yield f" {rows} = kept"
            if offer.needs:
                yield "needs = []"
            for need in offer.needs:
                first, test = _split(need.test, "or", own)
                yield f"if {rows} and not {self.code(first)}:"
                yield f" kept = {self._kept(rows, row, test)}"
                yield " if kept:"
                if need.excuse != core.NO:
                    yield f"  kept = {self._kept(rows, row, core.any_of(test, need.excuse))}"
                yield f"  needs.append(({self.constant(need.rule)}, None, kept))"
                yield f"  if why is not None: why.append(({at}, {self._bar(need, rows, row)}))"
            if offer.needs:
                yield f"if needs: {rows} = needed(t, needs) if needs[1:] else needs[0][2]"
        yield f"return ({''.join(f'r{at}, ' for at in range(len(menu.offers)))})"

    def quick_menu(self, menu: core.Menu, given: Sequence[str]) -> list[str]:
        """The lines that return a menu's names, if it is of one card from one zone, as most are.

        They fall through where it takes more: with no move, or two needs that can both be met.
        """
        offer, bars = menu.offers[0], [*menu.offers[0].bans, *menu.offers[0].needs]
        is_quick = len(menu.offers) == len(offer.row) == 1 and offer.sources[0][0].op == "pile"
        is_quick &= all(test == core.YES for _, test in offer.sources)
        is_quick &= all(bar.excuse == core.NO for bar in bars)
        if not is_quick or sum(size_of(bar.test) for bar in bars) > _UNMETERED:
            return []
        names = {each.value: code for each, code in zip(menu.parameters, given, strict=True)}
        card, own = pattern(offer.row), {offer.row[0].value}
        lines = [f"rows, met = {self.code(offer.sources[0][0], names)}, None"]
        for at, bar in enumerate(bars):
            is_ban = at < len(offer.bans)
            first, test = _split(bar.test, "and" if is_ban else "or", own)
            lines += [f"if rows and {'' if is_ban else 'not '}{self.code(first, names)}:"]
            if test.op == "is" and not test.args[1].locals() & own:
                lines += [f" same = {self.code(test.args[1], names)}"]
                test = Expr("is", core.FLAG, (test.args[0], Expr("local", "", value=0)))
            keeps = self.code(core.negated(test) if is_ban else test, names | {0: "same"})
            lines += [" kept = []", f" for {card} in rows:", f"  if {keeps}: kept.append({card})"]
            lines += [" rows = kept" if is_ban else " if kept: met = kept if met is None else ()"]
        named = self.binding("move_name", offer.move)
        lines += ["if met is not None: rows = met", "options = []"]
        return [
            *lines,
            f"for card in rows: options.append({named}[card])",
            "if rows: return options",
        ]

    def _rows(self, offer: core.Offer) -> str:
        if len(offer.sources) == 1 and offer.sources[0][1] == core.YES:
            return self.code(offer.sources[0][0])
        loops = "".join(
            f" for v{local.value:d} in charged(t, {self.code(source)}, {size_of(test) + 20:d})"
            + (f" if {self.code(test)}" if test != core.YES else "")
            for local, (source, test) in zip(offer.row, offer.sources, strict=True)
        )
        return f"[{pattern(offer.row)}{loops}]"

    def _kept(self, rows: str, row: str, test: Expr) -> str:
        return f"[{row} for {row} in charged(t, {rows}, {size_of(test):d}) if {self.code(test)}]"

    def _bar(self, bar: core.Bar, rows: str, row: str) -> str:
        because = f"lambda row: [{self.code(bar.because)} for {row} in (row,)][0]"
        return f"{self.constant(bar.rule)}, {rows}, kept, {because}"


def _name_sought(items: Expr) -> str | None:
    """The name, if these are the cards of one name in some list, as in `"QS" in my.hand`."""
    if items.op == "each" and (test := items.args[1]).op == "is_kind":
        card, name = test.args
        is_plain = card.op == "local" and card.value == items.value and items.args[2] == card
        return name.value if is_plain and (name.op, name.type) == ("constant", core.TEXT) else None
    return None


def _split(test: Expr, op: str, own: set[int]) -> tuple[Expr, Expr]:
    """The leading parts of a test that are the same for every row, and the rest."""
    parts, join = (test.args if test.op == op else (test,)), {"and": core.all_of, "or": core.any_of}
    at = next((at for at, part in enumerate(parts) if part.locals() & own), len(parts))
    return join[op](*parts[:at]), join[op](*parts[at:])
