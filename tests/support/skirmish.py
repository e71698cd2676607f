"""A small game of battles, with a reshuffle, whose results can be worked out by hand."""

from pathlib import Path

RULES = """\
game skirmish "Skirmish"
seats north, south
setting rounds "How many battles are fought." = 5, from 1 to 9
column power: number
cards from "cards.csv"
each seat has
  zone deck: hidden, starts with card in cards where card.deck is me
  zone hand: private
  zone field: open
  zone spent: open
  variable wins = 0, shown
event fought(totals: numbers by seat, winner: seat), battle
event played(seat, card), plays card
value total(seat) = sum(card.power for card in seat.field)
move play "play {card}" for card in my.hand
  quietly: put card in my.field
  tell played(me, card)
turn round "Round" until turn_number is rounds
  rule round.draw "Each player draws a card."
    each seat: draw 1 from my.deck to my.hand
  rule round.reshuffle "An empty deck is made afresh from the spent cards."
    when my.deck runs out: put my.spent in my.deck
  rule round.play "Each player plays it."
    each seat: choose play
  rule round.fight "The higher power wins. The winner's card goes back into the deck."
    let winner = the seat with most total(seat) otherwise none
    tell fought([total(north), total(south)], winner)
    if winner is not none: winner.wins += 1
    each seat: put my.field in (my.deck if me is winner and winner_keeps is card else my.spent)
rule end.count "More wins take the game."
  finish paying my.wins
ruling winner_keeps "Does the winner's card go back?", silence
  option card "Yes."
  option nothing "No."
"""
CARDS = "deck,name,power\nnorth,Ant,1\nnorth,Elk,5\nsouth,Cat,3\nsouth,Dog,4\n"
NOTES = """\
game: skirmish.rules
turn 1
north draws Ant
south draws Cat
north plays Ant
south plays Cat
turn 2
north draws Elk
south draws Cat
north plays Elk
south plays Cat
turn 3
north draws Elk
south draws Dog
north plays Elk
south plays Dog
turn 4
north draws Elk
south draws Cat
north plays Elk
south plays Cat
turn 5
north draws Elk
south draws Dog
north plays Elk
south plays Dog
"""
"""South wins 3 to 1, and then North's Elk wins four times. South reshuffles in turn 4."""


def write_skirmish() -> None:
    for name, text in {"skirmish.rules": RULES, "cards.csv": CARDS, "notes.txt": NOTES}.items():
        Path(name).write_text(text)
