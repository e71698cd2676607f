"""Games under settings near the user's, which Hypothesis chooses.

A small hand or a short game brings a rare moment close. A fault that shows there is sought again
under the user's own settings, and is only a warning unless it is found.
"""

from collections.abc import Sequence
from contextlib import suppress

from hypothesis import given, seed, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rulechart.checks.findings import probes
from rulechart.checks.findings.candidates import Lead, lead_from
from rulechart.checks.findings.finding import Finding, spelled
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.blame import allowed, blamed
from rulechart.checks.sampled.sorties import ROUND, hypothesis_apart
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.play_styles import Temper, for_moves
from rulechart.checks.walks.walk import Seats, Walk, unlimited
from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.luck import stream

Changes = dict[str, int]

MOST_TRIED = 24
SETTING_UP = 400
"""The work of binding a chart to new settings."""
GAMES = 20
LONGEST_GAME = 600
ADVICE = "It was not found under your settings. Mend the rule, or refuse these with a `check`."


class OtherSettings:
    """`tried` has each set of changes that was played, and `findings` what came of them."""

    def __init__(self, chart: Chart, seatings: Sequence[Seats], seed: int) -> None:
        self.chart, self.seatings, self.seed = chart, seatings, seed
        self.tried: list[Changes] = []
        self.findings: list[Finding] = []
        self._leads: dict[object, tuple[Changes, Lead]] = {}

    def search(self, effort: Effort) -> None:
        playing, nearby = effort.share(0.6), _nearby(self.chart)
        count = min(MOST_TRIED, int(playing.left / (2 * SETTING_UP)))
        if not nearby or count < 1:
            return
        each_gets = playing.left / count

        @seed(self.seed)
        @settings(ROUND, max_examples=count)
        @given(st.lists(st.one_of(nearby), min_size=1, max_size=2).map(dict))
        def play(changes: Changes) -> None:
            if changes not in self.tried and not playing.spent:
                with suppress(InputError):  # The table cannot be laid for some seats.
                    self._play(changes, Effort(each_gets, playing.deadline, playing))

        with hypothesis_apart():
            play()
        for at, (changes, lead) in enumerate(self._leads.values()):
            with suppress(InputError):
                self._explain(changes, lead, effort.share(1 / (len(self._leads) - at)))

    def _play(self, changes: Changes, effort: Effort) -> None:
        if (chart := allowed(self.chart, changes)) is None:
            return
        chart, luck = unlimited(chart), stream(self.seed, "settings", len(self.tried))
        effort.spend(SETTING_UP)
        for _ in range(GAMES):
            walk = Walk(chart, self.seatings[int(luck() * len(self.seatings))], effort)
            pick = for_moves(LONGEST_GAME, Temper.any(luck))
            walk.play(lambda walk, ways, pick=pick: pick(walk, ways) if walk.who else None)  # type: ignore[misc]
            if (found := probes.halts(walk)) is not None:
                lead = lead_from(walk, found, probes.halts)
                self._leads.setdefault(found.cause, (changes, lead))
            if effort.spent:
                break
        self.tried.append(changes)

    def _explain(self, changes: Changes, lead: Lead, effort: Effort) -> None:
        chart, lead = blamed(self.chart, changes, lead, effort, self.seed)
        found = lead.finding
        if found.combination:
            message = (
                f"Under other settings than yours, {spelled(found.combination)}, there is a "
                f"{found.kind}. {found.message}"
            )
            found = replace(found, kind="risky_setting", message=message)
            lead = replace(lead, finding=replace(found, details=(*found.details, ADVICE)))
        self.findings.append(witnessed(chart, lead, self.chart.turn_limit))


def _nearby(chart: Chart) -> list[st.SearchStrategy[tuple[str, int]]]:
    """A switch is turned over. A number keeps to its range, and to about twice the user's."""
    found = []
    for setting in chart.game.settings:
        own = chart.rules[setting.key]
        if isinstance(own, int):
            low, high = max(setting.low, min(0, 2 * own)), min(setting.high, 2 * abs(own) + 1)
            near = {low, low + 1, own // 2, own - 1, own + 1, high} - {own}
            values = [not own] if isinstance(own, bool) else [n for n in near if low <= n <= high]
            if values:
                found.append(st.tuples(st.just(setting.key), st.sampled_from(sorted(values))))
    return found
