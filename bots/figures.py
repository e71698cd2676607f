"""What a tally of games comes to."""

from collections import Counter
from functools import cached_property
from typing import Any

import msgspec

from rulechart.bots.intervals import Estimate, chance_of_noise, mean, rate, stand_out
from rulechart.bots.tally import DRAW, UNFINISHED, Pairs, Tally
from rulechart.events.event import TIE
from rulechart.model.chart import Chart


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
    """One measure under two rule sets. `p` is the chance of noise giving so large a change."""

    measure: str
    baseline: float
    change: Estimate
    p: float
    is_real: bool = False


class Figures:
    """A measure is a winner's name, for its win rate, or a figure such as `turns` or `score`."""

    def __init__(self, label: str, chart: Chart, tally: Tally) -> None:
        self.label, self.chart, self.tally = label, chart, tally
        self.games = tally.games
        self.outcomes = self.outcomes_of(None)
        self.player_counts = sorted({players for players, _ in tally.outcomes})
        self.figures = list(dict.fromkeys(name for name, _, _ in tally.figures))

    @cached_property
    def wins(self) -> dict[str, int]:
        seats = self.chart.seats_on_offer
        winners = self.outcomes.keys() - {DRAW, UNFINISHED}
        if winners <= set(seats) and self.chart.game.players is None:
            winners |= set(seats)
        ordered = sorted(winners, key=lambda w: (seats.index(w) if w in seats else len(seats), w))
        return {winner: self.outcomes[winner] for winner in self.chart.game.sides or ordered}

    def outcomes_of(self, players: int | None) -> Counter[str]:
        outcomes: Counter[str] = Counter()
        for (count, outcome), games in self.tally.outcomes.items():
            outcomes[outcome] += games * (players in (None, count))
        return outcomes

    def spread(self, figure: str, players: int | None = None) -> Counter[int]:
        values: Counter[int] = Counter()
        for (name, count, value), games in self.tally.figures.items():
            if name == figure and players in (None, count):
                values[value] += games
        return values

    def measure(self, name: str, players: int | None = None) -> Estimate:
        if name in self.figures:
            return mean(self.spread(name, players))
        outcomes = self.outcomes_of(players)
        return rate(outcomes[name], outcomes.total())

    @property
    def measures(self) -> list[str]:
        rare = [outcome for outcome in (DRAW, UNFINISHED) if self.outcomes[outcome]]
        return [*self.wins, *rare, *self.figures]

    @property
    def bonuses(self) -> dict[str, int]:
        return {name: n for name, n in sorted(self.tally.counted.items()) if name != TIE}

    @property
    def clauses(self) -> dict[str, int]:
        """How often a transition that cites each clause was taken."""
        counts = dict.fromkeys(self.chart.clauses, 0)
        for id, edge in self.chart.edges.items():
            for clause in edge.cites:
                counts[clause.id] += self.tally.transitions[id]
        return counts

    @cached_property
    def cards(self) -> list[CardFigures]:
        """A deck that is no seat's own is shared, and its cards count for whoever drew them."""
        tally, found = self.tally, []
        for card in self.chart.rules.cards:
            is_own = card.deck in self.chart.seats_on_offer
            holders = [(seat, card.name) for seat in ([card.deck] if is_own else tally.seated)]
            games = tally.seated[card.deck] if is_own else self.games
            if games and card.count:
                counts = (tally.won, tally.drawn, tally.won_dealt, tally.dealt)
                won, drawn, early, dealt = (sum(each[key] for key in holders) for each in counts)
                played = rate(tally.played[card.deck, card.name], games)
                rates = played, rate(won, drawn), rate(early, dealt)
                found.append(CardFigures(card.deck, card.name, *rates))
        return found

    def report(self) -> dict[str, Any]:
        tally = self.tally
        report = {
            "games": self.games,
            "wins": self.wins,
            "draws": self.outcomes[DRAW],
            "unfinished": self.outcomes[UNFINISHED],
            "decisions": tally.decisions,
            "battles": tally.battles,
            "ties": tally.counted[TIE],
            "measures": {name: self.measure(name) for name in self.measures},
            "by_players": {
                str(players): {name: self.measure(name, players) for name in self.measures}
                for players in self.player_counts
            },
            "bonuses": self.bonuses,
            "clauses": self.clauses,
            "transitions": {id: tally.transitions[id] for id in self.chart.edges},
            "cards": self.cards,
        }
        plain: dict[str, Any] = msgspec.to_builtins(report)
        return plain


def shifts(edited: Figures, baseline: Figures, pairs: Pairs) -> list[Shift]:
    """With only two outcomes, one's gain is the other's loss, so just the first is tested."""
    names = list(dict.fromkeys([*edited.measures, *baseline.measures]))
    outcomes = [name for name in names if name not in (*edited.figures, *baseline.figures)]
    found = []
    for name in names:
        moved: Counter[int] = Counter()
        if name in outcomes:
            for (now, before), games in pairs.outcomes.items():
                moved[(now == name) - (before == name)] += games
        else:
            moved.update({by: games for (key, by), games in pairs.moves.items() if key == name})
        if moved and outcomes[1:] != [name]:
            found.append(
                Shift(name, baseline.measure(name).value, mean(moved), chance_of_noise(moved))
            )
    real = stand_out([shift.p for shift in found])
    return [msgspec.structs.replace(s, is_real=r) for s, r in zip(found, real, strict=True)]
