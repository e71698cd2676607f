"""What a tally of games comes to."""

from collections import Counter
from functools import cached_property
from math import isfinite
from typing import Any

import msgspec

from rulechart.bots.card_figures import CardFigures, card_figures
from rulechart.bots.intervals import Average, Estimate, RateChange, alarms, mean, rate
from rulechart.bots.tally import DRAW, UNFINISHED, Pairs, Seats, Tally, payoff_of
from rulechart.events.event import TIE
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.rule_states import rule_begun
from rulechart.model.editions.editing import base_rules
from rulechart.replays.diff.rules import diff_rules


class Shift(msgspec.Struct, frozen=True):
    """One measure under two rule sets. `p` is the chance of noise giving so large a change.

    The interval of `change` leaves out 0 just when the change `is_real`.
    """

    measure: str
    baseline: float
    change: Estimate
    p: float
    is_real: bool


class Figures:
    """A measure is a winner's name, for its win rate, or an average such as `turns` or a payoff."""

    def __init__(self, label: str, chart: Chart, tally: Tally) -> None:
        self.label, self.chart, self.tally = label, chart, tally
        self.games = tally.games
        self.outcomes = self.outcomes_of(None)
        self.player_counts = sorted({len(seats) for seats, _ in tally.outcomes})
        seated = {seat for seats, _ in tally.outcomes for seat in seats}
        self.seats = [seat for seat in chart.seats_on_offer if seat in seated]
        self._payoffs = [payoff_of(seat) for seat in chart.seats_on_offer]
        self._noted = list(dict.fromkeys(name for name, _, _ in tally.figures))
        self.payoffs = [name for name in self._payoffs if name in self._noted]
        self.figures = [name for name in self._noted if name not in self._payoffs]

    @cached_property
    def edits(self) -> list[str]:
        """How these rules differ from the default ones."""
        game = self.chart.game
        return edits_between(chart_of(game, base_rules(game)), self.chart)

    @cached_property
    def wins(self) -> dict[str, int]:
        others = sorted(self.outcomes.keys() - {DRAW, UNFINISHED, *self.seats})
        seats = [seat for seat in self.seats if self.outcomes[seat] or not others]
        if sides := self.chart.game.sides:
            seats, others = [*sides], [seat for seat in self.seats if self.outcomes[seat]]
        return {winner: self.outcomes[winner] for winner in (*seats, *others)}

    def can_win(self, winner: str, seats: Seats) -> bool:
        """A side is in every game, and a seat only in those where it is taken."""
        return winner in seats or winner not in self.chart.seats_on_offer

    def outcomes_of(self, players: int | None, winner: str = "") -> Counter[str]:
        """Those of the games with so many players, and that this winner was in."""
        outcomes: Counter[str] = Counter()
        for (seats, outcome), games in self.tally.outcomes.items():
            if players in (None, len(seats)) and self.can_win(winner, seats):
                outcomes[outcome] += games
        return outcomes

    def spread(self, figure: str, players: int | None = None) -> dict[float, int]:
        values: dict[float, int] = {}
        for (name, count, value), games in self.tally.figures.items():
            if name == figure and players in (None, count):
                values[value] = values.get(value, 0) + games
        return values

    def is_rate(self, measure: str) -> bool:
        return measure not in self._noted and measure not in self._payoffs

    def measure(self, name: str, players: int | None = None) -> Estimate:
        if not self.is_rate(name):
            return mean(self.spread(name, players))
        outcomes = self.outcomes_of(players, name)
        return rate(outcomes[name], outcomes.total())

    @property
    def averages(self) -> list[str]:
        """Payoffs are left out where they would only repeat the win rates."""
        return [*self.figures, *(self.payoffs if self.tally.staked else ())]

    @property
    def measures(self) -> list[str]:
        rare = [outcome for outcome in (DRAW, UNFINISHED) if self.outcomes[outcome]]
        return [*self.wins, *rare, *self.averages]

    @property
    def bonuses(self) -> dict[str, int]:
        return {name: n for name, n in sorted(self.tally.counted.items()) if name != TIE}

    @property
    def acts(self) -> dict[str, int]:
        """How often each rule that has instructions acted. A step may be reached and do nothing."""
        chart, plan = self.chart, self.chart.game.plan
        if plan is None:
            return self._cited
        counts = {node.state.rule.id: 0 for node in chart.nodes.values() if node.state.rule}
        for id, edge in chart.edges.items():
            if rule := rule_begun(chart, edge):
                counts[rule.id] += self.tally.transitions[id]
        steps = {routine.rule for routine in plan.routines if routine.is_step}
        found = (id for id in chart.clauses if id in counts)
        return {id: self.tally.acts[id] if id in steps else counts[id] for id in found}

    @property
    def _cited(self) -> dict[str, int]:
        counts = dict.fromkeys(self.chart.clauses, 0)
        for id, edge in self.chart.edges.items():
            for clause in edge.cites:
                counts[clause.id] += self.tally.transitions[id]
        return counts

    @property
    def clauses(self) -> dict[str, int]:
        """With the bans and values too, counted by the transitions that were taken under them."""
        return self._cited | self.acts

    @cached_property
    def cards(self) -> list[CardFigures]:
        return card_figures(self.chart, self.tally, self.seats)

    def report(self) -> dict[str, Any]:
        tally = self.tally
        report = {
            "edits": self.edits,
            "games": self.games,
            "wins": self.wins,
            "draws": self.outcomes[DRAW],
            "unfinished": self.outcomes[UNFINISHED],
            "decisions": tally.decisions,
            "battles": tally.battles,
            "ties": tally.counted[TIE],
            "measures": {name: self.measure(name) for name in self.measures},
            "payoffs": {seat: self.measure(payoff_of(seat)) for seat in self.seats},
            "by_players": {
                str(players): {name: self.measure(name, players) for name in self.measures}
                for players in self.player_counts
            },
            "bonuses": self.bonuses,
            "clauses": self.clauses,
            "acts": self.acts,
            "transitions": {
                id: tally.transitions[id] for id, e in self.chart.edges.items() if not e.minor
            },
            "cards": self.cards,
        }
        built: dict[str, Any] = plain(report)
        return built


def plain(figures: object) -> Any:
    """As JSON holds them, where an interval with no end has null."""
    if isinstance(figures, msgspec.Struct):
        figures = msgspec.structs.asdict(figures)
    if isinstance(figures, dict):
        return {key: plain(value) for key, value in figures.items()}
    if isinstance(figures, list):
        return [plain(each) for each in figures]
    return None if isinstance(figures, float) and not isfinite(figures) else figures


def edits_between(before: Chart, after: Chart) -> list[str]:
    return [str(edit) for edit in diff_rules(before, after).edits]


def shifts(edited: Figures, baseline: Figures, pairs: Pairs) -> list[Shift]:
    """With only two outcomes, one's gain is the other's loss, so just the first is tested."""
    names = list(dict.fromkeys([*edited.measures, *baseline.measures]))
    outcomes = [name for name in names if edited.is_rate(name) and baseline.is_rate(name)]
    tests: dict[str, Average | RateChange] = {}
    for name in names:
        if name not in outcomes:
            tests[name] = Average({by: n for (key, by), n in pairs.moves.items() if key == name})
        elif outcomes[1:] != [name]:
            moved: Counter[int] = Counter()
            for (seats, now, before), games in pairs.outcomes.items():
                moved[(now == name) - (before == name)] += games * edited.can_win(name, seats)
            tests[name] = RateChange(moved[1], moved[-1], moved.total())
    chances = {name: test.chance_of_noise for name, test in tests.items() if test.count}
    return [
        Shift(name, baseline.measure(name).value, tests[name].estimate(alarm), p, p < alarm)
        for (name, p), alarm in zip(chances.items(), alarms(list(chances.values())), strict=True)
    ]
