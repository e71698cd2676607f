"""The greedy bot: a game's own idea of sensible play, kept to one seat's view."""

from collections.abc import Sequence

from rulechart.events.errors import InputError, quoted
from rulechart.model.chart.game import Game
from rulechart.model.chart.table import Random
from rulechart.model.chart.tactics import Tactics
from rulechart.model.runners.luck import uniform
from rulechart.model.runners.run import Player, Run


def greedy_bot(game: Game, seat: str, luck: Random) -> Player:
    """In a game that has no policy, it plays at random."""
    policy = game.greedy
    if policy is None:
        return uniform(luck)
    trusted = policy.pick if isinstance(policy, Tactics) else None

    def pick(run: Run, moves: Sequence[str]) -> int:
        if len(moves) == 1:
            return 0
        if trusted is not None:
            move = trusted(run.table, seat, moves)
        else:
            move = policy(run.sample(seat, luck).table, seat, moves, luck)
        try:
            return moves.index(move)
        except ValueError:
            cause = f"picked {quoted(move)}, which is not a legal move in the state {run.state}"
            raise InputError(f"the greedy policy of {game.name} {cause}") from None

    return pick
