"""The rulebook for players, and its errata."""

import re
from html import unescape

import pytest
from viewer_games import KUHN, SIEGE, siege_with

import rulechart as rc
from rulechart.diagrams.handout import Handout


def page(tmp_path, chart, against=None):
    Handout(chart, against).save(file := tmp_path / "page.html")
    body = file.read_text(encoding="utf-8").partition("<main>")[2].partition("</main>")[0]
    return " ".join(unescape(re.sub("<[^>]*>", " ", body)).split())


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_the_page_has_every_card_and_ruling_and_no_id(game, tmp_path):
    chart = rc.load(game)
    words = page(tmp_path, chart)
    assert not re.search(r"\w[._]\w", words)
    assert all(card.name in words for card in chart.rules.cards)
    assert all(f"{r.question} {r.options[r.default]}" in words for r in chart.game.rulings)


def test_the_rules_come_in_the_order_of_play():
    words = Handout(rc.load("motu")).markdown()
    order = (
        "Good deck.*hold 10.*throw in.*at most 4.*disarms.*sum of the Force.*Flying.*Leaders all"
    )
    assert re.search(order, words, re.S)


def test_the_page_follows_its_edition():
    edit = {"rings": 7, "key_on_tie": "ignore", "opening_hand": "full"}
    words = Handout(rc.load("winx", set=edit)).markdown()
    (key,) = [line for line in words.splitlines() if "a Key is rolled" in line]
    assert key.endswith("Does a Key act on a tie? No.")
    assert "moved 7 times" in words and "5 times" not in words and "dealt 6 cards" in words
    assert "dealt 6 cards" not in Handout(rc.load("winx")).markdown()
    assert "Agree on one before you play" in Handout(rc.load(SIEGE, "printed")).markdown()


def test_a_rule_takes_its_wording_for_the_ruling_in_force(tmp_path):
    both = Handout(rc.load("motu", set={"tied_bonus": "both"})).markdown()
    assert "both gain it.\n" in both and "neither gains" not in both
    for test, cause in [("tied is truth", 'no option "truth"'), ("goal > 2", "for one option")]:
        with pytest.raises(rc.InputError, match=cause):
            siege_with(tmp_path, ("      do parley\n  phase", f'      "X." if {test}\n  phase'))


def test_errata_give_what_changed_and_nothing_else(tmp_path):
    edited = siege_with(
        tmp_path,
        ('    rule muster.parley "Then there is a parley."\n      do parley\n', ""),
        ("= 3, from 1 to 20", "= 4, from 1 to 20"),
        ("Knight,  4,     soldier, 3", "Knight,  4,     soldier, 5"),
        ("Sword,   4,", "Axe,     4,"),
    )
    errata = Handout(edited, rc.load(SIEGE))
    rows = [line for line in errata.markdown().splitlines() if re.match(r"[|-] (?!---)", line)]
    assert [row for row in rows if "Before" not in row and "Name" not in row] == [
        "| Muster | Then there is a parley. | (This no longer applies.) |",
        "| Round | Whoever has 3 glory wins. After eight rounds it is a draw. "
        "| Whoever has 4 glory wins. After eight rounds it is a draw. |",
        "| Knight: Might | 3 | 5 |",
        "| Axe | 4 | weapon | 2 |",
        "- Sword",
    ]
    assert errata.warnings == []
    assert "Nothing has changed." in Handout(rc.load(SIEGE), "default").text()


def test_an_edited_copy_is_set_against_the_shipped_game_by_its_name(tmp_path):
    text = rc.load("hearts").game.rulebook.text
    (copy := tmp_path / "hearts.rules").write_text(text.replace("suit must.", "suit has to."))
    assert "Now: A player who can follow suit has to." in Handout(rc.load(copy), "hearts").text()


def test_a_change_that_no_sentence_tells_is_a_warning(tmp_path):
    edited = siege_with(tmp_path, ("count(my.field) >= 3", "count(my.field) >= 4"))
    (warning,) = Handout(edited, rc.load(SIEGE)).warnings
    assert "rule muster.room works differently" in warning.message
    shown = siege_with(tmp_path, ("zone hand: private", "zone hand: open"))
    (warning,) = Handout(shown, rc.load(SIEGE)).warnings
    assert "zone hand" in warning.message


def test_a_game_in_python_and_a_designers_words_are_printed_too(tmp_path):
    assert "the higher card takes the pot" in page(tmp_path, rc.load(str(KUHN)))
    chart = siege_with(tmp_path, ("A field holds three", "<script>x</script> *a*"))
    assert "<script>x</script> *a* soldiers." in page(tmp_path, chart)
    assert "<script>" not in Handout(chart).markdown()


def test_the_command_replaces_its_own_page_but_no_other_file(cli, tmp_path):
    mine, theirs = tmp_path / "hearts.md", tmp_path / "notes.md"
    theirs.write_text("# My notes")
    assert [cli("rules", "hearts", "-o", str(f)).returncode for f in (mine, mine, theirs)] == [
        0,
        0,
        2,
    ]
    assert "```mermaid" in mine.read_text(encoding="utf-8") and theirs.read_text() == "# My notes"
    assert ".html or .md" in cli("rules", "hearts", "-o", str(tmp_path / "a.pdf")).stderr
    errata = cli("rules", "hearts", "--set", "queen_points=7", "--against", "default").stdout
    assert re.search("Before: .*spades 13.*Now: .*spades 7", errata, re.S)
