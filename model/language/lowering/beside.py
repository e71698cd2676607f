"""What stands beside the rules: the table's lay-out, events, claims and the strategy."""

from itertools import pairwise

from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.errors import quoted
from rulechart.events.event import Event
from rulechart.model.language import core, plan
from rulechart.model.language.core import CARDS, FLAG, NUMBER, ROW, SEAT, TEXT, Expr, item
from rulechart.model.language.grammar.syntax import Node, template
from rulechart.model.language.lowering import moves
from rulechart.model.language.lowering.context import Context
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.declaring import options
from rulechart.model.language.names.scope import AFTER, Scope

_TAKEN_TYPES = """header decision turn_began ruled halted overruled ended card_drawn card_dealt
    card_played cards_moved cards_shown move_made variable_set die_rolled moment_reached
    ability_used""".split()  # noqa: SIM905
_TAKEN_FIELDS = {*dir(Event), "hidden", "copies", "sentence", "kinds"}
_NEEDS_NO_TABLE = """constant local item row list text words if and or not is in lt le gt ge plus
    minus times over abs mod count sum min max any all filled each first top nth distinct flat join
    without same_items range otherwise present pips has_symbol""".split()  # noqa: SIM905


def lower_declarations(context: Context) -> None:
    book = context.book
    lowerers = {"zone": _zone, "variable": _variable, "value": _value, "side": _side}
    for node in (*book.declared(*lowerers).values(), *book.declared("event", "move").values()):
        with book.mistakes.noted():
            (lowerers | {"event": _event, "move": moves.describe})[node.kind](context, node)


def lower_the_rest(context: Context) -> None:
    lowerers = {"claim": _claim, "score": _score, "outlook": _outlook, "STRING": _sentence}
    for node in context.book.rest:
        if node.kind in lowerers:
            with context.book.mistakes.noted():
                lowerers[node.kind](context, node)


def _sentence(context: Context, text: Node) -> None:
    keys = dict.fromkeys([*context.plan.settings, *context.plan.rulings, "turn_limit"])
    for slot in template(text):
        if not isinstance(slot, str) and slot.text not in keys:
            raise context.book.unknown(slot, "setting", keys, slot.text)


def _zone(context: Context, node: Node) -> None:
    zone, me = context.plan.zones[node.name], context.program.local(SEAT)
    for starts in (part for part in node.parts if part.kind == "starts"):
        scope = Scope(context.book.root, me=me if zone.each_seat else None)
        cards = context.expressions.typed(starts.parts[0], scope, CARDS)
        zone.starts = context.program.function(core.Function((me,), cards))


def _side(context: Context, node: Node) -> None:
    seats = context.expressions.typed(node.parts[1], Scope(context.book.root), core.SEATS)
    context.plan.sides[node.name] = context.program.function(core.Function((), seats))


def _variable(context: Context, node: Node) -> None:
    variable, seat = (
        context.expressions.values.variable(node.name, node),
        context.program.local(SEAT),
    )
    found = options(node.parts[3].parts, ("range", "shown", "plotted"))
    context.plan.marks_cards |= variable.of == "card"
    if variable.of != "card":
        op, whose = ("seat_variable", (seat,)) if variable.of else ("variable", ())
        value = Expr(op, variable.type, whose, node.name)
        _gauge(context, node, found, seat, value, each_seat=bool(variable.of))


def _value(context: Context, node: Node) -> None:
    value, seat = context.expressions.values.value(node.name, node), context.program.local(SEAT)
    if found := options(node.parts[3].parts, ("shown", "plotted")):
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
    if "plotted" in found and value.type != NUMBER:
        raise Mistake(found["plotted"], "only a number can be plotted")
    if "shown" in found or "plotted" in found:
        if value.type in (core.ZONE, CARDS) or value.type.count(core.LIST) > 1:
            raise Mistake(node, 'cards are shown with "show", or by lying in an open zone')
        function = context.program.function(core.Function((seat,), value))
        gauge = plan.Gauge(node.name, value.type, each_seat, "plotted" in found, function)
        context.plan.gauges.append(replace(gauge, is_bounded="range" in found))


def _event(context: Context, node: Node) -> None:
    if node.name in _TAKEN_TYPES:
        raise Mistake(
            node.parts[0], f"every log has events called {node.name}; choose another name"
        )
    fields, given = context.slots(node), context.program.local(ROW)
    for field, parameter in zip(fields, node.parts[1].parts, strict=True):
        if field.name in _TAKEN_FIELDS or field.name.startswith("_"):
            raise Mistake(parameter, f"every event has {quoted(field.name)}; choose another name")
    names = {each.name: item(given, at, each.type, each.among) for at, each in enumerate(fields)}
    scope, words = Scope(context.book.root, names), core.constant("", TEXT)
    sentences = [*node.body, *filter(None, node.parts[2:])]
    if len(sentences) > limits.BRANCHES:
        raise Mistake(node, f"more than the limit of {limits.BRANCHES} sentences")
    for line, following in pairwise(sentences):
        if line.kind == "sentence" and line.parts[1] is None:
            raise Mistake(following, f"this is never told, since line {line.line} always is")
    for line in reversed(sentences):
        if line.kind != "sentence":
            raise Mistake(line, "under an event come its sentences" * (line.kind != "broken"))
        test = context.expressions.test(line.parts[1], scope)
        said = context.expressions.words(line.parts[0], scope)
        if any(part.op not in _NEEDS_NO_TABLE for part in core.row(test, said).parts()):
            raise Mistake(line, "an event is told from its own fields alone; give it one for this")
        words = Expr("if", TEXT, (test, said, words))
    function = context.program.function(core.Function((given,), words)) if sentences else None
    context.plan.events[node.name] = plan.Event(fields, function)


def _claim(context: Context, node: Node) -> None:
    kinds = ("always", "whenever", "sometimes", "sometimes_won")
    if len(node.body) != 1 or (line := node.body[0]).kind not in kinds:
        is_broken = any(each.kind == "broken" for each in node.body)
        raise Mistake(
            node, 'under a claim comes one "always", "whenever" or "sometimes"' * (not is_broken)
        )
    given, read = context.program.local(ROW), context.expressions
    scope, moment = Scope(context.book.root), ""
    if line.kind == "whenever":
        moment, slots = context.moment(line.parts[0])
        if line.parts[0].kind in ("runs_out", "enters", "idle") or moment in context.book.declared(
            "move"
        ):
            raise Mistake(
                line.parts[0], "a claim is about an event, or the start or end of a phase"
            )
        scope = scope.naming(
            {s.name: item(given, at, s.type, s.among) for at, s in enumerate(slots)}
        )
    if line.kind == "sometimes_won":
        winner = core.row(read.typed(line.parts[0], scope, SEAT))
        holds = Expr("same_items", FLAG, (given, winner))
    else:
        holds = read.test(line.parts[-1], scope)
    function = context.program.function(core.Function((given,), holds))
    kind = "always" if line.kind == "always" else "whenever" if moment else "sometimes"
    context.plan.claims[node.name] = plan.Claim(kind, node.parts[1].string, function, moment)  # type: ignore[arg-type]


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
