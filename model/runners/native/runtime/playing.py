"""The runner's loop, and the greedy bot."""

from typing import Any

from rulechart.events import limits
from rulechart.model.runners.native.runtime.counting import note_act, note_move
from rulechart.model.runners.native.runtime.events import is_logging, log_decision, log_turn
from rulechart.model.runners.native.runtime.lists import blank, copied, copy_table, has, invoke
from rulechart.model.runners.native.runtime.luck import roll
from rulechart.model.runners.native.runtime.memory import (
    AUTOMATIC,
    CHOICE,
    GREEDY,
    MIDDLE,
    NONE,
    ROLL,
    address,
    g,
    inline,
    k,
    s,
    t,
    words,
)
from rulechart.model.runners.native.runtime.menus import (
    add_option,
    name_at,
    option_at,
    options_kept,
    place_of_name,
)
from rulechart.model.runners.native.runtime.numbers import is_seated
from rulechart.model.runners.native.runtime.sampling import ask, make, onlooker, redeal
from rulechart.model.runners.native.runtime.text import digits_of, is_next_answer


def finish(won: Any, paid: Any) -> None:
    """With no payoffs, winners get 1 and the others -1. With no winner, the best paid seat wins."""
    g.logged = 1
    if won == NONE:
        best = [at for at in range(len(paid)) if not any(each > paid[at] for each in paid)]
        t.live = s.seats[best[0]] if len(best) == 1 else NONE, paid
    else:
        team = team_of(won[0])
        plain = [0 if won[0] == NONE else 1 if has(team, seat) else -1 for seat in s.seats]
        t.live = won[0], plain if paid == NONE else paid


def team_of(winner: Any) -> Any:
    if k.team[winner]:
        return invoke(k.team[winner], 0, 0)
    assert winner == NONE or is_seated(winner)
    return (winner,)


@inline
def take(point: Any, kind: Any, row: Any, options: Any) -> None:
    """One transition, and the one after it that only says where the code came to.

    Past the turn limit, play goes to the end with no result.
    """
    g.logged = k.kind[point] != AUTOMATIC
    ways = k.ways[point][kind] if k.kind[point] == CHOICE else k.ways[point][0]
    go_by(ways[0])
    if is_logging() and k.kind[point] == CHOICE:
        log_decision(g.seat, options)
    code = invoke(k.step[point], kind, row)
    if g.logged and k.rule_at[point]:
        note_act(k.rule_at[point])
    t.next = code
    t.fuel -= 2
    assert t.fuel > 0 and g.events < limits.EVENTS // 4
    if len(ways) > 1:
        at = ways + 2
        while words[at] != code:
            at += 2
            assert at <= ways + len(ways)
        if code < 0:
            if t.turn >= k.turn_limit:
                t.next = 0
                t.live = ()
                return
            t.next = -code
            t.turn += 1
            t.fuel = limits.STEPS_IN_A_TURN - 2
        go_by(words[at + 1])
        if is_logging() and code < 0:
            log_turn()
            note_turn(code)


@inline
def go_by(transition: Any) -> None:
    s.counts[transition] += 1
    g.steps += 1
    if is_logging():
        assert s.walked < limits.EVENTS
        g.transition = transition
        s.trail[s.walked] = transition
        s.walked += 1


@inline
def note_turn(code: Any) -> None:
    """From such a turn Python can go on, with nothing but the events."""
    if not any(len(words[at]) for at in range(address(t.live), address(t.sealed) + 1)):
        at = s.turn_count * 4
        s.turns[at] = g.seq
        s.turns[at + 1] = s.walked
        s.turns[at + 2] = g.decisions
        s.turns[at + 3] = code
        s.turn_count += 1


def take_option(kind: Any, row: Any) -> None:
    take(t.next, kind, row, 0)


def followed(kind: Any, options: Any) -> Any:
    """The option that the script gives next, or -1."""
    for at in range(options if kind == CHOICE else len(options)):
        if kind == CHOICE:
            text = name_at(at)
        elif options[at] < NONE:
            text = digits_of(options[at])
        else:
            text = k.letters[options[at] if kind == ROLL else k.name[options[at]]]
        if is_next_answer(text):
            return at
    return -1


def play_out() -> None:
    """To the end, or to the first question after `g.last_turn` or that a script does not answer.

    A real game has one die for chance and then one for each seat. A trial has three for each seat,
    for its moves, draws and rolls, so that one more draw does not shift the others.
    """
    while t.next:
        point = t.next
        kind = k.kind[point]
        one = 0
        other = 0
        options = 0
        if kind != AUTOMATIC:
            options = ask(point)
            assert options if kind == CHOICE else len(options)
            if t.turn > g.last_turn:
                return
            seat = g.seat
            place = seat - k.first_seat if is_seated(seat) else k.seat_count
            if k.writes_logs and g.reading:
                at = followed(kind, options)
                if at < 0:
                    return
            elif kind != CHOICE:
                at = roll(0 if g.is_real else place * 3 + 2 + (kind == ROLL), len(options))
            elif k.has_strategy and s.bots[seat] == GREEDY:
                at = greedy(point, options) if options > 1 else 0
            else:
                at = roll(place + 1 if g.is_real else place * 3 + 1, options)
            if kind == CHOICE:
                if k.writes_logs:
                    g.said = copied(name_at(at))
                one = s.options[option_at(at)]
                other = s.options[option_at(at) + 1]
                if g.is_real:
                    g.decisions += options > 1
                    note_move(seat, k.moves_of[k.menu[point]][one], other)
            else:
                one = at
                other = options[at]
            if s.answered >= 0:
                s.answers[s.answered] = at
                s.answered += 1
        take(point, one, other, options)


def greedy(point: Any, count: Any) -> Any:
    heap = g.heap
    is_real = g.is_real
    g.is_real = 0
    scores = scores_unseen(point, count) if k.peeks else scores_of(point, count)
    best = 0
    for at in range(1, count):
        best = at if scores[at] > scores[best] else best
    g.is_real = is_real
    g.heap = heap
    if k.writes_logs and k.peeks:
        ask(point)  # The true names again.
    return best


def scores_unseen(point: Any, count: Any) -> Any:
    """Any one deal that fits the seat's view will do: it owes nothing to the true one."""
    options = options_kept(count)
    copy_table(address(s.real[0]), address(t.next))
    redeal(g.seat, MIDDLE)
    others = options_kept(ask(point))
    assert len(others)
    scores = scores_of(point, len(others))
    copy_table(address(t.next), address(s.real[0]))
    for at in range(count):
        add_option(at, options[at][0], options[at][1])
    places = [place_of_name(others, low, high) for _, _, low, high in options]
    return [scores[at] if at >= 0 else 0 for at in places]


@inline
def scores_of(point: Any, count: Any) -> Any:
    if k.looks_ahead:
        copy_table(address(s.before[0]), address(t.next))
    moves = k.moves_of[k.menu[point]]
    scores = blank(count)
    for at in range(count):
        g.kind = s.options[option_at(at)]
        g.row = s.options[option_at(at) + 1]
        score = k.score[moves[g.kind]]
        scores[at] = onlooker(score, g.seat, g.row) if score else 0
    return scores


def look_ahead() -> None:
    make(g.kind, g.row)


def come_back() -> None:
    copy_table(address(t.next), address(s.before[0]))
