"""A short name for how a game plays."""

from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256

from rulechart.model.chart.code_digest import gist
from rulechart.model.chart.game import Game
from rulechart.model.chart.outline import outline_of
from rulechart.model.chart.vocabulary import Chance, Choice


@lru_cache(maxsize=16)
def fingerprint(game: Game) -> str:
    """It covers the chart's shape and the code that play runs, but no wording and no file.

    Rulings, settings and cards are left out, since a log holds its own.
    """
    if game.plan is not None:
        return str(game.plan.fingerprint)
    return sha256(gist(tuple(_parts(game)), game.name).encode()).hexdigest()[:12]


def _parts(game: Game) -> Iterator[object]:
    outline = outline_of(game.chart)
    yield outline.start, game.table, game.kit
    for path, state in sorted(outline.states.items()):
        yield path, state.consults, state.ends
        if isinstance(state.asks, Choice):
            yield state.asks.seat, state.asks.moves
        elif isinstance(state.asks, Chance):
            yield state.asks.seat, state.asks.outcomes
    for edge in outline.edges:
        yield edge.id, edge.source, edge.leaf, edge.on, edge.new_turn
        yield tuple(sorted(edge.under.items())), edge.when, edge.unless, edge.emits
    yield from sorted((str(kind.__struct_config__.tag), kind) for kind in game.events)
