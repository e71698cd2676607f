"""Compiles the small part of Python that `runtime/` is written in.

Every value is a word, and only 0 is false. `==` compares words, and `>>` takes no sign along.
Tuples and comprehensions make lists, and a string is the list of its bytes.
 `runtime/memory.py` has the names that mean more.
"""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from rulechart.events import limits
from rulechart.model.runners.native import wat
from rulechart.model.runners.native.layout import Layout
from rulechart.model.runners.native.runtime import memory
from rulechart.model.runners.native.wat import Code, after, binary, either, put, when

_OPERATORS = """Add add Sub sub Mult mul FloorDiv div_s Mod rem_s BitAnd and BitOr or BitXor xor
    LShift shl RShift shr_u Eq eq NotEq ne Lt lt_s LtE le_s Gt gt_s GtE ge_s""".split()  # noqa: SIM905
_NAMES = {getattr(ast, a): b for a, b in zip(_OPERATORS[::2], _OPERATORS[1::2], strict=True)}


@cache
def definitions() -> dict[str, ast.FunctionDef]:
    found = {}
    for file in sorted(Path(memory.__file__).parent.glob("*.py")):
        for node in ast.parse(file.read_bytes()).body if file.stem != "memory" else ():
            if isinstance(node, ast.FunctionDef):
                assert node.name not in found, node.name
                found[node.name] = node
    return found


@cache
def _assigned(function: ast.FunctionDef) -> set[str]:
    names = (each for each in ast.walk(function) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


class Runtime:
    """The run-time's functions, for one layout. Only those that are called are compiled."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self._wanted = layout, ["copied", "main"]

    def call(self, into: wat.Function, name: str, *args: Code) -> Code:
        node = definitions()[name]
        marks = [getattr(each, "id", "") for each in node.decorator_list]
        if "inline" not in marks:
            self._wanted += [name] * (name not in self._wanted)
            into.allocations += "lean" not in marks
            return wat.call(name, args)
        body, first = _Body(self, into), ""
        for parameter, value in zip(node.args.args, args, strict=True):
            if parameter.arg in _assigned(node):
                first += put(body.variable(parameter.arg), value)
            else:
                held, body.names[parameter.arg] = into.hold(value)
                first += held
        *lines, last = node.body
        body.exit = wat.new_label()
        made = body.block(lines)
        if isinstance(last, ast.Return) and last.value and f"(br {body.exit} " not in made:
            return after(first + made, body.value(last.value))
        return f"(block {body.exit} (result i32) {first}{made}{body.block([last])} (i32.const 0))"

    def do(self, into: wat.Function, name: str, *args: Code) -> str:
        return wat.dropped(self.call(into, name, *args))

    def functions(self) -> list[str]:
        written = []
        for name in self._wanted:
            node = definitions()[name]
            body = _Body(self, into := wat.Function(name, len(node.args.args)))
            body.names.update(zip((a.arg for a in node.args.args), into.parameters, strict=True))
            written.append(into.written(body.block(node.body)))
        return written


class _Body:
    def __init__(self, runtime: Runtime, into: wat.Function) -> None:
        self.runtime, self.layout, self.into = runtime, runtime.layout, into
        self.names: dict[str, Code] = {}
        self.exit = ""

    def variable(self, name: str) -> str:
        if name not in self.names:
            self.names[name] = self.into.local()
        return str(self.names[name])

    def block(self, lines: Sequence[ast.stmt]) -> str:
        return "".join(map(self._statement, lines))

    def _statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Expr(ast.Constant()):
                return ""
            case ast.Expr(ast.Call(ast.Name("gap"))):
                return self.into.gap
            case ast.Expr(ast.Call(ast.Name("raw")) as value):
                return str(self.value(value))
            case ast.Expr(value):
                return wat.dropped(self.value(value))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                return self._assign(target, self.value(value))
            case ast.AugAssign(target, op, value):
                sum = binary(_NAMES[type(op)], self.value(target), self.value(value))
                return self._assign(target, sum)
            case ast.If(test, yes, no):
                if isinstance(holds := self.value(test), int):
                    return self.block(yes if holds else no)
                return when(holds, self.block(yes), self.block(no))
            case ast.Assert(test):
                return when(wat.negated(self.value(test)), wat.HAND_BACK)
            case ast.Return(value):
                given = wat.text(self.value(value) if value else 0)
                return f"(br {self.exit} {given})" if self.exit else f"(return {given})"
            case ast.While(test, body):
                return self.into.loop(self.value(test), self.block(body))
            case ast.For(target, items, body):
                return self._loop(target, items, lambda: self.block(body))
        raise SyntaxError(ast.unparse(node))

    def _assign(self, target: ast.expr, value: Code) -> str:
        match target:
            case ast.Name(name):
                return put(self.variable(name), value)
            case ast.Attribute(ast.Name("g"), name):
                self.into.allocations += name == "heap"
                return put(str(self.value(target)), value)
            case ast.Tuple(parts):
                first = put(row := self.into.local(), value)
                pairs = (
                    (at, part) for at, part in enumerate(parts) if getattr(part, "id", "") != "_"
                )
                return first + "".join(self._assign(part, wat.item(row, at)) for at, part in pairs)
        return wat.store(*self._place(target), value)

    def _place(self, node: ast.expr) -> tuple[Code, int]:
        match node:
            case ast.Attribute(ast.Name("t" | "s"), name):
                return 0, self.layout.places[name]
            case ast.Subscript(ast.Attribute(ast.Name("t" | "s"), name), at) if (
                name in self.layout.tables
            ):
                return self.value(at), self.layout.places[name]
            case ast.Subscript(ast.Name("words"), at):
                return self.value(at), 0
            case ast.Subscript(items, at):
                return binary("add", self.value(items), self.value(at)), 1
        raise SyntaxError(ast.unparse(node))

    def _loop(self, target: ast.expr, items: ast.expr, body: Callable[[], str]) -> str:
        into, each = self.into, self.into.local()
        match items:
            case ast.Call(ast.Name("range"), ends):
                low, high = ([0, *map(self.value, ends)])[-2:]
                start = put(each, low) + put(end := into.local(), high)
                lines = self._assign(target, each) + body() + wat.add_to(each, 1)
                return start + into.loop(binary("lt_s", each, end), lines)
        listed = self.value(items)
        return into.each(listed, each, self._assign(target, each) + body())

    def _comprehension(self, loops: Sequence[ast.comprehension], body: Callable[[], str]) -> str:
        if not loops:
            return body()

        def inside() -> str:
            test = self._joined(True, loops[0].ifs) if loops[0].ifs else 1
            return when(test, self._comprehension(loops[1:], body))

        return self._loop(loops[0].target, loops[0].iter, inside)

    def _joined(self, is_and: bool, parts: Sequence[ast.expr]) -> Code:
        return wat.joined(map(self.value, parts), not is_and)

    def value(self, node: ast.expr) -> Code:
        match node:
            case ast.Name(name):
                return self.names[name] if name in self.names else int(getattr(memory, name))
            case ast.Constant(int(number)):
                return wat.wrapped(number)
            case ast.Constant(str(text)):
                return self.layout.value(text.encode())
            case ast.Attribute(ast.Name("g"), name):
                return wat.register(name)
            case ast.Attribute(ast.Name("k"), name):
                return self.layout.constant(name)
            case ast.Attribute(ast.Name("limits"), name):
                return int(getattr(limits, name))
            case ast.Subscript(ast.Attribute(ast.Name("k"), name), at):
                return self.layout.look_up(name, self.value(at))
            case ast.Attribute() | ast.Subscript():
                return wat.load(*self._place(node))
            case ast.BinOp(one, op, other) | ast.Compare(one, [op], [other]):
                return binary(_NAMES[type(op)], self.value(one), self.value(other))
            case ast.BoolOp(op, parts):
                return self._joined(isinstance(op, ast.And), parts)
            case ast.UnaryOp(ast.Not(), operand):
                return wat.negated(self.value(operand))
            case ast.UnaryOp(op, operand):
                return binary("sub", -isinstance(op, ast.Invert), self.value(operand))
            case ast.IfExp(test, yes, no):
                if isinstance(holds := self.value(test), int):
                    return self.value(yes if holds else no)
                return either(holds, self.value(yes), self.value(no))
            case ast.Tuple([]):
                return self.layout.value(())
            case ast.Tuple(items):
                return self.into.row([*map(self.value, items)])
            case ast.ListComp(each, loops):
                return self.into.gathered(
                    lambda add: self._comprehension(loops, lambda: add(self.value(each)))
                )
            case ast.Call(ast.Name(name), args):
                return self._call(name, args)
        raise SyntaxError(ast.unparse(node))

    def _call(self, name: str, nodes: Sequence[Any]) -> Code:
        if name == "any":
            done, each = wat.new_label(), nodes[0]
            found = f"(br {done} (i32.const 1))"
            lines = self._comprehension(each.generators, lambda: when(self.value(each.elt), found))
            return f"(block {done} (result i32) {lines} (i32.const 0))"
        if name == "raw":
            self.into.allocations += "call_indirect" in nodes[0].value
            return str(nodes[0].value).format(*(wat.text(self.value(n)) for n in nodes[1:]))
        if name == "address":
            at, offset = self._place(nodes[0])
            return binary("add", at, offset)
        args = [*map(self.value, nodes)]
        if name == "within":
            return binary("lt_u", *args)
        return wat.load(args[0]) if name == "len" else self.runtime.call(self.into, name, *args)
