"""What the rules promise."""

from rulechart.events.event import Ended
from rulechart.model.claims import CARDS_ARE_CONSERVED, Always, CanEnd, Claim, Playable, Sometimes
from rulechart.model.motu import bounds, clauses
from rulechart.model.motu.table import MotuTable


def hands_are_within_the_limit(table: MotuTable) -> bool:
    size = table.kit.hand_size
    return all(len(side.hand) + len(side.absent) <= size for side in table.sides.values())


def each_deck_has_a_leader(table: MotuTable) -> bool:
    return all(table.kit.leaders.values())


def can_win(seat: str) -> Sometimes:
    def won(table: MotuTable, end: Ended | None) -> bool:
        return end is not None and end.winner == seat

    return Sometimes(f"{seat}_can_win", f"{seat.title()} can win.", won, (clauses.LEADERS,))


CLAIMS: tuple[Claim, ...] = (
    CARDS_ARE_CONSERVED,
    Always("hand", "No hand is over the limit.", hands_are_within_the_limit, (clauses.FILL_HAND,)),
    Always("leader", "Each deck has a Leader to lose.", each_deck_has_a_leader, (clauses.LEADERS,)),
    can_win("good"),
    can_win("evil"),
    CanEnd(cites=(clauses.LEADERS,)),
    Playable(bounds.why_unplayable, cites=(clauses.FROM_HAND,)),
)
