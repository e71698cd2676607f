import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import rulechart as rc


def test_the_demo_does_the_main_job_and_says_where_the_files_are(cli):
    done = cli("demo", "--out", "here")
    assert done.returncode == 0 and str(Path("here").resolve()) in done.stdout
    for game in ("motu", "winx"):
        assert rc.replay(f"here/{game}.jsonl").status == "finished"
        assert ElementTree.parse(f"here/{game}-rules.svg").getroot().tag.endswith("svg")
        assert Path(f"here/{game}-game.html").stat().st_size < 10**6
    assert "conflict (witnessed, declared)" in done.stdout
    assert "rule force.rider: added" in done.stdout
    assert "rides a Vehicle has 5 more Force" in Path("here/errata.html").read_text("utf-8")


def test_the_demo_writes_over_nobodys_files(cli):
    Path("winx.jsonl").write_text("mine")
    assert cli("demo", "--out", ".").returncode == 2
    assert Path("winx.jsonl").read_text() == "mine"


@pytest.mark.parametrize("make", [rc.load, rc.play, lambda game: rc.replay(rc.play(game))])
def test_charts_and_games_are_pictures_in_a_notebook(make):
    assert "Winx Club" in "".join(ElementTree.fromstring(make("winx")._repr_svg_()).itertext())


def test_the_shell_completes_commands():
    asked = {
        "_RULECHART_COMPLETE": "complete_bash",
        "COMP_WORDS": "rulechart re",
        "COMP_CWORD": "1",
    }
    command = [sys.executable, "-m", "rulechart"]
    done = subprocess.run(command, env=os.environ | asked, capture_output=True, text=True)
    assert done.stdout.split() == ["replay", "regress"]
