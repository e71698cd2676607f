"""Any game as a PettingZoo AEC environment."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from rulechart.bots.encoding import Encoding
from rulechart.events.errors import InputError, quoted
from rulechart.events.event import Decision
from rulechart.events.header import Seat
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.view import events_seen, zones_seen
from rulechart.model.editions.catalog import Named, load_game, portable
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import derive_seed, dice, uniform
from rulechart.replays.opening import chart_for
from rulechart.replays.record import Record
from rulechart.replays.story import tell

Observation = dict[str, Any]


class Environment(AECEnv):  # type: ignore[misc]
    """The agents are the seats. Chance and the referee are played from the seed.

    Action `n` is the move `moves[n]`, and `features[n]` names item `n` of an observation. The
    reward is the payoff, at the end. A game that halts, as at its turn limit, is truncated.
    """

    def __init__(
        self, chart: Chart, players: int | Sequence[str] | None, render_mode: str | None
    ) -> None:
        super().__init__()
        self.metadata = {
            "name": f"rulechart_{chart.game.name}",
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.chart = chart
        self.possible_agents = list(chart.seats(players))
        self._encoding = Encoding(chart, tuple(self.possible_agents))
        self.moves = self._encoding.moves
        self.features = self._encoding.features
        bound = float(np.finfo(np.float32).max)
        self.action_spaces = {s: spaces.Discrete(len(self.moves)) for s in self.possible_agents}
        self.observation_spaces = {
            seat: spaces.Dict(
                observation=spaces.Box(-bound, bound, (len(self.features),), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for seat in self.possible_agents
        }
        self._seed: int | None = None

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is None:
            fresh = int(np.random.default_rng().integers(2**48))
            seed = fresh if self._seed is None else derive_seed(self._seed, "next")
        self._seed = int(seed)
        self._begin(self._seed)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {seat: {} for seat in self.agents}
        self._settle()

    def step(self, action: int | None) -> None:
        """An action outside the mask raises IllegalMove, and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self.moves):
            raise ValueError(f"an action is a number below {len(self.moves)}, not {action}")
        self._move(self.moves[action])
        self._settle()

    def observe(self, agent: str) -> Observation:
        mask, prompt = np.zeros(len(self.moves), np.int8), self.run.prompt
        asked = prompt is not None and prompt.who == agent
        for move in prompt.options if prompt is not None and asked else ():
            if move not in self._encoding.number:
                raise InputError(f"{quoted(move)} has no number: list it in the game's all_moves")
            mask[self._encoding.number[move]] = 1
        vector = np.zeros(len(self.features), np.float32)
        cells: Any = vector.data  # Several times quicker to add to than the array itself.
        for index, value in self._encoding.observed(self.run, agent, asked=asked):
            cells[index] += value
        return {"observation": vector, "action_mask": mask}

    def view(self, agent: str) -> dict[str, Any]:
        """What the seat knows, as zones and events in place of numbers."""
        zones, events = zones_seen(self.run.table, agent), events_seen(self.run.events, agent)
        return {"zones": zones, "events": events}

    def record(self) -> Record:
        """The game so far, as an ordinary log."""
        seats = [Seat(seat, "agent") for seat in self.possible_agents]
        header = self.chart.header(seats, seed=self._seed)
        return Record(self.chart, Log(header, self.run.events.copy()))

    def render(self) -> str:
        return "\n".join(tell(self.run.events))

    def close(self) -> None:
        """There is nothing to release."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """The copy has its own table and dice. What never changes is shared."""
        other = memo[id(self)] = object.__new__(type(self))
        memo.update({id(fixed): fixed for fixed in (self._encoding, self.features)})
        if self._seed is not None:
            memo.setdefault(id(self.run), self.run.copy(history=True))
        other.__dict__.update(deepcopy(vars(self), memo))
        return other

    def __getstate__(self) -> dict[str, Any]:
        """A chart is code, so a pickle holds the game's name or source, the rules and the moves."""
        game: Named = self.chart.game
        with suppress(InputError):  # A game with no file of its own is left to the pickler.
            game = portable(self.chart.game)
        events = [] if self._seed is None else self.run.events
        return {
            "game": game,
            "rules": self.chart.header([Seat(seat, "agent") for seat in self.possible_agents]),
            "moves": [event.move for event in events if isinstance(event, Decision)],
            "rest": {k: v for k, v in vars(self).items() if k not in ("chart", "run", "_dice")},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state["rest"])
        self.chart = chart_for(state["rules"], "", load_game(state["game"]))
        if self._seed is not None:
            self._begin(self._seed)
            for move in state["moves"]:
                self._move(move)

    def _begin(self, seed: int) -> None:
        self._dice = {who: dice(self.chart.game, seed, who) for who in (CHANCE, REFEREE)}
        self.run = start_run(self.chart, self.possible_agents)
        self._play_on()

    def _move(self, move: str) -> None:
        self.run.answer(move)
        self._play_on()

    def _play_on(self) -> None:
        if (prompt := self.run.prompt) is not None and prompt.kind != "choice":
            self.run.play({who: uniform(each.random) for who, each in self._dice.items()})

    def _settle(self) -> None:
        self.terminations = dict.fromkeys(self.agents, self.run.result is not None)
        self.truncations = dict.fromkeys(self.agents, self.run.halted is not None)
        if self.run.result is not None:
            self.rewards = dict(self.run.result.payoffs)
            self._accumulate_rewards()
        if self.run.prompt is not None:
            self.agent_selection = self.run.prompt.who
