"""A log carries its rulebook."""

import json
import shutil
from pathlib import Path

import pytest
from duel import write_duel

import rulechart as rc


@pytest.fixture
def log(cli):
    """The files that it was played from are gone."""
    duel = write_duel(Path("own"))
    cli("play", duel, "--amend", "own/gnu.rules", "--seed", 2, "--log", "game.jsonl")
    shutil.rmtree("own")
    return Path("game.jsonl")


def header_of(path):
    return json.loads(Path(path).read_text().partition("\n")[0])


def amendments_in(path):
    return [each["name"] for each in header_of(path)["rulebook"].get("amendments", ())]


def test_a_seed_gives_the_same_log_wherever_the_files_lie(log, tmp_path):
    duel = write_duel(tmp_path / "far" / "away")
    chart = rc.load(duel, amend=duel.with_name("gnu.rules"))
    assert rc.play(chart, seed=2).log.encode() == log.read_bytes()
    header = header_of(log)
    assert (header["format"], header["rulebook"]["language"]) == (2, 1)
    assert (header["rulebook"]["name"], amendments_in(log)) == ("duel.rules", ["gnu.rules"])


@pytest.mark.parametrize(
    "command",
    [
        "replay game.jsonl",
        "replay game.jsonl --notation",
        "diff game.jsonl game.jsonl",
        "diagram game.jsonl -o game.mmd",
        "diagram game.jsonl -o game.html",
        "regress game.jsonl --set turn_limit=9",
    ],
)
def test_a_log_opens_with_no_other_file(cli, log, command):
    done = cli(*command.split())
    assert (done.returncode, done.stderr) == (0, "")


def test_its_notation_names_the_files_and_reads_back_beside_them(log):
    write_duel(Path("own"))
    Path("own/notes.txt").write_text(rc.replay(log).notation())
    assert rc.replay("own/notes.txt").record.log.encode() == log.read_bytes()


def test_replay_keeps_to_the_carried_rulebook_when_todays_differs(cli, log):
    duel = write_duel(Path("own"))
    duel.write_text(duel.read_text().replace("with most", "with least"))
    assert cli("replay", log, "--game", duel).returncode == 0


def test_a_seat_sees_the_others_card_only_once_it_is_played(cli, log):
    whole = rc.replay(log).events
    theirs = [e.card for e in whole if e.type == "drew" and e.seat == "south"]
    dealt = json.loads(cli("replay", log, "--as", "north", "--until", 5, "--json").stdout)
    assert len(theirs) == 2 and not any(card in json.dumps(dealt) for card in theirs)
    assert all(card in cli("replay", log, "--as", "north").stdout for card in theirs)


def test_a_game_is_resumed_and_forked_with_no_other_file(cli, log):
    lines = log.read_text().splitlines(keepends=True)
    Path("half.jsonl").write_text("".join(lines[:6]))
    assert cli("play", "--resume", "half.jsonl").returncode == 0
    assert cli("play", "--from", log, "--at", 5, "--log", "fork.jsonl").returncode == 0
    for file in ("half.jsonl", "fork.jsonl"):
        replay = rc.replay(file)
        assert replay.status == "finished" and not replay.faults
        assert replay.events[:5] == rc.replay(log).events[:5]


def test_a_fork_gains_an_amendment_or_loses_them_all(cli, log):
    write_duel(Path("own"))
    fork = ("play", "--from", log, "--at", 0, "--log")
    assert cli(*fork, "more.jsonl", "--amend", "own/bonus.rules").returncode == 0
    assert amendments_in("more.jsonl") == ["gnu.rules", "bonus.rules"]
    assert sum(rc.replay("more.jsonl").end.payoffs.values()) == 2 + 1
    assert cli(*fork, "fewer.jsonl", "--rules", "default").returncode == 0
    assert (amendments_in("fewer.jsonl"), len(header_of("fewer.jsonl")["cards"])) == ([], 6)
    done = cli("play", "--from", log, "--amend", "own/short.rules")
    assert done.returncode == 2 and "fork at an earlier event" in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"game":"duel"', '"game":"winx"', 'a game of "winx", but its rulebook is duel\'s'),
        ('"language":1', '"language":9', "version 9 of the rule language; upgrade"),
        ("put card in field", "put card in feld", "this log carries, duel.rules:15:15: "),
        ("amends duel", "amends kuhn", "this log carries, gnu.rules:1:8: "),
        ('"format":2', '"format":1', "a log of format 1 carries no rulebook"),
    ],
)
def test_a_bad_rulebook_in_a_header_is_placed_in_the_log(cli, log, old, new, message):
    log.write_text(log.read_text().replace(old, new, 1))
    for command in ("replay", "regress"):
        done = cli(command, log)
        assert done.returncode == 2
        assert done.stderr.startswith("game.jsonl:1: ") and message in done.stderr
