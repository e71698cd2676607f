"""What every part of the lowering shares: moments, and where and for whom a rule holds."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import quoted
from rulechart.model.language import core, plan
from rulechart.model.language.core import CARD, FLAG, NAME, NUMBER, ROW, SEAT, Expr, constant, item
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names import types
from rulechart.model.language.names.book import Book, Phase, Rule
from rulechart.model.language.names.expressions import Expressions
from rulechart.model.language.names.scope import ABILITY, Scope

IDLE = "nothing waits"
EFFECT, TRIGGER, CONDITION = 0, 2, 4
"""Where each phrase of an ability stands in its row. Its slots follow it."""


class Holding(Struct, frozen=True):
    """A rule at one place: once, or once for each seat or each card that has its ability.

    `last` is tested after the line's own condition. So the referee is asked, and a card's own
    standing is questioned, only where that matters.
    """

    scope: Scope
    first: Expr
    last: Expr
    local: Expr | None = None
    source: Expr = core.NOTHING

    def each(self, test: Expr, result: Expr) -> Expr:
        listed = Expr("list", core.LIST + result.type, (result,))
        if self.local is None:
            test = core.all_of(self.first, test, self.last)
            return _only_if(test, listed)
        found = core.each(self.local, self.source, core.all_of(test, self.last), result)
        return _only_if(self.first, found)

    def any(self, test: Expr) -> Expr:
        if self.local is None:
            return core.all_of(self.first, test, self.last)
        return Expr("filled", FLAG, (self.each(test, core.YES),))


def _only_if(test: Expr, items: Expr) -> Expr:
    if test in (core.YES, core.NO):
        return items if test == core.YES else core.NOTHING
    return Expr("if", items.type, (test, items, core.NOTHING))


def joined(lists: list[Expr]) -> Expr:
    return Expr("join", core.ROWS, tuple(each for each in lists if each != core.NOTHING))


def first_of(sayings: list[tuple[Expr, Expr]]) -> Expr:
    """The words of the first whose test holds; empty if there is none."""
    words = constant("", core.TEXT)
    for test, said in reversed(sayings):
        words = said if test == core.YES else Expr("if", core.TEXT, (test, said, words))
    return words


def part_of(ability: Expr, at: int, type: str = ROW) -> Expr:
    return item(Expr("part", ROW, (item(ability, 2, NUMBER),)), at, type)


class Context:
    """`flagged` are the phases that keep a flag up while play is in them.

    Most need none, since the place of a rule shows whether it holds. `wanted` collects the rest.
    """

    def __init__(self, book: Book, flagged: set[str]) -> None:
        self.book, self.plan, self.program = book, book.plan, core.Program()
        self.expressions = Expressions(book, self.program)
        self.flagged, self.wanted = flagged, set[str]()
        self._lines: dict[tuple[str, ...], list[tuple[Rule, Node]]] = {}
        self.watched: set[str] = set()
        self.claimed: set[str] = set()
        self.acting, self.meets = (self.program.function(core.Menu(())) for _ in range(2))
        self.order = (
            self.program.function(core.Menu(())) if any(self.lines("order_abilities")) else -1
        )

    def lines(self, *kinds: str) -> Iterator[tuple[Rule, Node]]:
        if kinds not in self._lines:
            rules = self.book.rules.values()
            self._lines[kinds] = [
                (r, each) for r in rules for each in r.standing if each.kind in kinds
            ]
        for rule, line in self._lines[kinds]:
            self.book.grow(line, 1)
            yield rule, line

    def scope(self, phase: Phase, rule: str = "") -> Scope:
        """A sequence's parameters can be read by every rule in it."""
        if (sequence := phase.sequence) is None:
            return Scope(phase, rule=rule)
        frame, slots = Expr("frame", ROW, value=sequence.id), self.slots(sequence.node)
        names = {s.name: item(frame, at, s.type, s.among) for at, s in enumerate(slots, 1)}
        return Scope(phase, names, rule=rule)

    def slots(self, declaration: Node) -> list[plan.Slot]:
        return types.slots(
            self.book, declaration.parts[1].parts, of_event=declaration.kind == "event"
        )

    def is_in(self, phase: Phase, site: Scope | None) -> Expr:
        if not phase.id or (site is not None and phase in site.phase.outwards()):
            return core.YES
        if site is not None and site.is_exact:
            return core.NO
        if phase.kind == "sequence":
            return Expr("in_sequence", FLAG, value=phase.id)
        self.wanted.add(phase.id)
        return Expr("variable", FLAG, value=f"in {phase.id}")

    def holding(self, rule: Rule, site: Scope | None, player: Expr | None) -> Holding:
        """`player` is the seat that is acting, which a plain rule calls `me`."""
        scope = replace(self.scope(rule.phase, rule.id), me=player)
        scope = scope.naming({"player": player} if player else {})
        first, last = self.is_in(rule.phase, site), core.YES
        if rule.under is not None:
            ruling = Expr("ruling", NAME, value=rule.under[0])
            last = Expr("is", FLAG, (ruling, constant(rule.under[1], NAME)))
        if rule.each_seat:
            seat = self.program.local(SEAT)
            return Holding(replace(scope, me=seat), first, last, seat, Expr("seats", core.SEATS))
        if rule.phrase is None:
            return Holding(scope, first, last)
        ability, phrase = self.program.local(ROW), self.plan.phrases[rule.phrase]
        tests = [] if phrase.anywhere else [self.acting]
        tests += [self.meets] * (phrase.kind == "lasts")
        last = core.all_of(*(Expr("call", FLAG, (ability,), test) for test in tests))
        source = Expr("abilities", core.ROWS, value=rule.phrase)
        return Holding(self.with_ability(scope, ability, rule.phrase), first, last, ability, source)

    def with_ability(self, scope: Scope, ability: Expr, phrase: int | None) -> Scope:
        names = {"this": item(ability, 0, CARD), ABILITY: ability}
        if phrase is not None:
            kind = self.plan.phrases[phrase].kind
            given = part_of(ability, {"trigger": TRIGGER, "condition": CONDITION}.get(kind, 0) + 1)
            for at, slot in enumerate(self.plan.phrases[phrase].slots):
                type = NAME if slot.type == CARD else slot.type
                names[slot.name] = item(given, at, type, slot.among)
        return replace(scope.naming(names), me=item(ability, 1, SEAT))

    def ranked(self, scope: Scope) -> Scope:
        """An ability that is to wait takes along its card's place in their order, or 0."""
        if self.order < 0 or (ability := scope.names.get(ABILITY)) is None:
            return scope
        cards, card = Expr("call", core.CARDS, (core.NOBODY,), self.order), item(ability, 0, CARD)
        place = Expr(
            "otherwise", NUMBER, (Expr("position", NUMBER, (cards, card), ""), core.number(0))
        )
        rest = item(ability, 1, SEAT), item(ability, 2, NUMBER)
        return scope.naming({ABILITY: core.row(card, *rest, place)})

    def moment(self, node: Node) -> tuple[str, list[plan.Slot]]:
        """A moment's key, and what the rules that it sets off are told of it."""
        if node.kind == "idle":
            return IDLE, []
        book, named = self.book, node.parts[-1]
        if node.kind in ("start_of", "end_of"):
            steps = {id: rule for id, rule in book.rules.items() if rule in rule.phase.members}
            found = book.find(named, "phase or step", {**book.phases, **steps})
            return f"{node.kind.removesuffix('_of')} of {found.id}", []  # type: ignore[attr-defined]
        if node.kind == "moment":
            declared = book.find(named, "event or move", book.declared("event", "move"))
            if (declared.name, declared.kind) == (plan.ROLLED, "event"):
                raise Mistake(named, "this only words a roll; tell an event of your own after it")
            return declared.name, self.slots(declared) if declared.kind == "event" else []
        zone = named.parts[-1]
        book.find(zone, "zone", book.plan.zones)
        if [part.text for part in named.parts[:-1]] not in ([], ["my"]):
            raise Mistake(named, f"write {quoted(zone.text)}, or {quoted('my.' + zone.text)}")
        if node.kind == "runs_out":
            return f"{zone.text} runs out", []
        return f"enters {zone.text}", [plan.Slot(node.parts[0].text, CARD)]

    def settled(self, scope: Scope) -> core.Block:
        """All that is waiting runs. In a step, so do the rules for when nothing waits."""
        if IDLE not in self.watched or not scope.is_exact:
            return [core.Settle()]
        given = (scope.me or core.NOBODY, core.row())
        due = Expr("filled", FLAG, (Expr("call", core.ROWS, given, self.plan.triggers[IDLE]),))
        return [core.Settle(), core.While(due, [*self.raised(IDLE, scope.me), core.Settle()])]

    def raised(self, moment: str, me: Expr | None, *given: Expr) -> core.Block:
        key = constant(moment, core.TEXT)
        block: core.Block = [core.Do("reach", (key,))] if moment in self.claimed else []
        if moment in self.watched:
            block.append(core.Do("set_off", (key, me or core.NOBODY, core.row(*given))))
        return block
