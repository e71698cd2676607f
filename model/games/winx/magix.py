"""The Magix window: who is asked, what each effect can do, and when."""

from collections.abc import Iterator
from functools import cache

from rulechart.events.event import Event
from rulechart.model.chart.move_names import Phrase
from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.vocabulary import Refusal
from rulechart.model.games.winx import clauses, moves
from rulechart.model.games.winx.events import (
    Boosted,
    Cast,
    Filled,
    Owed,
    Rescued,
    RingHeld,
    WindowMoved,
)
from rulechart.model.games.winx.kit import Kit
from rulechart.model.games.winx.steps import shows_ring
from rulechart.model.games.winx.table import WinxTable

BOOST = Phrase("boost with {}")
REROLL = Phrase("reroll with {}")
DRAW = Phrase("draw with {}")
HOLD = Phrase("hold the Ring with {}")
RESCUE = Phrase("rescue {} with {}")
FILL = Phrase("fill {} on {} with {}")
PASS = "pass"

PHRASES = {
    "boost": BOOST,
    "reroll": REROLL,
    "draw": DRAW,
    "hold": HOLD,
    "rescue": RESCUE,
    "wild": FILL,
}
_WHEN = {
    "boost": "in a battle",
    "reroll": "just after a roll",
    "hold": "just after a Ring is rolled",
    "rescue": "on a Winx who is in Cloud Tower",
    "wild": "on an empty edge, outside a battle",
}


def captives(table: WinxTable) -> dict[str, str]:
    """The Winx in Cloud Tower, each with her owner."""
    decks = table.kit.decks
    return {c: seat for seat, p in table.players.items() for c in p.tower if c in decks[seat].winx}


def can_act(table: WinxTable, effect: str) -> bool:
    if effect == "boost":
        return bool(table.team)
    if effect == "reroll":
        return bool(table.face)
    if effect == "hold":
        return shows_ring(table)
    if effect == "rescue":
        return bool(captives(table))
    if effect == "wild":
        return not table.team and any(w.needs for p in table.players.values() for w in p.winx)
    return True


def _round_the_table(table: WinxTable) -> tuple[str, ...]:
    return _starting_with(table.active, *table.players)


@cache
def _starting_with(first: str, *seats: str) -> tuple[str, ...]:
    return seats[seats.index(first) :] + seats[: seats.index(first)]


def caster(table: WinxTable) -> str:
    """The next seat round the table with a Magix card that could act; empty if there is none."""
    for seat in _round_the_table(table)[table.passed :]:
        effects = table.kit.decks[seat].effects
        for card in table.players[seat].hand:
            if card in effects and can_act(table, effects[card]):
                return seat
    return ""


def offer(table: WinxTable) -> WindowMoved | None:
    """Move the window on to the caster, so that who is asked hangs on no other seat's hand."""
    skipped = _round_the_table(table).index(caster(table))
    return WindowMoved(skipped) if skipped != table.passed else None


def asked(table: WinxTable) -> str:
    """The seat that the window has stopped at."""
    return _round_the_table(table)[table.passed]


def magix_moves(table: WinxTable) -> list[str]:
    seat = asked(table)
    effects = table.kit.decks[seat].effects
    found = []
    for card in dict.fromkeys(table.players[seat].hand):
        effect = effects.get(card)
        if effect is None or not can_act(table, effect):
            continue
        if effect == "rescue":
            found += [RESCUE[winx, card] for winx in captives(table)]
        elif effect == "wild":
            for _, _, label, winx in moves.winx_on_table(table):
                found += [FILL[edge, label, card] for edge in dict.fromkeys(winx.needs)]
        else:
            found.append(PHRASES[effect][card])
    found.append(PASS)
    return found


def let_it_pass(table: WinxTable, move: str) -> WindowMoved:
    return WindowMoved(table.passed + 1)


def close(table: WinxTable) -> WindowMoved | None:
    return WindowMoved(0) if table.passed else None


def boost(table: WinxTable, move: str) -> list[Event]:
    seat, (card,) = asked(table), BOOST.parts[move]
    amount = table.kit.decks[seat].amount(card)
    return [Cast(seat, card), Boosted(amount, table.total + amount)]


def reroll(table: WinxTable, move: str) -> Cast:
    return Cast(asked(table), *REROLL.parts[move])


def draw(table: WinxTable, move: str) -> list[Event]:
    seat, (card,) = asked(table), DRAW.parts[move]
    return [Cast(seat, card), Owed(seat, table.kit.decks[seat].amount(card))]


def hold(table: WinxTable, move: str) -> list[Event]:
    return [Cast(asked(table), *HOLD.parts[move]), RingHeld()]


def rescue(table: WinxTable, move: str) -> list[Event]:
    winx, card = RESCUE.parts[move]
    return [Cast(asked(table), card), Rescued(captives(table)[winx], winx)]


def fill(table: WinxTable, move: str) -> Filled:
    edge, label, card = FILL.parts[move]
    seat, slot, winx = moves.locate(table, label)
    return Filled(asked(table), card, seat, slot, winx.name, edge)


def refuse_magix(table: WinxTable, move: str) -> Refusal | None:
    seat = asked(table)
    effects = table.kit.decks[seat].effects
    for effect, phrase in PHRASES.items():
        readings = [reading[-1] for reading in phrase.readings(move)]
        for card in [card for card in readings if card in effects] or readings:
            if card not in table.players[seat].hand:
                return Refusal(f"{card} is not in {seat}'s hand", clauses.ANYTIME)
            if effects.get(card) != effect:
                return Refusal(f"{card} has no such effect", clauses.BREAKS_RULES)
            return Refusal(f"{card} works only {_WHEN[effect]}", clauses.BREAKS_RULES)
    return None


def refuse_on_turn(table: WinxTable, move: str) -> Refusal | None:
    """Magix tried once the window has closed. The reason gives away nobody's hand."""
    for effect, phrase in PHRASES.items():
        for *_, card in phrase.readings(move):
            if not can_act(table, effect):
                return Refusal(f"such Magix works only {_WHEN[effect]}", clauses.BREAKS_RULES)
            return Refusal(f"{card} must be cast from hand, in a Magix window", clauses.ANYTIME)
    return moves.refuse_action(table, move)


def all_moves(rules: Rules) -> Iterator[str]:
    """Every move of the game, those of a turn too."""
    kit = Kit(rules)
    yield from (moves.DONE, moves.KEEP, moves.PERFORM, moves.FAIL, PASS)
    winx = [card for deck in kit.decks.values() for card in deck.winx.values()]
    edges = [
        (card.deck, moves.label(card.name, copies), edge)
        for card in winx
        for copies in range(min(card.count, kit.table_limit))
        for edge in card.edges
    ]
    for seat, deck in kit.decks.items():
        yield from (moves.DISCARD[card] for card in deck.cards)
        yield from (moves.PLAY[card] for card in deck.winx)
        for card, gives in deck.gives.items():
            for owner, label, edge in edges:
                if edge == gives:
                    yield (moves.PUT if owner == seat else moves.LEND)[card, label]
        for card, effect in deck.effects.items():
            if effect == "rescue":
                yield from (RESCUE[each.name, card] for each in winx)
            elif effect == "wild":
                yield from (FILL[edge, label, card] for _, label, edge in edges)
            else:
                yield PHRASES[effect][card]
