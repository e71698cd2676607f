"""A shorter lap for a stall. Late in a game the decks have often run low, and come round sooner."""

from rulechart.checks.findings.candidates import Lead, lead_from
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.play_styles import Temper, for_moves, habit
from rulechart.checks.walks.walk import Walk
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.luck import stream

SHORT_LAP = 40
"""In answers, of which each card drawn is one."""
LONGEST_GAME = 1_000
GAMES = 60


def with_a_shorter_lap(chart: Chart, lead: Lead, effort: Effort) -> Lead:
    """Plays a game, goes back a little from its end, and keeps to a habit from there."""
    luck = stream(0, "laps")
    for _ in range(GAMES):
        if lead.lap <= SHORT_LAP or lead.probe is None or effort.spent:
            break
        game = Walk(chart, lead.seats, effort)
        game.play(for_moves(LONGEST_GAME, Temper(luck)))
        walk = game.rewound(int(len(game.answers) * (1 - luck() / 5)), effort)
        walk.watch = lambda walk: walk.looped is not None
        walk.play(for_moves(2 * lead.lap, habit(-1, 0)))
        if walk.looped is not None and len(walk.answers) - walk.looped < lead.lap:
            found = lead.probe(walk)
            if found is not None and found.cause == lead.finding.cause:
                lead = lead_from(walk, found, lead.probe)
    return lead
