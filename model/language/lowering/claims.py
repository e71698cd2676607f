"""What a rulebook promises, for a search to test."""

from collections.abc import Iterator
from typing import Any

from rulechart.model.language import core, plan
from rulechart.model.language.core import CARD, FLAG, NUMBER, ROW, ROWS, SEAT, Expr, item
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering.context import EFFECT, Context, first_of, part_of
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.scope import AFTER, BEFORE, Scope

_INVARIANTS = ("always", "whenever")
_PROMISES = (*_INVARIANTS, "sometimes", "sometimes_won", "can_end", "playable")


def lower_claim(context: Context, node: Node) -> None:
    book, read = context.book, context.expressions
    promises = [line for line in node.body if line.kind != "impossible"]
    allowed = _INVARIANTS if promises[1:] else _PROMISES
    if not promises or any(line.kind not in allowed for line in promises):
        is_broken = any(each.kind == "broken" for each in node.body)
        cause = 'under a claim comes one "sometimes", or lines of "always" and "whenever"'
        raise Mistake(node, cause * (not is_broken))
    given, scope, line = context.program.local(ROW), Scope(book.root), promises[0]
    kind: Any = line.kind.removesuffix("_won")
    claim = plan.Claim(kind, node.parts[1].string, 0)
    read.of_claims = {"applies": lambda call, scope: _applies(context, call, scope)}
    try:
        if line.kind in _INVARIANTS and (promises[1:] or _looks_around(context, line)):
            holds = _Stretch(context, claim, given).holds(promises)
        elif line.kind == "sometimes_won":
            winner = core.row(read.typed(line.parts[0], scope, SEAT))
            holds = Expr("same_items", FLAG, (given, winner))
        else:
            if line.kind == "whenever":
                claim.moment, slots = _moment(context, line.parts[0])
                scope = scope.naming(_fields(given, slots, 0))
            holds = read.test(line.parts[-1] if line.parts else None, scope)
    finally:
        read.of_claims = {}
    claim.holds = context.program.function(core.Function((given,), holds))
    # An amendment may have taken a rule away, and the claim still stands.
    cited = node.parts[2].parts if node.parts[2] else []
    is_last = all(file.endswith(".strategy") for file in book.files[book.place(node).text + 1 :])
    for id in cited if is_last else ():
        book.find(id, "rule", book.rules)
    claim.cites = tuple(id.text for id in cited if id.text in book.rules)
    proofs = [each for each in node.body if each.kind == "impossible"]
    claim.impossible = _proofs(context, proofs, kind)
    context.plan.claims[node.name] = claim


def moments_claimed(context: Context, line: Node) -> Iterator[str]:
    """Those that a claim's line is about, which the log must therefore have."""
    if line.kind == "whenever":
        yield _moment(context, line.parts[0])[0]
    for call in _calls(context, line, "told"):
        yield from (_asked(each)[0].text for each in call.parts[1].parts)


def _calls(context: Context, node: Node, *names: str) -> Iterator[Node]:
    if node.kind == "call" and node.name in names and node.name not in context.book.names:
        yield node
    for part in filter(None, node.parts):
        yield from _calls(context, part, *names)


def _looks_around(context: Context, line: Node) -> bool:
    if line.kind == "whenever":
        moment, _ = _moment(context, line.parts[0])
        if moment in (plan.GAME_ENDS, *context.book.declared("move")):
            return True
    return any(_calls(context, line, "before", "after", "told"))


def _moment(context: Context, node: Node) -> tuple[str, list[plan.Slot]]:
    if node.kind == "game_ends":
        return plan.GAME_ENDS, []
    if node.kind in ("runs_out", "enters", "idle"):
        raise Mistake(node, "a claim is about an event, a move, or the start or end of a phase")
    if node.kind in ("start_of", "end_of"):
        return context.moment(node)
    book = context.book
    named = node.parts[-1] if node.kind == "moment" else node
    found = book.find(named, "event or move", book.declared("event", "move"))
    return found.name, context.slots(found) if found.kind == "event" else []


def _fields(row: Expr, slots: list[plan.Slot], first: int) -> dict[str, Expr]:
    return {s.name: item(row, at, s.type, s.among) for at, s in enumerate(slots, first)}


def _asked(node: Node) -> tuple[Node, Node | None]:
    """What `told` is asked about, and any test of it."""
    return (node.parts[0], node.parts[1]) if node.kind == "those" else (node, None)


class _Stretch:
    """A claim about all that comes of one answer. `plan.Claim` says what it is given."""

    def __init__(self, context: Context, claim: plan.Claim, given: Expr) -> None:
        self.context, self.claim, self.given = context, claim, given

    def holds(self, lines: list[Node]) -> Expr:
        read, tests = self.context.expressions, []
        tables = {BEFORE: item(self.given, 0, ROW), AFTER: item(self.given, 1, ROW)}
        scope = Scope(self.context.book.root, tables)
        read.of_claims["told"] = self._told
        self.claim.kind = "each_answer"
        for line in lines:
            if line.kind == "always":
                self.claim.is_always = True
                tests.append(read.test(line.parts[0], scope))
            else:
                named, test = line.parts
                tests.append(core.negated(self._came(named, test, scope, fails=True)))
        return core.all_of(*tests)

    def _told(self, call: Node, scope: Scope) -> Expr:
        asked = map(_asked, call.parts[1].parts)
        return core.any_of(*(self._came(named, test, scope, fails=False) for named, test in asked))

    def _came(self, named: Node, test: Node | None, scope: Scope, *, fails: bool) -> Expr:
        """Whether the moment came with the test true, or else with it false."""
        context, moments = self.context, self.claim.moments
        moment, slots = _moment(context, named)
        if moment not in moments:
            moments.append(moment)
        row = context.program.local(ROW)
        scope = scope.naming(_fields(row, slots, 1))
        if moment in context.book.declared("move"):
            scope = Scope(scope.phase, scope.names, item(row, 1, SEAT))
        found = context.expressions.test(test, scope)
        if test is not None:
            found = Expr(
                "after", FLAG, (item(row, 0, ROW), core.negated(found) if fails else found)
            )
        rows = item(self.given, 2 + moments.index(moment), ROWS)
        return Expr("filled", FLAG, (core.each(row, rows, found, core.YES),))


def _applies(context: Context, call: Node, scope: Scope) -> Expr:
    """The card has the ability, and nothing keeps it from acting."""
    given = call.parts[1].parts
    if len(given) != 2:
        raise Mistake(call, "write applies(ABILITY, CARD)")
    rules = {id: rule for id, rule in context.book.rules.items() if rule.phrase is not None}
    rule = context.book.find(given[0], "ability", rules)
    card = context.expressions.present(context.expressions.typed(given[1], scope, CARD), given[1])
    assert rule.phrase is not None
    if context.plan.phrases[rule.phrase].kind != "acts":
        holding = context.holding(rule, None, None)
        return holding.any(Expr("is", FLAG, (holding.scope.names["this"], card)))
    ability = context.program.local(ROW)
    is_it = Expr("is", FLAG, (part_of(ability, EFFECT, NUMBER), core.number(rule.phrase)))
    meets = Expr("call", FLAG, (ability,), context.meets)
    uses = Expr("uses", ROWS, (card, Expr("owner", SEAT, (card,), "owner")))
    met = core.each(ability, uses, is_it, meets)
    return core.all_of(Expr("filled", FLAG, (met,)), Expr("all", FLAG, (met,)))


def _proofs(context: Context, lines: list[Node], kind: str) -> int | None:
    if not lines:
        return None
    if kind in _INVARIANTS:
        raise Mistake(lines[0], "this is for a claim that something can happen")
    card, read = context.program.local(CARD), context.expressions
    scope = Scope(context.book.root, {"card": card} if kind == "playable" else {})
    reasons = [
        (read.test(each.parts[0], scope), read.words(each.parts[1], scope)) for each in lines
    ]
    return context.program.function(core.Function((card,), first_of(reasons)))
