"""Variables. Each has a slot, or one for each seat; a card's are its marks."""

from typing import Any

from rulechart.model.runners.native.runtime.cards import viewers_of
from rulechart.model.runners.native.runtime.events import is_logging, log_variable
from rulechart.model.runners.native.runtime.lists import same
from rulechart.model.runners.native.runtime.memory import NONE, g, inline, k, s, t


@inline
def in_range(slot: Any, number: Any) -> Any:
    assert s.low[slot] <= number and number <= s.high[slot]
    return number


@inline
def in_names(names: Any, name: Any) -> Any:
    assert name == NONE or any(each == name for each in names)
    return name


@inline
def set_value(slot: Any, value: Any) -> None:
    if not same(value, t.values[slot]):
        g.logged = 1
        if is_logging():
            log_variable(slot, NONE, value)
        t.values[slot] = value
        if k.holds_card[slot]:
            t.veiled[slot] = s.seated & ~viewers_of(value)


@inline
def mark_of(slot: Any, card: Any) -> Any:
    return t.marks[(slot - k.first_mark) * k.room + card]


@inline
def set_mark(slot: Any, card: Any, value: Any) -> None:
    if not same(value, mark_of(slot, card)):
        g.logged = 1
        if is_logging():
            log_variable(slot, card, value)
        t.marks[(slot - k.first_mark) * k.room + card] = value


def afresh(slots: Any) -> None:
    """Each is a variable's first slot."""
    g.quiet = 1
    for slot in slots:
        if slot >= k.first_mark:
            before = g.seq
            for card in range(NONE, NONE + k.room):
                set_mark(slot, card, s.first[slot])
            assert g.seq <= before + 1  # Python takes the cards in the order that they were marked.
        else:
            for seat in s.seats if k.is_of_seat[slot] else (k.first_seat,):
                own = slot + seat - k.first_seat
                set_value(own, s.first[own])
