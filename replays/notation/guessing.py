"""Picking a card that nobody noted, in a game in Python."""

from collections import Counter
from collections.abc import Sequence

from rulechart.model.chart.table import Random
from rulechart.model.dialect.dialect import Step
from rulechart.model.runners.run import Run

LOOKAHEAD = 200


def likeliest(
    run: Run, seat: str, deck: Sequence[str], pending: Sequence[Step], luck: Random
) -> str:
    """The card that the seat needs soonest; or else any that no other seat needs."""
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
    return spare[int(luck() * len(spare))]
