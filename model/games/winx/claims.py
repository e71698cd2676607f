"""What the rules promise."""

from collections.abc import Sequence
from typing import TypeVar

from rulechart.events.event import Decision, Ended, Event, TurnBegan
from rulechart.model.chart.claims import (
    CARDS_ARE_CONSERVED,
    MOVES_MATTER,
    Always,
    CanEnd,
    Claim,
    EachAnswer,
    Playable,
    Sometimes,
    Whenever,
)
from rulechart.model.games.winx import bounds, magix
from rulechart.model.games.winx import clauses as c
from rulechart.model.games.winx.events import Fought, PickedUp, Reshuffled, Retired, Rolled, Sunrise
from rulechart.model.games.winx.moves import DONE, KEEP
from rulechart.model.games.winx.table import WinxTable

Kind = TypeVar("Kind", bound=Event)
Events = Sequence[Event]


def rows_fit(table: WinxTable) -> bool:
    return all(len(player.winx) <= table.kit.table_limit for player in table.players.values())


def rings_fit(table: WinxTable) -> bool:
    return 0 <= table.ring <= table.kit.rings


def battle_is_over(table: WinxTable, event: TurnBegan) -> bool:
    return not (table.team or table.face or table.loan or table.passed)


def is_asked_in_time(table: WinxTable, event: Decision) -> bool:
    if event.move == magix.PASS and magix.caster(table) != event.seat:
        return False
    return not table.owed and not (event.move in (DONE, KEEP) and table.passed)


def turn_passes_on(before: WinxTable, events: Events, after: WinxTable) -> bool:
    if after.turn == before.turn:
        return True
    player, is_first = after.players[after.active], after.turn == 1
    is_due = len(player.hand) < after.kit.hand_size and player.deck
    has_passed = after.active != before.active or is_first
    return has_passed and bool(after.owed or not is_due) and bool(player.winx or not is_first)


def ready_winx_fight(before: WinxTable, events: Events, after: WinxTable) -> bool:
    is_ready = any(not winx.needs for winx in before.players[before.active].winx)
    return _move(events) != KEEP or bool(after.team) == is_ready


def battles_count(before: WinxTable, events: Events, after: WinxTable) -> bool:
    battle = _first(Fought, events)
    if battle is None:
        return _first(Retired, events) is None and not (after.team and _first(Ended, events))
    return battle.winner != "winx" or after.score >= before.score + before.points


def symbols_act(before: WinxTable, events: Events, after: WinxTable) -> bool:
    """It is judged when the face is done with, at the end of the battle or before another roll."""
    rolled, again = _first(Rolled, events), _first(PickedUp, events)
    face = rolled.face if rolled else before.face
    if not (again or _first(Retired, events)) or _move(events) in magix.HOLD.parts:
        return True
    if again and not again.tie and after.option("symbol_on_reroll") != "fires":
        return True
    if face.endswith("ring"):
        return before.ring_held or after.ring >= min(before.ring + 1, after.kit.rings)
    if face.endswith("key") and not (again and after.option("key_on_tie") == "ignore"):
        taken = sum(1 + len(winx.powers) for winx in before.team) * (not again)
        return sum(len(player.tower) for player in after.players.values()) <= taken
    return True


def reshuffles_cost(before: WinxTable, events: Events, after: WinxTable) -> bool:
    costs = _first(Reshuffled, events) and after.option("empty_deck") == "reshuffle_and_ring"
    return not costs or after.ring >= min(before.ring + 1, after.kit.rings)


def night_passes_fairly(before: WinxTable, events: Events, after: WinxTable) -> bool:
    has_cause = before.face or _first(Rolled, events) or _first(Reshuffled, events)
    is_dawn = _first(Sunrise, events) and after.ring == after.kit.rings
    return bool(has_cause or after.ring == before.ring) and bool(
        is_dawn or not _first(Ended, events)
    )


def magix_works(before: WinxTable, events: Events, after: WinxTable) -> bool:
    move, cast = _move(events), _first(Decision, events)
    parts = next((p.parts[move] for p in magix.PHRASES.values() if move in p.parts), None)
    if parts is None or cast is None:
        return True
    if (cast.seat, parts[-1]) not in (card for event in events for card in event.plays()):
        return False
    battle, amount = _first(Fought, events), before.kit.decks[cast.seat].amount
    if move in magix.BOOST.parts and not _first(PickedUp, events):
        total = battle.totals["winx"] if battle else after.total
        return total == before.total + amount(parts[-1])
    if move in magix.DRAW.parts and before.players[cast.seat].deck:
        return after.owed == amount(parts[-1])
    if move in magix.RESCUE.parts:
        return parts[0] in after.players[magix.captives(before)[parts[0]]].hand
    if move in magix.REROLL.parts:
        return not after.face or battle is not None
    if move in magix.HOLD.parts:
        return after.ring == before.ring or _first(Reshuffled, events) is not None
    return True


def _first(kind: type[Kind], events: Events) -> Kind | None:
    return next((event for event in events if type(event) is kind), None)


def _move(events: Events) -> str:
    return events[0].move if isinstance(events[0], Decision) else ""


def can_win(side: str) -> Sometimes:
    def won(table: WinxTable, end: Ended | None) -> bool:
        return end is not None and end.winner == side

    text, bound = f"The {side.title()} can win.", bounds.why_no_win if side == "winx" else None
    return Sometimes(f"{side}_can_win", text, won, (c.SCORE,), bound)


# fmt: off
CLAIMS: tuple[Claim, ...] = (
    CARDS_ARE_CONSERVED,
    MOVES_MATTER,
    Always("row", "Nobody has too many Winx.", rows_fit, (c.THREE_WINX,)),
    Always("ring", "The Rings stop at sunrise.", rings_fit, (c.SUNRISE,)),
    Whenever("clear", "No battle, loan or Magix window lasts into the next turn.",
             TurnBegan, battle_is_over, (c.NEXT_PLAYER,)),
    Whenever("asked", "Drawing is over before anyone moves, and only a holder is offered Magix.",
             Decision, is_asked_in_time, (c.DRAW, c.ANYTIME)),
    EachAnswer("turn", "Each turn is the next player's, and opens with her draw.",
               turn_passes_on, (c.NEXT_PLAYER, c.DRAW)),
    EachAnswer("muster", "A turn ends in a battle just when a Winx is ready.",
               ready_winx_fight, (c.MUSTER,)),
    EachAnswer("result", "Every battle has a result, and a win scores.", battles_count, (c.WIN,)),
    EachAnswer("symbols", "A Ring that is rolled moves, and a Key frees the captives.",
               symbols_act, (c.RING, c.KEY)),
    EachAnswer("reshuffle", "Where the rules say so, a reshuffle moves the Rings.",
               reshuffles_cost, (c.EMPTY_DECK,)),
    EachAnswer("night", "Only a roll or a reshuffle moves the Rings, and only sunrise ends play.",
               night_passes_fairly, (c.RING, c.SUNRISE)),
    EachAnswer("magix", "A Magix card that is cast is spent, and has its effect.",
               magix_works, (c.BREAKS_RULES,)),
    can_win("winx"),
    can_win("trix"),
    CanEnd(text="Sunrise can still come.", cites=(c.SUNRISE,), impossible=bounds.why_no_sunrise),
    Playable(bounds.why_unplayable, cites=(c.ANY_ACTIONS,)),
)
