"""Closed streams, Windows' code pages and shells, and machines that lack fonts."""

import os
import sys
from pathlib import Path

import pytest
from spreadsheets import CLEAN

import rulechart as rc
from rulechart.events.shell import shell_line

unix = pytest.mark.skipif(sys.platform == "win32", reason="it needs a Unix")
linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Fontconfig")


@unix
def test_a_closed_stdout_is_one_clear_line_and_costs_no_report(shell, tmp_path):
    rc.play("motu", 1).save(tmp_path / "a.jsonl")
    done = shell("regress", "a.jsonl", "--markdown", "a.md", preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (2, "cannot write the output: it is closed\n")
    assert "1 played exactly as before" in (tmp_path / "a.md").read_text()


@unix
@pytest.mark.parametrize("closed", [0, 2], ids=["stdin", "stderr"])
def test_a_game_is_saved_whichever_other_stream_is_closed(shell, tmp_path, closed):
    done = shell("play", "motu", "--human", "good", input="", preexec_fn=lambda: os.close(closed))
    assert done.returncode == 0 and "play --resume motu.jsonl" in done.stdout
    assert rc.replay(tmp_path / "motu.jsonl").status == "unfinished"


def test_redirected_output_is_utf8_whatever_the_code_page(shell, tmp_path):
    (tmp_path / "cards.csv").write_text(CLEAN.replace("Zoë", "Жар-птица"), encoding="utf-8")
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "Жар-птица" in shell("rules", "motu", "--set", "cards=cards.csv", env=western).stdout
    assert "Жар.txt" in shell("replay", "Жар.txt", env=western).stderr


@pytest.mark.parametrize(
    ("platform", "word", "shown"),
    [
        ("linux", "games/a.jsonl", "games/a.jsonl"),
        ("linux", "my games/a.jsonl", "'my games/a.jsonl'"),
        ("win32", r"C:\games\Жар.jsonl", r"C:\games\Жар.jsonl"),
        ("win32", r"my games\a.jsonl", r'"my games\a.jsonl"'),
        ("win32", "Jo's&Al's", "\"Jo's&Al's\""),
        ("win32", "my games\\", '"my games\\\\"'),
    ],
)
def test_a_printed_command_suits_the_shell(monkeypatch, platform, word, shown):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        line = shell_line("replay", word)
    assert line == f"replay {shown}"


@linux
def test_with_no_fonts_a_png_is_refused_and_an_svg_is_drawn(shell, tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    bare = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    done = shell("diagram", "motu", "-o", "a.png", env=bare)
    assert done.returncode == 2 and "no fonts" in done.stderr
    assert not (tmp_path / "a.png").exists()
    assert shell("diagram", "motu", "-o", "a.svg", env=bare).returncode == 0


@linux
def test_a_letter_that_no_font_has_is_named(cli):
    assert cli("diagram", "motu", "-o", "a.png").stderr == ""
    rare = "\N{TANGUT COMPONENT-001}"
    Path(f"{rare}.toml").write_text('game = "motu"')
    done = cli("diagram", f"{rare}.toml", "-o", "a.png")
    assert done.returncode == 0 and f'no font on this machine has "{rare}"' in done.stderr
