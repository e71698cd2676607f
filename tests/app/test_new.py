import subprocess
import sys

import pytest


def test_a_new_game_passes_its_own_tests(cli, tmp_path):
    assert cli("new", "sky-duel").returncode == 0
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "sky-duel"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "3 passed" in tested.stdout, tested.stdout


@pytest.mark.parametrize("name", ["two words", "9lives", 'a"b', "winx"])
def test_a_name_that_cannot_be_a_game_is_refused(cli, tmp_path, name):
    assert cli("new", name).returncode == 2
    assert not list(tmp_path.iterdir())


def test_an_existing_game_is_left_alone(cli, tmp_path):
    cli("new", "duel")
    (tmp_path / "duel/game.py").write_text("my work")
    refused = cli("new", "duel")
    assert (refused.returncode, "not empty" in refused.stderr) == (2, True)
    assert (tmp_path / "duel/game.py").read_text() == "my work"
