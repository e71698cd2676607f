import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from kuhn_edits import KUHN, edited_kuhn

import rulechart as rc
from rulechart.diagrams.rule_diagrams.heat import heat_at
from rulechart.replays.notation.reading import read_notation

HANDS = """\
game: motu
turn 1
good draws Teela, Cosmic Key, Fisto, Orco, Mace, Zoar, Teamwork, Roboto, Rotar, Rokkon
evil draws Skeletor, Blade, Minions, Minions, Karg, Panthor, Crossbow, Faker, Machine, Whip
"""
# 15 Force and two bonuses against 9. The winner then draws 2 cards, and the loser 10.
DUEL = f"""{HANDS}\
good plays Teela + Cosmic Key
evil plays Skeletor
turn 2
good draws He-Man, Sword
evil draws Skeletor, Jitsu, Saurod, Spikor, Ninjor, Webstor, Clawful, Stinkor, Spydor, Artileray
good plays He-Man
evil plays Jitsu
"""
PLAYS = "game: motu\ngood plays Teela + Cosmic Key\nevil plays Skeletor\n"


@pytest.fixture
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(DUEL, "games/duel.jsonl")
    return Path("games")


def save(text, file):
    read_notation(text.encode(), "notes").save(file)
    return Path(file)


def sheet(old, new):
    text = rc.load("motu").game.sheet.path.read_text()
    assert old in text
    Path("cards.csv").write_text(text.replace(old, new))
    return {"cards": "cards.csv"}


def verdict(path, **options):
    (only,) = rc.regress(path, **options).games
    return only


def test_with_no_edit_a_log_is_identical(games):
    assert verdict(games).verdict == "identical"


def test_a_total_that_leaves_the_winner_alone_is_reported(games):
    found = verdict(games, set=sheet("Teela,1,hero,6", "Teela,1,hero,7"))
    assert (found.verdict, found.heading) == ("same_result", "card Teela")
    assert found.message == "turn 1 still goes to Good, 26-9 instead of 25-9"


def test_a_loosened_rule_is_reported_though_every_move_is_legal(tmp_path):
    log = save(f"{HANDS}good plays Teela, Fisto, Roboto, Rotar", tmp_path / "four.jsonl")
    found = verdict(log, set={"max_fighters": 5})
    assert (found.verdict, found.clauses) == ("same_result", ("play.fighters",))
    assert '"play Orco"' in found.message


def test_a_changed_winner_is_the_cause_and_not_the_draws_after_it(games):
    found = verdict(games, set=sheet("Skeletor,6,hero,9", "Skeletor,6,hero,26"))
    assert found.verdict == "result_changed"
    assert found.message == "turn 1 now goes to Evil, 25-26; it went to Good, 25-9"


def test_a_move_that_no_longer_fits_is_illegal(games):
    found = verdict(
        games,
        set=sheet("Cosmic Key,1,weapon,9,spell caster,", "Cosmic Key,1,weapon,9,,only on He-Man"),
    )
    assert (found.verdict, found.clauses[0]) == ("illegal", "attach.only")


def test_the_attendance_rule_needs_rolls_that_the_log_never_made(games):
    found = verdict(games, set={"attendance": True})
    assert (found.verdict, found.clauses[0]) == ("needs_input", "draw.attendance")


def test_set_goes_on_top_of_a_logs_rules_and_rules_replaces_them(tmp_path):
    log = save(DUEL.replace("turn 1", "bonus_weapon: 7\nturn 1"), tmp_path / "a.jsonl")
    assert "29-9 instead of 27-9" in verdict(log, set={"bonus_spell_caster": 7}).message
    assert "25-9 instead of 27-9" in verdict(log, rules="default").message


def test_an_edit_to_the_chart_itself_is_caught(tmp_path):
    log = tmp_path / "kuhn.jsonl"
    read_notation(b"first draws King\nsecond draws Jack\nfirst bet\nsecond call", "", KUHN).save(
        log
    )
    reversed_ranks, _ = edited_kuhn(
        tmp_path, '("Jack", "Queen", "King")', '("King", "Queen", "Jack")'
    )
    assert verdict(log, game=KUHN).verdict == "identical"
    assert verdict(log, game=reversed_ranks).verdict == "result_changed"


def test_games_are_grouped_with_the_shortest_example(games):
    save(DUEL.partition("turn 2")[0], games / "short.jsonl")
    save(f"{HANDS}good plays Fisto\nevil plays nothing", games / "other.jsonl")
    result = rc.regress(games, set=sheet("Teela,1,hero,6", "Teela,1,hero,7") | {"bonus_spy": 9})
    (group,) = result.groups
    assert (group.heading, group.counts) == ("card Teela", {"same_result": 2})
    assert Path(group.example.file).name == "short.jsonl"
    assert result.unexercised == ["bonus_spy: 5 -> 9"]


def test_bots_play_on_and_keep_the_moves_that_fit(games):
    found = verdict(games, set={"attendance": True}, play_on=True, accept=True)
    assert found.verdict == "needs_input" and found.played_on.finished
    replay = rc.replay(games / "duel.jsonl")
    assert (replay.status, replay.faults) == ("finished", ())
    assert "Played on by greedy bots" in replay.story()
    assert "Good draws Teela, Cosmic Key, Fisto" in replay.story()


def test_accept_rewrites_what_it_can_and_keeps_the_originals(games, cli):
    save(f"{HANDS}good plays Teela, Fisto, Roboto\nevil plays Blade", games / "three.jsonl")
    (games / "notes.txt").write_text(DUEL)
    before = {path.name: path.read_bytes() for path in games.iterdir()}
    edits = ("--set", "max_fighters=2", "--set", "bonus=6")
    done = cli("regress", games, *edits, "--accept")
    after = {path.name: path.read_bytes() for path in games.iterdir()}
    assert done.returncode == 1
    assert after.pop("duel.jsonl.orig") == before["duel.jsonl"] != after["duel.jsonl"]
    assert [name for name in after if after[name] != before[name]] == ["duel.jsonl"]
    assert (
        "three.jsonl: it is illegal" in done.stdout and "notation is never rewritten" in done.stdout
    )
    assert rc.replay(games / "duel.jsonl").battles[0]["totals"] == {"good": 27, "evil": 9}
    assert cli("regress", games / "duel.jsonl", *edits).returncode == 0


def test_one_unreadable_file_does_not_stop_the_rest(games, cli):
    (games / "a <&>.jsonl").write_bytes(b"\x00\xff")
    done = cli(
        "regress",
        games,
        "--set",
        "bonus=6",
        "--json",
        "--junit",
        "j.xml",
        "--markdown",
        "m.md",
        "--html",
        "r.html",
    )
    report = json.loads(done.stdout)
    assert done.returncode == 2 and "a <&>.jsonl:1" in done.stderr
    assert [(game["verdict"], game["clauses"]) for game in report["games"]] == [
        ("same_result", ["bonus.spell_caster"])
    ]
    suite = ElementTree.parse("j.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["2", "1", "1"]
    edits = [each.get("value") for each in suite.findall("properties/property[@name='edit']")]
    assert len(edits) == 7 and all(edit.endswith("5 -> 6") for edit in edits)  # Seven bonuses.
    row = "| motu, clause bonus.spell_caster | 1 took another way to the same result |"
    assert row in Path("m.md").read_text()
    assert "a <&>" not in Path("m.md").read_text() + Path("r.html").read_text()


def test_an_edit_goes_to_the_games_that_it_fits(games):
    rc.play("winx", 1).save(games / "winx.jsonl")
    result = rc.regress(games, set={"bonus": 6})
    assert [game.verdict for game in result.games] == ["same_result", "identical"]
    assert "winx" in result.notes[0]
    with pytest.raises(rc.InputError, match='did you mean "bonus"'):
        rc.regress(games, set={"bonuss": 6})


@pytest.mark.parametrize("as_log", [False, True])
def test_an_edit_is_never_blamed_for_an_inferred_card(games, as_log):
    path = save(PLAYS, "plays.jsonl") if as_log else Path("plays.txt")
    if not as_log:
        path.write_text(PLAYS)
    draws = [event for event in rc.replay(path).events if isinstance(event, rc.Draw)]
    guess = next(draw.card for draw in draws if draw.card not in ("Teela", "Cosmic Key", "He-Man"))
    assert verdict(path, set=sheet(f",{guess},1,", f",{guess},0,")).verdict == "identical"
    assert verdict(path, set={"hand_size": 9}).verdict == "identical"
    assert verdict(path, set=sheet(",Teela,1,", ",Teela,0,")).verdict == "illegal"
    assert (
        verdict(path, set={"bonus": 6}).message == "turn 1 still goes to Good, 27-9 instead of 25-9"
    )
    assert verdict(path, set={"attendance": True}).verdict == "needs_input"


def test_expect_lines_are_tests_of_a_rules_intent(games):
    Path("met.txt").write_text(f"{PLAYS}expect totals 25-9")
    Path("new.txt").write_text(f"{PLAYS}expect totals 27-9")
    Path("five.txt").write_text(
        "game: motu\ngood plays Teela, Fisto, Orco, Rotar, Roboto\nexpect illegal"
    )

    def passed(**edits):
        return [
            each.passed for each in rc.regress("met.txt", "new.txt", "five.txt", set=edits).games
        ]

    assert passed() == [True, False, True]
    assert passed(bonus=6) == [False, True, True]
    assert passed(max_fighters=5) == [True, False, False]


def test_the_verdicts_are_the_same_for_any_number_of_jobs(tmp_path):
    rc.simulate("winx", 50, logs=tmp_path)
    one, two = (rc.regress(tmp_path, set={"key_on_tie": "ignore"}, jobs=jobs) for jobs in (1, 2))
    assert one.report() == two.report()
    assert 0 < one.counts["identical"] < 50


def test_the_pytest_plugin_makes_each_game_a_test(games):
    (games / "intent.txt").write_text("game: motu\ngood plays Stratos + Zoar\nexpect illegal")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--rulechart",
        games,
        "--rulechart-set=bonus=6",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "1 failed, 1 passed" in done.stdout
    assert "27-9 instead of 25-9" in done.stdout


WHIPPED = (
    "# Game: Friday\ngame: motu\ngood plays He-Man + Power Sword\nevil plays Skeletor + Whip\n"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_an_edit_reaches_a_game_whatever_its_comments_say(tmp_path, encoding):
    (file := tmp_path / "friday.notes").write_text(WHIPPED, encoding=encoding)
    (game,) = rc.regress(tmp_path, set={"whip_timing": "after_force"}).games
    assert game.verdict == "same_result"
    with pytest.raises(rc.InputError, match="nonsense"):
        rc.regress(file, set={"nonsense": 1})


def test_an_edit_that_reaches_no_game_is_an_error(cli, tmp_path):
    (tmp_path / "list.txt").write_text("eggs\n")
    done = cli("regress", "list.txt", "--set", "bonus=1")
    assert done.returncode == 2 and "the edit reached no game" in done.stderr


def test_linked_folders_are_followed_once(tmp_path):
    for name in ("games", "club"):
        (tmp_path / name).mkdir()
    (tmp_path / "club" / "friday.txt").write_text(WHIPPED)
    for link, target in (("games/club", "club"), ("club/back", "games"), ("games/gone", "none")):
        (tmp_path / link).symlink_to(tmp_path / target)
    result = rc.regress(tmp_path / "games")
    assert [game.file for game in result.games] == [str(tmp_path / "games/club/friday.txt")]
    assert [problem.file for problem in result.problems] == [str(tmp_path / "games/gone")]


def test_a_heat_map_counts_the_games_that_regress_finds(tmp_path):
    for name in ("a.txt", "b.notes", "README.txt", ".c.txt", "d.txt.orig"):
        (tmp_path / name).write_text(WHIPPED)
    heat = heat_at([tmp_path], rc.load("motu"))
    assert (heat.games, heat.warnings) == (2, [])
