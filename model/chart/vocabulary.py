"""The words that a chart is written in."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from rulechart.events.event import Event
from rulechart.events.header import Value
from rulechart.model.chart.clauses import Clause

Guard = Callable[[Any], object]
Emitted = Event | list[Event] | Iterator[Event] | None


class Compiled(Struct, frozen=True):
    """A function of a compiled rulebook, by name. Each rule set's kit has its own."""

    name: str

    def __call__(self, table: Any, *answer: str) -> Any:
        return table.kit.code[self.name](table, *answer)


class CameTo(Struct, frozen=True):
    """A guard that holds where a rulebook's compiled code has come to this point."""

    point: int

    def __call__(self, table: Any) -> bool:
        return bool(table.next == self.point)


def each_event(emitted: Emitted) -> Iterable[Event]:
    return () if emitted is None else (emitted,) if isinstance(emitted, Event) else emitted


class Stop(Exception):
    """Raised where the rules cannot say what happens. Play halts there."""

    def __init__(
        self, reason: Literal["conflict", "gap", "endless"], why: str, clauses: tuple[str, ...] = ()
    ) -> None:
        super().__init__(reason, why, clauses)
        self.reason, self.why, self.clauses = reason, why, clauses


class Refusal(Struct, frozen=True):
    """Why a move is not allowed, and the clause that says so."""

    reason: str
    clause: Clause


class Choice(Struct, frozen=True):
    """Asks a seat for a move.

    `moves` lists the legal moves by name, each once, in an order that depends only on the table.
    A move's first word picks the transition. `refuse` explains a move that is not in the list.
    """

    seat: Callable[[Any], str]
    moves: Callable[[Any], Sequence[str]]
    refuse: Callable[[Any, str], Refusal | None] | None = None


class Chance(Struct, frozen=True):
    """Asks chance. Each item of `outcomes` is equally likely, so repeats are weights.

    `seat` says whose draw or roll it is.
    """

    outcomes: Callable[[Any], Sequence[str]]
    seat: Callable[[Any], str] | None = None


class Result(Struct, frozen=True):
    """How a game ended: the winner, if there is one, and a payoff for each seat."""

    winner: str | None
    payoffs: Mapping[str, float]


class Go(Struct, frozen=True):
    """A transition: its stable id, the state that it leads to, and what it does in plain words.

    From an automatic state it applies when every `when` guard holds and no `unless` guard does.
    From a Choice it takes the moves whose first word is `on`. `under` keeps it in the chart only
    for the given options of rulings, or values of settings. `emits` is given the table, then the
    move or the outcome if there is one, and returns an event or a list of them. If it yields
    them instead, each is applied before it goes on. A `minor` transition is mere bookkeeping,
    which coverage does not count.
    """

    id: str
    to: str
    says: str
    cites: Clause | tuple[Clause, ...] = ()
    when: Guard | tuple[Guard, ...] = ()
    unless: Guard | tuple[Guard, ...] = ()
    on: str = ""
    under: Mapping[str, Value] = {}
    emits: Callable[..., Emitted] | None = None
    new_turn: bool = False
    minor: bool = False


class State:
    """A state, with the states inside it and the transitions that leave it.

    Play enters a nested state by its first child. A state that `asks` waits for a seat or for
    chance, one that `ends` gives the result, and any other takes an automatic step. `consults`
    names rulings that its functions read with `table.option`; `reads` can say which open one, if
    any, they would read this time. A transition on a nested state applies to every state of the
    matching kind inside it. A state with a `rule` is that one rule, with all that is inside it.
    """

    def __init__(
        self,
        name: str,
        *parts: "State | Go",
        says: str = "",
        asks: Choice | Chance | None = None,
        ends: Callable[[Any], Result] | None = None,
        consults: tuple[str, ...] = (),
        reads: Callable[[Any], str] | None = None,
        rule: Clause | None = None,
    ) -> None:
        self.name = name
        self.parts = parts
        self.says = says or name.replace("_", " ").capitalize()
        self.asks = asks
        self.ends = ends
        self.consults = consults
        self.reads = reads
        self.rule = rule

    @property
    def children(self) -> list["State"]:
        return [part for part in self.parts if isinstance(part, State)]

    @property
    def transitions(self) -> list[Go]:
        return [part for part in self.parts if isinstance(part, Go)]
