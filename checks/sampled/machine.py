"""A game as a Hypothesis state machine: its moves are the rules, and its claims the invariants."""

import re
from collections.abc import Callable, Sequence
from typing import Any, ClassVar
from zlib import crc32

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.control import current_build_context
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rulechart.checks.findings.candidates import Lead
from rulechart.checks.findings.never_seen import proved_by_bounds
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.search import seatings_of
from rulechart.checks.sampled.shrink import Shrinker
from rulechart.checks.sampled.watcher import Watcher
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.play_styles import LEANINGS, Temper, for_moves
from rulechart.checks.walks.walk import Seats, Walk, unlimited
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import Invariant
from rulechart.model.runners.luck import stream

LUCK = st.integers(0, 999)
STEPS = 30
CHANCE_IN_A_ROW = 2_500
WORK_FOR_A_GAME = 200_000
WORK_FOR_SHRINKING = 60_000


class GameMachine(RuleBasedStateMachine):
    """Chance and the referee answer from the `luck` that Hypothesis draws, and so do the seats
    where it plays on. Every position on the way is watched.

    `endings` has what came of playing each game out, so that none is played out twice.
    """

    chart: ClassVar[Chart]
    allows_declared: ClassVar[bool]
    endings: ClassVar[dict[object, list[Lead]]]
    shrinking: ClassVar[Effort]

    def __init__(self) -> None:
        super().__init__()
        self.watcher = Watcher(self.chart)
        self.walk: Walk | None = None

    def sit_down(self, seats: Seats, luck: int, loaded: int) -> None:
        self.temper = Temper(stream(luck), 0, loaded)
        self.walk = Walk(unlimited(self.chart), seats, Effort(WORK_FOR_A_GAME))
        self.walk.watch = self._watch
        self._until_a_seat_is_asked()

    def _watch(self, walk: Walk) -> None:
        self.watcher.glance(walk)
        if walk.crash is None:
            self.watcher.test_claims(walk)

    def _until_a_seat_is_asked(self) -> None:
        def pick(walk: Walk, options: Sequence[str]) -> int | None:
            return None if walk.who in walk.run.seats else self.temper(walk, options)

        assert self.walk is not None
        self.walk.play(for_moves(CHANCE_IN_A_ROW, pick))

    def moves(self, verb: str) -> list[str]:
        prompt = self.walk.run.prompt if self.walk and not self.walk.crash else None
        options = prompt.options if prompt and prompt.kind == "choice" else ()
        return [move for move in options if move.partition(" ")[0] == verb]

    def make(self, verb: str, which: int) -> None:
        assert self.walk is not None
        moves = self.moves(verb)
        self.walk.follow([moves[which % len(moves)]])
        self._until_a_seat_is_asked()

    @rule(moves=st.sampled_from((2, 10, 40, 150)), leaning=st.sampled_from(LEANINGS))
    def play_on(self, moves: int, leaning: int) -> None:
        """A game can need more moves than Hypothesis has steps."""
        assert self.walk is not None
        temper = Temper(self.temper.luck, leaning)
        temper.outcomes = self.temper.outcomes
        self.walk.play(for_moves(moves, temper))
        self._until_a_seat_is_asked()

    @invariant()
    def no_conflict_gap_or_trap(self) -> None:
        leads = self.watcher.sure_leads()
        self.fail_at([lead for lead in leads if lead.finding.kind != "broken_claim"])

    def teardown(self) -> None:
        """The game must be able to end."""
        if (walk := self.walk) is None or self._faults(self.watcher.sure_leads()):
            return
        if (game := (walk.run.seats, *walk.answers)) not in self.endings:
            if not self.shrinking.spent:
                is_shrinking, left = any(map(self._faults, self.endings.values())), walk.effort.left
                self.watcher.finish(walk, stream(len(game)))
                self.shrinking.spend((left - walk.effort.left) * is_shrinking)
            self.endings[game] = self.watcher.sure_leads()
        self.fail_at(self.endings[game])

    def _faults(self, leads: list[Lead]) -> list[Lead]:
        faults = [lead for lead in leads if lead.finding.fails]
        return [lead for lead in faults if not (lead.finding.declared and self.allows_declared)]

    def fail_at(self, leads: list[Lead]) -> None:
        """The example that Hypothesis settles on is shortened further, and told as notation."""
        for lead in self._faults(leads):
            if not current_build_context().is_final:
                told = lead.finding.message
            else:
                chart = unlimited(self.chart)
                short = Shrinker(chart, lead, Effort(WORK_FOR_SHRINKING)).shrink()
                found = witnessed(chart, short, self.chart.turn_limit, whole=True)
                game = found.witness.notation() if found.witness else ""
                told = f"{found}\n\nA game that shows it:\n\n{game}"
            raise AssertionError(told)


def _named(name: str, method: Callable[..., None]) -> Callable[..., None]:
    method.__name__ = method.__qualname__ = re.sub(r"\W", "_", name)
    return method


def _move(verb: str) -> Any:
    def make(self: GameMachine, which: int) -> None:
        self.make(verb, which)

    is_legal = precondition(lambda self: bool(self.moves(verb)))
    return is_legal(rule(which=st.integers(0, 59))(_named(f"move_{verb}", make)))


def _claim(id: str) -> Any:
    def holds(self: GameMachine) -> None:
        self.fail_at([*filter(None, [self.watcher.leads.get(("broken_claim", id))])])

    return invariant()(_named(f"claim_{id}", holds))


def machine_for(
    chart: Chart, players: int | Sequence[str] | None, games: int, *, allow_declared: bool
) -> type[GameMachine]:
    seatings = seatings_of(chart, players)
    proofs = [proof for proof in proved_by_bounds(chart, seatings) if proof.fails]

    @initialize(seats=st.sampled_from(seatings), luck=LUCK, loaded=st.sampled_from(LEANINGS))
    def sit_down(self: GameMachine, seats: Seats, luck: int, loaded: int) -> None:
        assert not proofs, str(proofs[0])
        GameMachine.sit_down(self, seats, luck, loaded)

    verbs = sorted({edge.on for edge in chart.edges.values() if edge.on})
    claims = [claim.id for claim in chart.game.claims if isinstance(claim, Invariant)]
    members = {each.__name__: each for each in (sit_down, *map(_move, verbs), *map(_claim, claims))}
    members |= {"chart": chart, "allows_declared": allow_declared}
    members |= {"endings": {}, "shrinking": Effort(WORK_FOR_SHRINKING)}
    # Hypothesis keeps a failure under the name, which must outlast an edit to the rulebook.
    amended = [text.name for text in chart.game.rulebook.amendments] if chart.game.rulebook else []
    mark = crc32(repr((chart.rules.values, amended, players, allow_declared)).encode())
    name = re.sub(r"\W", "_", f"{chart.game.name.title()}_{mark:08x}")
    machine: type[GameMachine] = type(name, (GameMachine,), members)
    machine.TestCase.settings = settings(
        max_examples=games,
        stateful_step_count=STEPS,
        phases=(Phase.reuse, Phase.generate, Phase.shrink),
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    return machine
