"""The small language that every rulebook is lowered to. A back end sees nothing else.

An expression reads the table and changes nothing. A routine is a block of statements, some of
which stop: play is then at a state of the chart. Locals are numbered, and never shared.
"""

from collections.abc import Iterator
from typing import Any, Literal, TypeAlias

from msgspec import Struct

NUMBER, FLAG, SEAT, CARD, NAME = "number", "flag", "seat", "card", "name"
FACE, TEXT, ZONE, NONE = "face", "text", "zone", "none"
ROW = "row"
"""A few values of any types, which only the compiler makes."""
LIST = "list of "
CARDS, SEATS, NUMBERS, ROWS = LIST + CARD, LIST + SEAT, LIST + NUMBER, LIST + ROW
EMPTY = LIST + "anything"


class Expr(Struct, frozen=True):
    """`value` is what the operation needs besides its `args`: a constant, a name or a local.

    `among` lists the names or the zones that it can be, if that is known. `home` is the zone in
    which its cards lay when it was read.
    """

    op: str
    type: str
    args: tuple["Expr", ...] = ()
    value: Any = None
    among: tuple[str, ...] = ()
    home: "Expr | None" = None

    def parts(self) -> Iterator["Expr"]:
        waiting = [self]
        while waiting:
            yield (each := waiting.pop())
            waiting += each.args

    def locals(self) -> set[int]:
        """Those that it reads, and does not bind itself."""
        parts = list(self.parts())
        bound = {each.value for each in parts if each.op == "each"}
        return {each.value for each in parts if each.op == "local"} - bound


def constant(value: Any, type: str) -> Expr:
    return Expr("constant", type, value=value, among=(value,) if type in (NAME, ZONE) else ())


YES, NO, NOBODY = constant(True, FLAG), constant(False, FLAG), constant(None, NONE)
NOTHING = Expr("list", EMPTY)


def number(value: int) -> Expr:
    return constant(value, NUMBER)


def row(*items: Expr) -> Expr:
    return Expr("row", ROW, items)


def item(of: Expr, at: int, type: str, among: tuple[str, ...] = ()) -> Expr:
    return Expr("item", type, (of, number(at)), among=among)


def negated(test: Expr) -> Expr:
    return {YES: NO, NO: YES}.get(test) or Expr("not", FLAG, (test,))


def all_of(*tests: Expr) -> Expr:
    return _joined("and", tests, YES, NO)


def any_of(*tests: Expr) -> Expr:
    return _joined("or", tests, NO, YES)


def _joined(op: str, tests: tuple[Expr, ...], idle: Expr, final: Expr) -> Expr:
    flat = [p for test in tests for p in (test.args if test.op == op else (test,)) if p != idle]
    if final in flat or len(flat) < 2:
        return final if final in flat else flat[0] if flat else idle
    return Expr(op, FLAG, tuple(flat))


def each(local: Expr, source: Expr, test: Expr, result: Expr) -> Expr:
    """The result, for each item of the source that passes the test."""
    if test == YES and result == local:
        return source
    args = (source, test, result)
    return Expr("each", LIST + result.type, args, local.value, result.among, result.home)


class Let(Struct, eq=False):
    local: Expr
    value: Expr


class Do(Struct, eq=False):
    """An effect that the runtime carries out, such as `put`. Some emit events."""

    effect: str
    args: tuple[Expr, ...] = ()


class If(Struct, eq=False):
    test: Expr
    yes: "Block"
    no: "Block" = []
    says: str = ""


class While(Struct, eq=False):
    test: Expr
    body: "Block"


class Ask(Struct, eq=False):
    """Chance picks a card from the zone `source` for the zone `to`, or an item of a list.

    A roll may be for a card, which is then `to`.
    """

    kind: Literal["draw", "roll"]
    into: Expr
    me: Expr
    source: Expr
    to: Expr = NOBODY
    gap: str = ""


class Case(Struct, eq=False):
    """What follows one kind of move. `row` takes what was chosen, and `words` the move's name."""

    move: str
    row: tuple[Expr, ...]
    words: Expr
    body: "Block"


class Choose(Struct, eq=False):
    """The first of `args` is the seat that picks from the menu."""

    menu: int
    args: tuple[Expr, ...]
    cases: list[Case]


class Pause(Struct, eq=False):
    """A place to stop for the referee, which is kept only if what follows reads a ruling."""


class Settle(Struct, eq=False):
    """What has been set off runs. `routines` are those that can be waiting here."""

    routines: tuple[int, ...] = ()
    is_needed: bool = False


class Call(Struct, eq=False):
    """`entry` is a row: one of `routines`, then its arguments. A sequence takes `frame` instead."""

    entry: Expr
    routines: tuple[int, ...]
    sequence: str = ""
    frame: Expr = NOBODY


class Goto(Struct, eq=False):
    routine: int
    says: str = ""
    new_turn: bool = False


class Return(Struct, eq=False):
    """`routine` is the one that was called."""

    routine: int


class Finish(Struct, eq=False):
    winner: Expr
    payoffs: Expr


Statement: TypeAlias = (
    Let | Do | If | While | Ask | Choose | Pause | Settle | Call | Goto | Return | Finish
)
Block: TypeAlias = list[Statement]


def blocks_in(statement: Statement) -> list[Block]:
    match statement:
        case If():
            return [statement.yes, statement.no]
        case While():
            return [statement.body]
        case Choose():
            return [case.body for case in statement.cases]
    return []


def statements_in(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in blocks_in(statement):
            yield from statements_in(inner)


def read_by(statement: Statement) -> tuple[Expr, ...]:
    """Its own expressions, less those of the blocks inside it."""
    match statement:
        case Let():
            return (statement.value,)
        case Do() | Choose():
            return statement.args
        case If() | While():
            return (statement.test,)
        case Ask():
            return statement.me, statement.source, statement.to
        case Call():
            return statement.entry, statement.frame
        case Finish():
            return statement.winner, statement.payoffs
    return ()


class Function(Struct, eq=False):
    """`name` is that of the value, if it is one. `rules` are those that have a say in it."""

    parameters: tuple[Expr, ...]
    body: Expr
    name: str = ""
    rules: tuple[str, ...] = ()


class Bar(Struct, frozen=True):
    """A ban on the rows that pass `test`; or a need for one that does, unless it has an excuse."""

    rule: str
    test: Expr
    because: Expr = NOBODY
    excuse: Expr = NO


class Offer(Struct, eq=False):
    """The moves of one kind. Each local of the row runs over its source, where its test holds."""

    move: str
    row: tuple[Expr, ...]
    sources: list[tuple[Expr, Expr]]
    bans: list[Bar] = []
    needs: list[Bar] = []


class Menu(Struct, eq=False):
    parameters: tuple[Expr, ...]
    offers: list[Offer] = []
    by: str = ""


class Routine(Struct, eq=False):
    """A `step` of a phase, the `edge` of one, a rule that `waits`, or one that is `called`.

    One that waits or is called takes the seat, the ability that it acts for or none, and more.
    """

    kind: Literal["step", "edge", "waits", "called"]
    rule: str
    phase: str
    says: str = ""
    parameters: tuple[Expr, ...] = ()
    body: Block = []
    under: dict[str, Any] = {}
    wording: str = ""
    """Equal for bodies that are written alike."""


class Program(Struct, eq=False):
    """`watchers` gives the routines that each moment can set off."""

    functions: list[Function | Menu] = []
    routines: list[Routine] = []
    watchers: dict[str, list[int]] = {}
    start: int = 0
    locals: int = 0

    def local(self, type: str, among: tuple[str, ...] = (), home: Expr | None = None) -> Expr:
        self.locals += 1
        return Expr("local", type, value=self.locals, among=among, home=home)

    def function(self, function: Function | Menu) -> int:
        self.functions.append(function)
        return len(self.functions) - 1

    def routine(self, routine: Routine) -> int:
        self.routines.append(routine)
        return len(self.routines) - 1
