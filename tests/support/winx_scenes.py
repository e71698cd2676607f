"""Moments in a game of Winx Club, on small decks that no tuning of the real ones can move.

Each deck has 17 cards: a Starter (4 points, one edge), a Pair (5 points, with a second edge that
needs a loan), three Small (2 points, one edge), six Power cards, and one Magix card of each effect.
"""

from pathlib import Path

from scripted import Script, cards, groups

from rulechart.model.editions.loading import load
from rulechart.model.games.winx.table import Power, Winx

SHEET = Path(__file__).with_suffix(".csv")
OWNER_OF = {"Fire": "bloom", "Sun": "stella", "Leaf": "flora", "Song": "musa", "Spark": "tecna"}
DIE = [f"{number}{symbol}" for number in range(1, 10) for symbol in ("", " ring", " key")]
"""It has every face that an example could want."""

STATES = {"actions": "turn.magix.offering", "battle": "turn.battle.mustering", "end": "turn.ending"}
PILES = ("hand", "discard", "tower")


def small_winx(base="default", **rules):
    return load("winx", base, {"cards": str(SHEET), "deck_minimum": 17, "die": DIE, **rules})


def new_game(players=2, referee=None, **rules):
    return Script(small_winx(**rules), players, referee=referee)


def scene(step, players=2, ring=0, score=0, referee=None, **more):
    """A step of Bloom's turn about to start.

    `bloom="Bloom Pair + Fire"` lays out her Winx, and `bloom_hand=...` and the like fill a pile.
    With `bloom_deck=...`, the cards that are named nowhere are in Cloud Tower. Any other keyword
    changes a rule.
    """
    named = {key: more.pop(key) for key in list(more) if key.split("_")[0] in OWNER_OF.values()}
    chart = small_winx(**more)
    table = chart.table(chart.seats(players))
    table.turn, table.ring, table.score = 1, ring, score
    for seat, player in table.players.items():
        for name, *powers in groups(named.get(seat, "")):
            player.deck.remove(name)
            winx = Winx(name, chart.kit.decks[seat].winx[name].edges)
            for power in powers:
                table.players[OWNER_OF[power]].deck.remove(power)
                winx = winx.with_power(Power(OWNER_OF[power], power, power))
            player.winx.append(winx)
    for seat, player in table.players.items():
        for pile in PILES:
            for card in sorted(cards(named.get(f"{seat}_{pile}", ""))):
                player.deck.remove(card)
                getattr(player, pile).append(card)
        if f"{seat}_deck" in named:
            rest, player.deck = player.deck, sorted(cards(named[f"{seat}_deck"]))
            for card in player.deck:
                rest.remove(card)
            player.tower = sorted(player.tower + rest)
    return Script(chart, players, STATES[step], table, referee)


def battle(bloom="Bloom Starter + Fire", **more):
    """Bloom's turn is ending. Unless told otherwise, she has 4 Battle Points ready."""
    return scene("battle", bloom=bloom, **more)


def player(game, seat):
    return game.table.players[seat]


def row(game, seat):
    """A seat's Winx on the table, written as `scene` takes them."""
    stacks = ([winx.name, *(p.card for p in winx.powers)] for winx in player(game, seat).winx)
    return ", ".join(" + ".join(stack) for stack in stacks)
