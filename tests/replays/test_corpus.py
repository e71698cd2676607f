import json
import shutil

import corpus
import findings
import game_docs
import pytest

import rulechart as rc
from rulechart.model.editions.catalog import shipped_games, shipped_rulebooks


def test_every_game_in_the_corpus_still_plays_as_it_did(cli):
    done = cli("regress", corpus.FOLDER)
    count = len(list(corpus.FOLDER.rglob("*.jsonl")))
    assert (done.returncode, done.stdout) == (0, f"{count} games: {count} identical.\n")


@pytest.mark.parametrize("game", shipped_games())
def test_the_corpus_has_every_player_count_and_option(game):
    chart, files = rc.load(game), (corpus.FOLDER / game).glob("*.jsonl")
    headers = [json.loads(file.read_bytes().partition(b"\n")[0]) for file in files]
    assert {len(each["seats"]) for each in headers} == {*chart.player_counts}
    for ruling in chart.game.rulings:
        assert {each["rules"][ruling.key] for each in headers} >= {*ruling.options}


@pytest.mark.parametrize("game", shipped_games())
def test_each_open_ruling_has_its_witness_on_the_findings_page(game):
    chart, page = rc.load(game, "printed"), findings.PAGE.read_text(encoding="utf-8")
    for key in chart.rules.open:
        (file,) = findings.WITNESSES.glob(f"{game}-*-{key}.jsonl")
        assert rc.replay(file).run.prompt.ruling == key
        assert file.name in page and chart.game.ruling(key).question in page


def test_each_games_page_is_fresh():
    for path, text in game_docs.pages().items():
        assert path.read_text(encoding="utf-8") == text, "run python tools/game_docs.py"
        headings = [line for line in text.splitlines() if line.startswith("#")]
        assert len(headings) == len({*headings})


def test_the_corpus_notices_if_evil_can_see_goods_secret_play(tmp_path):
    text = shipped_rulebooks()["motu"].read_text(encoding="utf-8")
    seen = text.replace("face_down: private, ordered, looks like hand", "face_down: open, ordered")
    (tmp_path / "motu.rules").write_text(seen, encoding="utf-8")
    shutil.copy(shipped_rulebooks()["motu"].with_name("cards.csv"), tmp_path)
    log = corpus.FOLDER / "motu" / "motu-pin-01.jsonl"
    [game] = rc.regress(log, game=tmp_path / "motu.rules").games
    assert game.heading == "zone face_down"
