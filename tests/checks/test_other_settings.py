"""What `check` makes of a fault that it meets under other settings than the user's."""

import json
from pathlib import Path

from rulebook_texts import chart_from

import rulechart as rc
from rulechart.checks.sampled.other_settings import OtherSettings
from rulechart.checks.sampled.search import search
from rulechart.checks.walks.effort import Effort

SHORT_DECK = Path(__file__).parent / "faulty" / "short_deck.rules"


def test_it_is_a_warning_that_names_only_the_setting_to_blame(cli):
    done = cli("check", SHORT_DECK, "--json")
    report = json.loads(done.stdout)
    (found,) = report["findings"]
    assert (done.returncode, found["kind"], found["subject"]) == (0, "risky_setting", "deal.hands")
    assert report["other_settings"] == {"hand_size": [2, 3], "prize": [2, 3]}
    ((key, size),) = found["combination"].items()
    assert key == "hand_size" and int(size) > 1
    assert f"other settings than yours, hand_size = {size}, there is a gap" in found["message"]
    replay = rc.replay(found["witness"])
    assert replay.faults == () and replay.run.halted.reason == "gap"
    assert (replay.run.chart.rules["hand_size"], replay.run.chart.rules["prize"]) == (int(size), 1)


def test_it_fails_the_check_of_a_user_who_has_that_setting():
    report = search(rc.load(SHORT_DECK, set={"hand_size": 2}), Effort(2_000))
    assert [each.cause for each in report.findings] == [("gap", "deal.hands")]


def test_no_setting_is_tried_outside_its_range():
    chart = chart_from(SHORT_DECK.read_text().replace("from 1 to 5", "from 1 to 1", 1))
    report = search(chart, Effort(30_000))
    assert report.other_settings and report.findings == []


def test_it_is_a_fault_once_it_is_found_again_under_the_users_settings():
    chart = rc.load(SHORT_DECK, set={"hand_size": 4})
    others = OtherSettings(chart, [chart.seats(None)], 0)
    others.search(Effort(10_000))
    (found,) = others.findings
    assert found.fails and found.cause == ("gap", "deal.hands") and found.combination == {}
    assert found.witness.log.header.rules == chart.rules.values


def test_settings_that_must_change_together_are_both_blamed():
    tied = 'rule tied "Alike."\n  check prize is hand_size because "they differ"\n'
    others = OtherSettings(chart := chart_from(SHORT_DECK.read_text() + tied), [chart.seats()], 0)
    others._play({"hand_size": 2, "prize": 2}, Effort(2_000))
    others.search(Effort(2_000))
    (found,) = others.findings
    assert (found.kind, found.combination) == ("risky_setting", {"hand_size": "2", "prize": "2"})
