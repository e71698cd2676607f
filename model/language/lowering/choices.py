"""Asking a seat for a move, alone or with the others in secret, and carrying the move out."""

from collections.abc import Sequence
from typing import Protocol

from msgspec.structs import replace

from rulechart.model.language import core
from rulechart.model.language.core import (
    CARD,
    FLAG,
    NAME,
    ROW,
    SEAT,
    TEXT,
    Block,
    Do,
    Expr,
    If,
    Let,
    constant,
    item,
)
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering import cards, moves
from rulechart.model.language.lowering.context import Context
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.scope import Scope


class Lines(Protocol):
    """What lowers the lines under a move."""

    context: Context

    def block(self, lines: Sequence[Node], scope: Scope) -> Block: ...
    def within(self, doing: Node, user: Node, scope: Scope) -> Scope: ...
    def replaceable(self, name: str, scope: Scope, given: Sequence[Expr], body: Block) -> Block: ...


def _asking(context: Context, line: Node, scope: Scope, cases: list[core.Case]) -> Block:
    targets, by, if_able = line.parts
    args = context.expressions.menu_arguments(targets.parts, scope, line)
    if len({case.move for case in cases}) < len(cases):
        raise Mistake(targets, "a move is listed twice")
    listed = moves.menu_of(context, targets.parts, scope, by.kind if by else "")
    choose = core.Choose(context.program.function(listed), args, cases)
    for case in (case for case in cases if not case.body):
        pick = (constant(case.move, NAME), core.row(*case.row), case.words)
        case.body = [Do("seal", (core.row(args[0], *pick, core.number(choose.menu), *args),))]
    if if_able is None:
        return [*context.settled(scope), choose]
    forget: Block = [Let(scope.chose, core.NOBODY)] if scope.chose else []
    is_able = context.expressions.can(targets.parts, scope, line)
    return [*context.settled(scope), If(is_able, [choose], forget)]


def _moves_in(context: Context, line: Node, scope: Scope) -> list[tuple[Node, Node]]:
    context.expressions.menu_arguments(line.parts[0].parts, scope, line)
    return [(context.book.doings[target.name], target) for target in line.parts[0].parts]


def choose(lines: Lines, line: Node, scope: Scope) -> Block:
    cases = [case_of(lines, *each, scope) for each in _moves_in(lines.context, line, scope)]
    return _asking(lines.context, line, scope, cases)


def chosen(lines: Lines, line: Node, scope: Scope) -> tuple[Block, Expr]:
    """A choice, and what it picked: the last thing that the move's `for` names, or none."""
    listed = _moves_in(lines.context, line, scope)
    cases = [case_of(lines, *each, scope) for each in listed]
    picks = {
        case: case.row[-1]
        for case, (move, _) in zip(cases, listed, strict=True)
        if move.parts[3].parts
    }
    types = {pick.type for pick in picks.values()}
    if len(types) != 1:
        raise Mistake(
            line, 'to give a value, the moves must each pick one kind of thing with "for"'
        )
    among = {name: None for pick in picks.values() for name in pick.among}
    result = lines.context.program.local(types.pop(), (*among,))
    if result.type in (core.NUMBER, FLAG) and (len(picks) < len(cases) or line.parts[2]):
        raise Mistake(line, "this may pick nothing, and a number cannot be none")
    for case, pick in picks.items():
        case.body.append(Let(result, pick))
    return [Let(result, core.NOBODY), *_asking(lines.context, line, scope, cases)], result


def seal(lines: Lines, line: Node, scope: Scope) -> Block:
    """A choice that is only noted, until all have made theirs."""
    context, cases = lines.context, []
    for move, target in _moves_in(context, line, scope):
        head = _head(lines, move, target, scope)
        cases.append(core.Case(move.name, (*head.row,), context.program.local(TEXT), []))
    return _asking(context, line, scope, cases)


def unseal(lines: Lines, line: Node, scope: Scope) -> Block:
    """Once all have chosen, each seat's move is made in turn."""
    program = lines.context.program
    pick, me, picks = (program.local(type) for type in (ROW, SEAT, core.ROWS))
    body: Block = [Let(me, item(pick, 0, SEAT))]
    for target in line.parts[0].parts:
        move = lines.context.book.doings[target.name]
        case = case_of(lines, move, target, replace(scope, me=me), is_late=True)
        row = item(pick, 2, ROW)
        given = [Let(each, item(row, at, each.type)) for at, each in enumerate(case.row)]
        is_it = Expr("is", FLAG, (item(pick, 1, NAME), constant(case.move, NAME)))
        body.append(If(is_it, [*given, Let(case.words, item(pick, 3, TEXT)), *case.body]))
    opened: Block = [Let(picks, Expr("sealed", core.ROWS)), Do("unseal")]
    return opened + cards.looped(program, pick, picks, body)


def _head(lines: Lines, move: Node, user: Node, site: Scope) -> moves.Head:
    context = lines.context
    given = [context.program.local(slot.type, slot.among) for slot in context.slots(move)]
    return moves.head_of(context, move, lines.within(move, user, site), given)


def case_of(
    lines: Lines, move: Node, user: Node, site: Scope, *, is_late: bool = False
) -> core.Case:
    """`is_late` says that other seats' moves may have come since this one was picked."""
    context, head = lines.context, _head(lines, move, user, site)
    me, words = context.expressions.me(user, site), context.program.local(TEXT)
    own = [each for each in move.body if each.kind != "written"]
    is_quiet = site.quiet or [each.kind for each in own] == ["quietly"]
    said = (me, constant(move.name, NAME), core.row(*head.row), words, constant(is_quiet, FLAG))
    body = lines.block(own, head.scope)
    replaced = lines.replaceable(move.name, head.scope, head.row, body)
    named = [each for each in head.row if each.type == CARD]
    if replaced is body and named:
        body = _told(context, body, said, named, is_late=is_late)
    else:
        body = [Do("make", said)] * (bool(head.row) or not is_quiet) + replaced
    chose: Block = [Let(site.chose, constant(move.name, NAME))] if site.chose else []
    after = context.raised(move.name, me, *head.row) + chose
    return core.Case(move.name, (*head.row,), words, [core.Pause(), *body, *after])


def _told(
    context: Context, body: Block, said: tuple[Expr, ...], named: list[Expr], *, is_late: bool
) -> Block:
    """A move that puts or attaches one of its cards is told once, as the playing of that card."""
    for at, do in enumerate(body):
        is_moved = isinstance(do, Do) and do.effect in ("put", "attach", "show")
        if not isinstance(do, Do) or not is_moved:
            continue
        just_it, before, after = do.args[do.effect != "show"], body[:at], body[at + 1 :]
        if (card := next((each for each in named if just_it.args == (each,)), None)) is None:
            continue
        is_first = all(map(_is_price, before)) and just_it.op == "list"
        if is_first and do.effect == "attach":
            return [*before, Do("attach", (*do.args[:4], said[4], *said[1:4])), *after]
        if is_first and do.effect == "show" and do.args[3] == core.YES:
            return [*before, do, Do("make", said), *after]
        if do.effect != "put" or just_it.op != "list" or not (len(named) == 1 or is_first):
            continue
        home, to = do.args[2:4]
        if is_first:
            effect = "play" if is_late or home == core.NOBODY else "play_held"
            return [*before, Do(effect, (*said, card, home, to)), *after]
        is_open = all(context.plan.zones[name].seen_by == "everyone" for name in to.among)
        shown = [Do("show", (just_it, home, Expr("seats", core.SEATS), core.YES))] * is_open
        played = Do("play", (*said[:-1], core.YES, card, home, to))
        return [*shown, Do("make", said), *before, played, *after]
    return [Do("make", said), *body]


def _is_price(statement: core.Statement) -> bool:
    return isinstance(statement, Let) or (
        isinstance(statement, Do) and statement.effect == "assign"
    )
