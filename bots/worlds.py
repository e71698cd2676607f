"""Trying moves in worlds that fit one seat's view. The native runner does just the same."""

from collections.abc import Sequence
from functools import partial

from rulechart.bots.greedy import greedy_bot
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.tactics import Tactics
from rulechart.model.chart.vocabulary import Chance
from rulechart.model.runners.luck import CountedDice, key_of, label_of
from rulechart.model.runners.native.loading import machine_of
from rulechart.model.runners.run import Player, Run

STEPS_TO_SET_UP = 15
"""What copying a position costs, in transitions."""
HALTED = 50
"""How many times its transitions a trial costs if it halts, since then Python must play it."""


class Worlds:
    """Each is one guess at the secrets and at the luck to come. `seed` numbers the first.

    In a world, each seat has its own luck for its moves, for its draws and for its rolls. So every
    move meets the same luck, one more draw shifts no other, and what differs is the move's doing.
    """

    def __init__(self, run: Run, seat: str, seed: int) -> None:
        self.run, self.seat, self._next = run, seat, seed
        self.game, self.machine = run.chart.game, machine_of(run.chart)
        self.outlook, self.last_turn = None, run.chart.turn_limit
        if isinstance(tactics := self.game.greedy, Tactics) and tactics.outlook is not None:
            self.outlook, self.last_turn = tactics.outlook, run.table.turn + tactics.turns - 1

    def play(self, moves: Sequence[str], count: int) -> tuple[list[Sequence[float]], int]:
        """What each move is worth in each of so many new worlds, and the transitions taken."""
        seeds, size = range(self._next, self._next + count), len(moves)
        self._next += count
        found: list[float] = [0] * (2 * size * count)
        left: Sequence[int] = range(count)
        if self.machine is not None:
            found[:], left = self.machine.try_moves(self.run, moves, self.last_turn, seeds, self)
        for at in left:
            world = self.run.sample(self.seat, CountedDice(key_of(seeds[at])).random)
            tried = [each for move in moves for each in self._try(world, move, seeds[at])]
            found[2 * size * at : 2 * size * (at + 1)] = tried
        steps = int(sum(found[1::2])) + STEPS_TO_SET_UP * size * count
        return [found[2 * at :: 2 * size] for at in range(size)], steps

    def _try(self, world: Run, move: str, seed: int) -> tuple[float, int]:
        prompt = world.prompt
        if prompt is None or prompt.who != self.seat or move not in prompt.options:
            return 0, 0  # Dealing the secrets again may not keep every move legal.
        trial, dice = world.copy(), _Dice(key_of(seed))
        players: dict[str, Player] = {CHANCE: partial(_chance, dice)}
        players[REFEREE] = dice[label_of((REFEREE,))].pick
        for seat in world.seats:
            players[seat] = greedy_bot(self.game, seat, dice[_place(world, seat) * 3 + 1].random)
        trial.answer(move)
        trial.play({who: self._bounded(player) for who, player in players.items()})
        has_halted = trial.halted is not None and trial.halted.reason != "turn_limit"
        steps = len(trial.trail) * (HALTED if has_halted else 1)
        if self.outlook is not None:
            return self.outlook(trial.table, self.seat, trial.events), steps
        return trial.result.payoffs[self.seat] if trial.result else 0, steps

    def _bounded(self, player: Player) -> Player:
        return lambda run, moves: None if run.table.turn > self.last_turn else player(run, moves)


class _Dice(dict[int, CountedDice]):
    def __init__(self, key: int) -> None:
        self.key = key

    def __missing__(self, label: int) -> CountedDice:
        return self.setdefault(label, CountedDice(self.key ^ label))


def _place(run: Run, seat: str) -> int:
    seats = run.chart.seats_on_offer
    return seats.index(seat) if seat in run.seats else len(seats)


def _chance(dice: _Dice, run: Run, outcomes: Sequence[str]) -> int:
    """A game in Python does not say what is a draw, so there each state has its own luck."""
    asks = run.chart.nodes[run.state].state.asks
    seat = asks.seat(run.table) if isinstance(asks, Chance) and asks.seat else ""
    label = _place(run, seat) * 3 + 2 + run.state.rpartition(".")[2].startswith("roll")
    return dice[label if run.chart.game.plan else label_of((run.state, seat))].pick(run, outcomes)
