"""The things that a page mentions, each written once and named by its number."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import msgspec

from rulechart.events.event import UNKNOWN, Ended, Event, Halted, Overruled, Ruled, titled
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.outline import Edge, parent_of
from rulechart.model.chart.table import Gauge, Zone

_NOT_FACTS = ("deck", "name", "count")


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
        self._by_deck = {(card.deck, card.name): card for card in chart.rules.cards}
        copies = Counter(card.name for card in chart.rules.cards)
        self._by_name = {card.name: card for card in chart.rules.cards if copies[card.name] == 1}
        self._cards: dict[tuple[str, str], int] = {}
        self._causes: dict[tuple[str, ...], int] = {}

    def zone(self, zone: Zone) -> list[int]:
        """The zone itself, and then each of its cards."""
        place = {
            "name": titled(zone.name),
            "seat": zone.seat,
            "seenBy": zone.seen_by,
            "stacked": zone.stacked,
            "note": zone.note,
        }
        return [self.pool.add(place), *map(self._card, zone.owners(), zone.cards)]

    def gauge(self, gauge: Gauge) -> int:
        return self.pool.add(msgspec.structs.asdict(gauge))

    def _card(self, owner: str, name: str) -> int:
        if (owner, name) not in self._cards:
            card = self._by_deck.get((owner, name)) or self._by_name.get(name)
            facts = [
                (column.replace("_", " "), cell)
                for column, cell in (card.cells() if card else {}).items()
                if cell and column not in _NOT_FACTS
            ]
            face = {"faceDown": True} if name == UNKNOWN else {"name": str(name), "facts": facts}
            self._cards[owner, name] = self.pool.add({"owner": owner, **face})
        return self._cards[owner, name]

    def cause(self, event: Event) -> int | None:
        """Where an event leaves the chart, and the rules that made it; None if it does not say."""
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
        if isinstance(event, Ended) and edge.on:
            return self.state(edge.leaf)
        if isinstance(event, Ruled):
            return self.state(edge.source, [edge]) if event.ruling in edge.under else None
        return self.state(edge.source if isinstance(event, Overruled) else edge.leaf, [edge])

    def state(self, path: str, by: Iterable[Edge] = ()) -> int:
        edges = list(by)
        key = (path, *(edge.id for edge in edges))
        if key not in self._causes:
            rules = [self._rule(edge) for edge in edges]
            where = state_names(self.chart, path)
            self._causes[key] = self.pool.add({"state": path, "where": where, "rules": rules})
        return self._causes[key]

    def _rule(self, edge: Edge) -> dict[str, object]:
        words = self.chart.rules.words
        clauses = [{"id": c.id, "text": words(c), "section": c.section} for c in edge.cites]
        return {"id": edge.id, "says": edge.says, "clauses": list(map(self.pool.add, clauses))}


def state_names(chart: Chart, path: str) -> list[str]:
    """A state in plain words, after the states around it."""
    if not path:
        return []
    own = [chart.nodes[path].state.says] if path in chart.nodes else []
    return state_names(chart, parent_of(path)) + own
