"""A strategy's scores as a greedy policy, and its guesses at what others did in secret."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rulechart.events import limits
from rulechart.events.event import Event
from rulechart.model.chart.table import Random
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
            if (kept := table.offer) is None:
                offered(table, state.menu, table.kit.code[f"y{state.point}"](table, None))
        except (Stop, Unsettled):
            return moves[0]
        scores, kinds = {}, made.menus[state.menu].moves
        # A quick menu keeps no offer, so nothing would clear this one once its move is made.
        offer, table.offer = table.offer, kept
        for _, name, row, kind in offer.values():
            if (move := made.moves[kinds[kind]]).score is not None:
                whole = (row,) if len(move.slots) == 1 else row
                after = partial(_after, table, state, move, name, [])
                scores[name] = sum(table.kit.evaluate(table, move.score, seat, whole, after))
        return max(moves, key=lambda move: scores.get(move, 0))

    if made.outlook is None:
        return Tactics(pick)
    worth, turns = made.outlook

    def outlook(table: Any, seat: str, events: Sequence[Event]) -> float:
        return float(sum(table.kit.evaluate(table, worth, seat)))

    return Tactics(pick, outlook, turns)


def guess_secrets(table: Tabletop, viewer: str, random: Random) -> None:
    """Where the strategy says so, other seats have had the viewer's choice, and moved at random."""
    kit, place = table.kit, (table.next, table.live, table.calls, table.waiting, table.raised)
    state = next((each for each in kit.plan.states if each.point == table.next), None)
    if state is None or state.kind != "choice" or kit.code[f"w{state.point}"](table) != viewer:
        return
    moves = [kit.plan.moves[name] for name in kit.plan.menus[state.menu].moves]
    for seat in (each for each in table.seats if each != viewer):
        guessed = [m.guess is not None and any(kit.evaluate(table, m.guess, seat)) for m in moves]
        table.live = tuple(seat if each == viewer else each for each in table.live)
        with suppress(Stop, Unsettled):
            for _ in range(len(kit.cards) * any(guessed)):
                table.work = limits.WORK
                offered(table, state.menu, kit.code[f"y{state.point}"](table, None))
                if not (secret := [each for each in table.offer.values() if guessed[each[3]]]):
                    break
                _, name, _, kind = secret[int(random() * len(secret))]
                _make(table, state, moves[kind], name)
                if table.next != state.point:
                    break
        table.next, table.live, table.calls, table.waiting, table.raised = place
        table.offer = None


def _make(table: Tabletop, state: plan.State, move: plan.Move, name: str) -> None:
    """Play on as far as the next question, roll, draw or turn."""
    step = next(go.emits for go in state.transitions if go.on == move.verb)
    for event in table.kit.code[step](table, name) or ():
        event.apply(table)
    for _ in range(limits.STEPS_IN_A_TURN):
        if not play_on(table):
            break


def _after(
    table: Tabletop, state: plan.State, move: plan.Move, name: str, found: list[Tabletop]
) -> Tabletop:
    if not found:
        found.append(table.copy())
        _make(found[0], state, move, name)
    return found[0]
