"""Where the marks of a plot go. A template draws them, and so escapes their words."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10

from msgspec import Struct

from rulechart.bots.intervals import Estimate

WIDTH = 560
ROW = 26
MOST_BARS = 40


class Tick(Struct, frozen=True):
    at: float
    text: str


class Dot(Struct, frozen=True):
    label: str
    text: str
    y: float
    x: float
    low: float
    high: float


class DotPlot(Struct, frozen=True):
    """One row for each estimate: a dot, and a line for its interval."""

    title: str
    left: float
    height: float
    ticks: list[Tick]
    dots: list[Dot]


class Bar(Struct, frozen=True):
    x: float
    width: float
    height: float
    text: str


class Histogram(Struct, frozen=True):
    title: str
    ticks: list[Tick]
    bars: list[Bar]


def dot_plot(title: str, rows: Sequence[tuple[str, Estimate]], *, is_rate: bool) -> DotPlot:
    marks = _round_numbers(min(e.low for _, e in rows), max(e.high for _, e in rows), is_rate)
    left = min(220, 16 + 7.5 * max(len(label) for label, _ in rows))

    def x(value: float) -> float:
        return round(left + (WIDTH - 70 - left) * (value - marks[0]) / (marks[-1] - marks[0]), 1)

    ticks = [Tick(x(mark), f"{100 * mark:g}%" if is_rate else f"{mark:g}") for mark in marks]
    dots = [
        Dot(
            label if len(label) <= 27 else f"{label[:26]}…",
            f"{each.value:.1%}" if is_rate else f"{each.value:.2f}",
            ROW * (at + 0.6),
            x(each.value),
            x(each.low),
            x(each.high),
        )
        for at, (label, each) in enumerate(rows)
    ]
    return DotPlot(title, left, ROW * len(rows) + 4, ticks, dots)


def histogram(title: str, counts: Mapping[int, int]) -> Histogram:
    low, span = min(counts), max(counts) - min(counts) + 1
    step = ceil(span / MOST_BARS)
    bins = [0] * ceil(span / step)
    for value, games in counts.items():
        bins[(value - low) // step] += games
    width = (WIDTH - 40) / max(len(bins), 8)
    bars = [
        Bar(
            20 + at * width,
            width - 1.5,
            130 * games / max(bins),
            f"{_span(low + at * step, step)}: {games:,} games",
        )
        for at, games in enumerate(bins)
        if games
    ]
    every = ceil(len(bins) / 10)
    ticks = [
        Tick(20 + (at + 0.5) * width, str(low + at * step)) for at in range(0, len(bins), every)
    ]
    return Histogram(title, ticks, bars)


def _span(first: int, step: int) -> str:
    return str(first) if step == 1 else f"{first} to {first + step - 1}"


def _round_numbers(low: float, high: float, is_rate: bool) -> list[float]:
    """About five, from at or below `low` to at or above `high`."""
    rough = max((high - low) / 5, 0.01 if is_rate else 0.1)
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
    return [round(step * at, 10) for at in range(first, max(last, first + 1) + 1)]
