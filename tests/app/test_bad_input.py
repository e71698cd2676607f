"""Each of these gets one clear line and status 2, and damages nothing."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from spreadsheets import CLEAN, HEADER, ROWS, archive, ods, ods_text, xlsx, xlsx_rows

import rulechart as rc
from rulechart.events import limits

resource = pytest.importorskip("resource", reason="these tests need a Unix")

READERS = [
    ("replay", "{}"),
    ("regress", "{}"),
    ("diff", "{}", "{}"),
    ("diagram", "{}", "-o", "a.svg"),
    ("play", "--resume", "{}"),
    ("rules", "motu", "--rules", "{}"),
    ("rules", "motu", "--set", "cards={}"),
]
WRITERS = [
    ("play", "motu", "--log", "{}.jsonl"),
    ("diagram", "motu", "-o", "{}.svg"),
    ("rules", "motu", "--export", "{}"),
    ("simulate", "motu", "--games", "2", "--logs", "{}"),
    ("simulate", "motu", "--games", "2", "--csv", "{}.csv"),
    ("demo", "--out", "{}"),
]
SHEET = ("rules", "motu", "--set", "cards=input")
RULES = ("rules", "winx", "--rules", "input")
FAR_CELL = '<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>'
REPEATED = ods_text("x", 'table:number-columns-repeated="16000"')
PAST_A_LIMIT = {
    "log size": (("replay", "input"), lambda: b"{" + b" " * limits.LOG_BYTES),
    "line length": (("replay", "input"), lambda: b"{" + b" " * limits.LINE_BYTES + b"}"),
    "notation size": (("replay", "input"), lambda: b"game: motu" + b"\n" * limits.TEXT_BYTES),
    "nesting": (RULES, lambda: b"die = " + b"[" * 100_000),
    "die faces": (RULES, lambda: b"die = [" + b'"3",' * (limits.DIE_FACES + 1) + b"]"),
    "turns": (RULES, lambda: b"turn_limit = %d" % (limits.TURNS + 1)),
    "copies": (SHEET, lambda: CLEAN.replace(",6,", ",1000000000,", 1).encode()),
    "card names": (
        SHEET,
        lambda: (HEADER + "".join(f"good,N{n},1,H,1\n" for n in range(10**5))).encode(),
    ),
    "cards": (
        SHEET,
        lambda: (CLEAN + "".join(f"good,N{n},1000,H,1\n" for n in range(51))).encode(),
    ),
    "unpacked size": (
        SHEET,
        lambda: archive({"xl/workbook.xml": " " * (limits.UNPACKED_BYTES + 1)}),
    ),
    "a far cell": (SHEET, lambda: xlsx(xlsx_rows(ROWS) + FAR_CELL)),
    "repeated cells": (
        SHEET,
        lambda: ods(
            f'<table:table-row table:number-rows-repeated="999999">{REPEATED}</table:table-row>'
        ),
    ),
}


def limit(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def is_one_clear_line(done, name=""):
    lines = set(done.stderr.splitlines())
    return done.returncode == 2 and len(lines) == 1 and name in done.stderr


@pytest.mark.parametrize(
    "content", [b"", bytes(range(256)), None, ...], ids=["empty", "binary", "folder", "missing"]
)
@pytest.mark.parametrize("command", READERS, ids=" ".join)
def test_a_file_that_is_not_one(cli, command, content):
    if content is None:
        Path("odd.dat").mkdir()
    elif content is not ...:
        Path("odd.dat").write_bytes(content)
    done = cli(*(word.format("odd.dat") for word in command))
    assert is_one_clear_line(done, "odd.dat"), done.stderr


@pytest.mark.parametrize("command", WRITERS, ids=" ".join)
def test_an_output_that_cannot_be_written(cli, command):
    Path("file").write_text("mine")
    assert is_one_clear_line(cli(*(word.format("file/out") for word in command)), "file")
    assert Path("file").read_text() == "mine"


@pytest.mark.parametrize("what", PAST_A_LIMIT)
def test_past_a_limit_the_refusal_needs_little_memory(shell, tmp_path, what):
    command, content = PAST_A_LIMIT[what]
    (tmp_path / "input").write_bytes(content())
    done = shell(*command, preexec_fn=limit(resource.RLIMIT_AS, 2**30))
    assert is_one_clear_line(done, "input"), done.stderr
    assert "limit" in done.stderr or "from " in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        ("play", "motu", "--force", "--log", "a.jsonl"),
        ("play", "--from", "../source.jsonl", "--at", "300", "--force", "--log", "a.jsonl"),
        ("play", "--from", "../source.jsonl", "--human", "good", "--force", "--log", "a.jsonl"),
        ("regress", "a.jsonl", "--set", "bonus_spy=0", "--play-on", "--accept"),
    ],
    ids=["play", "fork", "person", "accept"],
)
def test_a_full_disk_leaves_the_old_file_whole(shell, tmp_path, command):
    rc.play("motu", 2).save(tmp_path / "source.jsonl")
    rc.play("motu", 1).save(log := tmp_path / "games" / "a.jsonl")
    before = log.read_bytes()
    done = shell(*command, cwd=log.parent, preexec_fn=limit(resource.RLIMIT_FSIZE, 20_000))
    assert is_one_clear_line(done, "cannot write it"), done.stderr
    assert (log.read_bytes(), list(log.parent.iterdir())) == (before, [log])


def test_a_closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "rulechart", "rules", "motu"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert is_one_clear_line(done, "broken pipe")
