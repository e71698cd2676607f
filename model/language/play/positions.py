"""A stated position is held to its game before anything is played from it."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

from rulechart.events import limits
from rulechart.events.errors import quoted


def seal_of(table: Any, place: Sequence[str]) -> int:
    """The middle of a rule means something only to the compiler that numbered its points."""
    at = [table.next, *(getattr(table, name) for name in place)]
    points = [(state.path, state.point) for state in table.kit.plan.states] if any(at) else ()
    return crc32(repr((at, points)).encode()) + 1 if points else 0


def vouch_for(table: Any, place: Sequence[str]) -> None:
    """Raise ValueError unless the table holds just its game's cards and variables."""
    for name in place:
        setattr(table, name, _frozen(getattr(table, name)))
    table.values = {key: _frozen(value) for key, value in table.values.items()}
    table.marks = {c: {n: _frozen(v) for n, v in own.items()} for c, own in table.marks.items()}
    if table.seal != seal_of(table, place):
        raise ValueError("it is in the middle of a rule, and is not as this rulechart saved it")
    _check(table.kit, table)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _check(kit: Any, table: Any) -> None:
    if not {*table.seats} <= {*kit.seats}:
        raise ValueError("its seats are not the game's")
    fresh = kit.lay(table.seats)
    held = [card for pile in (*table.piles.values(), *table.loads.values()) for card in pile]
    if sorted(held) != sorted(card for pile in fresh.piles.values() for card in pile):
        raise ValueError("its cards are not the game's")
    if table.piles.keys() != fresh.piles.keys() or table.values.keys() != fresh.values.keys():
        raise ValueError("its zones or variables are not the game's")
    if len(table.with_loads([c for pile in table.piles.values() for c in pile])) != len(held):
        raise ValueError("its cards are attached in a circle")
    for key, value in table.values.items():
        type, (_, low, high) = kit.type_of(key.rpartition(".")[2]), kit.starts(table)[key]
        if not _is_a(kit, value, type) or (type == "number" and not low <= value <= high):
            raise ValueError(f"{key} cannot be {quoted(value)}")
    cards, seats = {*kit.cards}, {*table.seats}
    named = {*table.played_by.values(), *(s for seen in table.known.values() for s in seen)}
    if not ({*table.played_by, *table.known, *table.marks} <= cards and named <= seats):
        raise ValueError("it names a card or a seat that is not the game's")
    for name, value in (pair for marks in table.marks.values() for pair in marks.items()):
        variable = kit.plan.variables.get(name)
        if variable is None or variable.of != "card" or not _is_a(kit, value, variable.type):
            raise ValueError(f"no card can have {quoted(name)} at {quoted(value)}")
    if not table.veiled.keys() <= table.values.keys():
        raise ValueError("its variables are not the game's")
    if any(pick not in kit.plan.rulings[key].options for key, pick in table.picks.items()):
        raise ValueError("the referee's picks are not the game's")
    table.asking, table.seal = (), 0
    table.owners, table.offer, table.trial, table.work = fresh.owners, None, None, limits.WORK


def _is_a(kit: Any, value: object, type: str) -> bool:
    if type.startswith("list of"):
        return isinstance(value, tuple) and all(_is_a(kit, v, type[8:]) for v in value)
    if type in ("number", "flag"):
        is_bounded = isinstance(value, int) and abs(value) <= limits.NUMBER
        return is_bounded and isinstance(value, bool) == (type == "flag")
    known = {"seat": (*kit.seats, *kit.plan.sides), "card": kit.cards}.get(type)
    return value is None or (isinstance(value, str) and (known is None or value in known))
