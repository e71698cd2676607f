"""The search bot: information-set Monte Carlo, for any game.

It deals many worlds that fit its seat's view, tries each move in each world, and plays on with
the greedy bot, or at random if the game has no strategy. Weak moves drop out round by round. It
leaves a greedy move only for one that did better by more than the noise.
"""

from collections.abc import Sequence
from math import fsum, sqrt
from operator import mul, sub

from rulechart.bots.greedy import greedy_bot
from rulechart.bots.worlds import Worlds
from rulechart.model.chart.table import Random
from rulechart.model.runners.run import Player, Run

ROUNDS = ((1, 8), (3, 4), (4, 2), (4, 1))
"""Each round's shares of effort, and how many rivals go on to the next."""
SHARE, SLOW_SHARE = 3_000, 600
"""In transitions and not in seconds, so that a seed always gives one game. The second is for rules
that are never compiled: a game in Python, or one with a referee."""
TRIALS_IN_A_SHARE = 30
"""Short trials need no more than this."""
FEWEST_WORLDS = 3


def search_bot(seat: str, luck: Random) -> Player:
    def pick(run: Run, moves: Sequence[str]) -> int:
        return 0 if len(moves) == 1 else moves.index(_search(run, seat, moves, luck))

    return pick


def _search(run: Run, seat: str, moves: Sequence[str], luck: Random) -> str:
    """With no strategy the usual move is a random one, and has no more claim than any other."""
    chart, has_strategy = run.chart, run.chart.game.greedy is not None
    usual = moves[greedy_bot(chart.game, seat, luck)(run, moves) or 0]
    worlds = Worlds(run, seat, int(luck() * 2**30) << 32)
    share = SHARE if chart.game.plan and not chart.rules.open else SLOW_SHARE
    gains: dict[str, list[float]] = {move: [] for move in moves if move != usual}
    trials = steps = 0
    for shares, survivors in ROUNDS:
        due = min(TRIALS_IN_A_SHARE, share * trials / steps) * shares if steps else 0
        count = max(FEWEST_WORLDS, int(due / (len(gains) + 1)))
        (par, *worths), taken = worlds.play([usual, *gains], count)
        trials, steps = trials + count * (len(gains) + 1), steps + taken
        for gained, worth in zip(gains.values(), worths, strict=True):
            gained += map(sub, worth, par)
        hopeful = [move for move in gains if not has_strategy or _may_be_better(gains[move])]
        hopeful.sort(key=lambda move: -fsum(gains[move]))
        is_too_soon = not has_strategy and shares == ROUNDS[0][0]
        gains = {move: gains[move] for move in (hopeful if is_too_soon else hopeful[:survivors])}
        if not gains:
            return usual
    ((rival, gained),) = gains.items()
    return rival if _mean_and(gained, errors=-0.5 * has_strategy) > 0 else usual


def _may_be_better(gains: Sequence[float]) -> bool:
    """Most moves drop out here at once: they only do the same things in another order."""
    return _mean_and(gains, errors=1.5) > 1e-9


def _mean_and(gains: Sequence[float], errors: float) -> float:
    """The mean plus some standard errors. `fsum` rounds alike in every version of Python."""
    count = len(gains)
    mean = fsum(gains) / count
    squares = max(0.0, fsum(map(mul, gains, gains)) - mean * mean * count)
    return mean + errors * sqrt(squares / count / (count - 1))
