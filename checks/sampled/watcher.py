"""Watching games for faults, and finding out whether one that will not end can."""

from collections import Counter

from msgspec.structs import replace

from rulechart.checks.findings import probes
from rulechart.checks.findings.candidates import Lead, Leads, lead_from
from rulechart.checks.walks.endings import can_stop, closed_positions, ran_on
from rulechart.checks.walks.play_styles import Temper, for_moves
from rulechart.checks.walks.walk import Walk
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import Invariant
from rulechart.model.chart.prompt import REFEREE
from rulechart.model.chart.table import Random

LAST_MOVES = 1_500
CLOSED_POSITIONS = 2_000
PATIENT_MOVES = 12_000
TRIES = 3


class Watcher:
    """Findings go to `leads`, and play carries on past them. `doomed` is the latest walk that was
    shown to have no end."""

    def __init__(self, chart: Chart) -> None:
        self.turn_limit = max(chart.turn_limit, chart.game.turn_limit)
        self.leads = Leads()
        self.doomed: Walk | None = None
        self._claims = [
            (claim.id, probes.breaks(claim))
            for claim in chart.game.claims
            if isinstance(claim, Invariant)
        ]
        self._loops_tried: Counter[str] = Counter()

    def glance(self, walk: Walk) -> None:
        """What costs little enough for every position."""
        prompt = walk.run.prompt if walk.who == REFEREE else None
        if not walk.who and walk.crash is None and ran_on(walk.run):
            # It took many steps with nobody asked, and following them round takes as many again.
            walk.effort.spend((len(walk.run.trail) - max(walk.marks, default=0)) / 4)
            if not self.leads.has_trap():
                self.leads.look(walk, probes.stopped)
        elif not walk.who:
            self.leads.look(walk, probes.stopped)
        elif prompt is not None and self.leads.wanted(prompt.ruling, walk, "gap", "conflict"):
            self.leads.look(walk, probes.open_ruling)
        if walk.looped is not None and walk is not self.doomed:
            self._examine_loop(walk)

    def test_claims(self, walk: Walk) -> None:
        for id, probe in self._claims:
            if self.leads.wanted(id, walk, "broken_claim"):
                self.leads.look(walk, probe)
        if walk is not self.doomed and self.leads.look(walk, probes.doomed):
            self.doomed = walk

    def finish(self, walk: Walk, luck: Random) -> None:
        """Play the game out. If it will not end, find out whether it can."""
        temper, effort = Temper(luck), walk.effort
        for _ in range(0, LAST_MOVES, 250):
            if walk.over or walk is self.doomed or effort.spent:
                break
            walk.play(for_moves(250, temper))
            temper = Temper.any(luck)
        if walk is self.doomed or effort.spent or self.leads.has_trap():
            return
        if walk.crash is None and ran_on(walk.run):
            # Go back to where the runner had not yet given it up.
            self._suspect(walk.rewound(len(walk.answers) // 2, effort))
        elif not walk.over:
            self._suspect(walk.rewound(len(walk.answers), effort))

    def _examine_loop(self, walk: Walk) -> None:
        state = probes.turning_point(walk)
        self._loops_tried[state] += 1
        tried = self._loops_tried[state]
        # Loops are common and most are alike, so ever fewer of them are examined.
        if not state or (tried > 8 and tried % int(tried**0.5)):
            return
        is_unknown = ("trap", state) not in self.leads and not probes.why_doomed(walk.run)
        if is_unknown and self.leads.look(walk, probes.closed_at(state, 30, returning=True)):
            self.doomed = walk
        elif tried < 200 and self.leads.wanted(state, walk, "stall"):
            self.leads.look(walk, probes.stalls_at(state))

    def _suspect(self, walk: Walk) -> None:
        if closed_positions(walk.run, CLOSED_POSITIONS, walk.effort):
            # Any play from here must come round again, which makes the witness.
            walk.watch = lambda walk: walk.looped is not None
            walk.play(lambda walk, options: 0)
            self.leads.look(walk, probes.closed_at(probes.turning_point(walk), CLOSED_POSITIONS))
        elif _finds_no_end(walk, 0):
            how = f"from the end of the witness, {PATIENT_MOVES:,} more moves found no way out"
            self.leads.offer(lead_from(walk, probes.never_ended(walk.chart, how), None))
            if _finds_no_end(walk, self.turn_limit):
                how = f"{TRIES} more tries from the end of the witness all outran the game's limits"
                trail = walk.run.trail
                found = probes.runs_on(walk.chart, trail[-1 - len(trail) // 10 :], how)
                self.leads.offer(lead_from(walk, replace(found, subject=probes.UNENDED), None))

    def sure_leads(self) -> list[Lead]:
        """Less a game that would not end where another trap explains it, and less a collision of
        several rules where some of them collide by themselves."""
        leads = self.leads
        has_trap = any(kind == "trap" and at != probes.UNENDED for kind, at in leads)
        rivals = {at: {*at.split("+")} for kind, at in leads if kind == "conflict" and "+" in at}
        wider = (at for at, rules in rivals.items() if any(r < rules for r in rivals.values()))
        idle = [*(("conflict", at) for at in wider), *[("trap", probes.UNENDED)] * has_trap]
        return [lead for cause, lead in leads.items() if cause not in idle]


def _finds_no_end(walk: Walk, turns: int) -> bool:
    moves = PATIENT_MOVES // TRIES
    tries = (can_stop(walk.run, moves, walk.effort, seed, turns) for seed in range(TRIES))
    return not any(tries) and not walk.effort.spent
