"""One game in progress. The meaning of a chart is here; the two runners supply its motion."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Literal, Self

from rulechart.events import limits
from rulechart.events.errors import quoted
from rulechart.events.event import (
    Decision,
    Ended,
    Event,
    Halted,
    Outcome,
    Overruled,
    Ruled,
    TurnBegan,
)
from rulechart.events.header import Position
from rulechart.model.chart.chart import Chart, Node
from rulechart.model.chart.clauses import OPEN
from rulechart.model.chart.outline import Edge
from rulechart.model.chart.prompt import CHANCE, REFEREE, IllegalMove, Prompt, digest
from rulechart.model.chart.table import Random, Table
from rulechart.model.chart.vocabulary import Chance, Choice, Stop, each_event
from rulechart.model.runners.crash import MISTAKES, RuleCrash
from rulechart.model.runners.replayable import crash_in, emitters, strict_emitters

Player = Callable[["Run", Sequence[str]], int | None]
"""Picks one of the options by its index, or returns None to pause the game."""

Players = Mapping[str, Player]
"""By seat, CHANCE and REFEREE. Play pauses when it needs someone who is left out."""


class Run:
    """It waits at a `prompt`, or is over: with a `result`, or `halted`.

    `events` is the log so far and `trail` the id of each transition taken. `decisions` counts
    the moves that were picked from two or more. A `_strict` run refuses events that would leave
    a log that cannot be replayed.
    """

    _strict = False

    def __init__(
        self,
        chart: Chart,
        players: int | Sequence[str] | None = None,
        start: Position | None = None,
    ) -> None:
        self.chart = chart
        self.seats = chart.seats(players)
        self.table = chart.table(self.seats, start)
        self.state = start.state if start else chart.start
        self.events: list[Event] = []
        self.trail: list[str] = []
        self.decisions = 0
        self.result: Ended | None = None
        self.halted: Halted | None = None
        self._prompt: Prompt | None = None
        self._earlier_events = 0
        self._earlier_transition = "start"
        self._fuel = limits.STEPS_IN_A_TURN
        self.play({})

    @cached_property
    def table(self) -> Table:
        return self._make_table()

    def _leave_table_to(self, make: Callable[[], Table]) -> None:
        """It is called when the table is next read."""
        del self.table
        self._make_table = make

    @property
    def over(self) -> bool:
        return self.result is not None or self.halted is not None

    @property
    def seq(self) -> int:
        """The number of the latest event."""
        return self._earlier_events + len(self.events)

    @property
    def prompt(self) -> Prompt | None:
        if self._prompt is None and not self.over:
            try:
                self._prompt = self._question(self.chart.nodes[self.state])
            except Stop as stop:
                self._stop(stop)
        return self._prompt

    def play(self, players: Players) -> None:
        """Play on until the game is over, or waits for someone who does not answer."""
        try:
            self._advance(players)
        except Stop as stop:
            self._stop(stop)
        except MISTAKES as error:
            raise RuleCrash.at(self.state, error) from error

    def answer(self, option: str, *, inferred: bool = False) -> None:
        """Give one move, outcome or option, and play on to the next prompt."""
        prompt = self.prompt
        if prompt is None or option not in prompt.options:
            raise self.refusal(option)
        first = len(self.events)
        pending = [prompt.options.index(option)]
        self.play({prompt.who: lambda run, options: pending.pop() if pending else None})
        made = self.events[first] if inferred and self.events[first:] else None
        if isinstance(made, Outcome | Decision):
            made.inferred = True

    def reconsider(self) -> None:
        """Ask the question afresh, after the table was changed from outside."""
        self._prompt = None

    def overrule(self, transition: str) -> None:
        """Carry on past an undeclared conflict by one of the competing transitions."""
        if self.halted is None or transition not in self.halted.competing:
            raise IllegalMove(transition, f"{transition} is not in conflict here", "", ())
        self.halted = None
        self._record(Overruled(), transition)
        try:
            self._take(self.chart.edges[transition])
        except Stop as stop:
            self._stop(stop)
        except MISTAKES as error:
            raise RuleCrash.at(self.state, error) from error
        self.play({})

    def refusal(self, option: str) -> IllegalMove:
        """Why an answer that is not among the prompt's options cannot be given."""
        prompt, node = self.prompt, self.chart.nodes[self.state]
        if prompt is None:
            return IllegalMove(option, "the game is over", "", ())
        legal, asks = list(prompt.weights()), node.state.asks
        if prompt.kind == "ruling":
            return IllegalMove(option, f"{prompt.ruling} has no option {quoted(option)}", "", legal)
        if isinstance(asks, Choice) and asks.refuse and (no := asks.refuse(self.table, option)):
            return IllegalMove(option, no.reason, no.clause.id, legal)
        what = "cannot come up" if prompt.kind == "chance" else f"is not a move for {prompt.seat}"
        clause = next((clause.id for edge in node.edges for clause in edge.cites), "")
        where = f"at the step {quoted(node.state.says)}"
        return IllegalMove(option, f"{quoted(option, 200)} {what} {where}", clause, legal)

    def copy(self, *, history: bool = False) -> Self:
        """A game that carries on apart from this one. Without `history` its log starts empty."""
        other = copy.copy(self)
        other.table = self.table.copy()
        if history:
            other.events, other.trail = self.events.copy(), self.trail.copy()
        else:
            other._earlier_events, other._earlier_transition = self.seq, self._latest()
            other.events, other.trail = [], []
        return other

    def sample(self, seat: str, random: Random) -> Self:
        """A game that looks the same from the seat, with all that it cannot see dealt afresh."""
        other = self.copy()
        other.table.redeal(seat, random)
        other.reconsider()
        return other

    def key(self) -> tuple[str, bytes]:
        """Equal for positions that play alike."""
        return self.state, self.table.key() + self.table.place()

    def position(self) -> Position:
        return Position(self.state, self.table.saved())

    def enabled(self) -> list[Edge]:
        """The transitions whose guards and rulings allow them here."""
        table = self.table
        return [
            edge
            for edge in self.chart.nodes[self.state].edges
            if self._allows(edge)
            and all(guard(table) for guard in edge.when)
            and not any(guard(table) for guard in edge.unless)
        ]

    def preview(self, edge: Edge, *answer: str) -> list[Event]:
        """The events that a transition would emit here. Nothing changes."""
        return _emitted(edge, self.table.copy(), *answer)

    def _advance(self, players: Players) -> None:
        while self._step(players):
            pass

    def _fire(self, edge: Edge, *answer: str) -> None:
        """Move along a transition that is known to apply."""
        self._perform(edge, *answer)
        self.state = edge.leaf

    def _step(self, players: Players) -> bool:
        """Take one transition or one ruling. False when play has to stop."""
        if self.over:
            return False
        node = self.chart.nodes[self.state]
        if node.state.ends is not None and not self._unsettled(node.open):
            result = node.state.ends(self.table)
            payoffs = {seat: float(result.payoffs[seat]) for seat in self.seats}
            self.result = Ended(result.winner, payoffs)
            self._record(self.result, self._latest())
            return False
        if self._fuel <= 0 or self.seq >= limits.EVENTS:
            return self._halt("endless")
        prompt = self.prompt
        if prompt is None:
            return not self.over and self._step_alone()
        if not prompt.options:
            return self._halt("gap")
        player = players.get(prompt.who)
        index = None if player is None else player(self, prompt.options)
        return index is not None and self._accept(prompt, prompt.options[index])

    def _step_alone(self) -> bool:
        edges = self.enabled()
        if not edges:
            return self._halt("gap")
        if any(self._effect(edge) != self._effect(edges[0]) for edge in edges[1:]):
            return self._halt("conflict", edges)
        return self._take(edges[0])

    def _accept(self, prompt: Prompt, option: str) -> bool:
        self._prompt = None
        if prompt.kind == "ruling":
            ruled = (e.id for e in self.enabled() if option in e.under.get(prompt.ruling, ()))
            by = next(ruled, "") if self.chart.nodes[self.state].kind == "automatic" else ""
            self._record(Ruled(prompt.ruling, option), by or self._latest())
            return True
        verb = option.partition(" ")[0] if prompt.kind == "choice" else ""
        edge = next((edge for edge in self.enabled() if edge.on == verb), None)
        if prompt.kind == "choice":
            self.decisions += len(prompt.options) > 1
            decision = Decision(prompt.seat, option, digest(prompt.options))
            self._record(decision, edge.id if edge else self._latest())
        return self._take(edge, option) if edge else self._halt("gap")

    def _take(self, edge: Edge, *answer: str) -> bool:
        if edge.new_turn and self.table.turn >= self.chart.turn_limit:
            return self._halt("turn_limit")
        self._fire(edge, *answer)
        return True

    def _perform(self, edge: Edge, *answer: str) -> None:
        self.trail.append(edge.id)
        self._fuel -= 1
        if edge.new_turn:
            self._fuel = limits.STEPS_IN_A_TURN
            self._record(TurnBegan(self.table.turn + 1), edge.id)
        emits = self.chart.derived(strict_emitters if self._strict else emitters)[edge.id]
        for event in each_event(emits(self.table, *answer) if emits else None):
            self._record(event, edge.id)

    def _record(self, event: Event, transition: str) -> None:
        event.seq = self.seq + 1
        event.transition = transition
        event.apply(self.table)
        self.events.append(event)

    def _halt(
        self,
        reason: Literal["conflict", "gap", "turn_limit", "endless"],
        competing: Sequence[Edge] = (),
    ) -> bool:
        self._prompt = None
        self.halted = Halted(reason, self.state, tuple(edge.id for edge in competing))
        self._record(self.halted, self._latest())
        return False

    def _stop(self, stop: Stop) -> None:
        self._prompt = None
        self.halted = Halted(stop.reason, self.state, (), stop.why, stop.clauses)
        self._record(self.halted, self._latest())

    def _question(self, node: Node) -> Prompt | None:
        unsettled = self._unsettled(node.open)
        if unsettled and node.state.reads is not None:
            unsettled = node.state.reads(self.table)
        if not unsettled and node.kind == "automatic" and self.chart.rules.open:
            unsettled = self._unsettled([key for edge in self.enabled() for key in edge.under])
        if unsettled:
            options = tuple(self.chart.game.ruling(unsettled).options)
            return Prompt("ruling", REFEREE, options, ruling=unsettled)
        asks = node.state.asks
        if isinstance(asks, Choice):
            seat = asks.seat(self.table)
            if seat not in self.seats:
                cause = f"asks {seat!r}, which is not a seat in this game"
                raise crash_in(asks.seat, node.path, cause)
            return Prompt("choice", seat, tuple(asks.moves(self.table)), seat)
        if isinstance(asks, Chance):
            seat = asks.seat(self.table) if asks.seat else ""
            return Prompt("chance", CHANCE, tuple(asks.outcomes(self.table)), seat)
        return None

    def _unsettled(self, keys: Sequence[str]) -> str:
        return next((key for key in keys if self.table.option(key) == OPEN), "")

    def _allows(self, edge: Edge) -> bool:
        return all(self.table.option(key) in (*values, OPEN) for key, values in edge.under.items())

    def _effect(self, edge: Edge) -> object:
        table = self.table.copy()
        return edge.leaf, edge.new_turn, _emitted(edge, table), table.place()

    def _latest(self) -> str:
        return self.trail[-1] if self.trail else self._earlier_transition


def _emitted(edge: Edge, table: Table, *answer: str) -> list[Event]:
    """Events that are yielded are applied to the table, as the next may depend on the last."""
    events = []
    with suppress(Stop):
        made = edge.emits(table, *answer) if edge.emits else None
        for event in each_event(made):
            events.append(event)
            if isinstance(made, Iterator):
                event.apply(table)
    return events
