"""The search as a Hypothesis state machine, for a user's own pytest suite."""

from collections.abc import Sequence

from hypothesis import settings

from rulechart.checks.findings.never_seen import proved_by_bounds
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.machine import ROUND, GameMachine
from rulechart.checks.sampled.search import seatings_of
from rulechart.checks.sampled.shrink import Shrinker
from rulechart.checks.sampled.watcher import Hunt
from rulechart.checks.walks.effort import Effort
from rulechart.model.chart.chart import Chart

WORK_FOR_A_GAME = 200_000
WORK_FOR_SHRINKING = 30_000


def machine_for(
    chart: Chart, players: int | Sequence[str] | None, games: int, *, allow_declared: bool
) -> type[GameMachine]:
    """Each example is searched alone, since Hypothesis must be able to play it again."""
    seatings = seatings_of(chart, players)

    class RulesMachine(GameMachine):
        def __init__(self) -> None:
            super().__init__(Hunt(chart, seatings, Effort(WORK_FOR_A_GAME), 0))

        def teardown(self) -> None:
            super().teardown()
            for proof in proved_by_bounds(chart, seatings):
                if proof.fails:
                    raise AssertionError(str(proof))
            for lead in self.hunt.sure_leads():
                if lead.finding.fails and not (lead.finding.declared and allow_declared):
                    short = Shrinker(self.hunt.chart, lead, Effort(WORK_FOR_SHRINKING)).shrink()
                    found = witnessed(self.hunt.chart, short, chart.turn_limit)
                    game = found.witness.notation() if found.witness else ""
                    raise AssertionError(f"{found}\n\nA game that shows it:\n\n{game}")

    RulesMachine.TestCase.settings = settings(ROUND, max_examples=games, derandomize=True)
    return RulesMachine
