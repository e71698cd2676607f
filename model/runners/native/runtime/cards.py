"""Zones, the cards in them, and their abilities."""

from typing import Any

from rulechart.model.runners.native.runtime.lists import copied, in_order, index_of
from rulechart.model.runners.native.runtime.memory import (
    NONE,
    g,
    gap,
    inline,
    k,
    s,
    t,
    within,
    words,
)


@inline
def pile_of(zone: Any) -> Any:
    return k.pile_zero + zone * k.stride


@inline
def op_pile(zone: Any) -> Any:
    pile = pile_of(zone)
    if not k.is_full and len(pile) < 0:
        gap()
    return pile


@inline
def on_offer(seat: Any) -> Any:
    if not within(seat - k.first_seat, k.seat_count):
        gap()
    return seat


@inline
def bit_of(seat: Any) -> Any:
    return 1 << seat - k.first_seat


@inline
def op_owner(card: Any) -> Any:
    return s.owner[card]


@inline
def op_player(card: Any) -> Any:
    return t.played_by[card]


@inline
def op_load(card: Any) -> Any:
    return t.load[card]


@inline
def op_carrier(card: Any) -> Any:
    return t.host[card]


@inline
def op_is_kind(card: Any, kind: Any) -> Any:
    return (k.name[card] == kind) | words[k.of_kind[kind] + card]


@inline
def op_zone_name(zone: Any) -> Any:
    return k.zone_name[zone]


@inline
def op_is_ordered(zone: Any) -> Any:
    return k.ordered[zone]


@inline
def op_keeper(zone: Any, me: Any) -> Any:
    return me if k.keeper[zone] == NONE else k.keeper[zone]


@inline
def op_part(part: Any) -> Any:
    return k.parts[part]


@inline
def op_routine_of(phrase: Any) -> Any:
    return k.routine_of[phrase]


def op_uses(card: Any, seat: Any) -> Any:
    return [(card, seat, part) for part in k.used[card]]


@inline
def ability_of(card: Any, rows: Any) -> Any:
    """`rows` has the ability's row for no seat, and then for each seat."""
    seat = k.keeper[t.zone[card]]
    if seat == NONE:
        seat = s.owner[card] if t.played_by[card] == NONE else t.played_by[card]
        if seat == NONE:
            return rows[0]
        assert within(seat - k.first_seat, k.seat_count)
    return rows[seat - k.first_seat + 1]


def as_they_lie(abilities: Any) -> Any:
    if len(abilities) < 2:
        return abilities
    return in_order([each for row in abilities for each in (place_of(row[0]), row)])


def place_of(card: Any) -> Any:
    zone = t.zone[card]
    return (zone - NONE) * k.room + index_of(with_loads(pile_of(zone)), card)


def with_loads(cards: Any) -> Any:
    if not (k.has_loads and t.attached):
        return cards
    found = copied(cards)
    at = 0
    while at < len(found):
        for card in t.load[found[at]]:
            found[len(found)] = card
            words[found] += 1
        at += 1
    g.heap = found + at + 1
    return found


@inline
def viewers_of(card: Any) -> Any:
    """All the seats, for a card that is out of the game."""
    return k.viewers[t.zone[card]] | t.known[card]


@inline
def is_public(card: Any) -> Any:
    return not s.seated & ~viewers_of(card)
