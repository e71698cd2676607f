"""The fields of the two games' tables, read off a rulebook's. To change one changes no game."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.table import Tabletop


class Side(Struct, frozen=True):
    """One player's cards in MOTU. Each of `fighters` is a Hero or Creature, then its gear."""

    seat: str
    deck: list[str]
    hand: list[str]
    absent: list[str] = []
    thrown: list[str] = []
    fighters: list[list[str]] = []
    extras: list[str] = []
    reserve: list[str] = []
    casualty: list[str] = []
    total: int = 0

    def played(self) -> list[str]:
        return [card for fighter in self.fighters for card in fighter] + self.extras

    def held(self) -> list[str]:
        return sorted(self.hand + self.absent)


class Power(Struct, frozen=True, order=True):
    owner: str
    card: str
    edge: str


class Winx(Struct, frozen=True):
    """A Winx card on the table. `needs` lists her empty edges."""

    name: str
    needs: tuple[str, ...]
    powers: tuple[Power, ...] = ()


class Player(Struct, frozen=True):
    """One player's cards in Winx. `tower` has those that are under Cloud Tower."""

    seat: str
    deck: list[str]
    hand: list[str] = []
    discard: list[str] = []
    tower: list[str] = []
    winx: list[Winx] = []


def _names(cards: Sequence[str]) -> list[str]:
    return [*map(name_of, cards)]


class MotuTable(Tabletop, kw_only=True):
    @property
    def sides(self) -> dict[str, Side]:
        return {seat: self._side(seat) for seat in self.seats}

    def _side(self, seat: str) -> Side:
        own = {key.partition(".")[2]: p for key, p in self.piles.items() if key.startswith(seat)}
        play = own["play"] + own["face_down"]
        fighters = [card for card in play if self.kit.rows[card].type in ("hero", "creature")]
        return Side(
            seat,
            deck=_names(own["deck"]),
            hand=_names(own["hand"]),
            absent=_names(own["absent"]),
            thrown=_names(own["thrown_in"]),
            fighters=[_names(self.with_loads([card])) for card in fighters],
            extras=_names([card for card in play if card not in fighters]),
            reserve=_names(own["reserve"]),
            casualty=_names(own["casualty"]),
            total=self.values[f"{seat}.battle_total"],
        )


class WinxTable(Tabletop, kw_only=True):
    @property
    def score(self) -> int:
        return int(self.values["score"])

    @property
    def ring(self) -> int:
        return int(self.values["sun_ring"])

    @property
    def active(self) -> str:
        return str(self.values["active"] or self.seats[0])

    @property
    def team(self) -> list[Winx]:
        return [*map(self._winx, self.piles[f"{self.active}.in_battle"])]

    @property
    def players(self) -> dict[str, Player]:
        return {
            seat: Player(
                seat,
                deck=_names(self.piles[f"{seat}.deck"]),
                hand=_names(self.piles[f"{seat}.hand"]),
                discard=_names(self.piles[f"{seat}.discard"]),
                tower=_names([c for c in self.piles["cloud_tower"] if self.owners[c] == seat]),
                winx=[*map(self._winx, self.piles[f"{seat}.row"])],
            )
            for seat in self.seats
        }

    def _winx(self, card: str) -> Winx:
        powers = [
            Power(self.owners[each], name_of(each), self.marks.get(each, {}).get("edge", ""))
            for each in self.loads.get(card, ())
        ]
        needs = Counter(self.kit.rows[card].edges) - Counter(power.edge for power in powers)
        return Winx(name_of(card), tuple(needs.elements()), tuple(sorted(powers)))


_TABLES = {"motu": MotuTable, "winx": WinxTable}


def with_released_table(game: Game) -> Game:
    return _with_table(game) if game.name in _TABLES else game


@lru_cache(maxsize=64)
def _with_table(game: Game) -> Game:
    def lay(rules: Rules, kit: Any, seats: tuple[str, ...]) -> Any:
        table = game.table(rules, kit, seats)
        table.__class__ = _TABLES[game.name]
        return table

    return replace(game, table=lay)
