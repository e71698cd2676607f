"""What the notes demand of each seat's cards, and the deals that meet it."""

from collections.abc import Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from rulechart.events.event import UNKNOWN, titled
from rulechart.events.header import Header
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.dialect.card_movement import Goal, Return, Use
from rulechart.model.dialect.dialect import dialect_of
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run
from rulechart.replays.notation.dealing import STEPS, Dealer
from rulechart.replays.notation.guessing import Deal
from rulechart.replays.notation.notes import Notes
from rulechart.replays.notation.piles import Piles
from rulechart.replays.notation.skeleton import Demand, Skeleton, Toss


class Plan:
    def __init__(self, chart: Chart, header: Header, notes: Notes) -> None:
        picks = {k: notes.picks.get(k, chart.game.ruling(k).default) for k in chart.rules.open}
        settled = chart_of(chart.game, replace(chart.rules, values={**chart.rules.values, **picks}))
        self.dialect = dialect_of(settled)
        run = start_run(settled, header.seat_names, header.start)
        self.first = {seat: _piles(run, seat) for seat in run.seats}
        skeleton = Skeleton(run, notes, self.dialect)
        self.is_legal = skeleton.play() is None
        self.demands, self.table, self.last_turn = skeleton.demands, run.table, skeleton.last_turn
        self.deal = cache(self._deal)

    def _deal(self, seat: str, goal: Goal) -> Deal | None:
        vital = self.dialect.vital(seat)
        dealer = Dealer(self.first[seat], self.demands[seat], vital, goal, self.last_turn)
        # Most counts of reshuffles are tried only to be ruled out.
        return dealer.find(STEPS if goal.reshuffles is None else STEPS // 10)

    def deals(self, goals: Mapping[str, Goal]) -> dict[str, Deal] | None:
        """A deal for every seat, each coming to its goal."""
        found = {}
        for seat in self.first:
            if (deal := self.deal(seat, goals.get(seat, Goal()))) is None:
                return None
            found[seat] = deal
        return found

    def furthest(self, seat: str) -> tuple[Deal, int]:
        """A deal for as many of the demands as can be met, and the place of the next."""
        demands, vital = self.demands[seat], self.dialect.vital(seat)
        best, met, unmet = Deal(), 0, len(demands)
        while unmet - met > 1:
            count = (met + unmet) // 2
            dealer = Dealer(self.first[seat], demands[:count], vital, Goal(), demands[count].turn)
            if (deal := dealer.find(STEPS // 20)) is None:
                unmet = count
            else:
                best, met = deal, count
        return best, met

    def why_not(self, seat: str, card: str, at: int) -> str:
        first, name = self.first[seat], titled(seat)
        if card == UNKNOWN:
            return f"no deal fits: {name} has too few cards for this line"
        copies = self.table.rules.decks[seat].count(card)
        lost, free = _fate(self.demands[seat][:at], card)
        lost, free = lost + first.lost.count(card), free + first.copies(card)
        if not copies:
            return f"no deal fits: {name}'s deck has no {card}"
        has = f"{name} has only {copies} of {card}" if copies > 1 else f"{name} has one {card}"
        zones = self.table.zones()
        pile = next((zone.name for zone in zones if zone.lost), "lost")
        if lost >= copies:
            gone = "all are" if copies > 1 else "it is"
            return f"no deal fits: {has}, and {gone} in the {pile.title()} pile"
        if free <= 0 or self.demands[seat][at].drawn.count(card) > free:
            fallen = f", with {lost} in the {pile.title()} pile" * bool(lost)
            return f"no deal fits: {has}{fallen}, and this is one too many"
        return (
            f"no deal was found that brings {card} to {name}'s hand by here, with the cards that "
            "earlier lines use and the reshuffles that they allow"
        )


def _fate(demands: Sequence[Demand], card: str) -> tuple[int, int]:
    """How many copies the notes show to be lost, and by how many the free ones have changed."""
    lost = free = 0
    for flow in (demand.flow for demand in demands):
        if isinstance(flow, Use) and flow.card == card:
            free -= 1
        elif isinstance(flow, Toss) and flow.card == card and flow.pile == "lost":
            lost, free = lost + 1, free - 1
        elif isinstance(flow, Return):
            lost += flow.cards.count(card) * (flow.pile == "lost")
            free += flow.cards.count(card) * (flow.pile != "lost")
    return lost, free


def _piles(run: Run, seat: str) -> Piles:
    """A zone of the seat's that all can see, and that is neither lost nor in play, is discards."""
    deck, hand, discard, lost = (list[str]() for _ in range(4))
    for zone in run.table.zones():
        if zone.seat == seat and not zone.stacked:
            by_sight = {"nobody": deck, "seat": hand, "everyone": lost if zone.lost else discard}
            by_sight[zone.seen_by] += zone.cards
    hand_, discard_, lost_ = (tuple(sorted(cards)) for cards in (hand, discard, lost))
    return Piles(tuple(sorted(deck)), len(deck), hand_, discard_, lost_)
