"""What the rules promise."""

from rulechart.events.event import Ended
from rulechart.model.claims import CARDS_ARE_CONSERVED, Always, CanEnd, Claim, Playable, Sometimes
from rulechart.model.winx import bounds, clauses
from rulechart.model.winx.table import WinxTable


def rows_are_within_the_limit(table: WinxTable) -> bool:
    return all(len(player.winx) <= table.kit.table_limit for player in table.players.values())


def rings_stay_on_the_hand(table: WinxTable) -> bool:
    return 0 <= table.ring <= table.kit.rings


def can_win(side: str) -> Sometimes:
    def won(table: WinxTable, end: Ended | None) -> bool:
        return end is not None and end.winner == side

    text, bound = f"The {side.title()} can win.", bounds.why_no_win if side == "winx" else None
    return Sometimes(f"{side}_can_win", text, won, (clauses.SCORE,), bound)


CLAIMS: tuple[Claim, ...] = (
    CARDS_ARE_CONSERVED,
    Always("row", "Nobody has too many Winx.", rows_are_within_the_limit, (clauses.THREE_WINX,)),
    Always("ring", "The Rings stop at sunrise.", rings_stay_on_the_hand, (clauses.SUNRISE,)),
    can_win("winx"),
    can_win("trix"),
    CanEnd(
        text="Sunrise can still come.", cites=(clauses.SUNRISE,), impossible=bounds.why_no_sunrise
    ),
    Playable(bounds.why_unplayable, cites=(clauses.ANY_ACTIONS,)),
)
