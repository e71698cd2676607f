"""Which of the cards that were drawn unseen were lost, discarded or kept."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from math import inf

from rulechart.model.chart.table import Random
from rulechart.model.dialect.card_movement import Goal
from rulechart.replays.notation.outlook import Outlook
from rulechart.replays.notation.piles import Cards, Naming, Piles, without

HANDS_TRIED = 10


class Namer:
    """`boldness` is 0 on a first search, and lets later ones stray from the likeliest names."""

    def __init__(
        self, outlook: Outlook, vital: Mapping[str, int], goal: Goal, luck: Random
    ) -> None:
        self.outlook, self.vital, self.goal, self.luck = outlook, vital, goal, luck
        self.boldness = 0.0

    def is_beaten(self, lost: Iterable[str]) -> bool:
        counts = Counter(lost)
        return bool(self.vital) and all(counts[card] >= n for card, n in self.vital.items())

    def is_beaten_early(self, lost: Cards, at: int) -> bool:
        return self.is_beaten((*lost, *self.outlook.early_losses(at).elements()))

    def spare(self, piles: Piles, at: int) -> list[str]:
        """The cards of the pool that the rest of the game can do without."""
        cards = []
        for card, count in Counter(piles.pool).items():
            needed = self.outlook.needed(card, at)
            cards += [card] * (min(count, piles.copies(card) - needed) if needed else count)
        return cards

    def at_reshuffle(self, piles: Piles, at: int) -> Iterator[Naming]:
        for lost, late in dict.fromkeys(self._losses(piles, at, keen) for keen in (True, False)):
            if len(lost) == piles.in_lost and len(late) == piles.in_late:
                rest = without(piles.pool, lost + late)
                for hand in self._hands(piles, rest, at):
                    yield Naming(hand, without(rest, hand), lost, late)

    def at_end(self, piles: Piles, at: int) -> Naming | None:
        lost, late = self._losses(piles, at, keen=True)
        if len(lost) < piles.in_lost or len(late) < piles.in_late:
            return None
        beaten = self.is_beaten((*piles.lost, *piles.late, *lost, *late))
        if self.goal.beaten not in (None, beaten):
            return None
        rest = without(piles.pool, lost + late)
        return Naming(rest[: piles.in_hand], rest[piles.in_hand :][: piles.in_discard], lost, late)

    def _losses(self, piles: Piles, at: int, keen: bool) -> tuple[Cards, Cards]:
        """A seat that must be beaten loses vital cards first; if `keen`, wanted ones too."""

        def worth(card: str) -> float:
            is_wanted = self.outlook.due(card, at) < inf
            if card not in self.vital:
                return 1 + is_wanted + self.boldness * self.luck()
            if not self.goal.beaten:
                return 4 + self.boldness * self.luck() - keen * is_wanted * 2.5 * self.boldness
            is_owed = (piles.lost + piles.late).count(card) < self.vital[card]
            return (
                0 if is_owed and (keen or not is_wanted) else 3
            ) + 2 * self.boldness * self.luck()

        lost: list[str] = []
        late: list[str] = []
        cards = sorted(self.spare(piles, at), key=worth)
        for card in cards:
            would_end = card in self.vital and self.is_beaten_early((*piles.lost, *lost, card), at)
            if len(lost) < piles.in_lost and not would_end:
                lost.append(card)
            elif len(late) < piles.in_late:
                late.append(card)
        return tuple(sorted(lost)), tuple(sorted(late))

    def _hands(self, piles: Piles, cards: Cards, at: int) -> list[Cards]:
        """Some that are wanted soonest, some that are wanted last, and then unwanted ones."""
        size, copies = piles.in_hand, Counter(piles.hand)
        dues = []
        for card in cards:
            dues.append((self.outlook.due(card, at, copies[card]), card))
            copies[card] += 1
        wanted = [card for due, card in sorted(dues) if due < inf]
        unwanted = [card for due, card in dues if due == inf]
        unwanted.sort(key=lambda c: ((c in self.vital) != bool(self.goal.beaten)) + self._doubt())
        soon = min(size, sum(due < self.outlook.next_sweep(at) for due, _ in dues))
        shapes = [(first, last) for first in range(size + 1) for last in range(size - first + 1)]
        shapes.sort(key=lambda shape: abs(shape[0] - soon) + shape[1] + 4 * self._doubt())
        hands: dict[Cards, None] = {}
        for first, last in shapes:
            later = wanted[first:][::-1]
            hand = [*wanted[:first], *later[:last], *unwanted, *later[last:][::-1]][:size]
            hands[tuple(sorted(hand))] = None
            if len(hands) == HANDS_TRIED:
                break
        return list(hands)

    def _doubt(self) -> float:
        return 2 * self.boldness * self.luck()
