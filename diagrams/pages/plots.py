"""Where the marks of a plot go. A template draws them, and so escapes their words."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, isfinite, log10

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
    """A row with no games is left out. An interval with no end runs to the plot's edge."""
    rows = [(label, each) for label, each in rows if each.count]
    ends = [end for _, e in rows for end in (e.low, e.value, e.high) if isfinite(end)] or [0]
    marks = _round_numbers(min(ends), max(ends), is_rate)
    left = min(220, 16 + 7.5 * max((len(label) for label, _ in rows), default=0))

    def x(value: float) -> float:
        share = min(1, max(0, (value - marks[0]) / (marks[-1] - marks[0])))
        return round(left + (WIDTH - 70 - left) * share, 1)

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


def histogram(title: str, counts: Mapping[float, int]) -> Histogram:
    low, high = min(counts), max(counts)
    is_whole = all(value == round(value) for value in counts)
    step: float = ceil((high - low + 1) / MOST_BARS)
    if not is_whole:
        step = _round_step((high - low) / MOST_BARS or 1)
        low = step * floor(low / step + 1e-9)
    places = {value: floor((value - low) / step + 1e-9) for value in counts}
    bins = [0] * (places[high] + 1)
    for value, games in counts.items():
        bins[places[value]] += games
    width = (WIDTH - 40) / max(len(bins), 8)
    bars = [
        Bar(
            20 + at * width,
            width - 1.5,
            130 * games / max(bins),
            f"{_span(low + at * step, step, is_whole)}: {games:,} games",
        )
        for at, games in enumerate(bins)
        if games
    ]
    every = ceil(len(bins) / 10)
    ticks = [
        Tick(20 + (at + 0.5) * width, _number(low + at * step)) for at in range(0, len(bins), every)
    ]
    return Histogram(title, ticks, bars)


def _number(value: float) -> str:
    return f"{round(value, 9):.12g}"


def _span(first: float, step: float, is_whole: bool) -> str:
    if not is_whole:
        return f"{_number(first)} to under {_number(first + step)}"
    return _number(first) if step == 1 else f"{_number(first)} to {_number(first + step - 1)}"


def _round_step(rough: float) -> float:
    unit = 10.0 ** floor(log10(rough))
    return next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)


def _round_numbers(low: float, high: float, is_rate: bool) -> list[float]:
    """About five, from at or below `low` to at or above `high`."""
    step = _round_step(max((high - low) / 5, 0.01 if is_rate else 0.1))
    first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
    return [round(step * at, 10) for at in range(first, max(last, first + 1) + 1)]
