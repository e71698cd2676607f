"""Dealing afresh whatever one seat cannot see."""

from typing import Any

from rulechart.model.runners.native.runtime.cards import bit_of, pile_of, with_loads
from rulechart.model.runners.native.runtime.lists import (
    close_up,
    copied,
    copy_table,
    in_order,
    invoke,
    is_list,
    sliced,
)
from rulechart.model.runners.native.runtime.luck import roll
from rulechart.model.runners.native.runtime.memory import (
    AUTOMATIC,
    CHOICE,
    NONE,
    address,
    g,
    inline,
    k,
    lean,
    s,
    t,
    within,
    words,
)
from rulechart.model.runners.native.runtime.menus import option_at
from rulechart.model.runners.native.runtime.meter import rest
from rulechart.model.runners.native.runtime.moving import shift
from rulechart.model.runners.native.runtime.numbers import is_seated


def redeal(seat: Any, die: Any) -> None:
    bit = bit_of(seat)
    for zone, mask in k.masks:
        if len(pile_of(zone)) > 0 and not k.viewers[zone] & bit:
            shift(copied(pile_of(zone)), zone, mask, NONE, NONE)
    find_pools(bit)
    for card in range(NONE, NONE + k.room):
        s.swap[card] = card
        s.held[card] = 0
    count = 0
    for slot in k.card_variables:
        count = note_held(t.values[slot], count) if t.veiled[slot] & bit else count
    for at in range(address(t.live), address(t.sealed) + 1):
        count = note_held(words[at], count)
    for pool in range(k.first_zone, k.first_zone + k.zone_count):
        if s.pool[pool] == pool:
            cards = [c for zone in k.zones_by_name if s.pool[zone] == pool for c in slots(zone)]
            shuffle([card for card in with_loads(cards) if not t.known[card] & bit], die)
    move_cards()
    for slot in k.card_variables:
        t.values[slot] = swapped(t.values[slot]) if t.veiled[slot] & bit else t.values[slot]
    for at in range(address(t.live), address(t.sealed) + 1):
        words[at] = swapped(words[at])
    if k.has_seals:
        t.sealed = [pick if pick[0] == seat else chosen_afresh(pick, die) for pick in t.sealed]
    if k.has_guesses:
        guess_secrets(seat, die)


@inline
def find_pools(bit: Any) -> None:
    """Zones between which cards have gone unseen share a pool, named for the first by name."""
    for zone in k.zones_by_name:
        s.pool[zone] = zone if len(pile_of(zone)) >= 0 and not k.viewers[zone] & bit else 0
    for pair in range(k.zone_count * k.zone_count):
        if t.mixed[pair >> 5] >> pair & 1:
            one = s.pool[k.first_zone + pair // k.zone_count]
            other = s.pool[k.first_zone + pair % k.zone_count]
            for zone in k.zones_by_name if one and other and one != other else ():
                if s.pool[zone] == one or s.pool[zone] == other:
                    s.pool[zone] = one if k.alphabet[one] < k.alphabet[other] else other


@inline
def is_card(value: Any) -> Any:
    return within(value - NONE - 1, k.room - 1)


@lean
def note_held(value: Any, count: Any) -> Any:
    """Number the cards that the rules have in hand, in the order that they first come."""
    if is_list(value):
        for each in value:
            count = note_held(each, count)
    elif is_card(value) and not s.held[value]:
        count += 1
        s.held[value] = count
    return count


def slots(zone: Any) -> Any:
    """A zone's cards, in an order that owes nothing to which they are."""
    pile = pile_of(zone)
    if k.ordered[zone]:
        return pile
    for mark in range(k.mark_count):
        assert not any(t.marks[mark * k.room + c] != s.first[k.first_mark + mark] for c in pile)
    if not any(s.held[card] | t.known[card] | look(card) for card in pile):
        return pile
    pile = in_order([each for card in pile for each in (s.held[card], card)])
    pile = in_order([each for card in pile for each in (look(card), card)])
    return in_order([each for card in pile for each in (t.known[card], card)])


@inline
def look(card: Any) -> Any:
    seat = t.played_by[card]
    return (s.place[seat] + 1 << 16 if is_seated(seat) else 0) + len(t.load[card])


@inline
def shuffle(places: Any, die: Any) -> None:
    for card in places:
        s.swap[card] = 0
    left: Any = [card for card in range(NONE, NONE + k.room) if not s.swap[card]]
    for card in places:
        at = roll(die, len(left))
        s.swap[card] = left[at]
        words[left] -= 1
        close_up(left + at + 1, left + len(left))


def swapped(value: Any) -> Any:
    if is_list(value) and len(value):
        return [swapped(each) for each in value]
    return s.swap[value] if is_card(value) else value


@inline
def move_cards() -> None:
    """Each card takes over all that was true of the one that it replaces."""
    copy_table(address(s.before[0]), address(t.next))
    old = address(s.before[0]) - address(t.next)
    for card in range(NONE + 1, NONE + k.room):
        to = s.swap[card]
        t.zone[to] = t.zone[old + card]
        t.known[to] = t.known[old + card]
        t.played_by[to] = t.played_by[old + card]
        for row in range(3, 5 + k.mark_count if k.has_loads else 0):
            t.zone[row * k.room + to] = swapped(t.zone[old + row * k.room + card])
    for zone in k.zones_by_name:
        pile = pile_of(zone)
        if s.pool[zone] and k.ordered[zone]:
            for at in range(len(pile)):
                pile[at] = s.swap[pile[at]]
        elif s.pool[zone]:
            words[pile] = 0
    for card in range(NONE + 1, NONE + k.room):
        zone = t.zone[card]
        if zone != NONE and s.pool[zone] and not k.ordered[zone] and t.host[card] == NONE:
            pile = pile_of(zone)
            pile[len(pile)] = card
            words[pile] += 1


def chosen_afresh(pick: Any, die: Any) -> Any:
    """Another seat's secret choice is any that it could have made."""
    menu = pick[4]
    rest()
    count = invoke(k.menu_function[menu], sliced(pick, 5, len(pick)), 0)
    if not count:
        return pick
    at = option_at(roll(die, count))
    move = k.moves_of[menu][s.options[at]]
    made = sliced(pick, 0, len(pick))
    made[1] = k.move_name[move]
    made[2] = (s.options[at + 1],) if k.slot_count[move] == 1 else s.options[at + 1]
    return made


def guess_secrets(viewer: Any, die: Any) -> None:
    """Where the strategy says so, other seats have had the viewer's choice, and moved at random."""
    point = t.next
    if k.kind[point] != CHOICE:
        return
    ask(point)
    moves = k.moves_of[k.menu[point]]
    place = t.fuel, t.live, t.calls, t.waiting, t.raised
    for seat in s.seats if g.seat == viewer else ():
        guessed = [seat != viewer and k.guess[m] and onlooker(k.guess[m], seat, 0) for m in moves]
        left = k.room - 1 if any(each for each in guessed) else 0
        t.live = [seat if each == viewer else each for each in t.live]
        while left and t.next == point:
            secret = [option_at(n) for n in range(ask(point)) if guessed[s.options[option_at(n)]]]
            left = left - 1 if len(secret) else 0
            if len(secret):
                at = secret[roll(die, len(secret))]
                make(s.options[at], s.options[at + 1])
        t.next = point
        t.fuel, t.live, t.calls, t.waiting, t.raised = place


@inline
def ask(point: Any) -> Any:
    rest()
    return invoke(k.question[point], 0, 0)


def make(kind: Any, row: Any) -> None:
    """Play on as far as the next question, roll, draw or turn."""
    t.next = invoke(k.step[t.next], kind, row)
    while t.next > 0 and k.kind[t.next] == AUTOMATIC:
        t.fuel -= 1
        assert t.fuel > 0
        t.next = invoke(k.step[t.next], 0, 0)


@inline
def onlooker(function: Any, seat: Any, row: Any) -> Any:
    """0 where the rules cannot say."""
    heap = g.heap
    stack = g.stack
    rest()
    value = invoke(function, seat, row)
    g.heap = heap
    g.stack = stack
    g.gap = 0
    return value
