"""How a rulebook that declares no events is told, to everyone and to each seat."""

import pytest

import rulechart as rc
from rulechart.events.header import Rulebook
from rulechart.model.chart.view import events_seen
from rulechart.model.language.loading import game_of

START = """game told
seats ann, bob
cards
  name
  Axe
  Bat
zone deck: hidden, starts with cards
zone row: open
each seat has
  zone hand: private
  zone aside: private
  variable gold = 3, shown
event cheer "Hooray."
"""


def played(rules, *answers):
    run = rc.start(rc.load(game_of(Rulebook(1, "told.rules", START + rules))))
    for answer in answers:
        run.answer(answer)
    return run


def told(run, seat):
    events = events_seen(run.events, seat)
    return [e.tell() for e in events if e.tell() and e.type not in ("halted", "drew")]


@pytest.mark.parametrize(
    ("body", "to_bob"),
    [
        ("put card in row", ["Ann tries Axe."]),
        ("put card in my.aside", ["Ann tries a card."]),
        ("tell cheer\n  put card in row", ["Ann tries Axe.", "Hooray."]),
        ("my.gold -= 1", ["Ann tries a card.", "Ann's gold is now 2."]),
        ("if no: tell cheer\n  my.gold = 0", ["Ann tries a card.", "Ann's gold is now 0."]),
        ("quietly\n    put card in row\n    my.gold = 0\n    tell cheer", ["Hooray."]),
    ],
)
def test_a_move_is_told_once_and_with_only_what_the_seat_sees(body, to_bob):
    move = f'move try "try {{card}}" for card in my.hand\n  {body}\n'
    rule = 'rule r "R.": as ann\n  draw from deck to my.hand\n  choose try\n'
    assert told(played(move + rule, "Axe", "try Axe"), "bob") == to_bob


def test_a_hidden_draw_looks_the_same_whether_or_not_its_card_was_seen_before():
    rules = """rule r "R."
  put "Axe" in row
  put row in deck
  draw from deck to ann.hand
"""
    one, other = (events_seen(played(rules, card).events, "bob") for card in ("Axe", "Bat"))
    assert one == other
