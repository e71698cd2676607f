"""Variables. Each has a slot, or one for each seat; a card's are its marks."""

from typing import Any

from rulechart.model.runners.native.runtime.cards import viewers_of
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
        t.marks[(slot - k.first_mark) * k.room + card] = value


def afresh(slots: Any) -> None:
    for slot in slots:
        if slot < k.first_mark:
            set_value(slot, s.first[slot])
        else:
            for card in range(k.room):
                set_mark(slot, card, s.first[slot])
