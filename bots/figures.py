"""What a tally of games comes to."""

from collections import Counter
from functools import cached_property
from math import fsum, isfinite
from typing import Any

import msgspec

from rulechart.bots.intervals import Average, Estimate, RateChange, alarms, mean, rate
from rulechart.bots.tally import DRAW, UNFINISHED, Pairs, Seats, Tally, payoff_of
from rulechart.events.event import TIE
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.rule_states import rule_begun
from rulechart.model.editions.editing import base_rules
from rulechart.replays.diff.rules import diff_rules


class CardFigures(msgspec.Struct, frozen=True):
    """`play_rate` is of the games that its deck was in. `win_rate` is of those that drew it.

    Long games draw every card, so `opening_win_rate`, for the first hand alone, often says more.
    """

    deck: str
    name: str
    play_rate: Estimate
    win_rate: Estimate
    opening_win_rate: Estimate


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
    def clauses(self) -> dict[str, int]:
        """How often each rule that acts began, and a transition citing any other was taken."""
        chart, counts = self.chart, dict.fromkeys(self.chart.clauses, 0)
        acting = {node.state.rule for node in chart.nodes.values()}
        for id, edge in chart.edges.items():
            for clause in edge.cites:
                if clause not in acting or clause == rule_begun(chart, edge):
                    counts[clause.id] += self.tally.transitions[id]
        return counts

    @cached_property
    def cards(self) -> list[CardFigures]:
        """A deck that is no seat's own is shared, and its cards count for whoever drew them."""
        tally, found, winners = self.tally, [], self._players_sides()
        for card in self.chart.rules.cards:
            is_own = card.deck in self.chart.seats_on_offer
            holders = [(seat, card.name) for seat in ([card.deck] if is_own else self.seats)]
            games = self.outcomes_of(None, card.deck).total()
            was_seen = tally.played[card.deck, card.name] or any(map(tally.drawn.get, holders))
            # A rulebook may leave much of its pack out of the game, or out of the seats' hands.
            if games and card.count and (was_seen or self.chart.game.plan is None):
                rates = [
                    rate(
                        sum(won[key, winner] for key in holders for winner in winners),
                        sum(held[key] for key in holders),
                    )
                    for won, held in ((tally.won, tally.drawn), (tally.won_dealt, tally.dealt))
                ]
                played = rate(tally.played[card.deck, card.name], games)
                found.append(CardFigures(card.deck, card.name, played, *rates))
        return found

    def _players_sides(self) -> set[str]:
        """The winners that seats play for, as against the game's own side in a co-operative game.

        Such a game always pays its seats alike, and pays best when their side wins.
        """
        paid: dict[str, dict[float, int]] = {}
        for (winner, payoff), games in self.tally.paid_alike.items():
            paid.setdefault(winner, {})[payoff] = games
        shared = {
            winner: fsum(payoff * games for payoff, games in each.items()) / self.outcomes[winner]
            for winner, each in paid.items()
            if sum(each.values()) == self.outcomes[winner]
        }
        best = max(shared.values(), default=0)
        theirs = {w for w, pay in shared.items() if pay < best or (len(shared) == 1 and pay <= 0)}
        return self.outcomes.keys() - theirs | set(self.seats)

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
