"""A log has one writer at a time, and whatever is written can be read."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import rulechart as rc
from rulechart.events import files, limits
from rulechart.events.log import LogWriter
from rulechart.terminal.opening import Seating, new_game


def sit_down(path):
    sitting = new_game(rc.load("motu"), None, Seating(["good"], seed=1, log=path))
    sitting.advance()
    return sitting


@pytest.mark.parametrize(
    "command",
    [
        ("play", "--resume", "a.jsonl"),
        ("play", "motu", "--force", "--log", "a.jsonl"),
        ("play", "motu", "--human", "good", "--force", "--log", "a.jsonl"),
    ],
    ids=" ".join,
)
def test_a_log_in_play_is_left_to_its_player(shell, tmp_path, command):
    with sit_down(log := tmp_path / "a.jsonl"):
        before = log.read_bytes()
        refused = shell(*command, input="1\n")
        assert refused.returncode == 2 and "a.jsonl: another rulechart" in refused.stderr
        assert log.read_bytes() == before
        assert rc.replay(log).status == "unfinished"
    assert shell(*command, input="1\n").returncode == 0
    assert log.read_bytes() != before and not rc.replay(log).faults


def test_a_log_that_grew_since_it_was_read_is_not_resumed(tmp_path):
    with sit_down(log := tmp_path / "a.jsonl") as sitting:
        stale = log.read_bytes()
        sitting.make(sitting.run.prompt.options[:1])
    with pytest.raises(rc.InputError, match="changed"):
        LogWriter.reopen(log, stale, torn=False)


def test_on_windows_the_locked_byte_is_past_any_log(tmp_path, monkeypatch):
    held = []

    def locking(descriptor, mode, count):
        if held:
            raise PermissionError
        held.append(file.tell())

    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    with (path := tmp_path / "a.jsonl").open("xb", buffering=0) as file:
        files.lock(file, path)
        assert held[0] > limits.LOG_BYTES and file.tell() == 0
        with pytest.raises(rc.InputError, match="another rulechart"):
            files.lock(file, path)


@pytest.mark.parametrize("limit", ["LOG_BYTES", "LINE_BYTES"])
def test_a_log_is_written_just_if_it_can_be_read(tmp_path, monkeypatch, limit):
    record = rc.play("motu", 1)
    data = record.log.encode()
    size = len(data) if limit == "LOG_BYTES" else max(map(len, data.splitlines(keepends=True)))
    monkeypatch.setattr(limits, limit, size)
    record.save(tmp_path / "a.jsonl")
    assert rc.replay(tmp_path / "a.jsonl").status == "finished"
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(rc.InputError, match="limit"):
        record.save(tmp_path / "b.jsonl")
    assert not (tmp_path / "b.jsonl").exists()


def test_a_game_in_play_stops_before_its_log_is_too_large(cli, monkeypatch):
    with sit_down(log := Path("a.jsonl")):
        monkeypatch.setattr(limits, "LOG_BYTES", log.stat().st_size + 10)
    monkeypatch.setattr("builtins.input", lambda: "1")
    done = cli("play", "--resume", log)
    assert done.returncode == 2 and "turn_limit" in done.stderr
    assert rc.replay(log).status == "unfinished"
