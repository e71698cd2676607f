"""Nothing but the time shows whether native code played ahead of a replay."""

import json
import subprocess
import sys
from copy import deepcopy

import pytest
from natively import check_games
from rulebook_texts import chart_from

import rulechart as rc
from rulechart.model.runners.native import ahead


@pytest.fixture
def both_ways(monkeypatch):
    """What a call gives in Python, and with a native lead; and how many leads were taken."""
    give_to, taken = ahead.Lead.give_to, []
    monkeypatch.setattr(ahead.Lead, "give_to", lambda *a: taken.append(give_to(*a)))
    monkeypatch.setattr(ahead, "EVENTS_TO_LOAD", float("inf"))

    def run(call):
        monkeypatch.setattr(ahead, "EVENTS_TO_COMPILE", float("inf"))
        plain = call()
        assert not taken
        monkeypatch.setattr(ahead, "EVENTS_TO_COMPILE", 0)
        return plain, call(), len(taken)

    return run


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    rc.simulate("winx", 6, logs=(folder := tmp_path_factory.mktemp("logs")))
    return folder


@pytest.mark.parametrize(
    ("edit", "verdicts"),
    [
        ([], {"identical"}),
        (["score_to_beat=1000"], {"same_result", "result_changed"}),
        (["rings=3"], {"same_result", "result_changed"}),
        (["table_limit=2"], {"illegal"}),
    ],
)
def test_regress_gives_the_same_report(logs, both_ways, edit, verdicts):
    plain, led, taken = both_ways(lambda: rc.regress(logs, set=edit).report())
    assert led == plain and taken >= 6
    assert verdicts <= {game["verdict"] for game in led["games"]}


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [
        ("drew", "card", "Nobody"),
        ("drew", "inferred", True),
        ("decision", "seat", "nobody"),
        ("decision", "move", "done\nkeep"),
        ("decision", "legal", 1),
        ("ring_moved", "ring", 9),
        ("ended", "winner", None),
    ],
)
def test_an_edited_line_is_found_alike(logs, tmp_path, both_ways, kind, field, value):
    lines = [*map(json.loads, (logs / "winx-000001.jsonl").read_text("utf-8").splitlines())]
    at = max(at for at, line in enumerate(lines) if line["type"] == kind)
    lines[at][field] = value
    (file := tmp_path / "edited.jsonl").write_text("".join(json.dumps(n) + "\n" for n in lines))

    def replayed():
        replay = rc.replay(file)
        return replay.report(), replay.run.position(), replay.run.prompt, replay.run.trail

    plain, led, taken = both_ways(replayed)
    assert led == plain and taken == (field != "inferred")
    assert (led[0]["disagreement"] or {}).get("line") == (None if field == "inferred" else at + 1)


def test_a_finished_game_can_be_copied_before_its_table_is_read(logs, both_ways):
    def tables():
        run = rc.replay(logs / "winx-000002.jsonl").run
        return [each.position() for each in (deepcopy(run), run.copy())]

    plain, led, taken = both_ways(tables)
    assert led == plain and taken == 1


def test_nothing_is_compiled_until_python_has_played_enough(monkeypatch):
    chart, asked = rc.load("leduc", set={"turn_limit": 77}), []
    monkeypatch.setattr(ahead, "scribe_of", asked.append)
    monkeypatch.setattr(ahead, "EVENTS_TO_COMPILE", len(rc.play(chart).log.events) * 2)
    rc.play(chart)
    assert not asked
    rc.play(chart)
    assert asked == [chart]


NAMES = r"""game names
seats a, b
cards
  name | count
  Zoë "the" \ 王 | 2
  Plain | 1
zone pile: hidden, starts with cards
each seat has
  zone hand: private
  zone kept: private
phase all "All"
  rule r "Draw and keep."
    each seat: draw 1 from pile to my.hand
    each seat: choose keep
    finish paying 0 - 12
move keep "keep {card}" for card in my.hand
  put card in my.kept
"""


def test_quotes_and_other_scripts_are_written_as_python_writes_them():
    chart = chart_from(NAMES)
    assert 'Zoë "the" \\ 王' in {card.name for card in chart.rules.cards}
    assert check_games(chart, range(4), "random")["logged"] == 4


@pytest.mark.parametrize("seed", [-3, 2**70, "first", 0.25, True])
def test_any_seed_gives_the_same_game(both_ways, seed):
    plain, led, taken = both_ways(lambda: rc.play("winx", seed).log.events)
    assert led == plain and taken == (type(seed) is int)


PROGRAM = """import faulthandler, multiprocessing, rulechart as rc
def stalled(limit):
    return rc.simulate(rc.load("eights", set={"turn_limit": limit}), 30, logs=f"l{limit}").seconds
stalled(2)
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply_async(stalled, [3]).get(100)
faulthandler.enable()
stalled(4)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_program_may_fork_or_enable_faulthandler_once_native_code_has_run(tmp_path):
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, check=True)
    assert len([*tmp_path.glob("l?/*.jsonl")]) == 90
