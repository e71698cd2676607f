"""Moments in a game of Winx Club, on small decks that no tuning of the real ones can move.

Each deck has 17 cards: a Starter (4 points, one edge), a Pair (5 points, with a second edge that
needs a loan), three Small (2 points, one edge), six Power cards, and one Magix card of each effect.
"""

from pathlib import Path
from types import SimpleNamespace

from scripted import Script, cards, cut_down, groups, lay, names_in, stacks_in

from rulechart.model.editions.loading import load
from rulechart.model.language.play.copies import name_of

SHEET = Path(__file__).with_suffix(".csv")
OWNER_OF = {"Fire": "bloom", "Sun": "stella", "Leaf": "flora", "Song": "musa", "Spark": "tecna"}
DIE = [f"{number}{symbol}" for number in range(1, 10) for symbol in ("", " ring", " key")]
"""It has every face that an example could want."""

ROW = "row"


def small_winx(base="default", **rules):
    return load("winx", base, {"cards": str(SHEET), "deck_minimum": 17, "die": DIE, **rules})


def new_game(players=2, referee=None, **rules):
    return Script(small_winx(**rules), players, referee=referee)


def scene(step, players=2, ring=0, score=0, referee=None, **more):
    """Bloom's turn, as its `actions` start or at its `end`.

    `bloom="Bloom Pair + Fire"` lays out her Winx, and `bloom_hand=...` and the like fill a pile.
    With `bloom_deck=...`, the cards that are named nowhere are in Cloud Tower. Any other keyword
    changes a rule.
    """
    named = {key: more.pop(key) for key in list(more) if key.split("_")[0] in OWNER_OF.values()}
    chart = small_winx(**more)
    table = chart.table(chart.seats(players))
    table.values.update(active="bloom", sun_ring=ring, score=score)
    for seat in table.seats:
        for name, *powers in groups(named.get(seat, "")):
            winx = lay(table, seat, [name], f"{seat}.{ROW}")
            for power in powers:
                card = lay(table, OWNER_OF[power], [power], f"{seat}.{ROW}", winx)
                table.marks[card] = {"edge": power}
    for seat in table.seats:
        zones = {"hand": f"{seat}.hand", "discard": f"{seat}.discard", "tower": "cloud_tower"}
        for pile, zone in zones.items():
            lay(table, seat, cards(named.get(f"{seat}_{pile}", "")), zone)
        if f"{seat}_deck" in named:
            cut_down(table, seat, cards(named[f"{seat}_deck"]), "cloud_tower")
    if step == "actions":
        return Script(chart, players, step, table, referee)
    return Script(chart, players, "discarding", table, referee).give("keep")


def battle(bloom="Bloom Starter + Fire", **more):
    """Bloom's turn is ending. Unless told otherwise, she has 4 Battle Points ready."""
    return scene("end", bloom=bloom, **more)


def player(game, seat):
    table = game.table
    piles = {pile: names_in(table, f"{seat}.{pile}") for pile in ("deck", "hand", "discard")}
    tower = [name_of(card) for card in table.piles["cloud_tower"] if table.owners[card] == seat]
    return SimpleNamespace(tower=tower, **piles)


def row(game, seat):
    """A seat's Winx on the table, written as `scene` takes them."""
    return ", ".join(map(" + ".join, stacks_in(game.table, f"{seat}.{ROW}")))
