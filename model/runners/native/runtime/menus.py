"""The options at a choice. A 64-bit hash stands for a move's name, which only a log spells out.

An option is four words of `s.options`: its kind of move, its row, and its name. `s.order` lists
them, and the next menu writes over both.
"""

from typing import Any

from rulechart.model.runners.native.runtime.cards import is_public, pile_of
from rulechart.model.runners.native.runtime.lists import same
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
from rulechart.model.runners.native.runtime.numbers import op_abs


@inline
def option_at(at: Any) -> Any:
    return (s.order[at] & 0x3FFF) * 4


@inline
def name_at(at: Any) -> Any:
    return s.name_of[s.order[at] & 0x3FFF]


def options_kept(count: Any) -> Any:
    """As a list of rows."""
    return [[s.options[option_at(at) + word] for word in range(4)] for at in range(count)]


def place_of_name(options: Any, low: Any, high: Any) -> Any:
    for at in range(len(options)):
        if options[at][2] == low and options[at][3] == high:
            return at
    return -1


@inline
def add_option(count: Any, kind: Any, row: Any) -> None:
    s.options[count * 4] = kind
    s.options[count * 4 + 1] = row
    s.order[count] = count


@inline
def is_new_name(count: Any, place: Any) -> Any:
    """If so, it is the name of the next option. `s.named` is a hash table of those so far."""
    low = raw("(i32.wrap_i64 (global.get $name))")
    high = raw("(i32.wrap_i64 (i64.shr_u (global.get $name) (i64.const 32)))")
    at = low * 0x9E3779B1 >> 32 - k.name_bits
    while s.named[at * 2] == g.menu:
        other = s.named[at * 2 + 1]
        if (
            s.options[(other & 0x3FFF) * 4 + 2] == low
            and s.options[(other & 0x3FFF) * 4 + 3] == high
        ):
            assert other >> 14 <= place
            return 0
        at = at + 1 & (1 << k.name_bits) - 1
    assert count < 1 << k.name_bits - 1
    s.named[at * 2] = g.menu
    s.named[at * 2 + 1] = place << 14 | count
    s.options[count * 4 + 2] = low
    s.options[count * 4 + 3] = high
    if k.writes_logs:
        s.name_of[count] = g.spelling
    return 1


@inline
def sort_option(count: Any, place: Any) -> None:
    key = place << 14 | count
    while count and s.order[count - 1] > key:
        s.order[count] = s.order[count - 1]
        count -= 1
    s.order[count] = key


@inline
def place_of_card(card: Any) -> Any:
    return k.rank_of_name[card] << 5


@inline
def place_of_holder(card: Any) -> Any:
    seat = k.keeper[t.zone[card]]
    return s.place[seat] + 1 if seat != NONE and is_public(card) else 0


@inline
def begin_name(count: Any) -> None:
    raw("(global.set $name (i64.const 0))")
    if k.writes_logs:
        g.spelling = address(s.letters[0]) + LISTS
        if count:
            g.spelling = s.name_of[count - 1] + len(s.name_of[count - 1]) + 1
        words[g.spelling] = 0


@lean
def add_letters(text: Any) -> None:
    at = g.spelling + len(g.spelling)
    assert at + len(text) + 8 - LISTS < address(s.name_of[0])
    words[g.spelling] += len(text)
    done = 0
    while done < len(text):
        raw("(v128.store offset=4 {} (v128.load offset=4 {}))", at + done << 2, text + done << 2)
        done += 4


@inline
def spell(piece: Any) -> None:
    """Add to the name a piece: its hash, its power of the base, and perhaps its letters."""
    if k.writes_logs:
        add_letters(piece[4])
    raw(
        """(global.set $name (i64.add (i64.load offset=4 {0})
            (i64.mul (global.get $name) (i64.load offset=12 {0}))))""",
        piece << 2,
    )


@lean
def spell_number(number: Any) -> None:
    if number < 0:
        spell(k.signs[10])
    if op_abs(number) > 9:
        spell_number(op_abs(number) // 10)
    spell(k.signs[op_abs(number) % 10])


@inline
def spell_copy(card: Any, slot: Any, is_placed: Any) -> None:
    """For each slot and name, `s.seen` has the different-looking copies so far, and `s.looks` has
    when it was begun and how many they are."""
    first = k.first_copy[card] + slot * k.room
    if s.looks[first << 1] != g.stamp and not k.is_line[t.zone[card]] & k.has_twin[card]:
        s.looks[first << 1] = g.stamp
        s.looks[(first << 1) + 1] = 1
        s.seen[first] = card
    elif s.looks[first << 1] != g.stamp or s.seen[first] != card:
        spell_later_copy(card, first, is_placed)


@lean
def spell_later_copy(card: Any, first: Any, is_placed: Any) -> None:
    if s.looks[first << 1] != g.stamp:
        s.looks[first << 1] = g.stamp
        s.looks[(first << 1) + 1] = 0
    zone = where_shown(card, is_placed)
    if is_in_line(card, zone):
        for each in pile_of(zone):
            if k.first_copy[each] == k.first_copy[card]:
                seen_as(each, first, zone, is_placed)
    number = seen_as(card, first, zone, is_placed)
    if number:
        spell(k.signs[11])
        spell_number(number + 1)
        spell(k.signs[12])


@inline
def where_shown(card: Any, is_placed: Any) -> Any:
    return t.zone[card] if is_placed or is_public(card) else NONE


@inline
def is_in_line(card: Any, zone: Any) -> Any:
    return k.is_line[zone] and t.host[card] == NONE


@inline
def seen_as(card: Any, first: Any, zone: Any, is_placed: Any) -> Any:
    count = s.looks[(first << 1) + 1]
    for at in range(count):
        other = s.seen[first + at]
        if other == card or (where_shown(other, is_placed) == zone and alike(card, other, zone)):
            return at
    s.seen[first + count] = card
    s.looks[(first << 1) + 1] = count + 1
    return count


@inline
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
