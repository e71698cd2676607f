"""WebAssembly as text. Every value is a 32-bit word, and whatever is constant is folded.

A number stands for itself. A name, such as a card or a seat, is `NONE` plus its number. A list is
`LISTS` plus the address of its length, which its items follow. An address counts words, so the
shift that turns it into bytes also drops those two marks.
"""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import TypeAlias

Code: TypeAlias = int | str
"""A constant, or the text that works a value out."""

NONE, LISTS = 1 << 30, -(1 << 31)
EMPTY = LISTS
"""A list with no items: the first word of memory is always 0."""
HAND_BACK = "(unreachable)"
_LABELS = count()
_HEAVY = re.compile(r"\((?:if|block|loop|call|i32.div|i32.rem)")


class Unsupported(Exception):
    """Python must play these rules."""


def wrapped(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "eq": operator.eq,
    "ne": operator.ne,
    "lt_s": operator.lt,
    "le_s": operator.le,
    "gt_s": operator.gt,
    "ge_s": operator.ge,
    "lt_u": lambda one, other: one % 2**32 < other % 2**32,
    "shl": lambda one, other: one << other % 32,
    "shr_u": lambda one, other: one % 2**32 >> other % 32,
}


def text(code: Code) -> str:
    return code if isinstance(code, str) else f"(i32.const {code:d})"


def binary(name: str, one: Code, other: Code) -> Code:
    if isinstance(one, int) and isinstance(other, int) and name in _FOLDS:
        return wrapped(_FOLDS[name](one, other))
    if other == 0 and name in ("add", "sub", "or"):
        return one
    return f"(i32.{name} {text(one)} {text(other)})"


class Test(str):
    """A flag that can also be written as jumps, which spares the machine from ever holding it.

    `jump(label, wanted)` goes to the label if the flag is as wanted, and otherwise carries on.
    """

    jump: Callable[[str, bool], str]

    @classmethod
    def of(cls, code: str, jump: Callable[[str, bool], str]) -> "Test":
        (test := cls(code)).jump = jump
        return test


class Tallying(str):
    """Statements that end by adding one to a local. Under a test they can add the flag instead.

    That spares a branch which the processor could not foresee. `before` must do no harm.
    """

    by: Callable[[Code], str]

    @classmethod
    def of(cls, before: str, local: str, then: str = "") -> "Tallying":
        made = cls(before + add_to(local, 1) + then)
        made.by = lambda flag: before + add_to(local, flag) + then
        return made


def is_light(code: Code) -> bool:
    """It only reads, and so little that a branch round it would cost more."""
    return len(text(code)) < 400 and not _HEAVY.search(text(code))


def _jump(test: Code, label: str, wanted: bool) -> str:
    if isinstance(test, Test):
        return test.jump(label, wanted)
    return f"(br_if {label} {text(test if wanted else negated(test))})"


def negated(test: Code) -> Code:
    if isinstance(test, Test):
        return Test.of(f"(i32.eqz {test})", lambda label, wanted: _jump(test, label, not wanted))
    return int(not test) if isinstance(test, int) else f"(i32.eqz {test})"


def joined(given: Iterable[Code], final: bool) -> Code:
    """`or` if `final`, and otherwise `and`. The value is that of the last part, or `final`."""
    parts: list[Code] = []
    for each in given:
        if isinstance(each, str) or bool(each) == final:
            parts.append(each)
            if isinstance(each, int):
                break
    if len(parts) < 2:
        return parts[0] if parts else int(not final)

    def jump(label: str, wanted: bool) -> str:
        if wanted == final:
            return "".join(_jump(each, label, final) for each in parts)
        past = new_label()
        first = "".join(_jump(each, past, final) for each in parts[:-1])
        return f"(block {past} {first} {_jump(parts[-1], label, wanted)})"

    done, early = new_label(), new_label()
    first = "".join(_jump(each, early, final) for each in parts[:-1])
    last = f"(block {early} {first} (br {done} {text(parts[-1])}))"
    return Test.of(f"(block {done} (result i32) {last} {text(int(final))})", jump)


def new_label() -> str:
    return f"${next(_LABELS)}"


def _address(at: Code, offset: int) -> str:
    if isinstance(at, int):
        return f"(i32.const {(at + offset) % NONE * 4})"
    return f"offset={offset % NONE * 4} (i32.shl {at} (i32.const 2))"


def load(at: Code, offset: int = 0) -> str:
    return f"(i32.load {_address(at, offset)})"


def store(at: Code, offset: int, value: Code) -> str:
    return f"(i32.store {_address(at, offset)} {text(value)})"


def item(items: Code, at: Code) -> str:
    if isinstance(items, int):
        return load(at, items + 1)
    return load(items, at + 1) if isinstance(at, int) else load(binary("add", items, at), 1)


def put(variable: str, value: Code) -> str:
    """`variable` is the code that reads it."""
    return f"{variable[:-1].replace('.get', '.set')} {text(value)})"


def add_to(variable: str, value: Code) -> str:
    return put(variable, binary("add", variable, value))


def when(test: Code, yes: str, no: str = "") -> str:
    if isinstance(test, int):
        return yes if test else no
    if isinstance(test, Test):
        past, other = new_label(), new_label()
        return f"(block {past} (block {other} {_jump(test, other, False)} {yes} (br {past})) {no})"
    return f"(if {test} (then {yes}){f' (else {no})' if no else ''})"


def either(test: Code, yes: Code, no: Code) -> Code:
    if isinstance(test, int):
        return yes if test else no
    if isinstance(test, Test):
        past = new_label()
        return f"(block {past} (result i32) {when(test, f'(br {past} {text(yes)})')} {text(no)})"
    return f"(if (result i32) {test} (then {text(yes)}) (else {text(no)}))"


def after(statements: str, value: Code) -> Code:
    code = f"(block (result i32) {statements} {text(value)})" if statements else value
    if statements and isinstance(value, Test):
        return Test.of(str(code), lambda label, wanted: statements + _jump(value, label, wanted))
    return code


def dropped(value: Code) -> str:
    return "" if isinstance(value, int) else f"(drop {value})"


def call(name: str, args: Sequence[Code]) -> str:
    return f"(call ${name} {' '.join(map(text, args))})"


def register(name: str) -> str:
    return f"(global.get ${name})"


HEAP, STACK = register("heap"), register("stack")


class Function:
    """One that is being written. `gap` is what it does, just here, where the rules have no answer.

    `allocations` goes up with each piece of code that may use the heap or the stack.
    """

    def __init__(self, name: str, arity: int) -> None:
        self.name, self.parameters = name, [f"(local.get {at})" for at in range(arity)]
        self.gap, self.allocations = HAND_BACK, 0
        self._locals = arity

    def local(self) -> str:
        self._locals += 1
        return f"(local.get {self._locals - 1})"

    def hold(self, value: Code) -> tuple[str, Code]:
        """A statement, and then the value in a form that can be read again and again."""
        if isinstance(value, int) or value.startswith("(local.get"):
            return "", value
        return put(local := self.local(), value), local

    def loop(self, test: Code, body: str) -> str:
        again = new_label()
        return f"(loop {again} {when(test, f'{body} (br {again})')})"

    def each(self, items: Code, each: str, body: str) -> str:
        """With each item of a list in the local `each`."""
        at, end = self.local(), self.local()
        start = put(at, binary("shl", items, 2))
        start += put(end, binary("add", at, binary("shl", f"(i32.load {at})", 2)))
        step = add_to(at, 4) + put(each, f"(i32.load {at})")
        return start + self.loop(binary("ne", at, end), step + body)

    def row(self, items: Sequence[Code]) -> Code:
        self.allocations += 1
        held, made = [self.hold(each) for each in items], self.local()
        lines = [first for first, _ in held] + [put(made, HEAP), store(made, 0, len(items))]
        lines += [store(made, at, value) for at, (_, value) in enumerate(held, 1)]
        return after("".join(lines) + put(HEAP, binary("add", made, len(items) + 1)), made)

    def gathered(self, fill: Callable[[Callable[[Code], str]], str]) -> Code:
        """A new list. `fill` is given a function that makes the code to add an item.

        The list grows on the heap itself, unless the code that fills it needs the heap too.
        """
        start, at, before = self.local(), self.local(), self.allocations
        top = f"(;{at[11:-1]};)"

        def add(value: Code) -> str:
            lines = Tallying.of(store(at, 1, value), at, top)
            return lines if is_light(value) else f"{lines} "

        lines = fill(add)
        if not lines:
            return EMPTY
        is_alone, self.allocations = self.allocations == before, self.allocations + 1
        base = HEAP if is_alone else STACK
        moved = put(base, binary("add", at, 1))
        lines = lines if is_alone else moved + lines.replace(top, moved)
        lines = (
            put(start, base) + put(at, start) + lines + store(start, 0, binary("sub", at, start))
        )
        if is_alone:
            return after(lines + moved, start)
        return after(lines + put(STACK, start), either(load(start), call("copied", [start]), EMPTY))

    def written(self, body: str) -> str:
        """It gives 0 if it runs off its end."""
        arity = len(self.parameters)
        heading = f"(param{' i32' * arity}) (result i32) (local{' i32' * (self._locals - arity)})"
        heading += "(local $wide i64) (local $four v128)"
        return f"(func ${self.name} {heading} {body} (i32.const 0))"
