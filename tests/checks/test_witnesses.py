"""A witness is short enough to read, and is still a part of a real game."""

import re
from pathlib import Path

import findings
import pytest
from rulebook_texts import chart_from

import rulechart as rc
from rulechart.checks.findings.probes import stalls_at
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.laps import with_a_shorter_lap
from rulechart.checks.sampled.search import search
from rulechart.checks.sampled.watcher import Watcher
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.play_styles import habit
from rulechart.checks.walks.walk import Walk, unlimited
from rulechart.replays.follow import answer_in

LATE = """game late "The pot overflows in the sixtieth turn"
seats north
variable pot = 0, from 0 to 59, shown
move pay "pay"
turn round "Round"
  rule round.pay "North pays 1."
    as north: choose pay
    pot += 1
"""
PUT_OFF = """game put_off "The pot overflows after the last turn"
seats north
variable pot = 0, from 0 to 59
move pay "pay"
event rang
rule bell.hush "The tip waits for the end of play."
  when rang: pot = 0
  order bell.hush postpones bell.tip to end of play
rule bell.tip "The bell adds 1."
  when rang: pot += 1
phase play "Play"
  rule bell.ring "The bell rings."
    tell rang
  turn round "Round" until pot is 59
    rule round.pay "North pays 1."
      as north: choose pay
      pot += 1
rule end.it "North wins."
  finish won by north
"""


def goes_round(record):
    """Whether the game ends at a position that it has been in."""
    run, seen = record.start(), []
    for _, answer in filter(None, map(answer_in, record.log.events)):
        seen.append(run.key())
        run.answer(answer)
    return run.key() in seen


def fault_in(chart):
    return next(each for each in search(chart, Effort(3_000)).findings if each.fails)


def test_a_late_fault_starts_from_the_position_that_the_game_had_reached(tmp_path):
    found = fault_in(chart_from(LATE))
    found.witness.save(tmp_path / "late.jsonl")
    (tmp_path / "late.txt").write_text(found.witness.notation())
    replay = rc.replay(tmp_path / "late.jsonl")
    assert (replay.faults, replay.warnings, replay.run.halted.reason) == ((), (), "gap")
    assert "  Pot 58.\n\nTurn 59\n" in replay.story() and replay.story().count("\nTurn ") == 2
    assert "starts at turn 59" in str(found)
    assert rc.replay(tmp_path / "late.txt", game=replay.run.chart.game).events == replay.events


def test_a_late_witness_is_forked_under_a_rulebook_that_mends_it(cli):
    fault_in(chart_from(LATE)).witness.save("late.jsonl")
    mended = LATE.replace("59", "99").replace('"Round"', '"Round" until pot is 70')
    Path("late.rules").write_text(f'{mended}variable n = 0\nrule end "End.": finish won by north\n')
    done = cli("play", "late.rules", "--from", "late.jsonl", "--at", 0, "--log", "fork.jsonl")
    fork = rc.replay("fork.jsonl")
    assert (done.returncode, fork.faults, fork.winner, fork.table.turn) == (0, (), "north", 70)


def test_a_seat_is_told_what_it_sees_of_a_late_witnesses_position():
    replay = rc.replay(findings.WITNESSES / "motu-gap-both_lose.jsonl")
    opening = replay.story("good").partition("\nTurn ")[0]
    assert "  Good's casualty: " in opening or "  Good's reserve: " in opening
    assert re.search(r"Evil's deck: \d+ cards", opening) and "witness" not in replay.story("good")


def test_a_game_is_kept_whole_if_no_position_can_say_where_it_stood():
    """The tip is put off until the rounds are over, and a rule that waits is no part of a table."""
    found = fault_in(chart_from(PUT_OFF))
    replay = rc.replay(found.witness)
    assert found.subject == "bell.tip" and replay.run.halted.reason == "gap"
    assert replay.story().count("\nTurn ") == 59 and found.witness.log.header.start is None


def test_rules_that_set_each_other_off_are_told_for_a_few_rounds():
    echo = (Path(__file__).parent / "faulty" / "echo.rules").read_text()
    found = fault_in(chart_from(echo.replace("event rang", 'event rang "Dong."')))
    replay = rc.replay(found.witness)
    assert (replay.faults, replay.warnings, replay.run.halted.reason) == ((), (), "endless")
    assert 2 <= replay.story().count("Dong.") < 20


def test_a_stall_through_two_whole_decks_gives_way_to_a_short_lap():
    chart = unlimited(rc.load("motu"))
    walk, watcher = Walk(chart, chart.seats(None), Effort(20_000)), Watcher(chart)
    walk.watch = lambda walk: walk.looped is not None
    walk.play(habit(-1, 0))
    watcher.leads.look(walk, stalls_at("battle.tie"))
    (lead,) = watcher.leads.values()
    assert lead.lap > len(chart.rules.deck("good")) + len(chart.rules.deck("evil"))
    witness = witnessed(chart, with_a_shorter_lap(chart, lead, Effort(40_000)), 1_000).witness
    assert len(witness.log.events) < 150 and goes_round(witness)


@pytest.mark.parametrize("file", sorted(findings.WITNESSES.iterdir()), ids=lambda file: file.stem)
def test_each_witness_on_the_findings_page_is_short_and_reads_back_as_notation(file, tmp_path):
    record = rc.replay(file).record
    (tmp_path / "notes.txt").write_text(record.notation(), "utf-8")
    assert rc.replay(tmp_path / "notes.txt").events == record.log.events
    assert len(record.log.events) < 200
    assert "-stall-" not in file.name or goes_round(record)
