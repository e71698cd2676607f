"""A game cut into turns, each with its battle and what came of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from rulechart.diagrams.formats.picture import Line
from rulechart.diagrams.rule_diagrams.edition import Edition, edition_of
from rulechart.events.event import Battle, Draw, Ended, Event, Halted, Ruled, TurnBegan, titled
from rulechart.events.prose import counted
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.table import Gauge, Table
from rulechart.model.language.plan import PACK
from rulechart.model.language.play.events import CardDrawn, VariableSet
from rulechart.replays.record import Record
from rulechart.replays.story import tell

Losses = Counter[tuple[str, str, str]]
"""Cards by owner, the zone that they are lost to, and name."""

Gauges = dict[tuple[str, str], Gauge]


class Moment(Struct, frozen=True):
    """An event as the reader may know it, the cards that it lost, and the gauges either side."""

    event: Event
    turn: int
    lost: Losses
    before: Gauges
    after: Gauges


def moments_of(record: Record, seat: str | None) -> list[Moment]:
    first = record.first_table()
    moments, gone, before = [], _lost(first, seat), _gauges(first)
    for event, table in record.fold():
        if (seen := event if seat is None else event.seen_by(seat)) is not None:
            now, after = _lost(table, seat), _gauges(table)
            moments.append(Moment(seen, table.turn, now - gone, before, after))
            gone, before = now, before if after == before else after
    return moments


def _lost(table: Table, seat: str | None) -> Losses:
    return Counter(
        (owner, zone.name, card)
        for zone in table.zones()
        if zone.lost and (seat is None or zone.shows(seat))
        for owner, card in zip(zone.owners(), zone.cards, strict=False)
    )


def _gauges(table: Table) -> Gauges:
    return {(gauge.seat, gauge.name): gauge for gauge in table.gauges()}


class Turn:
    """Some or all of one turn. In `full`, no line is left out to keep a box short."""

    def __init__(self, chart: Chart, moments: Sequence[Moment], full: bool = False) -> None:
        self.chart, self.moments, self.full = chart, moments, full
        self.number = moments[0].turn
        self.events = [
            each.event for each in moments if not isinstance(each.event, TurnBegan | Ended | Halted)
        ]
        self.battles = [at for at, event in enumerate(self.events) if isinstance(event, Battle)]
        self.call = self._call_to_battle() if self.battles else len(self.events)
        self.lost: Losses = sum((each.lost for each in moments), Counter())

    def story(self) -> str:
        return "\n".join(told(self.events))

    def opening(self, brief: bool) -> list[Line]:
        """What came before the battle. In `brief` that is the cards played, if any were."""
        events = self.events[: self.call]
        if not (self.full or brief) and (edition := edition_of(self.chart)) is not None:
            return self._cut(list(self._by_rule(events, edition)), 14)
        if self.full or not brief:
            return self._cut(told(events), 14)
        played: dict[str, Counter[str]] = {}
        for event in events:
            for deck, card in event.plays():
                played.setdefault(getattr(event, "seat", deck), Counter())[card] += 1
        lines = [f"{titled(seat)} plays {_listed(cards)}." for seat, cards in played.items()]
        lines = lines or told(e for e in events if not isinstance(e, Draw | Ruled))
        return self._cut(lines, 3) + self._cut(told(e for e in events if isinstance(e, Ruled)), 9)

    def _by_rule(self, events: Sequence[Event], edition: Edition) -> Iterator[str]:
        """A paragraph for each rule. What a gauge shows is left to the foot of the box."""
        gauged = {(seat, name.lower()) for seat, name in self.moments[-1].after}

        def is_gauged(event: Event) -> bool:
            if not isinstance(event, VariableSet) or event.card:
                return False
            return (event.seat, event.name.replace("_", " ").lower()) in gauged

        def rule_of(event: Event) -> object:
            edge = self.chart.edges.get(event.transition)
            return edge and edition.rule_at(edge.source)

        for _, run in groupby((e for e in events if e.tell() and not is_gauged(e)), rule_of):
            own = list(run)
            lines = told(_dealt_by_seat(own))
            if len({event.seat for event in own if type(event) is CardDrawn}) > 1:
                yield from lines
            else:
                yield " ".join(line.text for line in self._cut(lines, 14))

    def verdict(self) -> list[Line]:
        return [
            Line(self.events[at].tell().removesuffix("."), "heading") for at in self.battles[:6]
        ]

    def battle(self) -> list[Line]:
        """How the totals came about."""
        events = self.events[self.call : self.battles[-1]]
        return self._cut(told(e for e in events if not isinstance(e, Battle | Draw)), 14)

    def outcome(self) -> list[Line]:
        """What was lost, and the figures that moved."""
        piles: dict[tuple[str, str], Counter[str]] = {}
        for (owner, zone, card), count in self.lost.items():
            piles.setdefault((owner, zone), Counter())[card] = count
        lines = []
        for (owner, zone), cards in piles.items():
            who = f"{titled(owner)} loses" if owner and owner != PACK else "Lost:"
            lines.append(Line(f"{who} {counted(cards.total(), 'card')}", "heading"))
            lines.append(Line(f"{titled(zone)}: {_listed(cards)}.", "small"))
        after = self.events[self.battles[-1] + 1 :] if self.battles else []
        if self.full or not any(zone.lost for zone in self.chart.table(self.chart.seats()).zones()):
            lines += self._cut(told(after), 6)
        else:
            lines += self._cut(told(e for e in after if isinstance(e, Ruled)), 6)
        return lines + list(self._gauges_moved())

    def _gauges_moved(self) -> Iterator[Line]:
        before = self.moments[0].before
        for key, gauge in self.moments[-1].after.items():
            was, now = (each.text or each.value for each in (before.get(key, gauge), gauge))
            if was != now:
                name = f"{titled(gauge.seat)}: {gauge.name}" if gauge.seat else gauge.name
                most = "" if gauge.most is None else f" of {gauge.most}"
                yield Line(f"{name} {was} \N{RIGHTWARDS ARROW} {now}{most}")

    def _call_to_battle(self) -> int:
        """Where the battle begins: with the phase that holds it, or else the one before."""
        first = self.battles[0]
        phases = [(at, self._phase(e)) for at, e in enumerate(self.events[:first]) if e.tell()]
        for phase in (self._phase(self.events[first]), *(phase for _, phase in phases[-1:])):
            if starts := [at for at, each in phases if each == phase]:
                return starts[0]
        return first

    def _phase(self, event: Event) -> list[str]:
        edge = self.chart.edges.get(event.transition)
        return edge.source.split(".")[:2] if edge else []

    def _cut(self, lines: list[str], most: int) -> list[Line]:
        most = 150 if self.full else most
        if len(lines) > most + 1:
            ends = most // 2
            lines = [
                *lines[: most - ends],
                f"({len(lines) - most} lines are left out.)",
                *lines[-ends:],
            ]
        return [Line(line, "small") for line in lines]


def _listed(cards: Counter[str]) -> str:
    """Past what a box can hold, only how many."""
    names = [c if n == 1 else f"{c} \N{MULTIPLICATION SIGN}{n}" for c, n in cards.items()]
    return ", ".join(names) if len(names) <= 40 else counted(cards.total(), "card")


def _dealt_by_seat(events: Iterable[Event]) -> Iterator[Event]:
    """The events, but where a deal goes round the table, with each seat's cards together."""
    for is_deal, run in groupby(events, lambda event: type(event) is CardDrawn):
        hands: dict[str, list[Event]] = {}
        for event in run:
            hands.setdefault(getattr(event, "seat", "") if is_deal else "", []).append(event)
        yield from (event for hand in hands.values() for event in hand)


def told(events: Iterable[Event]) -> list[str]:
    return [line.strip() for line in tell(list(events)) if line.strip()]
