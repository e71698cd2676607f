"""Sound arguments that something cannot happen. Each errs towards saying that it can."""

from rulechart.model.games.motu.cards import MotuCard
from rulechart.model.games.motu.moves import bars_attaching
from rulechart.model.games.motu.table import MotuTable


def why_unplayable(table: MotuTable, card: MotuCard) -> str | None:
    kit, units = table.kit, table.kit.units[card.deck]
    unit, deck = units[card.name], set(table.rules.decks[card.deck])
    if not (unit.is_fighter or unit.is_gear or unit.only_on):
        return None
    if not kit.max_fighters:
        return "needs room for a fighter, and max_fighters is 0"
    if unit.is_fighter:
        return None
    if kit.hand_size < 2:
        return "needs a fighter beside it, and a hand holds one card"
    if unit.is_gear:
        carriers = [name for name in deck if bars_attaching(units, unit, [name]) is None]
    else:
        carriers = [name for name in unit.only_on if name in deck and units[name].is_fighter]
    if carriers:
        return None
    if unit.only_on:
        return f"is only for {' or '.join(unit.only_on)}, and no such Hero in its deck can take it"
    return "needs a Hero that can take it, and its deck has none"
