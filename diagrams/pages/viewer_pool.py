"""The things that a page mentions, each written once and named by its number."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from rulechart.diagrams.game_graphs.trouble import Trouble, rivals_at
from rulechart.diagrams.pages.viewer_cards import Worth
from rulechart.diagrams.rule_diagrams.edition import Edition, edition_of
from rulechart.diagrams.rule_diagrams.folding import Nodes, lineage
from rulechart.diagrams.rule_diagrams.ways import END, START, ways_of
from rulechart.events.event import (
    UNKNOWN,
    Ended,
    Event,
    Halted,
    Ruled,
    TurnBegan,
    titled,
)
from rulechart.model.chart.cards import Card
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import Clause
from rulechart.model.chart.outline import Edge
from rulechart.model.chart.table import Gauge, Zone

CardNote = tuple[Worth | None, bool]
"""What a card counts for, and whether it is inferred."""

_NOT_FACTS = ("deck", "name", "count", "was")
_SUITS = {
    "clubs": "\N{BLACK CLUB SUIT}",
    "diamonds": "\N{BLACK DIAMOND SUIT}",
    "hearts": "\N{BLACK HEART SUIT}",
    "spades": "\N{BLACK SPADE SUIT}",
}
_PIPS = {
    (rank + suit[0].upper(), suit): (rank.replace("T", "10"), sign)
    for rank in "23456789TJQKA"
    for suit, sign in _SUITS.items()
}


class Pool:
    """A thing enters only when it is shown, so the pool of a seat's page holds no secret."""

    def __init__(self) -> None:
        self.things: list[Any] = []
        self._numbers: dict[bytes, int] = {}

    def add(self, thing: object) -> int:
        number = self._numbers.setdefault(msgspec.json.encode(thing), len(self.things))
        if number == len(self.things):
            self.things.append(thing)
        return number


class Pieces:
    """Puts the cards, zones, gauges and rules of one chart into a pool."""

    def __init__(self, chart: Chart, pool: Pool) -> None:
        self.chart = chart
        self.pool = pool
        self._edition = edition_of(chart)
        self._by_deck = {(card.deck, card.name): card for card in chart.rules.cards}
        copies = Counter(card.name for card in chart.rules.cards)
        self._by_name = {card.name: card for card in chart.rules.cards if copies[card.name] == 1}
        self.are_small = bool(chart.rules.cards) and all(map(_pips, chart.rules.cards))
        self._cards: dict[tuple[str, str, CardNote], int] = {}
        self._causes: dict[tuple[str, ...], int] = {}

    def zone(self, zone: Zone, seat: str | None, notes: Sequence[CardNote]) -> list[int]:
        """The zone itself, and then each of its cards, as the seat knows them."""
        place = {
            "name": titled(zone.name),
            "seat": zone.seat,
            "seenBy": zone.seen_by,
            "stacked": zone.stacked,
            "note": zone.note,
            "ordered": zone.ordered,
            "unseen": seat is not None and not zone.shows(seat),
            "small": self.are_small,
        }
        return [self.pool.add(place), *map(self._card, zone.owners(), zone.cards, notes)]

    def gauge(self, gauge: Gauge) -> int:
        return self.pool.add(msgspec.structs.asdict(gauge))

    def _card(self, owner: str, name: str, note: CardNote) -> int:
        if (owner, name, note) not in self._cards:
            card = self._by_deck.get((owner, name)) or self._by_name.get(name)
            facts = [
                (column.replace("_", " "), cell.replace("_", " "))
                for column, cell in (card.cells() if card else {}).items()
                if cell and column not in _NOT_FACTS
            ]
            face = {"faceDown": True} if name == UNKNOWN else {"name": str(name), "facts": facts}
            pips = {"pips": _pips(card)} if card and self.are_small else {}
            more = {
                key: value for key, value in zip(("worth", "inferred"), note, strict=True) if value
            }
            self._cards[owner, name, note] = self.pool.add({"owner": owner, **face, **pips, **more})
        return self._cards[owner, name, note]

    def cause(self, event: Event, seat: str | None) -> int | None:
        """The state in which an event happened, and its rules; None if it does not say."""
        if self._edition is not None:
            return self._rule_behind(event, seat, self._edition)
        edges, nodes = self.chart.edges, self.chart.nodes
        if isinstance(event, Halted):
            at_fault = [edges[id] for id in event.competing if id in edges]
            if event.reason == "gap" and event.state in nodes:
                at_fault = list(nodes[event.state].edges)
            return self.state(event.state, at_fault)
        edge = edges.get(event.transition)
        if edge is None:
            return None
        # An end or a ruling may only name the last transition taken, and that can be a secret.
        if isinstance(event, Ended):
            return self.state(edge.leaf, [] if edge.on else [edge])
        if isinstance(event, Ruled):
            return self.state(edge.source, [edge]) if event.ruling in edge.under else None
        return self.state(edge.source, [edge])

    def _rule_behind(self, event: Event, seat: str | None, edition: Edition) -> int | None:
        """In a rulebook's game, an event belongs to the rule in which it happened."""
        if isinstance(event, Halted):
            return (
                None if seat else self._in_box(edition, event.state, rivals_at(self.chart, event))
            )
        edge = self.chart.edges.get(event.transition)
        if isinstance(event, Ended):
            ends = {link.head for link in self.chart.derived(ways_of).links}
            end = next((e for e in (END + (event.winner or "none"), END) if e in ends), "")
            rule = None if seat or edge is None or edge.on else edition.rule_at(edge.source)
            rules = [self._rule("", "", [rule])] if rule else []
            return self.pool.add({"state": end, "where": ["The end"], "rules": rules})
        if edge is None or isinstance(event, Ruled):
            return None
        return self._in_box(edition, edge.leaf if isinstance(event, TurnBegan) else edge.source)

    def start(self) -> int:
        if self._edition is None:
            return self.state(self.chart.start)
        return self.pool.add({"state": START, "where": ["The start"], "rules": []})

    def trouble(self, trouble: Trouble, state: str) -> dict[str, object]:
        """A rulebook's boxes are its rules, so each of those in question is lit."""
        ids = [each.id for each in trouble.clauses] if self._edition else []
        rule = self._edition and self._edition.rule_at(state)
        ids = ids or [rule.id if rule else state]
        names = (
            self._edition.titles(ids[0]) or self._edition.phases_at(state)
            if self._edition
            else state_names(self.chart.nodes, state)
        )
        return {
            "heading": trouble.heading,
            "details": trouble.details,
            "rule": self._rule("", "", trouble.clauses),
            "sides": trouble.sides,
            "states": ids,
            "where": names,
        }

    def _in_box(self, edition: Edition, state: str, clauses: Iterable[Clause] = ()) -> int:
        cited = list(dict.fromkeys(clauses)) or list(filter(None, [edition.rule_at(state)]))
        if (key := (state, *(clause.id for clause in cited))) not in self._causes:
            id = cited[0].id if cited else ""
            rules = [self._rule("", "", cited)] if cited else []
            is_drawn = id in self.chart.derived(ways_of).spots
            where = edition.titles(id) or edition.phases_at(state)
            self._causes[key] = self.pool.add(
                {"state": id * is_drawn, "where": where, "rules": rules}
            )
        return self._causes[key]

    def state(self, path: str, by: Iterable[Edge] = ()) -> int:
        if self._edition is not None:
            return self._in_box(self._edition, path)
        edges = list(by)
        key = (path, *(edge.id for edge in edges))
        if key not in self._causes:
            rules = [self._rule(edge.id, edge.says, edge.cites) for edge in edges]
            where = state_names(self.chart.nodes, path)
            self._causes[key] = self.pool.add({"state": path, "where": where, "rules": rules})
        return self._causes[key]

    def _rule(self, id: str, says: str, cites: Iterable[Clause]) -> dict[str, object]:
        words = self.chart.rules.words
        clauses = [{"id": c.id, "text": words(c), "section": c.section} for c in cites]
        return {"id": id, "says": says, "clauses": list(map(self.pool.add, clauses))}


def _pips(card: Card) -> tuple[str, str] | None:
    """The rank and the suit's sign, for a card of the standard pack."""
    return _PIPS.get((card.name, getattr(card, "suit", "")))


def state_names(nodes: Nodes, path: str) -> list[str]:
    """A state in plain words, after the states around it."""
    return [nodes[each].state.says for each in lineage(path) if each in nodes]
