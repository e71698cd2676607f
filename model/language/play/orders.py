"""Statements of order, and what comes of rules that disagree where there is none."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from rulechart.model.language import plan
from rulechart.model.language.play.stops import conflict, ruled, spend
from rulechart.model.language.play.table import Tabletop

Said = TypeVar("Said", bound=tuple[Any, ...])
"""A rule, the seat that it acts for, and what it says."""


def binding(
    table: Tabletop, kind: str, first: Sequence[Any], then: Sequence[Any]
) -> Iterator[plan.Order]:
    """The orders in force between two rules. An open ruling among them is put to the referee."""
    for order in table.kit.orders.get((kind, first[0], then[0]), ()):
        if order.first[1] in ("", first[1]) and order.then[1] in ("", then[1]):
            key, option = order.under or ("", "")
            if not key or (table.kit.options[key] or ruled(table, key)) == option:
                yield order


def standing(table: Tabletop, rules: Sequence[Said]) -> list[Said]:
    """Those that nothing overrides. A rule that is overridden overrides nothing itself."""
    spend(table, len(rules) ** 2)
    over = [
        {
            at
            for at, one in enumerate(rules)
            if at != here and any(binding(table, "overrides", one, other))
        }
        for here, other in enumerate(rules)
    ]
    stand: set[int] = set()
    fallen: set[int] = set()
    while fresh := {at for at, by in enumerate(over) if by <= fallen} - stand:
        stand |= fresh
        fallen |= {at for at, by in enumerate(over) if by & stand}
    return [each for at, each in enumerate(rules) if at not in fallen]


def agreed(table: Tabletop, sets: Sequence[tuple[str, Any, Any]], name: str) -> tuple[Any, ...]:
    """What the rules set a value to; nothing if none does."""
    if any(each[2] != sets[0][2] for each in sets):
        sets = standing(table, sets)
        if any(each[2] != sets[0][2] for each in sets):
            conflict(f"they set {name} differently", [rule for rule, _, _ in sets])
    return (sets[0][2],) if sets else ()


def sole(table: Tabletop, entries: Sequence[tuple[Any, ...]], name: str) -> tuple[Any, ...]:
    """The one rule that acts instead of something, if any does."""
    if len(entries) > 1:
        routines = table.kit.plan.routines
        rivals = standing(table, [(routines[e[0]].rule, e[1], e) for e in entries])
        entries = [entry for _, _, entry in rivals]
        if len({_manner(table, entry) for entry in entries}) > 1:
            conflict(f"each acts instead of {name}, in its own way", [r for r, _, _ in rivals])
    return entries[0] if entries else ()


def _manner(table: Tabletop, entry: tuple[Any, ...]) -> object:
    routine, seat, ability = entry[:3]
    wording = table.kit.plan.routines[routine].wording
    card = ability and "this" in wording and ability[0]
    return wording, seat, card, ability and table.kit.parts[ability[2]][:2]
