"""Finding, amending, exporting and caching games in the rule language."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from duel import write_duel
from kuhn_edits import KUHN

import rulechart as rc
from rulechart.model.editions.catalog import load_game, portable, shipped_rulebooks
from rulechart.model.language import compiler, loading


@pytest.fixture
def duel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_duel(Path("own"))


def names(chart):
    return [card.name for card in chart.rules.cards]


def test_a_name_that_is_nearly_right_is_offered(cli, duel):
    assert 'did you mean "hearts"?' in cli("play", "haerts").stderr
    shutil.copy(duel, "duel.rules")
    assert 'did you mean "duel.rules"?' in cli("play", "duel").stderr


def test_your_own_folder_wins_over_a_shipped_rulebook_but_a_folder_of_logs_does_not(cli):
    Path("kuhn").mkdir()
    assert rc.load("kuhn").game.title == "Kuhn poker"
    assert cli("new", "hearts").returncode == 0
    assert rc.load("hearts").game.rulebook is None
    Path("notes.txt").write_text("game: hearts\n")
    assert "--game hearts" in cli("replay", "notes.txt").stderr


def test_a_log_of_format_1_never_means_a_shipped_rulebook(cli):
    cli("new", "hearts")
    cli("play", "hearts", "--seed", 1, "--log", "old.jsonl")
    assert cli("replay", "old.jsonl", "--game", "hearts").returncode == 0
    Path("hearts").rename("away")
    for more in ((), ("--game", "hearts")):
        done = cli("replay", "old.jsonl", *more)
        assert done.returncode == 2
        assert 'old.jsonl:1: this is a game of your own "hearts"' in done.stderr


def test_new_writes_a_rulebook_that_is_sound(cli):
    assert cli("new", "my-game.rules").returncode == 0
    rc.assert_conforms("my-game.rules")
    assert rc.load("my-game.rules").game.name == "my_game"
    assert rc.check("my-game.rules", budget=1).passed
    Path("my-game.rules").write_text("mine")
    assert cli("new", "my-game.rules").returncode == 2
    assert Path("my-game.rules").read_text() == "mine"
    assert cli("new", "kuhn.rules").returncode == 0


def test_amendments_stack_and_bring_their_keys(duel):
    chart = rc.load(duel, amend=["own/gnu.rules", "own/bonus.rules"], set={"bonus": 4})
    assert names(chart)[-1] == "Gnu" and chart.rules["bonus"] == 4
    assert sum(rc.play(chart).log.events[-1].payoffs.values()) == 4 + 2


def test_a_rules_file_and_notes_name_files_from_their_own_folder(duel):
    Path("own/mine.toml").write_text('game = "duel.rules"\namend = ["bonus.rules"]\nbonus = 3\n')
    assert rc.load(duel, "own/mine.toml", amend="own/short.rules").rules.values == {
        "hand_size": 1,
        "bonus": 3,
        "turn_limit": 500,
    }
    Path("own/notes.txt").write_text(
        "game: duel.rules\namend: short.rules\namend: upset.rules\n\n"
        "turn 1\nnorth plays Ant\nsouth plays Fox\n"
    )
    assert rc.replay("own/notes.txt").winner == "north"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"play {KUHN} --amend own/gnu.rules", "own/gnu.rules: kuhn is written in Python"),
        ("play kuhn --amend own/gnu.rules", 'own/gnu.rules:1:8: this is for "duel", not for kuhn'),
        ("play kuhn --amend none.rules", "none.rules: no such file"),
        ("play own/gnu.rules", "an amendment goes with --amend"),
        ("play own/duel.rules --rules lost.toml", 'lost.toml:1: no amendment "lost.rules"'),
        ("play kuhn --rules own/duel.rules", 'these rules are for the game "duel", not for kuhn'),
        ("replay lost.txt", 'lost.txt:1: no rulebook "lost.rules"'),
        ("check kuhn --html own/duel.rules", "is not a report"),
        ("simulate kuhn --csv own/duel.strategy", "is not a report"),
    ],
)
def test_a_file_in_the_wrong_place_is_a_clear_error(cli, duel, command, message):
    Path("lost.toml").write_text('amend = "lost.rules"\n')
    Path("lost.txt").write_text("game: lost.rules\n")
    done = cli(*command.split())
    assert done.returncode == 2 and message in done.stderr


def test_a_sheet_replaces_the_cards_of_any_rulebook(cli, duel):
    Path("four.csv").write_text("name,rank\nJack,1\nQueen,2\nKing,3\nAce,4\n")
    assert names(rc.load("kuhn", set={"cards": "four.csv"}))[-1] == "Ace"
    with pytest.warns(rc.InputWarning, match='lacks "Gnu"'):
        rc.load(duel, amend="own/gnu.rules", set={"cards": "own/deck.csv"})


def test_an_amendment_that_the_strategy_does_not_fit_still_plays(duel):
    Path("own/duel.strategy").write_text("strategy for duel\nscore play = strength(card)\n")
    Path("plain.rules").write_text(
        'amends duel\nremove value strength\nreplace rule round.take "North takes all."\n'
        "  north.score += 1\n  put field in north.won\n"
    )
    with pytest.warns(rc.InputWarning, match="duel.strategy: this does not fit"):
        chart = rc.load(duel, amend="plain.rules")
    assert rc.replay(rc.play(chart)).winner == "north"


@pytest.mark.parametrize("name", shipped_rulebooks())
def test_an_exported_rulebook_plays_the_same_games(cli, name):
    cli("rules", name, "--export", "out")
    played = rc.play(name, seed=3).log.encode()
    assert rc.play(f"out/{name}.rules", seed=3).log.encode() == played
    assert rc.play(rc.load(name, "out/rules.toml"), seed=3).log.encode() == played


@pytest.mark.parametrize("amend", [(), ("own/gnu.rules", "own/bonus.rules")])
def test_an_export_takes_its_sheet_strategy_and_amendments_along(cli, duel, amend):
    played = [rc.play(rc.load(duel, amend=each), seed=3).log.encode() for each in ((), amend)]
    cli("rules", duel, *(f"--amend={each}" for each in amend), "--export", "out")
    shutil.rmtree("own")
    assert rc.play("out/duel.rules", seed=3).log.encode() == played[0]
    assert rc.play(rc.load("out/duel.rules", "out/rules.toml"), seed=3).log.encode() == played[1]


def test_an_exported_rules_file_brings_the_edits_to_the_rulebook_beside_it(cli):
    cli("rules", "kuhn", "--export", "out")
    book = Path("out/kuhn.rules")
    book.write_text(book.read_text().replace("with most", "with least"))
    for a in ("kuhn", "default"):
        assert list(map(str, rc.diff(a, "out/rules.toml").edits)) == ["rule end.showdown: changed"]


def test_a_worker_gets_the_sheet_the_strategy_and_the_amendments(duel):
    chart = rc.load(duel, amend="own/gnu.rules")
    sent = pickle.dumps(portable(chart.game))
    shutil.rmtree("own")
    there = rc.load(load_game(pickle.loads(sent)))
    assert rc.play(there, seed=5).log.encode() == rc.play(chart, seed=5).log.encode()


def test_an_environment_is_pickled_with_its_rulebook(duel):
    env = rc.env(rc.load(duel, amend="own/gnu.rules"))
    env.reset(seed=1)
    sent = pickle.dumps(env)
    shutil.rmtree("own")
    assert pickle.loads(sent).record().log.encode() == env.record().log.encode()


def test_the_schema_has_a_rulebooks_own_events(cli, duel):
    assert "took" in json.loads(cli("schema", duel).stdout)["$defs"]


def test_a_rulebook_can_be_drawn_by_path_or_by_name(duel):
    assert b"rules, with short" in rc.diagram(duel, amend="own/short.rules").written("mmd")
    assert b"Betting" in rc.diagram("kuhn").written("mmd")


@pytest.fixture
def compiled(monkeypatch, tmp_path):
    """The names of the texts of each compilation, with nothing in memory to begin with."""
    seen, compile_texts = [], compiler.compile_texts

    def counting(texts, strategy):
        seen.append([Path(text.name).name for text in texts])
        return compile_texts(texts, strategy)

    monkeypatch.setattr(compiler, "compile_texts", counting)
    monkeypatch.setenv("RULECHART_CACHE", str(tmp_path / "cache"))
    loading._compiled.cache_clear()
    return seen


def test_a_batch_compiles_each_rulebook_once_even_with_no_cache(duel, compiled):
    Path("cache").write_text("a file is in the way")
    for folder, amend in (("a", ()), ("b", "own/short.rules")):
        rc.simulate(rc.load(duel, amend=amend), 6, logs=f"logs/{folder}", jobs=1)
    loading._compiled.cache_clear()
    compiled.clear()
    assert rc.regress("logs").counts["identical"] == 12
    assert compiled == [["duel.rules"], ["duel.rules", "short.rules"]]


@pytest.mark.parametrize("harm", ["none", "missing", "cut", "flipped", "read-only"])
def test_harm_to_the_cache_costs_only_time(duel, compiled, harm, monkeypatch):
    played = rc.play(duel).log.encode()
    [file] = Path("cache").iterdir()
    data = file.read_bytes()
    if harm in ("missing", "read-only"):
        shutil.rmtree("cache")
    if harm == "read-only":  # Permissions do not stop root, so the disk itself refuses.
        monkeypatch.setattr(Path, "mkdir", refuse)
    if harm in ("cut", "flipped"):
        file.write_bytes(data[:99] if harm == "cut" else data.replace(b"Duel", b"Dual"))
    loading._compiled.cache_clear()
    assert rc.play(duel).log.encode() == played and rc.load(duel).game.title == "Duel"
    assert len(compiled) == (1 if harm == "none" else 2)


def refuse(*given, **named):
    raise PermissionError(13, "Read-only file system")
