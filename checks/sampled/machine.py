"""The Hypothesis state machine that plays games.

Hypothesis ends a run after some 1,600 draws, and a game can need more. So a rule plays on for
many moves from a few draws: Hypothesis decides how to play, and a seeded stream does the rest.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, Verbosity, seed, settings, target
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.internal.conjecture import data
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from rulechart.bots.greedy import greedy_bot
from rulechart.checks.sampled.watcher import Hunt
from rulechart.checks.walks.effort import POSITION
from rulechart.checks.walks.play_styles import LEANINGS, Likings, Temper, for_moves
from rulechart.checks.walks.walk import Pick, Walk, after
from rulechart.events.errors import InputError
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.runners.crash import MISTAKES
from rulechart.model.runners.luck import derive_seed, stream

SMALL = st.integers(0, 99)
MOVES = st.sampled_from((60, 15, 200, 600))
LEANING = st.sampled_from(LEANINGS[::-1])

POLICY_FAULTS = (InputError, *MISTAKES)
STEPS = 6
LOOKAHEAD = 6
STEP_WORK = 60

ROUND = settings(
    max_examples=20,
    stateful_step_count=STEPS,
    phases=(Phase.generate, Phase.target),
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


class GameMachine(RuleBasedStateMachine):
    """Findings go to the hunt, and play carries on past them."""

    def __init__(self, hunt: Hunt) -> None:
        super().__init__()
        self.hunt = hunt
        self.walk: Walk | None = None
        self.luck = stream(0)
        self.temper = Temper(self.luck)
        self.rarity = 0.0

    @initialize(luck=SMALL, place=SMALL, resume=st.booleans(), players=LEANING, dice=LEANING)
    def sit_down(self, luck: int, place: int, resume: bool, players: int, dice: int) -> None:
        """Start a new game, or take up an earlier one just before something rare happened."""
        hunt = self.hunt
        self.luck = stream(hunt.seed, hunt.rounds, luck, place, resume, players, dice)
        self.temper = Temper(self.luck, players, dice)
        if hunt.effort.spent:
            return
        if resume and hunt.frontier:
            seats, answers, at = hunt.frontier[place % len(hunt.frontier)]
            self.walk = hunt.begin(seats, answers[:at])
        else:
            self.walk = hunt.begin(hunt.seatings[(place + hunt.rounds) % len(hunt.seatings)])

    @rule(moves=MOVES)
    def play_on(self, moves: int) -> None:
        self._play(moves, self.temper)

    @rule(leaning=LEANING, moves=MOVES)
    def change_temper(self, leaning: int, moves: int) -> None:
        self.temper.moves = Likings(self.luck, leaning, by_verb=True)
        self._play(moves, self.temper)

    @rule(leaning=LEANING, moves=MOVES)
    def load_the_dice(self, leaning: int, moves: int) -> None:
        self.temper.outcomes = Likings(self.luck, leaning, by_verb=False)
        self._play(moves, self.temper)

    @rule(state=SMALL, option=SMALL, moves=MOVES)
    def insist(self, state: int, option: int, moves: int) -> None:
        """Choose the face, the card or the move each time that one state asks."""
        asking = [path for path, node in self.hunt.chart.nodes.items() if node.state.asks]

        def pick(walk: Walk, options: Sequence[str]) -> int:
            chosen = asking and walk.run.state == asking[state % len(asking)]
            return option % len(options) if chosen else self.temper(walk, options)

        self._play(moves, pick)

    @rule(move=st.sampled_from((-1, 0)), outcome=st.sampled_from((0, -1)))
    def keep_a_habit(self, move: int, outcome: int) -> None:
        """Play that depends on the position alone must end, or come round again."""
        self._play(
            600, lambda walk, options: (outcome if walk.who == CHANCE else move) % len(options)
        )

    @precondition(lambda self: self.hunt.chart.game.greedy is not None)
    @rule(moves=MOVES)
    def play_sensibly(self, moves: int) -> None:
        """Some ends are reached only by good play, which the game's own policy supplies."""
        seats = self.hunt.chart.seats_on_offer
        bots = {seat: greedy_bot(self.hunt.chart.game, seat, self.luck) for seat in seats}

        def pick(walk: Walk, options: Sequence[str]) -> int | None:
            bot = bots.get(walk.who)
            try:
                return bot(walk.run, options) if bot else self.temper(walk, options)
            except POLICY_FAULTS:
                return self.temper(walk, options)  # A policy may be lost under odd rules.

        self._play(3 * moves, pick)

    @rule()
    def steer(self) -> None:
        """Look one answer ahead, and take the transitions that have been seen least."""
        taken: set[tuple[str, str]] = set()

        def pairs(walk: Walk, option: str) -> set[tuple[str, str]]:
            ahead = after(walk.run, option)
            return set(pairwise(walk.run.trail[-1:] + ahead.trail)) - taken if ahead else set()

        def pick(walk: Walk, options: Sequence[str]) -> int:
            tried = dict.fromkeys(self.temper(walk, options) for _ in range(LOOKAHEAD))
            walk.effort.spend(POSITION * len(tried))
            ahead = {at: pairs(walk, options[at]) for at in tried}
            rarity = self.hunt.rarity
            best = max(ahead, key=lambda at: sum(1 / (1 + rarity[pair]) for pair in ahead[at]))
            taken.update(ahead[best])
            return best

        self._play(30, pick)

    def teardown(self) -> None:
        if self.walk is not None:
            self.hunt.finish(self.walk, self.luck)
            self.rarity += self.hunt.close(self.walk)
            target(self.rarity, label="rare transitions, pairs and positions")

    def _play(self, moves: int, pick: Pick) -> None:
        hunt, walk = self.hunt, self.walk
        if walk is None or hunt.effort.spent:
            return
        hunt.effort.spend(STEP_WORK)
        if walk.over:
            # Take some moves back, most often a few, and end the game another way.
            self.rarity += hunt.close(walk)
            kept = int(len(walk.answers) * (1 - self.luck() ** 2))
            walk = self.walk = hunt.begin(walk.run.seats, walk.answers[:kept])
        walk.play(for_moves(moves, hunt.aim.guiding(pick, self.luck)))


def run_round(hunt: Hunt) -> None:
    """One Hypothesis run, aimed at what the earlier ones saw least."""
    hunt.next_round()

    @seed(derive_seed(hunt.seed, hunt.rounds))
    def machine() -> GameMachine:
        return GameMachine(hunt)

    run_state_machine_as_test(machine, settings=ROUND)  # type: ignore[arg-type]


@contextmanager
def hypothesis_apart() -> Iterator[None]:
    """Keeps Hypothesis from leaving caches where the user stands, and from its constants.

    It mixes numbers from whatever source is loaded into its draws, so a seed would mean something
    else in each install. No setting turns that off, and the oldest versions do not do it.
    """
    provider = getattr(data, "HypothesisProvider", SimpleNamespace())
    with (
        TemporaryDirectory(prefix="rulechart-") as folder,
        patch.object(provider, "_maybe_draw_constant", lambda *_, **__: None, create=True),
    ):
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
