"""Picking the cards that nobody noted: from a planned deal, or else as the notes will need them."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from rulechart.model.chart.prompt import Prompt
from rulechart.model.chart.table import Random
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.runners.run import Run

LOOKAHEAD = 200


class Deal(Struct, frozen=True):
    """Every card that one seat draws, noted or not, and its inferred discards by turn."""

    draws: tuple[str, ...] = ()
    discards: dict[int, list[str]] = {}


class Guesser:
    """With `luck`, a card that the notes do not need is picked at random."""

    def __init__(
        self, dialect: Dialect, deals: Mapping[str, Deal], luck: Random | None = None
    ) -> None:
        self.dialect, self.luck = dialect, luck
        self._draws = {seat: list(deal.draws[::-1]) for seat, deal in deals.items()}
        self._discards = {
            (seat, turn): list(cards)
            for seat, deal in deals.items()
            for turn, cards in deal.discards.items()
        }

    def drew(self, seat: str) -> str:
        """Move a seat's deal on by one card."""
        planned = self._draws.get(seat)
        return planned.pop() if planned else ""

    def draw(self, run: Run, seat: str, deck: Sequence[str], pending: Sequence[Step]) -> str:
        if (planned := self.drew(seat)) in deck:
            return planned
        coming = pending[: -LOOKAHEAD - 1 : -1]
        free = Counter(deck) - Counter(step.text for step in coming if step.kind == "draw")
        zones = (zone for zone in run.table.zones() if zone.seat == seat and zone.seen_by == "seat")
        held = Counter(card for zone in zones for card in zone.cards)
        for step in coming:
            if step.seat == seat and step.kind == "draw":
                held[step.text] += 1
            elif step.seat == seat and step.card:
                held[step.card] -= 1
                if held[step.card] < 0 and free[step.card]:
                    return step.card
        needed = {step.card for step in coming if step.seat != seat}
        spare = [card for card in free.elements() if card not in needed] or deck
        return spare[int(self.luck() * len(spare)) if self.luck else 0]

    def discard(self, run: Run, prompt: Prompt) -> str:
        """The next planned discard, if it is legal at this question."""
        cards = self._discards.get((prompt.seat, run.table.turn))
        if cards and (move := self.dialect.discard.format(cards[0])) in prompt.options:
            del cards[0]
            return move
        return ""

    def spare(self, prompt: Prompt, pending: Sequence[Step]) -> str:
        """A discard of a card that no later line names, if there is one."""
        needed = {self.dialect.discard.format(step.card) for step in pending}
        return next((move for move in prompt.options[:-1] if move not in needed), prompt.options[0])
