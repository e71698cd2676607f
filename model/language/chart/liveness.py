"""Which locals must be kept at each place. Fewer of them make more positions equal."""

from rulechart.model.language import core

Live = frozenset[int]


class Liveness:
    """`after` gives the locals that may still be read once a statement is over."""

    def __init__(self, program: core.Program) -> None:
        self.after: dict[core.Statement, Live] = {}
        self.before: dict[core.Statement, Live] = {}
        for routine in program.routines:
            self._block(routine.body, frozenset())

    def _block(self, block: core.Block, live: Live) -> Live:
        for statement in reversed(block):
            self.after[statement] = live
            live = self.before[statement] = self._statement(statement, live)
        return live

    def _statement(self, statement: core.Statement, live: Live) -> Live:
        reads = frozenset[int]().union(*(each.locals() for each in core.read_by(statement)))
        match statement:
            case core.Let():
                return live - {statement.local.value} | reads
            case core.Ask():
                return live - {statement.into.value} | reads
            case core.If():
                return reads | self._block(statement.yes, live) | self._block(statement.no, live)
            case core.While():
                # One lap shows all that the next can need, so loops in loops do not multiply.
                known = self.before.get(statement, frozenset())
                head = live | reads | known
                if not (lap := self._block(statement.body, head)) <= head:
                    self._block(statement.body, head := head | lap)
                return head
            case core.Choose():
                for case in statement.cases:
                    given = {each.value for each in (*case.row, case.words)}
                    reads |= self._block(case.body, live) - given
                return reads
            case core.Goto() | core.Return() | core.Finish():
                return reads
        return live | reads
