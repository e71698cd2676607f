"""Counts over many games. They are whole numbers, so they add up alike in any order."""

from collections import Counter
from functools import lru_cache

from msgspec import Struct, field

from rulechart.events.event import Battle, Decision, Draw, Ended, Event
from rulechart.model.chart.game import Game
from rulechart.model.runners.run import Run

DRAW, UNFINISHED = "(draw)", "(unfinished)"
"""Outcomes that are no side's win."""

Card = tuple[str, str]
Seats = tuple[str, ...]


class Tally(Struct):
    """`outcomes` is by seating and winner. `figures` is by name, number of players and value.

    `drawn`, `played` and `won` count games: those in which the seat drew a card, played it, or
    drew it and was paid as the winner, who is part of the key. `dealt` and `won_dealt` count only
    the cards drawn before the seat's first move. `paid_alike` is by winner and payoff, for the
    games in which every seat got the same. `staked` counts games that paid more than a bare result.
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

    @property
    def games(self) -> int:
        return self.outcomes.total()

    def note(self, run: Run) -> None:
        draws, plays, counts = _kinds(run.chart.game)
        events, players = run.events, len(run.seats)
        self.decisions += run.decisions
        self.outcomes[run.seats, outcome_of(run)] += 1
        self.figures.update((name, players, value) for name, value in figures_of(run).items())
        self.transitions.update(run.trail)
        noted = [event for event in events if type(event) in counts]
        self.battles += sum(isinstance(event, Battle) for event in noted)
        self.counted.update([label for event in noted if (label := event.counted_as())])
        self.played.update({card for e in events if type(e) in plays for card in e.plays()})
        drawn = {(e.seat, e.card) for e in events if type(e) in draws}  # type: ignore[attr-defined]
        self.drawn.update(drawn)
        self.dealt.update(dealt := _opening_hands(run))
        if (result := run.result) is None:
            return
        self.staked += not _is_bare(result)
        if winner := result.winner:
            best = max(result.payoffs.values())
            if best == min(result.payoffs.values()):
                self.paid_alike[winner, best] += 1
            paid_most = [seat for seat, payoff in result.payoffs.items() if payoff == best]
            seats = [winner] if winner in run.seats else paid_most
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


def _opening_hands(run: Run) -> set[Card]:
    dealt: set[Card] = set()
    holding, moved = set[str](), set[str]()
    for event in run.events:
        if isinstance(event, Draw) and event.seat not in moved:
            dealt.add((event.seat, event.card))
            holding.add(event.seat)
        elif type(event) is Decision and event.seat in holding:
            moved.add(event.seat)
            if len(moved) == len(run.seats):
                break
    return dealt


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


class Pairs(Struct):
    """The same seeds under two rule sets: the seats with both outcomes, and each figure's move."""

    outcomes: Counter[tuple[Seats, str, str]] = field(default_factory=Counter)
    moves: Counter[tuple[str, float]] = field(default_factory=Counter)

    def note(self, run: Run, baseline: Run) -> None:
        self.outcomes[run.seats, outcome_of(run), outcome_of(baseline)] += 1
        now, before = figures_of(run), figures_of(baseline)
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
