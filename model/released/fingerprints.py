"""Recognising the logs of the first release, whose fingerprints were of a game's source text."""

import sys
from functools import lru_cache
from hashlib import sha256

from rulechart.model.chart.code_digest import source_of
from rulechart.model.chart.game import Game
from rulechart.model.chart.outline import outline_of

SHIPPED = {"e811bbabeb17", "fb8cbe4ee825", "916cff4a0052", "54dc29d71e20"}
"""Two charts of each game that play as its rulebook does. They must go if its rules change."""


def is_released_chart(logged: str, game: Game) -> bool:
    """A user's own game is recognised for as long as its source stays as it was."""
    return game.rulebook is None and logged == _of_the_source(game)


@lru_cache(maxsize=16)
def _of_the_source(game: Game) -> str:
    outline = outline_of(game.chart)
    parts: list[object] = [game.table, game.kit, *game.events]
    lines = []
    for path, state in outline.states.items():
        lines.append(path)
        asked = (getattr(state.asks, f, None) for f in ("seat", "moves", "refuse", "outcomes"))
        parts += [state.ends, *asked]
    for edge in outline.edges:
        names = [[_name(guard) for guard in guards] for guards in (edge.when, edge.unless)]
        shape = (edge.id, edge.source, edge.leaf, edge.on, edge.under, names, _name(edge.emits))
        lines.append(repr(shape))
        parts += [*edge.when, *edge.unless, edge.emits]
    modules = {getattr(part, "__module__", "") for part in parts if part is not None}
    lines += sorted(_code(module) for module in modules)
    return sha256("\n".join(lines).encode()).hexdigest()[:12]


def _name(function: object) -> str:
    return str(getattr(function, "__name__", ""))


def _code(module: str) -> str:
    lines = (line.rstrip() for line in source_of(sys.modules.get(module)).splitlines())
    return "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
