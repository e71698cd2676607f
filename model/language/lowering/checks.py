"""What a rulebook holds its settings and cards to, as it loads."""

from collections.abc import Iterator

from rulechart.model.language import core
from rulechart.model.language.core import CARD, ROW, TEXT, Expr
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering.context import Context, first_of
from rulechart.model.language.lowering.telling import NEEDS_NO_TABLE
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.book import Rule
from rulechart.model.language.names.scope import Scope

_ON_THE_SHEET = (*NEEDS_NO_TABLE, "cards", "column", "is_kind", "call", "part", "sorted", "the")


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
