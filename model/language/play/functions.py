"""The operations that are too long to spell out in the compiled code."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from types import SimpleNamespace
from typing import Any, NoReturn, TypeVar

from rulechart.events import limits
from rulechart.events.event import UNKNOWN, titled
from rulechart.model.chart.vocabulary import Stop
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.stops import gap, spend

T = TypeVar("T")
_KEY, _ITEM = itemgetter(0), itemgetter(1)


def otherwise(first: Callable[[], T], second: Callable[[], T]) -> T:
    try:
        return first()
    except KeyError:
        return second()
    except Stop as stop:
        if stop.reason != "gap":
            raise
    return second()


def times(one: int, other: int, why: str) -> int:
    return one * other if abs(one * other) <= limits.NUMBER else gap(why)


class Remembered(dict[Any, Any]):
    """What no play can change, by card or seat. It is not charged, so games are charged alike."""

    def __init__(self, work_out: Callable[[Any, Any], Any]) -> None:
        self.work_out = work_out

    def __missing__(self, key: object) -> Any:
        value = self[key] = self.work_out(SimpleNamespace(work=limits.WORK), key)
        return value


def fits(number: int) -> int:
    if abs(number) > limits.NUMBER:
        gap(f"a number grows past the limit of {limits.NUMBER:,}")
    return number


def too_long() -> NoReturn:
    gap(f"a list grows past the limit of {limits.LIST:,} items")


def span(table: Any, low: int, high: int) -> range:
    if high - low >= limits.LIST:
        too_long()
    spend(table, max(0, high - low) + 6)
    return range(low, high + 1)


def without(items: Iterable[T], less: Sequence[T]) -> list[T]:
    """Each item of `less` takes away one of its like."""
    kept = [*items]
    if len(less) * len(kept) < 2000:
        for each in less:
            if each in kept:
                kept.remove(each)
        return kept
    owed = Counter(less)
    kept, every = [], kept
    for each in every:
        owed[each] -= 1
        kept += [each] * (owed[each] < 0)
    return kept


def holds(table: Any, cards: Sequence[str], name: str) -> bool:
    return name in (cards if table.kit.is_plain else map(table.kit.names.get, cards))


def distinct(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))


def nth(items: Sequence[T], number: int, why: str) -> T:
    return items[number - 1] if 1 <= number <= len(items) else gap(why)


def place_in(items: Sequence[T], sought: T, why: str) -> int:
    return items.index(sought) if sought in items else gap(why)


def round_from(items: Sequence[T], first: T, why: str) -> tuple[T, ...]:
    at = place_in(items, first, why)
    return (*items[at:], *items[:at])


seats_from = lru_cache(maxsize=1024)(round_from)


def next_seat(table: Any, seat: str, steps: int, why: str) -> str:
    seats: tuple[str, ...] = table.seats
    return seats[(place_in(seats, seat, why) + steps) % len(seats)]


def in_order(table: Any, pairs: Sequence[tuple[Any, T]], type: str) -> list[T]:
    """Seats go in their order round the table, cards as a hand is kept, and none last."""
    ranks = table.kit.order if type == "card" else None
    if type == "seat":
        ranks = {seat: at for at, seat in enumerate(table.seats)}
    if ranks is None and None not in map(_KEY, pairs):
        return [*map(_ITEM, sorted(pairs, key=_KEY))]

    def key(pair: tuple[Any, T]) -> tuple[bool, Any]:
        by = pair[0] if ranks is None else ranks.get(pair[0])
        return by is None, 0 if by is None else by

    return [each for _, each in sorted(pairs, key=key)]


def the(items: Sequence[T], what: str) -> T:
    if len(items) != 1:
        gap(f"{'more than one fits' if items else 'nothing fits'} {what}")
    return items[0]


@lru_cache(maxsize=4096)
def pips(face: str) -> int:
    """The number on a face of a die, or 0 if it shows only symbols."""
    return next((int(w) for w in face.split() if w.isascii() and w.isdigit() and len(w) < 10), 0)


def has_symbol(face: str | None, symbol: str) -> bool:
    return face is not None and symbol in face.split()


def mark(table: Any, card: str, variable: str) -> object:
    own = table.marks.get(card)
    return own[variable] if own and variable in own else table.kit.starts(table)[variable][0]


def third_person(verb: str) -> str:
    """`pass` as "passes", and `turn_over` as "turns over"."""
    first, *more = verb.split("_")
    first = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh|o)$", r"\1e", first))
    return " ".join([f"{first}s", *more])


def words(value: Any, type: str) -> str:
    """A value as a sentence shows it. `title` and `terms` are the functions of those names."""
    if type == "title":
        return words(value, "name").title()
    if type == "terms":
        terms = (f"{words(card, 'card')} {number}" for card, number in zip(*value, strict=False))
        return " + ".join(terms)
    if type.startswith("list of"):
        inner = type.removeprefix("list of ")
        value = value[: limits.CELL_LENGTH // 2]
        parts = [] if inner.startswith("list of") else [words(each, inner) for each in value]
        if inner.startswith("list of"):
            value = [each[:50] for each in value[:50]]
            parts = [" + ".join(words(e, inner.removeprefix("list of ")) for e in v) for v in value]
        text = ", ".join(parts) or "nothing"
        return text if len(text) <= limits.CELL_LENGTH else f"{text[: limits.CELL_LENGTH]}..."
    if value is None or type == "flag":
        return {None: "nobody" if type == "seat" else "none", True: "yes", False: "no"}[value]
    if type == "card":
        return "a card" if value == UNKNOWN else name_of(value)
    if type == "zone":
        seat, _, zone = value.rpartition(".")
        whose = f"{titled(seat)}'s" if seat else "the"
        return f"{whose} {zone.replace('_', ' ')}"
    return titled(value) if type == "seat" else str(value).replace("_", " ")
