"""Moving and showing cards, and what the seats then know of where they are."""

from typing import Any

from rulechart.model.runners.native.runtime.cards import bit_of, pile_of, with_loads
from rulechart.model.runners.native.runtime.counting import note_taken
from rulechart.model.runners.native.runtime.events import is_logging, log_draw, log_moved, log_shown
from rulechart.model.runners.native.runtime.lists import appended, blank, close_up, has, op_distinct
from rulechart.model.runners.native.runtime.memory import NONE, g, inline, k, lean, s, t, words
from rulechart.model.runners.native.runtime.meter import spend


@inline
def take_out(pile: Any, card: Any) -> None:
    at = pile
    for each in pile:
        words[at + 1] = each
        at += each != card
    words[pile] -= 1


@inline
def lay(card: Any, zone: Any) -> None:
    pile = pile_of(zone)
    at = pile + len(pile)
    words[pile] += 1
    if not k.ordered[zone]:
        # The length, which comes first, is less than any card.
        while words[at] > card:
            words[at + 1] = words[at]
            at -= 1
    words[at + 1] = card


@inline
def mix(source: Any, to: Any) -> None:
    pair = (source - k.first_zone) * k.zone_count + to - k.first_zone
    t.mixed[pair >> 5] |= 1 << pair


@inline
def arrive(card: Any, source: Any, to: Any, follows: Any) -> None:
    known = (k.viewers[source] | t.known[card] & -follows) & k.trackers[to] & s.seated
    t.known[card] = known
    t.hints[to] |= known
    t.zone[card] = to
    if source != to:
        for mark in range(k.mark_count):
            t.marks[mark * k.room + card] = s.first[k.first_mark + mark]


@inline
def sign(card: Any, to: Any, seat: Any) -> None:
    if k.tracks_players:
        t.played_by[card] = seat if k.keeper[to] == NONE else NONE


@inline
def land(card: Any, source: Any, to: Any, seat: Any) -> None:
    """The rest of `shift`, for a card with no load that has just left its pile."""
    follows = k.ordered[source] | (not len(pile_of(source)))
    if t.hints[source] & (~k.viewers[to] | -k.has_twin[card]) and not follows:
        forget((card,), source, to)
    mix(source, to)
    arrive(card, source, to, follows)
    lay(card, to)
    sign(card, to, seat)


@lean
def forget(cards: Any, source: Any, to: Any) -> None:
    """A card that left unseen may be any that a seat knew. One that it saw may be a known twin."""
    sees = k.viewers[to]
    hints = 0
    for card in pile_of(source):
        t.known[card] &= sees
        hints |= t.known[card]
    t.hints[source] = hints
    for card in cards:
        unknown = hints & ~t.known[card]
        twin = k.first_copy[card]
        while unknown and twin < NONE + k.room and k.first_copy[twin] == k.first_copy[card]:
            if lies_in(twin, source) and twin != card:
                both = t.known[twin] & unknown
                t.known[twin] ^= both
                unknown ^= both
            twin += 1


def shift_one(card: Any, to: Any, seat: Any) -> None:
    source = t.zone[card]
    assert source != NONE and len(pile_of(to)) >= 0
    if k.has_loads and (t.host[card] != NONE or len(t.load[card])):
        shift((card,), source, to, seat, NONE)
    else:
        take_out(pile_of(source), card)
        land(card, source, to, seat)


def shift(cards: Any, source: Any, to: Any, seat: Any, onto: Any) -> None:
    assert len(pile_of(to)) >= 0
    pile = pile_of(source)
    spend(len(cards) * (8 + k.seat_count * 2 + (k.room >> 5)) + 20)
    for card in cards:
        t.zone[card] = NONE
        if k.has_loads and t.host[card] != NONE:
            t.load[t.host[card]] = [each for each in t.load[t.host[card]] if each != card]
            t.host[card] = NONE
            t.attached -= 1
    at = pile
    for card in pile:
        words[at + 1] = card
        at += t.zone[card] != NONE
    words[pile] = at - pile
    moving = with_loads(cards)
    follows = k.ordered[source] | (at == pile)
    if t.hints[source] & (~k.viewers[to] | k.is_plain - 1) and not follows:
        forget(moving, source, to)
    mix(source, to)
    for card in moving:
        arrive(card, source, to, follows)
    if k.has_loads and onto == NONE and not k.ordered[to]:
        t.attached -= len(moving) - len(cards)
        cards = moving
        for card in cards:
            t.load[card] = ()
            t.host[card] = NONE
    for card in cards:
        if k.has_loads and onto != NONE:
            t.load[onto] = appended(t.load[onto], card)
            t.host[card] = onto
            t.attached += 1
        else:
            lay(card, to)
        sign(card, to, seat)


def put_all(me: Any, cards: Any, to: Any, onto: Any) -> None:
    """In runs, each from one zone. With `onto`, they are attached to that card."""
    g.stamp += 1
    cards = [card for card in cards if is_new(card)]
    at = 0
    while at < len(cards):
        source = t.zone[cards[at]]
        run = run_from(cards, at)
        at += len(run)
        g.events += 1
        spend(k.room >> 3)
        to = to if onto == NONE else t.zone[onto]
        assert source != NONE and to != NONE
        if source != to or k.ordered[to] or t.attached or onto != NONE:
            for card in run if not k.viewers[source] else ():
                note_taken(card, to)
            g.logged = 1
            if is_logging():
                log_moved(me, run, source, to, onto)
            shift(run, source, to, me, onto)


@inline
def run_from(cards: Any, first: Any) -> Any:
    """That card, and those just after it that lie in its zone."""
    source = t.zone[cards[first]]
    run = blank(0)
    at = first
    while at < len(cards) and (at == first or lies_in(cards[at], source)):
        run[len(run)] = cards[at]
        words[run] += 1
        at += 1
    g.heap += len(run)
    return run


@inline
def is_new(card: Any) -> Any:
    was = s.stamp[card]
    s.stamp[card] = g.stamp
    return was != g.stamp


@inline
def lies_in(card: Any, zone: Any) -> Any:
    return t.zone[card] == zone and (not k.has_loads or t.host[card] == NONE)


def put_one(me: Any, card: Any, to: Any) -> None:
    source = t.zone[card]
    if source != to or k.ordered[to] or t.attached:
        g.logged = 1
        if is_logging():
            log_moved(me, (card,), source, to, NONE)
        shift_one(card, to, me)
        if not k.viewers[source]:
            note_taken(card, to)


def attach(me: Any, cards: Any, host: Any) -> None:
    assert not has(with_loads(op_distinct(cards)), host)
    put_all(me, cards, NONE, host)


def play_onto(card: Any, host: Any, me: Any) -> None:
    assert not has(with_loads((card,)), host) and t.zone[card] != NONE and t.zone[host] != NONE
    shift((card,), t.zone[card], t.zone[host], me, host)


@inline
def draw(me: Any, source: Any, to: Any, at: Any) -> Any:
    """Chance picks a name, which means the first copy."""
    pile = pile_of(source)
    while not k.is_plain and at and k.name[pile[at - 1]] == k.name[pile[at]]:
        at -= 1
    card = pile[at]
    note_taken(card, to)
    if is_logging():
        log_draw(me, card, source, to)
    if k.has_loads and len(t.load[card]):
        shift_one(card, to, me)
    else:
        words[pile] -= 1
        close_up(pile + at + 1, pile + len(pile))
        land(card, source, to, me)
    return card


def show(cards: Any, seats: Any) -> None:
    to = 0
    for seat in s.seats:
        to |= bit_of(seat) if has(seats, seat) else 0
    if is_logging() and to:
        left = op_distinct(cards)
        at = 0
        while at < len(left):
            run = run_from(left, at)
            at += len(run)
            log_shown(run, t.zone[run[0]], to)
    for card in cards if to else ():
        zone = t.zone[card]
        assert zone != NONE
        spend(k.room >> 3)
        g.events += 1
        g.logged = 1
        told = to & ~k.viewers[zone] & ~t.known[card]
        t.known[card] |= told
        if not k.ordered[zone]:
            # It may be a copy that a seat knew.
            for twin in pile_of(zone):
                if k.name[twin] == k.name[card] and not has(cards, twin):
                    mistaken = told & t.known[twin]
                    t.known[twin] ^= mistaken
                    told ^= mistaken
        t.hints[zone] |= t.known[card]
