"""The count of work. Where it runs out, Python takes over and counts for itself."""

from typing import Any

from rulechart.model.runners.native.runtime.memory import WORK, g, inline, lean


@inline
def spend(work: Any) -> None:
    g.work -= work
    assert g.work >= 0


@inline
def weighed(items: Any) -> Any:
    spend(len(items))
    return items


@lean
def weighed_within(lists: Any) -> Any:
    for items in lists:
        spend(len(items))
    return lists


@inline
def rest() -> None:
    """The count starts afresh. A game that takes seconds is left to Python, for Ctrl-C."""
    g.spent += (WORK - g.work >> 8) + 1
    assert g.spent < 1 << 22
    g.work = WORK
