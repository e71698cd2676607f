"""How play goes from step to step: into phases, round them and out, and by jumps."""

from msgspec.structs import replace

from rulechart.events.errors import quoted
from rulechart.model.language import core
from rulechart.model.language.core import FLAG, ROW, SEAT, TEXT, Block, Do, Expr, Goto, If, constant
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering.context import Context
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.book import Phase, Rule
from rulechart.model.language.names.scope import Scope


class Flow:
    """Each step is a routine. A phase has one of its own only where something happens there."""

    def __init__(self, context: Context) -> None:
        self.context, self.book, self.program = context, context.book, context.program
        self.steps: dict[Rule, int] = {}
        self.starts: dict[Phase, int] = {}
        self.ends: dict[Phase, int] = {}
        self._with_variables = {
            self.book.homes[node][0].id for node in self.book.declared("variable").values()
        } | context.flagged
        self._number(self.book.root)
        for phase in self.book.phases.values():
            if phase.kind == "sequence":
                self._number(phase)

    def _number(self, phase: Phase) -> None:
        heard = self.context.watched | self.context.claimed
        title = self.book.plan.phases[phase.id].title if phase.id else "the game"
        first = phase.members[0] if phase.members else None
        is_plain = isinstance(first, Rule) or (
            first is not None and not first.repeats and "if" not in first.clauses
        )
        if not is_plain or f"start of {phase.id}" in heard or phase.id in self.context.flagged:
            routine = core.Routine("edge", "", phase.id, f"Start of {title}")
            self.starts[phase] = self.program.routine(routine)
        for member in phase.members:
            if isinstance(member, Phase):
                self._number(member)
            else:
                self.steps[member] = self.program.routine(core.Routine("step", member.id, phase.id))
        if f"end of {phase.id}" in heard:
            routine = core.Routine("edge", "", phase.id, f"End of {title}")
            self.ends[phase] = self.program.routine(routine)

    def lower_edges(self) -> None:
        raised = self.context.raised
        for phase, routine in self.starts.items():
            with self.book.mistakes.noted():
                opening = [
                    *self._flags([phase]),
                    *raised(f"start of {phase.id}", self.actor(phase)),
                ]
                self.program.routines[routine].body = [*opening, core.Settle(), *self.on(phase, 0)]
        for phase, routine in self.ends.items():
            with self.book.mistakes.noted():
                closing = [*raised(f"end of {phase.id}", self.actor(phase)), core.Settle()]
                self.program.routines[routine].body = [*closing, *self._leave(phase)]
        self.program.start = self.first(self.book.root)

    def scope(self, phase: Phase, rule: str = "") -> Scope:
        scope = self.context.scope(phase, rule)
        return replace(scope, me=self.actor(phase), is_exact=phase.sequence is None)

    def actor(self, phase: Phase) -> Expr | None:
        """The seat that the nearest `as` names, or else the one that called the sequence."""
        outer = None if phase.parent is None else self.actor(phase.parent)
        if phase.kind == "sequence":
            outer = core.item(Expr("frame", ROW, value=phase.id), 0, SEAT)
        if "as" not in phase.clauses:
            return outer
        scope = replace(self.context.scope(phase), me=outer)
        return self.context.expressions.typed(phase.clauses["as"].parts[0], scope, SEAT)

    def first(self, phase: Phase) -> int:
        if phase in self.starts:
            return self.starts[phase]
        member = phase.members[0]
        return self.steps[member] if isinstance(member, Rule) else self.first(member)

    def on(self, phase: Phase, at: int) -> Block:
        """To the phase's member at this place, or to the first after it that is not skipped."""
        block: Block = []
        for member in phase.members[at:]:
            self.book.grow(member.node, 10)
            if isinstance(member, Rule):
                return [*block, Goto(self.steps[member])]
            test = core.all_of(self._clause(member, "if"), self._goes_on(member))
            says = member.clauses["if"].text if "if" in member.clauses else ""
            if test == core.YES:
                return [*block, *self._begin(member, says)]
            block.append(If(test, self._begin(member, says)))
        return [*block, *self._end(phase)]

    def past(self, member: Phase | Rule) -> Block:
        phase = member.phase if isinstance(member, Rule) else member.parent or member
        return self.on(phase, phase.members.index(member) + 1)

    def jump(self, node: Node, site: Scope) -> Block:
        book, named = self.book, node.parts[0]
        members: dict[str, Phase | Rule] = {**book.phases}
        members |= {rule.id: rule for rule in self.steps if node.kind == "go"}
        target = book.find(named, "phase or step" if node.kind == "go" else "phase", members)
        phase = target.phase if isinstance(target, Rule) else target
        if phase.sequence not in (None, site.phase.sequence):
            cause = f"{quoted(named.text)} is in a sequence, which only its own rules can jump in"
            raise Mistake(named, f'{cause}; to call one, write "do NAME"')
        is_afresh = node.kind == "go" and target is phase
        kept = list(phase.outwards())[is_afresh:]
        left = (constant(phase.id, TEXT), constant(is_afresh, FLAG))
        block: Block = [core.Settle(), Do("unwind", left), *self._flags(kept)]
        if isinstance(target, Rule):
            return [*block, Goto(self.steps[target], node.text)]
        if not is_afresh:
            return block + self._end(phase)
        test = core.all_of(self._clause(phase, "if"), self._goes_on(phase))
        if test == core.YES:
            return block + self._begin(phase, node.text)
        return [*block, If(test, self._begin(phase, node.text)), *self.past(phase)]

    def _clause(self, phase: Phase, word: str) -> Expr:
        node = phase.clauses[word].parts[0] if word in phase.clauses else None
        return self.context.expressions.test(node, replace(self.scope(phase), is_exact=False))

    def _goes_on(self, phase: Phase) -> Expr:
        return core.negated(self._clause(phase, "until")) if "until" in phase.clauses else core.YES

    def _flags(self, phases: list[Phase]) -> Block:
        flagged = (phase.id for phase in phases if phase.id in self.context.flagged)
        up = (core.NOBODY, core.YES, core.YES)
        return [Do("assign", (constant(f"in {id}", TEXT), *up)) for id in flagged]

    def _afresh(self, phase: Phase) -> Block:
        has_any = phase.id and phase.id in self._with_variables
        return [Do("afresh", (constant(phase.id, TEXT),))] if has_any else []

    def _begin(self, phase: Phase, says: str) -> Block:
        goto = Goto(self.first(phase), says, new_turn=phase.kind == "turn")
        return [*self._afresh(phase), goto]

    def _end(self, phase: Phase) -> Block:
        return [Goto(self.ends[phase])] if phase in self.ends else self._leave(phase)

    def _leave(self, phase: Phase) -> Block:
        if phase.kind == "sequence":
            return [*self._afresh(phase), core.Return(self.first(phase))]
        if not phase.id:
            cause = constant('the last step is over, and no rule has said "finish"', TEXT)
            return [Do("gap", (cause,))]
        if not phase.repeats:
            return self._afresh(phase) + self.past(phase)
        title = self.book.plan.phases[phase.id].title
        again: Block = [
            Do("spend", (core.number(10),)),
            Goto(self.first(phase), f"next {title}", phase.kind == "turn"),
        ]
        if "until" not in phase.clauses:
            return self._afresh(phase) + again
        goes_on, after = self.program.local(FLAG), self.past(phase)
        for last in after[-1:]:
            if isinstance(last, Goto):
                last.says = last.says or phase.clauses["until"].parts[0].text
        test = core.Let(goes_on, self._goes_on(phase))
        return [test, *self._afresh(phase), If(goes_on, again), *after]
