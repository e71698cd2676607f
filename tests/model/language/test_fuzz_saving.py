"""A rulebook and an amendment mean the same, however an editor saved them."""

import re
import unicodedata

import pytest

import rulechart as rc

pytestmark = pytest.mark.filterwarnings("ignore:.*read as Windows-1252")

RULEBOOK = """game duel "Duel"
seats zoé, max
column cost: number
cards
  name, cost
  Épée, 2
  "Ace, high", 3
zone deck: hidden, starts with cards
zone pile: open
variable total = 0
event paid(n) "Zoé's bill is {n}."
phase main
  rule bill "Each card is paid for, less one."
    each card in deck
      if card is "Épée": total += 10
      total += card.cost - 1
    tell paid(total)
  rule end "Zoé pays."
    finish paying -total if me is zoé else total
"""
AMENDMENT = """amends duel
after bill
  rule tip "Épée or not, there is a tip."
    if "Épée" in deck
      total += 100
"""


def tabbed(text):
    return re.sub(r"(?m)^( {2})+", lambda found: "\t" * (len(found[0]) // 2), text)


def curled(text, opening, closing):
    """The quotes round a cell of the cards are the sheet's, and stay as they are."""
    return re.sub(r'"(?!Ace|, 3)([^"\n]*)"', rf"{opening}\1{closing}", text)


SAVED = {
    "plain": str.encode,
    "tabs": lambda text: tabbed(text).encode(),
    "four spaces": lambda text: tabbed(text).expandtabs(4).encode(),
    "spaces that do not break": lambda text: tabbed(text).replace("\t", "\xa0\xa0").encode(),
    "spaces at the ends": lambda text: text.replace("\n", " \t\n  \n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "curly quotes": lambda text: curled(text, "\u201c", "\u201d").encode(),
    "German quotes": lambda text: curled(text, "\u201e", "\u201c").encode(),
    "dashes": lambda text: text.replace("-", "\N{EN DASH}").encode(),
    "accents apart": lambda text: unicodedata.normalize("NFD", text).encode(),
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Windows-1252": lambda text: curled(text, "\u201c", "\u201d").encode("cp1252"),
}


def loaded(folder, way, amendment=AMENDMENT):
    (folder / "duel.rules").write_bytes(SAVED[way](RULEBOOK))
    (folder / "tip.rules").write_bytes(SAVED[way](amendment))
    return rc.load(folder / "duel.rules", amend=[folder / "tip.rules"])


@pytest.mark.parametrize("way", SAVED)
def test_the_game_is_the_same_and_its_log_replays(tmp_path, way):
    rc.play(loaded(tmp_path, way)).save(tmp_path / "duel.jsonl")
    replay = rc.replay(tmp_path / "duel.jsonl")
    assert replay.disagreement is None
    assert "Zoé's bill is 13." in replay.story()
    assert replay.end.payoffs == {"zoé": -113, "max": 113}


@pytest.mark.parametrize("way", SAVED)
def test_a_mistake_is_told_at_its_line(tmp_path, way):
    with pytest.raises(rc.InputError) as refused:
        loaded(tmp_path, way, AMENDMENT.replace("total", "totl"))
    (problem,) = refused.value.problems
    assert problem.file.endswith("tip.rules")
    assert problem.line == (9 if way == "spaces at the ends" else 5)
    assert 'did you mean "total"' in problem.message
