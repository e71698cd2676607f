"""The guards that the chart asks, and the events that its automatic steps emit."""

from collections.abc import Callable

from rulechart.events.event import Event
from rulechart.model.chart.vocabulary import Result
from rulechart.model.games.winx.events import (
    Activated,
    Boosted,
    Drew,
    DrewShort,
    Fought,
    Freed,
    Mustered,
    PickedUp,
    Pile,
    Reshuffled,
    Retired,
    RingMoved,
    Rolled,
    Scored,
    Sent,
    Started,
    Sunrise,
)
from rulechart.model.games.winx.table import Power, WinxTable

Emit = Callable[[WinxTable], list[Event]]

# Set-up and turns


def place_starters(table: WinxTable) -> list[Event]:
    return [Started(seat, table.kit.decks[seat].starter) for seat in table.players]


def undealt(table: WinxTable) -> str:
    """The first seat whose opening hand is still short; empty if there is none."""
    size = table.kit.hand_size
    return next((seat for seat, p in table.players.items() if p.deck and len(p.hand) < size), "")


def undealt_deck(table: WinxTable) -> list[str]:
    return table.players[undealt(table)].deck


def deal(table: WinxTable, card: str) -> Drew:
    return Drew(undealt(table), card)


def _activated(table: WinxTable, seat: str) -> Activated:
    return Activated(seat, max(0, table.kit.hand_size - len(table.players[seat].hand)))


def youngest_starts(table: WinxTable) -> Activated:
    return _activated(table, next(iter(table.players)))


def next_player(table: WinxTable) -> Activated:
    seats = list(table.players)
    return _activated(table, seats[(seats.index(table.active) + 1) % len(seats)])


# Drawing


def a_card_is_due(table: WinxTable) -> bool:
    """She has more to draw, and a deck or a discard pile for it to come from."""
    return table.owed > 0 and bool(deck(table) or discard_pile(table))


def drawer(table: WinxTable) -> str:
    return table.drawer


def deck(table: WinxTable) -> list[str]:
    return table.players[table.drawer].deck


def discard_pile(table: WinxTable) -> list[str]:
    return table.players[table.drawer].discard


def draw(table: WinxTable, card: str) -> Drew:
    return Drew(table.drawer, card)


def stop_drawing(table: WinxTable) -> DrewShort | None:
    return DrewShort(table.drawer) if table.owed else None


def reshuffle(table: WinxTable) -> Reshuffled:
    return Reshuffled(table.drawer, len(discard_pile(table)))


def reshuffle_and_move_ring(table: WinxTable) -> list[Event]:
    return [reshuffle(table)] if sun_is_up(table) else [reshuffle(table), move_ring(table)]


# The battle


def a_winx_is_ready(table: WinxTable) -> bool:
    return any(not winx.needs for winx in table.players[table.active].winx)


def muster(table: WinxTable) -> Mustered:
    ready = tuple(winx.name for winx in table.players[table.active].winx if not winx.needs)
    cards = table.kit.decks[table.active].winx
    return Mustered(table.active, ready, tuple(cards[name].points for name in ready))


def in_battle(table: WinxTable) -> bool:
    return bool(table.team)


def die_is_rolled(table: WinxTable) -> bool:
    return table.face != ""


def die(table: WinxTable) -> tuple[str, ...]:
    return table.kit.die


def roll(table: WinxTable, face: str) -> Rolled:
    return Rolled(table.active, face)


def shows_ring(table: WinxTable) -> bool:
    """The die shows a Ring that is free to move."""
    return table.face.endswith("ring") and not table.ring_held and not sun_is_up(table)


def shows_key(table: WinxTable) -> bool:
    return table.face.endswith("key")


def shows_symbol(table: WinxTable) -> bool:
    return shows_ring(table) or shows_key(table)


def sun_is_up(table: WinxTable) -> bool:
    return table.ring >= table.kit.rings


def move_ring(table: WinxTable) -> RingMoved:
    return RingMoved(table.ring + 1, table.kit.rings)


def turn_key(table: WinxTable) -> Freed:
    return Freed(
        {seat: tuple(player.tower) for seat, player in table.players.items() if player.tower}
    )


def is_tie(table: WinxTable) -> bool:
    return table.total == table.kit.numbers[table.face]


def winx_lead(table: WinxTable) -> bool:
    return table.total > table.kit.numbers[table.face]


def trix_lead(table: WinxTable) -> bool:
    return table.total < table.kit.numbers[table.face]


def is_boosted(table: WinxTable) -> bool:
    return table.boost > 0


def pick_up(table: WinxTable) -> PickedUp:
    return PickedUp(tie=False)


def roll_again(table: WinxTable) -> PickedUp:
    return PickedUp(tie=True)


def roll_again_unboosted(table: WinxTable) -> list[Event]:
    return [roll_again(table), Boosted(-table.boost, table.points)]


def _fought(table: WinxTable, winner: str | None) -> Fought:
    return Fought({"winx": table.total, "trix": table.kit.numbers.get(table.face, 0)}, winner)


def winx_win(table: WinxTable) -> Fought:
    return _fought(table, "winx")


def trix_win(table: WinxTable) -> Fought:
    return _fought(table, "trix")


def score_total(table: WinxTable) -> Scored:
    return Scored(table.total, table.score + table.total)


def score_points(table: WinxTable) -> Scored:
    return Scored(table.points, table.score + table.points)


# Clearing up


def _is_power(table: WinxTable, power: Power) -> bool:
    return power.card in table.kit.decks[power.owner].gives


def _is_loan(table: WinxTable, power: Power) -> bool:
    return power.owner != table.active and _is_power(table, power)


def _is_own_power(table: WinxTable, power: Power) -> bool:
    return power.owner == table.active and _is_power(table, power)


def _send(table: WinxTable, which: Callable[[WinxTable, Power], bool], pile: Pile) -> list[Event]:
    by_owner: dict[str, list[str]] = {}
    for power in sorted(power for winx in table.team for power in winx.powers):
        if which(table, power):
            by_owner.setdefault(power.owner, []).append(power.card)
    return [Sent(owner, tuple(cards), pile) for owner, cards in by_owner.items()]


def has_loans(table: WinxTable) -> bool:
    return any(_is_loan(table, power) for winx in table.team for power in winx.powers)


def loans_to(pile: Pile) -> Emit:
    return lambda table: _send(table, _is_loan, pile)


def capture_own_powers(table: WinxTable) -> list[Event]:
    return _send(table, _is_own_power, "tower")


def capture_all_powers(table: WinxTable) -> list[Event]:
    return _send(table, _is_power, "tower")


def winx_to(pile: Pile) -> Emit:
    """Whatever is still on their edges is discarded."""

    def retire(table: WinxTable) -> list[Event]:
        winx = Retired(table.active, tuple(winx.name for winx in table.team), pile)
        return [*_send(table, lambda table, power: True, "discard"), winx]

    return retire


# The end


def sunrise(table: WinxTable) -> list[Event]:
    dawn = Sunrise(table.score, table.kit.score_to_beat)
    return [_fought(table, None), dawn] if table.team else [dawn]


def score_is_enough(table: WinxTable) -> bool:
    return table.score > table.kit.score_to_beat


def won_by(winner: str) -> Callable[[WinxTable], Result]:
    return lambda table: Result(winner, dict.fromkeys(table.players, 1 if winner == "winx" else -1))
