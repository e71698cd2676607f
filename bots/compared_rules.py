"""The rule sets that `--against` and `--sweep` ask for."""

import re
from collections.abc import Mapping, Sequence, Sized
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from rulechart.events.errors import InputError, quoted
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.editions.editing import Edit, edited
from rulechart.model.editions.loading import revised
from rulechart.model.editions.typed_edits import read_value

Sweep = tuple[str, Sequence[object]]
Sweeps = Sweep | Sequence[Sweep] | Mapping[str, Sequence[object]]
MOST_VALUES = 100


class Grid:
    """Every combination of the swept keys' values. With no keys, nothing is swept."""

    def __init__(self, sweeps: Sweeps | None = None) -> None:
        self.values: dict[str, dict[str, object]] = {}
        for key, values in sweeps_in(sweeps):
            if key in self.values:
                raise InputError(f"{quoted(key)} is swept twice; list its values once", "--sweep")
            if isinstance(values, str) or not isinstance(values, Sized) or not len(values):
                raise InputError(f"{quoted(key)} needs a list of values", "--sweep")
            if len(values) > MOST_VALUES:
                raise _too_many(len(values))
            self.values[key] = {_label(value): value for value in values}
        self.keys = tuple(self.values)
        if (size := prod(map(len, self.values.values()))) > MOST_VALUES:
            raise _too_many(size)
        self.cells = [
            dict(zip(self.keys, labels, strict=True)) for labels in product(*self.values.values())
        ]

    def folder(self, cell: Mapping[str, str]) -> str:
        """Where a cell's logs go. Values are numbered, since they may be paths or lists."""
        numbered = (f"{k}-{list(self.values[k]).index(label) + 1}" for k, label in cell.items())
        return "/".join(re.sub(r"[^\w-]+", "_", each) for each in numbered)


def _too_many(size: int) -> InputError:
    limit = f"more than the limit of {MOST_VALUES} values"
    return InputError(f"{limit}: this asks for {size:,} rule sets", "--sweep")


def sweeps_in(sweeps: Any) -> list[Sweep]:
    if isinstance(sweeps, Mapping):
        return list(sweeps.items())
    listed = [sweeps] if sweeps and isinstance(sweeps[0], str) else list(sweeps or ())
    if any(isinstance(each, str) or len(each) != 2 for each in listed):
        raise InputError("a sweep is a key with a list of values, as in {'rings': [3, 5]}")
    return listed


def read_sweep(text: str) -> Sweep:
    """`KEY=A,B,C`, or `KEY=1..20`. A value that is itself a list goes in square brackets."""
    key, _, listed = text.partition("=")
    if ends := re.fullmatch(r"\s*(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})\s*", listed):
        low, high = sorted(map(int, ends.groups()))
        return key.strip(), range(low, high + 1)
    values = read_value(f"[{listed}]")
    if not isinstance(values, list | tuple):
        values = [read_value(value) for value in listed.split(",") if value.strip()]
    if not values:
        raise InputError(f"write KEY=A,B,C, not {quoted(text)}", "--sweep")
    return key.strip(), values


def charts_for(chart: Chart, against: str | Path | Chart | None, grid: Grid) -> dict[str, Chart]:
    """Each rule set by its label."""
    if against is not None and grid.keys:
        raise InputError("choose one of --against and --sweep")
    if isinstance(against, Chart):
        return {"these rules": chart, "the baseline": against}
    if against is not None:
        return {"these rules": chart, str(against): revised(chart, against)}
    if not grid.keys:
        return {"": chart}
    charts = {}
    for cell in grid.cells:
        edits = [Edit(key, grid.values[key][label], "--sweep") for key, label in cell.items()]
        rules = edited(chart.game, chart.rules, edits)
        charts[" / ".join(cell.values())] = chart_of(chart.game, rules)
    return charts


def _label(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
