"""An expression over lists as one nest of `for` loops, with no list made on the way.

Every item is still visited, even once the answer is known, so a gap is met where it always is.
"""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events import limits
from rulechart.model.language import core
from rulechart.model.language.core import Expr

Names = Mapping[int, str]
"""The code that stands for a local, where it is not its own variable."""

_DEEPEST, _LARGEST = 5, 80
_FOLDS = {
    "count": ("0", "r += 1", "r += len({})"),
    "filled": ("False", "r = True", "if {}: r = True"),
    "sum": ("0", "r += {}", ""),
    "any": ("False", "if {}: r = True", ""),
    "all": ("True", "if not {}: r = False", ""),
}
"""The answer for no items, what one item does to it, and what a whole list does."""


class Coder(Protocol):
    def code(self, expression: Expr, names: Names) -> str: ...
    def held(self, value: Expr, names: Names, *, is_item: bool) -> str: ...
    def constant(self, value: object) -> str: ...
    def binding(self, op: str, name: str) -> str: ...
    def plain_function(self, call: Expr) -> core.Function | None: ...
    def is_remembered(self, expression: Expr) -> bool: ...


class Sink(Struct, frozen=True):
    """What is done with each item, given its code. `weight` is the work that this takes."""

    one: Callable[[str], list[str]]
    weight: int = 1
    whole: Callable[[str], list[str]] | None = None
    copies: int = 1
    """How many times its lines are being written out."""
    first: tuple[str, ...] = ()
    """Lines that come before the first item of a list."""


def size_of(expression: Expr) -> int:
    return sum(1 for _ in expression.parts())


def under(heading: str, lines: list[str]) -> list[str]:
    return [heading, *(f" {line}" for line in lines or ["pass"])]


def charge(items: str, weight: int) -> list[str]:
    return [f"t.work -= len({items}) * {weight:d}", "if t.work < 0: overworked()"]


class Loops:
    def __init__(self, coder: Coder) -> None:
        self.coder, self._numbers = coder, count()

    def suits(self, expression: Expr) -> bool:
        if expression.op in _FOLDS:
            return self._is_walked(expression.args[0])
        return expression.op in ("each", "join", "flat", "most", "least")

    def lines(self, expression: Expr) -> list[str]:
        """The body of a function that returns it."""
        if expression.op in _FOLDS:
            start, one, whole = _FOLDS[expression.op]
            sink = Sink(
                lambda item: [one.format(item)] if "{}" in one else [*_read(item), one],
                whole=(lambda items: [whole.format(items)]) if whole else None,
            )
            return [f"r = {start}", *self.over(expression.args[0], {}, sink), "return r"]
        if expression.op in ("most", "least"):
            sign, why = "<>"[expression.op == "most"], self.coder.constant(expression.value)
            rivals = [f"if not r or key {sign} best: best, r = key, [item]"]
            rivals += ["elif key == best: r.append(item)"]
            sink = Sink(lambda pair: [f"key, item = {pair}", *rivals], 5)
            end = f"return r[0] if len(r) == 1 else the(r, {why})"
            return ["r = []", *self.over(expression.args[0], {}, sink), end]
        sink = Sink(
            lambda item: [f"r.append({item})"],
            whole=lambda items: [f"r += (s := {items})", *charge("s", 1)],
        )
        grows = expression.op != "each" or self._is_walked(expression.args[0])
        ending = [f"if len(r) > {limits.LIST:d}: too_long()"] * grows
        return ["r = []", *self.over(expression, {}, sink), *ending, "return r"]

    def fresh(self) -> str:
        return f"u{next(self._numbers):d}"

    def _is_walked(self, items: Expr) -> bool:
        if self.coder.is_remembered(items):
            return False
        if items.op == "call":
            function = self.coder.plain_function(items)
            is_small = function is not None and size_of(function.body) <= _LARGEST
            return function is not None and is_small and self._is_walked(function.body)
        if items.op == "if":
            return any(map(self._is_walked, items.args[1:]))
        return items.op in ("each", "join", "flat")

    def over(self, items: Expr, names: Names, sink: Sink, depth: int = 0) -> list[str]:
        """Lines that hand each of the items to the sink."""
        coder, op, args = self.coder, items.op, items.args
        ways = len(args) if op in ("join", "list") else 1 + (op == "if")
        if depth > _DEEPEST or sink.copies * ways > max(4, ways * (depth == 0)):
            return self._loop(coder.code(items, names), sink)
        sink = replace(sink, copies=sink.copies * max(ways, 1))
        if op == "list":
            return [n for each in args for n in sink.one(coder.held(each, names, is_item=True))]
        if not self._is_walked(items):
            return self._loop(coder.code(items, names), sink)
        if op == "join":
            return [line for each in args for line in self.over(each, names, sink, depth + 1)]
        if op == "if":
            yes, no = (self.over(each, names, sink, depth + 1) for each in args[1:])
            return under(f"if {coder.code(args[0], names)}:", yes) + under("else:", no) * bool(no)
        call = args[0] if op == "flat" and self._is_walked(args[0]) else items
        if call.op == "call":
            function, own, lines = coder.plain_function(call), {}, []
            assert function is not None
            for each, arg in zip(function.parameters, call.args, strict=True):
                own[each.value], given = self.named(coder.held(arg, names, is_item=False))
                lines += given
            body = function.body if call is items else replace(items, args=(function.body,))
            return lines + self.over(body, own, sink, depth)
        if op == "each":
            return self._each(items, names, sink, depth, is_flat=False)
        if args[0].op == "each" and self._is_walked(args[0]):
            return self._each(args[0], names, sink, depth, is_flat=True)
        if args[0].op == "piles":
            zones = Sink(lambda zone: self._loop(f"t.piles[{zone}]", sink), 2, None, sink.copies)
            return self.over(args[0].args[0], names, zones, depth + 1)
        lists = Sink(lambda each: self._loop(each, sink), 2, None, sink.copies)
        return self.over(args[0], names, lists, depth + 1)

    def _each(
        self, each: Expr, names: Names, sink: Sink, depth: int, *, is_flat: bool
    ) -> list[str]:
        source, test, result = each.args
        weight, first = size_of(test) + size_of(result) + sink.weight, tuple[str, ...]()
        is_one_loop = source.op not in ("list", "abilities") and not self._is_walked(source)
        if is_one_loop and test.op == "is" and each.value not in test.args[1].locals():
            # What every item is compared with is worked out once.
            names = {**names, (key := -next(self._numbers) - 1): self.fresh()}
            first = (f"{names[key]} = {self.coder.code(test.args[1], names)}",)
            test = replace(test, args=(test.args[0], Expr("local", "", value=key)))

        def one(item: str) -> list[str]:
            name, lines = self.named(item)
            inner = {**names, each.value: name}
            if is_flat:
                body = self.over(result, inner, replace(sink, copies=sink.copies * 2), depth + 2)
            else:
                body = sink.one(self.coder.held(result, inner, is_item=True))
            if test != core.YES:
                body = under(f"if {self.coder.code(test, inner)}:", body)
            return lines + body

        if source.op == "abilities":
            guard, found = self.abilities(each, names)
            return under(f"if {guard}:", self._loop(found, Sink(one, weight)))
        return self.over(source, names, Sink(one, weight, None, sink.copies, first), depth + 1)

    def abilities(self, each: Expr, names: Names) -> tuple[str, str]:
        """A quick test of whether any can pass, and those that can: often one card's or seat's."""
        source, test, _ = each.args
        holders = self.coder.binding("holders", str(source.value))
        first = test.args[0] if test.op == "and" else test
        for own, other in (first.args, first.args[::-1]) if first.op == "is" else ():
            if own.op == "item" and (own.args[0].op, own.args[0].value) == ("local", each.value):
                if other.op != "local" or other.value == each.value or own.args[1].value > 1:
                    continue
                whose = self.coder.code(other, names)
                if own.args[1].value == 0:
                    return f"{whose} in {holders}", f"card_abilities(t, {source.value:d}, {whose})"
                return holders, f"abilities(t, {source.value:d}, {whose})"
        return holders, f"abilities(t, {source.value:d})"

    def named(self, item: str) -> tuple[str, list[str]]:
        """A variable that holds the item, and the line that sets it if one is needed."""
        return (item, []) if item.isidentifier() else (name := self.fresh(), [f"{name} = {item}"])

    def _loop(self, items: str, sink: Sink) -> list[str]:
        if sink.whole is not None:
            return sink.whole(items)
        listed, item = self.fresh(), self.fresh()
        loop = under(f"for {item} in {listed}:", sink.one(item))
        return under(f"if {listed} := {items}:", [*charge(listed, sink.weight), *sink.first, *loop])


def _read(item: str) -> list[str]:
    return [] if item.isidentifier() else [item]
