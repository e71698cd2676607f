"""A reading that cheats: whatever card a line needs is slipped into the hand.

The rules move as many cards as they would in the true game, so it leaves the true network of
moves. Only the names are wrong, and routes through that network put them right.
"""

from bisect import insort
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from rulechart.events.event import Event, TurnBegan
from rulechart.model.dialect.dialect import Step
from rulechart.model.language.play import events as kinds
from rulechart.model.language.play.copies import copy_of, name_of, together
from rulechart.model.runners.run import Run
from rulechart.replays.notation.groundwork import Groundwork, Hunch, Spot
from rulechart.replays.notation.hunches import Reading
from rulechart.replays.notation.refusing import Refused
from rulechart.replays.notation.routes import Network
from rulechart.replays.notation.stakes import Stake

_AHEAD = 8
"""How many steps are looked at for the next cards that are needed."""


class Loose(Reading):
    """`certain` counts the cards that the notes show to be in each zone. No cheat moves those.

    `turn_starts` has the first node of each turn.
    """

    def __init__(self, run: Run, ground: Groundwork, stakes: Sequence[Stake]) -> None:
        super().__init__(run, ground, {})
        self.stakes, self.network = stakes, Network()
        self.zones = self.table.kit.zones
        self.certain = {zone: Counter[str]() for zone in self.table.piles}
        self.turn_starts: dict[int, int] = {}
        self._soon: Counter[tuple[str, str]] = Counter()
        self._hunch: tuple[Spot, Hunch] | None = None
        self._at = self.table.turn, 0
        for zone, pile in self.table.piles.items():
            self._arrive(zone, [*map(name_of, pile)])

    def play(self) -> Refused | None:
        """A refused move's card is wanted in hand too, so that the refusal is the rule's."""
        refused = super().play()
        if refused is not None and (step := refused.step) is not None and self.holds(step):
            self._hold(step)
        return refused

    def holds(self, step: Step) -> bool:
        needs = self.ground.held.get(id(step))
        return bool(needs) and all(card in self.lying(zone) for card, zone in needs or ())

    # Cheating

    def _prepare(self) -> None:
        prompt, self._soon = self.run.prompt, Counter()
        is_choice = prompt is not None and prompt.kind == "choice"
        for step in self._coming(prompt.seat if prompt and is_choice else ""):
            for card, zone in self.ground.held[id(step)]:
                self._soon[card, zone] += 1
                self._fetch(card, zone, self._soon[card, zone])
        for stake in self.stakes if is_choice else ():
            self._shelter(stake)

    def _coming(self, asked: str) -> Iterator[Step]:
        """A card that is played out of turn must be there early, or its seat is not asked."""
        if not self.dialect.mixed:
            yield from islice(self._undrawn(), 2)
        elif asked and (head := self._head(asked)) is not None:
            yield from self._on_line(head.line) if self._asks_for(head.verb) else ()
        elif not asked and self.ground.has_rolls_for_cards:
            for seat in self.run.seats:
                own = (s for s in self._available() if s.seat == seat and s.kind != "draw")
                if (first := next(own, None)) is not None and first.kind == "roll":
                    yield from self._on_line(first.line)

    def _undrawn(self) -> Iterator[Step]:
        """The next steps that need a card, unless a line before them is to draw it."""
        drawn = set[tuple[str, str]]()
        for step in islice(reversed(self.pending), _AHEAD):
            cards = {(step.seat, card) for card, _ in self.ground.held[id(step)]}
            if step.kind == "draw":
                drawn.add((step.seat, step.text))
            elif cards and drawn.isdisjoint(cards):
                yield step

    def _fetch(self, card: str, zone: str, copies: int = 1) -> bool:
        piles, owners = self.table.piles, self.table.owners
        if zone not in piles or sum(name_of(each) == card for each in piles[zone]) >= copies:
            return False
        seat = self.zones[zone].seat
        for other in piles:
            if other != zone and not self.zones[other].ordered and self.is_spare(card, other):
                copy = next(each for each in piles[other] if name_of(each) == card)
                if not seat or owners.get(copy, seat) == seat:
                    return self._exchange(copy, other, zone)
        return False

    def is_spare(self, name: str, zone: str, is_open: bool = False) -> bool:
        pile = self.table.piles[zone]
        copies = sum(each in pile for each in self.table.kit.copies_of.get(name, ()))
        is_firm = self.zones[zone].viewer or self.dialect.plan.zones[self.zones[zone].name].lost
        return copies > max(
            self._soon[name, zone], self.certain[zone][name] * bool(is_firm and not is_open)
        )

    def _exchange(self, card: str, source: str, to: str) -> bool:
        """The card changes places with one that nothing has a hold on."""
        table, name = self.table, name_of(card)
        in_use = repr((table.live, table.calls, table.waiting, table.later))
        # A card that was seen in hand may since have been discarded, unless the draws say not.
        chances = (key for key in self.extras if key[0] == self.zones[to].viewer)
        is_open = any(key not in self.accounted for key in [*chances][-1:])
        for other in table.piles[to]:
            is_free = repr(other) not in in_use and repr(card) not in in_use
            if is_free and name_of(other) != name and self.is_spare(name_of(other), to, is_open):
                for each, old, new in ((card, source, to), (other, to, source)):
                    table.piles[old].remove(each)
                    insort(table.piles[new], each, key=table.kit.rank)
                    table.known.pop(each, None)
                table.offer = None
                self.run.reconsider()
                return True
        return False

    def _shelter(self, stake: Stake) -> None:
        """A seat is not beaten by a card that is only guessed to be lost."""
        piles = self.table.piles
        own = [k for k in piles if self.zones[k].seat == stake.seat and not self.zones[k].ordered]
        safe = [k for k in own if k != stake.lost and piles[k]]
        safe = [k for k in safe if not self.zones[k].viewer] or safe
        if not safe or any(name_of(card) in stake.last for k in safe for card in piles[k]):
            return
        for zone in own:
            for card in piles[zone]:
                is_loose = name_of(card) in stake.last and self.is_spare(name_of(card), zone)
                if is_loose and self._exchange(card, zone, safe[0]):
                    return

    def _likeliest(self, deck: Sequence[str], to: str) -> str:
        soon = [card for card, zone in self._soon if zone == to and card in deck]
        return str(self.ground.any(soon or deck))

    def _least_missed(self, seat: str, named: Mapping[str, tuple[str, ...]]) -> str:
        return str(self.ground.any([*named]))

    def _may_guess(self) -> bool:
        return super()._may_guess() and bool(self.pending or not self.stakes)

    # The network

    def _guess(self, spot: Spot, hunch: Hunch, step: Step | None) -> bool:
        self._hunch = None if hunch.is_open else (spot, hunch)
        return super()._guess(spot, hunch, step)

    def _give(
        self, option: str, step: Step | None = None, *, inferred: bool = False, keep: bool = False
    ) -> None:
        loads, first = self.table.loads.copy(), len(self.run.events)
        if step is not None and step.verb not in self.dialect.customs.extras:
            self._hold(step)
        super()._give(option, step, inferred=inferred, keep=keep)
        named = [card for card, _ in self.ground.held[id(step)]] if step else []
        for event in self.run.events[first:]:
            if isinstance(event, TurnBegan):
                self.turn_starts[event.turn] = self.network.mark()
            elif isinstance(event, kinds.CardDrawn):
                self._went([event.card], event.source, event.to, [event.card])
            elif isinstance(event, kinds.CardPlayed | kinds.CardsMoved):
                self._went(_moved(event, loads), event.source, event.to, named)
        self._hunch = None

    def _hold(self, step: Step) -> None:
        self._at = self.table.turn, step.line
        for card, zone in self.ground.held[id(step)]:
            self._leave(zone, [card])
            self._arrive(zone, [card])

    def _went(self, cards: list[str], source: str, to: str, named: Sequence[str]) -> None:
        """Cards go by name, unless they are a guess or all that a zone held."""
        is_mixed = not (self.zones[source].ordered or self.zones[to].ordered)
        if is_mixed and self._hunch and self._hunch[1].cards == (*cards,) and not cards[1:]:
            self.network.pick(source, to, self._hunch[0])
            self._hunch = None
            self.certain[source].clear()
        elif is_mixed and len(cards) == self.network.size(source) and cards != named:
            self.network.sweep(source, to)
            self.certain[to] += self.certain[source]
            self.certain[source].clear()
        elif source != to:
            self._leave(source, cards)
            self._arrive(to, cards)

    def _leave(self, zone: str, cards: Sequence[str]) -> None:
        for card in () if self.zones[zone].ordered else cards:
            self.network.leave(zone, card, *self._at)
            self.certain[zone][card] -= self.certain[zone][card] > 0

    def _arrive(self, zone: str, cards: Sequence[str]) -> None:
        for card in () if self.zones[zone].ordered else cards:
            self.network.arrive(zone, card)
            self.certain[zone][card] += 1


def _moved(event: Event, loads: dict[str, tuple[str, ...]]) -> list[str]:
    """The names of the cards that an event moves, with their loads, which it keeps up to date."""
    if isinstance(event, kinds.CardsMoved):
        named = (*event.cards, *filter(None, [event.onto]))
        cards = [*together(named, event.copies)][: len(event.cards)]
    else:
        assert isinstance(event, kinds.CardPlayed)
        cards = [copy_of(event.card, event.copy)]
    for host, load in loads.items():
        loads[host] = tuple(each for each in load if each not in cards)
    for card in cards:
        cards += loads.get(card, ())
    return [*map(name_of, cards)]
