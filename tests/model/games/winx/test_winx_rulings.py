"""Every ruling in each of its options, both settled beforehand and picked by a referee."""

import pytest
from scripted import Rulings
from winx_scenes import battle, new_game, player, row, scene, small_winx

RULINGS = Rulings()
WITH_A_LOAN = "Bloom Pair + Fire + Sun"
ALL_CAPTURED = {"captured": "winx_and_powers", "captured_loans": "captured"}


def fought_out(game):
    """The winner and the score, once any roll that is still due has gone to the Winx."""
    if game.winner is None:
        game.give("1 ring")
    assert game.table.ring == 5
    return game, (game.winner, game.table.score)


@RULINGS.decides(stop=("trix", 18), keep_rolling=("winx", 22))
def final_ring_on_tie(**rules):
    return fought_out(battle(ring=4, score=18, **rules).give("4 ring"))


@RULINGS.decides(resolve_first=("winx", 22), stop=("trix", 18))
def final_ring_on_result(**rules):
    game = battle(ring=4, score=18, **rules).give("3 ring")
    return game, (game.winner, game.table.score)


@RULINGS.decides(release=[], ignore=["Stella Pair"])
def key_on_tie(**rules):
    game = battle(stella_tower="Stella Pair", **rules).give("4 key", "4 key", "1")
    return game, player(game, "stella").tower


@RULINGS.decides(
    winx_only=(["Bloom Starter"], ["Fire"]), winx_and_powers=(["Bloom Starter", "Fire"], [])
)
def captured(**rules):
    game = battle(**rules).give("9")
    return game, (player(game, "bloom").tower, player(game, "bloom").discard)


@RULINGS.decides(discard=(["Sun"], []), hand=([], ["Sun"]))
def loans_return_to(**rules):
    game = battle(WITH_A_LOAN, **rules).give("1")
    return game, (player(game, "stella").discard, player(game, "stella").hand)


@RULINGS.decides(reshuffle_and_ring=(["Sun"], 1), reshuffle=(["Sun"], 0), no_draw=(["done"], 0))
def empty_deck(**rules):
    game = scene("end", stella_deck="", stella_discard="Sun", **rules)
    return game, (game.options, game.table.ring)


@RULINGS.decides(fires=(1, []), cancelled=(0, ["Stella Pair"]))
def symbol_on_reroll(**rules):
    game = battle(bloom_hand="Again", stella_hand="Again", stella_tower="Stella Pair", **rules)
    game.give("9 ring", "reroll with Again", "9 key", "reroll with Again", "1")
    return game, (game.table.ring, player(game, "stella").tower)


@RULINGS.decides(stop=("trix", 18), keep_rolling=("winx", 22))
def final_ring_on_reroll(**rules):
    game = battle(ring=4, score=18, bloom_hand="Again", **rules)
    return fought_out(game.give("9 ring", "reroll with Again"))


@RULINGS.decides(returned=(["Sun"], []), captured=([], ["Sun"]))
def captured_loans(**rules):
    game = battle(WITH_A_LOAN, captured="winx_and_powers", **rules).give("9")
    assert player(game, "bloom").tower == ["Bloom Pair", "Fire"]
    return game, (player(game, "stella").discard, player(game, "stella").tower)


@RULINGS.decides(battle=({"winx": 6, "trix": 5}, 6), roll=({"winx": 4, "trix": 5}, 0))
def magix_lasts(**rules):
    game = battle(bloom_hand="Surge", **rules).give("boost with Surge", "6", "5")
    return game, (game.totals, game.table.score)


@RULINGS.decides(true=6, false=4)
def boosts_score(**rules):
    game = battle(bloom_hand="Surge", **rules).give("boost with Surge", "5")
    return game, game.table.score


@RULINGS.decides(always_succeeds=("Stella Pair + Fire", []), may_fail=("Stella Pair", ["Fire"]))
def power_play(**rules):
    game = scene("actions", stella="Stella Pair", bloom_hand="Fire", **rules)
    if game.give("lend Fire to Stella Pair").asked == "stella":
        game.give("fail")
    return game, (row(game, "stella"), player(game, "bloom").hand)


@RULINGS.decides(none=[], full=["Sun", "Sun"])
def opening_hand(**rules):
    game = new_game(hand_size=2, **rules).give("Fire", "Fire")
    if game.asked == "chance":
        game.give("Sun", "Sun")
    assert (game.table.turn, game.asked) == (1, "bloom")
    return game, player(game, "stella").hand


@RULINGS.decides(barred="chance", allowed="stella")
def wild_in_battle(**rules):
    """Who is asked as the battle starts, while Stella holds a wild card and has an empty edge."""
    game = battle(stella="Stella Starter", stella_hand="Joker", **rules)
    return game, game.asked


@RULINGS.decides(card_due=(["Stella Pair"], 0), last_card_drawn=([], 1))
def deck_runs_out(**rules):
    game = scene("end", stella_deck="Sun", stella_discard="Stella Pair", hand_size=1, **rules)
    return game.give("Sun"), (player(game, "stella").discard, game.table.ring)


@RULINGS.decides(barred=["keep"], allowed=["draw with Idea", "pass"])
def late_magix(**rules):
    game = scene("actions", bloom_hand="Fire", stella_hand="Idea", **rules)
    return game, game.give("pass", "done", "discard Fire").options


def test_every_option_of_every_ruling_has_a_scene():
    RULINGS.check_complete(small_winx().game)


@pytest.mark.parametrize(("key", "option"), RULINGS.cases())
def test_a_settled_ruling(key, option):
    RULINGS.check_settled(key, option)


@pytest.mark.parametrize(("key", "option"), RULINGS.cases())
def test_an_open_ruling_is_put_to_the_referee_once(key, option):
    RULINGS.check_left_open(key, option)


def test_the_printed_rules_leave_seven_rulings_open_and_two_contradict():
    printed = small_winx("printed")
    assert set(printed.rules.open) == {
        *("final_ring_on_tie", "final_ring_on_result", "key_on_tie", "captured"),
        *("loans_return_to", "empty_deck", "symbol_on_reroll"),
    }
    contradictions = {each.key for each in printed.game.rulings if each.kind == "contradiction"}
    assert contradictions == {"final_ring_on_tie", "captured"}


@pytest.mark.parametrize(("option", "tower"), [("resolve_first", ["Bloom Starter"]), ("stop", [])])
def test_the_last_ring_on_a_loss(option, tower):
    game = battle(ring=4, final_ring_on_result=option).give("9 ring")
    assert (game.winner, player(game, "bloom").tower) == ("trix", tower)


def test_a_borrower_who_performs_the_power_play_gets_the_card():
    game = scene("actions", stella="Stella Pair", bloom_hand="Fire", power_play="may_fail")
    assert row(game.give("lend Fire to Stella Pair", "perform"), "stella") == "Stella Pair + Fire"


def test_a_key_frees_captured_power_cards_to_their_own_owners():
    game = battle(WITH_A_LOAN, stella="Stella Starter + Sun", hand_size=1, **ALL_CAPTURED)
    game.give("9", "Sun", "done", "keep", "1 key")
    assert player(game, "bloom").discard == ["Bloom Pair", "Fire"]
    assert player(game, "stella").discard == ["Stella Starter", "Sun", "Sun"]


def test_the_referee_is_refused_an_option_that_does_not_exist():
    game = battle(captured="open")
    game.run.answer("9")
    assert (game.asked, game.options) == ("referee", ["winx_only", "winx_and_powers"])
    game.refuses("everything")
    assert "captured" in game.reason


def test_a_rerolled_key_fires_even_where_a_tied_one_would_not():
    game = battle(bloom_hand="Again", stella_tower="Stella Pair", key_on_tie="ignore")
    assert player(game.give("4 key", "reroll with Again"), "stella").tower == []


def test_a_reshuffle_in_mid_battle_can_bring_sunrise():
    game = battle(ring=4, score=18, stella_hand="Idea", stella_deck="")
    game.give("pass", "1", "draw with Idea")
    assert (game.winner, game.table.score) == ("trix", 18)
    assert [each.winner for each in game.logged("fought")] == [None]
