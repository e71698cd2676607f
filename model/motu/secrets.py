"""Guessing at the other side's secrets: its hand, its attendance rolls and its unshown play."""

from rulechart.model.motu import moves
from rulechart.model.motu.table import MotuTable, Side
from rulechart.model.table import Random, deal_again


def redeal_opponent(table: MotuTable, side: Side, random: Random) -> None:
    """The result depends on nothing that the side has kept secret."""
    units = table.kit.units[side.seat]
    if not side.shown:
        side.hand += side.played()
        side.fighters, side.extras = [], []
    side.hand += side.absent
    side.absent, side.unrolled = [], []
    deal_again([side.deck, side.hand], random)
    if table.rules["attendance"]:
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
