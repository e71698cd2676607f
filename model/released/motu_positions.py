"""Where the release's states of MOTU lie in its rulebook."""

from collections import Counter
from typing import Any

import msgspec

from rulechart.events.header import Position
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN
from rulechart.model.language.play.copies import name_of
from rulechart.model.released.tables import Side
from rulechart.model.released.walking import Walk

_BONUSES = ("flying", "spy", "vehicle", "creature", "hero", "spell_caster", "weapon")
_PHASES = {
    "setup": "setup",
    "turn.battle.playing.opening": "playing",
    "turn.battle.shown": "force",
    "turn.battle.counted": "bonuses",
}
_LOSERS = {"good_wins": ["evil"], "evil_wins": ["good"], "drawn_game": ["good", "evil"]}


class _Side(Side, frozen=True):
    unrolled: list[str] = []
    done: bool = False
    shown: bool = False


class _Table(msgspec.Struct):
    sides: dict[str, _Side]
    turn: int = 0
    picks: dict[str, str] = {}
    actor: str = "good"
    whips: list[tuple[str, str]] = []
    whipped: str = ""
    counted: bool = False


def position(chart: Chart, seats: tuple[str, ...], start: Position) -> Position:
    old = msgspec.convert(start.table, _Table)
    if {*old.sides} != {*seats}:
        raise ValueError("its seats are not the game's")
    walk, state = Walk(chart, seats, old.turn, old.picks), start.state
    for seat, side in old.sides.items():
        _lay(walk, seat, side)
    walk.table.values["counted"] = old.counted and state.startswith("turn.battle.")
    if state in _PHASES:
        walk.begin(_PHASES[state])
    elif state in ("turn.draw.fill.drawing", "turn.redraw.refill.drawing"):
        _drawing(walk, state.split(".")[-2], old.actor)
    elif state == "turn.draw.attendance.rolling":
        _rolling(walk, old)
    elif state in ("turn.redraw.choosing", "turn.redraw.piling", "turn.redraw.fallen"):
        _redrawing(walk, state.split(".")[-1], old.actor)
    elif state == "turn.battle.playing.choosing":
        is_second = any(side.done for side in old.sides.values())
        first = next((s for s in seats if s != old.actor), "") if is_second else old.actor
        walk.begin("playing", play_order=f"{first}_first")
        walk.play(*["done"] * is_second)
    elif state in ("turn.battle.whip.aiming", "turn.battle.whip.dropping"):
        _whipping(walk, old)
    elif state.removeprefix("turn.battle.bonuses.") in _BONUSES:
        _awarding(walk, state.split(".")[-1])
    elif state in ("turn.discard.loser", "turn.discard.tie"):
        winner = max(seats, key=lambda seat: old.sides[seat].total) if "loser" in state else None
        walk.begin("discard").values |= {"winner": winner, "compared": True}
    elif state == "leaders" or state in _LOSERS:
        _ending(walk, state)
    else:
        raise LookupError(state)
    return walk.arrive("counted", *(f"{seat}.battle_total" for seat in seats))


def _lay(walk: Walk, seat: str, side: _Side) -> None:
    for zone in ("deck", "hand", "absent", "reserve", "casualty"):
        walk.lay(f"{seat}.{zone}", seat, getattr(side, zone))
    walk.lay(f"{seat}.thrown_in", seat, side.thrown)
    play = f"{seat}.{'play' if side.shown else 'face_down'}"
    for fighter, *gear in side.fighters:
        walk.lay(play, seat, [fighter])
        if gear:
            walk.table.loads[walk.table.piles[play][-1]] = tuple(walk.card(seat, c) for c in gear)
    walk.lay(play, seat, side.extras)
    walk.table.values[f"{seat}.battle_total"] = side.total


def _drawing(walk: Walk, phase: str, seat: str) -> None:
    """One card is due at least, even if the hand has been made smaller."""
    piles = walk.begin(phase).piles
    if seat == "evil":
        piles["good.deck"], piles["good.reserve"] = [], []
    held = piles[f"{seat}.hand"] + piles[f"{seat}.absent"]
    piles[f"{seat}.hand"] = held[: walk.chart.rules.number("hand_size") - 1]
    piles[f"{seat}.absent"] = []
    walk.play()


def _rolling(walk: Walk, old: _Table) -> None:
    piles = walk.begin("attendance").piles
    for seat, side in old.sides.items():
        hand, unrolled = piles[f"{seat}.hand"], []
        for name in reversed(side.unrolled):
            unrolled += [c for c in hand if name_of(c) == name and c not in unrolled][-1:]
        hand[:] = reversed(unrolled)
    walk.play()


def _redrawing(walk: Walk, step: str, seat: str) -> None:
    real = walk.table.piles
    if step == "fallen":
        real[f"{seat}.thrown_in"].append(real[f"{seat}.casualty"].pop())
    walk.begin("redraw", "redraw_to", defeat_checked="end_of_turn")
    walk.play(*["keep"] * ((seat == "evil") + (step != "choosing")))


def _whipping(walk: Walk, old: _Table) -> None:
    """Cards that have struck already strike again, and what they knock down is picked up."""
    is_asked = walk.table.option("whip_chooser") == OPEN and not old.whipped
    table, rows = walk.begin("force", "whip_chooser" * is_asked), walk.table.kit.rows
    spent = 0
    for seat, rival in (walk.seats, walk.seats[::-1]):
        play = table.piles[f"{seat}.play"]
        due = Counter(name for whose, name in old.whips if whose == seat)
        dropped = [c for c in table.piles[f"{seat}.reserve"] if "disarm" in rows[c].ability]
        held = [name_of(c) for c in table.with_loads(play) if "disarm" in rows[c].ability]
        for name in (due - Counter(held)).elements():
            card = dropped.pop([*map(name_of, dropped)].index(name))
            play.insert(0 if name == next(iter(due)) else len(old.sides[seat].fighters), card)
        struck = (Counter(held) - due).total()
        if old.whipped and seat == old.actor:
            play[:0] = dropped[: not struck]
            struck = max(0, struck - 1)
        arms = table.with_loads(table.piles[f"{rival}.play"])
        spent += struck * any(rows[c].type == "weapon" and table.carrier(c) for c in arms)
    armed = table.copy()
    walk.play()
    for _ in range(spent):
        walk.step_until("dropped")
        table.piles, table.loads = armed.copy().piles, armed.loads.copy()
        walk.play()
    walk.play(*[f"whip {old.whipped}"] * bool(old.whipped))


def _awarding(walk: Walk, bonus: str) -> None:
    """The earlier bonuses are taken off, since the rulebook will give them again."""
    walk.begin("bonuses")
    walk.play()
    events: list[Any] = walk.run.events
    for event in events:
        if event.type == "bonus" and event.bonus in _BONUSES[: _BONUSES.index(bonus)]:
            walk.table.values[f"{event.seat}.battle_total"] -= event.points
    walk.begin("bonuses")


def _ending(walk: Walk, state: str) -> None:
    table = walk.begin("discard", "leaders_lost" * (state == "leaders"), both_lose="draw")
    table.piles, table.values["compared"] = {key: [] for key in table.piles}, True
    for seat in _LOSERS.get(state, ()):
        table.piles[f"{seat}.casualty"] = [c for c in table.kit.cards if table.owners[c] == seat]
    walk.play()
