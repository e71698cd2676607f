"""A short name for one version of a game's chart."""

import sys
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from msgspec.structs import astuple

from rulechart.model.game import Game
from rulechart.model.outline import outline_of


@lru_cache(maxsize=16)
def fingerprint(game: Game) -> str:
    """It covers the chart's shape and the source of its guards, events and table.

    Source text, unlike bytecode, is the same in every version of Python.
    """
    outline = outline_of(game.chart)
    parts: list[object] = [game.table, game.kit, *game.events]
    lines = []
    for path, state in outline.states.items():
        lines.append(path)
        parts += [state.ends, *(astuple(state.asks) if state.asks else ())]
    for edge in outline.edges:
        names = [[_name(guard) for guard in guards] for guards in (edge.when, edge.unless)]
        shape = (edge.id, edge.source, edge.leaf, edge.on, edge.under, names, _name(edge.emits))
        lines.append(repr(shape))
        parts += [*edge.when, *edge.unless, edge.emits]
    modules = {getattr(part, "__module__", "") for part in parts if part is not None}
    lines += sorted("\n".join(_source(module)) for module in modules)
    return sha256("\n".join(lines).encode()).hexdigest()[:12]


def _name(function: object) -> str:
    return str(getattr(function, "__name__", ""))


def _source(module: str) -> Iterator[str]:
    """A module's lines of code. A compiled module has its source beside it."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None:
        return
    path = Path(file).with_name(Path(file).name.partition(".")[0] + ".py")
    if path.is_file():
        for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
            if line.strip() and not line.lstrip().startswith("#"):
                yield line.rstrip()
