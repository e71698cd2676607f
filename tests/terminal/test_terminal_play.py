import json
import os
import re
import signal
import sys

import pexpect
import pytest

import rulechart as rc
from rulechart.events.event import Decision, Draw
from rulechart.terminal.cards import running_totals

PROMPT = r"(\w+)> "
ENTER = r"[Pp]ress Enter[^\n]*\. "
WIPE = "\x1b[2J\x1b[3J"

STRONG_GOOD = """deck,name,count,type,force,traits
good,Stratos,4,hero,4,leader; flying
good,Zoar,3,vehicle,5,flying
good,Mace,3,weapon,2,
evil,Skeletor,6,hero,9,leader
evil,Whip,4,weapon,2,
"""


@pytest.fixture
def terminal(tmp_path):
    children = []

    def start(*arguments, columns=100, **variables):
        child = pexpect.spawn(
            sys.executable,
            ["-m", "rulechart", "play", *map(str, arguments), "--engine", "fast"],
            cwd=tmp_path,
            env={"PATH": os.environ["PATH"], "TERM": "xterm", "NO_COLOR": "1", **variables},
            dimensions=(40, columns),
            encoding="utf-8",
            timeout=120,
        )
        child.delaybeforesend = None
        child.logfile_read = child.shown = Transcript()
        children.append(child)
        return child

    yield start
    for child in children:
        child.close(force=True)


class Transcript(list):
    write = list.append

    def flush(self):
        pass

    def __str__(self):
        return "".join(self)


def wait(child):
    """The seat that is asked next, pressing Enter on the way; None when the program has ended."""
    while (found := child.expect([PROMPT, ENTER, pexpect.EOF])) == 1:
        child.sendline()
    return child.match[1].removeprefix("1m") if found == 0 else None


def send(child, line):
    child.sendline(line)
    wait(child)
    return " ".join(child.before.split())


def follow_the_hints(child):
    while wait(child):
        child.sendline("hint")
        child.expect(r"Hint: (\d+),")
        number = child.match[1]
        wait(child)
        child.sendline(number)
    child.close()


def small_game(tmp_path):
    (tmp_path / "cards.csv").write_text(STRONG_GOOD)
    return "motu", "--set", "cards=cards.csv", "--seed", 1, "--log", "game.jsonl"


def test_a_whole_game_of_motu_against_a_bot(terminal, tmp_path):
    child = terminal("motu", "--human", "good", "--seed", 2)
    follow_the_hints(child)
    replay = rc.replay(tmp_path / "motu.jsonl")
    assert (child.exitstatus, replay.status, replay.disagreement) == (0, "finished", None)
    assert f"Winner: {replay.winner.title()}" in str(child.shown)
    assert set(re.findall(r"Evil draws (\S+)", str(child.shown))) <= {"a", *map(str, range(11))}


def test_a_whole_game_of_winx_hot_seat(terminal, tmp_path):
    child = terminal("winx", "--human", "all", "--seed", 3)
    follow_the_hints(child)
    replay, shown = rc.replay(tmp_path / "winx.jsonl"), str(child.shown)
    assert (child.exitstatus, replay.status, replay.disagreement) == (0, "finished", None)
    loans = sum(e.move.startswith("lend") for e in replay.events if isinstance(e, Decision))
    assert shown.count("has done it.") == loans > 0
    assert re.search(r"Stella First Light.*needs \w+ from Stella", shown)
    # A window with only `pass` in it would be nagging.
    assert re.search("Cast Magix|Magix window", shown)
    assert not re.search(r"(Cast Magix\?|Magix window)\S*\s+\S*\s*1\S* pass", shown)


def test_hot_seat_keeps_a_hand_and_a_play_secret(terminal, tmp_path):
    child = terminal(*small_game(tmp_path), "--human", "good,evil")
    wait(child)
    for line in ("keep", "keep", "play Stratos", "done"):
        send(child, line)
    evils_screen = str(child.shown).rpartition(WIPE)[2]
    assert "Pass the keyboard to Evil" in evils_screen
    assert "Skeletor" in evils_screen
    assert "hand 10" in evils_screen
    assert not re.search("Stratos|Zoar|Mace", evils_screen)


def test_why_gives_the_clause_that_refused_a_move(terminal, tmp_path):
    child = terminal(*small_game(tmp_path), "--human", "good")
    wait(child)
    send(child, "keep")
    assert "Not allowed: Stratos flies" in send(child, "good plays stratos + zoar")
    assert "Clause attach.flying" in send(child, "why")
    assert "numbered from 1 to 2" in send(child, "3")
    send(child, "plays stratos + mace")
    moves = [e.move for e in rc.replay(tmp_path / "game.jsonl").events if isinstance(e, Decision)]
    assert "attach Mace to Stratos" in moves
    assert moves.count("play Stratos") == 1


def test_undo_forks_and_leaves_the_old_log_as_it_was(terminal, tmp_path):
    child = terminal(*small_game(tmp_path), "--human", "good")
    wait(child)
    assert "nothing to take back" in send(child, "undo")
    send(child, "discard Mace")
    before = (tmp_path / "game.jsonl").read_bytes()
    assert "game-2.jsonl" in send(child, "undo")
    send(child, "discard Zoar")
    fork = rc.replay(tmp_path / "game-2.jsonl")
    assert (tmp_path / "game.jsonl").read_bytes() == before
    assert fork.record.log.header.forked_from.file == "game.jsonl"
    assert [e.move for e in fork.events if isinstance(e, Decision)] == ["discard Zoar"]


@pytest.mark.parametrize("stop", ["sendintr", "sendeof", "kill"])
def test_a_stopped_game_resumes_as_if_it_had_not_stopped(terminal, tmp_path, stop):
    def play(lines, *arguments):
        child = terminal(*arguments)
        wait(child)
        for line in lines:
            send(child, line)
        return child

    start = ("motu", "--human", "good", "--seed", 5, "--log")
    play(["1", "keep", "1", "done", "1"], *start, "whole.jsonl")
    child = play(["1", "keep"], *start, "broken.jsonl")
    child.kill(signal.SIGKILL) if stop == "kill" else getattr(child, stop)()
    child.expect(pexpect.EOF)
    assert "Traceback" not in str(child.shown)
    assert stop == "kill" or "rulechart play --resume broken.jsonl" in str(child.shown)
    play(["1", "done", "1"], "--resume", "broken.jsonl")
    assert (tmp_path / "broken.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


def test_colour_width_and_control_characters(terminal, tmp_path):
    arguments = small_game(tmp_path)
    (tmp_path / "cards.csv").write_text(STRONG_GOOD.replace("Mace", "[red]Ma\x1b[5mce\x07"))
    narrow = terminal(*arguments, "--human", "good", columns=30)
    wait(narrow)
    shown = re.sub(r"\x1b\[[012]m", "", str(narrow.shown))
    assert not re.search("[\x1b\x07]", shown)
    assert "[red]Ma" in shown
    assert max(map(len, shown.splitlines())) <= 30
    narrow.close(force=True)
    coloured = terminal(*arguments, "--force", "--human", "good", NO_COLOR="")
    wait(coloured)
    assert "\x1b[32m" in str(coloured.shown)


def test_moves_can_be_piped_in(shell, tmp_path):
    done = shell("play", *small_game(tmp_path), "--human", "good", input="keep\nplay Stratos\n")
    assert (done.returncode, "\x1b" in done.stdout) == (0, False)
    assert rc.replay(tmp_path / "game.jsonl").events[-1].card == "Stratos"


def test_resuming_drops_only_a_torn_last_line(cli, tmp_path):
    whole = rc.play("motu", seed=1).log.encode().splitlines(keepends=True)
    (tmp_path / "game.jsonl").write_bytes(b"".join(whole[:40]) + whole[40][:20])
    assert cli("play", "--resume", "game.jsonl", "--engine", "fast").returncode == 0
    assert (tmp_path / "game.jsonl").read_bytes().startswith(b"".join(whole[:40]))
    replay = rc.replay(tmp_path / "game.jsonl")
    assert (replay.status, replay.disagreement, replay.warnings) == ("finished", None, ())


def forked(cli, tmp_path, turn, *flags):
    original = rc.play("motu", seed=1)
    original.save(tmp_path / "game.jsonl")
    at = next(e.seq for e in original.log.events if getattr(e, "turn", 0) == turn)
    done = cli("play", "--from", "game.jsonl", "--at", at, "--engine", "fast", *flags)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "game.jsonl").read_bytes() == original.log.encode()
    fork = rc.replay(tmp_path / "game-fork.jsonl")
    assert (fork.disagreement, fork.record.log.header.forked_from.seq) == (None, at)
    return original.log.events[:at], fork


def test_a_fork_shares_the_start_of_its_game(cli, tmp_path):
    shared, fork = forked(cli, tmp_path, 2, "--seed", 9)
    assert fork.events[: len(shared)] == shared


def test_edited_rules_that_would_change_the_past_apply_from_the_fork_on(cli, tmp_path):
    _, fork = forked(cli, tmp_path, 2, "--set", "attendance=true")
    assert fork.record.first_table().turn == 2
    assert isinstance(fork.events[0], Draw)
    assert any(event.type == "rolled" for event in fork.events)


def test_a_fork_never_replaces_its_source(cli, tmp_path):
    rc.play("motu", seed=1).save(tmp_path / "game.jsonl")
    before = (tmp_path / "game.jsonl").read_text()
    assert cli("play", "--from", "game.jsonl", "--log", "game.jsonl", "--force").returncode == 2
    beyond = cli("play", "--from", "game.jsonl", "--at", 99999)
    assert f"the last is {json.loads(before.splitlines()[-1])['seq']}" in beyond.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["game.jsonl"]
    assert (tmp_path / "game.jsonl").read_text() == before


@pytest.mark.parametrize(
    ("game", "humans"),
    [("kuhn", "all"), ("leduc", "second"), ("goofspiel", "first"), ("hearts", "north")],
)
def test_a_whole_game_with_a_rulebook(terminal, tmp_path, game, humans):
    child = terminal(game, "--human", humans, "--seed", 2, "--bots", "random")
    while wait(child):
        child.sendline("1")
    child.close()
    replay = rc.replay(tmp_path / f"{game}.jsonl")
    assert (child.exitstatus, replay.status, replay.disagreement) == (0, "finished", None)


def test_a_trick_is_shown_in_order_and_a_revoke_cites_its_rule(terminal, tmp_path):
    (tmp_path / "notes.txt").write_text(
        "game: hearts\nnorth hand: QS, 2C, 3S\neast hand: AS, 2H, 3H\nsouth hand: 4H, 5H, 6H\n"
        "west hand: 2S, 2D, KS\nleader: south\nturn 11\nsouth plays 6H\nwest plays 2D\nunfinished\n"
    )
    child = terminal("--from", "notes.txt", "--human", "north,east", "--log", "game.jsonl")
    wait(child)
    assert "trick: 6H (South), 2D (West)" in child.before
    assert "Leader: South" in child.before
    assert "QS (North)" in send(child, "qs")
    child.sendline("quit")
    child.expect(pexpect.EOF)
    child = terminal("--resume", "game.jsonl")
    assert wait(child) == "east"
    assert "follow suit must (clause trick.follow)" in send(child, "plays AS")


def test_a_secret_bid_is_not_shown_to_the_next_player(terminal):
    child = terminal("goofspiel", "--human", "all", "--seed", 1)
    wait(child)
    send(child, "bids 9C")
    seconds_screen = str(child.shown).rpartition(WIPE)[2]
    assert "Pass the keyboard to Second" in seconds_screen
    assert "bids 9C" not in seconds_screen and "bids 0" in seconds_screen


def test_several_numbers_a_look_up_and_a_running_total(terminal, tmp_path):
    child = terminal(*small_game(tmp_path), "--human", "good")
    wait(child)
    assert "Whip: 4 in Evil's deck type: weapon force: 2" in send(child, "card whip")
    assert "thrown in: Mace, Zoar" in send(child, "1, 3")
    send(child, "keep")
    assert "already in the play" in send(child, "1 1")
    assert "Force so far: Stratos 4 = 4" in send(child, "play Stratos")


def test_the_running_total_counts_a_card_as_the_rules_do():
    run = rc.start(rc.load("motu"))
    while "play Skeletor" not in (options := run.prompt.options):
        run.answer(next((c for c in ("Havok Staff", "Skeletor") if c in options), options[-1]))
    run.answer("play Skeletor")
    run.answer("attach Havok Staff to Skeletor")
    assert [*running_totals(run.table, "evil")] == ["Force so far: Skeletor 9 + Havok Staff 9 = 18"]
    assert [*running_totals(run.table, "good")] == []
