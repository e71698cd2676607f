import json
from pathlib import Path

import pytest

import rulechart as rc
from rulechart.checks.sampled.difference import find_difference
from rulechart.checks.walks.effort import Effort

HANDS = """\
game: motu
good draws Teela, Cosmic Key, Fisto, Orco, Mace, Zoar, Teamwork, Roboto, Rotar, Rokkon
evil draws Skeletor, Blade, Minions, Minions, Karg, Panthor, Crossbow, Faker, Machine, Whip
good plays Teela + Cosmic Key
"""


@pytest.fixture
def two(cli):
    Path("a.txt").write_text(f"{HANDS}evil plays Skeletor")
    Path("b.txt").write_text(f"{HANDS}evil plays Skeletor, Blade, Karg")
    return "a.txt", "b.txt"


def test_two_games_part_at_their_first_different_move(cli, two):
    done = cli("diff", *two, "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert report["first_difference"]["a"] == 'Evil\'s move "done"'
    assert report["first_difference"]["b"] == 'Evil\'s move "play Blade"'
    assert {"what": "Evil's play", "a": "no others", "b": "also Blade"} in report["tables"]
    # Evil adds 8 and 7, and the Hero bonus.
    assert report["turns"] == [{"what": "turn 1", "a": "Good, 25-9", "b": "Evil, 25-29"}]
    assert "* turn 1   Good, 25-9" in cli("diff", *two).stdout


def test_a_game_and_its_log_are_the_same(cli, two):
    cli("replay", "a.txt", "--log", "a.jsonl")
    done = cli("diff", "a.txt", "a.jsonl")
    assert (done.returncode, done.stdout) == (0, "The games are the same.\n")


def test_rule_sets_differ_in_rulings_numbers_cards_and_transitions(cli):
    cli("rules", "motu", "--set", "tied_bonus=both", "--set", "hand_size=9", "--export", "new")
    cards = Path("new/cards.csv")
    cards.write_text(cards.read_text().replace("Teela,1,hero,6", "Teela,2,hero,6"))
    lines = cli("diff", "default", "new/rules.toml").stdout.splitlines()
    assert {
        "  tied_bonus: nobody -> both",
        "  hand_size: 10 -> 9",
        "  Teela (good): count 1 -> 2",
    } <= set(lines)
    ways = rc.diff("winx", "winx", set={"power_play": "may_fail"}).transitions
    assert {each.change for each in ways if "loan.power_play" in each.clauses} >= {"added"}


@pytest.mark.parametrize(
    ("game", "key", "old", "new", "clause"),
    [
        ("winx", "key_on_tie", "release", "ignore", "symbol.key"),
        ("winx", "captured", "winx_only", "winx_and_powers", "battle.lose"),
        ("motu", "whip_timing", "before_scoring", "after_force", "battle.force"),
    ],
)
def test_a_ruling_that_only_orders_or_is_only_read_has_transitions_too(game, key, old, new, clause):
    ways = rc.diff(game, game, set={key: new}).report()["transitions"]
    assert [(each["change"], each["id"]) for each in ways] == [
        ("removed", f"{key}.{old}"),
        ("added", f"{key}.{new}"),
    ]
    assert all(clause in each["clauses"] for each in ways)


def test_the_rules_inside_a_log_are_compared_too(cli):
    cli("play", "winx", "--set", "rings=3", "--log", "a.jsonl")
    assert cli("diff", "default", "a.jsonl").stdout == "Numbers\n  rings: 5 -> 3\n"
    assert cli("diff", "winx", "a.jsonl", "--set", "rings=5").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("default", "printed"), "--game"),
        (("winx", "motu"), "different games"),
        (("a.txt", "b"), "no such"),
    ],
)
def test_sides_that_cannot_be_compared_are_refused(cli, arguments, words):
    done = cli("diff", *arguments)
    assert done.returncode == 2 and words in done.stderr


@pytest.mark.parametrize(
    ("game", "edit", "shows"),
    [
        ("motu", {"whip_timing": "after_force"}, "Whip"),
        ("motu", {"tied_bonus": "open"}, "plays"),
        ("winx", {"key_on_tie": "ignore"}, "rolls 5 key"),
    ],
)
def test_a_short_game_shows_an_edit_with_no_corpus(game, edit, shows):
    found = find_difference(rc.load(game), rc.load(game, set=edit), Effort(200_000))
    assert found.trial.verdict.verdict != "identical"
    assert shows in found.trial.old.notation()
    assert len(found.trial.old.log.events) < 150


def test_no_witness_is_claimed_for_an_edit_that_cannot_matter(cli):
    done = cli("diff", "motu", "motu", "--set", "both_lose=good_wins", "--witness", "--budget", "1")
    assert "No game that plays differently was found" in done.stdout
