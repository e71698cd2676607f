"""The table of a game that has a rulebook: its zones, its variables, and who knows what."""

from bisect import insort
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, Self

import msgspec
from msgspec.structs import asdict

from rulechart.events import limits
from rulechart.model.chart.table import Gauge, Random, Table, Zone
from rulechart.model.language.play.positions import seal_of, vouch_for
from rulechart.model.language.play.sampling import redeal
from rulechart.model.language.play.showing import gauges_of, summary_of, zones_of
from rulechart.model.language.play.stops import gap
from rulechart.model.language.play.zones import Way

_ENCODER = msgspec.msgpack.Encoder(order="deterministic")
_PLAYED = ("seats", "piles", "values", "loads", "played_by", "marks", "known", "veiled", "picks")
PLACE = ("live", "calls", "waiting", "later", "raised", "sealed", "clash")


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

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (type(self), asdict(self))

    def begin_at(self, point: int) -> None:
        """With no rule under way."""
        self.next, self.work, self.offer = point, limits.WORK, None
        for name in PLACE:
            setattr(self, name, ())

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
        kit = self.kit
        self.work -= kit.cost_of_finding
        key: str = kit.last_seen.get(card, "")
        if card in self.piles.get(key, ()):
            return key
        if (host := self._host(card)) is not None:
            self.work -= len(self.loads)
            while (outer := self._host(host)) is not None:
                host = outer
            return self.where(host)
        for key, pile in self.piles.items():
            if card in pile:
                kit.last_seen[card] = key
                return key
        return ""

    def carrier(self, card: str) -> str | None:
        self.work -= len(self.loads)
        return self._host(card)

    def _host(self, card: str) -> str | None:
        for host, load in self.loads.items():
            if card in load:
                return host
        return None

    def with_loads(self, cards: Sequence[str]) -> list[str]:
        found = list(cards)
        for card in found:
            found += self.loads.get(card, ())
        return found

    def copy_in(self, zone: str, name: str) -> str:
        pile = self.piles[zone]
        copies: tuple[str, ...] = self.kit.copies_of[name]
        if len(copies) < 10 and not self.kit.zones[zone].ordered:
            for card in copies:
                if card in pile:
                    return card
        for card in filter({*copies}.__contains__, pile):
            return card
        raise LookupError(f"{name} is not in {zone}")

    def shift(self, cards: Sequence[str], source: str, to: str, seat: str, onto: str = "") -> None:
        """Attached cards go along, and come loose unless the zone is ordered."""
        kit, pile, target, loads = self.kit, self.piles[source], self.piles[to], self.loads
        way: Way = kit.ways[self.seats, source, to]
        if way.is_unseen and (source, to) not in self.mixed:
            self.mixed |= {(source, to)}
        is_laden = loads and not loads.keys().isdisjoint(cards)
        moving = self.with_loads(cards) if is_laden else cards
        if way.witnesses or (self.known and self._is_followed(moving, pile, way)):
            self._follow(moving, pile, way)
        for card in cards:
            if loads and card not in pile:
                self._detach(card)
            else:
                pile.remove(card)
        if is_laden:
            moving = self.with_loads(cards)
            if not (onto or way.goal.ordered):
                cards = moving
                for card in moving:
                    loads.pop(card, None)
        if self.marks and source != to:
            for card in moving:
                self.marks.pop(card, None)
        if onto:
            loads[onto] = (*loads.get(onto, ()), *cards)
        elif way.goal.ordered:
            target += cards
        elif len(cards) == 1:
            insort(target, cards[0], key=kit.rank)
        else:
            target += cards
            target.sort(key=kit.rank)
        for card in cards:
            kit.last_seen[card] = to
        if seat and kit.tracks_players and not way.goal.seat:
            for card in cards:
                self.played_by[card] = seat
        elif self.played_by:
            for card in cards:
                self.played_by.pop(card, None)

    def _detach(self, card: str) -> None:
        if (host := self._host(card)) is None:
            raise ValueError(f"{card} is not there")
        if load := tuple(each for each in self.loads[host] if each != card):
            self.loads[host] = load
        else:
            del self.loads[host]

    # What the seats know

    def sees(self, seat: str, card: str) -> bool:
        return seat in self.known.get(card, ()) or self.kit.zones[self.find(card)].shows(seat)

    def watched(self, seat: str, cards: Sequence[str], source: str, to: str) -> list[str]:
        """Those of the cards that the seat would see go from one zone to another."""
        way: Way = self.kit.ways[self.seats, source, to]
        if seat not in way.blind:
            return list(cards)
        if not (self.known and way.lets_follow(cards, self.piles[source])):
            return []
        return [card for card in cards if seat in self.known.get(card, ())]

    def learn(self, card: str, seat: str, *, knows: bool = True) -> None:
        old = self.known.get(card, ())
        self._set_known(card, tuple(s for s in self.seats if (knows if s == seat else s in old)))

    def glimpse(self, cards: Sequence[str], zone: str, seat: str) -> None:
        """A seat is shown cards where they lie. Any of them may be a copy that it knew."""
        if not self.kit.zones[zone].ordered:
            self._forget_copies(seat, cards, self.piles[zone])
        for card in cards:
            self.learn(card, seat)

    def _forget_copies(self, seat: str, cards: Sequence[str], pile: list[str]) -> None:
        """For each of the cards that is new to the seat, it loses track of one other copy."""
        kit, known = self.kit, self.known
        owed: dict[str, int] = {}
        for card in kit.twins.intersection(cards):
            if seat not in known.get(card, ()):
                owed[kit.names[card]] = owed.get(kit.names[card], 0) + 1
        others = {*pile}.difference(cards) if owed else ()
        for name, count in owed.items():
            copies = kit.copies_of[name]
            for twin in [c for c in copies if c in others and seat in known.get(c, ())][:count]:
                self.learn(twin, seat, knows=False)

    def _is_followed(self, cards: Sequence[str], pile: list[str], way: Way) -> bool:
        known = self.known.keys()
        return not known.isdisjoint(cards) or not (way.origin.is_open or known.isdisjoint(pile))

    def _follow(self, cards: Sequence[str], pile: list[str], way: Way) -> None:
        known = self.known
        can_follow = not (way.blind or way.shown) or way.lets_follow(cards, pile)
        if not can_follow:
            # Any card that left unseen may be one that a seat knew.
            for seats in {*map(known.get, pile)} if way.blind else ():
                if seats and not way.blind.isdisjoint(seats):
                    kept = tuple(seat for seat in seats if seat not in way.blind)
                    for card in [each for each in pile if known.get(each) == seats]:
                        self._set_known(card, kept)
            # One that it saw leave may be the copy that it knew.
            for seat in way.shown:
                self._forget_copies(seat, cards, pile)
        for card in cards:
            seats = way.witnesses
            if can_follow and way.blind and card in known and not way.forgets:
                knowing = {*seats, *way.blind.intersection(known[card])}
                seats = tuple(seat for seat in self.seats if seat in knowing)
            if seats or card in known:
                self._set_known(card, seats)

    def _set_known(self, card: str, seats: tuple[str, ...]) -> None:
        if seats:
            self.known[card] = seats
        else:
            self.known.pop(card, None)

    def redeal(self, seat: str, random: Random) -> None:
        redeal(self, seat, random, PLACE)

    def zones(self) -> Iterator[Zone]:
        return zones_of(self)

    def gauges(self) -> Iterator[Gauge]:
        return gauges_of(self)

    def summary(self) -> dict[str, int]:
        return summary_of(self)

    def is_public(self, card: str) -> bool:
        key, known = self.where(card), self.known.get(card, ())
        return not key or all(s in known or self.kit.zones[key].shows(s) for s in self.seats)


def _restored(kind: type[Tabletop], fields: dict[str, Any]) -> Tabletop:
    """It was a table in play, so it is not checked as a stated position is."""
    kit = fields.pop("kit")
    (table := kind(**fields)).kit = kit
    return table
