"""What a sampled search has learnt so far, and how it watches each game."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from rulechart.checks.findings import probes
from rulechart.checks.findings.candidates import Lead, Leads, lead_from
from rulechart.checks.sampled.steering import Aim
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.endings import can_stop, closed_positions, ran_on
from rulechart.checks.walks.play_styles import Temper, for_moves
from rulechart.checks.walks.walk import Seats, Walk, unlimited
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import Invariant
from rulechart.model.chart.prompt import REFEREE
from rulechart.model.chart.table import Random

STRIDE = 7
"""Claims cost more than moves do, so they are checked at one position in this many."""
FRONTIER = 40
LAST_MOVES = 1_500
CLOSED_POSITIONS = 2_000
PATIENT_MOVES = 12_000
TRIES = 3

Place = tuple[Seats, Sequence[str], int]
"""Some seats, a game's answers, and how many of them lead to a certain moment."""


class Hunt:
    """A landmark is a pair of transitions, a pile's size or a gauge's value.

    `aim`, `rarity` and `frontier` change only between rounds, so within one Hypothesis run the same
    choices always play the same game.
    """

    def __init__(self, chart: Chart, seatings: Sequence[Seats], effort: Effort, seed: int) -> None:
        self.turn_limit = max(chart.turn_limit, chart.game.turn_limit)
        chart = unlimited(chart)
        self.chart, self.seatings, self.effort, self.seed = chart, seatings, effort, seed
        self.coverage = Coverage(chart, seatings)
        self.aim = Aim(self.coverage)
        self.leads = Leads()
        self.rounds = 0
        self.rarity: Counter[Hashable] = Counter()
        self.frontier: list[Place] = []
        self._visits: Counter[Hashable] = Counter()
        self._places: dict[Hashable, Place] = {}
        self._claims = [
            (claim.id, probes.breaks(claim))
            for claim in chart.game.claims
            if isinstance(claim, Invariant)
        ]
        self._landmarks: dict[Hashable, int] = {}
        self._doomed = False
        self._loops_tried: Counter[str] = Counter()

    def next_round(self) -> None:
        self.rounds += 1
        self.aim = Aim(self.coverage)
        self.rarity = self._visits.copy()
        rarest = sorted(self._places, key=self._visits.__getitem__)[:FRONTIER]
        self.frontier = [self._places[landmark] for landmark in rarest]

    def begin(self, seats: Seats, answers: Sequence[str] = ()) -> Walk:
        """A watched game, which opens with answers that an earlier one has been watched through."""
        walk = Walk(self.chart, seats, self.effort)
        if answers:
            walk.follow(answers)
        walk.watch = self._watch
        self._landmarks, self._doomed = {}, False
        walk.follow(())
        return walk

    def finish(self, walk: Walk, luck: Random) -> None:
        """Play the game out. If it will not end, find out whether it can."""
        temper = Temper(luck)
        for _ in range(0, LAST_MOVES, 250):
            if walk.over or self._doomed or self.effort.spent:
                break
            walk.play(for_moves(250, self.aim.guiding(temper, luck)))
            temper = Temper.any(luck)
        if self._doomed or self.effort.spent or self.leads.has_trap():
            return
        if walk.crash is None and ran_on(walk.run):
            # Go back to where the runner had not yet given it up.
            answers, walk = walk.answers, Walk(self.chart, walk.run.seats, self.effort)
            walk.follow(answers[: len(answers) // 2])
        if not walk.over:
            self._suspect(walk)

    def close(self, walk: Walk) -> float:
        """Learn from a game. The result is the rarity of what it saw, for Hypothesis to raise."""
        run, coverage = walk.run, self.coverage
        coverage.games += 1
        coverage.finished += run.result is not None
        if walk.crash is None:
            coverage.note_play(run.trail, walk.audit, run.table.turn, len(walk.answers))
        else:
            coverage.fired.update(run.trail)
        landmarks, marks = self._landmarks, [*walk.marks, len(run.trail)]
        for at, (start, end) in enumerate(pairwise(marks)):
            for pair in pairwise(run.trail[max(start - 1, 0) : end]):
                landmarks.setdefault(pair, at)
        self._visits.update(landmarks.keys())
        for landmark, at in landmarks.items():
            if landmark not in self._places or at < self._places[landmark][2]:
                self._places[landmark] = (run.seats, walk.answers, at)
        return sum(1 / (1 + self.rarity[landmark]) for landmark in landmarks)

    def _watch(self, walk: Walk) -> None:
        run, leads = walk.run, self.leads
        if not walk.who:
            leads.look(walk, probes.stopped)
            if walk.crash is not None:
                return
        elif walk.who == REFEREE and run.prompt is not None:
            key = run.prompt.ruling
            if leads.wanted(key, walk, "gap", "conflict") and leads.look(walk, probes.open_ruling):
                self.coverage.ruled.add(key)
        self.coverage.note_position(run)
        if not walk.who or len(walk.answers) % STRIDE == 0:
            self._inspect(walk)
        if walk.looped is not None and not self._doomed:
            self._examine_loop(walk)

    def _inspect(self, walk: Walk) -> None:
        for id, probe in self._claims:
            if self.leads.wanted(id, walk, "broken_claim"):
                self.leads.look(walk, probe)
        self._doomed = self._doomed or self.leads.look(walk, probes.doomed) is not None
        if walk.who and not self._doomed:
            self.coverage.note_cards(walk.run)
            table, at, note = walk.run.table, len(walk.answers), self._landmarks.setdefault
            for zone in table.zones():
                note(("zone", zone.name, _roughly(len(zone.cards))), at)
            gauges = list(table.gauges())
            for gauge in gauges:
                note(("gauge", gauge.name, _roughly(gauge.value)), at)
            # Two sides that are both near the end are rarer than either alone.
            if (bounded := [each.value for each in gauges if each.most is not None])[1:]:
                span = _roughly(min(bounded)), _roughly(max(bounded))
                note(("gauges", span, self.aim.suits(table)), at)

    def _examine_loop(self, walk: Walk) -> None:
        state = probes.turning_point(walk)
        self._loops_tried[state] += 1
        tried = self._loops_tried[state]
        # Loops are common and most are alike, so ever fewer of them are examined.
        if not state or (tried > 8 and tried % int(tried**0.5)):
            return
        if ("trap", state) not in self.leads and not probes.why_doomed(walk.run):
            self._doomed = self.leads.look(walk, probes.closed_at(state, 30)) is not None
        if not self._doomed and tried < 200 and self.leads.wanted(state, walk, "stall"):
            self.leads.look(walk, probes.stalls_at(state))

    def _suspect(self, walk: Walk) -> None:
        if closed_positions(walk.run, CLOSED_POSITIONS, self.effort):
            # Any play from here must come round again, which makes the witness.
            walk.watch = lambda walk: walk.looped is not None
            walk.play(lambda walk, options: 0)
            self.leads.look(walk, probes.closed_at(probes.turning_point(walk), CLOSED_POSITIONS))
            return
        if self._finds_no_end(walk, 0):
            how = f"from the end of the witness, {PATIENT_MOVES:,} more moves found no way out"
            self.leads.offer(lead_from(walk, probes.never_ended(self.chart, how), None))
            if self._finds_no_end(walk, self.turn_limit):
                how = f"{TRIES} more tries from the end of the witness all outran the game's limits"
                trail = walk.run.trail
                found = probes.runs_on(self.chart, trail[-1 - len(trail) // 10 :], how)
                self.leads.offer(lead_from(walk, replace(found, subject=probes.UNENDED), None))

    def _finds_no_end(self, walk: Walk, turns: int) -> bool:
        moves = PATIENT_MOVES // TRIES
        tries = (can_stop(walk.run, moves, self.effort, seed, turns) for seed in range(TRIES))
        return not any(tries) and not self.effort.spent

    def sure_leads(self) -> list[Lead]:
        """The leads, less a game that would not end where another trap explains it."""
        unended = ("trap", probes.UNENDED)
        others = [lead for cause, lead in self.leads.items() if cause != unended]
        is_explained = any(lead.finding.kind == "trap" for lead in others)
        return others if is_explained else list(self.leads.values())


def _roughly(number: int) -> int:
    """Large numbers in steps, or a score alone would fill the frontier."""
    spare = max(0, number.bit_length() - 4)
    return number >> spare << spare
