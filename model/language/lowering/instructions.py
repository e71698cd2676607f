"""What a rule does, line by line, as statements of the core."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.errors import quoted
from rulechart.model.language import core, plan
from rulechart.model.language.core import (
    CARD,
    FLAG,
    NAME,
    NUMBER,
    ROW,
    SEAT,
    TEXT,
    Block,
    Do,
    Expr,
    If,
    Let,
    Settle,
    constant,
    item,
)
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering import cards, choices, moves
from rulechart.model.language.lowering.context import EFFECT, Context, joined, part_of
from rulechart.model.language.lowering.flow import Flow
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names import types
from rulechart.model.language.names.book import Rule
from rulechart.model.language.names.declaring import INSTRUCTIONS
from rulechart.model.language.names.scope import ABILITY, SPOILT, Scope


class Instructions:
    """Actions and moves are spelt out where they are used, so each costs no call."""

    def __init__(self, context: Context, flow: Flow) -> None:
        self.context, self.flow = context, flow
        self.book, self.program, self.read = context.book, context.program, context.expressions
        self.insteads: list[tuple[Rule, Node, int]] = []
        self.used: set[str] = set()

    def body(self, lines: Sequence[Node], scope: Scope) -> Block:
        """A whole rule's lines."""
        chose = self.program.local(NAME)
        scope = replace(scope, chose=chose)
        return [Let(chose, core.NOBODY), *self.block(lines, scope)]

    def block(self, lines: Sequence[Node], scope: Scope) -> Block:
        block: Block = []
        open_if: If | None = None
        branches = 0
        for before, line in zip([None, *lines], lines, strict=False):
            self.book.grow(line, 10)
            if line.kind == "let" or (line.kind == "broken" and line.text.startswith("let ")):
                named = line.name if line.kind == "let" else line.parts[1]
                outer, scope = scope, scope.naming({named: SPOILT})
            with self.book.mistakes.noted():
                if line.kind == "let":
                    made, local = self._let(line, outer)
                    block, scope = block + made, scope.naming({line.name: local})
                elif line.kind in ("else", "else_if"):
                    if before is None or before.kind not in ("if", "else_if", "broken"):
                        raise Mistake(line, 'an "else" follows an "if", at the same depth')
                    branches = 1 if before.kind == "if" else branches + 1
                    if branches == limits.BRANCHES:
                        raise Mistake(line, f"more than the limit of {limits.BRANCHES} branches")
                    made = self._if(line, scope) if line.parts else self._inside(line, scope)
                    if open_if is not None:
                        open_if.no = made
                elif line.kind not in INSTRUCTIONS:
                    cause = "only an instruction can stand here"
                    raise Mistake(line, f"{cause}; this line goes straight under its rule")
                else:
                    lower: Callable[[Node, Scope], Block] = getattr(self, f"_{line.kind}")
                    block += (made := lower(line, scope))
                open_if = made[0] if made and isinstance(made[0], If) else None
        return block

    def replaceable(self, name: str, scope: Scope, given: Sequence[Expr], body: Block) -> Block:
        """The body, unless a rule acts instead of it."""
        entries, routines, me = [], [], scope.me or core.NOBODY
        for rule, line, routine in self.insteads:
            if line.name == name and rule.id not in scope.replacing:
                holding = self.context.holding(rule, scope, me)
                inner = holding.scope.naming(dict(zip(self.told(line), given, strict=True)))
                test = self.read.test(line.parts[1], inner)
                if holding.first != core.NO:
                    entries.append(holding.each(test, entry_of(routine, inner, me, *given)))
                    routines.append(routine)
        if not entries:
            return body
        entry = self.program.local(ROW)
        chosen = Let(entry, Expr("sole", ROW, (joined(entries),), name))
        called: Block = [Settle(), core.Call(entry, tuple(routines))]
        return [chosen, If(Expr("filled", FLAG, (entry,)), called, body)]

    def told(self, instead: Node) -> dict[str, Expr]:
        """A local for each thing that an `instead` is told of what it replaces."""
        book = self.book
        if (doing := book.declared("move", "action").get(instead.name)) is None:
            acting = {id: rule for id, rule in book.rules.items() if _acts(rule)}
            known = {**acting, **book.declared("move", "action")}
            book.find(instead.parts[0], "move, action or acting rule", known)
            return {}
        if doing.kind == "move":
            head = moves.bare_head(self.context, doing)
            pairs = zip(head.names, head.row, strict=True)
            return {name: self.program.local(each.type, each.among) for name, each in pairs}
        return {s.name: self.program.local(s.type, s.among) for s in self.context.slots(doing)}

    def _inside(self, heading: Node, scope: Scope) -> Block:
        return self.block(filled(heading), scope)

    def _broken(self, line: Node, scope: Scope) -> Block:
        raise Mistake(line)

    def _quietly(self, line: Node, scope: Scope) -> Block:
        return self._inside(line, replace(scope, quiet=True))

    def _nothing(self, line: Node, scope: Scope) -> Block:
        return []

    # Values and cards

    def _given(self, node: Node, scope: Scope, among: tuple[str, ...] = ()) -> tuple[Block, Expr]:
        if node.kind == "draw":
            return cards.draw(self.context, node, scope, is_named=True)
        if node.kind == "choose":
            return choices.chosen(self, node, scope)
        if node.kind == "roll":
            return cards.roll(self.context, node, scope)
        return [], self.read.read(node, scope, among)

    def _let(self, line: Node, scope: Scope) -> tuple[Block, Expr]:
        if line.name in ("me", "my", "yes", "no", "none"):
            raise Mistake(line.parts[0], f"{quoted(line.name)} is a word of the language")
        block, value = self._given(line.parts[1], scope)
        local = self.program.local(value.type, value.among, value.home)
        return [*block, Let(local, value)], local

    def _assign(self, line: Node, scope: Scope) -> Block:
        named, node = line.parts
        target = self.read.read(named, scope)
        if not target.op.endswith("variable") or named.text in scope.names:
            raise Mistake(named, f"only a variable can change, and {quoted(named.text)} is not one")
        home = self.book.phases.get(self.book.plan.variables[target.value].phase)
        if home is not None and scope.is_exact and home not in scope.phase.outwards():
            raise Mistake(named, f"{target.value} belongs to {home.id}, and changes only there")
        if line.kind == "assign":
            block, value = self._given(node, scope, target.among)
        else:
            op = "plus" if line.kind == "increase" else "minus"
            block, value = [], self.read.combined(op, target, line.parts, scope)
        value = types.fit(self.book, value, target.type, node, target.among)
        whose = target.args[0] if target.args else core.NOBODY
        quiet = constant(scope.quiet, FLAG)
        return [*block, Do("assign", (constant(target.value, TEXT), whose, value, quiet))]

    _increase = _decrease = _assign

    def _draw(self, line: Node, scope: Scope) -> Block:
        return cards.draw(self.context, line, scope, is_named=False)[0]

    def _put(self, line: Node, scope: Scope) -> Block:
        return cards.put(self.context, line, scope)

    def _put_under(self, line: Node, scope: Scope) -> Block:
        return cards.put_under(self.context, line, scope)

    def _attach(self, line: Node, scope: Scope) -> Block:
        return cards.attach(self.context, line, scope)

    def _show(self, line: Node, scope: Scope) -> Block:
        return cards.show(self.context, line, scope)

    def _tell(self, line: Node, scope: Scope) -> Block:
        target = line.parts[0]
        event = self.book.find(target.parts[0], "event", self.book.declared("event"))
        block, given = self._held(self.read.arguments(target, self.context.slots(event), scope))
        if event.name == plan.ROLLED:
            raise Mistake(target, "every roll tells this by itself")
        if (
            event.parts[2]
            or event.parts[3].parts
            or event.body
            or event.name in self.context.claimed
        ):
            block.append(Do("tell", (constant(event.name, TEXT), core.row(*given))))
        raised = self.context.raised(event.name, scope.me, *given)
        return block + raised[event.name in self.context.claimed :]

    def _held(self, values: list[Expr]) -> tuple[Block, list[Expr]]:
        """The values as they are now, whatever happens next."""
        fresh = self.program.local
        held = [v if v.op == "local" else fresh(v.type, v.among, v.home) for v in values]
        return [Let(*pair) for pair in zip(held, values, strict=True) if pair[0] != pair[1]], held

    # Branches and loops

    def _if(self, line: Node, scope: Scope) -> Block:
        body, test = self._inside(line, scope), self.read.test(line.parts[0], scope)
        return [If(test, body, says=f"if {line.parts[0].text}")]

    def _as(self, line: Node, scope: Scope) -> Block:
        seat = self.read.present(self.read.typed(line.parts[0], scope, SEAT), line.parts[0])
        block, (me,) = self._held([seat])
        return block + self._inside(line, replace(scope, me=me))

    def _repeat(self, line: Node, scope: Scope) -> Block:
        times = self.read.typed(line.parts[0], scope, NUMBER)
        return cards.repeated(self.program, times, lambda left: self._inside(line, scope))

    def _until(self, line: Node, scope: Scope) -> Block:
        body, test = self._inside(line, scope), self.read.test(line.parts[0], scope)
        forget = [Let(scope.chose, core.NOBODY)] if scope.chose else []
        asks_again = any(each.kind == "choose" for each in line.lines())
        return [*forget * asks_again, core.While(core.negated(test), body)]

    def _each(self, line: Node, scope: Scope) -> Block:
        name, listed, first, test, at_once = line.parts
        items = self.read.source(name, listed, scope)
        if first is not None:
            start = self.read.typed(first, scope, types.item_of(items.type))
            gap = f"{quoted(first.text)} is not among those to go through"
            items = replace(items, op="from", args=(items, start), value=gap)
        local, inner = self.read.bound(name, items, scope)
        if name.text == "seat":
            inner = replace(inner, me=types.fit(self.book, local, SEAT, listed or name))
        if at_once is None:
            body = self._inside(line, inner)
        elif name.text == "seat" and [each.kind for each in line.body] == ["choose"]:
            body = choices.seal(self, line.body[0], inner)
        else:
            raise Mistake(at_once, 'write "each seat at once: choose ...", and nothing more')
        body = body if test is None else [If(self.read.test(test, inner), body)]
        loop = cards.looped(self.program, local, items, body)
        return loop if at_once is None else loop + choices.unseal(self, line.body[0], scope)

    def _go(self, line: Node, scope: Scope) -> Block:
        return self.flow.jump(line, scope)

    _go_end = _go

    def _finish(self, line: Node, scope: Scope) -> Block:
        (winner, paying), seat = line.parts, self.program.local(SEAT)
        if winner is None and paying is None:
            raise Mistake(line, 'say how: "finish won by SEAT", "finish paying N", or both')
        won = core.row(self.read.typed(winner, scope, SEAT)) if winner else core.NOBODY
        payoffs = core.NOBODY
        if paying is not None:
            each = self.read.typed(paying, replace(scope.naming({"seat": seat}), me=seat), NUMBER)
            payoffs = core.each(seat, Expr("seats", core.SEATS), core.YES, each)
        return [Settle(), core.Finish(won, payoffs)]

    # Calls

    def _do(self, line: Node, scope: Scope) -> Block:
        target = line.parts[0]
        if target.text == "effect" and ABILITY in scope.names:
            return self._effect(scope.names[ABILITY], scope)
        sequences = {id: p.node for id, p in self.book.phases.items() if p.kind == "sequence"}
        known = sequences | self.book.declared("action")
        doing = self.book.find(target.parts[0], "action or sequence", known)
        slots = self.context.slots(doing)
        block, given = self._held(self.read.arguments(target, slots, scope))
        if doing.kind == "sequence":
            first = self.flow.first(self.book.phases[doing.name])
            frame = core.row(scope.me or core.NOBODY, *given)
            call = core.Call(core.row(core.number(first)), (first,), doing.name, frame)
            return [*block, Settle(), call]
        names = {
            slot.name: replace(local, among=slot.among) if slot.type.endswith(NAME) else local
            for slot, local in zip(slots, given, strict=True)
        }
        inner = self.within(doing, line, scope).naming(names)
        return block + self.replaceable(doing.name, scope, given, self._inside(doing, inner))

    def within(self, doing: Node, user: Node, scope: Scope) -> Scope:
        if doing.name in scope.inside:
            raise Mistake(user, f"{quoted(doing.name)} would contain itself; make it a sequence")
        if len(scope.inside) >= limits.RULEBOOK_NESTING:
            cause = f"nested deeper than the limit of {limits.RULEBOOK_NESTING} levels"
            raise Mistake(user, cause)
        self.used.add(doing.name)
        names = self.context.scope(self.book.homes[doing][0]).names
        return replace(scope, names=names, inside=(*scope.inside, doing.name))

    def _use(self, line: Node, scope: Scope) -> Block:
        if not any(column.type.startswith("abilit") for column in self.book.plan.columns.values()):
            raise Mistake(line, 'cards have no abilities; declare "column ability: abilities"')
        self.book.plan.uses_cards = True
        card = self.read.present(self.read.typed(line.parts[0], scope, CARD), line.parts[0])
        abilities = Expr("uses", core.ROWS, (card, scope.me or core.NOBODY))
        ability = self.program.local(ROW)
        return cards.looped(self.program, ability, abilities, self._effect(ability, scope))

    def _effect(self, ability: Expr, scope: Scope) -> Block:
        acts = tuple(phrase.code for phrase in self.book.plan.phrases if phrase.kind == "acts")
        routine = Expr("routine_of", NUMBER, (part_of(ability, EFFECT, NUMBER),))
        me = item(ability, 1, SEAT)
        run: Block = [] if scope.quiet else [Do("use", (ability,))]
        run.append(core.Call(core.row(routine, me, ability, me), acts))
        meets = Expr("call", FLAG, (ability,), self.context.meets)
        return [Settle(), If(meets, run)] if acts else []

    def _later(self, line: Node, scope: Scope) -> Block:
        moment, _ = self.context.moment(line.parts[0])
        outer = {name: each for name, each in scope.names.items() if each is not SPOILT}
        kept = {name: self.program.local(each.type, each.among) for name, each in outer.items()}
        me, ability = self.program.local(SEAT), kept.get(ABILITY) or self.program.local(ROW)
        root = self.book.root
        inner = Scope(root, scope.names | kept, scope.me and me, scope.rule, inside=scope.inside)
        says = f"Later, at {line.parts[0].text}"
        routine = core.Routine("waits", scope.rule, scope.phase.id, says)
        index = self.program.routine(routine)
        routine.body = [*self.body(filled(line), inner), core.Return(index)]
        expressions = (e for each in core.statements_in(routine.body) for e in core.read_by(each))
        used = {local for each in expressions for local in each.locals()}
        names = [name for name in kept if kept[name].value in used and name != ABILITY]
        routine.parameters = (me, ability, *(kept[name] for name in names))
        self.program.watchers.setdefault(moment, []).append(index)
        entry = entry_of(index, self.context.ranked(scope), *(outer[name] for name in names))
        return [Do("postpone", (constant(moment, TEXT), entry))]

    def _choose(self, line: Node, scope: Scope) -> Block:
        return choices.choose(self, line, scope)


def filled(heading: Node) -> list[Node]:
    if not heading.body:
        raise Mistake(heading, "what it does comes after a colon, or indented under it")
    return heading.body


def entry_of(routine: int, scope: Scope, *given: Expr) -> Expr:
    """A routine with its seat, its ability and whatever else it takes."""
    ability = scope.names.get(ABILITY, core.NOBODY)
    return core.row(core.number(routine), scope.me or core.NOBODY, ability, *given)


def _acts(rule: Rule) -> bool:
    return bool(rule.steps) or any(line.kind == "when" for line in rule.standing)
