"""Types: how they are written, how they are spoken of, and which can stand for which."""

from msgspec.structs import replace

from rulechart.events.errors import quoted, suggest
from rulechart.model.language import core, plan
from rulechart.model.language.core import CARD, CARDS, EMPTY, LIST, NAME, NONE, TEXT, ZONE, Expr
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.book import Book
from rulechart.model.language.names.declaring import sets_of

CAN_BE_NONE = (core.SEAT, CARD, NAME, core.FACE)
_WRITTEN = {each: each for each in (core.NUMBER, core.FLAG, *CAN_BE_NONE, ZONE, TEXT)}
_WRITTEN |= {"n": core.NUMBER, "kind": NAME, "cards": CARDS, "seats": core.SEATS}
_WRITTEN |= {"numbers": core.NUMBERS}


def written(book: Book, node: Node) -> tuple[str, tuple[str, ...]]:
    """A type, and the names or zones that it ranges over if they are fixed."""
    if node.kind == "list_type":
        inner, among = written(book, node.parts[0])
        if inner.count(LIST) > 1:
            raise Mistake(node, "lists go at most two deep")
        return LIST + inner, among
    if node.kind == "keyed":
        raise Mistake(node, 'only the field of an event is kept "by" something')
    sets = sets_of(book)
    if node.text in sets:
        return NAME, sets[node.text]
    type = book.find(node, "type", dict.fromkeys(sets, NAME) | _WRITTEN)
    return type, tuple(book.plan.zones) if type == ZONE else ()


def slots(book: Book, parameters: list[Node], *, of_event: bool = False) -> list[plan.Slot]:
    """A parameter needs no type where its name is one."""
    found: dict[str, plan.Slot] = {}
    for name, type in (each.parts for each in parameters):
        if name.text in found or name.text in ("me", "my"):
            raise Mistake(name, f"the name {quoted(name.text)} is taken")
        if of_event and type is not None and type.kind == "keyed":
            found[name.text] = _keyed(name, type)
            continue
        try:
            found[name.text] = plan.Slot(name.text, *written(book, type or name))
        except Mistake:
            if type is not None:
                raise
            raise Mistake(name, f'say what {name.text} is, as in "{name.text}: number"') from None
    return list(found.values())


def _keyed(name: Node, type: Node) -> plan.Slot:
    what, by = (each.text for each in type.parts)
    if (what, by) not in (("numbers", "seat"), ("numbers", "side"), ("cards", "owner")):
        raise Mistake(type, 'write "numbers by seat", "numbers by side" or "cards by owner"')
    return plan.Slot(name.text, _WRITTEN[what], by=by)


def spoken(type: str) -> str:
    if type.startswith(LIST):
        item = item_of(type).split()[0]
        return "a list" if item in ("anything", NONE, TEXT, core.ROW) else f"a list of {item}s"
    return {core.FLAG: "a yes or a no", NONE: "none", TEXT: "text"}.get(type, f"a {type}")


def item_of(type: str) -> str:
    return type.removeprefix(LIST)


def as_list(value: Expr, node: Node) -> Expr:
    """A zone stands for its cards."""
    if value.type == ZONE:
        return Expr("pile", CARDS, (value,), home=value)
    if not value.type.startswith(LIST):
        raise Mistake(node, f"a list or a zone is due, but {_is(value, node)}")
    return value


def fit(book: Book, value: Expr, type: str, node: Node, among: tuple[str, ...] = ()) -> Expr:
    fitted = _fitted(book, value, type, node)
    if fitted is None:
        raise Mistake(node, f"{spoken(type)} is due here, but {_is(value, node)}")
    if among and type.endswith(NAME):
        for stray in (name for name in fitted.among if name not in among):
            cause = f"{quoted(stray)} is not one of the names that can stand here"
            raise Mistake(node, cause + suggest(stray, among))
    return fitted


def alike(book: Book, one: Expr, other: Expr, nodes: list[Node]) -> tuple[Expr, Expr]:
    """Two values as one type, to be compared or to stand for each other."""
    if (second := _fitted(book, other, one.type, nodes[1])) is not None:
        return one, second
    if (first := _fitted(book, one, other.type, nodes[0])) is not None:
        return first, other
    raise Mistake(nodes[1], f"{_is(one, nodes[0])}, but {_is(other, nodes[1])}")


def merged(values: list[Expr]) -> tuple[str, ...]:
    """The names that any of the values can be; none if one of them is not bounded."""
    present = [each for each in values if each.value is not None or each.op != "constant"]
    known = all(each.among or each.op == "list" and not each.args for each in present)  # noqa: RUF021
    return tuple(dict.fromkeys(n for each in present for n in each.among)) if known else ()


def _is(value: Expr, node: Node) -> str:
    shown = node.text[:62] if node.kind == "STRING" else quoted(node.text)
    return f"{shown} is {spoken(value.type)}"


def _fitted(book: Book, value: Expr, type: str, node: Node) -> Expr | None:
    if value.type == type:
        return value
    if value.type == NONE and type in CAN_BE_NONE:
        return replace(value, type=type)
    if value.type == EMPTY and type.startswith(LIST):
        return replace(value, type=type)
    if value.type == ZONE and type == CARDS:
        return as_list(value, node)
    if value.type == TEXT and value.op == "constant" and type == CARD:
        book.plan.named_cards.setdefault(value.value, book.place(node))
        return Expr("named", CARD, value=value.value)
    if value.type == TEXT and value.op == "constant" and type in (core.FACE, NAME):
        return replace(value, type=type)
    if value.op == "list" and type.startswith(LIST):
        items = [_fitted(book, each, item_of(type), node) for each in value.args]
        fitted = tuple(each for each in items if each is not None)
        return Expr("list", type, fitted) if len(fitted) == len(items) else None
    return None
