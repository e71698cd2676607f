"""How much of the rules a search has seen at work."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from rulechart.checks.walks.audit import Audit
from rulechart.checks.walks.walk import Seats
from rulechart.events.event import Event
from rulechart.model.chart.cards import Card
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import Sometimes
from rulechart.model.runners.run import Run

_SEEN = ("fired", "pairs", "played", "used", "met", "ruled")


class Coverage:
    """What there is to see, and what has been seen. A pair is two transitions in a row."""

    def __init__(self, chart: Chart, seatings: Sequence[Seats]) -> None:
        self.edges = dict(chart.edges)
        self.open = chart.rules.open
        self.claims = [claim for claim in chart.game.claims if isinstance(claim, Sometimes)]
        self.cards = _cards_in_play(chart, seatings)
        self.counts_plays = any(kind.plays is not Event.plays for kind in chart.game.events)
        self.fired: set[str] = set()
        self.pairs: set[tuple[str, str]] = set()
        self.played: set[tuple[str, str]] = set()
        self.used: set[tuple[str, str, str]] = set()
        self.met: set[str] = set()
        self.ruled: set[str] = set()
        self.games = self.finished = self.turns = self.moves = 0

    def note_play(self, trail: Sequence[str], audit: Audit, turns: int, moves: int) -> None:
        self.fired.update(trail)
        self.pairs.update(pairwise(trail))
        self.played |= audit.played
        self.used |= audit.used
        self.turns, self.moves = max(self.turns, turns), max(self.moves, moves)

    def note_position(self, run: Run) -> None:
        for claim in self.claims:
            if claim.id not in self.met and claim.holds(run.table, run.result):
                self.met.add(claim.id)

    def merge(self, other: "Coverage") -> None:
        self.edges |= other.edges
        for name in _SEEN:
            getattr(self, name).update(getattr(other, name))
        self.games += other.games
        self.finished += other.finished
        self.turns, self.moves = max(self.turns, other.turns), max(self.moves, other.moves)

    def size(self) -> int:
        """It grows whenever something new is seen."""
        return sum(len(getattr(self, name)) for name in _SEEN)

    def unfired(self) -> list[str]:
        return [id for id in self.edges if id not in self.fired]

    def unmet(self) -> list[Sometimes]:
        return [claim for claim in self.claims if claim.id not in self.met]

    def unplayed(self) -> list[Card]:
        cards = self.cards if self.counts_plays else []
        return [card for card in cards if (card.deck, card.name) not in self.played]

    def unused(self) -> list[tuple[Card, str]]:
        return [
            (card, ability)
            for card in self.cards
            for ability in card.abilities
            if (card.deck, card.name, ability) not in self.used
        ]

    def clauses_of(self, transitions: Iterable[str]) -> list[str]:
        return list({clause.id: 0 for id in transitions for clause in self.edges[id].cites})

    @property
    def whole(self) -> bool:
        missed = self.unfired() or self.unmet() or self.unplayed() or self.unused()
        return not missed and self.ruled.issuperset(self.open)

    def report(self) -> dict[str, Any]:
        clauses, cited = self.clauses_of(self.edges), self.clauses_of(self.fired)
        abilities = sum(len(card.abilities) for card in self.cards)
        return {
            "transitions": _part(len(self.edges), self.unfired()),
            "clauses": _part(len(clauses), [id for id in clauses if id not in cited]),
            "open_rulings": _part(len(self.open), [k for k in self.open if k not in self.ruled]),
            "cards": _part(len(self.cards) * self.counts_plays, [c.name for c in self.unplayed()]),
            "abilities": _part(abilities, [f"{c.name}: {ability}" for c, ability in self.unused()]),
            "pairs": len(self.pairs),
            "depth": {"turns": self.turns, "moves": self.moves},
            "games": self.games,
            "finished": self.finished,
        }


def _part(total: int, missed: list[str]) -> dict[str, Any]:
    return {"covered": total - len(missed), "total": total, "missed": missed}


def _cards_in_play(chart: Chart, seatings: Sequence[Seats]) -> list[Card]:
    """The cards, less the decks of seats that nobody takes."""
    empty = set(chart.seats_on_offer).difference(*seatings)
    return [card for card in chart.rules.cards if card.count and card.deck not in empty]
