"""A small rulebook with a sheet and a strategy, and some edits to it."""

from pathlib import Path

RULES = """\
game duel "Duel"
seats north, south
setting hand_size "Cards dealt to each." = 2, from 1 to 3
column power: number
cards from "deck.csv"
zone deck: hidden, starts with cards
zone field: open, ordered
each seat has
  zone hand: private
  zone won: open
  variable score = 0, shown
event took(seat) "{seat} takes the cards."
value strength(card) = card.power
move play "play {card}" for card in my.hand
  put card in field
phase deal "Deal"
  rule deal.hands "Each player is dealt {hand_size} cards."
    each seat: draw hand_size from deck to my.hand
turn round "Round" until north.hand is empty
  rule round.play "Each player plays a card."
    each seat: choose play
  rule round.take "The stronger card takes both, and scores 1."
    let best = (the card in field with most strength(card)).player
    best.score += 1
    tell took(best)
    put field in best.won
rule end.count "The higher score wins."
  finish paying my.score
"""
SHEET = "name,power\nAnt,1\nBee,2\nCat,3\nDog,4\nElk,5\nFox,6\n"
STRATEGY = "strategy for duel\nscore play = card.power\n"
AMENDMENTS = {
    "upset.rules": "replace value strength(card) = 0 - card.power",
    "short.rules": 'replace setting hand_size "Cards dealt to each." = 1, from 1 to 3',
    "gnu.rules": "cards\n  name, power\n  Gnu, 7",
    "bonus.rules": """\
setting bonus "What South starts with." = 1, from 0 to 9
in deal
  rule deal.bonus "South starts with {bonus}."
    south.score += bonus""",
}


def write_duel(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    files = {"duel.rules": RULES, "deck.csv": SHEET, "duel.strategy": STRATEGY}
    files |= {name: f"amends duel\n{text}\n" for name, text in AMENDMENTS.items()}
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "duel.rules"


def edit(path: Path, *pairs: str) -> Path:
    """A copy beside the rulebook, with each text replaced by the one after it."""
    text = path.read_text()
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    (edited := path.with_name("edited.rules")).write_text(text)
    return edited
