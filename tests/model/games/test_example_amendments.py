"""The amendments in examples/, with values worked out from their rules."""

import pytest
from small_decks import EXAMPLES, Game, chart_of, duel, fight, into_battle, team

import rulechart as rc

SHEET = "deck,name,type,force\ngood,Elf,hero,1\ngood,Ogre,hero,5\nevil,Imp,hero,1"
GUARDS = [f"Guard {letter},creature,1" for letter in "ABCDEFG"]


def test_command_gives_5_for_more_leaders(tmp_path):
    game = duel(tmp_path, ["Queen,hero,2,leader"], ["Ogre,hero,6"], ["command"], bonus_leader=5)
    assert fight(game, ["Queen"], ["Ogre"]).totals == {"good": 2 + 5, "evil": 6}


def test_command_gives_nothing_for_equally_many(tmp_path):
    game = duel(tmp_path, ["Queen,hero,2,leader"], ["Ogre,hero,6"], ["command"], bonus_leader=5)
    assert fight(game, ["Queen"], ["Ogre", "Boss"]).totals == {"good": 2, "evil": 6}


@pytest.mark.parametrize(
    ("good", "evil", "winner"),
    [
        ("Ace,hero,3,leader", "Ace,hero,3", "evil"),
        ("Ace,hero,3", "Ace,hero,3,leader", "good"),
        ("Ace,hero,3", "Ace,hero,3", None),
        ("Ace,hero,4,leader", "Ace,hero,3", "good"),
    ],
)
def test_the_underdog_wins_a_tie_and_only_a_tie(tmp_path, good, evil, winner):
    game = duel(tmp_path, [good], [evil], ["underdog"])
    assert fight(game, ["Ace"], ["Ace"]).winner == winner
    fallen = {seat for seat in ("good", "evil") if game.zone("casualty", seat)}
    assert fallen == ({"good", "evil"} - {winner} if winner else set())


def test_in_a_retreat_the_loser_picks_5_of_play_and_hand(tmp_path):
    game = duel(tmp_path, ["Ace,hero,3"], GUARDS, ["retreat"], turn_limit=1)
    fight(game, ["Ace"], ["Guard A"])
    assert game.run.prompt.who == "evil"
    assert game.options == ["lose Boss", *(f"lose Guard {letter}" for letter in "ABCDEFG")]
    game.give(*(f"lose Guard {letter}" for letter in "ACDFG"))
    assert game.zone("casualty", "evil") == [f"Guard {letter}" for letter in "ACDFG"]
    assert game.zone("reserve", "evil") == ["Boss", "Guard B", "Guard E"]


def test_a_retreat_with_too_few_cards_loses_them_all(tmp_path):
    game = duel(tmp_path, ["Ace,hero,3"], GUARDS[:1], ["retreat"])
    fight(game, ["Ace"], [])
    assert game.give("lose Boss").run.result.winner == "good"


def test_a_mulligan_is_offered_once_and_draws_from_the_whole_deck(tmp_path):
    game = duel(tmp_path, GUARDS, GUARDS, ["mulligan"], hand_size=2)
    assert (game.run.prompt.who, game.options) == ("good", ["stay", "mulligan"])
    game.run.answer("mulligan")
    assert len(game.run.prompt.options) == 8
    game.run.answer("Guard F")
    game.give().give("stay")
    assert game.zone("hand", "good") == ["Boss", "Guard F"]
    fight(game, [], [])
    assert game.run.table.turn == 2 and "mulligan" not in game.options


def third_deck(**decks):
    return rc.load("motu", set=decks, amend=EXAMPLES / "motu/third-deck.rules")


@pytest.mark.parametrize(
    ("good", "evil", "leaders"), [("tide", "evil", [8, 7]), ("evil", "good", [7, 9])]
)
def test_any_two_decks_play(good, evil, leaders):
    run = Game(third_deck(good_deck=good, evil_deck=evil)).run
    assert [gauge.value for gauge in run.table.gauges()] == leaders
    held = {(zone.seat, deck) for zone in run.table.zones() for deck in zone.owners()}
    assert held == {("good", good), ("evil", evil)}


@pytest.mark.parametrize(("deck", "cause"), [("good", "different decks"), ("tyde", '"tide"')])
def test_a_deck_must_be_known_and_free(deck, cause):
    with pytest.raises(rc.InputError, match=cause):
        third_deck(evil_deck=deck)


def test_motus_amendments_stack(tmp_path):
    """Command's 5 makes a tie, which Evil wins as the underdog, and so Good retreats."""
    every = ["command", "underdog", "retreat", "mulligan", "third-deck"]
    good = ["Queen,hero,1,leader", *GUARDS[:5]]
    with pytest.warns(rc.InputWarning):
        game = duel(tmp_path, good, ["Ogre,hero,6"], every, bonus_leader=5, turn_limit=1)
    battle = fight(game.give("mulligan", "stay"), ["Queen"], ["Ogre"])
    assert (battle.totals, battle.winner) == ({"good": 6, "evil": 6}, "evil")
    game.give(*(f"lose Guard {letter}" for letter in "ABCDE"))
    assert game.zone("reserve", "good") == ["Boss", "Queen"]


def rolled(folder, amend, *faces, **changes):
    """The score, the Rings and each battle's winner, once Bloom's 4 points have met these faces."""
    game = into_battle(team(folder, amend=amend, turn_limit=1, **changes)).give(*faces)
    assert game.run.over
    ring, score, *_ = (gauge.value for gauge in game.run.table.gauges())
    return game, (score, ring, [battle.winner for battle in game.logged("fought")])


@pytest.mark.parametrize(
    ("faces", "score"),
    [(["4 key", "1"], 1 + 4), (["4 key", "4 key", "7"], 2), (["4", "7"], 0), (["3 key"], 4)],
)
def test_a_lucky_key_scores_1_on_a_tie(tmp_path, faces, score):
    assert rolled(tmp_path, ["lucky-key"], *faces)[1][0] == score


@pytest.mark.parametrize("second", ["1 ring", "4 ring", "7 ring"])
def test_a_second_ring_ends_a_battle_with_no_winner(tmp_path, second):
    game, outcome = rolled(tmp_path, ["two-rings"], "4 ring", "4", second)
    assert outcome == (0, 2, [None])
    assert game.zone("discard", "bloom") == ["Bloom", "Fire"]
    assert game.logged("fought")[0].tell() == f"Winx 4, Trix {second[0]}: nobody wins."


def test_one_ring_changes_nothing(tmp_path):
    assert rolled(tmp_path, ["two-rings"], "4 ring", "1")[1] == (4, 1, ["winx"])


def test_a_second_ring_may_be_the_last(tmp_path):
    game, outcome = rolled(tmp_path, ["two-rings"], "4 ring", "1 ring", rings=2)
    assert outcome == (0, 2, [None])
    assert game.run.result.winner == "trix"


@pytest.mark.parametrize(("ruling", "winner"), [("fires", None), ("cancelled", "winx")])
def test_a_rerolled_ring_counts_only_if_it_acts(tmp_path, ruling, winner):
    game = into_battle(team(tmp_path, "reroll", amend=["two-rings"], symbol_on_reroll=ruling))
    game.give("7 ring", "reroll with Spell 1", "1 ring")
    assert game.logged("fought")[0].winner == winner


def test_winxs_amendments_stack_on_a_face_with_both_symbols(tmp_path):
    both = ["lucky-key", "two-rings"]
    game, outcome = rolled(tmp_path, both, "4 ring key", "4 ring key")
    assert outcome == (2, 2, [None])
    assert len(game.logged("freed")) == 2


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_bots_play_every_amendment_at_once_and_the_log_replays(tmp_path, game):
    chart = rc.load(game, amend=sorted((EXAMPLES / game).glob("*.rules")))
    assert chart.game.greedy is not None
    record = rc.play(chart, seed=3)
    record.log.save(tmp_path / "game.jsonl")
    assert rc.replay(tmp_path / "game.jsonl").winner == record.log.events[-1].winner


def test_an_amendment_may_use_a_name_that_the_strategy_has(tmp_path):
    (path := tmp_path / "worth.rules").write_text("amends motu\nvalue worth = 1\n")
    chart = chart_of("motu", tmp_path, SHEET, [path], redraw_limit=0, max_fighters=1, turn_limit=1)
    shown = [event.play for event in rc.play(chart).log.events if event.type == "shown"]
    assert shown == [(("Ogre",),), (("Imp",),)]
