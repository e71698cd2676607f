"""From a menu's rows to its options. A move's name is never spelt: a 64-bit hash stands for it."""

from typing import Any

from rulechart.model.runners.native.runtime.cards import is_public, pile_of
from rulechart.model.runners.native.runtime.lists import (
    blank,
    op_abs,
    same,
    spend,
)
from rulechart.model.runners.native.runtime.memory import (
    LISTS,
    NONE,
    address,
    g,
    inline,
    k,
    lean,
    raw,
    s,
    t,
    words,
)


def needed(marked: Any, met: Any) -> Any:
    """`marked` has each row and then the needs that it meets. `met` are those that any does."""
    rows = [marked[at * 2] for at in range(len(marked) >> 1) if not met & ~marked[at * 2 + 1]]
    assert len(rows) or not met
    return rows


@inline
def spell(name: Any, piece: Any) -> None:
    """Add to the hash at `name` a piece's own, which is followed by its power of the base."""
    raw(
        """(i64.store {0} (i64.add (i64.load offset=4 {1})
            (i64.mul (i64.load {0}) (i64.load offset=12 {1}))))""",
        name << 2,
        piece << 2,
    )


@lean
def spell_number(name: Any, number: Any) -> None:
    if number < 0:
        spell(name, k.signs[10])
    if op_abs(number) > 9:
        spell_number(name, op_abs(number) // 10)
    spell(name, k.signs[op_abs(number) % 10])


@inline
def slot_of(move: Any, row: Any, slot: Any) -> Any:
    return row if k.slot_count[move] == 1 else row[slot]


@inline
def name_rows(move: Any, rows: Any, names: Any) -> None:
    """A piece of a pattern is its words, the slot that follows them, and how that is shown."""
    for at in range(len(rows)):
        words[names + at * 4] = 0
        words[names + at * 4 + 1] = 0
    for piece, slot, labels, is_numbered, is_placed in k.pattern[move]:
        g.stamp += 1
        name = names
        for row in rows:
            spell(name, piece)
            if slot >= 0:
                value = slot_of(move, row, slot)
                if not labels:
                    spell_number(name, value)
                else:
                    spell(name, words[labels + value])
                if not k.is_plain and is_numbered and k.copies[value] > 1:
                    number = number_of(value, is_placed)
                    if number:
                        spell(name, k.signs[11])
                        spell_number(name, number + 1)
                        spell(name, k.signs[12])
            name += 4


@inline
def where_shown(card: Any, is_placed: Any) -> Any:
    return t.zone[card] if is_placed or is_public(card) else NONE


@lean
def number_of(card: Any, is_placed: Any) -> Any:
    """Which of the different-looking copies on offer this is. `s.seen` lists those of each name."""
    first = k.first_copy[card]
    if s.stamp[first] != g.stamp:
        s.stamp[first] = g.stamp
        s.looks[first] = 0
    zone = where_shown(card, is_placed)
    if is_in_line(card, zone):
        for each in pile_of(zone):
            if k.first_copy[each] == first:
                seen_as(each, first, zone, is_placed)
    return seen_as(card, first, zone, is_placed)


@inline
def is_in_line(card: Any, zone: Any) -> Any:
    return k.is_line[zone] and t.host[card] == NONE


@inline
def seen_as(card: Any, first: Any, zone: Any, is_placed: Any) -> Any:
    for at in range(s.looks[first]):
        other = s.seen[first + at]
        if other == card or (where_shown(other, is_placed) == zone and alike(card, other, zone)):
            return at
    s.seen[first + s.looks[first]] = card
    s.looks[first] += 1
    return s.looks[first] - 1


@lean
def alike(card: Any, other: Any, zone: Any) -> Any:
    load = t.load[card]
    own = t.load[other]
    return not (
        is_in_line(card, zone)
        or k.first_in_deck[card] != k.first_in_deck[other]
        or t.host[card] != t.host[other]
        or len(load) != len(own)
        or any(k.name[load[at]] != k.name[own[at]] for at in range(len(load)))
        or any(
            not same(t.marks[mark * k.room + card], t.marks[mark * k.room + other])
            for mark in range(k.mark_count)
        )
    )


@inline
def offered(menu: Any, groups: Any, wants_names: Any) -> Any:
    """The rows. `g.kinds` then lists which kind each is, and `g.names` has two words for each."""
    if k.is_distinct[menu] and not wants_names:
        g.kinds = address(s.zeros[0]) + LISTS
        return groups[0]
    return named(menu, groups)


def named(menu: Any, groups: Any) -> Any:
    """An entry is a row, its kind, and the two words of its name."""
    most = 0
    for group in groups:
        most += len(group)
    spend(most * (50 + (most >> 3)))
    entries = blank(most * 4) + 1
    order = blank(most)
    count = 0
    for kind in range(len(groups)):
        move = k.moves_of[menu][kind]
        if len(groups[kind]):
            name_rows(move, groups[kind], entries + count * 4 + 2)
        for row in groups[kind]:
            words[entries + count * 4] = row
            words[entries + count * 4 + 1] = kind
            at = count
            key = count
            if k.sorted_by[menu]:
                key |= place_in_menu(move, row, k.sorted_by[menu]) << 14
                while at and order[at - 1] > key:
                    order[at] = order[at - 1]
                    at -= 1
            order[at] = key
            count += 1
    rows = blank(most)
    kinds = blank(most)
    names = blank(most * 2) + 1
    count = 0
    hints = 0
    for key in order:
        entry = entries + (key & 0x3FFF) * 4
        low = words[entry + 2]
        high = words[entry + 3]
        hint = 1 << (low * 0x9E3779B1 >> 27)
        if not hints & hint or find_name(names, count, low, high) < 0:
            hints |= hint
            rows[count] = words[entry]
            kinds[count] = words[entry + 1]
            words[names + count * 2] = low
            words[names + count * 2 + 1] = high
            count += 1
    words[rows] = count
    g.kinds = kinds
    g.names = names
    return rows


@inline
def find_name(names: Any, count: Any, low: Any, high: Any) -> Any:
    for at in range(count):
        if words[names + at * 2] == low and words[names + at * 2 + 1] == high:
            return at
    return -1


@inline
def place_in_menu(move: Any, row: Any, by: Any) -> Any:
    """By the first card that the move holds. If `by` is 2, then by whose the second is."""
    slots = k.card_slots[move]
    card = NONE
    for slot in slots:
        card = slot_of(move, row, slot) if card == NONE else card
    place = (k.room if card == NONE else k.first_copy[card] - NONE) << 5
    if by == 2 and len(slots) > 1:
        seat = k.keeper[t.zone[row[slots[1]]]]
        return place + s.place[seat] + 1 if seat != NONE and is_public(row[slots[1]]) else place
    return place
