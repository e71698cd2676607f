"""Sensible play: throw in what cannot be played, then field as much Force as possible."""

from collections.abc import Sequence

from rulechart.events.event import Battle, Event
from rulechart.model.chart.tactics import Tactics
from rulechart.model.games.motu.kit import Unit
from rulechart.model.games.motu.moves import (
    ATTACH,
    DISCARD,
    DONE,
    DROP,
    KEEP,
    PLAY,
    WHIP,
    weapons_of,
)
from rulechart.model.games.motu.table import OTHER, MotuTable

CARRYING = 3
"""What a Hero is worth above a Creature of the same Force, since it can be armed."""
LEADER, DEFEAT = 1, 20
"""What losing a Leader, and losing the last one, are worth in Force."""


def pick(table: MotuTable, seat: str, moves: Sequence[str]) -> str:
    if moves[-1] == DONE:
        return _strongest(table.kit.units[seat], moves)
    if moves[-1] == KEEP:
        spare = _spare_card(table, seat)
        return KEEP if spare is None or len(moves) == 1 else DISCARD[spare]
    return _whip(table, seat, moves)


def _strongest(units: dict[str, Unit], moves: Sequence[str]) -> str:
    """Fighters stand first, so that each piece of gear can find its best carrier."""
    best, most = DONE, -1.0
    for move in moves[:-1]:
        if move in PLAY.parts:
            card = units[PLAY.parts[move][0]]
            worth = 1e9 + card.force + CARRYING * card.is_hero
        else:
            name, hero = ATTACH.parts[move]
            card = units[name]
            is_choosy = bool(card.only_on) or hero in card.force_on
            worth = card.force_on.get(hero, card.force) + is_choosy / 2
        if worth > most:
            best, most = move, worth
    return best


def _spare_card(table: MotuTable, seat: str) -> str | None:
    """The card to throw in next: one that the best play would leave in hand."""
    side, units = table.sides[seat], table.kit.units[seat]
    spare = [units[name] for name in side.absent]
    spare += _left_over([units[name] for name in side.hand], table.kit.max_fighters)
    if table.option("redraw_to") != "reserve":
        spare = [card for card in spare if not card.leads]
    # A Leader that sits out a lost battle in hand falls for nothing.
    return min(spare, key=lambda card: (not card.leads, card.force)).name if spare else None


def _left_over(hand: list[Unit], places: int) -> list[Unit]:
    hand.sort(key=lambda card: -card.force - CARRYING * card.is_hero)
    spare, heroes = [], []
    room = {"weapon": 0, "vehicle": 0, "special": 1, "plot": 1}
    for card in hand:
        if not card.is_fighter:
            continue
        if not places or card.name in heroes:
            spare.append(card)
            continue
        places -= 1
        if card.is_hero:
            heroes.append(card.name)
            room["weapon"] += card.weapons
            room["vehicle"] += not card.flies
    for card in hand:
        if card.is_fighter:
            continue
        if not room[card.type] or (card.only_on and set(heroes).isdisjoint(card.only_on)):
            spare.append(card)
        else:
            room[card.type] -= 1
    return spare


def _whip(table: MotuTable, seat: str, moves: Sequence[str]) -> str:
    """The Whip's player wants the dearest Weapon gone, and its owner the cheapest."""
    if moves[0] in WHIP.parts:
        victim = OTHER[next(each for each, _ in table.whips if weapons_of(table, OTHER[each]))]
    else:
        victim = OTHER[table.actor]
    units, armed = table.kit.units[victim], weapons_of(table, victim)

    def loss(move: str) -> int:
        hero = WHIP.parts[move][0] if move in WHIP.parts else table.whipped
        weapons = armed[hero] if move in WHIP.parts else DROP.parts[move]
        return min(units[name].force_on.get(hero, units[name].force) for name in weapons)

    return min(moves, key=loss) if seat == victim else max(moves, key=loss)


def outlook(table: MotuTable, seat: str, events: Sequence[Event]) -> float:
    """The margin in the latest battle, which says more than who won it, and the Leaders left."""
    totals = next((event.totals for event in reversed(events) if isinstance(event, Battle)), None)
    margin = totals[seat] - totals[OTHER[seat]] if totals else 0
    own, other = table.leaders_left(seat), table.leaders_left(OTHER[seat])
    return margin + LEADER * (own - other) + DEFEAT * (bool(own) - bool(other))


choose = Tactics(pick, outlook)
