"""Counts over many games. They are whole numbers, so they add up alike in any order."""

from bisect import bisect
from collections import Counter
from functools import lru_cache
from itertools import chain

from msgspec import Struct, field

from rulechart.bots.plays import Card, Plays, tells_plays
from rulechart.events.event import Battle, Decision, Draw, Ended, Event, Halted, Ruled, TurnBegan
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.chart.rule_states import rule_at
from rulechart.model.runners.run import Run

DRAW, UNFINISHED = "(draw)", "(unfinished)"
"""Outcomes that are no side's win."""

Seats = tuple[str, ...]
Ending = tuple[str, dict[str, float]]
"""A game's outcome and its figures."""


class Tally(Struct):
    """`outcomes` is by seating and winner. `figures` is by name, number of players and value.

    `drawn`, `played` and `won` count games: those in which the seat drew a card, played it, or
    drew it and was paid as the winner, who is part of the key. `dealt` and `won_dealt` count only
    the cards drawn before the seat's first move. `paid_alike` is by winner and payoff, for the
    games in which every seat got the same; a rulebook needs none, as it says who is on a side.
    `staked` counts games that paid more than a bare result. `next_battle` counts draws, by who won
    the first battle after them. `acts` counts the turns in which a rulebook's rule made an event.
    """

    decisions: int = 0
    battles: int = 0
    staked: int = 0
    outcomes: Counter[tuple[Seats, str]] = field(default_factory=Counter)
    figures: Counter[tuple[str, int, float]] = field(default_factory=Counter)
    paid_alike: Counter[tuple[str, float]] = field(default_factory=Counter)
    transitions: Counter[str] = field(default_factory=Counter)
    counted: Counter[str] = field(default_factory=Counter)
    drawn: Counter[Card] = field(default_factory=Counter)
    played: Counter[Card] = field(default_factory=Counter)
    won: Counter[tuple[Card, str]] = field(default_factory=Counter)
    dealt: Counter[Card] = field(default_factory=Counter)
    won_dealt: Counter[tuple[Card, str]] = field(default_factory=Counter)
    next_battle: Counter[tuple[Card, str]] = field(default_factory=Counter)
    acts: Counter[str] = field(default_factory=Counter)

    @property
    def games(self) -> int:
        return self.outcomes.total()

    def note(self, run: Run) -> None:
        _, plays, counts = _kinds(run.chart.game)
        events, players = run.events, len(run.seats)
        self.decisions += run.decisions
        self.outcomes[run.seats, outcome_of(run)] += 1
        self.figures.update((name, players, value) for name, value in figures_of(run).items())
        self.transitions.update(run.trail)
        noted = [event for event in events if type(event) in counts]
        battles = [event for event in noted if isinstance(event, Battle)]
        self.battles += len(battles)
        self.counted.update([label for event in noted if (label := event.counted_as())])
        played = {card for e in events if type(e) in plays for card in e.plays()}
        if (plan := run.chart.game.plan) is not None:
            self.acts.update(_acts(run))
        if plan is not None and not run.chart.derived(tells_plays):
            named = run.chart.derived(Plays)
            played.update(c for e in events if type(e) is Decision for c in named[e.seat, e.move])
        self.played.update(played)
        taken = _taken_by_rules(run) if plan else _taken(run)
        self.drawn.update(drawn := {card for _, card in taken})
        self.dealt.update(dealt := _opening_hands(run, taken))
        ends = [battle.seq for battle in battles]
        for seq, card in taken if battles else ():
            if (at := bisect(ends, seq)) < len(ends):
                self.next_battle[card, battles[at].winner or DRAW] += 1
        if (result := run.result) is None:
            return
        self.staked += not _is_bare(result)
        if winner := result.winner:
            best = max(result.payoffs.values())
            if plan is not None and winner in plan.sides:
                seats = [*chain(*run.table.kit.evaluate(run.table, plan.sides[winner]))]
            elif winner in run.seats:
                seats = [winner]
            else:
                seats = [seat for seat, payoff in result.payoffs.items() if payoff == best]
            if plan is None and best == min(result.payoffs.values()):
                self.paid_alike[winner, best] += 1
            self.won.update([(card, winner) for card in drawn if card[0] in seats])
            self.won_dealt.update([(card, winner) for card in dealt if card[0] in seats])

    def add(self, other: "Tally") -> None:
        for name in self.__struct_fields__:
            if isinstance(mine := getattr(self, name), Counter):
                mine.update(getattr(other, name))
            else:
                setattr(self, name, mine + getattr(other, name))


def _is_bare(result: Ended) -> bool:
    """Whether the payoffs only say who won: 1 for a win, -1 for a loss and 0 for a draw."""
    if result.winner in result.payoffs:
        return all(n == (1 if seat == result.winner else -1) for seat, n in result.payoffs.items())
    return all(abs(payoff) == bool(result.winner) for payoff in result.payoffs.values())


def _acts(run: Run) -> list[str]:
    from rulechart.model.language.play.events import MomentReached

    rules, turn, found = run.chart.derived(_rules_by_transition), 0, set()
    for event in run.events:
        if type(event) is TurnBegan:
            turn += 1
        elif not isinstance(event, Halted | Ruled | MomentReached):
            found.add((turn, event.transition))
    return [rule for _, rule in {(turn, rules.get(id)) for turn, id in found} if rule]


def _rules_by_transition(chart: Chart) -> dict[str, str]:
    found = {id: rule_at(chart, edge.source) for id, edge in chart.edges.items()}
    return {id: rule.id for id, rule in found.items() if rule is not None}


def _taken(run: Run) -> list[tuple[int, Card]]:
    """Each card that a seat drew, after the number of its event."""
    draws = _kinds(run.chart.game)[0]
    return [(e.seq, (e.seat, e.card)) for e in run.events if type(e) in draws]  # type: ignore[attr-defined]


def _taken_by_rules(run: Run) -> list[tuple[int, Card]]:
    """A seat draws what comes to a zone of its own by chance, or from a zone that nobody sees."""
    from rulechart.model.language.play.events import CardDrawn, CardsMoved

    zones, taken = run.table.kit.zones, []
    for event in run.events:
        if isinstance(event, CardDrawn):
            taken.append((event.seq, (zones[event.to].seat, event.card)))
        elif type(event) is CardsMoved:
            source = zones[event.source]
            cards = () if source.is_open or source.viewer else event.cards
            taken += [(event.seq, (zones[event.to].seat, card)) for card in cards]
    return [each for each in taken if each[1][0]]


def _opening_hands(run: Run, taken: list[tuple[int, Card]]) -> set[Card]:
    """What each seat drew before the first move that it made with a card to its name."""
    first = {seat: seq for seq, (seat, _) in reversed(taken)}
    moved: dict[str, int] = {}
    for event in run.events:
        if type(event) is Decision and event.seq > first.get(event.seat, event.seq):
            moved.setdefault(event.seat, event.seq)
            if len(moved) == len(first):
                break
    return {card for seq, card in taken if seq < moved.get(card[0], seq + 1)}


def outcome_of(run: Run) -> str:
    return UNFINISHED if run.result is None else run.result.winner or DRAW


def payoff_of(seat: str) -> str:
    """The name of the figure."""
    return f"{seat} payoff"


def figures_of(run: Run) -> dict[str, float]:
    """A game with no turns is as long as its decisions. An unfinished one has no payoffs."""
    length = {"turns": run.table.turn} if run.table.turn else {"decisions": run.decisions}
    payoffs = run.result.payoffs if run.result else {}
    return {**length, **run.table.summary(), **{payoff_of(s): n for s, n in payoffs.items()}}


def ending_of(run: Run) -> Ending:
    return outcome_of(run), figures_of(run)


class Pairs(Struct):
    """The same seeds under two rule sets: the seats with both outcomes, and each figure's move."""

    outcomes: Counter[tuple[Seats, str, str]] = field(default_factory=Counter)
    moves: Counter[tuple[str, float]] = field(default_factory=Counter)

    def note(self, seats: Seats, ending: Ending, baseline: Ending) -> None:
        self.outcomes[seats, ending[0], baseline[0]] += 1
        now, before = ending[1], baseline[1]
        # A payoff that was only added up in another order has not moved.
        self.moves.update((k, round(now[k] - before[k], 9)) for k in now if k in before)

    def add(self, other: "Pairs") -> None:
        self.outcomes.update(other.outcomes)
        self.moves.update(other.moves)


@lru_cache(maxsize=16)
def _kinds(game: Game) -> tuple[set[type[Event]], ...]:
    """Most events count for nothing, and are passed over by their type alone."""
    return (
        {kind for kind in game.events if issubclass(kind, Draw)},
        {kind for kind in game.events if kind.plays is not Event.plays},
        {kind for kind in game.events if kind.counted_as is not Event.counted_as},
    )
