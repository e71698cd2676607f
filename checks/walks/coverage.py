"""How much of the rules a search has seen at work."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from rulechart.bots.plays import cards_at_hand, tells_plays
from rulechart.checks.sensing.listening import Listener, laid_cards
from rulechart.checks.walks.audit import Audit
from rulechart.checks.walks.pairs_met import PairsMet
from rulechart.checks.walks.walk import Seats
from rulechart.model.chart.cards import Card
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import Sometimes
from rulechart.model.chart.rule_states import rule_at, rule_begun
from rulechart.model.chart.vocabulary import Choice
from rulechart.model.runners.run import Run

_SEEN = ("fired", "chains", "played", "used", "met", "ruled")


class Coverage:
    """What there is to see, and what has been seen. A chain is two transitions in a row.

    What is idle is left out, and minor transitions are not counted. Nor is a card, where no event
    tells of plays, until a move has played it or it is in `bans`: with the rules that barred it,
    or with none if it was only on offer.
    """

    def __init__(self, chart: Chart, seatings: Sequence[Seats], listener: Listener) -> None:
        self.pairs = PairsMet(listener)
        self._optional = listener.study.under
        idle = listener.idle_rules
        self.edges = {
            id: replace(edge, cites=tuple(each for each in edge.cites if each.id not in idle))
            for id, edge in chart.edges.items()
            if edge.on not in listener.idle_verbs
            and not ((rule := rule_at(chart, edge.source)) and rule.id in idle)
        }
        begun = {id: rule_begun(chart, edge) for id, edge in self.edges.items()}
        self._rules = {id: rule.id for id, rule in begun.items() if rule is not None}
        self.open = chart.rules.open
        self.claims = [claim for claim in chart.game.claims if isinstance(claim, Sometimes)]
        self.cards = cards_in_play(chart, seatings)
        self.is_rulebook = chart.game.plan is not None
        self._tells_plays = tells_plays(chart)
        self.counts_plays = self._tells_plays or self.is_rulebook
        self.bans: dict[tuple[str, str], set[str]] = {}
        self.fired: set[str] = set()
        self.chains: set[tuple[str, str]] = set()
        self.played: set[tuple[str, str]] = set()
        self.used: set[tuple[str, str, str]] = set()
        self.met: set[str] = set()
        self.ruled: set[str] = set()
        self.games = self.finished = self.turns = self.moves = 0

    def note_play(self, trail: Sequence[str], audit: Audit, turns: int, moves: int) -> None:
        self.fired.update(trail)
        self.chains.update(pairwise(trail))
        self.played |= audit.played
        self.used |= audit.used
        self.turns, self.moves = max(self.turns, turns), max(self.moves, moves)

    def note_position(self, run: Run) -> None:
        for claim in self.claims:
            if claim.id not in self.met and claim.holds(run.table, run.result):
                self.met.add(claim.id)

    def note_cards(self, run: Run) -> None:
        """Learn which of the cards at hand a rulebook's moves could play."""
        for card, move in cards_at_hand(run):
            if card not in self.played:
                asks, prompt = run.chart.nodes[run.state].state.asks, run.prompt
                assert isinstance(asks, Choice) and asks.refuse and prompt
                if move in prompt.options:
                    self.bans.setdefault(card, set())
                elif (refusal := asks.refuse(run.table, move)) is not None:
                    self.bans.setdefault(card, set()).add(refusal.clause.id)

    def merge(self, other: "Coverage") -> None:
        self.edges |= other.edges
        self.bans |= other.bans
        self._rules |= other._rules
        self.pairs.met |= other.pairs.met
        for name in _SEEN:
            getattr(self, name).update(getattr(other, name))
        self.games += other.games
        self.finished += other.finished
        self.turns, self.moves = max(self.turns, other.turns), max(self.moves, other.moves)

    def size(self) -> int:
        """It grows whenever something new is seen."""
        return sum(len(getattr(self, name)) for name in _SEEN)

    def counted(self) -> list[str]:
        """A rule counts once, however many `when`s it has. One that a ruling's option brings does
        not: it answers a case that other rulings may rule out."""
        first = {rule: id for id, rule in reversed(self._rules.items())}
        rules = {id for rule, id in first.items() if rule not in self._optional}
        return [
            id
            for id, edge in self.edges.items()
            if not edge.minor and (id in rules or id not in self._rules)
        ]

    def unfired(self) -> list[str]:
        begun = {rule for id, rule in self._rules.items() if id in self.fired}
        ids = (id for id in self.counted() if id not in self.fired)
        return [id for id in ids if self._rules.get(id) not in begun]

    def unmet(self) -> list[Sometimes]:
        return [claim for claim in self.claims if claim.id not in self.met]

    def playable(self) -> list[Card]:
        if self.is_rulebook and not self._tells_plays:
            in_reach = self.played | self.bans.keys()
            return [card for card in self.cards if (card.deck, card.name) in in_reach]
        return self.cards if self.counts_plays else []

    def unplayed(self) -> list[Card]:
        return [card for card in self.playable() if (card.deck, card.name) not in self.played]

    def unused(self) -> list[tuple[Card, str]]:
        return [
            (card, ability)
            for card in self.cards
            for ability in card.abilities
            if (card.deck, card.name, ability) not in self.used
        ]

    def wanting(self) -> list[tuple[str, str]]:
        """The cards that have yet to be played, or to use an ability."""
        cards = [*self.unplayed(), *(card for card, _ in self.unused())]
        return [(card.deck, card.name) for card in cards]

    def clauses_of(self, transitions: Iterable[str]) -> list[str]:
        edges = filter(None, map(self.edges.get, transitions))
        return list({c.id: 0 for edge in edges for c in edge.cites if c.id not in self._optional})

    @property
    def whole(self) -> bool:
        missed = self.unfired() or self.unmet() or self.unplayed() or self.unused()
        return not missed and self.ruled.issuperset(self.open)

    def report(self) -> dict[str, Any]:
        clauses, cited = self.clauses_of(self.edges), self.clauses_of(self.fired)
        abilities = sum(len(card.abilities) for card in self.cards)
        return {
            "transitions": _part(len(self.counted()), self.unfired()),
            "clauses": _part(len(clauses), [id for id in clauses if id not in cited]),
            "open_rulings": _part(len(self.open), [k for k in self.open if k not in self.ruled]),
            "cards": _part(len(self.playable()), [c.name for c in self.unplayed()]),
            "abilities": _part(abilities, [f"{c.name}: {ability}" for c, ability in self.unused()]),
            "pairs": len(self.chains),
            "depth": {"turns": self.turns, "moves": self.moves},
            "games": self.games,
            "finished": self.finished,
        }


def _part(total: int, missed: list[str]) -> dict[str, Any]:
    return {"covered": total - len(missed), "total": total, "missed": missed}


def cards_in_play(chart: Chart, seatings: Sequence[Seats]) -> list[Card]:
    """The cards, less the decks of seats that nobody takes, and any that a rulebook leaves out."""
    empty, kit = set(chart.seats_on_offer).difference(*seatings), chart.kit
    cards = [card for card in chart.rules.cards if card.count and card.deck not in empty]
    if chart.game.plan is None:
        return cards
    laid = {(kit.decks[card], kit.names[card]) for card in laid_cards(kit)}
    return [card for card in cards if (card.deck, card.name) in laid]
