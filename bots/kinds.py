"""The kinds of bot, by name."""

from collections.abc import Sequence

from rulechart.bots.greedy import greedy_bot
from rulechart.bots.search import search_bot
from rulechart.events.errors import InputError, quoted, suggest
from rulechart.model.chart.game import Game
from rulechart.model.chart.table import Random
from rulechart.model.runners.luck import uniform
from rulechart.model.runners.run import Player

KINDS = ("random", "greedy", "search")


def make_bot(kind: str, game: Game, seat: str, luck: Random) -> Player:
    if _known(kind) == "random":
        return uniform(luck)
    return greedy_bot(game, seat, luck) if kind == "greedy" else search_bot(seat, luck)


def _known(kind: str) -> str:
    if kind not in KINDS:
        raise InputError(f"no bot {quoted(kind)}{suggest(kind, KINDS)}")
    return kind


def kinds_for(bots: str | Sequence[str], seats: Sequence[str]) -> tuple[str, ...]:
    """One kind for each seat, from one kind for all or a list such as `random,greedy`."""
    typed = bots.split(",") if isinstance(bots, str) else bots
    kinds = [_known(kind.strip().lower()) for kind in typed]
    if len(kinds) not in (1, len(seats)):
        raise InputError(f"name one kind of bot, or one for each of {', '.join(seats)}")
    return tuple(kinds * len(seats) if len(kinds) == 1 else kinds)
