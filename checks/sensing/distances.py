"""How far a test is from coming out one way, as an expression of the core. At 0 it does."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from rulechart.model.language import core
from rulechart.model.language.core import FLAG, NUMBER, Expr, number

UNIT = 100_000
"""No one comparison is further off than this. A plain yes or no is half of it."""
NEVER = 100 * UNIT
"""The settings or the rulings stand in the way."""

_FIXED = {"constant", "setting", "ruling", "is", "not", "and", "or", "lt", "le", "gt", "ge"}
_FULL = ("list", "seats", "cards", "setting")
_OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_HALF, _ZERO = number(UNIT // 2), number(0)


def _op(op: str, *args: Expr) -> Expr:
    return Expr(op, NUMBER, args)


def _listed(items: Iterable[Expr]) -> Expr:
    return Expr("list", core.NUMBERS, tuple(items))


def total(distances: Iterable[Expr]) -> Expr:
    return _op("sum", _listed(distances))


def least(distances: Expr, most: Expr) -> Expr:
    return _op("min", Expr("join", core.NUMBERS, (distances, _listed([most]))))


def _far(gap: Expr) -> Expr:
    """A gap between numbers, squeezed under one UNIT so that no comparison drowns the others."""
    steps = _op("plus", _op("max", _listed([gap, _ZERO])), number(2))
    return _op("minus", number(UNIT), _op("over", number(2 * UNIT), steps))


def over(items: Expr, result: Expr) -> Expr:
    """The result for every item of an `each`'s source, whether or not it passes the test."""
    return Expr("each", core.LIST + result.type, (items.args[0], core.YES, result), items.value)


def substituted(expression: Expr, given: dict[int, Expr]) -> Expr:
    if expression.op == "local":
        return given.get(expression.value, expression)
    return replace(expression, args=tuple(substituted(each, given) for each in expression.args))


class Distances:
    def __init__(self, program: core.Program) -> None:
        self.program = program
        self._functions = [replace(each) for each in program.functions]

    def to(self, test: Expr, want: bool = True, depth: int = 2) -> Expr:
        """Every part is measured, also those that play would never come to read."""
        if test.op == "not":
            return self.to(test.args[0], not want, depth)
        if all(part.op in _FIXED for part in test.parts()):
            return _op("if", test, *(_ZERO, number(NEVER))[:: 1 if want else -1])
        if test.op in ("and", "or"):
            parts = [self.to(each, want, depth) for each in test.args]
            return total(parts) if (test.op == "and") == want else _op("min", _listed(parts))
        if test.op == "call" and depth:
            function = self._functions[test.value]
            if isinstance(function, core.Function) and not function.rules:
                given = {p.value: a for p, a in zip(function.parameters, test.args, strict=True)}
                return self.to(substituted(function.body, given), want, depth - 1)
        return _op("otherwise", self._single(test, want, depth), _HALF)

    def _single(self, test: Expr, want: bool, depth: int) -> Expr:
        op, args = test.op if want else _OPPOSITE.get(test.op, test.op), test.args
        if op in _OPPOSITE:
            low, high = args if op in ("lt", "le") else args[::-1]
            return _far(_op("plus", _op("minus", low, high), number(op in ("lt", "gt"))))
        if op == "is" and want and args[0].type == args[1].type == NUMBER:
            return _far(_op("abs", _op("minus", *args)))
        if op == "filled" and not want and args[0].type.startswith(core.LIST):
            return _far(_op("count", args[0]))
        if op in ("filled", "any", "all") and (items := args[0]).op == "each":
            _, where, result = items.args
            found = {"filled": core.YES, "any": result, "all": core.negated(result)}[op]
            is_sought = want != (op == "all")
            each = over(items, self.to(core.all_of(where, found), is_sought, depth))
            return least(each, number(UNIT)) if is_sought else _op("sum", each)
        return _op("if", test, *(_ZERO, _HALF)[:: 1 if want else -1])

    def hazards(self, expression: Expr) -> Iterator[Expr]:
        """The distance to each way in which it could have no answer."""
        op, args = expression.op, expression.args
        if op in ("first", "top", "min", "max", "the", "most", "least") and args[0].op not in _FULL:
            yield _far(_op("count", args[0]))
        if op == "the":
            yield _far(_op("minus", number(2), _op("count", args[0])))
        elif op in ("most", "least"):
            yield self._to_tie(args[0], "max" if op == "most" else "min")
        elif op in ("over", "mod") and args[1].op != "constant":
            yield _far(_op("abs", args[1]))
        elif op == "nth":
            yield self.to(Expr("gt", FLAG, (args[1], _op("count", args[0]))))
        # What is inside a list's `for` has no value out here, and `otherwise` covers its first.
        for inner in {"each": args[:1], "otherwise": args[1:]}.get(op, args):
            yield from self.hazards(inner)

    def _to_tie(self, scored: Expr, best: str) -> Expr:
        row = self.program.local(core.ROW)
        scores = core.each(row, scored, core.YES, core.item(row, 0, NUMBER))
        rest = Expr("without", core.NUMBERS, (scores, _listed([_op(best, scores)])))
        return _far(_op("abs", _op("minus", _op(best, scores), _op(best, rest))))

    def to_no_move(self, menu: core.Menu) -> Expr | None:
        """None if some move is always legal. Otherwise each is as far off as its nearest ban."""
        parts = []
        for offer in menu.offers:
            if not (offer.sources or offer.bans):
                return None
            found = least(_listed(self.to(ban.test) for ban in offer.bans), number(2 * UNIT))
            for local, (source, where) in zip(offer.row[::-1], offer.sources[::-1], strict=True):
                found = _op("sum", core.each(local, source, where, found))
            parts.append(found)
        return total(parts)
