import json
import pickle
import subprocess
import sys

import pytest
from kuhn_edits import KUHN, edited_kuhn

import rulechart as rc
from rulechart.model.chart.lint import mistakes
from rulechart.model.editions.catalog import load_game, portable


def test_a_sound_chart_has_no_mistake():
    assert mistakes(load_game(KUHN)) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"bet.call", "showdown"',
            '"bet.call", "showdwn"',
            'no such state; did you mean "showdown"',
        ),
        ('"both have a card", DEAL,', '"both have a card",', "deal.done cites no clause"),
        (
            'rc.State("over",',
            'rc.State("lost", ends=result), rc.State("over",',
            "to the state lost",
        ),
        ('"bet", BET, on="bet",', '"bet", BET,', 'bet.bet leaves a Choice, so it needs on="..."'),
        ('"fold", ANSWER, on="fold"', '"fold", ANSWER, on="call"', "both take the same answer"),
        ('on="check",', 'on="check", when=both_checked,', "cannot have a guard"),
        ('"take a card", DEAL, emits=deal', '"take a card", DEAL', "must emit the Draw"),
        ('"one check", BET,', '"one check", BET, under={"raises": 1},', '"raises", which is no'),
        (
            "checks or bets 1 chip",
            "checks or bets {stake}",
            "mentions {stake}, which is no setting",
        ),
        ('rc.State("checked",', 'rc.State("has checked",', "a state's name is letters"),
        ('rc.State("over",', 'rc.State("bet.call"), rc.State("over",', "a state's name is letters"),
        ("def to_act(table):", "def to_act(table)", "SyntaxError"),
        ("RANKS = (", "RANKS = nonsense, (", "NameError"),
    ],
)
def test_a_mistake_is_reported_on_loading_with_its_line(cli, tmp_path, old, new, message):
    path, line = edited_kuhn(tmp_path, old, new)
    refused = cli("play", path)
    assert refused.returncode == 2
    assert f"{path}:{line}: " in refused.stderr
    assert message in refused.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "table.checks == 2",
            "table.cheks == 2",
            "both_checked failed in the state betting.checked",
        ),
        (
            "(Dealt, Acted, Won)",
            "(Dealt, Won)",
            "emits Acted, which is not among the game's events",
        ),
        ("rc.Choice(to_act,", "rc.Choice(lambda table: 'third',", "'third', which is not a seat"),
        ("Dealt(table.to_act, card)", "Acted(table.to_act, card)", "must first emit the Draw"),
        ("rules.deck(", "rules.dek(", "lay_table failed: AttributeError"),
    ],
)
def test_a_mistake_that_shows_in_play_gets_one_line(cli, tmp_path, monkeypatch, old, new, message):
    monkeypatch.delenv("RULECHART_TRACEBACK")
    path, _ = edited_kuhn(tmp_path, old, new)
    failures = [run for seed in range(6) if (run := cli("play", path, "--seed", seed)).returncode]
    assert failures
    for run in failures:
        assert (run.returncode, run.stderr.count("\n")) == (2, 1)
        assert message in run.stderr


@pytest.mark.parametrize("name", ["trap", "trap.py", "./trap.py", "trap/game.py"])
def test_a_log_cannot_make_code_run(cli, tmp_path, name):
    (tmp_path / "trap").mkdir()
    for file in ("trap.py", "trap/game.py"):
        (tmp_path / file).write_text("open('sprung', 'w').close()")
    cli("play", KUHN, "--log", "game.jsonl")
    header, events = (tmp_path / "game.jsonl").read_text().split("\n", 1)
    (tmp_path / "game.jsonl").write_text(
        json.dumps({**json.loads(header), "game": name}) + "\n" + events
    )
    (tmp_path / "notes.txt").write_text(f"game: {name}\nturn 1\n")
    (tmp_path / "rules.toml").write_text(f'game = "{name}"\n')
    for command in (
        ["replay", "game.jsonl"],
        ["replay", "notes.txt"],
        ["regress", "game.jsonl", "notes.txt"],
        ["diagram", "game.jsonl", "-o", "out.dot"],
        ["diff", "game.jsonl", "game.jsonl"],
        ["diff", "rules.toml", "default"],
        ["play", "--resume", "game.jsonl"],
    ):
        assert cli(*command).returncode == 2, command
    assert not (tmp_path / "sprung").exists()


def test_an_installed_game_is_found_through_its_entry_point(cli, tmp_path, monkeypatch):
    site = tmp_path / "site"
    (site / "poker-1.0.dist-info").mkdir(parents=True)
    (site / "poker-1.0.dist-info/METADATA").write_text("Name: poker\nVersion: 1.0\n")
    (site / "poker-1.0.dist-info/entry_points.txt").write_text(
        "[rulechart.games]\nkuhn = installed_poker:GAME\n"
    )
    (site / "installed_poker.py").write_text(KUHN.read_text())
    monkeypatch.syspath_prepend(site)
    assert cli("play", "kuhn", "--log", "game.jsonl").returncode == 0
    assert json.loads(cli("replay", "game.jsonl", "--json").stdout)["status"] == "finished"


def test_a_game_travels_to_a_process_that_cannot_see_its_files(cli, tmp_path):
    cli("new", "duel")
    sent = pickle.dumps(portable(load_game("duel")))
    expected = rc.play("duel", seed=4).log.encode()
    (tmp_path / "duel").rename(tmp_path / "gone")
    worker = (
        "import pickle, sys, rulechart as rc;"
        "sys.stdout.buffer.write(rc.play(pickle.load(sys.stdin.buffer), seed=4).log.encode())"
    )
    assert subprocess.check_output([sys.executable, "-c", worker], input=sent) == expected


def test_an_edited_game_is_loaded_afresh(tmp_path):
    path, _ = edited_kuhn(tmp_path, '"Kuhn poker",', '"Version one",')
    assert rc.load(path).game.title == "Version one"
    edited_kuhn(tmp_path, '"Kuhn poker",', '"Version two",')
    assert rc.load(path).game.title == "Version two"


def test_every_command_works_on_a_new_game(cli, tmp_path):
    cli("new", "duel")
    own = ("--game", "duel")
    for status, *command in [
        (0, "play", "duel", "--seed", 1, "--log", "one.jsonl", "--bots", "search,random"),
        (0, "play", "duel", "--seed", 2, "--log", "two.jsonl", "--rules", "printed"),
        (0, "replay", "one.jsonl", *own, "--as", "south"),
        (1, "diff", "one.jsonl", "two.jsonl", *own),
        (1, "diff", "default", "printed", *own),
        (0, "regress", "one.jsonl", "two.jsonl", *own),
        (1, "regress", "one.jsonl", *own, "--set", "hand_size=4"),
        (0, "rules", "duel", "--export", "edit"),
        (0, "diagram", "duel", "-o", "chart.svg"),
        (0, "diagram", "one.jsonl", *own, "-o", "game.svg"),
        (0, "diagram", "one.jsonl", *own, "-o", "game.html"),
        (0, "check", "duel", "--budget", 3),
        (1, "check", "duel", "--budget", 3, "--rules", "printed"),
        (0, "simulate", "duel", "--games", 400, "--jobs", 2),
        (0, "play", "--from", "one.jsonl", "--at", 6, *own),
    ]:
        done = cli(*command)
        assert done.returncode == status, (command, done.stderr)
    (tmp_path / "one.txt").write_text(cli("replay", "one.jsonl", *own, "--notation").stdout)
    assert cli("diff", "one.jsonl", "one.txt", *own).returncode == 0
