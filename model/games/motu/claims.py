"""What the rules promise."""

from collections.abc import Sequence

from rulechart.events.event import Ended, Event, TurnBegan
from rulechart.model.chart.claims import (
    CARDS_ARE_CONSERVED,
    MOVES_MATTER,
    Always,
    CanEnd,
    Claim,
    EachAnswer,
    Playable,
    Sometimes,
    Whenever,
)
from rulechart.model.games.motu import bounds
from rulechart.model.games.motu import clauses as c
from rulechart.model.games.motu.events import Discarded, Finished, Fought
from rulechart.model.games.motu.moves import next_whip
from rulechart.model.games.motu.table import OTHER, MotuTable


def hands_fit(table: MotuTable) -> bool:
    size = table.kit.hand_size
    return all(len(side.hand) + len(side.absent) <= size for side in table.sides.values())


def have_leaders(table: MotuTable) -> bool:
    return all(table.kit.leaders.values())


def hands_were_full(table: MotuTable, event: Finished) -> bool:
    side = table.sides[event.seat]
    held = len(side.hand) + len(side.absent) + len(side.played())
    return held == table.kit.hand_size or not (side.deck or side.reserve)


def table_is_clear(table: MotuTable, event: TurnBegan) -> bool:
    sides = table.sides.values()
    return not any(s.thrown or s.played() or s.absent or s.done or s.shown for s in sides)


def plays_are_shown(table: MotuTable, event: Fought) -> bool:
    return all(side.done and side.shown for side in table.sides.values())


def whips_are_spent(table: MotuTable, event: Fought) -> bool:
    return not table.whipped and not next_whip(table)[0]


def totals_are_whole(table: MotuTable, event: Fought) -> bool:
    """At least, since a whipped Weapon may have counted, and level bonuses may be shared."""
    units = {s: [table.kit.units[s][card] for card in table.sides[s].played()] for s in OTHER}
    marks = {seat: [mark for unit in units[seat] for mark in unit.marks] for seat in OTHER}
    for seat, other in OTHER.items():
        least = sum(min([unit.force, *unit.force_on.values()]) for unit in units[seat])
        for bonus in set(marks[seat]) if table.option("bonus_counts") == "cards" else ():
            least += table.kit.bonus[bonus] * (marks[seat].count(bonus) > marks[other].count(bonus))
        if event.totals[seat] < least:
            return False
    return True


def battle_comes_first(before: MotuTable, events: Sequence[Event], after: MotuTable) -> bool:
    kinds = set(map(type, events))
    return Fought in kinds or Discarded not in kinds


def can_win(seat: str) -> Sometimes:
    def won(table: MotuTable, end: Ended | None) -> bool:
        return end is not None and end.winner == seat

    return Sometimes(f"{seat}_can_win", f"{seat.title()} can win.", won, (c.LEADERS,))


# fmt: off
CLAIMS: tuple[Claim, ...] = (
    CARDS_ARE_CONSERVED,
    MOVES_MATTER,
    Always("hand", "No hand is over the limit.", hands_fit, (c.FILL_HAND,)),
    Always("leader", "Each deck has a Leader to lose.", have_leaders, (c.LEADERS,)),
    Whenever("full", "A play is made from a full hand, if the cards last.",
             Finished, hands_were_full, (c.REFILL,)),
    Whenever("clear", "A turn starts with no card left in play.",
             TurnBegan, table_is_clear, (c.PHASES,)),
    Whenever("shown", "Both plays are face up when the totals are compared.",
             Fought, plays_are_shown, (c.FROM_HAND,)),
    Whenever("whip", "A Whip that can strike has struck before the totals are compared.",
             Fought, whips_are_spent, (c.DISARM,)),
    Whenever("totals", "A total holds the Force played and each bonus won.",
             Fought, totals_are_whole, (c.FORCE, c.COUNTS_AS)),
    EachAnswer("battle", "Plays are discarded only once the totals are compared.",
               battle_comes_first, (c.WINNER_KEEPS,)),
    can_win("good"),
    can_win("evil"),
    CanEnd(cites=(c.LEADERS,)),
    Playable(bounds.why_unplayable, cites=(c.FROM_HAND,)),
)
