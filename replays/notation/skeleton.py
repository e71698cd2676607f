"""The noted moves, played with every card to hand, to learn what they ask of each seat's deal."""

from bisect import insort
from collections import Counter
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.event import UNKNOWN, TurnBegan
from rulechart.model.chart.prompt import Prompt
from rulechart.model.dialect.card_movement import Fill, Flow, Hold, Pile, Spare
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.runners.run import Run
from rulechart.replays.notation.guessing import LOOKAHEAD
from rulechart.replays.notation.notes import Notes
from rulechart.replays.notation.referee import Referee
from rulechart.replays.notation.refusing import Refused


class Toss(Struct, frozen=True):
    """A noted discard, perhaps of an UNKNOWN card."""

    card: str
    pile: Pile


class Demand(Struct):
    """One thing that happens to a seat's cards. `drawn` are the cards noted for a Fill.

    `is_after` says that it follows the last noted step.
    """

    flow: Flow | Toss
    turn: int
    line: int
    is_after: bool = False
    drawn: list[str] = []


class Skeleton(Referee):
    """Draws and discards are only written down here, in `demands`, and are not played."""

    def __init__(self, run: Run, notes: Notes, dialect: Dialect) -> None:
        super().__init__(run, notes, dialect, None)
        self.demands: dict[str, list[Demand]] = {seat: [] for seat in run.seats}
        self._read = 0
        self._open: dict[str, Demand] = {}
        """Each seat's latest Fill, until a later step shows that its draws are over."""
        self._noted_discards: Counter[tuple[str, int]] = Counter()

    def play(self) -> Refused | None:
        found = super().play()
        self._read_events()
        if found is not None and found.step is not None and found.step.card not in ("", UNKNOWN):
            self._demand(found.step.seat, Hold(found.step.card), found.line)
        return found

    def _prepare(self) -> None:
        self._read_events()
        while self._note_a_draw() or self._note_a_roll() or self._note_a_discard():
            pass
        self._supply()

    def _read_events(self) -> None:
        fresh, self._read = self.run.events[self._read :], len(self.run.events)
        turn = self.run.table.turn - sum(type(event) is TurnBegan for event in fresh)
        for event in fresh:
            turn += type(event) is TurnBegan
            if not self.pending and turn > self._horizon():
                return
            for seat, flow in self.dialect.flow(event, self.run.table):
                if isinstance(flow, Spare) and (seat, turn) in self._noted_discards:
                    flow = replace(flow, most=0)
                demand = self._demand(seat, flow, self.given[-1][0].line if self.given else 0, turn)
                if isinstance(flow, Fill):
                    self._open[seat] = demand

    def _demand(self, seat: str, flow: Flow | Toss, line: int, turn: int | None = None) -> Demand:
        now = self.run.table.turn if turn is None else turn
        self.demands[seat].append(demand := Demand(flow, now, line, not self.pending))
        return demand

    def _note_a_draw(self) -> bool:
        for seat, fill in self._open.items():
            step = next(self._next_for(seat, "draw"), None)
            # These may run on into a redraw, so they can go through the deck twice at most.
            has_room = len(fill.drawn) <= 2 * self._deck_size(seat)
            if step is not None and fill.turn == self.run.table.turn and has_room:
                fill.drawn.append(step.text)
                fill.line, fill.is_after = step.line, False
                self._take(step)
                return True
        return False

    def _note_a_roll(self) -> bool:
        """A roll for a card shows that the card is held."""
        for seat in self._open:
            rolls = [step for step in self._next_for(seat, "roll") if step.card]
            copies: Counter[str] = Counter()
            for step in rolls:
                copies[step.card] += 1
                self._demand(seat, Hold(step.card, copies[step.card]), step.line)
                self._take(step)
            if rolls:
                return True
        return False

    def _note_a_discard(self) -> bool:
        prompt, verb = self.run.prompt, self.dialect.discard.partition(" ")[0]
        step = self._head(prompt.seat) if prompt and prompt.kind == "choice" else None
        if step is None or not self._asks_for(verb) or not self._asks_for(step.verb):
            return False
        when = step.seat, self.run.table.turn
        if self._noted_discards[when] > self._deck_size(step.seat):
            return False
        self._noted_discards[when] += step.verb == verb
        if step.verb == verb:
            pile = self.dialect.discard_pile(self.run.table)
            self._demand(step.seat, Toss(step.card, pile), step.line)
            self._take(step)
        return step.verb == verb

    def _take(self, step: Step) -> None:
        super()._take(step)
        if step.kind == "move" or (step.kind == "roll" and not step.card):
            for seat in [step.seat] if self.dialect.mixed else list(self._open):
                self._open.pop(seat, None)

    def _supply(self) -> None:
        """Put the next cards into their hands. A card for out of turn must be there early."""
        prompt = self.run.prompt
        if self.dialect.mixed:
            head = self._head(prompt.seat) if prompt and prompt.kind == "choice" else None
            line = head.line if head is not None and self._asks_for(head.verb) else None
            steps = list(self._on_line(line)) if line else []
        else:
            steps = list(islice(filter(_needs, islice(reversed(self.pending), LOOKAHEAD)), 2))
        wanted = Counter((s.seat, s.card) for s in steps if _needs(s))
        for (seat, card), count in wanted.items():
            hand = self._zone(seat, "hand")
            for _ in range(count - hand.count(card)):
                insort(hand, card)
                self.run.reconsider()

    def _draw(self, prompt: Prompt, seat: str) -> bool:
        """The deck never runs out, and gives only cards whose loss does not end the game."""
        if not (self.pending or (self.notes.ended and self._goes_on())):
            return False
        vital, cards = self.dialect.vital(seat), self.dialect.cards(seat).names
        card = next((card for card in cards if card not in vital), cards[0])
        insort(self._zone(seat, "deck"), card)
        self.run.reconsider()
        self._give(card)
        return True

    def _deck_size(self, seat: str) -> int:
        return len(self.run.chart.rules.decks.get(seat, ()))

    def _zone(self, seat: str, name: str) -> list[str]:
        return next(z.cards for z in self.run.table.zones() if (z.seat, z.name) == (seat, name))


def _needs(step: Step) -> bool:
    return step.kind == "move" and step.card not in ("", UNKNOWN)
