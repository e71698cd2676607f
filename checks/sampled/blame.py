"""Which of some unusual rulings or settings a fault needs."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from rulechart.checks.findings.candidates import Lead
from rulechart.checks.sampled.hunt import Hunt
from rulechart.checks.sampled.shrink import Shrinker
from rulechart.checks.sampled.sorties import hunt_until
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.walk import unlimited, with_values
from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart

Value = TypeVar("Value", bound=str | int)


def blamed(
    usual: Chart, unusual: Mapping[str, Value], lead: Lead, effort: Effort, seed: int
) -> tuple[Chart, Lead]:
    """The rules with as few of the values as still show the cause, and a short game that does.

    Those values are the finding's `combination`.
    """
    needed, chart = dict(unusual), unlimited(with_values(usual, **unusual))
    lead = Shrinker(chart, lead, effort.share(0.15)).shrink()
    for key in unusual:
        fewer = without(needed, key)
        if (milder := allowed(usual, fewer)) is None:
            continue
        if (found := _found_again(chart, milder, lead, effort.share(0.3), seed)) is not None:
            needed, chart, lead = fewer, unlimited(milder), found
    lead = Shrinker(chart, lead, effort.share(0.3)).shrink()
    combination = {key: str(v).lower() if isinstance(v, int) else v for key, v in needed.items()}
    return chart, replace(lead, finding=replace(lead.finding, combination=combination))


def allowed(chart: Chart, values: Mapping[str, Value]) -> Chart | None:
    """None if the game refuses these values."""
    with suppress(InputError):
        if not any(chart.game.faults((other := with_values(chart, **values)).rules)):
            return other
    return None


def _found_again(chart: Chart, milder: Chart, lead: Lead, effort: Effort, seed: int) -> Lead | None:
    """By much the same game, or by another."""
    if (moved := Shrinker(chart, lead, effort).moved_to(unlimited(milder))) is not None:
        return moved
    other = Hunt(milder, [lead.seats], effort, seed)
    hunt_until(other, lambda: lead.finding.cause in other.leads)
    return other.leads.get(lead.finding.cause)


def without(values: dict[str, Value], key: str) -> dict[str, Value]:
    return {each: value for each, value in values.items() if each != key}
