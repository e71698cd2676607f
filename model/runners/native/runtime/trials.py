"""Trying the orders of waiting rules that nothing settles. If any two differ, Python takes over."""

from typing import Any

from rulechart.events import limits
from rulechart.model.runners.native.runtime.cards import pile_of
from rulechart.model.runners.native.runtime.lists import (
    blank,
    copy_table,
    invoke,
    op_same_items,
    op_without,
    same,
)
from rulechart.model.runners.native.runtime.memory import (
    AUTOMATIC,
    DRAINED,
    LISTS,
    NONE,
    address,
    g,
    inline,
    k,
    t,
    words,
)
from rulechart.model.runners.native.runtime.meter import spend


def check_orders(here: Any, point: Any) -> None:
    """At least the orders that Python tries: each rule first, the reverse, and the first others."""
    count = len(here)
    kept = g.heap, g.is_real, g.logged
    start = blank(k.table_size) - LISTS
    first = blank(k.table_size) - LISTS
    copy_table(start, address(t.next))
    g.is_real = 0
    g.level = len(t.calls)
    for number in range(-count - 1, limits.ORDERS if count > 4 else factorial(count)):
        if number >= 0:
            g.tried = permuted(here, number)
        elif number == -1:
            g.tried = [here[count - 1 - at] for at in range(count)]
        else:
            lead = number + count + 1
            g.tried = [here[lead if not at else at - (at <= lead)] for at in range(count)]
        play_trial(point)
        if number == -count - 1:
            copy_table(first, address(t.next))
        assert plays_alike(first - address(t.next))
        copy_table(address(t.next), start)
    g.tried = 0
    g.heap, g.is_real, g.logged = kept


def factorial(number: Any) -> Any:
    """It stops growing well past the limit on orders."""
    return 1 if number < 2 else 720 if number > 6 else number * factorial(number - 1)


def permuted(items: Any, number: Any) -> Any:
    order = blank(len(items))
    for place in range(len(order)):
        ways = factorial(len(items) - 1)
        order[place] = items[number // ways]
        items = [items[at] for at in range(len(items)) if at != number // ways]
        number %= ways
    return order


@inline
def play_trial(point: Any) -> None:
    spend(50 + k.room)
    t.next = invoke(k.step[point], 0, 0)
    while (
        t.next > 0
        and t.next != DRAINED
        and k.kind[t.next] == AUTOMATIC
        and (len(t.calls) > g.level or t.next == point)
    ):
        t.next = invoke(k.step[t.next], 0, 0)


def plays_alike(other: Any) -> Any:
    """`other` is how far on the other table lies. Once the game is over, what waits is idle."""
    is_over = not t.next
    return not (
        differ(address(t.next), address(t.next) + 1, other)
        or differ(address(t.live), address(t.live) + 1 + (not is_over), other)
        or differ(address(t.values[0]), address(t.hints[k.first_zone - NONE]), other)
        or differ(address(t.zone[0]), address(t.piles[0]), other)
        or any(
            len(pile_of(zone)) >= 0 and not op_same_items(pile_of(zone), pile_of(zone) + other)
            for zone in k.zones_by_name
        )
        or (not is_over and differ(address(t.raised), address(t.sealed) + 1, other))
        or (not is_over and differ_in_any_order(address(t.waiting), other))
        or (not is_over and differ_in_any_order(address(t.later), other))
    )


def differ(start: Any, end: Any, other: Any) -> Any:
    return any(not same(words[at], words[at + other]) for at in range(start, end))


def differ_in_any_order(at: Any, other: Any) -> Any:
    return len(words[at]) != len(words[at + other]) or len(op_without(words[at], words[at + other]))
