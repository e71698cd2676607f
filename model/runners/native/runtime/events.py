"""The lines of a log. Each is written before the table changes, as `language/play/effects.py` does.

`unseen` has a set of seats for each of an event's cards: those that cannot see it.
"""

from typing import Any

from rulechart.model.runners.native.runtime.cards import pile_of, viewers_of
from rulechart.model.runners.native.runtime.lists import appended, has, is_list, op_distinct
from rulechart.model.runners.native.runtime.memory import (
    AS_FLAG,
    AS_IT_IS,
    AS_NAME,
    NONE,
    g,
    inline,
    k,
    s,
    t,
    words,
)
from rulechart.model.runners.native.runtime.menus import name_at
from rulechart.model.runners.native.runtime.text import (
    checksum,
    seats_in,
    write,
    write_escaped,
    write_if_any,
    write_number,
    write_pairs,
    write_text,
    write_unsigned,
    write_value,
)


@inline
def is_logging() -> Any:
    return k.writes_logs and g.is_real


def end_line() -> None:
    g.seq += 1
    write(',"seq":')
    write_unsigned(g.seq)
    write(k.line_end[g.transition])


def unseen_of(cards: Any) -> Any:
    return [s.seated & ~viewers_of(card) for card in cards]


def any_of(unseen: Any) -> Any:
    seats = 0
    for each in unseen:
        seats |= each
    return seats


def places_unseen(unseen: Any, seat: Any) -> Any:
    return [at for at in range(len(unseen)) if unseen[at] >> seat - k.first_seat & 1]


def write_hidden(unseen: Any) -> None:
    if any_of(unseen):
        seats = seats_in(any_of(unseen))
        places = [places_unseen(unseen, seat) for seat in seats]
        write_pairs(',"hidden":', seats, places, AS_IT_IS, "")


def write_blind(card: Any) -> None:
    if s.seated & ~viewers_of(card):
        write_value(',"hidden":', seats_in(~viewers_of(card)), AS_IT_IS)


def write_copies(cards: Any) -> None:
    if any(k.copy_number[card] for card in cards):
        write_value(',"copies":', [k.copy_number[card] for card in cards], AS_IT_IS)


def write_way(source: Any, to: Any) -> None:
    write_value(',"source":', source, AS_IT_IS)
    write_value(',"to":', to, AS_IT_IS)


@inline
def is_masked(source: Any, to: Any) -> Any:
    return k.looks_like[source] != source or k.looks_like[to] != to


def write_masks(source: Any, to: Any) -> None:
    if is_masked(source, to):
        write_value(',"masks":', (k.looks_like[source], k.looks_like[to]), AS_IT_IS)


def unwatched(cards: Any, source: Any, to: Any) -> Any:
    """For each card, the seats that would not see it go from one zone to another."""
    pile = pile_of(source)
    follows = k.ordered[source] or (
        len(pile) <= len(cards) and not any(not has(cards, card) for card in pile)
    )
    blind = s.seated & ~k.viewers[source] & ~k.viewers[to]
    return [blind & ~t.known[card] if follows else blind for card in cards]


def write_masked(seats: Any, move: Any, row: Any, unseen: Any) -> None:
    """The move's name for each of the seats, less the cards that it cannot see."""
    before = ',"hidden":{'
    for seat in seats_in(seats):
        write_value(before, seat, AS_IT_IS)
        write(':"')
        for at, labels, text in k.pattern[move]:
            if at < 0 or unseen[at] >> seat - k.first_seat & 1:
                write_escaped(text)
            elif labels:
                write_escaped(words[labels + row[at]][4])
            else:
                write_number(row[at])
        write('"')
        before = ","
    write("}" if seats else "")


def log_decision(seat: Any, count: Any) -> None:
    write_value('{"type":"decision","seat":', seat, AS_IT_IS)
    write_text(',"move":', g.said)
    crc = checksum(-1, name_at(0))
    for at in range(1, count):
        crc = checksum(checksum(crc, "\n"), name_at(at))
    if ~crc:
        write(',"legal":')
        write_unsigned(~crc)
    end_line()


def log_turn() -> None:
    write_value('{"type":"turn_began","turn":', t.turn, AS_IT_IS)
    end_line()


def log_end(winner: Any, payoffs: Any) -> None:
    write_value('{"type":"ended","winner":', winner, AS_IT_IS)
    write_pairs(',"payoffs":', s.seats, payoffs, AS_IT_IS, ".0")
    end_line()


def write_roller(before: Any, seat: Any) -> None:
    write(before)
    write('"chance"' if seat == NONE else k.as_json[seat])


def log_draw(me: Any, card: Any, source: Any, to: Any) -> None:
    is_private = k.viewers[to] > 0 and not k.viewers[source]
    before = '{"type":"drew","seat":' if is_private else '{"type":"card_dealt","seat":'
    write_roller(before, me if k.keeper[to] == NONE else k.keeper[to])
    write_value(',"card":', card, AS_NAME)
    write_way(source, to)
    if not is_private:
        write_value(',"seen":', seats_in(~unwatched((card,), source, to)[0]), AS_IT_IS)
    end_line()


def log_roll(me: Any, face: Any, card: Any) -> None:
    write_roller('{"type":"rolled","seat":', me)
    write_value(',"face":"' if face < NONE else ',"face":', face, AS_IT_IS)
    write('"' if face < NONE else "")
    write_if_any(',"card":', card, AS_NAME)
    write_blind(card)
    end_line()


def log_make(me: Any, move: Any, row: Any, said: Any) -> None:
    write_value('{"type":"move_made","seat":', me, AS_IT_IS)
    write_text(',"move":', said)
    unseen = unseen_of([row[at] if k.is_card[move][at] else NONE for at in range(len(row))])
    write_masked(any_of(unseen), move, row, unseen)
    write_if_any(',"quiet":', g.quiet, AS_FLAG)
    end_line()


def log_play(me: Any, move: Any, row: Any, said: Any, card: Any, to: Any, onto: Any) -> None:
    source = t.zone[card]
    to = to if onto == NONE else t.zone[onto]
    assert source != NONE and to != NONE
    write_value('{"type":"card_played","seat":', me, AS_IT_IS)
    write_text(',"move":', said)
    write_value(',"card":', card, AS_NAME)
    write_way(source, to)
    if not k.is_of_pack[card]:
        write_value(',"deck":', k.deck[card], AS_IT_IS)
    write_if_any(',"copy":', k.copy_number[card], AS_IT_IS)
    if not (is_masked(source, to) and k.looks_like[source] == k.looks_like[to]):
        unseen = [-(each == card or (each == onto and onto != NONE)) for each in row]
        write_masked(unwatched((card,), source, to)[0], move, row, unseen)
    write_if_any(',"quiet":', g.quiet, AS_FLAG)
    write_masks(source, to)
    write_if_any(',"onto":', onto, AS_NAME)
    write_if_any(',"onto_copy":', k.copy_number[onto], AS_IT_IS)
    end_line()


def log_moved(me: Any, cards: Any, source: Any, to: Any, onto: Any) -> None:
    write_value('{"type":"cards_moved","cards":', cards, AS_NAME)
    write_way(source, to)
    write_if_any(',"seat":', me, AS_IT_IS)
    write_if_any(',"onto":', onto, AS_NAME)
    write_copies(cards if onto == NONE else appended(cards, onto))
    unseen = unwatched(cards, source, to)
    write_hidden(unseen if onto == NONE else appended(unseen, s.seated & ~viewers_of(onto)))
    write_if_any(',"quiet":', g.quiet, AS_FLAG)
    write_masks(source, to)
    end_line()


def log_shown(cards: Any, source: Any, seats: Any) -> None:
    write_value('{"type":"cards_shown","cards":', cards, AS_NAME)
    write_value(',"source":', source, AS_IT_IS)
    if seats != s.seated:
        write_value(',"to":', seats_in(seats), AS_IT_IS)
    write_copies(cards)
    write_if_any(',"quiet":', g.quiet, AS_FLAG)
    end_line()


def log_variable(slot: Any, card: Any, value: Any) -> None:
    name, seat, how, kind, is_shown = k.variable[slot]
    write_text('{"type":"variable_set","name":', name)
    write_value(',"value":', value, how)
    write_if_any(',"seat":', seat, AS_IT_IS)
    write_if_any(',"card":', card, AS_NAME)
    if len(kind):
        write_text(',"kind":', kind)
    cards = card, value if how == AS_NAME else NONE
    write_copies(cards)
    write_hidden(unseen_of(cards))
    write_if_any(',"quiet":', len(kind) and (g.quiet or not is_shown), AS_FLAG)
    end_line()


def log_reach(moment: Any) -> None:
    write_value('{"type":"moment_reached","moment":', moment, AS_IT_IS)
    end_line()


def log_use(ability: Any) -> None:
    card, seat, part = ability
    write_value('{"type":"ability_used","seat":', k.no_text if seat == NONE else seat, AS_IT_IS)
    write_value(',"card":', card, AS_NAME)
    write_text(',"ability":', k.ability[part])
    write_blind(card)
    end_line()


# The rulebook's own events, which `compiler/effects.py` puts together


def cards_in(value: Any) -> Any:
    if is_list(value):
        return [card for each in value for card in cards_in(each)]
    return () if value == NONE else (value,)


def owners_of(cards: Any) -> Any:
    return op_distinct([s.owner[card] for card in cards])


def by_owner(cards: Any) -> Any:
    return [[card for card in cards if s.owner[card] == owner] for owner in owners_of(cards)]


def write_secrets(fields: Any, is_secret: Any) -> None:
    cards = cards_in(fields)
    write_copies(cards)
    write_hidden(() if is_secret else unseen_of(cards))


def write_deck(card: Any, seat: Any) -> None:
    if card != NONE and k.deck[card] != seat:
        write_value(',"card_deck":', k.deck[card], AS_IT_IS)
