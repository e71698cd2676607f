"""What a program could copy or pickle in the first release, where the games were in Python."""

import pickle
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest

import rulechart as rc

FROZEN = Path(__file__).parents[1] / "frozen"
IN_ANOTHER_PROCESS = """import pickle, sys
log, table, rules = pickle.load(sys.stdin.buffer)
told = [event.tell() for event in log.events]
pickle.dump((log, table, rules, told, [*table.zones()]), sys.stdout.buffer)
"""


def under_way(game, engine="fast"):
    run = rc.start(game, engine=engine)
    for _ in range(25):
        run.answer(run.prompt.options[0])
    return run


@pytest.mark.parametrize("engine", ["fast", "reference"])
def test_a_deep_copy_of_a_run_plays_on_alone(engine):
    run = under_way("motu", engine)
    before, other = run.position(), deepcopy(run)
    other.answer(move := other.prompt.options[0])
    assert run.position() == before != other.position()
    run.answer(move)
    assert (run.position(), run.events) == (other.position(), other.events)


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_a_log_a_table_and_rules_go_to_another_process_and_back(game):
    log, run = rc.play(game).log, under_way(game)
    sent = pickle.dumps((log, run.table, run.chart.rules))
    back = subprocess.check_output([sys.executable, "-c", IN_ANOTHER_PROCESS], input=sent)
    copy, table, rules, told, zones = pickle.loads(back)
    assert (copy, rules.cards, table.saved()) == (log, run.chart.rules.cards, run.table.saved())
    assert told == [event.tell() for event in log.events] and zones == [*run.table.zones()]


def test_the_events_of_a_format_1_log_do_too():
    events = rc.replay(next(FROZEN.rglob("*motu*.jsonl"))).events
    assert pickle.loads(pickle.dumps(events)) == deepcopy(events) == events
    assert any(event.type == "acting" for event in events)
