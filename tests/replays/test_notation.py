import json
import re

import pytest
from any_rules import motu_games, seeds, winx_games
from hypothesis import given, settings
from hypothesis import strategies as st
from viewer_games import KUHN

import rulechart as rc
from rulechart.replays.notation.lines import NotationError
from rulechart.replays.notation.reading import read_notation

FRIDAY = """\
game: motu
turn 1
good draws He-Man, He-Man, Power Sword, Teela, Orco, Mace, Zoar, Teamwork, Fisto, Battle Cat/Cringer
evil draws Skeletor, Whip, Minions, Minions, Blade, Karg, Panthor, Crossbow, Faker, Machine
good discards Mace, Zoar
good draws Roboto, Creation
good plays He-Man + Power Sword + Battle Cat/Cringer, Orco, Teamwork
evil plays Skeletor + Whip, Minions, Minions
evil whips He-Man
good drops Power Sword
"""
# Good: 10 + 8 + 5 + 10, and the Vehicle bonus. Evil: 9 + 2 + 4 + 4, Creatures and Weapons.
FRIDAYS_BATTLE = [{"turn": 1, "totals": {"good": 38, "evil": 29}, "winner": "good"}]

WINX = """\
game: winx
opening_hand: full
turn 1
bloom puts Courage from Bloom, Fire from Bloom on Bloom First Spark
bloom rolls 4 ring
stella casts Glitter Storm
"""


def read(text, game=None):
    data = text if isinstance(text, bytes) else text.encode()
    return rc.replay(read_notation(data, "notes.txt", game))


def fault(text):
    (found,) = read(text).faults
    return found


def only_plays(text):
    return re.sub(r"(?m)^\w+ (draws|discards) .*\n", "", text)


def test_a_written_turn_is_refereed():
    replay = read(FRIDAY)
    assert (replay.battles, replay.status, replay.faults) == (FRIDAYS_BATTLE, "unfinished", ())
    assert not any(getattr(event, "inferred", False) for event in replay.events)


@pytest.mark.parametrize(
    "typed",
    [
        FRIDAY.upper(),
        FRIDAY.lower().replace("he-man", "heman").replace("battle cat/cringer", "cringer"),
        FRIDAY.replace("Teela", "“Teela”").replace("motu", "‘motu’"),  # noqa: RUF001
        FRIDAY.replace(" ", "  \t").replace("\n", " \n\n"),
        FRIDAY.replace("\n", "\r\n").encode("utf-8-sig"),
        FRIDAY.encode("utf-16"),
        "Friday night\n" + FRIDAY,
        "Friday: our first game\n=====\n" + FRIDAY,
        FRIDAY.replace("\n", ".  # noted\n").replace("turn 1", "Turn 1:"),
        FRIDAY.replace("good ", "Good: "),
        FRIDAY.replace("turn 1\n", ""),
        FRIDAY.replace("evil whips He-Man\ngood drops Power Sword\n", ""),
        FRIDAY.replace("evil plays", "evil discards nothing\nevil plays"),
        FRIDAY.replace("+ Battle Cat/Cringer,", ", Battle Cat on He-Man,"),
    ],
)
def test_loose_typing_gives_the_same_game(typed):
    assert read(typed).events == read(FRIDAY).events


def test_the_seats_lines_mix_in_any_order():
    head, turn, *lines = FRIDAY.splitlines()
    by_seat = sorted(lines, key=lambda line: line.split()[0])
    assert read("\n".join([head, turn, *by_seat])).events == read(FRIDAY).events


@pytest.mark.parametrize(
    "play", ["He-Man + Thunder Punch power", "He-Man, thunder punch", "Thunder Punch power, He-Man"]
)
def test_the_special_stands_alone_or_with_its_hero(play):
    (battle,) = read(f"game: motu\ngood plays {play}\nevil plays nothing").battles
    assert battle["totals"] == {"good": 25, "evil": 0}


def test_magix_is_cast_at_its_place_among_the_lines():
    # The Starter's 3 and a boost of 2 beat the 4, and the Ring moves.
    replay = read(WINX)
    assert replay.battles == [{"turn": 1, "totals": {"winx": 5, "trix": 4}, "winner": "winx"}]
    assert (replay.table.score, replay.table.ring) == (5, 1)


def test_passes_may_be_written_even_where_nobody_is_asked():
    written = WINX.replace("bloom rolls", "stella passes\nbloom is done\nbloom keeps\ntrix roll")
    assert read(written).battles == read(WINX).battles


def test_three_kinds_of_bad_line_are_three_errors():
    with pytest.raises(NotationError) as refused:
        read("game: motu\ngood plays man\nevil plyas Skeletor\nevil plays Skaletar 2\n")
    assert str(refused.value).splitlines() == [
        'notes.txt:2: ambiguous: "man" could be He-Man, Man-At-Arms, Ram-Man, Moss Man or '
        "Man-E-Faces",
        'notes.txt:3: unreadable: no action "plyas"; did you mean "plays"?',
        """notes.txt:4: unreadable: "Skaletar 2" is not a card in Evil's deck; did you mean """
        '"Skeletor"?',
    ]
    assert fault("game: motu\ngood plays Stratos + Zoar").cause == "illegal"


@pytest.mark.parametrize(
    ("text", "line", "clause"),
    [
        (FRIDAY.replace("Orco, Teamwork\n", "Ram-Man\n"), 7, "play.hand"),
        (FRIDAY.replace("Orco, Teamwork\n", "Mace on He-Man\n"), 7, "play.hand"),
        (FRIDAY.replace("Orco, Teamwork\n", "Teamwork, Creation\n"), 7, "play.plot"),
        (FRIDAY.replace("Orco, Teamwork\n", "He-Man\n"), 7, "play.same_hero"),
        (FRIDAY.replace("whips He-Man", "whips Orco"), 9, "battle.disarm"),
        (FRIDAY.replace("Roboto, Creation", "Roboto, Creation, Rotar"), 6, "redraw.refill"),
        ("game: motu\nevil plays Minions + Whip", 2, "attach.creature"),
        ("game: motu\ngood discards Teela, Fisto, Orco, Mace, Zoar, Roboto", 2, "redraw.discard"),
        (WINX.replace("rolls 4 ring", "rolls 7"), 5, "battle.roll"),
        (WINX.replace("bloom rolls 4 ring\n", "turn 2\n"), 6, "battle.roll"),
        (WINX.replace("Courage from Bloom, ", "Loyalty, "), 4, "play.power"),
        ("game: winx\nturn 1\nbloom discards Fire\nbloom plays Ember Dance", 4, "discard.any"),
        ("game: winx\nplayers: 2\nturn 1\nstella plays Stella Dazzle", 4, "play.any"),
    ],
)
def test_an_illegal_line_names_its_clause(text, line, clause):
    found = fault(text)
    assert (found.line, found.clause) == (line, clause)


def test_nothing_after_an_illegal_line_is_played():
    replay = read(FRIDAY.replace("+ Whip,", "+ Whip + Crossbow,"))
    assert replay.battles == []
    assert "play Minions" not in replay.disagreement.legal
    assert {"play Blade", "attach Panthor to Skeletor", "done"} <= set(replay.disagreement.legal)


def test_cards_that_nobody_noted_are_inferred_and_marked():
    replay = read(FRIDAY.replace("Teela, Orco", "?, ?").replace("evil draws", "# "))
    draws = [event for event in replay.events if isinstance(event, rc.Draw)]
    assert replay.battles == FRIDAYS_BATTLE
    assert [draw.inferred for draw in draws[:20]] == [False] * 3 + [True] * 2 + [False] * 5 + [
        True
    ] * 10
    assert "Orco (inferred)" in replay.story()


def test_more_draws_than_were_due_show_discards_that_nobody_noted():
    replay = read(FRIDAY.replace("good discards Mace, Zoar\n", ""))
    thrown = [e for e in replay.events if e.type == "decision" and e.move.startswith("discard")]
    assert replay.battles == FRIDAYS_BATTLE
    assert [move.inferred for move in thrown] == [True, True]


@pytest.mark.parametrize(
    ("text", "line", "why"),
    [
        ("good draws " + "He-Man, " * 7, 2, "there are 6 copies, with 6 in Good's hand"),
        ("good draws ?, " + "He-Man, " * 7, 2, "only 6 of He-Man"),
        ("good plays Teela\nevil plays Blade, Karg\ngood plays Teela", 4, "in the Casualty pile"),
        ("good plays Teela\nevil plays nothing\ngood plays Teela", 4, "no deal was found"),
        ("good plays Teela\nevil plays Blade, Karg\ngood wins", 4, "Good has won"),
        # Four Minions and six cards in hand cannot hold Evil's seven Leaders.
        (
            "good plays He-Man, She-Ra, Fisto, Ram-Man\nevil plays 4x Minions\ngood wins the game",
            4,
            "no deal",
        ),
    ],
)
def test_where_no_deal_fits_it_says_which_line_and_why(text, line, why):
    found = fault(f"game: motu\n{text}")
    assert found.line == line
    assert why in found.message


@pytest.mark.parametrize("bots", ["greedy", "random"])
@pytest.mark.parametrize(("game", "seed"), [("motu", 2), ("winx", 4), ("winx", 7)])
def test_the_plays_alone_are_enough_for_a_whole_game(game, seed, bots):
    chart = rc.load(game)
    played = rc.replay(
        rc.play(chart, seed, chart.player_counts[seed % len(chart.player_counts)], bots)
    )
    replay = read(only_plays(played.notation()))
    assert replay.faults == ()
    assert (replay.status, replay.winner) == ("finished", played.winner)
    assert replay.battles == played.battles
    assert read(replay.notation()).events == replay.events


def test_a_closing_line_with_the_wrong_winner_gets_the_score():
    ready = "bloom winx: First Spark + Fire from Bloom + Courage from Bloom"
    found = fault(f"game: winx\nring: 4\n{ready}\nbloom rolls 1 ring\nwinx win")
    assert found.line == 5 and "Trix wins, with score 3" in found.message


def test_without_a_closing_line_the_inferred_cards_do_not_end_the_game():
    notes = only_plays(rc.play("motu", 1).notation())
    assert read(notes).winner is not None
    replay = read(notes.rpartition("\nturn ")[0])
    assert (replay.status, replay.faults) == ("unfinished", ())


@settings(max_examples=max(15, settings.default.max_examples // 10))
@given(motu_games(turn_limit=6) | winx_games(turn_limit=20), seeds, st.floats(0, 1.5))
def test_any_log_goes_to_notation_and_back(game, seed, share):
    chart, players = game
    whole = rc.replay(rc.play(chart, seed, players, "random"))
    part = whole.until(int(share * len(whole.events)))
    events = part.run.events
    record = rc.Record(chart, type(part.record.log)(part.record.log.header, events))
    again = read(record.notation())
    assert (again.events, again.faults) == (events, ())
    assert again.record.log.header == record.log.header


def test_awkward_names_survive_the_round_trip(tmp_path):
    names = ["Who? #1, really + more", "nothing", "Axe on Fire", "Ω \\ “q”..."]
    rows = [f'good,"{name}",3,hero,{force},leader' for force, name in enumerate(names)]
    rows += ['good,"A, B",4,weapon,1,', "evil,Skeletor,9,hero,2,leader"]
    (sheet := tmp_path / "cards.csv").write_text(
        "deck,name,count,type,force,traits\n" + "\n".join(rows), encoding="utf-8"
    )
    for seed in range(6):
        record = rc.play(rc.load("motu", set={"cards": sheet, "hand_size": 5}), seed, bots="random")
        assert read(record.notation()).events == record.log.events


def test_a_seats_notation_holds_no_other_hand():
    seen = read(FRIDAY).notation("good")
    assert "Roboto" in seen and "evil plays Skeletor + Whip, Minions, Minions" in seen
    assert "Panthor" not in seen and "seed" not in seen
    assert read(seen).battles == FRIDAYS_BATTLE
    unshown = read(FRIDAY.partition("evil plays")[0]).notation("evil")
    assert "He-Man" not in unshown and "Zoar" in unshown


@pytest.mark.parametrize(
    ("expect", "truth"),
    [
        ("totals 38-29", None),
        ("winner good", None),
        ("good leaders left 9", None),
        ("totals 38-30", "the totals are 38-29"),
        ("winner evil", "Good wins, 38-29"),
        ("evil leaders left 7", "it is 6"),
        ("illegal", "every line is legal"),
    ],
)
def test_expectations_check_the_players_arithmetic(expect, truth):
    faults = read(f"{FRIDAY}expect {expect}").faults
    assert [(f.line, f.message.partition("not met: ")[2]) for f in faults] == [(11, truth)] * bool(
        truth
    )


def test_each_expectation_is_judged_at_its_own_place():
    turns = "good plays Teela\nevil plays nothing\nexpect totals 16-0\ngood plays Fisto\n"
    assert read(f"game: motu\n{turns}evil plays nothing\nexpect totals 14-0").faults == ()


@pytest.mark.parametrize(
    ("lines", "causes"),
    [
        ("good plays Stratos + Zoar\nexpect illegal", []),
        ("expect illegal attach.flying\ngood plays Stratos + Zoar", []),
        ("good plays Stratos + Zoar\nexpect illegal play.plot", ["illegal", "unmet"]),
        ("good plays Stratos + Zoar\nevil plays Blade\nexpect illegal", []),
        (
            "good plays Orco\nexpect illegal\nevil plays Blade\ngood plays Zoar",
            ["unmet", "illegal"],
        ),
        ("evil plays Skeletor + Whip + Crossbow\nexpect illegal", []),
    ],
)
def test_expect_illegal_is_about_the_lines_up_to_the_next(lines, causes):
    assert [each.cause for each in read(f"game: motu\n{lines}").faults] == causes


def test_a_game_starts_from_a_stated_position():
    last_leader = "evil casualty: " + "Skeletor, " * 6
    fight = "good plays He-Man + Power Sword\nevil plays Scare Glow"
    assert read(f"game: motu\n{last_leader}\nturn 9\n{fight}\ngood wins").battles[0]["turn"] == 9
    assert read(f"game: motu\n{last_leader}\n{fight}").winner == "good"
    replay = read(
        "game: winx\nplayers: bloom, stella\nscore: 18\nring: 4\ncloud tower: Stella Dazzle\n"
        "bloom winx: First Spark + Fire from Bloom + Courage from Bloom\n"
        "bloom rolls 1 ring\nexpect score 21"
    )
    assert (replay.winner, replay.faults) == ("winx", ())
    assert replay.table.players["stella"].tower == ["Stella Dazzle"]


def test_the_heading_takes_the_keys_of_a_rules_file():
    fight = "good plays He-Man + Power Sword\nevil plays Skeletor + Whip"
    assert read(f"game: motu\n{fight}\nexpect totals 10-21").faults == ()
    assert read(f"game: motu\nwhip_timing: after_force\n{fight}\nexpect totals 20-21").faults == ()
    with pytest.raises(NotationError, match=r'notes.txt:2: .*did you mean "hand_size"'):
        read(f"game: motu\nhand_sise: 7\n{fight}")


def test_an_open_ruling_is_never_settled_silently():
    fight = "game: motu\ntied_bonus: open\ngood plays Fisto\nevil plays Blade\n"
    assert "tied_bonus is open" in str(read(fight).warnings[0])
    picked = read(f"{fight}referee picks tied_bonus = both\nexpect totals 14-13")
    assert (picked.faults, picked.warnings) == ((), ())


def test_any_game_has_notation():
    replay = read("game: kuhn\nfirst bets\nsecond calls\nsecond wins", KUHN)
    assert replay.end.payoffs == {"first": -2, "second": 2}
    assert read(replay.notation(), KUHN).events == replay.events
    assert read("game: kuhn\nfirst draws King\nfirst bet\nsecond call\nsecond wins", KUHN).faults


def test_notation_never_loads_a_game_from_a_path():
    with pytest.raises(rc.InputError, match="pass --game PATH"):
        read(f"game: {KUHN}\nfirst bets")


def test_the_command_converts_both_ways(cli, tmp_path):
    (tmp_path / "a.txt").write_text(FRIDAY)
    assert cli("replay", "a.txt", "--log", "a.jsonl").returncode == 0
    assert cli("replay", "a.txt", "--log", "a.jsonl").returncode == 2
    assert read(cli("replay", "a.jsonl", "--notation").stdout).events == read(FRIDAY).events
    assert json.loads(cli("replay", "a.txt", "--json").stdout)["battles"] == FRIDAYS_BATTLE
    (tmp_path / "b.txt").write_text("game: motu\ngood plays Stratos + Zoar")
    refused = cli("replay", "b.txt")
    assert refused.returncode == 1
    assert refused.stderr.startswith("b.txt:2: illegal: Stratos flies")


WORDS = [*re.findall(r"\w+|\W", FRIDAY + WINX), "?", "wins", "expect", "illegal", "totals", "9-"]
WORDS += ["nothing", "...", "referee", "picks", "hand", "rolls", "unfinished", "score", "lends"]


@st.composite
def mangled(draw):
    pieces = re.findall(r"\w+|\W", draw(st.sampled_from([FRIDAY, WINX, only_plays(FRIDAY)])))
    for _ in range(draw(st.integers(1, 5))):
        at = draw(st.integers(0, len(pieces)))
        new = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=3)
        pieces[at : at + draw(st.integers(0, 6))] = draw(new)
    return "".join(pieces).encode()


@pytest.mark.filterwarnings("ignore:.*not UTF-8:rulechart.InputWarning")
@settings(max_examples=max(120, settings.default.max_examples))
@given(mangled() | st.binary() | st.text().map(lambda text: f"game: winx\n{text}".encode()))
def test_any_text_gives_a_game_or_a_clear_error(data):
    try:
        replay = read(data)
    except rc.InputError as error:
        assert type(error).__name__ != "RuleCrash"
        assert all(problem.file and problem.message for problem in error.problems)
    else:
        assert all(each.cause in ("illegal", "unmet") and each.line for each in replay.faults)


@pytest.mark.parametrize(("seed", "rules"), [(5, {}), (1, {"power_play": "may_fail"})])
def test_what_one_player_of_winx_saw_reads_back(seed, rules, tmp_path):
    """Only her own draws are noted, and she sees a friend fail a POWER PLAY."""
    record = rc.play(rc.load("winx", set=rules), seed, 3, "random")
    (notes := tmp_path / "notes.txt").write_text(text := record.notation("stella"))
    replay = rc.replay(notes)
    assert not replay.faults and replay.winner == rc.replay(record).winner
    failed = [event.seat for event in record.log.events if event.type == "failed"]
    assert [line[: -len(" fails")] for line in text.splitlines() if " fails" in line] == failed
