"""The functions that every rulebook has, such as `count` and `next`."""

from rulechart.events.errors import quoted
from rulechart.model.language import core
from rulechart.model.language.core import CARD, FLAG, LIST, NUMBER, NUMBERS, SEAT, Expr
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names import types
from rulechart.model.language.names.book import Book

USAGE = {
    "count": "count(LIST)",
    "any": "any(LIST)",
    "all": "all(LIST)",
    "sum": "sum(LIST)",
    "min": "min(LIST) or min(A, B)",
    "max": "max(LIST) or max(A, B)",
    "first": "first(LIST)",
    "top": "top(LIST)",
    "item": "item(LIST, N)",
    "position": "position(LIST, ITEM)",
    "distinct": "distinct(LIST)",
    "flat": "flat(LIST)",
    "next": "next(SEAT) or next(SEAT, N)",
    "abs": "abs(N)",
    "mod": "mod(A, B)",
    "title": "title(NAME)",
    "terms": "terms(CARDS, NUMBERS)",
    "can": "can(MOVE)",
    "before": "before(VALUE)",
    "after": "after(VALUE)",
    "told": "told(EVENT)",
    "applies": "applies(ABILITY, CARD)",
}


def applied(book: Book, call: Node, given: list[Expr]) -> Expr:
    name, nodes = call.name, call.parts[1].parts

    def as_(at: int, type: str) -> Expr:
        return types.fit(book, given[at], type, nodes[at])

    def listed() -> Expr:
        return types.as_list(given[0], nodes[0])

    def one_of(op: str, *more: Expr) -> Expr:
        items, gap = listed(), f"there is no {quoted(call.text)}"
        if items.type == core.EMPTY:
            raise Mistake(nodes[0], "this list is always empty")
        return Expr(op, types.item_of(items.type), (items, *more), gap, items.among, items.home)

    match name, len(given):
        case "count", 1:
            return Expr("count", NUMBER, (listed(),))
        case "any", 1:
            return Expr("any" if listed().type == LIST + FLAG else "filled", FLAG, (listed(),))
        case "all", 1:
            return Expr("all", FLAG, (as_(0, LIST + FLAG),))
        case "sum", 1:
            return Expr("sum", NUMBER, (as_(0, NUMBERS),))
        case "min" | "max", 1:
            return Expr(name, NUMBER, (as_(0, NUMBERS),), f"there is no {quoted(call.text)}")
        case "min" | "max", _:
            numbers = Expr("list", NUMBERS, tuple(as_(at, NUMBER) for at in range(len(given))))
            return Expr(name, NUMBER, (numbers,), "")
        case "first" | "top", 1:
            return one_of(name)
        case "item", 2:
            return one_of("nth", as_(1, NUMBER))
        case "position", 2:
            sought = as_(1, types.item_of(listed().type))
            return Expr(name, NUMBER, (listed(), sought), f"there is no {quoted(call.text)}")
        case "distinct", 1:
            return Expr(name, listed().type, (listed(),), among=listed().among)
        case "flat", 1:
            lists = listed()
            if lists.type == LIST + core.ZONE:
                lists = Expr("piles", LIST + LIST + CARD, (lists,))
            if not types.item_of(lists.type).startswith(LIST):
                raise Mistake(nodes[0], "flat joins a list of lists, or of zones")
            return Expr(name, types.item_of(lists.type), (lists,), among=lists.among)
        case "next", 1 | 2:
            steps = as_(1, NUMBER) if given[1:] else core.number(1)
            return Expr(name, SEAT, (as_(0, SEAT), steps), f"there is no {quoted(call.text)}")
        case "title", 1:
            return Expr("words", core.TEXT, (as_(0, core.NAME),), name)
        case "terms", 2:
            return Expr("words", core.TEXT, (core.row(as_(0, core.CARDS), as_(1, NUMBERS)),), name)
        case "abs", 1:
            return Expr(name, NUMBER, (as_(0, NUMBER),))
        case "mod", 2:
            gap = f"{quoted(call.text)} divides by zero"
            return Expr(name, NUMBER, (as_(0, NUMBER), as_(1, NUMBER)), gap)
    raise Mistake(call, f"write {USAGE[name]}")
