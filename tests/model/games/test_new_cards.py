"""The phrases that MOTU and Winx offer for new cards, and the sheets that hold them."""

import pytest
from small_decks import chart_of, duel, fight, into_battle, team

import rulechart as rc
from rulechart.model.editions.export import export_rules

PACK = "Wolf,creature,3,,+2 Force for each other Creature you played"
HEX = "Hex,plot,1,,opposing Spell Casters have no effect"


@pytest.mark.parametrize(
    ("good", "evil", "totals"),
    [
        ([PACK, "Rat,creature,1", "Bat,creature,1", "Ace,hero,1"], [], (3 + 4 + 3, 0)),
        ([PACK], ["Rat,creature,1"], (3, 1)),
        (
            ["Ghoul,hero,1,Undead", "Lich,hero,1,undead,+3 force for each other undead you played"],
            [],
            (5, 0),
        ),
        (["Squire,hero,1,,Force 7 if you played Ace", "Ace,hero,2"], [], (9, 0)),
        (["Squire,hero,1,,Force 7 if you played Ace"], ["Ace,hero,2"], (1, 2)),
        (
            ["Net,plot,0,,opposing Heroes get -3 Force", "Ace,hero,2"],
            ["Ace,hero,2", "Bob,hero,1"],
            (2, -3),
        ),
        (["Net,plot,0,,Opposing Plot Device gets \N{MINUS SIGN}1 Force"], ["Ruse,plot,5"], (0, 4)),
        ([HEX], ["Mage,hero,5,spell caster", "Ace,hero,2"], (1, 2)),
        ([HEX], ["Mage,hero,5,spell caster,opposing plots get -1 Force"], (1, 0)),
        ([HEX, "Mage,hero,5,spell caster"], [], (6, 0)),
    ],
)
def test_force_is_what_the_phrases_say(tmp_path, good, evil, totals):
    plays = ([row.partition(",")[0] for row in rows] for rows in (good, evil))
    assert (*fight(duel(tmp_path, good, evil), *plays).totals.values(),) == totals


def test_a_card_with_no_effect_wins_no_bonus_and_does_not_disarm(tmp_path):
    good, evil = [HEX, "Axe,weapon,2"], ["Mage,hero,5,spell caster,disarm"]
    game = duel(tmp_path, good, evil, bonus_spell_caster=5, bonus_hero=10)
    battle = fight(game, ["Hex", "Boss", "attach Axe to Boss"], ["Mage"])
    assert battle.totals == {"good": 1 + 2 + 10, "evil": 0}


def test_a_card_in_hand_does_nothing(tmp_path):
    game = duel(tmp_path, ["Net,plot,0,,opposing Heroes get -3 Force"], ["Ace,hero,2"])
    assert fight(game, [], ["Ace"]).totals == {"good": 0, "evil": 2}


@pytest.mark.parametrize(("rival", "back"), [([], ["Ann", "Cid"]), (["Ogre"], [])])
def test_a_winner_picks_which_casualties_return(tmp_path, rival, back):
    nurse = "Nurse,hero,1,,when you win: return 2 Heroes from your Casualty pile to your Reserve"
    good = [nurse, "Ann,hero,0", "Bob,hero,0", "Cid,hero,0", "Rat,creature,0"]
    game = duel(tmp_path, good, ["Ogre,hero,9"], loser_discards="played", turn_limit=2)
    fight(game, ["Ann", "Bob", "Cid", "Rat"], ["Ogre"])
    fight(game, ["Nurse"], rival)
    if back:
        assert game.options == ["return Ann", "return Bob", "return Cid"]
        game.give("return Cid", "return Ann")
    assert [card for card in game.zone("reserve", "good") if card != "Nurse"] == back


@pytest.mark.parametrize("trigger", ["next turn", "when you win"])
def test_extra_cards_make_one_turns_hand_larger(tmp_path, trigger):
    good = [f"Ace,hero,1,,{trigger}: draw 2 extra", *(f"Rat {n},creature,0" for n in range(9))]
    game = duel(tmp_path, good, ["Rat,creature,0"], hand_size=2, loser_discards="played")
    fight(game, ["Ace"], [])
    assert [len(game.zone("hand", seat)) for seat in ("good", "evil")] == [4, 2]
    fight(game, [], [])
    assert len(game.zone("hand", "good")) == 2


def test_an_amendment_defines_a_phrase_in_two_lines(tmp_path):
    (path := tmp_path / "rage.rules").write_text(
        'amends motu\nability "rage {n}"\n  add n * count(my.hand) to force(this)\n'
    )
    game = duel(tmp_path, ["Ace,hero,1,,Rage 3", "Rat,creature,1"], [], [path])
    assert fight(game, ["Ace"], []).totals["good"] == 1 + 3 * 2


def test_a_magix_card_does_all_that_it_says(tmp_path):
    game = into_battle(team(tmp_path, "boost 2; draw 1"))
    game.give("boost with Spell 1")
    assert game.zone("hand", "bloom") == ["Zest"]
    assert game.give("5").logged("fought")[0].totals == {"winx": 6, "trix": 5}


def test_a_reroll_waits_for_the_rest_of_its_card(tmp_path):
    game = into_battle(team(tmp_path, "reroll; draw 2; boost 1"))
    game.give("pass", "7", "reroll with Spell 1", "1")
    assert (game.zone("hand", "bloom"), game.logged("scored")[0].score) == (["Zest"] * 2, 5)


@pytest.mark.parametrize(
    ("effect", "move", "ring", "score", "total"),
    [
        ("score 3; move the Rings", "use", 1, 3, 4),
        ("move the Rings; move the Rings; turn the Rings back", "use", 1, 0, 4),
        ("boost 2 for each Winx in battle", "boost with", 0, 0, 6),
        ("boost 3 for each Power card in battle", "boost with", 0, 0, 7),
        ("boost 2 if it is your turn; score 1 if the score is below 0", "boost with", 0, 0, 6),
        ("score 2 if a battle is on; score 1 if Cloud Tower is empty", "use", 0, 3, 4),
    ],
)
def test_magix_is_what_the_phrases_say(tmp_path, effect, move, ring, score, total):
    game = into_battle(team(tmp_path, effect)).give(f"{move} Spell 1")
    assert [gauge.value for gauge in game.run.table.gauges()] == [ring, score, 20, total]


def test_everyone_draws(tmp_path):
    game = team(tmp_path, "everyone draws 2").give("draw with Spell 1")
    assert [len(game.zone("hand", seat)) for seat in ("bloom", "stella")] == [3, 2]


def test_magix_returns_another_card_from_the_discards(tmp_path):
    game = team(tmp_path, "draw 0", "return 2 Magix from your discard pile to your hand")
    game.give("draw with Spell 1", "use Spell 2")
    assert game.zone("hand", "bloom") == ["Fire", "Spell 1"]


def test_magix_opens_cloud_tower(tmp_path):
    game = into_battle(team(tmp_path, "free all", late_magix="allowed")).give("pass", "7", "pass")
    assert game.zone("Cloud Tower") == ["Bloom"]
    assert game.give("use Spell 1").zone("Cloud Tower") == []


def test_a_face_with_both_symbols_frees_and_then_brings_sunrise(tmp_path):
    game = into_battle(team(tmp_path, die=["4 Key+Ring"], rings=1)).give("4 ring key")
    told = [event.tell() for event in game.run.events if event.tell()]
    assert told[-6:-2] == [
        "The Trix die shows 4 and a Ring and a Key.",
        "The Key frees nobody from Cloud Tower.",
        "The Sun Rings move: 1 of 1.",
        "Winx 4, Trix 4: sunrise stops the battle.",
    ]


def test_an_effect_is_read_however_it_is_spelt(tmp_path):
    cards = team(tmp_path, "Hold-Ring", "re roll", "Rescue!", "BOOST+02").run.table.rules.cards
    assert [c.effect for c in cards if c.effect] == ["hold ring", "reroll", "rescue", "boost 2"]


@pytest.mark.parametrize("face", ["ring", "4 rign", "4 5", "4 ring ring"])
def test_a_face_that_the_rules_cannot_read_is_refused(face):
    with pytest.raises(rc.InputError, match="a die face is like"):
        rc.load("winx", set={"die": [face]})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ace,hero,1,,opposing Heroes lose 2 Force", '"opposing KIND get N Force"'),
        ("Ace,hero,1,,Force 7 if you played Bos", 'did you mean "Boss"?'),
        ("Ace,hero,1,,fly away", "the nearest are"),
        ("Ace,hero,1,,draw 2 extra", "must say when"),
        ("Ace,hero,1,spellcastr", 'did you mean "spell caster"?'),
        ("Ace,hero,1,,2 weapons; takes 3 weapons", "disagree"),
        ("Axe,weapon,1,,takes 2 weapons", "only a hero"),
        ("Axe,weapon,1,,only on Boss if you played Boss", "must stand alone"),
        ("Ace,hero,", "the force is missing"),
        ("Ace,,1", "the type is missing"),
    ],
)
def test_a_bad_cell_is_refused_at_its_line(tmp_path, row, cause):
    with pytest.raises(rc.InputError) as refused:
        duel(tmp_path, [row], [])
    (problem,) = refused.value.problems
    assert problem.line == 2 and problem.file.endswith("cards.csv") and cause in problem.message


OWN = """deck,name,type,force,Card text,Was,No.
good,Ace,HF,3,"Swift; and
=sure",Old Ace,1
good,Rat,c,1,,,2
good,Rat,c,1,,,3
evil,Ogre,Plot Device,2,=1+1,,4
"""


def test_the_designers_own_columns_are_kept_in_logs_and_exports(tmp_path):
    with pytest.warns(rc.InputWarning):
        chart = chart_of("motu", tmp_path, OWN, turn_limit=1)
    ace, rat, ogre = chart.rules.cards
    assert (ace.type, ace.traits, ace.was, rat.count, rat.was) == (
        "hero",
        ("flying",),
        "Old Ace",
        2,
        "",
    )
    assert (ace.cells()["Card text"], ogre.cells()["Card text"]) == ("Swift; and =sure", "=1+1")
    rc.play(chart, seed=0).log.save(tmp_path / "game.jsonl")
    cells = [card.cells() for card in chart.rules.cards]
    assert [card.cells() for card in rc.replay(tmp_path / "game.jsonl").table.rules.cards] == cells
    export_rules(chart, tmp_path / "out")
    assert [card.cells() for card in rc.load(tmp_path / "out/motu.rules").rules.cards] == cells


def test_a_blank_gives_is_the_name_only_of_a_power_card(tmp_path):
    rows = ["a,Fire,power,,", "a,Ann,starter,1,fire", "b,FIRE,power,,", "b,ann,magix,,,wild"]
    sheet = "\n".join(["deck,name,type,points,edges,effect", *rows, "b,Bea,starter,1,Fire"])
    chart = chart_of("winx", tmp_path, sheet, deck_minimum=1)
    assert [card.gives for card in chart.rules.cards] == ["", "", "Fire", "", ""]


@pytest.mark.filterwarnings("error")
def test_the_column_was_is_not_said_to_be_passed_over(tmp_path):
    sheet = "deck,name,type,force,Was\ngood,Ace,hero,1,Ann\nevil,Imp,hero,1,"
    assert [card.was for card in chart_of("motu", tmp_path, sheet).rules.cards] == ["Ann", ""]
