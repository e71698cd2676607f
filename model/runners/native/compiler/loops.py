"""Expressions over lists, each as one nest of loops with no list made on the way.

Every item is visited, even once the answer is known, so a gap is met wherever Python meets one.
"""

from collections.abc import Callable
from typing import Any

from rulechart.events import limits
from rulechart.model.language import core
from rulechart.model.language.core import Expr
from rulechart.model.runners.native import wat
from rulechart.model.runners.native.compiler.expressions import Expressions, Names, is_listed
from rulechart.model.runners.native.runtime.memory import WORK
from rulechart.model.runners.native.wat import NONE, Code, add_to, after, binary, either, put, when

Sink = Callable[[Expr, Names], str]
"""Writes what is done with one item, which it is given still to be worked out."""

Step = Callable[[str, Code], Code]
"""From the answer so far and an item, the next answer."""

LONG = WORK // limits.LIST
"""The work of an item of a list that can grow: one that is too long is then too much work."""
_WALKED = ("each", "join", "flat", "range", "piles", "abilities", "list")
_COPIED = 2_000
"""A loop's body is written out again only if it has fewer letters than this."""


def _given(code: Code, type: str) -> Expr:
    return Expr("code", type, value=code)


class Loops(Expressions):
    def walk(self, items: Expr, names: Names, sink: Sink, *, in_order: bool = True) -> str:
        """Statements that hand each of the items to the sink."""
        op, args = items.op, items.args
        if op == "each":
            return self.walk(args[0], names, self._picking(items, names, sink), in_order=in_order)
        if op == "flat":

            def inner(each: Expr, own: Names) -> str:
                return self.walk(each, own, self._growing(sink), in_order=in_order)

            return self.walk(args[0], names, inner, in_order=in_order)
        if op == "piles":
            return self.walk(
                args[0], names, lambda z, own: sink(Expr("pile", core.CARDS, (z,)), own)
            )
        if op == "call" and self._is_walked(items) and (value := self.unit.small(items.value)):
            first, own = self.given(items, names)
            return first + self.walk(value, own, sink, in_order=in_order)
        if op == "if" and isinstance(holds := self.value(args[0], names), int):
            return self.walk(args[2 - holds], names, sink, in_order=in_order)
        if op == "if" and args[2].op == "list" and not args[2].args:
            return when(holds, self.walk(args[1], names, sink, in_order=in_order))
        if op in ("join", "list") and len(args) < 2:
            if op == "list":
                return "".join(sink(each, names) for each in args)
            return "".join(self.walk(each, names, sink, in_order=in_order) for each in args)
        each, type = self.into.local(), items.type.removeprefix(core.LIST)
        self.sure.update([each] * _has_sure_items(items))
        body, cost = self.charged(lambda: sink(_given(each, type), {}))
        if op == "range":
            low, high = (self.value(end, names) for end in args)
            start = put(each, low) + put(end := self.into.local(), high)
            step = self.do("spend", cost + LONG) + body + add_to(each, 1)
            return start + self.into.loop(binary("le_s", each, end), step)
        if op == "abilities" and not in_order:
            return self._holders(items.value, each, body, cost)

        def again(item: Expr, own: Names) -> str:
            self.cost += cost
            return put(each, self.value(item, own)) + body

        if op == "join" and len(body) < _COPIED and not is_listed(type):
            parts = (self.walk(e, names, self._growing(again), in_order=in_order) for e in args)
            return "".join(parts)
        first, listed = self.into.hold(self.value(items, names))
        if cost > 2**31 // limits.LIST:
            raise wat.Unsupported("a loop whose work could overflow")
        charge = self.do("spend", binary("mul", wat.load(listed), cost + 1))
        return first + charge + self.into.each(listed, each, body)

    def _is_walked(self, items: Expr) -> bool:
        if items.op == "call":
            body = None if self.unit.fixed(items.value) else self.unit.small(items.value)
            return body is not None and self._is_walked(body)
        return items.op in _WALKED or (items.op == "if" and self._is_walked(items.args[1]))

    def _growing(self, sink: Sink) -> Sink:
        def charged(item: Expr, names: Names) -> str:
            self.cost += LONG
            return sink(item, names)

        return charged

    def _picking(self, each: Expr, names: Names, sink: Sink) -> Sink:
        _, test, result = each.args

        def pick(item: Expr, own: Names) -> str:
            first, code = self.into.hold(self.value(item, own))
            inner = {**names, each.value: code}
            self.cost += self.unit.size(test) + self.unit.size(result)
            passes = self.value(test, inner)
            if passes == 0:
                return first
            lines = sink(result, inner)
            if isinstance(lines, wat.Tallying) and passes != 1:
                held, flag = self.into.hold(passes)
                return first + held + lines.by(flag)
            return first + when(passes, lines) if first else when(passes, lines)

        return pick

    def _holders(self, phrase: int, each: str, body: str, cost: int) -> str:
        """The abilities that are acting, in the order of their cards' numbers."""
        kit, made, into = self.k.kit, self.k.plan, self.into
        holders = [
            (card, [(card, seat, part) for seat in (None, *kit.seats)])
            for card, parts in kit.holders.get(phrase, {}).items()
            for part in parts
        ]
        if not holders:
            return ""
        anywhere = made.phrases[phrase].anywhere
        zones = {key: anywhere or z.name in made.ability_zones for key, z in kit.zones.items()}
        acting = self.layout.table(f"acting {anywhere}", zones)
        self.cost += (self.k.room + self.k.zone_count) // 4 + len(holders) * cost
        holder, card = into.local(), into.local()
        acts = wat.load(wat.load(card, self.layout.places["zone"]), acting)
        found = put(each, self.run("ability_of", card, wat.item(holder, 1))) + body
        lines = put(card, wat.item(holder, 0)) + when(acts, found)
        return into.each(self.layout.value(holders), holder, lines)

    def _each(self, items: Expr, names: Names, *, in_order: bool = True) -> Code:
        def fill(add: Callable[[Code], str]) -> str:
            def sink(each: Expr, own: Names) -> str:
                return add(self.weighed(each, self.held(each, own)))

            if items.op == "join":
                growing = self._growing(sink)
                return "".join(self.walk(e, names, growing, in_order=in_order) for e in items.args)
            return self.walk(items, names, sink, in_order=in_order)

        return self.into.gathered(fill)

    _join = _flat = _range = _piles = _each

    def _abilities(self, items: Expr, names: Names) -> Code:
        return self.run("as_they_lie", self._each(items, names, in_order=False))

    def _fold(self, whole: Expr, items: Expr, names: Names, start: int, step: Step | None) -> Code:
        """With no `step`, the items are counted."""
        answer = self.into.local()

        def sink(each: Expr, own: Names) -> str:
            first, code = self.into.hold(self.weighed(each, self.value(each, own)))
            if step is None:
                return first + add_to(answer, 1) if first else wat.Tallying.of("", answer)
            return first + put(answer, step(answer, code))

        def write() -> Code:
            lines = self.walk(items, names, sink, in_order=False)
            return after(put(answer, start) + lines, answer) if lines else start

        return self.tidily(whole, write)

    def _count(self, whole: Expr, names: Names) -> Code:
        (items,) = whole.args
        if self._is_walked(items):
            return self._fold(whole, items, names, 0, None)
        return self.tidily(whole, lambda: wat.load(self.value(items, names)))

    def _filled(self, whole: Expr, names: Names) -> Code:
        return binary("ne", self._count(whole, names), 0)

    def _any(self, whole: Expr, names: Names) -> Code:
        start, op = (0, "or") if whole.op == "any" else (1, "and")
        return self._fold(whole, whole.args[0], names, start, lambda a, b: binary(op, a, b))

    _all = _any

    def _sum(self, whole: Expr, names: Names) -> Code:
        return self._fold(whole, whole.args[0], names, 0, lambda a, b: self.run("op_plus", a, b))

    def _max(self, whole: Expr, names: Names) -> Code:
        start, beats = (wat.LISTS, "gt_s") if whole.op == "max" else (NONE, "lt_s")

        def step(best: str, each: Code) -> Code:
            return f"(select {wat.text(each)} {best} {binary(beats, each, best)})"

        first, best = self.into.hold(self._fold(whole, whole.args[0], names, start, step))
        return after(first + when(binary("eq", best, start), self.into.gap), best)

    _min = _max

    def _in(self, whole: Expr, names: Names) -> Code:
        first, sought = self.into.hold(self.value(whole.args[0], names))

        def step(found: str, each: Code) -> Code:
            if is_listed(whole.args[0].type):
                return binary("add", found, self.run("same", sought, each))
            return binary("add", found, binary("eq", sought, each))

        items = whole.args[1]
        body = self.unit.small(items.value) if items.op == "call" else None
        if body is not None and body.op == "without" and not self.unit.fixed(items.value):
            given, names = self.given(items, names)
            first, items = first + given, body
        lists = items.args if items.op == "without" else (items, core.NOTHING)
        found, taken = (self._fold(whole, each, names, 0, step) for each in lists)
        return after(first, binary("gt_s", found, taken))

    def _most(self, whole: Expr, names: Names) -> Code:
        """Also `the`, for which all items are as good."""
        best, count, found = (self.into.local() for _ in range(3))

        def sink(each: Expr, own: Names) -> str:
            if whole.op == "the":
                return put(found, self.held(each, own)) + add_to(count, 1)
            score, key = self.into.local(), self.value(each.args[0], own)
            first = put(score, key if whole.op == "most" else binary("sub", 0, key))
            held, item = self.into.hold(self.held(each.args[1], own))
            better = put(best, score) + put(found, item) + put(count, 0)
            tied = add_to(count, binary("eq", score, best))
            return first + held + when(binary("gt_s", score, best), better) + tied

        def write() -> Code:
            lines = put(best, wat.LISTS) + put(count, 0) + self.walk(whole.args[0], names, sink)
            return after(lines + when(binary("ne", count, 1), self.into.gap), found)

        return self.tidily(whole, write)

    _least = _the = _most

    def _sorted(self, whole: Expr, names: Names) -> Code:
        def rank(key: Code) -> Any:
            if whole.value in (core.NAME, core.TEXT):
                return self.layout.look_up("alphabet", key)
            return key if whole.value == core.NUMBER else self.run(f"rank_of_{whole.value}", key)

        def fill(add: Callable[[Code], str]) -> str:
            def sink(pair: Expr, own: Names) -> str:
                key, each = pair.args
                return add(rank(self.value(key, own))) + add(self.held(each, own))

            return self.walk(whole.args[0], names, sink)

        return self.run("in_order", self.into.gathered(fill))

    def _set(self, whole: Expr, names: Names) -> Code:
        def write() -> Code:
            first, sets = self.into.hold(self._each(whole.args[0], names, in_order=False))
            plain = self.value(whole.args[1], names)
            if isinstance(sets, int):
                return plain
            return after(first, either(wat.load(sets), self.run("agreed", sets), plain))

        return self.tidily(whole, write)


def _has_sure_items(items: Expr) -> bool:
    return items.op in ("pile", "load", "cards", "seats") or (
        items.op == "join" and all(map(_has_sure_items, items.args))
    )
