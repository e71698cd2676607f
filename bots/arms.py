"""The rule sets that `--against` and `--sweep` ask for."""

from collections.abc import Sequence
from pathlib import Path

from rulechart.events.errors import InputError, quoted
from rulechart.model.chart import Chart, chart_of
from rulechart.model.editing import Edit, edited
from rulechart.model.loading import load
from rulechart.model.rulesfile import read_value

Sweep = tuple[str, Sequence[object]]
MOST_VALUES = 100


def read_sweep(text: str) -> Sweep:
    """`KEY=A,B,C`. A value that is itself a list goes in square brackets."""
    key, _, listed = text.partition("=")
    values = read_value(f"[{listed}]")
    if not isinstance(values, list | tuple):
        values = [read_value(value) for value in listed.split(",") if value.strip()]
    if not values:
        raise InputError(f"write KEY=A,B,C, not {quoted(text)}", "--sweep")
    return key.strip(), values


def charts_for(
    chart: Chart, against: str | Path | Chart | None, sweep: Sweep | None
) -> dict[str, Chart]:
    """Each rule set by its label."""
    if against is not None and sweep is not None:
        raise InputError("choose one of --against and --sweep")
    if isinstance(against, Chart):
        return {"these rules": chart, "the baseline": against}
    if against is not None:
        return {"these rules": chart, str(against): load(chart.game, against)}
    if sweep is None:
        return {"": chart}
    key, values = sweep
    if len(values) > MOST_VALUES:
        raise InputError(f"more than the limit of {MOST_VALUES} values", "--sweep")
    rules = {_label(v): edited(chart.game, chart.rules, [Edit(key, v, "--sweep")]) for v in values}
    return {label: chart_of(chart.game, each) for label, each in rules.items()}


def _label(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
