"""The kinds of bot, by name."""

from collections.abc import Sequence

from rulechart.events.errors import InputError, quoted, suggest
from rulechart.model.game import Game
from rulechart.model.luck import uniform
from rulechart.model.run import Player, Run
from rulechart.model.table import Random
from rulechart.model.tactics import Tactics

KINDS = ("random", "greedy")


def make_bot(kind: str, game: Game, seat: str, luck: Random) -> Player:
    if kind not in KINDS:
        raise InputError(f"no bot {quoted(kind)}{suggest(kind, KINDS)}")
    policy = game.greedy
    if kind == "random" or policy is None:
        return uniform(luck)

    def greedy(run: Run, moves: Sequence[str]) -> int:
        if len(moves) == 1:
            return 0
        if isinstance(policy, Tactics):
            return moves.index(policy.pick(run.table, seat, moves))
        return moves.index(policy(run.sample(seat, luck).table, seat, moves, luck))

    return greedy


def kinds_for(bots: str | Sequence[str], seats: Sequence[str]) -> tuple[str, ...]:
    """One kind for each seat, from one kind for all or a list such as `random,greedy`."""
    kinds = [kind.strip().lower() for kind in (bots.split(",") if isinstance(bots, str) else bots)]
    if len(kinds) not in (1, len(seats)):
        raise InputError(f"name one kind of bot, or one for each of {', '.join(seats)}")
    return tuple(kinds * len(seats) if len(kinds) == 1 else kinds)
