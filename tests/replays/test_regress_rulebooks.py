"""`regress` and `diff` under an edited rulebook."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from duel import edit, write_duel
from rulebook_texts import chart_from

import rulechart as rc

GAMES = 8
TAKE = '  rule round.take "'
NO_CHANGE = {
    "a comment": ("seats north", "# Two.\nseats north"),
    "a sentence": ("The stronger card", "The better card", "takes the cards", "gets them"),
    "renamed rules": ("round.take", "round.win", "round.play", "round.go", "deal.hands", "hands"),
    "swapped names": ("round.take", "x", "round.play", "round.take", "rule x", "rule round.play"),
    "renamed phases": ("turn round", "turn trick", "phase deal", "phase setup"),
    "an idle step": (TAKE, f'  rule idle "Never."\n    if count(field) > 5: show deck\n{TAKE}'),
    "an idle ban": (TAKE, f'  rule ban "Never."\n    forbid play if card.power > 9\n{TAKE}'),
    "an idle trigger": (TAKE, f'  rule t "Never."\n    when play if no: south.score = 9\n{TAKE}'),
    "an idle stand-in": (TAKE, f'  rule i "Never."\n    instead of play if no: nothing\n{TAKE}'),
    "a silent count": (
        "move play",
        "variable n = 0\nmove play",
        "in field\n",
        "in field\n  n += 1\n",
    ),
    "a split step": (
        "    each seat: choose play",
        '    as north: choose play\n  rule answer "South answers."\n    as south: choose play',
    ),
}


@pytest.fixture
def duel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    duel = write_duel(Path("own"))
    rc.simulate(duel, GAMES, bots="random", logs="logs", jobs=1)
    return duel


def winners():
    return [rc.replay(log).winner for log in sorted(Path("logs").glob("*.jsonl"))]


def verdicts(result):
    assert result.problems == []
    return [game.verdict for game in result.games]


def upset():
    """With the weaker card taking each round, a win is a loss and a draw is still a draw."""
    expected = ["result_changed" if winner else "same_result" for winner in winners()]
    assert len(set(expected)) == 2
    return expected


@pytest.mark.parametrize("pairs", NO_CHANGE.values(), ids=NO_CHANGE)
def test_an_edit_that_changes_no_play_is_identical(duel, pairs):
    edited = edit(duel, *pairs)
    assert verdicts(rc.regress("logs", game=edited)) == ["identical"] * GAMES
    assert not rc.diff(rc.play(duel, bots="random"), rc.play(edited, bots="random"))


@pytest.mark.parametrize("noise", [(), *NO_CHANGE.values()], ids=["alone", *NO_CHANGE])
def test_the_edit_that_changes_the_winner_is_named_among_others(duel, noise):
    result = rc.regress("logs", game=edit(duel, "= card.power", "= 0 - card.power", *noise))
    assert verdicts(result) == upset()
    assert all("value strength" in game.cause.edits for game in result.games)


def test_a_changed_rule_is_the_clause(duel):
    result = rc.regress("logs", game=edit(duel, "with most", "with least"))
    assert verdicts(result) == upset()
    assert [group.heading for group in result.groups] == ["clause round.take"]
    assert result.edits == ["rule round.take: changed"] and result.unexercised == []


def test_a_new_ban_makes_illegal_just_the_games_that_break_it(duel):
    ban = '  rule no.fox "No Fox opens."\n    forbid play if turn_number is 1 and card is "Fox"\n'
    result = rc.regress("logs", game=edit(duel, TAKE, ban + TAKE))
    for game in result.games:
        events = rc.replay(game.file).events
        opening = [e.card for e in events if e.type == "card_played"][:2]
        dealt = [e.card for e in events if e.type == "drew"]
        held = "same_result" if "Fox" in dealt else "identical"
        assert game.verdict == ("illegal" if "Fox" in opening else held)
        assert game.clauses[:1] == (("no.fox",) if "Fox" in dealt else ())
    assert {"illegal", "same_result"} <= {*verdicts(result)}


def test_a_hidden_change_is_traced_back_to_its_rule(duel):
    secret = ("move play", "variable extra = 0\nmove play", "paying my.score", "paying extra")
    duel.write_text(edit(duel, *secret).read_text())
    rc.simulate(duel, 2, logs="hidden", jobs=1)
    edited = edit(duel, "to my.hand\n", "to my.hand\n    extra = 1\n", *NO_CHANGE["a sentence"])
    assert [g.cause.edits for g in rc.regress("hidden", game=edited).games] == [
        ("rule deal.hands",)
    ] * 2


def test_a_new_roll_needs_input_and_can_be_played_on(duel):
    edited = edit(duel, TAKE, f'  rule luck "Roll."\n    north.score = roll 1 to 6\n{TAKE}')
    result = rc.regress("logs", game=edited, play_on=True, accept=True)
    assert verdicts(result) == ["needs_input"] * GAMES and result.games[0].clauses[0] == "luck"
    assert verdicts(rc.regress("logs", game=edited)) == ["identical"] * GAMES


def test_with_only_the_carried_rulebook_nothing_is_tested(cli, duel):
    assert "nothing was tested" in cli("regress", "logs").stdout
    cli("play", "kuhn", "--log", "kuhn.jsonl")
    for more in (("logs", "--game", duel), ("logs", "--set", "turn_limit=9"), ("kuhn.jsonl",)):
        assert "nothing was tested" not in cli("regress", *more).stdout


def test_a_log_of_an_edited_copy_is_judged_by_the_shipped_rulebook(cli):
    cli("rules", "kuhn", "--export", "out")
    edited = edit(Path("out/kuhn.rules"), "-prize", "-2 * prize")
    cli("play", edited, "--log", "game.jsonl")
    assert rc.regress("game.jsonl").edits == ["action pay: changed"]
    assert verdicts(rc.regress("game.jsonl")) == ["same_result"]


def test_a_new_default_reaches_the_logs_that_did_not_set_their_own(duel):
    rc.play(rc.load(duel, set={"hand_size": 3})).save("logs/own.jsonl")
    result = rc.regress("logs", game=edit(duel, '" = 2,', '" = 1,'))
    assert "identical" not in verdicts(result)[:GAMES] and verdicts(result)[GAMES] == "identical"
    assert "hand_size: 2 -> 1" in result.edits


def test_a_log_keeps_its_cards_until_rules_replaces_them(duel):
    Path("own/deck.csv").write_text("name,power\nAnt,6\nBee,5\nCat,4\nDog,3\nElk,2\nFox,1\n")
    kept = rc.regress("logs", game=duel)
    assert verdicts(kept) == ["identical"] * GAMES and "--set cards=" in kept.notes[0]
    assert verdicts(rc.regress("logs", game=duel, rules="default")) == upset()


def test_a_new_column_is_filled_from_todays_sheet(duel):
    rows = "Ant,1,6\nBee,2,5\nCat,3,4\nDog,4,3\nElk,5,2\nFox,6,1\n"
    Path("own/deck.csv").write_text(f"name,power,wit\n{rows}")
    edited = edit(duel, "cards from", "column wit: number\ncards from", "card.power", "card.wit")
    assert verdicts(rc.regress("logs", game=edited)) == upset()


@pytest.mark.parametrize("today", [None, "own/duel.rules"])
def test_amend_adds_to_a_logs_amendments_and_rules_replaces_them(duel, today):
    expected = upset()
    assert (
        verdicts(rc.regress("logs", game=today, amend="own/upset.rules", accept=True)) == expected
    )
    assert verdicts(rc.regress("logs", game=today)) == ["identical"] * GAMES
    more = rc.regress("logs", game=today, amend="own/gnu.rules")
    assert (verdicts(more), more.edits) == (["identical"] * GAMES, ["Gnu (pack): added"])
    assert verdicts(rc.regress("logs", game=today, rules="default")) == expected
    assert "identical" not in verdicts(rc.regress("logs", game=today, amend="own/short.rules"))


def test_accepted_logs_carry_the_new_rulebook_and_replay_by_it(duel):
    edited = edit(duel, *NO_CHANGE["renamed rules"], *NO_CHANGE["a silent count"])
    rc.regress("logs", game=edited, accept=True)
    for log in Path("logs").glob("*.jsonl"):
        replay = rc.replay(log)
        assert replay.record.log.header.rulebook.text == edited.read_text()
        assert not replay.faults and replay.status == "finished"


def test_a_missing_line_is_damage_even_if_it_is_only_bookkeeping(duel):
    counting = edit(duel, *NO_CHANGE["a silent count"])
    lines = rc.play(counting).log.encode().splitlines(keepends=True)
    Path("cut.jsonl").write_bytes(b"".join(line for line in lines if b'"name":"n"' not in line))
    assert "is missing" in rc.regress("cut.jsonl", game=duel).problems[0].message


def test_in_a_mixed_folder_an_amendment_goes_to_its_game_and_rulebooks_are_not_notes(duel):
    rc.play("kuhn").save("logs/kuhn.jsonl")
    Path("logs/odd.rules").write_text("game: winx\n")
    shutil.copy("own/duel.strategy", "logs")
    result = rc.regress("logs", amend="own/bonus.rules", set={"bonus": 3})
    assert verdicts(result)[GAMES:] == ["identical"] and "identical" not in verdicts(result)[:-1]
    assert result.notes == [
        "Not applied to the kuhn games, which it does not fit: own/bonus.rules, bonus"
    ]


def test_notes_and_the_logs_made_from_them_are_judged_under_an_amendment(duel):
    Path("notes.txt").write_text(
        "game: own/duel.rules\n\nturn 1\nnorth plays Fox\nsouth plays Ant\n"
        "turn 2\nnorth plays Elk\nsouth plays Bee\n"
    )
    rc.replay("notes.txt").record.save("noted.jsonl")
    result = rc.regress("notes.txt", "noted.jsonl", amend="own/upset.rules", accept=True)
    assert verdicts(result) == ["result_changed"] * 2
    replay = rc.replay("noted.jsonl")
    assert (replay.winner, replay.faults) == ("south", ())


def test_a_stated_position_is_laid_again_under_an_edited_rulebook(duel):
    Path("notes.txt").write_text(
        "game: own/duel.rules\nnorth hand: Fox\nsouth hand: Ant\n\n"
        "turn 1\nnorth plays Fox\nsouth plays Ant\n"
    )
    record = rc.replay("notes.txt").record
    assert record.log.header.start is not None
    record.save("noted.jsonl")
    idle = [*NO_CHANGE["a silent count"], *NO_CHANGE["an idle step"], *NO_CHANGE["renamed rules"]]
    files = ("notes.txt", "noted.jsonl")
    assert verdicts(rc.regress(*files, game=edit(duel, *idle))) == ["identical"] * 2
    edited = edit(duel, *idle, "with most", "with least")
    assert verdicts(rc.regress("noted.jsonl", game=edited, accept=True)) == ["result_changed"]
    assert (rc.replay("noted.jsonl").winner, rc.replay("noted.jsonl").faults) == ("south", ())


def test_a_fork_inside_a_rule_is_judged_only_by_a_rulebook_of_the_same_shape(cli, duel):
    log = next(Path("logs").iterdir())
    cli("play", "--from", log, "--at", 7, "--set", "hand_size=3", "--log", "fork.jsonl")
    assert rc.replay("fork.jsonl").record.log.header.start is not None
    reworded = edit(duel, *NO_CHANGE["a sentence"])
    assert verdicts(rc.regress("fork.jsonl", game=reworded)) == ["identical"]
    [problem] = rc.regress("fork.jsonl", game=edit(duel, *NO_CHANGE["a split step"])).problems
    assert "has no sure place" in problem.message


def test_pytest_skips_a_log_that_tests_nothing(duel):
    def tested(*more):
        command = [sys.executable, "-m", "pytest", "-q", "--rulechart", "logs", *more]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    assert f"{GAMES} skipped" in tested()
    assert f"{GAMES} failed" in tested("--rulechart-amend=own/upset.rules")


def test_two_jobs_give_what_one_does(duel):
    chart = rc.load(duel, amend="own/gnu.rules")
    runs = [rc.simulate(chart, 90, logs=f"by{n}", jobs=n).report() | {"seconds": 0} for n in (1, 2)]
    assert runs[0] == runs[1]
    edits = {"game": edit(duel, "with most", "with least"), "amend": "own/bonus.rules"}
    assert (
        rc.regress("by2", jobs=2, **edits).report() == rc.regress("by2", jobs=1, **edits).report()
    )


def test_a_baseline_is_without_the_amendment(duel):
    simulation = rc.simulate(rc.load(duel, amend="own/upset.rules"), 4, against="default")
    assert simulation.tested == ["value strength: changed"]


@pytest.mark.parametrize(
    ("pairs", "edits"),
    [
        (NO_CHANGE["a comment"], []),
        (NO_CHANGE["a sentence"], ["event took: reworded", "rule round.take: reworded"]),
        (("turn round", "turn trick"), ["phase trick: renamed (it was round)"]),
        (("round.take", "round.win"), ["rule round.win: renamed (it was round.take)"]),
        (NO_CHANGE["an idle ban"], ["rule ban: added"]),
        (("  rule round.take", "rule round.take"), ["rule round.take: moved"]),
        (("zone won: open", "zone won: hidden"), ["zone won: changed"]),
    ],
)
def test_diff_lists_what_became_of_each_rule(duel, pairs, edits):
    assert list(map(str, rc.diff(duel, edit(duel, *pairs)).edits)) == edits


def test_diff_shows_the_lines_of_an_amendment_either_way(cli, duel):
    done = cli("diff", duel, "own/upset.rules")
    assert done.returncode == 1
    assert (
        "    - value strength(card) = card.power\n    + value strength(card) = 0 -" in done.stdout
    )
    assert cli("diff", duel, duel, "--amend", "own/upset.rules").stdout == done.stdout
    report = json.loads(cli("diff", "own/bonus.rules", duel, "--json").stdout)
    assert [(each["name"], each["change"]) for each in report["rulebook"]] == [
        ("deal.bonus", "removed"),
        ("bonus", "removed"),
    ]


def test_a_witness_is_found_only_for_an_edit_that_changes_play(cli, duel):
    def witness(other):
        return json.loads(cli("diff", duel, other, "--witness", "--budget", 1, "--json").stdout)

    assert witness("own/upset.rules")["witness"]["first_difference"]["edits"] == ["value strength"]
    assert witness(edit(duel, *NO_CHANGE["a silent count"]))["witness"] is None


DICE = """game dice
seats a
ruling size "Which die?", ambiguity
  option small "Six faces."
  option big "Twenty faces."
variable n = 0
rule r "A rolls."
  if size is small: n = roll 1 to 6
  else: n = roll 1 to 20
  finish won by a
"""


def test_a_ruling_that_picks_another_die_is_a_difference(tmp_path):
    rc.play(chart_from(DICE)).save(tmp_path / "game.jsonl")
    (game,) = rc.regress(tmp_path, set={"size": "big"}).games
    assert game.verdict == "same_result" and "the faces 1 to 20" in game.message


def test_a_card_moved_from_where_it_is_not_costs_only_its_own_log(duel):
    lines = [*map(json.loads, (file := next(Path("logs").iterdir())).read_text().splitlines())]
    moved = next(line for line in lines if line["type"] == "cards_moved")
    moved["source"] = "north.hand"
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    result = rc.regress("logs", game=duel)
    assert [game.verdict for game in result.games].count("identical") == GAMES - 1
    assert not result.passed


def test_an_amendment_may_add_an_ability_and_a_card_that_has_it(tmp_path):
    rc.play("winx").save(log := tmp_path / "game.jsonl")
    (amendment := tmp_path / "gift.rules").write_text(
        'amends winx\nability magix.gift "a gift", as special\n  "It scores 1."\n'
        "  do add_to_score(1)\ncards\n  deck, name, type, effect\n  stella, Gift, magix, a gift\n"
    )
    result = rc.regress(log, amend=amendment, set={"score_to_beat": 19})
    assert len(verdicts(result)) == 1 and "ability magix.gift: added" in result.edits
