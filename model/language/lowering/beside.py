"""What stands beside the rules: the table's lay-out and display, and the strategy."""

from rulechart.model.language import core, plan
from rulechart.model.language.core import CARD, CARDS, NUMBER, ROW, SEAT, Expr, item
from rulechart.model.language.grammar.syntax import Node, template
from rulechart.model.language.lowering import moves
from rulechart.model.language.lowering.claims import lower_claim
from rulechart.model.language.lowering.context import Context, first_of
from rulechart.model.language.lowering.telling import lower_event, sayings
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.declaring import options
from rulechart.model.language.names.scope import AFTER, Scope
from rulechart.model.language.names.values import DISPLAY


def lower_declarations(context: Context) -> None:
    book = context.book
    lowerers = {"zone": _zone, "variable": _variable, "value": _value, "side": _side}
    for node in (*book.declared(*lowerers).values(), *book.declared("event", "move").values()):
        with book.mistakes.noted():
            (lowerers | {"event": lower_event, "move": moves.describe})[node.kind](context, node)


def lower_the_rest(context: Context) -> None:
    lowerers = {"score": _score, "outlook": _outlook, "guess": _guess}
    lowerers |= {"claim": lower_claim, "STRING": _sentence, "sentence": _wording}
    for node in context.book.rest:
        if node.kind in lowerers:
            with context.book.mistakes.noted():
                lowerers[node.kind](context, node)


def _sentence(context: Context, node: Node) -> None:
    keys = dict.fromkeys([*context.plan.settings, *context.plan.rulings, "turn_limit"])
    for slot in template(node):
        if not isinstance(slot, str) and slot.text not in keys:
            raise context.book.unknown(slot, "setting", keys, slot.text)


def _wording(context: Context, node: Node) -> None:
    """A rule's sentence under one option of a ruling."""
    book, (text, test) = context.book, node.parts
    if test.kind != "is":
        raise Mistake(test, 'a rule can be worded for one option, as in "if ties is replayed"')
    ruling = book.find(test.parts[0], "ruling", context.plan.rulings)
    book.find(test.parts[1], "option", ruling.options)
    rule, under = context.plan.rules[book.owners[node].id], (test.parts[0].text, test.parts[1].text)
    wordings = {(key, option): words for key, option, words in rule.wordings}
    wordings[under] = f"{wordings.get(under, '')} {text.string}".strip()
    rule.wordings = tuple((*key, words) for key, words in wordings.items())


def _zone(context: Context, node: Node) -> None:
    zone, me = context.plan.zones[node.name], context.program.local(SEAT)
    scope = Scope(context.book.root, me=me if zone.each_seat else None)
    for part in node.parts:
        if part.kind == "starts":
            cards = context.expressions.typed(part.parts[0], scope, CARDS)
            zone.starts = context.program.function(core.Function((me,), cards))
        elif part.kind == "shown":
            zone.title, zone.test = _shown(context, part, me, scope)
    if notes := [part.parts[0] for part in node.parts if part.kind == "noted"]:
        card = context.program.local(CARD)
        words = first_of(sayings(context, notes, scope.naming({"card": card})))
        zone.note = context.program.function(core.Function((me, card), words))


def _shown(context: Context, shown: Node, seat: Expr, scope: Scope) -> tuple[str, int | None]:
    title, test = shown.parts
    name = title.string if title else ""
    if test is None:
        return name, None
    holds = context.expressions.test(test, scope)
    return name, context.program.function(core.Function((seat,), holds))


def _side(context: Context, node: Node) -> None:
    seats = context.expressions.typed(node.parts[1], Scope(context.book.root), core.SEATS)
    context.plan.sides[node.name] = context.program.function(core.Function((), seats))


def _variable(context: Context, node: Node) -> None:
    variable, seat = (
        context.expressions.values.variable(node.name, node),
        context.program.local(SEAT),
    )
    found = options(node.parts[3].parts, DISPLAY)
    context.plan.marks_cards |= variable.of == "card"
    if variable.of != "card":
        op, whose = ("seat_variable", (seat,)) if variable.of else ("variable", ())
        value = Expr(op, variable.type, whose, node.name)
        _gauge(context, node, found, seat, value, each_seat=bool(variable.of))


def _value(context: Context, node: Node) -> None:
    value, seat = context.expressions.values.value(node.name, node), context.program.local(SEAT)
    if found := options(node.parts[3].parts, DISPLAY):
        if found.keys() == {"range"}:
            raise Mistake(found["range"], "a value has a range only to be shown by")
        if [slot.type for slot in value.slots] not in ([], [SEAT]):
            raise Mistake(node.parts[3], "a value that is shown takes a seat, or nothing")
        call = Expr("call", value.type, (seat,) * (1 + len(value.slots)), value.function)
        _gauge(context, node, found, seat, call, each_seat=bool(value.slots or value.needs_me))


def _gauge(
    context: Context,
    node: Node,
    found: dict[str, Node],
    seat: Expr,
    value: Expr,
    *,
    each_seat: bool,
) -> None:
    for word in found.keys() & {"plotted", "reported", "range"} if value.type != NUMBER else ():
        raise Mistake(found[word], f"only a number can be {word.replace('range', 'in a range')}")
    if "reported" in found and each_seat:
        raise Mistake(found["reported"], "a result reports numbers that belong to no seat")
    if not found.keys() - {"range"}:
        return
    if value.type in (core.ZONE, CARDS) or value.type.count(core.LIST) > 1:
        raise Mistake(node, 'cards are shown with "show", or by lying in an open zone')
    program, scope = context.program, Scope(context.book.root, me=seat if each_seat else None)
    function = program.function(core.Function((seat,), value))
    gauge = plan.Gauge(node.name, value.type, each_seat, "plotted" in found, function)
    gauge.is_reported = "reported" in found
    if "shown" in found:
        gauge.title, gauge.test = _shown(context, found["shown"], seat, scope)
    if "range" in found:
        ends = (context.expressions.typed(end, scope, NUMBER) for end in found["range"].parts)
        gauge.range = program.function(core.Function((seat,), core.row(*ends)))
    context.plan.gauges.append(gauge)


def _score(context: Context, node: Node) -> None:
    book, program = context.book, context.program
    head = moves.bare_head(context, book.find(node.parts[0], "move", book.declared("move")))
    me, row, after = program.local(SEAT), program.local(ROW), program.local(ROW)
    pairs = enumerate(zip(head.names, head.row, strict=True))
    names = {name: item(row, at, local.type, local.among) for at, (name, local) in pairs}
    score = context.expressions.typed(
        node.parts[1], Scope(book.root, names | {AFTER: after}, me), NUMBER
    )
    if node.name in context.plan.moves:
        context.plan.moves[node.name].score = program.function(
            core.Function((me, row, after), score)
        )


def _outlook(context: Context, node: Node) -> None:
    me, turns = context.program.local(SEAT), int(node.parts[0].text)
    if turns < 1:
        raise Mistake(node.parts[0], "the search looks at least one turn ahead")
    worth = context.expressions.typed(node.parts[1], Scope(context.book.root, me=me), NUMBER)
    context.plan.outlook = context.program.function(core.Function((me,), worth)), turns


def _guess(context: Context, node: Node) -> None:
    me = context.program.local(SEAT)
    test = context.expressions.test(node.parts[1], Scope(context.book.root, me=me))
    for name in node.parts[0].parts:
        context.book.find(name, "move", context.book.declared("move"))
        if name.text in context.plan.moves:
            context.plan.moves[name.text].guess = context.program.function(
                core.Function((me,), test)
            )
