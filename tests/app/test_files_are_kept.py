"""No command loses a user's file."""

import os
import stat
import sys
from pathlib import Path

import pytest

import rulechart as rc
from rulechart.demo_folder import MARK, demo_folder
from rulechart.events import limits
from rulechart.events.files import check_report

REPORTS = [
    ("regress", "a.jsonl", "--junit", "out.xml"),
    ("regress", "a.jsonl", "--markdown", "out.md"),
    ("regress", "a.jsonl", "--html", "out.html"),
    ("check", "motu", "--budget", "0.1", "--html", "out.html"),
    *(
        ("diagram", "a.jsonl", "-o", f"out.{suffix}")
        for suffix in ("svg", "png", "pdf", "dot", "mmd", "html")
    ),
]
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR" + bytes(17)
THEIRS = {
    "notes": b"game: motu\ngood plays Teela\n",
    "notes in UTF-16": "game: motu\n".encode("utf-16"),
    "notes after blank lines": b"\n" * 10_000 + b"game: motu\n",
    "notes with a heading": b"## Friday\ngame: motu\n",
    "sheet": b"deck,name,count\ngood,Teela,1\n",
    "workbook": b"PK\x03\x04",
    "rules": b'game = "motu"\n',
    "page": b"<!doctype html>\n<title>My rules</title>",
    "card art": PNG + b"\0\0\0\x09pHYs",
    "screenshot": PNG + b"\0\0\x10\0IDAT",
    "rulebook": b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n",
}


@pytest.fixture
def log(cli):
    rc.play(rc.load("motu", set={"turn_limit": 1}), 1).save(path := Path("a.jsonl"))
    return path


@pytest.mark.parametrize("command", REPORTS, ids=" ".join)
def test_a_report_replaces_a_log_only_by_force_and_a_report_freely(cli, log, command):
    (out := Path(command[-1])).write_bytes(log.read_bytes())
    refused = cli(*command)
    assert (refused.returncode, refused.stdout, out.read_bytes()) == (2, "", log.read_bytes())
    assert out.name in refused.stderr and "--force" in refused.stderr
    assert cli(*command, "--force").returncode < 2
    assert out.read_bytes() != log.read_bytes()
    out.write_bytes(out.read_bytes() + b"stale")
    assert cli(*command).returncode < 2
    assert not out.read_bytes().endswith(b"stale")


@pytest.mark.parametrize("kind", THEIRS)
def test_a_users_file_is_no_report(tmp_path, kind):
    (path := tmp_path / "file").write_bytes(THEIRS[kind])
    with pytest.raises(rc.InputError, match="--force"):
        check_report(path)


def test_a_png_that_the_release_drew_is_replaced_freely(cli):
    old = PNG + b"\0\0\0\x06bKGD\0\xff\0\xff\0\xff\xa0\xbd\xa7\x93\0\0\x20\0IDAT"
    Path("a.png").write_bytes(old)
    assert cli("diagram", "kuhn", "-o", "a.png").returncode == 0
    assert Path("a.png").read_bytes() != old


@pytest.mark.parametrize("blocked", ["rules.toml", "cards.csv", "kuhn.rules"])
def test_an_export_that_fails_replaces_nothing(cli, blocked):
    Path("out", blocked).mkdir(parents=True)
    mine = {Path("out", name) for name in {"rules.toml", "cards.csv", "kuhn.rules"} - {blocked}}
    for path in mine:
        path.write_text("mine")
    assert cli("rules", "kuhn", "--export", "out", "--force").returncode == 2
    left = {path: path.read_text() for path in Path("out").iterdir() if path.is_file()}
    assert left == dict.fromkeys(mine, "mine")


def test_notation_that_is_too_long_to_read_back_says_so(cli, monkeypatch):
    rc.play("kuhn").save("a.jsonl")
    whole = cli("replay", "a.jsonl", "--notation")
    monkeypatch.setattr(limits, "TEXT_BYTES", len(whole.stdout) - 1)
    long = cli("replay", "a.jsonl", "--notation")
    assert (whole.stderr, long.stdout) == ("", whole.stdout)
    assert "a.jsonl: its notation passes the limit" in long.stderr


def test_a_report_may_go_to_an_empty_file_or_a_device(cli, log):
    Path("summary").touch()
    assert cli("regress", log, "--markdown", "summary", "--junit", os.devnull).returncode == 0
    assert "1 played exactly as before" in Path("summary").read_text()


def test_a_picture_saved_from_python_spares_notes(tmp_path):
    (path := tmp_path / "a.dot").write_text("game: motu")
    drawing = rc.diagram("motu")
    with pytest.raises(rc.InputError, match="exists"):
        drawing.save(path)
    drawing.save(path, overwrite=True)
    assert path.read_text().startswith("digraph")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444], ids=oct)
def test_an_accepted_log_and_its_original_keep_the_mode(cli, log, mode):
    log.chmod(mode)
    cli("regress", log, "--set", "bonus=0", "--accept")
    assert {stat.S_IMODE(Path(f).stat().st_mode) for f in (log, "a.jsonl.orig")} == {mode}


def run_demo(folder, force=False):
    with demo_folder(folder, ["motu"], force=force):
        (folder / "motu.txt").write_text("the demo's")


def test_the_demo_writes_over_its_own_files_until_they_are_edited(tmp_path):
    run_demo(tmp_path)
    (tmp_path / "motu-fork.jsonl").write_text("mine, and in nobody's way")
    run_demo(tmp_path)
    (tmp_path / "motu.txt").write_text("edited")
    with pytest.raises(rc.InputError, match=r"motu\.txt.*--force"):
        run_demo(tmp_path)
    assert (tmp_path / "motu.txt").read_text() == "edited"
    run_demo(tmp_path, force=True)
    assert (tmp_path / "motu.txt").read_text() == "the demo's"


def test_in_a_demo_folder_with_no_digests_a_later_file_is_the_users(tmp_path):
    (tmp_path / MARK).write_text("rulechart demo writes over the files that it made here.\n")
    (notes := tmp_path / "motu.txt").write_text("notes")
    os.utime(tmp_path / MARK, (1000, 1000))
    with pytest.raises(rc.InputError, match=r"motu\.txt"):
        run_demo(tmp_path)
    os.utime(notes, (1005, 1005))
    run_demo(tmp_path)
    assert notes.read_text() == "the demo's"
