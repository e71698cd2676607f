"""A program and its points, kept with the plan for a back end that is run later."""

import pickle
from typing import Any

from msgspec import Struct

from rulechart.model.language import core

Rest = tuple[tuple[core.Block, int] | core.While, ...]


class Point(Struct):
    """`kept` are the locals in `t.live` there, and `rest` is what follows."""

    statement: core.Statement | None
    kept: list[int]
    rest: Rest


class Packed(Struct):
    """`stops` gives the point that a statement leads to, or that a call comes back to."""

    program: core.Program
    points: list[Point]
    stops: dict[core.Statement, int]


def packed(points: Any) -> bytes:
    """Empty for a program that is nested too deeply to keep."""
    made = Packed(points.program, [], {})
    for point in points.all:
        if (statement := point.statement) is None:
            routine = points.program.routines[point.routine]
            kept = [each.value for each in routine.parameters]
            made.points.append(Point(None, kept, ((routine.body, 0),)))
            continue
        live = points.live.before if point.kind in ("choice", "chance") else points.live.after
        made.points.append(Point(statement, sorted(live[statement]), points.ways[statement].rest))
        if point.kind != "clash":
            made.stops[statement] = point.number
    try:
        return pickle.dumps(made)
    except RecursionError:
        return b""


def unpacked(data: bytes) -> Packed:
    found: Packed = pickle.loads(data)
    return found
