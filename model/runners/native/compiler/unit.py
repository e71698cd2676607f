"""One module as it is being written: the functions that it needs, and what is known of each."""

from collections.abc import Callable, Iterator
from typing import ClassVar

from msgspec import Struct

from rulechart.events import limits
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.vocabulary import Stop
from rulechart.model.language import core
from rulechart.model.language.chart.footprints import expressions_of
from rulechart.model.language.core import Expr
from rulechart.model.runners.native.compiler.logged import LoggedConstants
from rulechart.model.runners.native.compiler.subset import Runtime
from rulechart.model.runners.native.layout import Layout, Word

_FIXED = {
    *"""constant local setting ruling column is_kind is and or not lt le gt ge plus minus times if
    list in each cards count sum any all filled present call named distinct min max abs over mod
    join without pips has_symbol""".split()  # noqa: SIM905
}
_SMALL = 60
"""A value of up to so many parts, with those that it reads, is spelt out where it is used."""


class Fixed(Struct):
    """A value that no play changes, as a table by its one parameter that matters, or by none.

    `has_gaps` says whether any cell holds `GAP`: at all, and leaving out the cell for none.
    """

    GAP: ClassVar[int] = -1 << 30
    table: int
    parameter: int
    work: int
    has_gaps: tuple[bool, bool]


class Unit:
    def __init__(self, chart: Chart, program: core.Program, *, writes_logs: bool) -> None:
        self.chart, self.program = chart, program
        self.layout = Layout(LoggedConstants(chart, program, writes_logs=writes_logs))
        self.runtime = Runtime(self.layout)
        self.wanted: list[tuple[str, int]] = []
        self._sizes: dict[int, tuple[int, Expr]] = {}
        self._fixed: dict[int, Fixed | None] = {}
        self._whole: dict[int, int] = {}
        self._own = [
            [part for each in expressions_of(function) for part in each.parts()]
            for function in program.functions
        ]
        self._ops = [{part.op for part in parts} for parts in self._own]
        self._calls = [{*_called(parts)} for parts in self._own]
        self._reached: dict[int, set[int]] = {}

    def want(self, form: str, index: int) -> str:
        """The name of a function that is still to be written. Equal menus share one."""
        index = self.program.functions.index(self.program.functions[index])
        self.wanted += [(form, index)] * ((form, index) not in self.wanted)
        return f"{form}{index:d}"

    def size(self, expression: Expr) -> int:
        if id(expression) not in self._sizes:
            self._sizes[id(expression)] = 1 + sum(map(self.size, expression.args)), expression
        return self._sizes[id(expression)][0]

    def _reach(self, index: int) -> set[int]:
        if index not in self._reached:
            found, waiting = set[int](), [index]
            while waiting:
                waiting += (fresh := self._calls[waiting.pop()] - found)
                found |= fresh
            self._reached[index] = found
        return self._reached[index]

    def is_circular(self, index: int) -> bool:
        return index in self._reach(index)

    def _any(self, index: int, test: Callable[[int], object]) -> bool:
        return any(test(each) or self.is_circular(each) for each in {index, *self._reach(index)})

    def looks_ahead(self, index: int) -> bool:
        return any("after" in self._ops[each] for each in {index, *self._reach(index)})

    def may_conflict(self, expression: Expr) -> bool:
        called = _called([*expression.parts()])
        return any(self._any(each, lambda at: "set" in self._ops[at]) for each in called)

    def small(self, index: int) -> Expr | None:
        """The body of a value that is worth spelling out."""
        function = self.program.functions[index]
        assert isinstance(function, core.Function)
        return function.body if self._whole_size(index) <= _SMALL else None

    def _whole_size(self, index: int) -> int:
        if self.is_circular(index):
            return limits.RULEBOOK_SIZE
        if index not in self._whole:
            calls = (part.value for part in self._own[index] if part.op == "call")
            inner = sum(self._whole_size(each) for each in calls if not self.fixed(each))
            self._whole[index] = len(self._own[index]) + inner
        return self._whole[index]

    def fixed(self, index: int) -> Fixed | None:
        if index not in self._fixed:
            is_fixed = not self._any(index, lambda at: self._ops[at] - _FIXED)
            self._fixed[index] = self._tabled(index) if is_fixed else None
        return self._fixed[index]

    def _tabled(self, index: int) -> Fixed | None:
        function, kit = self.program.functions[index], self.chart.kit
        assert isinstance(function, core.Function)
        used = [
            at
            for at, each in enumerate(function.parameters)
            if each.value in function.body.locals()
        ]
        types = [function.parameters[at].type for at in used]
        if types not in ([], [core.CARD], [core.SEAT]):
            return None
        keys = {core.CARD: kit.cards, core.SEAT: (*kit.seats, *kit.plan.sides)}
        table, work = kit.lay(kit.seats[: self.chart.player_counts[-1]]), 0
        cells: dict[object, object] = {}
        for key in (None, *(keys[types[0]] if used else ())):
            table.work = limits.WORK
            given = [key if at in used else None for at in range(len(function.parameters))]
            try:
                cells[key] = kit.functions[index](table, *given)
            except (Stop, KeyError) as stop:
                if getattr(stop, "reason", "gap") != "gap":
                    return None
                cells[key] = Word(Fixed.GAP)
            work += limits.WORK - table.work
            if work > limits.WORK:
                return None
        gaps = [key for key, cell in cells.items() if isinstance(cell, Word)]
        address = self.layout.table(f"value {index}", cells)
        return Fixed(
            address,
            used[0] if used else -1,
            work // len(cells),
            (bool(gaps), any(gaps) or not used),
        )


def _called(parts: list[Expr]) -> Iterator[int]:
    return (part.value for part in parts if part.op in ("call", "can"))
