"""Moments in a game of Masters of the Universe, set up in a line."""

from types import SimpleNamespace

from scripted import Script, cards, cut_down, groups, lay, names_in

from rulechart.model.editions.loading import load

ALL_BUT_HE_MAN = "He-Man, " * 5 + "Prince Adam, She-Ra, King Randor"
ALL_BUT_SKELETOR = "Skeletor, " * 5 + "Scare Glow"
"""Casualty piles that leave a side with one Leader card."""

PILES = ("hand", "reserve", "casualty")


def scene(phase, good="", evil="", referee=None, **more):
    """A phase about to start, with these hands.

    `good_casualty=...` and the like fill a pile. With `good_deck=...`, the cards that are named
    nowhere are casualties. Any other keyword changes a rule.
    """
    named = {key: more.pop(key) for key in list(more) if key.startswith(("good_", "evil_"))}
    named.update(good_hand=good, evil_hand=evil)
    chart = load("motu", set=more)
    table = chart.table(("good", "evil"))
    for seat in table.seats:
        for pile in PILES:
            lay(table, seat, cards(named.get(f"{seat}_{pile}", "")), f"{seat}.{pile}")
        if f"{seat}_deck" in named:
            cut_down(table, seat, cards(named[f"{seat}_deck"]), f"{seat}.casualty")
    return Script(chart, None, phase, table, referee)


def moves_for(play):
    moves = []
    for first, *carried in groups(play):
        moves += [f"play {first}", *(f"attach {card} to {first}" for card in carried)]
    return moves


def building(good="", holding="", **more):
    """Good has laid out this much of a play, and is holding more cards."""
    return scene("battle", f"{good.replace('+', ',')}, {holding}", **more).give(*moves_for(good))


def showdown(good="", evil="", good_keeps="", evil_keeps="", **more):
    """Both plays are made, and the game goes on until somebody is asked."""
    hands = (f"{good}, {good_keeps}", f"{evil}, {evil_keeps}")
    game = scene("battle", *(hand.replace("+", ",") for hand in hands), **more)
    return game.give(*moves_for(good), "done", *moves_for(evil), "done")


def fight(good="", evil="", **more):
    """A whole battle, in which a Whip has only one Weapon to take."""
    game = showdown(good, evil, **more)
    while not game.logged("fought"):
        (forced,) = game.options
        game.give(forced)
    return game


def side(game, seat):
    piles = (*PILES, "deck", "absent")
    return SimpleNamespace(**{pile: names_in(game.table, f"{seat}.{pile}") for pile in piles})
