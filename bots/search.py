"""The search bot: information-set Monte Carlo, for any game.

It deals many worlds that fit its seat's view, tries each move in each world, and plays on with
the greedy bot. Weak moves drop out round by round. It leaves the greedy move only for one that
did better by more than the noise.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum, sqrt

from rulechart.bots.greedy import greedy_bot
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.table import Random
from rulechart.model.chart.tactics import Tactics
from rulechart.model.chart.vocabulary import Chance
from rulechart.model.runners.luck import uniform
from rulechart.model.runners.run import Player, Run

ROUNDS = ((600, None), (1_500, 4), (2_500, 2), (2_500, 1))
"""Each round's effort, and how many rivals of the greedy move go on to the next.

Effort is counted in transitions and not in seconds, so that a seed always gives one game.
"""
STEPS_TO_SET_UP = 15
"""What copying a position costs, in transitions."""
FEWEST_WORLDS = 3


def search_bot(seat: str, luck: Random) -> Player:
    def pick(run: Run, moves: Sequence[str]) -> int:
        return 0 if len(moves) == 1 else moves.index(_search(run, seat, moves, luck))

    return pick


def _search(run: Run, seat: str, moves: Sequence[str], luck: Random) -> str:
    usual = moves[greedy_bot(run.chart.game, seat, luck)(run, moves) or 0]
    gains: dict[str, list[float]] = {move: [] for move in moves if move != usual}
    for effort, survivors in ROUNDS:
        steps = worlds = 0
        while steps < effort or worlds < FEWEST_WORLDS:
            world = _World(run, seat, luck)
            par = world.worth(usual)
            for move, gained in gains.items():
                gained.append(world.worth(move) - par)
            steps, worlds = steps + world.steps, worlds + 1
        hopeful = [move for move, gained in gains.items() if _may_be_better(gained)]
        hopeful.sort(key=lambda move: -fsum(gains[move]))
        gains = {move: gains[move] for move in hopeful[:survivors]}
        if not gains:
            return usual
    ((rival, gained),) = gains.items()
    return rival if _mean_and(gained, errors=-0.5) > 0 else usual


def _may_be_better(gains: Sequence[float]) -> bool:
    """Most moves drop out here at once: they only do the same things in another order."""
    return _mean_and(gains, errors=1.5) > 1e-9


def _mean_and(gains: Sequence[float], errors: float) -> float:
    """The mean plus some standard errors. `fsum` rounds alike in every version of Python."""
    count = len(gains)
    mean = fsum(gains) / count
    return mean + errors * sqrt(fsum((gain - mean) ** 2 for gain in gains) / count / (count - 1))


class _World:
    """One guess at the secrets and at the luck to come.

    Every move meets the same draws and rolls here, so what differs is the move's own doing.
    """

    def __init__(self, run: Run, seat: str, luck: Random) -> None:
        self.start, self.seat, self.luck = run.sample(seat, luck), seat, luck
        self.fates: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        self.steps = 0
        game = run.chart.game
        self.outlook, self.last_turn = None, run.chart.turn_limit
        if isinstance(game.greedy, Tactics) and game.greedy.outlook is not None:
            self.outlook = game.greedy.outlook
            self.last_turn = run.table.turn + game.greedy.turns - 1
        self.players = {each: self._bounded(greedy_bot(game, each, luck)) for each in run.seats}
        self.players[REFEREE] = uniform(luck)

    def worth(self, move: str) -> float:
        self.steps += STEPS_TO_SET_UP
        prompt = self.start.prompt
        if prompt is None or prompt.who != self.seat or move not in prompt.options:
            return 0.0  # A game's own way of dealing secrets again may not keep every move legal.
        trial = self.start.copy()
        trial.answer(move)
        trial.play({**self.players, CHANCE: self._chance()})
        self.steps += len(trial.trail)
        if self.outlook is not None:
            return self.outlook(trial.table, self.seat, trial.events)
        return trial.result.payoffs[self.seat] if trial.result else 0.0

    def _bounded(self, player: Player) -> Player:
        last_turn = self.last_turn
        return lambda run, moves: None if run.table.turn > last_turn else player(run, moves)

    def _chance(self) -> Player:
        """Each seat has its own fate in each state: one more draw must not shift the others'."""
        used: defaultdict[tuple[str, str], int] = defaultdict(int)

        def pick(run: Run, outcomes: Sequence[str]) -> int | None:
            if run.table.turn > self.last_turn:
                return None
            asks = run.chart.nodes[run.state].state.asks
            key = run.state, asks.seat(run.table) if isinstance(asks, Chance) and asks.seat else ""
            fate, place = self.fates[key], used[key]
            used[key] = place + 1
            if place == len(fate):
                fate.append(self.luck())
            return int(fate[place] * len(outcomes))

        return pick
