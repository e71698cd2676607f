"""What a sampled search has learnt so far, and how it learns from each game."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise

from rulechart.checks.sampled.aims import Aims
from rulechart.checks.sampled.watcher import Watcher
from rulechart.checks.sensing.listening import Listener
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.walk import Pick, Seats, Walk, unlimited
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import REFEREE

STRIDE = 7
"""Claims cost more than moves do, so they are checked at one position in this many."""
FRONTIER = 40

Place = tuple[Walk, int]
"""A game, and how many of its answers lead to a certain moment."""


class Hunt(Watcher):
    """A landmark is two transitions in a row, a pile's size or a gauge's value. `frontier` has the
    soonest way to each of the rarest.

    Games are played on `chart`, which has the sensors. `plain` is the same without them.
    `roamed` is the work that went on whole games, and `climbed` the work that went on aims.
    """

    def __init__(self, chart: Chart, seatings: Sequence[Seats], effort: Effort, seed: int) -> None:
        super().__init__(chart)
        self.plain = unlimited(chart)
        self._listener = Listener(self.plain)
        self.chart = self._listener.chart
        self.seatings, self.effort, self.seed = seatings, effort, seed
        self.coverage = Coverage(self.chart, seatings, self._listener)
        self.aims = Aims(self._listener, self.coverage)
        self.rounds = 0
        self.roamed = self.climbed = 0.0
        self.is_done: Callable[[], object] = bool
        self.frontier: list[Place] = []
        self._visits: Counter[Hashable] = Counter()
        self._places: dict[Hashable, Place] = {}
        self._landmarks: dict[Hashable, int] = {}

    @property
    def news(self) -> int:
        """It grows whenever something is seen for the first time, or nearer than before."""
        return self.coverage.size() + len(self.leads) + self.aims.news

    def next_round(self) -> None:
        self.rounds += 1
        rarest = sorted(self._places, key=self._visits.__getitem__)[:FRONTIER]
        self.frontier = [self._places[landmark] for landmark in rarest] + self.aims.rare_hits()

    def begin(self, seats: Seats, *, roams: bool = True) -> Walk:
        """Only a game that roams is watched for loops and for the sizes of things."""
        self._listener.heard.clear()
        return self._watched(Walk(self.chart, seats, self.effort), roams)

    def resume(self, earlier: Walk, answers: int, *, roams: bool = True) -> Walk:
        self._listener.is_deaf = True
        walk = earlier.rewound(answers, self.effort)
        self._listener.is_deaf = False
        self._listener.heard.clear()
        return self._watched(walk, roams)

    def _watched(self, walk: Walk, roams: bool) -> Walk:
        walk.watch, walk.minds_loops, self._landmarks = self._watch, roams, {}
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

    def _suspect(self, walk: Walk) -> None:
        self._listener.listen_to(())
        super()._suspect(walk)

    def close(self, walk: Walk) -> None:
        """Learn from a game, which can then only be resumed."""
        run, coverage, first = walk.run, self.coverage, walk.first
        coverage.games += 1
        coverage.finished += run.result is not None
        landmarks, marks = self._landmarks, [*walk.marks[first:], len(run.trail)]
        trail = run.trail[max(marks[0] - 1, 0) if first else 0 :]
        if walk.crash is None:
            self.test_claims(walk)
            coverage.note_play(trail, walk.audit, run.table.turn, len(walk.answers))
        else:
            coverage.fired.update(trail)
        for at, (start, end) in enumerate(pairwise(marks), first):
            for chain in pairwise(run.trail[max(start - 1, 0) : end]):
                landmarks.setdefault(chain, at)
        self._visits.update(landmarks.keys())
        for landmark, at in landmarks.items():
            if landmark not in self._places or at < self._places[landmark][1]:
                self._places[landmark] = (walk, at)
        walk.shelve()

    def _watch(self, walk: Walk) -> None:
        listener, run, at = self._listener, walk.run, len(walk.answers)
        if listener.heard:
            self.aims.hear(walk)
            if walk.who != REFEREE:
                listener.heard.clear()
        is_due = walk.crash is None and (at + self.coverage.games) % STRIDE == 0
        if is_due:
            self.test_claims(walk)
        listener.is_deaf = True
        try:
            self.glance(walk)
            if walk.crash is None:
                self._note(walk, run.prompt.ruling if walk.who == REFEREE and run.prompt else "")
            if is_due and walk.who and walk.minds_loops and walk is not self.doomed:
                self._survey(walk)
        finally:
            listener.is_deaf = False

    def _note(self, walk: Walk, ruling: str) -> None:
        self.coverage.note_position(walk.run)
        if aim := self.aims.rulings.get(ruling) or self.aims.states.get(walk.run.state):
            aim.note(len(walk.answers) % 5, 0, walk)
        if ruling and (("gap", ruling) in self.leads or ("conflict", ruling) in self.leads):
            self.coverage.ruled.add(ruling)

    def _survey(self, walk: Walk) -> None:
        self.coverage.note_cards(walk.run)
        table, at, note = walk.run.table, len(walk.answers), self._landmarks.setdefault
        for zone in table.zones():
            note(("zone", zone.name, _roughly(len(zone.cards))), at)
        for gauge in table.gauges():
            note(("gauge", gauge.name, _roughly(gauge.value)), at)


def _roughly(number: int) -> int:
    """Large numbers in steps, or a score alone would fill the frontier."""
    spare = max(0, number.bit_length() - 4)
    return number >> spare << spare
