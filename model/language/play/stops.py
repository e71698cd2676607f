"""The ways in which the rules can fail to say what happens, and the meter on their work."""

from collections.abc import Iterator, Sized
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

from rulechart.events import limits
from rulechart.model.chart.vocabulary import Stop

Items = TypeVar("Items", bound=Sized)


class Unsettled(Exception):
    """An open ruling was read. It carries the key, for the referee to be asked."""


def gap(why: str) -> NoReturn:
    raise Stop("gap", why)


def nobody() -> NoReturn:
    gap("a seat or a card is needed, and there is none at the table")


def conflict(why: str, rules: list[str]) -> NoReturn:
    raise Stop("conflict", why, tuple(dict.fromkeys(rules)))


def overworked() -> NoReturn:
    raise Stop("endless", f"the rules do more than the limit of {limits.WORK:,} steps of work")


def spend(table: Any, work: int) -> None:
    table.work -= work
    if table.work < 0:
        overworked()


def charged(table: Any, items: Items, weight: int) -> Items:
    table.work -= len(items) * weight
    if table.work < 0:
        overworked()
    return items


def charged_within(table: Any, lists: Any) -> Any:
    spend(table, sum(map(len, lists)) + len(lists))
    return lists


def ruled(table: Any, key: str) -> str:
    if key not in table.picks:
        raise Unsettled(key)
    return str(table.picks[key])


@contextmanager
def circle(table: Any, name: str, function: int, given: object) -> Iterator[None]:
    """Round a value that rules may have made depend on itself."""
    outer = table.asking
    if (function, given) in outer:
        conflict(f"{name} depends on itself", [])
    if len(outer) >= limits.RULEBOOK_CALLS:
        overworked()
    table.asking = (*outer, (function, given))
    try:
        yield
    finally:
        table.asking = outer
