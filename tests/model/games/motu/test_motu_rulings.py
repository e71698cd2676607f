"""Every ruling in each of its options, both settled beforehand and picked by a referee."""

import pytest
from motu_scenes import ALL_BUT_HE_MAN, ALL_BUT_SKELETOR, building, fight, scene, showdown, side
from scripted import Rulings

from rulechart.model.chart.view import zones_seen
from rulechart.model.editions.loading import load

RULINGS = Rulings()


@RULINGS.decides(reserve=(["Mace"], []), casualty=([], ["Mace"]))
def redraw_to(**rules):
    game = scene("redraw", good="Mace", **rules).give("discard Mace", "keep")
    return game, (side(game, "good").reserve, side(game, "good").casualty)


@RULINGS.decides(played_and_hand=([], ["Blade", "Karg"]), played=(["Blade"], ["Karg"]))
def loser_discards(**rules):
    game = fight(good="Fisto", evil="Karg", evil_keeps="Blade", **rules)
    return game, (side(game, "evil").hand, side(game, "evil").casualty)


@RULINGS.decides(played_and_hand=([], []), played=(["Mace"], ["Whip"]))
def tie_discards(**rules):
    game = fight(good="Roboto", good_keeps="Mace", evil="Blade", evil_keeps="Whip", **rules)
    return game, (side(game, "good").hand, side(game, "evil").hand)


@RULINGS.decides(nobody={"good": 11, "evil": 10}, both={"good": 21, "evil": 20})
def tied_bonus(**rules):
    """Heroes and Weapons are level. Nobody has a card for the other five."""
    game = fight(good="Fisto + Mace", evil="Karg + Spiked Club", **rules)
    return game, game.totals


@RULINGS.decides(draw=("nobody", 0), good_wins=("good", 1), evil_wins=("evil", -1))
def both_lose(**rules):
    """Good throws its last Leader away, and then beats Evil's."""
    fallen = {"good_casualty": ALL_BUT_HE_MAN, "evil_casualty": ALL_BUT_SKELETOR}
    game = scene(
        "redraw", "He-Man", "Skeletor", hand_size=1, redraw_to="casualty", **fallen, **rules
    )
    game.give("discard He-Man", "keep", "keep", "Fisto", "play Fisto", "done", "done")
    return game, (game.winner, game.run.result.payoffs["good"])


@RULINGS.decides(before_scoring={"good": 10, "evil": 21}, after_force={"good": 20, "evil": 21})
def whip_timing(**rules):
    game = fight(good="He-Man + Power Sword", evil="Skeletor + Whip", **rules)
    assert side(game, "good").reserve == ["Power Sword"]
    return game, game.totals


@RULINGS.decides(end_of_turn=None, at_once="evil")
def defeat_checked(**rules):
    game = scene("redraw", "He-Man", good_casualty=ALL_BUT_HE_MAN, redraw_to="casualty", **rules)
    return game, game.give("discard He-Man", "keep").winner


@RULINGS.decides(
    attacker_then_owner=("evil", "good"), attacker=("evil", "evil"), owner=("good", "good")
)
def whip_chooser(**rules):
    game = showdown("Man-At-Arms + Mace + Sword, Fisto + Battle Axe", "Karg + Whip", **rules)
    assert game.options == ["whip Fisto", "whip Man-At-Arms"]
    pickers = game.asked, game.give("whip Man-At-Arms").asked
    assert game.options == ["drop Mace", "drop Sword"]
    return game, pickers


@RULINGS.decides(allowed=["play Minions", "done"], barred=["done"])
def same_creature(**rules):
    game = scene("battle", evil="Minions, Minions", **rules).give("done", "play Minions")
    return game, game.options


@RULINGS.decides(
    simultaneous=("good", []), good_first=("good", ["Fisto"]), evil_first=("evil", ["Karg"])
)
def play_order(**rules):
    """Who chooses first, and what the other side then sees of the play."""
    game = scene("battle", good="Fisto", evil="Karg", **rules)
    first = game.asked
    game.give(game.options[0], "done")
    zones = zones_seen(game.table, game.asked)
    seen = [card for zone in zones if zone.name == "play" for card in zone.cards]
    assert game.give(game.options[0], "done").totals == {"good": 9, "evil": 7}
    return game, (first, seen)


@RULINGS.decides(combined=["done"], each=["play Orco", "done"])
def fighter_limit(**rules):
    game = building("Teela, Fisto, Roboto, Rotar", holding="Orco, Rokkon", **rules)
    return game, game.options


@RULINGS.decides(cards={"good": 25, "evil": 9}, fighters={"good": 20, "evil": 9})
def bonus_counts(**rules):
    """Teela with the Key is two Spell Caster cards, but one fighter."""
    game = fight(good="Teela + Cosmic Key", evil="Skeletor", **rules)
    return game, game.totals


@RULINGS.decides(every_copy=None, each_name="good")
def leaders_lost(**rules):
    game = fight(good="Fisto, Rotar", evil="Skeletor", evil_casualty="Scare Glow", **rules)
    return game, game.winner


@RULINGS.decides(reserve=(["Mace"], ["Fisto"]), casualty=([], ["Fisto", "Mace"]))
def whipped_to(**rules):
    game = fight(good="Fisto + Mace", evil="Karg + Whip", **rules)
    return game, (side(game, "good").reserve, side(game, "good").casualty)


@RULINGS.decides(
    good_first=("good", ["Mace"]), evil_first=("evil", ["Whip"]), simultaneous=("good", [])
)
def redraw_order(**rules):
    """Who chooses first, and what the other side then sees of the discards."""
    game = scene("redraw", good="Mace", evil="Whip", **rules)
    first = game.asked
    game.give(game.options[0], "keep")
    zones = zones_seen(game.table, game.asked)
    seen = [card for zone in zones if zone.name != "hand" for card in zone.cards if card != "?"]
    game.give(game.options[0], "keep")
    assert (side(game, "good").reserve, side(game, "evil").reserve) == (["Mace"], ["Whip"])
    return game, (first, seen)


@RULINGS.decides(attached=9 + 7 + 2 + 15, same_play=9 + 7 + 9 + 15)
def with_hero(**rules):
    game = fight(evil="Skeletor, Karg + Havok Staff", **rules)
    return game, game.totals["evil"]


def test_every_option_of_every_ruling_has_a_scene():
    RULINGS.check_complete(load("motu").game)


@pytest.mark.parametrize(("key", "option"), RULINGS.cases())
def test_a_settled_ruling(key, option):
    RULINGS.check_settled(key, option)


@pytest.mark.parametrize(("key", "option"), RULINGS.cases())
def test_an_open_ruling_is_put_to_the_referee_once(key, option):
    RULINGS.check_left_open(key, option)


def test_the_printed_rules_leave_six_rulings_open():
    assert set(load("motu", "printed").rules.open) == {
        *("redraw_to", "loser_discards", "tie_discards"),
        *("tied_bonus", "both_lose", "whip_timing"),
    }
    assert load("motu").rules.open == ()


def test_the_referee_is_not_asked_where_the_options_agree():
    game = fight(good="Fisto, Rotar", evil="Karg + Whip", tied_bonus="open", whip_timing="open")
    assert game.totals == {"good": 9 + 6 + 5, "evil": 7 + 2 + 5}
    assert not game.logged("ruled")


def test_a_side_that_threw_its_last_leader_away_loses_even_by_winning_the_battle():
    rules = {"hand_size": 1, "redraw_to": "casualty"}
    game = scene("redraw", "He-Man", "Karg", good_casualty=ALL_BUT_HE_MAN, **rules)
    game.give("discard He-Man", "keep", "keep", "Fisto", "play Fisto", "done", "done")
    assert (game.totals, game.winner) == ({"good": 14, "evil": 0}, "evil")
