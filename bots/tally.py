"""Counts over many games. They are whole numbers, so they add up alike in any order."""

from collections import Counter
from functools import lru_cache

from msgspec import Struct, field

from rulechart.events.event import Battle, Decision, Draw, Event
from rulechart.model.game import Game
from rulechart.model.run import Run

DRAW, UNFINISHED = "(draw)", "(unfinished)"
"""Outcomes that are no side's win."""

Card = tuple[str, str]


class Tally(Struct):
    """`outcomes` is by number of players and winner. `figures` is by name, players and value.

    `drawn`, `played` and `won` count games: those in which the seat drew a card, played it, or
    drew it and came out ahead. `dealt` and `won_dealt` count only the cards drawn before the seat's
    first move. `seated` counts the games of each seat.
    """

    decisions: int = 0
    battles: int = 0
    outcomes: Counter[tuple[int, str]] = field(default_factory=Counter)
    figures: Counter[tuple[str, int, int]] = field(default_factory=Counter)
    transitions: Counter[str] = field(default_factory=Counter)
    counted: Counter[str] = field(default_factory=Counter)
    seated: Counter[str] = field(default_factory=Counter)
    drawn: Counter[Card] = field(default_factory=Counter)
    played: Counter[Card] = field(default_factory=Counter)
    won: Counter[Card] = field(default_factory=Counter)
    dealt: Counter[Card] = field(default_factory=Counter)
    won_dealt: Counter[Card] = field(default_factory=Counter)

    @property
    def games(self) -> int:
        return self.outcomes.total()

    def note(self, run: Run) -> None:
        draws, plays, counts = _kinds(run.chart.game)
        events, players = run.events, len(run.seats)
        self.decisions += run.decisions
        self.outcomes[players, outcome_of(run)] += 1
        self.figures.update((name, players, value) for name, value in figures_of(run).items())
        self.transitions.update(run.trail)
        self.seated.update(run.seats)
        noted = [event for event in events if type(event) in counts]
        self.battles += sum(isinstance(event, Battle) for event in noted)
        self.counted.update([label for event in noted if (label := event.counted_as())])
        self.played.update({card for e in events if type(e) in plays for card in e.plays()})
        drawn = {(e.seat, e.card) for e in events if type(e) in draws}  # type: ignore[attr-defined]
        self.drawn.update(drawn)
        self.dealt.update(dealt := _opening_hands(run))
        if run.result is not None:
            payoffs = run.result.payoffs
            self.won.update([card for card in drawn if payoffs.get(card[0], 0) > 0])
            self.won_dealt.update([card for card in dealt if payoffs.get(card[0], 0) > 0])

    def add(self, other: "Tally") -> None:
        for name in self.__struct_fields__:
            if isinstance(mine := getattr(self, name), Counter):
                mine.update(getattr(other, name))
            else:
                setattr(self, name, mine + getattr(other, name))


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


def figures_of(run: Run) -> dict[str, int]:
    """A game with no turns is as long as its decisions."""
    length = {"turns": run.table.turn} if run.table.turn else {"decisions": run.decisions}
    return length | run.table.summary()


class Pairs(Struct):
    """The same seeds under two rule sets: both outcomes, and how far each figure moved."""

    outcomes: Counter[tuple[str, str]] = field(default_factory=Counter)
    moves: Counter[tuple[str, int]] = field(default_factory=Counter)

    def note(self, run: Run, baseline: Run) -> None:
        self.outcomes[outcome_of(run), outcome_of(baseline)] += 1
        before = figures_of(baseline)
        self.moves.update((k, v - before[k]) for k, v in figures_of(run).items() if k in before)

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
