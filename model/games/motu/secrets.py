"""Guessing at the other side's secrets: its hand, its attendance rolls and its unshown play."""

from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.table import Random, deal_again
from rulechart.model.games.motu import moves
from rulechart.model.games.motu.kit import Kit, Unit
from rulechart.model.games.motu.steps import roller
from rulechart.model.games.motu.table import OTHER, MotuTable, Side


class SecretTable(MotuTable, kw_only=True):
    """Guessing at a play takes the rules of moves, which themselves stand on the plain table."""

    def redeal(self, seat: str, random: Random) -> None:
        redeal_opponent(self, self.sides[OTHER[seat]], random)


def lay_table(rules: Rules, kit: Kit, seats: tuple[str, ...]) -> MotuTable:
    sides = {seat: Side(seat, rules.decks[seat].copy()) for seat in seats}
    return SecretTable(rules=rules, kit=kit, sides=sides)


def redeal_opponent(table: MotuTable, side: Side, random: Random) -> None:
    """The result depends on nothing that the side has kept secret."""
    units = table.kit.units[side.seat]
    is_rolling = roller(table) == side.seat
    if not side.shown:
        side.hand += side.played()
        side.fighters, side.extras = [], []
    side.hand += side.absent
    side.absent, side.unrolled = [], []
    deal_again([side.deck, side.hand], random)
    if is_rolling:
        _call_the_roll_again(units, side)
    elif table.rules["attendance"]:
        for card in [card for card in side.hand if units[card].is_fighter and random() < 0.5]:
            side.hand.remove(card)
            side.absent.append(card)
    if side.done and not side.shown:
        actor, table.actor = table.actor, side.seat
        while len(options := moves.play_moves(table)) > 1:
            move = options[int(random() * (len(options) - 1))]
            place = moves.attach if move in moves.ATTACH.parts else moves.play
            place(table, move).apply(table)
        table.actor = actor


def _call_the_roll_again(units: dict[str, Unit], side: Side) -> None:
    """The die is in the air, so the new hand needs a fighter to roll it for."""
    if not any(units[card].is_fighter for card in side.hand):
        fighter = next(card for card in side.deck if units[card].is_fighter)
        side.deck.remove(fighter)
        side.deck = sorted([*side.deck, side.hand.pop()])
        side.hand = sorted([*side.hand, fighter])
    side.unrolled = [card for card in side.hand if units[card].is_fighter]
