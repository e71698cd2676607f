"""The table of a game that has a rulebook: its zones, its variables, and who knows what."""

from bisect import insort
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, Self

import msgspec

from rulechart.events import limits
from rulechart.model.chart.table import Gauge, Random, Table, Zone
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.functions import without
from rulechart.model.language.play.positions import seal_of, vouch_for
from rulechart.model.language.play.sampling import redeal
from rulechart.model.language.play.showing import gauges_of, zones_of
from rulechart.model.language.play.stops import gap

_ENCODER = msgspec.msgpack.Encoder(order="deterministic")
_PLAYED = ("seats", "piles", "values", "loads", "played_by", "marks", "known", "veiled", "picks")
PLACE = ("live", "calls", "waiting", "later", "raised", "sealed", "clash")


class Spot(msgspec.Struct, frozen=True):
    """One zone on the table. `viewer` is the seat that sees a private one."""

    name: str
    seat: str
    is_open: bool
    viewer: str
    ordered: bool

    def shows(self, seat: str) -> bool:
        return self.is_open or seat == self.viewer


class Tabletop(Table, kw_only=True):
    """A seat's zone or variable has a key such as `north.hand`.

    The fields down to `mixed` are what events change. Those from `next` on are where the rules
    have got to, such as a loop's count: like the chart's state, they are not in the log.
    """

    seats: tuple[str, ...]
    piles: dict[str, list[str]]
    values: dict[str, Any]
    owners: dict[str, str] = {}
    loads: dict[str, tuple[str, ...]] = {}
    """The cards attached to a card. They are in its zone, but not in its pile."""
    played_by: dict[str, str] = {}
    marks: dict[str, dict[str, Any]] = {}
    """Each card's variables, where they have changed."""
    known: dict[str, tuple[str, ...]] = {}
    """For a card: the seats that know where it is, though they cannot see there."""
    veiled: dict[str, tuple[str, ...]] = {}
    """For a variable that holds a card: the seats that were not told which."""
    mixed: frozenset[tuple[str, str]] = frozenset()
    """Pairs of zones, neither open, between which cards have gone."""

    next: int = 0
    live: tuple[Any, ...] = ()
    calls: tuple[Any, ...] = ()
    waiting: tuple[Any, ...] = ()
    later: tuple[Any, ...] = ()
    raised: tuple[Any, ...] = ()
    sealed: tuple[Any, ...] = ()
    clash: tuple[Any, ...] = ()

    seal: int = 0
    """In a saved position that is in the middle of a rule: shows that it is as it was saved."""
    work: int = limits.WORK
    offer: Any = None
    trial: Any = None
    asking: tuple[Any, ...] = ()

    def __post_init__(self) -> None:
        """A table that is made with its kit is a stated position, which may be anything."""
        if self.kit is not None:
            vouch_for(self, PLACE)

    def copy(self) -> Self:
        other: Self = copy(self)
        other.piles = {key: pile.copy() for key, pile in self.piles.items()}
        other.values, other.loads = self.values.copy(), self.loads.copy()
        other.played_by, other.marks = self.played_by.copy(), self.marks.copy()
        other.known, other.veiled, other.offer = self.known.copy(), self.veiled.copy(), None
        return other

    def key(self) -> bytes:
        return _ENCODER.encode([getattr(self, name) for name in _PLAYED])

    def place(self) -> bytes:
        turn = self.turn * self.kit.plan.reads_turn
        return _ENCODER.encode([turn, *(getattr(self, name) for name in PLACE)])

    def saved(self) -> dict[str, Any]:
        fields = {
            name: getattr(self, name) for name in ("turn", *_PLAYED, "owners", "next", *PLACE)
        }
        fields |= {"mixed": sorted(self.mixed), "seal": seal_of(self, PLACE)}
        kept = {k: v for k, v in fields.items() if v or k in ("piles", "values")}
        saved: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(kept))
        return saved

    # Finding and moving cards

    def find(self, card: str, likely: str | None = None) -> str:
        """The key of the zone that a card is in."""
        if likely in self.piles and card in self.piles[likely]:
            return likely
        return self.where(card) or gap("a card is needed that is in no zone")

    def where(self, card: str) -> str:
        """Empty for a card that is out of the game."""
        self.work -= len(self.kit.cards) // 4 + len(self.loads)
        hosts = {each: host for host, load in self.loads.items() for each in load}
        while card in hosts:
            card = hosts[card]
        return next((key for key, pile in self.piles.items() if card in pile), "")

    def carrier(self, card: str) -> str | None:
        self.work -= len(self.loads)
        return next((host for host, load in self.loads.items() if card in load), None)

    def with_loads(self, cards: Sequence[str]) -> list[str]:
        found = list(cards)
        for card in found:
            found += self.loads.get(card, ())
        return found

    def copy_in(self, zone: str, name: str) -> str:
        return next(card for card in self.piles[zone] if name_of(card) == name)

    def shift(self, cards: Sequence[str], source: str, to: str, seat: str, onto: str = "") -> None:
        """Attached cards go along, and come loose unless the zone is ordered."""
        kit, pile, target = self.kit, self.piles[source], self.piles[to]
        origin, goal = kit.zones[source], kit.zones[to]
        if not (goal.is_open or origin.is_open) and (source, to) not in self.mixed:
            self.mixed |= {(source, to)}
        if self.known or not goal.is_open and (origin.is_open or origin.viewer):  # noqa: RUF021
            self._follow(self.with_loads(cards), source, to)
        if self.loads or self.marks or onto:
            cards = self._lift(cards, source, to, onto)
        elif len(cards) > 1 and pile == [*cards]:
            pile.clear()
        else:
            for card in cards:
                pile.remove(card)
        if onto:
            self.loads[onto] = (*self.loads.get(onto, ()), *cards)
        elif goal.ordered:
            target += cards
        elif len(cards) == 1:
            insort(target, cards[0], key=kit.rank)
        else:
            target += cards
            target.sort(key=kit.rank)
        if seat and kit.tracks_players and not goal.seat:
            for card in cards:
                self.played_by[card] = seat
        elif self.played_by:
            for card in cards:
                self.played_by.pop(card, None)

    def _lift(self, cards: Sequence[str], source: str, to: str, onto: str) -> Sequence[str]:
        for card in cards:
            host = next((each for each, load in self.loads.items() if card in load), None)
            if host is None:
                self.piles[source].remove(card)
            elif load := tuple(each for each in self.loads[host] if each != card):
                self.loads[host] = load
            else:
                del self.loads[host]
        moving = self.with_loads(cards)
        for card in moving if source != to else ():
            self.marks.pop(card, None)
        if onto or self.kit.zones[to].ordered:
            return cards
        for card in moving:
            self.loads.pop(card, None)
        return moving

    # What the seats know

    def sees(self, seat: str, card: str) -> bool:
        return seat in self.known.get(card, ()) or self.kit.zones[self.find(card)].shows(seat)

    def watched(self, seat: str, cards: Sequence[str], source: str, to: str) -> list[str]:
        """Those of the cards that the seat would see go from one zone to another."""
        if self.kit.zones[source].shows(seat) or self.kit.zones[to].shows(seat):
            return list(cards)
        can_follow = self._can_follow(cards, source)
        return [card for card in cards if can_follow and seat in self.known.get(card, ())]

    def _can_follow(self, cards: Sequence[str], source: str) -> bool:
        return self.kit.zones[source].ordered or {*self.piles[source]} <= {*cards}

    def learn(self, card: str, seat: str, *, knows: bool = True) -> None:
        others = {*self.known.pop(card, ())} - {seat}
        if seats := tuple(s for s in self.seats if s in others or (s == seat and knows)):
            self.known[card] = seats

    def _follow(self, cards: Sequence[str], source: str, to: str) -> None:
        origin, goal = self.kit.zones[source], self.kit.zones[to]
        if goal.is_open and self.kit.is_plain:
            for card in cards:
                self.known.pop(card, None)
            return
        staying = [c for c in self.piles[source] if c in self.known and c not in cards]
        for seat in self.seats:
            watched = self.watched(seat, cards, source, to)
            if not origin.shows(seat) and not self._can_follow(cards, source):
                # Any card that left unseen may be one that it knew; one that it saw leave may be
                # the copy that it knew.
                left = [name_of(c) for c in watched if seat not in self.known.get(c, ())]
                for card in (each for each in staying if seat in self.known.get(each, ())):
                    if not watched or name_of(card) in left:
                        self.learn(card, seat, knows=False)
                        left = without(left, [name_of(card)])
            for card in cards:
                self.learn(card, seat, knows=card in watched and not goal.shows(seat))

    def redeal(self, seat: str, random: Random) -> None:
        redeal(self, seat, random, PLACE)

    def zones(self) -> Iterator[Zone]:
        return zones_of(self)

    def gauges(self) -> Iterator[Gauge]:
        return gauges_of(self)

    def is_public(self, card: str) -> bool:
        key, known = self.where(card), self.known.get(card, ())
        return not key or all(s in known or self.kit.zones[key].shows(s) for s in self.seats)
