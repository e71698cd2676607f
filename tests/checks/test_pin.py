"""`pin`, held to what `regress` then says of its games."""

import json
from pathlib import Path

import pytest
from duel import edit, write_duel
from kuhn_edits import KUHN

import rulechart as rc

TARGET = """\
game target "Target"
seats ann, bob
setting goal "More than this wins." = 20, from 0 to 99
variable total = 0
phase play "Play"
  rule throw "Roll five dice."
    repeat 5
      let face = roll 1 to 6
      total += face
  rule judge "The first seat wins above {goal}."
    finish won by ann if total > goal else bob
"""


@pytest.fixture(scope="module")
def pinned(tmp_path_factory):
    duel = write_duel(tmp_path_factory.mktemp("duel"))
    return duel, rc.pin(duel, duel.with_name("pins"), games=10)


def test_regress_catches_just_the_mutants_that_pin_says_it_tells(pinned):
    duel, pins = pinned
    assert len(pins.told) > 20 and len(pins.games) <= 3
    assert rc.regress(*pins.files, game=duel).passed
    for at, mutant in enumerate(pins.told + pins.untold):
        [text] = mutant.made_in(rc.load(duel).game.rulebook.texts)
        (slipped := duel.with_name(f"{at}.rules")).write_text(text.text)
        assert rc.regress(*pins.files, game=slipped).passed == (mutant in pins.untold), mutant
    kinds = {"comparison", "number", "zone", "seat", "visibility", "rule"}
    assert {mutant.kind for mutant in pins.told} >= kinds


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("hand: private", "hand: open", "hand are now seen by everyone"),
        ("won: open", "won: hidden", "won are now seen by nobody; they were seen by everyone"),
        ("deck: hidden", "deck: open", "deck are now seen by everyone"),
    ],
)
def test_a_slip_of_visibility_is_named(pinned, old, new, words):
    duel, pins = pinned
    [group] = rc.regress(*pins.files, game=edit(duel, old, new)).groups
    assert group.heading == f"zone {old.partition(':')[0]}" and words in group.example.message


@pytest.mark.parametrize("slip", [("total >", "total >="), ("1 to 6", "1 to 7"), ("= 20", "= 19")])
def test_an_exact_score_a_die_and_a_default_are_pinned(tmp_path, slip):
    (game := tmp_path / "target.rules").write_text(TARGET)
    pins = rc.pin(game, tmp_path / "pins", games=30)
    assert not rc.regress(*pins.files, game=edit(game, *slip)).passed


def test_a_mutant_that_changes_nothing_is_listed_with_its_line(cli):
    Path("target.rules").write_text(TARGET)
    Path("more.rules").write_text(
        'amends target\nin play\n  rule idle "No."\n    when end of throw if total < 0: total = 0\n'
    )
    done = cli("pin", "target.rules", "--amend", "more.rules", "--out", "pins", "--games", 5)
    assert done.returncode == 0 and "more.rules:4: `total < 0` becomes `total <= 0`" in done.stdout


def test_earlier_pins_are_replaced_only_by_force_and_other_files_stay(cli):
    Path("target.rules").write_text(TARGET)
    Path("pins").mkdir()
    for name in ("target-pin-99.jsonl", "mine.jsonl"):
        Path("pins", name).write_text("kept")
    command = ("pin", "target.rules", "--out", "pins", "--games", 2, "--json")
    assert cli(*command).returncode == 2 and len([*Path("pins").iterdir()]) == 2
    files = json.loads(cli(*command, "--force").stdout)["files"]
    assert {*map(str, Path("pins").iterdir())} == {*files, str(Path("pins/mine.jsonl"))}


def test_a_game_in_python_cannot_be_pinned():
    with pytest.raises(rc.InputError, match="written in Python"):
        rc.pin(KUHN)


def test_a_mutant_that_cannot_read_the_cards_is_passed_over(tmp_path):
    """Without its one `use`, no card's ability could act, and the rulebook does not load."""
    (game := tmp_path / "charm.rules").write_text(
        'game charm "Charm"\nseats ann, bob\ncolumn power: abilities\n'
        "cards\n  name, power\n  Star, gain 1\nzone box: open, starts with cards\n"
        'variable gold = 0, shown\nability "gain {n}": gold += n\n'
        'rule only "Use it."\n  use first(box)\n  finish won by ann\n'
    )
    pins = rc.pin(game, games=2)
    assert "gold += n" in {each.old for each in pins.told}
    assert "use first(box)" not in {each.old for each in pins.told + pins.untold}
