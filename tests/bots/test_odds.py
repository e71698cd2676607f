"""`odds`, against chances that are worked out by hand."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from skirmish import NOTES, write_skirmish

import rulechart as rc

RACE = """\
game race "Race"
seats ann, bob
turn go "Go"
  rule throw "Each rolls in turn, and the first 6 wins."
    each seat
      let face = roll 1 to 6
      if face is 6: finish won by me
"""
READY = """\
game: winx
bloom winx: Bloom Ember Dance + Fire from Bloom + Loyalty from Bloom, \
Bloom First Spark + Courage from Bloom + Fire from Bloom
bloom hand: Fire from Bloom, Fire from Bloom, Fire from Bloom, Courage from Bloom, \
Courage from Bloom, Courage from Bloom
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_skirmish()


def noted(text):
    Path("position.txt").write_text(text)
    return "position.txt"


def test_five_battle_points_win_three_times_in_five(cli):
    """Faces 1, 3 and 4 lose to 5; 8 and 9 beat it; a 5 is rolled again, as often as it comes."""
    report = json.loads(cli("odds", noted(READY), "--until", "battle", "--json").stdout)
    assert report["exact"] and report["wins"] == {"winx": 0.6, "trix": 0.4}
    assert report["fractions"]["winx"] == "3/5" and "greedy" in report["assumed"][0]


def test_a_loop_through_several_positions_is_solved():
    """The first seat wins with p = 1/6 + (5/6)(5/6)p."""
    Path("race.rules").write_text(RACE)
    assert rc.odds(noted("game: race.rules")).wins == {
        "ann": Fraction(6, 11),
        "bob": Fraction(5, 11),
    }
    turn = rc.odds("position.txt", until="turn")
    assert [*turn.chances.values()] == [Fraction(6, 36), Fraction(5, 36), Fraction(25, 36)]
    Path("race.rules").write_text(RACE.replace("face is 6", "face is 7"))
    assert rc.odds("position.txt").report()["endless"] == 1


def test_random_kuhn_poker():
    """After a check the first seat wins 3/8 of hands, and after a bet 3/4."""
    assert rc.odds(noted("game: kuhn"), bots="random").wins["first"] == Fraction(9, 16)


def test_a_battle_a_turn_and_a_game_from_part_of_the_way():
    """Only Elk wins for North, and once drawn it comes back with one chance in two."""
    start = noted("game: skirmish.rules\nrounds: 2\n")
    assert rc.odds(start, until="battle").wins["north"] == Fraction(1, 2)
    assert rc.odds(start).wins == {"north": Fraction(1, 4), "south": 0}
    assert rc.odds(noted(NOTES.partition("turn 2")[0]), until="turn").wins["north"] == 1
    assert rc.odds("notes.txt", at=3, until="battle").wins["south"] == 1


def test_where_it_samples_the_intervals_hold_the_exact_chances(monkeypatch):
    start = noted("game: skirmish.rules\nrounds: 2\n")
    monkeypatch.setattr("rulechart.bots.odds.exact.POSITIONS", 2)
    for until, chance in (("battle", 1 / 2), ("turn", 1 / 2), ("end", 1 / 4)):
        found = rc.odds(start, until=until, games=400)
        low, high = found.intervals["north"]
        assert not found.exact and low < chance < high < low + 0.1


def test_a_seat_does_not_know_the_other_hand():
    """The Queen beats the Jack that is there, but might have met the King."""
    hand = noted("game: kuhn\nfirst hand: Queen\nsecond hand: Jack\nfirst passes\nsecond bets\n")
    assert rc.odds(hand, bots="random").wins["first"] == Fraction(1, 2)
    low, high = rc.odds(hand, bots="random", seat="first", games=400).intervals["first"]
    assert low < 1 / 4 < high < 1 / 2


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (NOTES, {}, "this game is over"),
        ("game: kuhn", {"until": "battle"}, "has no battles"),
        ("game: kuhn", {"until": "trun"}, 'did you mean "turn"'),
        ("game: kuhn", {"at": 99}, "there is no event 99"),
        (NOTES.replace("south plays Cat", "south plays Dog", 1), {}, "position.txt:6"),
    ],
)
def test_what_cannot_be_asked_says_why(text, options, words):
    with pytest.raises(rc.InputError, match=words):
        rc.odds(noted(text), **options)
