"""A declared chart with its names resolved: every state by path, every transition by id."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Literal, TypeVar

from msgspec import Struct

from rulechart.events.header import Value
from rulechart.model.chart.clauses import Clause
from rulechart.model.chart.vocabulary import Chance, Choice, Emitted, Go, Guard, State

Kind = Literal["nested", "automatic", "choice", "chance", "end"]
T = TypeVar("T")


class Edge(Struct, frozen=True):
    """A transition. `target` is the state that it names, and `leaf` the one that play enters."""

    id: str
    source: str
    target: str
    leaf: str
    says: str
    cites: tuple[Clause, ...]
    when: tuple[Guard, ...]
    unless: tuple[Guard, ...]
    on: str
    under: dict[str, tuple[Value, ...]]
    emits: Callable[..., Emitted] | None
    new_turn: bool
    minor: bool = False


class Outline(Struct, frozen=True, dict=True):
    """A state's path is its dotted name below the root, such as `turn.battle.rolling`."""

    states: dict[str, State]
    edges: tuple[Edge, ...]
    start: str

    def leaving(self, leaf: str) -> list[Edge]:
        """The transitions that apply in a state: its own, and those of the states around it."""
        kind, outer = kind_of(self.states[leaf]), leaf
        found = [*self._by_source.get(leaf, ())]
        while outer := parent_of(outer):
            around = self._by_source.get(outer, ())
            found += [
                at for at in around if kind == ("choice" if self.edges[at].on else "automatic")
            ]
        return [self.edges[at] for at in sorted(found)]

    @cached_property
    def _by_source(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for at, edge in enumerate(self.edges):
            numbers.setdefault(edge.source, []).append(at)
        return numbers

    @cached_property
    def _leaving(self) -> dict[str, list[Edge]]:
        """Kept, since each set of rules walks the same outline."""
        return {path: self.leaving(path) for path in self.states}

    def reachable(self, kept: Callable[[Edge], bool]) -> dict[str, tuple[Edge, ...]]:
        """The states that the kept transitions lead to, each with those that apply in it."""
        reached: dict[str, tuple[Edge, ...]] = {}
        waiting = [self.start]
        while waiting:
            if (path := waiting.pop()) not in reached:
                reached[path] = tuple(filter(kept, self._leaving[path]))
                waiting.extend(edge.leaf for edge in reached[path])
        for path in list(reached):
            while path := parent_of(path):
                reached[path] = ()
        return reached


def kind_of(state: State) -> Kind:
    if state.children:
        return "nested"
    if state.ends is not None:
        return "end"
    if isinstance(state.asks, Choice):
        return "choice"
    return "chance" if isinstance(state.asks, Chance) else "automatic"


def parent_of(path: str) -> str:
    return path.rpartition(".")[0]


def walk(state: State, path: str = "") -> Iterator[tuple[str, State]]:
    """Every state inside this one, parents first."""
    for child in state.children:
        below = f"{path}.{child.name}" if path else child.name
        yield below, child
        yield from walk(child, below)


def resolve(states: dict[str, State], source: str, name: str) -> str:
    """The state that `name` means: the nearest one, or else the only one. Empty if none."""
    scope = source
    while True:
        path = f"{scope}.{name}" if scope else name
        if path in states:
            return path
        if not scope:
            break
        scope = parent_of(scope)
    elsewhere = [path for path in states if path.endswith(f".{name}")]
    return elsewhere[0] if len(elsewhere) == 1 else ""


def _entered(states: dict[str, State], path: str) -> str:
    while path and (children := states[path].children):
        path = f"{path}.{children[0].name}"
    return path


def _several(value: T | tuple[T, ...]) -> tuple[T, ...]:
    return tuple(value) if isinstance(value, tuple | list) else (value,)


def _edge(states: dict[str, State], source: str, go: Go) -> Edge:
    target = resolve(states, source, go.to)
    return Edge(
        id=go.id,
        source=source,
        target=target,
        leaf=_entered(states, target),
        says=go.says,
        cites=_several(go.cites),
        when=_several(go.when),
        unless=_several(go.unless),
        on=go.on,
        under={key: _several(value) for key, value in go.under.items()},
        emits=go.emits,
        new_turn=go.new_turn,
        minor=go.minor,
    )


@lru_cache(maxsize=16)
def outline_of(root: State) -> Outline:
    states = dict(walk(root))
    edges = [_edge(states, path, go) for path, each in states.items() for go in each.transitions]
    return Outline(states, tuple(edges), _entered(states, next(iter(states), "")))
