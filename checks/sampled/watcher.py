"""What a sampled search has learnt so far, and how it watches each game."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from rulechart.checks.findings import probes
from rulechart.checks.findings.candidates import Lead, Leads, lead_from
from rulechart.checks.sampled.aims import Aims
from rulechart.checks.sensing.listening import Listener
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.endings import can_stop, closed_positions, ran_on
from rulechart.checks.walks.play_styles import Temper, for_moves
from rulechart.checks.walks.walk import Pick, Seats, Walk, unlimited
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

Place = tuple[Walk, int]


class Hunt:
    """A landmark is a pair of transitions, a pile's size or a gauge's value. `frontier` holds the
    games that came soonest to the rarest of them, each with how many answers that took.

    Games are played on `chart`, which has the sensors. `plain` is the same without them.
    """

    def __init__(self, chart: Chart, seatings: Sequence[Seats], effort: Effort, seed: int) -> None:
        self.turn_limit = max(chart.turn_limit, chart.game.turn_limit)
        self.plain = unlimited(chart)
        self._listener = Listener(self.plain)
        self.chart = chart = self._listener.chart
        self.seatings, self.effort, self.seed = seatings, effort, seed
        self.coverage = Coverage(chart, seatings, self._listener)
        self.aims = Aims(self._listener, self.coverage)
        self.leads = Leads()
        self.rounds = 0
        self.is_done: Callable[[], object] = bool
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

    @property
    def news(self) -> int:
        """It grows whenever something is seen for the first time, or nearer than before."""
        return self.coverage.size() + len(self.leads) + self.aims.news

    def next_round(self) -> None:
        self.rounds += 1
        rarest = sorted(self._places, key=self._visits.__getitem__)[:FRONTIER]
        self.frontier = [self._places[landmark] for landmark in rarest]

    def begin(self, seats: Seats) -> Walk:
        self._listener.heard.clear()
        return self._watched(Walk(self.chart, seats, self.effort))

    def resume(self, earlier: Walk, answers: int) -> Walk:
        self._listener.is_deaf = True
        walk = earlier.rewound(answers, self.effort)
        self._listener.is_deaf = False
        self._listener.heard.clear()
        return self._watched(walk)

    def _watched(self, walk: Walk) -> Walk:
        walk.watch, self._landmarks, self._doomed = self._watch, {}, False
        walk.follow(())
        return walk

    def unheard(self, pick: Pick) -> Pick:
        """For a way of playing that tries moves out, since those are not made."""

        def quietly(walk: Walk, options: Sequence[str]) -> int | None:
            self._listener.is_deaf = True
            index = pick(walk, options)
            self._listener.is_deaf = False
            return index

        return quietly

    def finish(self, walk: Walk, luck: Random) -> None:
        """Play the game out. If it will not end, find out whether it can."""
        temper = Temper(luck)
        for _ in range(0, LAST_MOVES, 250):
            if walk.over or self._doomed or self.effort.spent:
                break
            walk.play(for_moves(250, temper))
            temper = Temper.any(luck)
        if self._doomed or self.effort.spent or self.leads.has_trap():
            return
        if walk.crash is None and ran_on(walk.run):
            # Go back to where the runner had not yet given it up.
            walk = walk.rewound(len(walk.answers) // 2, self.effort)
        if not walk.over:
            self._listener.listen_to(())
            self._suspect(walk)

    def close(self, walk: Walk) -> None:
        """Learn from a game, which can then only be resumed."""
        run, coverage, first = walk.run, self.coverage, walk.first
        coverage.games += 1
        coverage.finished += run.result is not None
        landmarks, marks = self._landmarks, [*walk.marks[first:], len(run.trail)]
        trail = run.trail[max(marks[0] - 1, 0) if first else 0 :]
        if walk.crash is None:
            coverage.note_play(trail, walk.audit, run.table.turn, len(walk.answers))
        else:
            coverage.fired.update(trail)
        for at, (start, end) in enumerate(pairwise(marks), first):
            for pair in pairwise(run.trail[max(start - 1, 0) : end]):
                landmarks.setdefault(pair, at)
        self._visits.update(landmarks.keys())
        for landmark, at in landmarks.items():
            if landmark not in self._places or at < self._places[landmark][1]:
                self._places[landmark] = (walk, at)
        walk.shelve()

    def _watch(self, walk: Walk) -> None:
        listener = self._listener
        if listener.heard:
            self.aims.hear(walk)
            if walk.who != REFEREE:
                listener.heard.clear()
        listener.is_deaf = True
        try:
            self._look(walk)
        finally:
            listener.is_deaf = False

    def _look(self, walk: Walk) -> None:
        run, leads, aims = walk.run, self.leads, self.aims
        if not walk.who:
            leads.look(walk, probes.stopped)
            if walk.crash is not None:
                return
        elif walk.who == REFEREE and run.prompt is not None:
            key = run.prompt.ruling
            aims.rulings[key].note(len(walk.answers) % 5, 0, walk)
            if leads.wanted(key, walk, "gap", "conflict") and leads.look(walk, probes.open_ruling):
                self.coverage.ruled.add(key)
        elif run.state in aims.states:
            aims.states[run.state].note(len(walk.answers) % 5, 0, walk)
        self.coverage.note_position(run)
        if not walk.who or (len(walk.answers) + self.coverage.games) % STRIDE == 0:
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
            for gauge in table.gauges():
                note(("gauge", gauge.name, _roughly(gauge.value)), at)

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
