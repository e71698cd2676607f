"""What a rulebook holds itself to: checks as it loads, and claims for a search to test."""

from collections.abc import Iterator
from typing import Any

from rulechart.model.language import core, plan
from rulechart.model.language.core import CARD, FLAG, ROW, SEAT, TEXT, Expr, item
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering.context import Context, first_of
from rulechart.model.language.lowering.telling import NEEDS_NO_TABLE
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.book import Rule
from rulechart.model.language.names.scope import Scope

_ON_THE_SHEET = (*NEEDS_NO_TABLE, "cards", "column", "is_kind", "call", "part", "sorted", "the")
_PROMISES = ("always", "whenever", "sometimes", "sometimes_won", "can_end", "playable")


def lower_checks(context: Context) -> None:
    for rule, line in context.lines("check"):
        with context.book.mistakes.noted():
            if rule.each_card or rule.phrase is not None:
                _check_cards(context, rule, line)
                continue
            holding = context.holding(rule, Scope(rule.phase), None)
            faults = holding.each(*_fault(context, rule, line, holding.scope))
            function = context.program.function(core.Function((), faults))
            context.plan.checks.append((function, context.book.place(line)))


def _fault(context: Context, rule: Rule, line: Node, scope: Scope) -> tuple[Expr, Expr]:
    words = context.expressions.words(line.parts[1], scope)
    cited = Expr("text", TEXT, (*words.args, core.constant(f" (clause {rule.id})", TEXT)))
    return core.negated(context.expressions.test(line.parts[0], scope)), cited


def _check_cards(context: Context, rule: Rule, line: Node) -> None:
    """It is tested as the sheet is read, so that a fault has the line of its card."""
    given, scope = context.program.local(CARD if rule.each_card else ROW), Scope(context.book.root)
    if rule.each_card:
        scope = scope.naming({"card": given})
    else:
        scope = context.with_ability(scope, given, rule.phrase)
    fault = first_of([_fault(context, rule, line, scope)])
    if any(op not in _ON_THE_SHEET for op in _operations(context.program, fault, set())):
        raise Mistake(line, "a check on cards reads only their columns, and nothing of the table")
    function = context.program.function(core.Function((given,), fault))
    context.plan.card_checks.append((function, -1 if rule.phrase is None else rule.phrase))


def _operations(program: core.Program, expression: Expr, seen: set[int]) -> Iterator[str]:
    for part in expression.parts():
        yield part.op
        if part.op == "call" and part.value not in seen:
            seen.add(part.value)
            if isinstance(function := program.functions[part.value], core.Function):
                yield from _operations(program, function.body, seen)


def lower_claim(context: Context, node: Node) -> None:
    book, read = context.book, context.expressions
    promises = [line for line in node.body if line.kind != "impossible"]
    if len(promises) != 1 or (line := promises[0]).kind not in _PROMISES:
        is_broken = any(each.kind == "broken" for each in node.body)
        cause = 'under a claim comes one "always", "whenever" or "sometimes"'
        raise Mistake(node, cause * (not is_broken))
    given, scope, moment = context.program.local(ROW), Scope(book.root), ""
    if line.kind == "whenever":
        moment, slots = context.moment(line.parts[0])
        if line.parts[0].kind in ("runs_out", "enters", "idle") or moment in book.declared("move"):
            cause = "a claim is about an event, or the start or end of a phase"
            raise Mistake(line.parts[0], cause)
        scope = scope.naming(
            {s.name: item(given, at, s.type, s.among) for at, s in enumerate(slots)}
        )
    if line.kind == "sometimes_won":
        holds = Expr("same_items", FLAG, (given, core.row(read.typed(line.parts[0], scope, SEAT))))
    else:
        holds = read.test(line.parts[-1] if line.parts else None, scope)
    kind: Any = line.kind.removesuffix("_won")
    function = context.program.function(core.Function((given,), holds))
    claim = plan.Claim(kind, node.parts[1].string, function, moment)
    # An amendment may have taken a rule away, and the claim still stands.
    cited = node.parts[2].parts if node.parts[2] else []
    is_last = all(file.endswith(".strategy") for file in book.files[book.place(node).text + 1 :])
    for id in cited if is_last else ():
        book.find(id, "rule", book.rules)
    claim.cites = tuple(id.text for id in cited if id.text in book.rules)
    claim.impossible = _proofs(context, [each for each in node.body if each is not line], kind)
    context.plan.claims[node.name] = claim


def _proofs(context: Context, lines: list[Node], kind: str) -> int | None:
    if not lines:
        return None
    if kind in ("always", "whenever"):
        raise Mistake(lines[0], "this is for a claim that something can happen")
    card, read = context.program.local(CARD), context.expressions
    scope = Scope(context.book.root, {"card": card} if kind == "playable" else {})
    reasons = [
        (read.test(each.parts[0], scope), read.words(each.parts[1], scope)) for each in lines
    ]
    return context.program.function(core.Function((card,), first_of(reasons)))
