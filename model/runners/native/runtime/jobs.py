"""What Python asks for: whole games, trials of moves, or a script. Each goes on from item `s.done`.

A job returns now and then before it is done, so that Python can hear Ctrl-C. After a hand-back,
`s.done` is the item that it could not finish.
"""

from typing import Any

from rulechart.model.runners.native.runtime.cards import bit_of
from rulechart.model.runners.native.runtime.counting import add_up, start_counting
from rulechart.model.runners.native.runtime.events import log_end
from rulechart.model.runners.native.runtime.lists import copy_table, index_of
from rulechart.model.runners.native.runtime.luck import seed_counted, seed_twister
from rulechart.model.runners.native.runtime.memory import (
    CHOICE,
    FOLLOW,
    LISTS,
    NONE,
    TRY,
    WORK,
    address,
    g,
    inline,
    k,
    s,
    t,
)
from rulechart.model.runners.native.runtime.menus import options_kept, place_of_name
from rulechart.model.runners.native.runtime.numbers import is_seated, op_abs
from rulechart.model.runners.native.runtime.playing import play_out, take_option, team_of
from rulechart.model.runners.native.runtime.sampling import ask, onlooker, redeal


def main(job: Any, count: Any, seat: Any) -> None:
    spent = 0
    while s.done < count and spent < 1 << 18:
        copy_table(address(t.next), address(s.start[0]))
        g.heap = s.heap
        g.stack = address(s.stack[0]) + LISTS
        g.work = WORK
        g.events = s.events
        g.spent = 0
        g.gap = 0
        g.depth = 0
        g.wants_names = k.peeks | k.writes_logs
        g.tried = 0
        g.is_real = job != TRY
        g.last_turn = s.last_turn
        if k.writes_logs:
            log_game(job)
        elif job == TRY:
            try_moves(seat)
        else:
            play_game(seat)
        spent += g.spent
        s.done += 1


@inline
def log_game(job: Any) -> None:
    """A game that halts at the turn limit is Python's to log."""
    g.out = address(s.log[0]) << 2
    g.reading = address(s.script[0]) << 2 if job == FOLLOW else 0
    g.seq = s.events
    s.walked = 0
    s.turn_count = 0
    play_game(NONE)
    s.written = g.out - (address(s.log[0]) << 2)


@inline
def play_game(viewer: Any) -> None:
    """With a viewer, what that seat cannot see is first dealt afresh, by the last die."""
    for die in range(0 if k.writes_logs and g.reading else k.seat_count + 2):
        if k.has_twister:
            at = (s.done * (k.seat_count + 2) + die) * 2
            seed_twister(die, s.seeds[at], s.seeds[at + 1])
        else:
            seed_counted(die, s.seeds[s.done * 2], s.seeds[s.done * 2 + 1], k.labels[die])
    if viewer != NONE:
        redeal(viewer, k.seat_count + 1)
    start_counting()
    play_out()
    at = s.done * k.result_size
    winner = t.live[0] if len(t.live) and not t.next else 0
    if k.writes_logs and not t.next:
        assert winner
        log_end(winner, t.live[1])
    s.results[at] = winner
    s.results[at + 1] = t.turn
    s.results[at + 2] = g.decisions
    s.results[at + 3] = 0
    if k.writes_logs and g.reading:
        return
    winners = 0
    if winner:
        for seat in team_of(winner):
            winners |= bit_of(seat) if is_seated(seat) else 0
        for place in range(len(s.seats)):
            paid = t.live[1][place]
            s.results[at + 3] |= not is_bare(winner, s.seats[place], paid)
            s.results[at + 4 + place] = paid
    for gauge in range(k.result_size - 4 - k.seat_count):
        s.results[at + 4 + k.seat_count + gauge] = onlooker(k.summary[gauge], NONE, 0)
    add_up(winners, index_of(k.sides, winner) + 2)


@inline
def is_bare(winner: Any, seat: Any, paid: Any) -> Any:
    """Whether the payoff only says who won."""
    if is_seated(winner):
        return paid == (1 if seat == winner else -1)
    return op_abs(paid) == (winner != NONE)


def try_moves(seat: Any) -> None:
    """In one world, each move whose name is in `s.given`. Each gives a worth and an effort."""
    seed_counted(0, s.seeds[0] + s.done, s.seeds[1], 0)
    redeal(seat, 0)
    copy_table(address(s.world[0]), address(t.next))
    assert k.kind[t.next] == CHOICE
    g.wants_names = 1
    options = options_kept(ask(t.next))
    g.wants_names = k.peeks
    assert g.seat == seat
    heap = g.heap
    for move in range(s.given[0]):
        at = place_of_name(options, s.given[move * 2 + 1], s.given[move * 2 + 2])
        assert at >= 0
        copy_table(address(t.next), address(s.world[0]))
        for die in range(1, k.seat_count * 3 + 4):
            seed_counted(die, s.seeds[0] + s.done, s.seeds[1], die)
        g.heap = heap
        g.events = s.events
        g.steps = 0
        take_option(options[at][0], options[at][1])
        play_out()
        result = (s.done * s.given[0] + move) * 2
        s.results[result + 1] = g.steps
        if k.outlook:
            s.results[result] = onlooker(k.outlook, seat, 0)
        else:
            s.results[result] = t.live[1][s.place[seat]] if len(t.live) else 0
