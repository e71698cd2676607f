"""Which statements of order would settle a collision, and where each leads. Each is tried out."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from msgspec.structs import replace

from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.forks import differences
from rulechart.checks.walks.walk import Walk
from rulechart.model.chart.chart import Chart
from rulechart.model.language.plan import Order
from rulechart.model.language.play.kit import Kit

MOST_TRIED = 4

Side = tuple[str, str]
"""A rule, and a seat or nothing."""


def settling_orders(halted: Walk) -> dict[str, str]:
    """What play comes to under each statement. One that takes several lines has them on one."""
    chart, halt, walks = halted.chart, halted.run.halted, {}
    if chart.game.plan is None or halt is None or halt.reason != "conflict":
        return {}
    for orders in list(_candidates(halted))[:MOST_TRIED]:
        if not any(_goes_round(order, chart.game.plan.orders) for order in orders):
            walk = Walk(_with_orders(chart, orders), halted.run.seats, Effort(0))
            if walk.follow(halted.answers) and not walk.crash and not _still_collide(walk, orders):
                walks["; ".join(map(_spelt, orders))] = walk
    return dict(zip(walks, differences([each.run for each in walks.values()]), strict=True))


def _candidates(halted: Walk) -> Iterator[list[Order]]:
    halt, table = halted.run.halted, halted.run.table
    assert halt is not None
    plan, clash = halted.chart.game.plan, getattr(table, "clash", ()) if halt.competing else ()
    waiting = [(plan.routines[entry[0]].rule, entry[1] or "") for entry in clash]
    rules = [*dict.fromkeys(rule for rule, _ in waiting)] or [*halt.clauses]
    seats = [*dict.fromkeys(seat for _, seat in waiting)] or [*halted.run.seats]
    kind: Any = "before" if clash else "overrides"
    sides: list[Side] = [(rule, "") for rule in rules]
    if len(rules) == 1 and seats[1:] and all(seats):
        sides = [(rules[0], seat) for seat in seats]
    twice = [
        Order("as_told", (rule, ""), (rule, ""), "")
        for rule in rules
        if sum(each[0] == rule for each in waiting) > sum(each[0] == rule for each in sides)
    ]
    for at in range(len(sides)):
        ranked = [sides[at], *sides[:at], *sides[at + 1 :]]
        if orders := [*(Order(kind, *pair, "") for pair in combinations(ranked, 2)), *twice]:
            yield orders


def _goes_round(order: Order, others: Sequence[Order]) -> bool:
    """Whether the compiler would refuse it beside the orders that the rulebook has."""
    if order.first[0] == order.then[0]:
        return False
    reached = [order.then[0]]
    for rule in reached:
        onward = (o for o in others if o.first[0] == rule and o.kind == order.kind)
        reached += [o.then[0] for o in onward if o.then[0] not in reached]
    is_opposed = any((o.then[0], o.first[0]) == (order.first[0], order.then[0]) for o in others)
    return is_opposed or order.first[0] in reached


def _with_orders(chart: Chart, orders: list[Order]) -> Chart:
    compiled = chart.kit.compiled
    ordered = replace(compiled, plan=replace(compiled.plan, orders=compiled.plan.orders + orders))
    return Chart(replace(chart.game, kit=partial(Kit, ordered)), chart.rules)


def _still_collide(walk: Walk, orders: list[Order]) -> bool:
    if (halt := walk.run.halted) is None or halt.reason != "conflict":
        return False
    rules = {*halt.clauses, *(walk.chart.edges[id].cites[0].id for id in halt.competing)}
    return rules <= {side[0] for order in orders for side in (order.first, order.then)}


def _spelt(order: Order) -> str:
    first, then = (f"{rule}({seat})" if seat else rule for rule, seat in (order.first, order.then))
    return f"order {first} {'as told' if order.kind == 'as_told' else f'{order.kind} {then}'}"
