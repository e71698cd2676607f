"""In MOTU a face-down play, and who is absent, look like part of the hand to the other seat."""

import random

from small_decks import duel

from rulechart.model.chart.view import events_seen, zones_seen

GOOD = ["Ace,hero,1", "Bob,hero,2", "Axe,weapon,3"]


def known_to_evil(game):
    run = game.run
    assert run.prompt.who == "evil"
    worlds = [run.sample("evil", random.Random(seed).random).table for seed in range(3)]
    assert all(world.piles["good.face_down"] for world in worlds)
    return events_seen(run.events, "evil"), zones_seen(run.table, "evil"), [w.key() for w in worlds]


def test_nothing_that_evil_sees_or_samples_depends_on_goods_play(tmp_path):
    plays = (["done"], ["play Ace", "done"], ["play Bob", "attach Axe to Bob", "done"])
    first, *others = (known_to_evil(duel(tmp_path, GOOD, []).give(*play)) for play in plays)
    assert others == [first, first]


def test_nor_on_who_turns_up(tmp_path):
    games = (duel(tmp_path, GOOD, [], attendance=True) for _ in range(2))
    rolls = (["1", "1", "1"], ["6", "2", "5"])
    one, other = (
        known_to_evil(game.give(*faces, "1", "done"))
        for game, faces in zip(games, rolls, strict=True)
    )
    assert one == other
