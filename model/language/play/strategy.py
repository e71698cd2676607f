"""A strategy's scores as a greedy policy."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from rulechart.events import limits
from rulechart.events.event import Event
from rulechart.model.chart.tactics import Tactics
from rulechart.model.chart.vocabulary import Stop
from rulechart.model.language import plan
from rulechart.model.language.play.menus import offered
from rulechart.model.language.play.stops import Unsettled
from rulechart.model.language.play.table import Tabletop
from rulechart.model.language.play.waiting import play_on


def tactics_of(made: plan.Plan) -> Tactics | None:
    if all(move.score is None for move in made.moves.values()):
        return None
    choices = {state.point: state for state in made.states if state.kind == "choice"}

    def pick(table: Tabletop, seat: str, moves: Sequence[str]) -> str:
        """A move with no score, or whose score cannot be worked out, scores 0."""
        if made.peeks:
            # Any one deal that fits the seat's view will do: it owes nothing to the true one.
            table = table.copy()
            table.redeal(seat, lambda: 0.5)
        state = choices[table.next]
        table.work = limits.WORK
        try:
            offered(table, state.menu, table.kit.code[f"y{state.point}"](table, None))
        except (Stop, Unsettled):
            return moves[0]
        names, rows, kinds = table.offer
        scores = {}
        for at, name in enumerate(names):
            move = made.moves[made.menus[state.menu].moves[kinds[at]]]
            if move.score is not None:
                row = (rows[at],) if len(move.slots) == 1 else rows[at]
                step = next(go.emits for go in state.transitions if go.on == move.verb)
                after = partial(_after, table, step, name, [])
                scores[name] = sum(table.kit.evaluate(table, move.score, seat, row, after))
        return max(moves, key=lambda move: scores.get(move, 0))

    if made.outlook is None:
        return Tactics(pick)
    worth, turns = made.outlook

    def outlook(table: Any, seat: str, events: Sequence[Event]) -> float:
        return float(sum(table.kit.evaluate(table, worth, seat)))

    return Tactics(pick, outlook, turns)


def _after(table: Tabletop, step: str, move: str, found: list[Tabletop]) -> Tabletop:
    """The table that a move leads to, up to the next question, roll, draw or turn."""
    if not found:
        found.append(after := table.copy())
        for event in table.kit.code[step](after, move) or ():
            event.apply(after)
        for _ in range(limits.STEPS_IN_A_TURN):
            if not play_on(after):
                break
    return found[0]
