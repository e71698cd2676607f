"""The table: two sides, and how far the turn has come."""

from collections.abc import Iterator

from msgspec import Struct

from rulechart.model.chart.table import Gauge, SeenBy, Table, Zone
from rulechart.model.games.motu.kit import Kit

OTHER = {"good": "evil", "evil": "good"}


class Side(Struct):
    """One player's cards. Each of `fighters` is a Hero or Creature, then what it carries."""

    seat: str
    deck: list[str]
    hand: list[str] = []
    absent: list[str] = []
    """Cards in hand that failed their attendance roll."""
    unrolled: list[str] = []
    """Which of the cards in hand have yet to roll."""
    thrown: list[str] = []
    fighters: list[list[str]] = []
    extras: list[str] = []
    """The Special and the Plot Device."""
    reserve: list[str] = []
    casualty: list[str] = []
    done: bool = False
    shown: bool = False
    total: int = 0

    def played(self) -> list[str]:
        return [card for fighter in self.fighters for card in fighter] + self.extras

    def held(self) -> list[str]:
        return sorted(self.hand + self.absent)


class MotuTable(Table, kw_only=True):
    """`actor` is the seat whose part of the phase it is."""

    kit: Kit
    sides: dict[str, Side]
    actor: str = "good"
    whips: tuple[tuple[str, str], ...] = ()
    """The disarming cards yet to strike, as (seat, card)."""
    whipped: str = ""
    counted: bool = False
    tally: dict[str, tuple[int, int]] = {}
    """For each bonus that anyone has a card for: how many Good has, and how many Evil."""

    def leaders_left(self, seat: str) -> int:
        """How many more Leaders must fall before the seat loses."""
        fallen, leaders = self.sides[seat].casualty, self.kit.leaders[seat]
        if self.option("leaders_lost") == "each_name":
            return sum(name not in fallen for name in leaders)
        return sum(leaders.values()) - sum(map(fallen.count, leaders))

    def zones(self) -> Iterator[Zone]:
        for seat, side in self.sides.items():
            yield Zone("deck", seat, side.deck, "nobody")
            yield Zone("hand", seat, side.hand, "seat")
            if side.absent:
                yield Zone("absent", seat, side.absent, "seat", masked_as="hand")
            if side.thrown:
                yield Zone("thrown in", seat, side.thrown)
            seen_by: SeenBy = "everyone" if side.shown else "seat"
            for cards in [*side.fighters, *([card] for card in side.extras)]:
                yield Zone("play", seat, cards, seen_by, masked_as="hand", stacked=True)
            yield Zone("reserve", seat, side.reserve)
            yield Zone("casualty", seat, side.casualty, lost=True)

    def gauges(self) -> Iterator[Gauge]:
        by_name = self.option("leaders_lost") == "each_name"
        for seat, side in self.sides.items():
            leaders = self.kit.leaders[seat]
            most = len(leaders) if by_name else sum(leaders.values())
            yield Gauge("Leaders left", self.leaders_left(seat), most, seat, plotted=True)
            if self.counted:
                yield Gauge("Battle total", side.total, seat=seat)
