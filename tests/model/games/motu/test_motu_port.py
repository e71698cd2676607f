"""Masters of the Universe as a rulebook plays just as the game in Python does."""

import pytest
from ports import abilities_used, every_pair, in_lockstep, referred, rulebook_of, views_of

import rulechart as rc

RULEBOOK = rulebook_of("motu")
OPTIONS = {ruling.key: [*ruling.options] for ruling in rc.load("motu").game.rulings}
CHOICES = OPTIONS | {
    "attendance": [False, True],
    "hand_size": [10, 4, 14],
    "redraw_limit": [5, 0, 12],
    "max_fighters": [4, 1, 6],
}
PAIRS = every_pair(CHOICES)
BONUSES = ("flying", "spy", "vehicle", "creature", "hero", "spell_caster", "weapon")
POINTS = {f"bonus_{bonus}": 2**at for at, bonus in enumerate(BONUSES)}

# Small decks, so that rare rules come up: both sides disarm, and some names are in both.
ARSENAL = """deck,name,count,type,force,traits,ability
good,King,2,hero,3,leader,takes 3 weapons
good,Owl,1,creature,2,leader; flying; spy,disarm
good,Twin,2,hero,2,flying,
good,Monk,1,hero,2,Spell Caster,0 weapons
good,Lash,2,weapon,1,,disarm
good,Wand,2,weapon,1,spell caster,force 4 on King; force 0 on Twin
good,Cart,2,vehicle,1,spy,only on King; only on Monk
good,Hoot,1,special,2,,only on Owl; only on Twin
good,Ruse,2,plot,1,spy,disarm
evil,Queen,2,hero,3,leader; spell caster,Takes 2 Weapons
evil,Twin,2,hero,2,spy,
evil,Rat,3,creature,1,,
evil,Lash,2,weapon,2,,disarm; only on Queen
evil,Crown,1,weapon,1,leader,force 3 on Twin
evil,Pike,2,weapon,2,flying,
evil,Bat,2,vehicle,1,flying,force 2 on Queen
evil,Curse,2,special,1,spell caster,
evil,Ghost,0,hero,9,leader,
"""
# Level forces and one Leader each: ties, and both Leaders falling together.
MIRROR = "deck,name,count,type,force,traits,ability\n" + "".join(
    f"{deck},{row}\n"
    for deck in ("good", "evil")
    for row in ("Chief,1,hero,1,leader,", "Guard,2,hero,1,,", "Whip,2,weapon,0,,disarm")
)


def both(rules="default", rulebook=RULEBOOK, **changes):
    return rc.load("motu", rules, set=changes), rc.load(rulebook, rules, set=changes)


def compare(charts, seed, bots="random"):
    played = in_lockstep(*charts, seed, bots=bots, views=views_of(charts[0]))
    assert abilities_used(played.old) == abilities_used(played.new)
    assert played.new.result or played.new.halted.reason == "turn_limit"
    return played


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")
    for name, text in {"arsenal": ARSENAL, "mirror": MIRROR}.items():
        (folder / f"{name}.csv").write_text(text)
    return {path.stem: str(path) for path in folder.iterdir()}


@pytest.mark.parametrize("bots", ["random", "greedy"])
def test_the_printed_decks_play_alike(bots):
    old, new = both(**POINTS)
    assert [card.cells() for card in new.rules.cards] == [card.cells() for card in old.rules.cards]
    assert compare((old, new), 1, bots).new.result


def test_every_pair_of_options_plays_alike(sheets):
    for seed, picks in enumerate(PAIRS):
        compare(both(cards=sheets["arsenal"], turn_limit=4, **picks, **POINTS), seed)


@pytest.mark.parametrize("both_lose", OPTIONS["both_lose"])
def test_both_leaders_fall_alike(sheets, both_lose):
    charts = both(cards=sheets["mirror"], redraw_to="casualty", both_lose=both_lose, turn_limit=3)
    games = [compare(charts, seed).new for seed in range(4)]
    assert any(all(gauge.value == 0 for gauge in game.table.gauges()) for game in games)


def test_as_printed_the_same_rulings_reach_the_referee(sheets):
    charts = both("printed", cards=sheets["arsenal"], turn_limit=5)
    for game in (compare(charts, seed) for seed in range(4)):
        assert referred(game.new) == referred(game.old)


def test_a_seed_gives_random_bots_the_same_game():
    old, new = (rc.play(chart, bots="random", seed=7).log.events for chart in both())
    assert [e.tell() for e in new if e.tell()] == [e.tell() for e in old if e.tell()]
