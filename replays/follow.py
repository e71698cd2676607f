"""Running the rules again on a log's decisions, chance and rulings."""

from collections.abc import Sequence
from itertools import chain, repeat
from operator import attrgetter

from rulechart.events import limits
from rulechart.events.event import (
    Answer,
    Decision,
    Draw,
    Event,
    Outcome,
    Overruled,
    Ruled,
    answers_in,
    option_of,
)
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.runners.native.ahead import lead_by
from rulechart.model.runners.run import Run

_IS_INFERRED = attrgetter("inferred")


def answerer(answer: Answer) -> str:
    return answer.seat if isinstance(answer, Decision) else CHANCE


def answer_in(event: Event) -> tuple[str, str] | None:
    """Who answered in this event, and with what; None if the rules made it unasked."""
    if isinstance(event, Answer):
        return answerer(event), option_of(event)
    return (REFEREE, event.option) if isinstance(event, Ruled) else None


def drawer(run: Run, outcomes: Sequence[str]) -> str | None:
    """Whose draw chance is being asked for; None if it is a roll."""
    for edge in run.chart.nodes[run.state].edges[:1]:
        for event in run.preview(edge, outcomes[0]):
            if isinstance(event, Draw):
                return event.seat
    return None


def follow(run: Run, events: Sequence[Event]) -> None:
    """Play on, giving each prompt the answer that stands at the same place in `events`.

    It stops where they run out or do not fit. The caller compares what the run logged.
    """
    inferred = []
    ahead = events[len(run.events) :]
    answers = answers_in(ahead)
    if not any(map(_IS_INFERRED, answers)) and (lead := lead_by(run, answers, ahead)):
        pairs = zip(lead.events, chain(ahead, repeat(None)), strict=False)
        is_alike = lead.events == ahead
        moved = (e.seq for e, own in pairs if isinstance(e, Answer) != isinstance(own, Answer))
        lead.give_to(run, limits.EVENTS if is_alike else next(moved, limits.EVENTS) - 1)

    def logged(run: Run, options: Sequence[str]) -> int | None:
        at = len(run.events)
        if at >= len(events) or (answer := answer_in(event := events[at])) is None:
            return None
        if isinstance(event, Outcome | Decision) and event.inferred:
            inferred.append(at)
        try:
            return options.index(answer[1])
        except ValueError:
            return None

    players = dict.fromkeys((*run.seats, CHANCE, REFEREE), logged)
    run.play(players)
    while run.halted is not None and len(run.events) < len(events):
        following = events[len(run.events)]
        if not isinstance(following, Overruled) or following.transition not in run.halted.competing:
            break
        run.overrule(following.transition)
        run.play(players)
    for at in inferred:
        if at < len(run.events) and isinstance(made := run.events[at], Outcome | Decision):
            made.inferred = True
