"""Searching for one seat's draws and discards that meet all that the notes demand."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from math import inf

from rulechart.events.event import UNKNOWN
from rulechart.model.dialect.card_movement import Fill, Goal, Hold, Return, Spare, Sweep, Use
from rulechart.model.runners.luck import stream
from rulechart.replays.notation.guessing import Deal
from rulechart.replays.notation.naming import Namer
from rulechart.replays.notation.outlook import Outlook
from rulechart.replays.notation.piles import Piles, place_of, without
from rulechart.replays.notation.skeleton import Demand, Toss

STEPS = 300_000
STEPS_IN_A_NAMING = 15
SHORTEST_SEARCH = 300


class Dealer:
    """A depth-first search over how many cards go unnoted, started afresh when it gets lost."""

    def __init__(
        self,
        start: Piles,
        demands: Sequence[Demand],
        vital: Mapping[str, int],
        goal: Goal,
        last_turn: int,
    ) -> None:
        self.start, self.goal, self.last_turn = start, goal, last_turn
        self.demands = demands if goal.overruns else _until_the_last_line(demands)
        self.outlook = Outlook(self.demands, last_turn)
        self.luck = stream(0, "deal")
        self.namer = Namer(self.outlook, vital, goal, self.luck)
        self._noted_turns = {demand.turn for demand in demands if demand.drawn}
        self._namings = 0
        self._best = [start]
        self._thrift = 1.0
        """From 1, to try few discards first, to -1, to try many."""
        self._breadth = 1
        """How many namings are tried at each reshuffle."""

    def find(self, steps: int = STEPS) -> Deal | None:
        """Each search goes back some way along the best path so far, and tries other turns."""
        cards = {*self.start.pool, *self.start.hand, *self.start.discard, *self.outlook.cards}
        if any(self.start.copies(c) < self.outlook.needed(c, 0) for c in cards - {UNKNOWN}):
            return None
        for attempt in count(1):
            length = (SHORTEST_SEARCH + len(self.demands)) * min(attempt & -attempt, 32)
            self.namer.boldness = 0 if attempt == 1 else self.luck()
            self._thrift = 1 if attempt == 1 else 2 * self.luck() - 1
            self._breadth = (1, 1, 3, 20)[int(4 * self.luck())]
            kept = int(len(self._best) * max(0, 1 - 1.5 * self.luck() ** 2))
            found, taken = self._search(self._best[: max(kept, 1)], length)
            if found is not None:
                return found.deal()
            steps -= max(taken, SHORTEST_SEARCH)
            has_tried_all = taken < length and not self._namings and kept <= 1
            if has_tried_all or steps <= self._namings * STEPS_IN_A_NAMING:
                break
        return None

    def _search(self, path: list[Piles], steps: int) -> tuple[Piles | None, int]:
        """What it found, and the steps that it took: fewer than it was given if it tried all."""
        seen: set[object] = set()
        stack, first = [iter([path.pop()])], len(path)
        while stack and len(seen) < steps:
            piles, at = next(stack[-1], None), first + len(stack) - 1
            if piles is None:
                stack.pop()
            elif (key := (at, piles[:-1])) not in seen:
                seen.add(key)
                path[at:] = [piles]
                if len(path) >= len(self._best):
                    self._best = path.copy()
                if (done := self._finished(piles, at)) is not None:
                    return done, len(seen)
                if at < len(self.demands):
                    stack.append(self._meet(piles, at))
        return None, len(seen)

    def _finished(self, piles: Piles, at: int) -> Piles | None:
        if self.goal.reshuffles not in (None, piles.reshuffles):
            return None
        if at < len(self.demands) and not (self.goal.overruns and at):
            return None
        naming = self.namer.at_end(piles, at)
        return naming and piles.named(naming)

    def _meet(self, piles: Piles, at: int) -> Iterator[Piles]:
        demand = self.demands[at]
        flow, late = demand.flow, demand.turn >= self.last_turn
        if isinstance(flow, Fill):
            due = flow.extra or flow.size - len(piles.hand) - piles.in_hand
            yield from self._draw(
                piles._replace(queue=(*piles.queue, *demand.drawn)), due, at, flow
            )
        elif isinstance(flow, Hold | Use):
            copies = flow.copies if isinstance(flow, Hold) else 1
            if (held := piles.holding(flow.card, copies)) is not None:
                is_used = isinstance(flow, Use)
                yield held._replace(hand=without(held.hand, [flow.card])) if is_used else held
        else:
            place = place_of(flow.pile, late=late)
            for following in self._shed(piles, at, flow, place):
                if flow.pile != "lost" or self._can_bear(following, at + 1):
                    yield following

    def _shed(
        self, piles: Piles, at: int, flow: Return | Sweep | Spare | Toss, place: str
    ) -> Iterator[Piles]:
        turn = self.demands[at].turn
        if isinstance(flow, Return):
            yield piles.adding(flow.cards, place)
        elif isinstance(flow, Sweep):
            yield piles.shedding(piles.hand, piles.in_hand, place)
        elif isinstance(flow, Toss) and flow.card != UNKNOWN:
            if (held := piles.holding(flow.card)) is not None:
                yield held.shedding((flow.card,), 0, place)
        else:
            sizes = range(flow.most + 1) if isinstance(flow, Spare) else range(1, 2)
            order = self._worst_first(piles, at, is_lost=flow.pile == "lost")
            shapes = [
                (named, counted)
                for named in range(len(order) + 1)
                for counted in range(piles.in_hand + 1)
                if named + counted in sizes
            ]
            bold = self.namer.boldness * len(sizes)
            shapes.sort(key=lambda shape: self._thrift * sum(shape) + bold * self.luck())
            for named, counted in shapes:
                shed = piles.shedding(tuple(order[:named]), counted, place, turn)
                yield (
                    shed._replace(spared=True)
                    if isinstance(flow, Spare) and named + counted
                    else shed
                )

    def _worst_first(self, piles: Piles, at: int, *, is_lost: bool) -> list[str]:
        """The named cards in hand, with the best to discard first."""
        sweep, dues = self.outlook.next_sweep(at), []
        for index, card in enumerate(piles.hand):
            due = self.outlook.due(card, at, piles.hand[:index].count(card))
            must_be_saved = (sweep < due < inf or card in self.namer.vital) and not is_lost
            rank = 2 if due < sweep else 0 if must_be_saved else 1
            dues.append((rank + 1.5 * self.namer.boldness * self.luck(), -due, card))
        return [card for *_, card in sorted(dues)]

    def _can_bear(self, piles: Piles, at: int) -> bool:
        """Whether the game can go on as noted, after these losses."""
        outlook, gone = self.outlook, piles.lost + piles.late
        return (
            all(piles.copies(card) >= outlook.needed(card, at) for card in set(gone))
            and len(self.namer.spare(piles, at)) >= piles.in_lost + piles.in_late
            and not self.namer.is_beaten_early(piles.lost, at)
        )

    def _draw(self, piles: Piles, due: int, at: int, fill: Fill) -> Iterator[Piles]:
        while due > 0 and piles.deck:
            if piles.queue:
                card, rest = piles.queue[0], piles._replace(queue=piles.queue[1:])
                drawn = rest.drawing(1) if card == UNKNOWN else rest.drawing_card(card)
                if drawn is None:
                    return
                piles, due = drawn, due - 1
            elif piles.spared and self.demands[at].turn in self._noted_turns:
                return  # Where draws are noted, there were no more than those.
            else:
                piles, due = piles.drawing(min(due, piles.deck)), due - min(due, piles.deck)
        if due > 0 and fill.reshuffles and (piles.discard or piles.in_discard):
            yield from self._reshuffle(piles, due, at, fill)
        elif not piles.queue or self._spills(at):
            yield piles._replace(spared=False)

    def _reshuffle(self, piles: Piles, due: int, at: int, fill: Fill) -> Iterator[Piles]:
        most = self.goal.reshuffles
        is_last = piles.reshuffles + 1 == most
        if piles.reshuffles == most or (
            self.goal.overruns and is_last != self.demands[at].is_after
        ):
            return
        self._namings += 1
        for naming in islice(self.namer.at_reshuffle(piles, at), self._breadth):
            yield from self._draw(piles.named(naming).reshuffled(), due, at, fill)

    def _spills(self, at: int) -> bool:
        """Whether draws noted here may belong to a redraw that follows unnoted discards."""
        following = [each for each in self.demands[at + 1 : at + 3] if isinstance(each.flow, Fill)]
        return any(each.turn == self.demands[at].turn for each in following)


def _until_the_last_line(demands: Sequence[Demand]) -> Sequence[Demand]:
    ends = (at for at, each in enumerate(demands) if each.is_after and isinstance(each.flow, Fill))
    return demands[: next(ends, len(demands))]
