"""What `bots/tally.py` counts in a game's events, counted as it is played."""

from typing import Any

from rulechart.events import limits
from rulechart.model.runners.native.runtime.lists import index_of
from rulechart.model.runners.native.runtime.memory import (
    LABELS,
    NONE,
    address,
    g,
    inline,
    k,
    lean,
    raw,
    s,
    t,
)


@inline
def note_taken(card: Any, zone: Any) -> None:
    if g.is_real and k.keeper[zone] != NONE:
        bit = 1 << k.keeper[zone] - k.first_seat
        s.taken[k.first_copy[card]] |= bit
        s.dealt[k.first_copy[card]] |= bit & ~g.moved
        g.holding |= bit
        if k.has_battles:
            note(
                k.first_battle
                + (k.keeper[zone] - k.first_seat) * k.room
                + k.first_copy[card]
                - NONE
            )


@inline
def note_played(card: Any) -> None:
    if g.is_real:
        s.played[k.first_in_deck[card]] = 1


@inline
def note_move(seat: Any, move: Any, row: Any) -> None:
    """A move plays the first card that it names: from the seat's own deck, or else from each."""
    g.moved |= g.holding & 1 << seat - k.first_seat
    at = k.named_slot[move]
    if at >= 0:
        for card in k.decks_of[row if k.slot_count[move] == 1 else row[at]][seat - k.first_seat]:
            s.played[card] = 1


@inline
def note_act(rule: Any) -> None:
    if s.acted[rule] <= t.turn:
        s.acted[rule] = t.turn + 1
        s.counts[rule] += 1


@inline
def note(total: Any) -> None:
    """One is added to that total, unless the game is handed back."""
    assert g.noted < limits.EVENTS // 4
    s.notes[g.noted] = total
    g.noted += 1


def note_battle(totals: Any, winner: Any) -> None:
    if g.is_real:
        is_tie = winner == NONE and len(totals) and not any(each != totals[0] for each in totals)
        s.counts[k.counter_count - 2] += 1
        s.counts[k.counter_count - 1] += is_tie != 0
        step = (index_of(k.winners, winner) + 1) * k.seat_count * k.room
        assert step
        for at in range(g.pending, g.noted):
            s.notes[at] += step if s.notes[at] < k.first_label else 0
        g.pending = g.noted


@lean
def note_label(event: Any, one: Any, two: Any, three: Any) -> None:
    """An event, counted from 1, with the fields that its label is made of."""
    for step in range(LABELS if g.is_real else 0):
        at = k.first_label + (event + one * 7 + two * 31 + three * 101 + step & LABELS - 1) * 5
        if not s.totals[at]:
            s.totals[at] = event
            s.totals[at + 1] = one
            s.totals[at + 2] = two
            s.totals[at + 3] = three
        is_it = s.totals[at] == event and s.totals[at + 1] == one and s.totals[at + 2] == two
        if is_it and s.totals[at + 3] == three:
            note(at + 4)
            return
    assert not g.is_real


def start_counting() -> None:
    g.decisions = 0
    g.holding = 0
    g.moved = 0
    g.noted = 0
    g.pending = 0
    wipe(address(s.counts[0]), address(s.notes[0]))
    wipe(address(s.taken[0]), address(s.played[k.room]))


@inline
def wipe(start: Any, end: Any) -> None:
    raw("(memory.fill {} (i32.const 0) {})", start << 2, end - start << 2)


def add_up(winners: Any, how: Any) -> None:
    """The game was played to its end. `how` is 1 for a seat's own win, or else 2 and up by side."""
    for at in range(k.counter_count):
        s.totals[at] += s.counts[at]
    for at in range(g.noted):
        s.totals[s.notes[at]] += 1
    for card in range(k.room):
        s.totals[k.counter_count + card] += s.played[card]
        taken = s.taken[card]
        while taken:
            at = raw("(i32.ctz {})", taken)
            taken &= taken - 1
            row = (how * (winners >> at & 1) * k.seat_count + at) * 2
            s.totals[k.first_drawn + row * k.room + card] += 1
            s.totals[k.first_drawn + (row + 1) * k.room + card] += s.dealt[card] >> at & 1
