"""An example for every clause, worked out by hand on the small decks of `winx_scenes`."""

import pytest
from scripted import clauses_without_an_example, example, names_in
from winx_scenes import battle, new_game, player, row, scene, small_winx

SEATS = ["bloom", "stella", "flora", "musa", "tecna"]
POWERS = ["Fire", "Sun", "Leaf", "Song", "Spark"]


def test_every_clause_has_an_example():
    assert clauses_without_an_example(small_winx().game, globals()) == set()
    assert "symbol.key" in clauses_without_an_example(small_winx().game, {})


@example("setup.players", "turn.next")
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_two_to_five_players_take_turns_round_the_table(players):
    game = new_game(players, hand_size=1)
    for power in POWERS[:players]:
        game.give(power, "done", "keep")
    assert [turn.seat for turn in game.logged("activated")] == [*SEATS[:players], "bloom"]


@example("setup.midnight")
def test_the_night_starts_with_nothing_gained_or_lost():
    table = new_game().table
    assert (table.ring, table.score) == (0, 0)


@example("setup.deck", "setup.cards", "setup.starter")
def test_each_starter_leaves_its_deck_for_the_table():
    game = new_game()
    assert (row(game, "bloom"), row(game, "stella")) == ("Bloom Starter", "Stella Starter")
    assert len(player(game, "bloom").deck) == 17 - 1
    assert "Bloom Starter" not in game.options


@example("setup.hands")
def test_a_full_opening_hand_is_dealt_to_each_player_in_turn():
    game = new_game(opening_hand="full", hand_size=1).give("Fire", "Sun")
    assert (player(game, "bloom").hand, player(game, "stella").hand) == (["Fire"], ["Sun"])


@example("turn.youngest")
def test_the_youngest_has_the_first_seat_whichever_deck_she_plays():
    game = new_game(["musa", "bloom"])
    assert (game.table.turn, game.run.prompt.seat) == (1, "musa")


@example("draw.fill")
def test_a_turn_starts_with_drawing_up_to_six():
    game = scene("end", stella_hand="Sun, Sun, Sun, Sun").give("Sun", "Stella Small")
    assert len(player(game, "stella").hand) == 6
    assert (game.asked, game.options) == ("stella", ["play Stella Small", "done"])


def test_a_hand_of_more_than_six_draws_nothing_and_loses_nothing():
    game = scene("end", stella_hand="Sun, " * 6 + "Stella Small")
    assert (game.asked, len(player(game, "stella").hand)) == ("stella", 7)


@example("draw.empty")
def test_an_empty_deck_is_rebuilt_only_when_a_card_is_due():
    game = scene("end", stella_deck="Sun", stella_discard="Stella Pair", hand_size=1).give("Sun")
    assert (game.asked, game.table.ring) == ("stella", 0)
    game = scene("end", stella_deck="Sun", stella_discard="Stella Pair", hand_size=2).give("Sun")
    assert (game.options, game.table.ring) == (["Stella Pair"], 1)


@example("draw.empty")
def test_with_no_deck_and_no_discards_she_draws_short():
    game = scene("end", stella_deck="Sun").give("Sun")
    assert (game.asked, player(game, "stella").hand, game.table.ring) == ("stella", ["Sun"], 0)


@example("play.any")
def test_she_takes_as_many_actions_as_she_likes_with_the_cards_she_holds():
    game = scene("actions", stella="Stella Pair", bloom_hand="Bloom Small, Fire, Fire")
    assert game.refuses("play Bloom Pair") == "play.any"
    game.give("play Bloom Small", "lend Fire to Stella Pair", "put Fire on Bloom Small")
    assert (row(game, "bloom"), game.options) == ("Bloom Small + Fire", ["done"])


@example("play.winx")
def test_a_fourth_winx_is_refused():
    game = scene(
        "actions", bloom="Bloom Starter, Bloom Small", bloom_hand="Bloom Pair, Bloom Small"
    )
    assert game.give("play Bloom Pair").refuses("play Bloom Small") == "play.winx"


@example("play.power")
def test_a_power_card_needs_an_empty_edge_that_asks_for_it():
    game = scene("actions", bloom="Bloom Pair", bloom_hand="Fire, Fire")
    assert game.refuses("play Fire") == game.refuses("put Fire on Bloom Small") == "play.power"
    assert game.give("put Fire on Bloom Pair").refuses("put Fire on Bloom Pair") == "play.power"
    assert "needs Sun" in game.reason


def test_two_copies_of_a_winx_are_told_apart():
    game = scene("actions", bloom="Bloom Small, Bloom Small", bloom_hand="Fire")
    assert (
        row(game.give("put Fire on Bloom Small (2)"), "bloom") == "Bloom Small, Bloom Small + Fire"
    )


@example("loan.lend")
def test_she_lends_to_any_friends_whose_winx_need_the_card():
    friends = {"stella": "Stella Starter, Stella Pair", "flora": "Flora Pair"}
    game = scene("actions", 3, bloom="Bloom Starter", bloom_hand="Fire, Fire", **friends)
    assert game.refuses("lend Fire to Stella Starter") == "loan.lend"
    assert game.refuses("lend Fire to Bloom Starter") == "loan.lend"
    game.give("lend Fire to Stella Pair", "lend Fire to Flora Pair")
    assert row(game, "flora") == "Flora Pair + Fire"
    stacks = {zone.cards[0]: zone for zone in game.table.zones() if zone.stacked}
    assert tuple(stacks["Stella Pair"].owners()) == ("stella", "bloom")


@example("loan.power_play")
def test_the_borrower_is_set_the_power_play_before_she_gets_the_card():
    game = scene("actions", stella="Stella Pair", bloom_hand="Fire").give(
        "lend Fire to Stella Pair"
    )
    offer, loan = [event for event in game.run.events if event.tell()][-2:]
    assert (offer.to, offer.power_play, loan.type) == ("stella", "Mime fire.", "matched")


@example("discard.any")
def test_discards_come_after_playing_and_are_not_replaced_this_turn():
    game = scene("actions", bloom="Bloom Starter", bloom_hand="Fire, Fire, Bloom Pair")
    game.give("done", "discard Fire")
    assert game.refuses("put Fire on Bloom Starter") == "discard.any"
    assert game.refuses("discard Surge") == "discard.any"
    bloom = player(game.give("discard Bloom Pair", "keep"), "bloom")
    assert (bloom.hand, bloom.discard) == (["Fire"], ["Bloom Pair", "Fire"])
    assert game.run.prompt.seat == "stella"


@example("magix.anytime")
def test_magix_is_offered_round_the_table_on_anyones_turn():
    hands = {"bloom_hand": "Idea", "flora_hand": "Joker", "musa_hand": "Idea"}
    game = scene("actions", 4, bloom="Bloom Starter", **hands)
    assert game.refuses("draw with Surge") == "magix.anytime"
    assert [game.asked, game.give("pass").asked] == ["bloom", "flora"]
    game.give("fill Fire on Bloom Starter with Joker")
    assert [game.asked, game.give("pass").asked] == ["bloom", "musa"]
    assert (game.give("pass").asked, game.options) == ("bloom", ["done"])


def test_the_window_starts_with_whoever_has_the_turn():
    hands = {"bloom_hand": "Idea", "stella_hand": "Idea", "flora_hand": "Idea"}
    game = scene("end", 3, hand_size=1, **hands)
    assert [game.asked, game.give("pass").asked, game.give("pass").asked] == [*SEATS[1:3], "bloom"]


def test_magix_after_its_window_is_refused_for_that():
    game = scene("actions", bloom_hand="Idea, Surge").give("pass")
    assert game.refuses("draw with Idea") == "magix.anytime"
    assert game.refuses("boost with Surge") == "magix.effect"
    assert game.give("done").refuses("draw with Idea") == "discard.any"


def test_magix_draws_past_the_hand_limit_and_out_of_turn():
    game = scene("actions", stella_hand="Idea, " + "Sun, " * 5).give("draw with Idea")
    stella = player(game.give("Sun", "Stella Pair"), "stella")
    assert (len(stella.hand), stella.discard, game.asked) == (7, ["Idea"], "bloom")


@example("magix.effect")
def test_magix_rescues_a_friends_winx_to_her_hand():
    game = scene("actions", bloom_tower="Bloom Pair, Fire", stella_hand="Jailbreak")
    assert game.refuses("rescue Fire with Jailbreak") == "magix.effect"
    bloom = player(game.give("rescue Bloom Pair with Jailbreak"), "bloom")
    assert (bloom.hand, bloom.tower) == (["Bloom Pair"], ["Fire"])


@example("magix.effect")
def test_wild_magix_fills_an_edge_and_is_no_loan():
    game = scene("actions", bloom="Bloom Pair + Fire", stella_hand="Joker", loans_return_to="hand")
    game.give("fill Sun on Bloom Pair with Joker", "done", "keep", "1")
    assert (game.table.score, player(game, "stella").discard) == (5, ["Joker"])


@example("magix.effect")
def test_magix_holds_back_one_ring_even_the_last():
    game = battle(ring=4, stella_hand="Slow Dawn").give("4 ring", "hold the Ring with Slow Dawn")
    assert (game.table.ring, game.winner) == (4, None)
    assert game.give("3 ring").table.ring == 5


@example("magix.effect")
def test_magix_is_refused_where_it_has_nothing_to_act_on():
    game = scene("actions", bloom_hand="Surge")
    assert game.refuses("boost with Surge") == "magix.effect"
    assert "in a battle" in game.reason
    game = battle(bloom_hand="Surge, Again, Slow Dawn")
    assert game.refuses("reroll with Again") == game.refuses("boost with Again") == "magix.effect"
    assert game.give("pass", "9").refuses("hold the Ring with Slow Dawn") == "magix.effect"


@example("magix.battle")
def test_friends_boost_a_battle_before_and_after_the_roll():
    game = battle(players=3, stella_hand="Surge", flora_hand="Surge")
    game.give("boost with Surge", "pass", "7", "boost with Surge")
    assert (game.totals, game.table.score) == ({"winx": 4 + 2 + 2, "trix": 7}, 8)


@example("magix.battle", "magix.reroll")
def test_a_reroll_saves_a_lost_battle():
    game = battle(stella_hand="Again").give("9", "reroll with Again", "3")
    assert (game.totals, game.table.score) == ({"winx": 4, "trix": 3}, 4)


@example("magix.late")
def test_late_magix_rescues_a_winx_who_was_just_captured():
    game = battle(stella_hand="Jailbreak", late_magix="allowed")
    bloom = player(game.give("9", "rescue Bloom Starter with Jailbreak"), "bloom")
    assert (bloom.hand, bloom.tower) == (["Bloom Starter"], [])


@example("battle.ready")
def test_only_her_own_ready_winx_go_and_they_must():
    game = battle("Bloom Pair + Fire, Bloom Starter + Fire", stella="Stella Starter + Sun")
    assert (game.asked, names_in(game.table, "bloom.in_battle")) == ("chance", ["Bloom Starter"])
    game.give("1")
    assert (row(game, "bloom"), row(game, "stella")) == (
        "Bloom Pair + Fire",
        "Stella Starter + Sun",
    )


def test_with_nobody_ready_the_turn_is_over():
    game = battle("Bloom Pair + Fire", stella="Stella Starter + Sun")
    assert (game.logged("activated")[-1].seat, game.logged("mustered")) == ("stella", [])


@example("battle.points")
def test_the_points_of_all_who_go_are_added():
    game = battle("Bloom Starter + Fire, Bloom Pair + Fire + Sun, Bloom Small + Fire").give("9")
    assert game.totals == {"winx": 4 + 5 + 2, "trix": 9}


@example("battle.roll")
def test_the_trix_roll_their_die():
    game = battle(die=["2", "2", "7 ring"])
    assert game.run.prompt.weights() == {"2": 2, "7 ring": 1}
    assert game.refuses("7") == "battle.roll"
    assert game.give("7 ring").totals == {"winx": 4, "trix": 7}


@example("battle.tie")
def test_a_tie_is_rolled_again_until_it_breaks():
    game = battle().give("4", "4")
    assert (game.asked, game.table.score, game.logged("fought")) == ("chance", 0, [])
    assert game.give("3").table.score == 4


@example("battle.lose", "battle.leave")
def test_losers_go_under_cloud_tower():
    game = battle(score=7).give("5")
    assert (player(game, "bloom").tower, row(game, "bloom")) == (["Bloom Starter"], "")
    assert game.table.score == 7


@example("battle.win")
def test_winners_score_their_total_and_are_discarded():
    game = battle(score=7).give("3")
    assert (game.table.score, player(game, "bloom").discard) == (11, ["Bloom Starter", "Fire"])


@example("symbol.ring")
@pytest.mark.parametrize("number", [3, 4, 5], ids=["win", "tie", "loss"])
def test_a_ring_moves_whatever_the_result(number):
    assert battle(ring=1).give(f"{number} ring").table.ring == 2


@example("symbol.key")
def test_a_key_frees_every_captive_to_her_owners_discard_pile():
    game = battle(bloom_tower="Bloom Pair", stella_tower="Stella Small").give("3 key")
    bloom, stella = player(game, "bloom"), player(game, "stella")
    assert bloom.tower == stella.tower == []
    assert bloom.discard == ["Bloom Pair", "Bloom Starter", "Fire"]
    assert stella.discard == ["Stella Small"]


@example("symbol.key")
def test_a_key_does_not_save_those_who_lose_to_it():
    bloom = player(battle(bloom_tower="Bloom Pair").give("5 key"), "bloom")
    assert (bloom.tower, bloom.discard) == (["Bloom Starter"], ["Bloom Pair", "Fire"])


@example("loan.return", "battle.used")
@pytest.mark.parametrize("face", ["1", "9"], ids=["win", "loss"])
def test_used_power_cards_go_to_their_own_owners_discard_piles(face):
    game = battle("Bloom Pair + Fire + Sun").give(face)
    assert player(game, "stella").discard == ["Sun"]
    assert {"Fire", "Sun"} & set(player(game, "bloom").discard) == {"Fire"}


@example("end.sunrise")
def test_the_fifth_ring_is_sunrise():
    assert battle(ring=3).give("9 ring").winner is None
    assert battle(ring=4).give("9 ring").winner == "trix"


@example("end.sunrise")
def test_a_reshuffle_that_moves_the_fifth_ring_ends_the_game_before_the_draw():
    game = scene("end", ring=4, score=21, stella_deck="", stella_discard="Sun")
    assert (game.winner, player(game, "stella").hand) == ("winx", [])


@example("end.score")
@pytest.mark.parametrize(("before", "winner", "payoff"), [(16, "trix", -1), (17, "winx", 1)])
def test_twenty_points_lose_and_twenty_one_win_for_the_whole_team(before, winner, payoff):
    game = battle(players=3, ring=4, score=before).give("3 ring")
    assert (game.table.score, game.winner) == (before + 4, winner)
    assert game.run.result.payoffs == dict.fromkeys(SEATS[:3], payoff)


def test_a_high_score_does_not_end_the_night_early():
    assert battle(score=40).give("1").winner is None


def test_the_limits_follow_their_settings():
    game = scene("actions", bloom="Bloom Starter", bloom_hand="Bloom Pair", table_limit=1)
    assert game.refuses("play Bloom Pair") == "play.winx"
    assert battle(rings=1, score_to_beat=3).give("3 ring").winner == "winx"
