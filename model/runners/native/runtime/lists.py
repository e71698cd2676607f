"""Lists. Here and elsewhere, each `op_` function is that operation of the core."""

from typing import Any

from rulechart.model.runners.native.runtime.memory import (
    NONE,
    g,
    gap,
    inline,
    k,
    lean,
    raw,
    s,
    within,
    words,
)
from rulechart.model.runners.native.runtime.meter import spend


@inline
def invoke(slot: Any, one: Any, other: Any) -> Any:
    """Call a function of the rulebook, by its place in the module's table."""
    return raw("(call_indirect (param i32 i32) (result i32) {} {} {})", one, other, slot)


@inline
def copy_table(to: Any, source: Any) -> None:
    raw("(memory.copy {} {} {})", to << 2, source << 2, k.table_size << 2)


@inline
def blank(length: Any) -> Any:
    made = g.heap
    words[made] = length
    g.heap = made + length + 1
    return made


def sliced(items: Any, start: Any, end: Any) -> Any:
    made = blank(end - start)
    for at in range(end - start):
        made[at] = items[start + at]
    return made


def copied(items: Any) -> Any:
    return [each for each in items]  # noqa: C416


@inline
def kept(items: Any) -> Any:
    """A zone's own list will change."""
    return copied(items) if within(items - k.first_pile, k.all_piles) else items


def appended(items: Any, last: Any) -> Any:
    return [items[at] if at < len(items) else last for at in range(len(items) + 1)]


@inline
def is_list(value: Any) -> Any:
    return value < -NONE


@inline
def same(one: Any, other: Any) -> Any:
    return one == other or (is_list(one) and is_list(other) and op_same_items(one, other))


@lean
def op_same_items(one: Any, other: Any) -> Any:
    spend(len(one))
    return len(one) == len(other) and not any(not same(one[n], other[n]) for n in range(len(one)))


@lean
def index_of(items: Any, sought: Any) -> Any:
    spend(len(items))
    for at in range(len(items)):
        if same(sought, items[at]):
            return at
    return -1


@inline
def has(items: Any, sought: Any) -> Any:
    return index_of(items, sought) >= 0


def op_distinct(items: Any) -> Any:
    return [items[at] for at in range(len(items)) if index_of(items, items[at]) == at]


def op_without(items: Any, less: Any) -> Any:
    owed = copied(less)
    return [each for each in items if not struck(owed, each)]


@lean
def struck(owed: Any, sought: Any) -> Any:
    """Take one such item out of a list that is still being worked on, if it has one."""
    at = index_of(owed, sought)
    if at >= 0:
        words[owed] -= 1
        owed[at] = owed[len(owed)]
    return at >= 0


@inline
def close_up(at: Any, last: Any) -> None:
    """The words after `at` move down by one, as far as `last` and up to seven more."""
    while at <= last:
        raw(
            """(v128.store {0} (v128.load offset=4 {0}))
            (v128.store offset=16 {0} (v128.load offset=20 {0}))""",
            at << 2,
        )
        at += 8


def names_without(items: Any, less: Any) -> Any:
    """The same as `op_without`, for what can be counted by name. So is the next."""
    if not len(less):
        return kept(items)
    spend(len(items) + len(less))
    for each in items:
        s.owed[each] = 0
    for each in less:
        s.owed[each] += 1
    made = g.heap
    at = made
    for each in items:
        words[at + 1] = each
        at += s.owed[each] <= 0
        s.owed[each] -= 1
    return blank(at - made)


def names_distinct(items: Any) -> Any:
    spend(len(items))
    for each in items:
        s.owed[each] = 1
    made = g.heap
    at = made
    for each in items:
        words[at + 1] = each
        at += s.owed[each]
        s.owed[each] = 0
    return blank(at - made)


def in_order(pairs: Any) -> Any:
    """`pairs` has a key and then an item, again and again. It is used up."""
    count = len(pairs) >> 1
    spend(count * count >> 3)
    for first in range(1, count):
        at = first * 2
        key = pairs[at]
        each = pairs[at + 1]
        while at and pairs[at - 2] > key:
            pairs[at] = pairs[at - 2]
            pairs[at + 1] = pairs[at - 1]
            at -= 2
        pairs[at] = key
        pairs[at + 1] = each
    return [pairs[at * 2 + 1] for at in range(count)]


@inline
def op_first(items: Any) -> Any:
    if not len(items):
        gap()
    return items[0]


@inline
def op_top(items: Any) -> Any:
    if not len(items):
        gap()
    return words[items + len(items)]


@inline
def op_nth(items: Any, number: Any) -> Any:
    if not within(number - 1, len(items)):
        gap()
    return words[items + number]


def op_rest(items: Any) -> Any:
    spend(len(items) >> 2)
    return [items[at] for at in range(1, len(items))]


@inline
def op_position(items: Any, sought: Any) -> Any:
    at = index_of(items, sought)
    if at < 0:
        gap()
    return at + 1


@inline
def op_from(items: Any, first: Any) -> Any:
    return turned(items, op_position(items, first) - 1)


def turned(items: Any, by: Any) -> Any:
    count = len(items)
    return [items[at if at < count else at - count] for at in range(by, by + count)]
