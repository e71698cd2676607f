"""Why a move is not among the legal ones, and which rule says so."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from rulechart.events import limits
from rulechart.model.language import plan
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.functions import words
from rulechart.model.language.play.table import Tabletop

Reason = tuple[str, str]
"""Its words and its rule, either of which may be empty."""


def ruled_out(table: Tabletop, state: plan.State) -> Iterator[tuple[str, str, Callable[[], str]]]:
    """Each move that a ban bars here: its name, the rule, and what gives the reason."""
    kit, why = table.kit, list[Any]()
    table.work = limits.WORK
    kit.code[f"y{state.point}"](table, why)
    offered = kit.plan.menus[state.menu].moves
    for kind, rule, rows, kept, because in why:
        for row in (row for row in rows if row not in kept):
            yield kit.namers[offered[kind]][row], rule, partial(because, row)


def barred(table: Tabletop, name: str, state: plan.State) -> Reason | None:
    """A ban speaks first, then the want of the card, and then what the rulebook explains."""
    kit, name = table.kit, re.sub(r" \(\d+\)", "", name)
    for each, rule, because in ruled_out(table, state):
        if each == name:
            return because() or "", rule
    offered = kit.plan.menus[state.menu].moves
    seat, phases = kit.code[f"w{state.point}"](table), ("", *state.path.split("."))
    for id, move in kit.plan.moves.items():
        slots = [move.slots[at] for at in move.pattern if isinstance(at, int)]
        for typed in islice(_readings(kit, move, move.pattern, name[: limits.NAME_LENGTH * 3]), 1):
            pairs = list(zip(slots, typed, strict=True))
            wants = [_want(table, seat, *pair) for pair in pairs if pair[0].zone and id in offered]
            if wants and wants[0] and not wants[0][1]:
                return wants[0][0], ""
            given = [
                _copy(table, seat, *each) if each[0].type == "card" else each[1] for each in pairs
            ]
            for rule, phase, has_test, function in move.explained:
                is_due = phase in phases or (has_test and id in offered)
                holds = id not in offered if phase is None else is_due
                if holds and (said := "".join(kit.evaluate(table, function, seat, *given))):
                    return said, rule
            if want := next(filter(None, wants), None):
                return want[0], ""
    return None


def _readings(
    kit: Any, move: plan.Move, pattern: Sequence[str | int], text: str
) -> Iterator[list[Any]]:
    """Each way in which the text fills the slots, with a known card in each that takes one."""
    if not pattern:
        yield from [] if text else [[]]
    elif isinstance(first := pattern[0], str):
        if text.startswith(first):
            yield from _readings(kit, move, pattern[1:], text[len(first) :])
    elif len(pattern) < 8:
        type = move.slots[first].type
        for end in range(1, len(text) + 1):
            value: Any = text[:end]
            if type == "number":
                value = int(value) if re.fullmatch("-?[0-9]{1,9}", value) else None
            elif value not in {"card": kit.named, "seat": kit.seats}.get(type, kit.words):
                value = None
            if value is not None:
                yield from (
                    [value, *rest] for rest in _readings(kit, move, pattern[1:], text[end:])
                )


def _want(table: Tabletop, seat: str, slot: plan.Slot, name: Any) -> tuple[str, bool] | None:
    """That a card is not where it is picked from, and whether it only lies in a look-alike."""
    kit, own = table.kit, f"{seat}.{slot.zone}"
    keys = [own] if own in table.piles else [slot.zone]
    if any(name in map(name_of, table.piles.get(key, ())) for key in keys):
        return None
    alike = (table.piles[key] for key, mask in kit.masks.items() if mask == own)
    is_near = any(name in map(name_of, pile) for pile in alike)
    return f"{name} is not in {words(keys[0], 'zone')}", is_near


def _copy(table: Tabletop, seat: str, slot: plan.Slot, name: str) -> str:
    """The copy that the seat most likely means. Those that it cannot see are all alike."""
    kit = table.kit

    def nearness(card: str) -> tuple[bool, ...]:
        key = table.where(card)
        is_seen = bool(key) and kit.zones[key].shows(seat)
        is_held = is_seen and bool(kit.zones[key].viewer)
        return (
            is_seen and kit.zones[key].name == slot.zone,
            is_held,
            kit.decks[card] == seat,
            is_seen,
        )

    return str(max((card for card in kit.cards if kit.names[card] == name), key=nearness))
