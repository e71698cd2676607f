"""Sensible play: ready your own Winx, lend what friends need, and keep Magix until it counts."""

from collections.abc import Sequence

from rulechart.events.event import Event
from rulechart.model.chart.tactics import Tactics
from rulechart.model.games.winx.magix import BOOST, DRAW, FILL, HOLD, REROLL, RESCUE, captives
from rulechart.model.games.winx.moves import DISCARD, DONE, KEEP, LEND, PERFORM, PLAY, PUT, locate
from rulechart.model.games.winx.table import Winx, WinxTable

RESHUFFLE = 0.3
"""What drawing a whole deck costs, in Rings: the game often ends before the reshuffle."""
WAITING = 0.6
"""The share of a waiting Winx's points that can be expected on the Score card."""


def pick(table: WinxTable, seat: str, moves: Sequence[str]) -> str:
    if moves[-1] == KEEP:
        return _discard(table, seat)
    if PERFORM in moves:
        return PERFORM
    worth = _action_worth if moves[-1] == DONE else _magix_worth
    best, most = moves[-1], 0.0
    for move in moves[:-1]:
        if (value := worth(table, seat, move)) > most:
            best, most = move, value
    return best


def _can_be_given(table: WinxTable, edge: str) -> bool:
    """Some deck in this game has a Power card for the edge."""
    return any(edge in table.kit.decks[seat].gives.values() for seat in table.players)


def _promise(table: WinxTable, seat: str, winx: Winx) -> float:
    """Her Battle Points for each card that she still needs."""
    return (table.kit.decks[seat].winx[winx.name].points + 1) / len(winx.needs)


def _action_worth(table: WinxTable, seat: str, move: str) -> float:
    if move in PLAY.parts:
        card = table.kit.decks[seat].winx[PLAY.parts[move][0]]
        can_be_readied = all(_can_be_given(table, edge) for edge in card.edges)
        return 1e9 + card.points / len(card.edges) if can_be_readied else 0
    owner, _, winx = locate(table, (PUT.parts.get(move) or LEND.parts[move])[1])
    return _promise(table, owner, winx)


def _magix_worth(table: WinxTable, seat: str, move: str) -> float:
    kit, deck = table.kit, table.kit.decks[seat]
    if move in FILL.parts:
        edge, label, _ = FILL.parts[move]
        owner, _, winx = locate(table, label)
        is_in_hand = edge in map(deck.gives.get, table.players[seat].hand)
        is_last = len(winx.needs) == 1 and seat == table.active
        return _promise(table, owner, winx) if is_last and not is_in_hand else 0
    if move in RESCUE.parts:
        name = RESCUE.parts[move][0]
        return kit.decks[captives(table)[name]].winx[name].points
    if move in DRAW.parts:
        is_free = deck.amount(*DRAW.parts[move]) <= len(table.players[seat].deck)
        return seat == table.active and not table.team and is_free
    if not table.face:
        return 0
    lead, wanted = table.total - kit.numbers[table.face], kit.score_to_beat - table.score
    if move in BOOST.parts:
        boost = deck.amount(*BOOST.parts[move])
        clinches = lead > 0 and table.total <= wanted < table.total + boost
        return 3 if clinches or lead <= 0 < lead + boost else 0
    if move in REROLL.parts:
        return 1 if lead < 0 and table.total > min(kit.numbers.values()) else 0
    return 2 if move in HOLD.parts and wanted >= (table.total if lead > 0 else 0) else 0


def _discard(table: WinxTable, seat: str) -> str:
    """Whatever nobody needs goes. So does one card of a full hand, or the game could stall."""
    deck, hand = table.kit.decks[seat], table.players[seat].hand
    needed = [edge for each in table.players.values() for w in each.winx for edge in w.needs]
    for name in hand:
        if name in deck.winx:
            if not all(_can_be_given(table, edge) for edge in deck.winx[name].edges):
                return DISCARD[name]
            needed += deck.winx[name].edges
    for name in hand:
        if name in deck.gives:
            if deck.gives[name] not in needed:
                return DISCARD[name]
            needed.remove(deck.gives[name])
    if len(hand) < table.kit.hand_size:
        return KEEP
    return DISCARD[min(hand, key=lambda name: (name in deck.effects, deck.cards[name].points))]


def outlook(table: WinxTable, seat: str, events: Sequence[Event]) -> float:
    """A guess at the final score: the score so far, the night that is left, and the table."""
    kit = table.kit
    pace = kit.score_to_beat / kit.rings
    most = kit.score_to_beat + 3 * pace
    if table.score > kit.score_to_beat:
        return most
    if table.ring >= kit.rings:
        return table.score - pace
    night, waiting = float(kit.rings - table.ring), 0.0
    for each, player in table.players.items():
        night += RESHUFFLE * (len(player.deck) / len(table.rules.decks[each]) - 1)
        for winx in player.winx:
            card = kit.decks[each].winx[winx.name]
            waiting += card.points * (len(winx.powers) + 1) / (len(card.edges) + 1)
    return min(most, table.score + pace * night + WAITING * waiting)


choose = Tactics(pick, outlook, turns=3)
