"""A game's events, cut into turns."""

from collections.abc import Sequence
from itertools import compress, count, repeat, takewhile
from operator import is_
from typing import cast

from rulechart.events.event import Battle, Decision, Ended, Event, TurnBegan, of_kind


def by_turn(events: Sequence[Event], first: int = 0) -> dict[int, Sequence[Event]]:
    starts = {first: 0}
    for at in compress(count(), map(is_, map(type, events), repeat(TurnBegan))):
        starts[cast(TurnBegan, events[at]).turn] = at
    ends = [*list(starts.values())[1:], len(events)]
    return {turn: events[at:end] for (turn, at), end in zip(starts.items(), ends, strict=True)}


def turn_at(events: Sequence[Event], at: int, first: int = 0) -> int:
    """The turn that the event at an index belongs to."""
    return next((e.turn for e in reversed(events[: at + 1]) if type(e) is TurnBegan), first)


def battles_in(events: Sequence[Event]) -> list[Battle]:
    return of_kind(events, Battle)


def end_of(events: Sequence[Event]) -> Ended | None:
    return last if events and isinstance(last := events[-1], Ended) else None


def effects_of(decision: Event, events: Sequence[Event]) -> list[Event]:
    """The events that a logged move's own transition emitted, or that name the move."""
    move = getattr(decision, "move", None)

    def is_its_own(event: Event) -> bool:
        is_near = event.transition == decision.transition or getattr(event, "move", "") == move
        return is_near and type(event) is not Decision

    return list(takewhile(is_its_own, (events[at] for at in range(decision.seq, len(events)))))
