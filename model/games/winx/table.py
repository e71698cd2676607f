"""The table: the players, the Rings, the score, and the battle if one is on."""

from bisect import insort
from collections.abc import Iterator

from msgspec import Struct

from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.table import Gauge, Random, Table, Zone
from rulechart.model.games.winx.kit import Kit


class Power(Struct, frozen=True, order=True):
    """A card on an edge: a Power card, or a wild Magix card."""

    owner: str
    card: str
    edge: str


class Winx(Struct, frozen=True):
    """A Winx card on the table. `needs` lists her empty edges."""

    name: str
    needs: tuple[str, ...]
    powers: tuple[Power, ...] = ()

    def with_power(self, power: Power) -> "Winx":
        needs = list(self.needs)
        needs.remove(power.edge)
        return Winx(self.name, tuple(needs), tuple(sorted((*self.powers, power))))


class Loan(Struct, frozen=True):
    """A card offered to the `slot`th Winx of a friend, who has yet to do its POWER PLAY."""

    card: str
    borrower: str
    slot: int


class Player(Struct):
    """`tower` holds this player's cards that are under Cloud Tower."""

    seat: str
    deck: list[str]
    hand: list[str] = []
    discard: list[str] = []
    tower: list[str] = []
    winx: list[Winx] = []


class WinxTable(Table, kw_only=True):
    kit: Kit
    players: dict[str, Player]
    active: str
    ring: int = 0
    score: int = 0
    drawer: str = ""
    owed: int = 0
    """How many cards the drawer has yet to draw."""
    passed: int = 0
    """How many seats, counting from the active one, are past in this Magix window."""
    loan: Loan | None = None
    team: list[Winx] = []
    """The active player's Winx who are in battle."""
    points: int = 0
    boost: int = 0
    face: str = ""
    ring_held: bool = False

    @property
    def total(self) -> int:
        return self.points + self.boost

    def zones(self) -> Iterator[Zone]:
        for seat, player in self.players.items():
            yield Zone("deck", seat, player.deck, "nobody")
            yield Zone("hand", seat, player.hand, "seat")
            for winx in player.winx:
                note = f"needs {', '.join(winx.needs)}" if winx.needs else "ready"
                yield self._stack("winx", seat, winx, note)
            for winx in self.team if seat == self.active else ():
                yield self._stack("in battle", seat, winx, "fighting")
            yield Zone("discard", seat, player.discard)
        captives = [(seat, card) for seat, each in self.players.items() for card in each.tower]
        cards, owners = [card for _, card in captives], tuple(seat for seat, _ in captives)
        yield Zone("Cloud Tower", "", cards, owner=owners, lost=True)

    def _stack(self, name: str, seat: str, winx: Winx, note: str) -> Zone:
        cards = [winx.name, *(power.card for power in winx.powers)]
        owners = (seat, *(power.owner for power in winx.powers))
        points = self.kit.decks[seat].winx[winx.name].points
        return Zone(name, seat, cards, owner=owners, stacked=True, note=f"{points} points, {note}")

    def gauges(self) -> Iterator[Gauge]:
        yield Gauge("Sun Ring", self.ring, self.kit.rings)
        yield Gauge("Score", self.score, plotted=True)
        yield Gauge("Score to beat", self.kit.score_to_beat)
        if self.team:
            yield Gauge("Battle Points", self.total)
        if self.face:
            yield Gauge("Trix die", self.kit.numbers[self.face])

    def redeal(self, seat: str, random: Random) -> None:
        """A card on offer as a loan has been shown, so it stays in the lender's hand."""
        hand = self.players[self.active].hand
        if self.loan is not None:
            hand.remove(self.loan.card)
        super().redeal(seat, random)
        if self.loan is not None:
            insort(hand, self.loan.card)

    def summary(self) -> dict[str, int]:
        return {"score": self.score}


def lay_table(rules: Rules, kit: Kit, seats: tuple[str, ...]) -> WinxTable:
    players = {seat: Player(seat, rules.decks[seat].copy()) for seat in seats}
    return WinxTable(rules=rules, kit=kit, players=players, active=seats[0])
