"""The lines that hold all through a phase: triggers, replacements, changes and orders."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.errors import quoted
from rulechart.model.language import core, plan
from rulechart.model.language.core import FLAG, NUMBER, ROW, SEAT, TEXT, Expr, constant
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering import moves
from rulechart.model.language.lowering.claims import moments_claimed
from rulechart.model.language.lowering.context import Context, joined
from rulechart.model.language.lowering.instructions import Instructions, entry_of, filled
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.book import Rule
from rulechart.model.language.names.scope import Scope


def listen(context: Context, tree: list[Node]) -> None:
    """Note the moments that anything waits for. Any other costs nothing."""
    for line in (each for top in tree for each in top.lines()):
        with context.book.mistakes.noted():
            if line.kind in ("when", "later", "order_postpones"):
                moment, _ = context.moment(line.parts[2 if line.kind == "order_postpones" else 0])
                context.watched.add(moment)
            elif line.kind in ("always", "whenever"):
                # A move is in the log anyway.
                context.claimed |= {*moments_claimed(context, line)} - {
                    *context.book.declared("move")
                }
    for moment in sorted(context.watched):
        context.plan.triggers[moment] = context.program.function(core.Menu(()))


def lower_routine(
    instructions: Instructions, index: int, rule: Rule, lines: list[Node], told: dict[str, Expr]
) -> None:
    """The body of a rule that waits or is called."""
    context, program = instructions.context, instructions.program
    routine, me, ability = program.routines[index], program.local(SEAT), program.local(ROW)
    player = program.local(SEAT)
    scope = context.scope(rule.phase, rule.id).naming(told | {"player": player})
    if rule.phrase is not None:
        scope = context.with_ability(scope, ability, rule.phrase)
    scope = replace(scope, me=me, replacing=(rule.id,) * (routine.kind == "called"))
    body = instructions.body(lines, scope)
    if routine.kind == "called":
        body.append(core.Settle())
    if routine.kind == "waits" or rule.steps is lines:
        body = instructions.replaceable(rule.id, replace(scope, replacing=()), (), body)
    routine.parameters = (me, ability, player, *told.values())
    routine.body = [*body, core.Return(index)]
    routine.under = dict([rule.under] if rule.under else [])
    routine.wording = "\n".join(each.text for line in lines for each in line.lines())


def number_insteads(context: Context, instructions: Instructions) -> None:
    for rule, line in context.lines("instead"):
        with context.book.mistakes.noted():
            instructions.told(line)
            routine = context.program.routine(core.Routine("called", rule.id, rule.phase.id))
            instructions.insteads.append((rule, line, routine))


def lower_insteads(context: Context, instructions: Instructions) -> None:
    for rule, line, routine in instructions.insteads:
        with context.book.mistakes.noted():
            lower_routine(instructions, routine, rule, filled(line), instructions.told(line))


def lower_triggers(context: Context, instructions: Instructions) -> None:
    """Each moment gets a function, which lists the rules that it sets off."""
    program = context.program
    player, given = program.local(SEAT), program.local(ROW)
    entries: dict[str, list[Expr]] = {moment: [] for moment in context.watched}
    for rule, line in context.lines("when"):
        with context.book.mistakes.noted():
            moment, slots = context.moment(line.parts[0])
            if (move := context.book.declared("move").get(moment)) is not None:
                head = moves.bare_head(context, move)
                pairs = zip(head.names, head.row, strict=True)
                slots = [plan.Slot(name, local.type, local.among) for name, local in pairs]
            index = program.routine(core.Routine("waits", rule.id, rule.phase.id))
            program.watchers.setdefault(moment, []).append(index)
            told = {s.name: program.local(s.type, s.among) for s in slots}
            lower_routine(instructions, index, rule, filled(line), told)
            holding = context.holding(rule, None, player)
            items = {s.name: core.item(given, at, s.type, s.among) for at, s in enumerate(slots)}
            scope = replace(holding.scope, names=items | holding.scope.names)
            test = context.expressions.test(line.parts[1], scope)
            is_mine = any(part.text.startswith("my.") for part in line.parts[0].parts[-1:])
            if is_mine and scope.me is not player:
                test = core.all_of(Expr("is", FLAG, (scope.me or player, player)), test)
            entry = entry_of(index, context.ranked(scope), player, *items.values())
            entries[moment].append(holding.each(test, entry))
    for moment, lists in entries.items():
        function = core.Function((player, given), joined(lists))
        program.functions[context.plan.triggers[moment]] = function


def lower_changes(context: Context) -> None:
    """A value is first set, by its definition or by a rule, and then added to."""
    book, read = context.book, context.expressions
    changes: dict[int, tuple[list[Expr], list[Expr]]] = {}
    reasons: dict[int, list[Expr]] = {}
    for rule, line in context.lines("set", "add"):
        with book.mistakes.noted():
            is_set = line.kind == "set"
            target, amount, test = line.parts[not is_set], line.parts[is_set], None
            if not is_set:
                test = line.parts[2]
            elif amount.kind == "conditional" and amount.parts[2] is None:
                amount, test = amount.parts[:2]
            book.find(target.parts[0], "value", book.declared("value"))
            value = read.values.value(target.name, target)
            function = context.program.functions[value.function]
            assert isinstance(function, core.Function)
            if not is_set and value.type != NUMBER:
                raise Mistake(target, f"{target.name} is not a number; it can be set")
            holding = context.holding(
                rule, None, function.parameters[0] if value.needs_me else None
            )
            scope, matches = _matched(context, target, function, holding.scope)
            result = read.typed(amount, scope, value.type)
            if value.among and not {*result.among} <= {*value.among}:
                raise Mistake(amount, f"{target.name} is one of {', '.join(value.among)}")
            said = core.row(constant(rule.id, TEXT), scope.me or core.NOBODY, result)
            applies = core.all_of(*matches, read.test(test, scope))
            lists = changes.setdefault(value.function, ([], []))[not is_set]
            lists.append(holding.each(applies, said if is_set else result))
            function.rules += (rule.id,)
            why = core.row(constant(rule.id, TEXT), scope.names.get("this", core.NOBODY))
            reasons.setdefault(value.function, []).append(holding.each(applies, why))
    _note_worths(context, reasons)
    for index, (sets, adds) in changes.items():
        function = context.program.functions[index]
        assert isinstance(function, core.Function)
        body = function.body
        body = Expr("set", body.type, (joined(sets), body), function.name) if sets else body
        added = Expr("sum", NUMBER, (joined(adds),))
        function.body = Expr("plus", NUMBER, (body, added)) if adds else body


def _note_worths(context: Context, reasons: dict[int, list[Expr]]) -> None:
    """A card's number that has a column's name, or is just that column, is what the card counts."""
    for name, node in context.book.declared("value").items():
        formula = node.parts[2]
        column = formula.parts[1].text if formula.kind == "attribute" else name
        if column not in context.plan.columns:
            continue
        with context.book.mistakes.noted():
            value = context.expressions.values.value(name, node)
            function = context.program.functions[value.function]
            is_own = [slot.type for slot in value.slots] == [core.CARD] and value.type == NUMBER
            if is_own and isinstance(function, core.Function):
                why = core.Function(function.parameters, joined(reasons.get(value.function, [])))
                worth = plan.Worth(column, value.function, context.program.function(why))
                context.plan.worths.append(worth)


def _matched(
    context: Context, target: Node, function: core.Function, scope: Scope
) -> tuple[Scope, list[Expr]]:
    """In `set force(card)`, a new name stands for any card. Anything else picks one out."""
    given, parameters = target.parts[1].parts if target.parts[1] else [], function.parameters[1:]
    if len(given) != len(parameters):
        raise Mistake(target, f"{target.name} takes {len(parameters)} in brackets")
    matches, book = [], context.book
    for node, parameter in zip(given, parameters, strict=True):
        taken = (*scope.names, *book.plan.seats, *book.plan.sides, *book.words, "me", "none")
        if node.kind == "NAME" and node.text not in taken:
            scope = scope.naming({node.text: parameter})
        else:
            matches.append(context.expressions.same(parameter, [node, node], scope))
    return scope, matches


def _note_rivals(context: Context) -> None:
    """The two rules that a ruling says it stands between."""
    book = context.book
    for key, node in book.declared("ruling").items():
        for named in (each for each in node.parts[2].parts if each.kind == "between"):
            with book.mistakes.noted():
                rules = (book.find(part, "rule", book.rules) for part in named.parts)
                context.plan.rulings[key].between = tuple(rule.id for rule in rules)


def lower_orders(context: Context) -> None:
    _note_rivals(context)
    book, effort = context.book, [1_000_000]
    lines: list[Node] = []
    kinds = ("order_before", "order_overrides", "order_postpones", "order_as_told")
    for rule, line in context.lines(*kinds):
        with book.mistakes.noted():
            kind: Any = line.kind.removeprefix("order_")
            moment = context.moment(line.parts[2])[0] if kind == "postpones" else ""
            sides = [_side(context, refs, kind) for refs in line.parts[:2]]
            pairs = product(*sides) if sides[1:] else zip(sides[0], sides[0], strict=True)
            for first, then in pairs:
                if len(lines) >= limits.STATEMENTS_OF_ORDER:
                    cause = (
                        f"more than the limit of {limits.STATEMENTS_OF_ORDER:,} pairs are ordered"
                    )
                    raise Mistake(line, cause)
                book.plan.orders.append(plan.Order(kind, first, then, rule.id, rule.under, moment))
                lines.append(line)
                if moment:
                    waiting = enumerate(context.program.routines)
                    context.program.watchers.setdefault(moment, []).extend(
                        at for at, each in waiting if (each.rule, each.kind) == (then[0], "waits")
                    )
    binding = [order for order in book.plan.orders if order.kind != "as_told"]
    for order, line in zip(book.plan.orders, lines, strict=True):
        if order.kind != "as_told" and (circle := next(_circles(binding, [order], effort), None)):
            told = ", ".join(f"{each.first[0]} {each.kind} {each.then[0]}" for each in circle)
            book.mistakes.note(Mistake(line, f"these orders go round in a circle: {told}"))
            return


def _side(context: Context, refs: Node, kind: str) -> list[tuple[str, str]]:
    waiting = {each.rule for each in context.program.routines if each.kind == "waits"}
    abilities = [id for id, rule in context.book.rules.items() if rule.phrase is not None]
    found = []
    for ref in refs.parts:
        if ref.kind == "every_ability":
            found += [(id, "") for id in abilities if id in waiting]
        else:
            found.append(_ordered(context, ref, kind))
    return found


def _ordered(context: Context, ref: Node, kind: str) -> tuple[str, str]:
    book = context.book
    rule, seat = book.find(ref.parts[0], "rule", book.rules), ref.parts[1]
    kinds = {line.kind for top in rule.node.body for line in top.lines()}
    waits = any(r.rule == rule.id and r.kind == "waits" for r in context.program.routines)
    if not waits and not (kind == "overrides" and kinds & {"instead", "set", "require"}):
        cause = f'{quoted(rule.id)} never waits its turn: only a rule with a "when" does'
        raise Mistake(ref, cause * ("broken" not in kinds and "when" not in kinds))
    if seat is not None:
        book.find(seat, "seat", dict.fromkeys(book.plan.seats or [seat.text]))
    return rule.id, seat.text if seat else ""


def _circles(
    orders: list[plan.Order], path: list[plan.Order], effort: list[int]
) -> Iterator[list[plan.Order]]:
    """Chains that come back to their start, of orders that can be in force together.

    A longer one that mixes kinds is no paradox, since each kind is obeyed in turn, and real rules
    have them: sunrise overrides a tie, which overrides the Key, which comes before a loss, which
    postpones sunrise.
    """

    def meets(one: tuple[str, str], other: tuple[str, str]) -> bool:
        return one[0] == other[0] and (one[1] == other[1] or "" in (one[1], other[1]))

    if meets(path[-1].then, path[0].first):
        yield path
    if len({order.kind for order in path}) > 1:
        return
    picks = dict(order.under for order in path if order.under)
    effort[0] -= len(orders)
    for order in orders if effort[0] > 0 and len(path) < limits.RULEBOOK_CALLS else ():
        fits = order.under is None or picks.get(order.under[0], order.under[1]) == order.under[1]
        fits &= len(path) == 1 or order.kind == path[0].kind
        if fits and meets(path[-1].then, order.first) and order not in path:
            yield from _circles(orders, [*path, order], effort)
