"""An example for every clause. Each total is worked out by hand from the card lists."""

import pytest
from motu_scenes import ALL_BUT_HE_MAN, ALL_BUT_SKELETOR, building, fight, scene, showdown, side
from scripted import Script, clauses_without_an_example, example

from rulechart.model.editions.loading import load

SEVEN = "Teela, Orco, Fisto, Mace, Zoar, Sword, Roboto"


def test_every_clause_has_an_example():
    assert clauses_without_an_example(load("motu").game, globals()) == set()
    assert "attach.flying" in clauses_without_an_example(load("motu").game, {})


@example("setup.decks")
def test_each_side_starts_with_its_own_deck_and_two_empty_piles():
    game = Script(load("motu"))
    good, evil = side(game, "good"), side(game, "evil")
    assert (len(good.deck), len(evil.deck)) == (63, 62)
    assert good.reserve == good.casualty == evil.reserve == evil.casualty == []
    assert game.run.prompt.weights()["He-Man"] == 6
    assert "Skeletor" not in game.options


@example("turn.phases")
def test_a_turn_is_draw_redraw_battle_and_discard():
    game = Script(load("motu", set={"hand_size": 1}))
    phases = []
    for answer in ("Teela", "Karg", "keep", "keep", "play Teela", "done", "done"):
        phases.append(game.run.state.split(".")[1])
        game.give(answer)
    assert phases == ["draw", "draw", "redraw", "redraw", "battle", "battle", "battle"]
    assert (side(game, "good").reserve, side(game, "evil").casualty) == (["Teela"], ["Karg"])
    assert (game.table.turn, game.run.state.split(".")[1]) == (2, "draw")


@example("draw.fill")
def test_both_sides_draw_up_to_ten():
    game = scene("draw", good=SEVEN, evil="Skeletor, " * 6 + "Karg, Blade, Whip")
    game.give("He-Man", "He-Man", "Rotar", "Faker")
    assert [draw.seat for draw in game.logged("drew")] == ["good", "good", "good", "evil"]
    assert len(side(game, "good").hand) == len(side(game, "evil").hand) == 10
    assert "keep" in game.options


@example("draw.fill")
def test_a_card_that_is_not_in_the_deck_cannot_be_drawn():
    assert scene("draw", good="Teela").refuses("Teela") == "draw.fill"


@example("draw.reshuffle")
def test_the_reserve_becomes_the_deck_and_the_casualties_do_not():
    game = scene("draw", good=SEVEN, good_deck="He-Man", good_reserve="Rotar, Tytus, Stridor")
    assert not game.logged("reshuffled")
    game.give("He-Man")
    assert sorted(game.options) == ["Rotar", "Stridor", "Tytus"]
    assert side(game, "good").reserve == []


def test_with_no_deck_and_no_reserve_the_hand_stays_short():
    game = scene("draw", good=SEVEN, good_deck="He-Man").give("He-Man")
    assert len(side(game, "good").hand) == 8
    assert game.run.prompt.seat == "evil"


@example("draw.attendance")
@pytest.mark.parametrize("face", "123456")
def test_a_fighter_who_rolls_four_or_more_misses_the_battle(face):
    game = scene("draw", good="Mace, Teela", evil="Minions, Whip", hand_size=2, attendance=True)
    assert game.options == list("123456")
    game.give(face, "1", "keep", "keep")
    assert [roll.card for roll in game.logged("rolled")] == ["Teela", "Minions"]
    if face in "123":
        assert game.options == ["play Teela", "done"]
    else:
        assert game.refuses("play Teela") == "draw.attendance"


@example("draw.attendance")
def test_absence_is_for_one_copy_and_one_turn():
    game = scene("draw", good="He-Man, He-Man", evil="Whip, Machine", hand_size=2, attendance=True)
    game.give("6", "1", "keep", "keep", "play He-Man", "done", "done")
    assert (side(game, "good").hand, side(game, "good").absent) == (["He-Man"], [])


@example("draw.attendance")
def test_an_absent_fighter_falls_with_the_losers_hand():
    game = scene("draw", good="Teela", evil="Karg", hand_size=1, attendance=True)
    game.give("6", "1", "keep", "keep", "done", "play Karg", "done")
    assert side(game, "good").casualty == ["Teela"]


@example("redraw.discard")
def test_at_most_five_cards_are_thrown_in():
    game = scene("redraw", good=SEVEN)
    assert game.refuses("discard He-Man") == "redraw.discard"
    game.give(*(f"discard {card}" for card in ("Teela", "Orco", "Fisto", "Mace", "Zoar")))
    assert game.refuses("discard Sword") == "redraw.discard"
    assert "at most 5" in game.reason
    assert side(game.give("keep"), "good").hand == ["Roboto", "Sword"]


@example("redraw.refill")
def test_thrown_cards_are_replaced_once_both_sides_have_chosen():
    game = scene("redraw", good="Teela, Mace", evil="Karg, Whip", hand_size=2)
    game.give("discard Mace", "keep", "discard Karg", "discard Whip", "keep")
    game.give("Sword", "Blade", "Faker")
    assert side(game, "good").hand == ["Sword", "Teela"]
    assert side(game, "evil").hand == ["Blade", "Faker"]
    assert game.options == ["play Teela", "done"]


@example("redraw.refill", "draw.reshuffle")
def test_a_card_just_thrown_in_can_come_straight_back():
    game = scene("redraw", good="He-Man", evil="Karg", good_deck="", hand_size=1)
    assert game.give("discard He-Man", "keep", "keep").options == ["He-Man"]


@example("play.hand")
def test_a_play_comes_from_the_hand_and_may_be_empty():
    assert building(holding="Teela").refuses("play He-Man") == "play.hand"
    assert fight(good="", good_keeps="He-Man", evil="Karg").totals == {"good": 0, "evil": 7 + 5}


@example("play.fighters")
def test_a_fifth_fighter_is_refused():
    game = building("Teela, Fisto, Roboto, Orco", holding="Rotar, Tytus, Teamwork")
    assert game.refuses("play Rotar") == game.refuses("play Tytus") == "play.fighters"
    assert game.options == ["play Teamwork", "done"]


@example("play.same_hero")
def test_he_man_plays_once_but_may_stand_beside_prince_adam():
    game = building("He-Man", holding="He-Man, Prince Adam")
    assert game.refuses("play He-Man") == "play.same_hero"
    assert game.options == ["play Prince Adam", "done"]


@example("play.special")
def test_a_play_has_one_special(tmp_path):
    sheet = tmp_path / "cards.csv"
    sheet.write_text(
        "deck,name,count,type,force,traits\n"
        "good,Hero,1,H,1,leader\ngood,Roar,2,S,3,\ngood,Plan,1,P,2,\nevil,Foe,1,H,1,leader\n"
    )
    game = building("Roar", holding="Roar, Plan", cards=str(sheet))
    assert game.refuses("play Roar") == "play.special"
    assert game.options == ["play Plan", "done"]


@example("play.plot")
def test_a_play_has_one_plot_device_which_needs_no_hero():
    assert building("Teamwork", holding="Creation").refuses("play Creation") == "play.plot"
    assert fight(good="Teamwork", evil="Disappear in a Mist").totals == {"good": 10, "evil": 9}


@example("attach.hero")
def test_weapons_and_vehicles_need_a_hero_in_the_play():
    game = building("Fisto", holding="Mace, Zoar, Teela")
    assert game.refuses("play Mace") == game.refuses("play Zoar") == "attach.hero"
    assert game.refuses("attach Mace to Teela") == "attach.hero"
    assert game.refuses("attach Teela to Fisto") == "attach.hero"


@example("attach.weapon", "attach.more")
def test_a_hero_carries_one_weapon_and_man_at_arms_two():
    game = building("Fisto + Mace, Man-At-Arms + Sword + Battle Axe", holding="Laser Rifle")
    assert game.refuses("attach Laser Rifle to Fisto") == "attach.weapon"
    assert game.refuses("attach Laser Rifle to Man-At-Arms") == "attach.weapon"


@example("attach.vehicle")
def test_a_hero_rides_one_vehicle_beside_a_weapon():
    game = building("Man-At-Arms + Mace + Stridor", holding="Zoar")
    assert game.refuses("attach Zoar to Man-At-Arms") == "attach.vehicle"


@example("attach.creature")
def test_a_creature_carries_nothing():
    game = building("Orco", holding="Mace, Zoar")
    assert game.refuses("attach Mace to Orco") == "attach.creature"
    assert game.refuses("attach Zoar to Orco") == "attach.creature"


@example("attach.flying")
def test_a_flying_hero_takes_a_weapon_but_no_vehicle():
    game = building("Stratos + Mace", holding="Zoar")
    assert game.refuses("attach Zoar to Stratos") == "attach.flying"
    assert all(word in game.reason for word in ("Stratos", "flies", "Zoar"))


@example("attach.only")
def test_the_power_sword_and_the_thunder_punch_are_he_mans_alone():
    game = building("Prince Adam", holding="Power Sword, Thunder Punch power")
    assert game.refuses("attach Power Sword to Prince Adam") == "attach.only"
    assert game.refuses("play Thunder Punch power") == "attach.only"
    battle = fight(good="He-Man + Power Sword, Thunder Punch power, Teamwork", evil="Karg")
    assert battle.totals == {"good": 10 + 10 + 10 + 10 + 5, "evil": 7}


@example("battle.disarm")
def test_the_whip_disarms_before_the_totals_are_counted():
    battle = fight(good="He-Man + Power Sword", evil="Skeletor + Whip")
    assert battle.totals == {"good": 10, "evil": 21}
    assert side(battle, "good").reserve == ["Power Sword"]
    assert side(battle, "good").casualty == ["He-Man"]


@example("battle.disarm")
def test_the_whip_takes_one_weapon_and_never_a_vehicle():
    game = showdown("Man-At-Arms + Mace + Sword + Stridor, Fisto + Atak Trak", "Karg + Whip")
    assert game.refuses("whip Fisto") == "battle.disarm"
    assert game.give("whip Man-At-Arms").refuses("drop Stridor") == "battle.disarm"
    # Good has the most Vehicles and Heroes. Weapons are level at one each.
    assert game.give("drop Mace").totals == {"good": 7 + 4 + 5 + 9 + 4 + 10, "evil": 7 + 2}


def test_a_whip_with_nobody_to_disarm_is_an_ordinary_weapon():
    assert showdown("Fisto", "Karg + Whip").totals == {"good": 9, "evil": 7 + 2 + 5}


def test_a_whip_left_in_hand_disarms_nobody():
    assert showdown("Fisto + Mace", "Karg", evil_keeps="Whip").totals == {"good": 16, "evil": 7}


@example("abilities.act")
def test_a_card_has_its_ability_from_the_start_of_a_game():
    game = Script(load("motu", set={"hand_size": 2}))
    game.give("Teela", "Power Sword", "Karg", "Blade", "keep", "keep", "play Teela")
    assert game.options == ["done"]


@example("battle.force")
def test_only_played_cards_add_their_force():
    battle = fight(good="Fisto, Roboto, Creation", good_keeps="He-Man", evil="Karg, Faker")
    assert battle.totals == {"good": 9 + 8 + 9, "evil": 7 + 6}


@example("battle.force_on")
def test_the_havok_staff_is_nine_in_skeletors_hand_and_two_in_any_other():
    assert fight(evil="Skeletor + Havok Staff").totals["evil"] == 9 + 9 + 15
    assert fight(evil="Skeletor, Karg + Havok Staff").totals["evil"] == 9 + 7 + 2 + 15


@example("battle.counts_as")
def test_the_cosmic_key_and_the_magic_amulet_are_weapons_and_spell_casters():
    assert fight(good="Teela + Cosmic Key", evil="Skeletor").totals == {"good": 25, "evil": 9}
    assert fight(good="Fisto", evil="Karg + Magic Amulet").totals == {"good": 9, "evil": 14 + 10}


@example("bonus.flying")
def test_the_most_flying_cards_earn_five_whether_heroes_or_vehicles():
    assert fight(good="Stratos", evil="Karg").totals == {"good": 4 + 5, "evil": 7}
    battle = fight(good="Fisto + Stridor", evil="Karg + Screeech")
    assert battle.totals == {"good": 9 + 5, "evil": 7 + 5 + 5}


@example("bonus.spy")
def test_the_most_spies_earn_five():
    battle = fight(good="Mekaneck, Moss Man", evil="Ninjor, Karg")
    assert battle.totals == {"good": 4 + 6 + 5, "evil": 7 + 7}


@example("bonus.vehicle")
def test_the_most_vehicles_earn_five():
    assert fight(good="Fisto", evil="Karg + Spydor").totals == {"good": 9, "evil": 7 + 8 + 5}


@example("bonus.creature")
def test_the_most_creatures_earn_five():
    assert fight(good="Tytus", evil="Minions, Minions").totals == {"good": 9, "evil": 4 + 4 + 5}


@example("bonus.hero")
def test_the_most_heroes_earn_five():
    assert fight(good="Fisto, Rotar", evil="Karg").totals == {"good": 9 + 6 + 5, "evil": 7}


@example("bonus.spell_caster")
def test_the_most_spell_casters_earn_five():
    assert fight(good="Fisto", evil="Evil-Lyn").totals == {"good": 9, "evil": 6 + 5}


@example("bonus.weapon")
def test_the_most_weapons_earn_five():
    assert fight(good="Fisto + Mace", evil="Karg").totals == {"good": 9 + 2 + 5, "evil": 7}


@example("bonus.level")
def test_a_level_count_earns_neither_side_the_bonus():
    assert fight(good="Fisto + Mace", evil="Karg + Spiked Club").totals == {"good": 11, "evil": 10}


def test_each_bonus_has_its_own_number():
    points = {"flying": 100, "spy": 200, "vehicle": 400, "creature": 800, "hero": 1600}
    rules = {f"bonus_{kind}": value for kind, value in points.items()}
    battle = fight("Moss Man + Zoar + Mace, Orco", bonus=3200, bonus_weapon=6400, **rules)
    assert battle.totals["good"] == 6 + 5 + 2 + 5 + 12_700


@example("battle.result", "discard.winner")
def test_the_winner_reserves_the_play_and_keeps_the_rest():
    good = side(fight(good="Fisto + Mace", good_keeps="Teela", evil="Karg"), "good")
    assert (good.reserve, good.hand, good.casualty) == (["Fisto", "Mace"], ["Teela"], [])


@example("discard.loser")
def test_the_losers_play_and_hand_are_casualties():
    evil = side(fight(good="Fisto", evil="Karg", evil_keeps="Skeletor"), "evil")
    assert (evil.reserve, evil.hand, evil.casualty) == ([], [], ["Karg", "Skeletor"])


@example("battle.tie")
def test_on_a_tie_nobody_falls():
    battle = fight(good="He-Man + Battle Armor", evil="Skeletor + Spiked Club", evil_keeps="Karg")
    assert battle.totals == {"good": 17, "evil": 17}
    assert side(battle, "good").reserve == ["Battle Armor", "He-Man"]
    assert side(battle, "evil").reserve == ["Karg", "Skeletor", "Spiked Club"]
    assert side(battle, "good").casualty == side(battle, "evil").casualty == []


@example("end.leaders")
def test_a_side_loses_when_its_last_leader_falls():
    lost = fight(good_keeps="He-Man", evil="Karg", good_casualty=ALL_BUT_HE_MAN)
    assert (lost.winner, lost.run.result.payoffs) == ("evil", {"good": -1, "evil": 1})
    assert fight("Fisto, Rotar", "Skeletor", evil_casualty=ALL_BUT_SKELETOR).winner == "good"


def test_a_leader_still_in_the_deck_keeps_a_side_alive():
    assert fight(good="Stondar", evil="Blade", good_casualty=ALL_BUT_HE_MAN).winner is None


def test_a_game_that_reaches_the_turn_limit_has_no_result():
    run = fight(good="Fisto", evil="Karg", turn_limit=1).run
    assert (run.halted.reason, run.result) == ("turn_limit", None)


def test_the_limits_follow_their_settings():
    assert building("Fisto", "Rotar", max_fighters=1).refuses("play Rotar") == "play.fighters"
    assert scene("redraw", good=SEVEN, redraw_limit=0).options == ["keep"]
