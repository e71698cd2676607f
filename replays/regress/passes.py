"""Answers that say nothing: passes, and moves that were forced.

An edit can add or remove these without touching what the players did.
"""

from collections.abc import Sequence

from rulechart.events.event import Decision, Event
from rulechart.model.chart.prompt import digest
from rulechart.model.runners.run import Run
from rulechart.replays.follow import drawer
from rulechart.replays.turns import effects_of


def was_pass(event: Event, events: Sequence[Event]) -> bool:
    return isinstance(event, Decision) and _is_pass(event.move, effects_of(event, events))


def was_idle(event: Event, events: Sequence[Event]) -> bool:
    """Whether a logged answer was a pass, or the only legal move."""
    forced = isinstance(event, Decision) and event.legal == digest([event.move])
    return forced or was_pass(event, events)


def idle_answer(run: Run) -> str | None:
    """The answer that takes no decision: the only one there is, or else the only pass."""
    prompt = run.prompt
    if prompt is None or prompt.kind == "ruling":
        return None
    if len(set(prompt.options)) == 1:
        return prompt.options[0]
    moves = run.chart.game.plan.moves.values() if run.chart.game.plan else ()
    unwritten = [move.verb for move in moves if move.is_unwritten and move.verb in prompt.options]
    passes = unwritten or [
        edge.on
        for edge in run.chart.nodes[run.state].edges
        if edge.on in prompt.options and _is_pass(edge.on, run.preview(edge, edge.on))
    ]
    return passes[0] if len(passes) == 1 else None


def idle_once(trial: Run) -> bool:
    """Move a trial on by a pass, a forced move or any draw. False if it needs more than that."""
    prompt = trial.prompt
    if prompt is None:
        return False
    draws = prompt.kind == "chance" and drawer(trial, prompt.options) is not None
    answer = prompt.options[0] if draws else idle_answer(trial)
    if answer is not None:
        trial.answer(answer)
    return answer is not None


def _is_pass(move: str, effects: Sequence[Event]) -> bool:
    """A pass is a bare verb, such as `done`, that leaves nothing to tell and plays no card."""
    return " " not in move and not any(event.tell() or any(event.plays()) for event in effects)
