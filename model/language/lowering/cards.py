"""The instructions that move cards, show them, or ask chance; and the loops that they need."""

from collections.abc import Callable

from rulechart.events.errors import quoted
from rulechart.model.language import core
from rulechart.model.language.core import (
    CARD,
    CARDS,
    FLAG,
    NUMBER,
    SEAT,
    TEXT,
    ZONE,
    Block,
    Do,
    Expr,
    If,
    Let,
    Settle,
    constant,
    number,
)
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering.context import Context
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names import types
from rulechart.model.language.names.scope import Scope


def repeated(program: core.Program, times: Expr, body: Callable[[Expr], Block]) -> Block:
    """The body is given the count of times that are left after this one."""
    left = program.local(NUMBER)
    if times == number(1):
        return body(left)
    less = Let(left, Expr("one_less", NUMBER, (left,)))
    return [Let(left, times), core.While(Expr("gt", FLAG, (left, number(0))), [less, *body(left)])]


def looped(program: core.Program, local: Expr, items: Expr, body: Block) -> Block:
    """Through the items as they are at the start."""
    rest = program.local(items.type)
    step = [Let(local, core.item(rest, 0, local.type)), Let(rest, Expr("rest", rest.type, (rest,)))]
    return [Let(rest, items), core.While(Expr("filled", FLAG, (rest,)), [*step, *body])]


def _is_steady(zone: Expr) -> bool:
    return all(part.op in ("constant", "local", "seat_zone", "present") for part in zone.parts())


def _zone(context: Context, node: Node, scope: Scope, block: Block) -> Expr:
    zone = context.expressions.typed(node, scope, ZONE)
    if _is_steady(zone):
        return zone
    block.append(Let(held := context.program.local(ZONE, zone.among), zone))
    return held


def _cards(context: Context, node: Node, scope: Scope) -> tuple[Expr, Expr]:
    """One card or several as a list, and the zone in which to look for them first."""
    value = context.expressions.read(node, scope)
    if value.type in (CARD, TEXT):
        card = context.expressions.present(types.fit(context.book, value, CARD, node), node)
        cards, home = Expr("list", CARDS, (card,)), card.home
    else:
        cards = types.fit(context.book, value, CARDS, node)
        home = cards.home
    return cards, home if home is not None and _is_steady(home) else core.NOBODY


def _for_its_name(zone: Expr, names: list[str], block: Callable[[str], Block]) -> Block:
    if len(zone.among) == 1:
        return block(names[0]) if names else []
    name = Expr("zone_name", TEXT, (zone,))
    return [If(Expr("is", FLAG, (name, constant(each, TEXT))), block(each)) for each in names]


def _keeper(zone: Expr, scope: Scope) -> Expr:
    return Expr("keeper", SEAT, (zone, scope.me or core.NOBODY))


def _entering(context: Context, zone: Expr, card: Expr, scope: Scope) -> Block:
    heard = [name for name in zone.among if f"enters {name}" in context.watched]
    seat = _keeper(zone, scope)
    return _for_its_name(zone, heard, lambda name: context.raised(f"enters {name}", seat, card))


def put(context: Context, line: Node, scope: Scope) -> Block:
    block: Block = []
    cards, home = _cards(context, line.parts[0], scope)
    to, me = _zone(context, line.parts[1], scope, block), scope.me or core.NOBODY
    card = cards.args[0] if cards.op == "list" and len(cards.args) == 1 else None
    if card is None or card.op != "local":
        card = context.program.local(CARD)
        if entering := _entering(context, to, card, scope):
            block.append(Let(held := context.program.local(CARDS), cards))
            cards, entering = held, looped(context.program, card, held, entering)
    else:
        entering = _entering(context, to, card, scope)
    return [*block, Do("put", (me, cards, home, to, constant(scope.quiet, FLAG))), *entering]


def put_under(context: Context, line: Node, scope: Scope) -> Block:
    """The cards go on top, and then all that was there goes on top of them."""
    block: Block = []
    to, me = _zone(context, line.parts[1], scope, block), scope.me or core.NOBODY
    if not all(context.plan.zones[name].ordered for name in to.among):
        raise Mistake(line.parts[1], "only an ordered zone has an underside")
    others = Expr(
        "without", CARDS, (types.as_list(to, line), _cards(context, line.parts[0], scope)[0])
    )
    block.append(Let(rest := context.program.local(CARDS), others))
    return [*block, *put(context, line, scope), Do("put", (me, rest, to, to, core.YES))]


def attach(context: Context, line: Node, scope: Scope) -> Block:
    context.plan.marks_cards = True
    cards, home = _cards(context, line.parts[0], scope)
    host = context.expressions.typed(line.parts[1], scope, CARD)
    host = context.expressions.present(host, line.parts[1])
    return [Do("attach", (scope.me or core.NOBODY, cards, home, host, constant(scope.quiet, FLAG)))]


def show(context: Context, line: Node, scope: Scope) -> Block:
    cards, home = _cards(context, line.parts[0], scope)
    seats = Expr("seats", core.SEATS)
    if (node := line.parts[1]) is not None:
        seats = context.expressions.read(node, scope)
        if seats.type == SEAT:
            seats = Expr("list", core.SEATS, (context.expressions.present(seats, node),))
        seats = types.fit(context.book, seats, core.SEATS, node)
    return [Do("show", (cards, home, seats, constant(scope.quiet, FLAG)))]


def roll(context: Context, node: Node, scope: Scope) -> tuple[Block, Expr]:
    faces = context.expressions.listed(node.parts[0], scope)
    type = types.item_of(faces.type)
    if type not in (NUMBER, core.FACE, core.NAME, SEAT):
        hint = '; a card is drawn, with "draw"' * (type == CARD)
        raise Mistake(node.parts[0], f"a die has numbers, faces, names or seats{hint}")
    face, gap = context.program.local(type, faces.among), f"{quoted(node.parts[0].text)} is empty"
    card = context.expressions.typed(node.parts[1], scope, CARD) if node.parts[1] else core.NOBODY
    ask = core.Ask("roll", face, scope.me or core.NOBODY, faces, card, gap)
    return [Settle(), ask, core.Pause()], face


def draw(context: Context, node: Node, scope: Scope, *, is_named: bool) -> tuple[Block, Expr]:
    """From an ordered zone the top card is taken. From any other, chance picks."""
    count, named, goal, if_able = node.parts
    if is_named and count is not None:
        raise Mistake(count, "only one card at a time can be given a name")
    program, me = context.program, scope.me or core.NOBODY
    block: Block = []
    times = context.expressions.typed(count, scope, NUMBER) if count else number(1)
    source, to = _zone(context, named, scope, block), _zone(context, goal, scope, block)
    if any(context.plan.zones[name].looks_like for name in (*source.among, *to.among)):
        raise Mistake(node, "a draw is seen, so it cannot use a zone that looks like another")
    card, pile = program.local(CARD), types.as_list(source, named)
    gap = f"a card is due from {quoted(named.text)}, which is empty"
    is_empty, is_excused = core.negated(Expr("filled", FLAG, (pile,))), program.local(FLAG)
    heard = [name for name in source.among if f"{name} runs out" in context.watched]

    def runs_out(name: str) -> Block:
        moment, seat = f"{name} runs out", _keeper(source, scope)
        answers = Expr("call", core.ROWS, (seat, core.row()), context.plan.triggers[moment])
        return [Let(is_excused, Expr("filled", FLAG, (answers,))), *context.raised(moment, seat)]

    def one(left: Expr) -> Block:
        top = Let(card, Expr("top", CARD, (pile,), gap))
        taken = (me, Expr("list", CARDS, (card,)), source, to, constant(scope.quiet, FLAG))
        by_hand: Block = [top, Do("put", taken)]
        by_chance: Block = [core.Ask("draw", card, me, source, to, gap), core.Pause()]
        ordered = {context.plan.zones[name].ordered for name in source.among}
        take = by_hand if ordered == {True} else by_chance
        if len(ordered) > 1:
            take = [If(Expr("is_ordered", FLAG, (source,)), by_hand, by_chance)]
        take += _entering(context, to, card, scope)
        first: Block = [Settle()]
        if heard:
            refill = [*_for_its_name(source, heard, runs_out), Settle()]
            first += [Let(is_excused, core.NO), If(is_empty, refill)]
        short = core.all_of(is_empty, core.YES if if_able else is_excused if heard else core.NO)
        stop: Block = [Let(left, number(0)), Let(card, core.NOBODY)]
        return first + (take if short == core.NO else [If(short, stop, take)])

    return block + repeated(program, times, one), card
