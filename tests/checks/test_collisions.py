"""Collisions that nobody declared. benchmarks/search.py tries every case on ten seeds."""

import re
from pathlib import Path

import pytest
from collisions import CLASHES, DELETIONS, EXAMPLES, is_found, without
from hypothesis import settings
from hypothesis.database import InMemoryExampleDatabase
from hypothesis.stateful import run_state_machine_as_test

import rulechart as rc
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.machine import GameMachine
from rulechart.checks.sampled.search import found_soon, search
from rulechart.checks.walks.effort import Effort, work_in
from rulechart.checks.walks.walk import unlimited
from rulechart.model.editions.catalog import shipped_rulebooks

FAULTY = Path(__file__).parent / "faulty"


def finding_of(case, chart):
    leads = found_soon(chart, Effort(work_in(25, chart)), 0, lambda found: is_found(case, found))
    lead = next(lead for lead in leads if is_found(case, [lead.finding]))
    found = witnessed(unlimited(chart), lead, chart.turn_limit)
    assert len(found.witness.log.events) < 200
    return found


def written(tmp_path, text):
    (path := tmp_path / "made.rules").write_text(text)
    return rc.load(path)


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_every_statement_of_order_is_among_the_deletions(game):
    stated = re.findall(r"(?m)(?:^ +|: )(order [^#\n]*)", shipped_rulebooks()[game].read_text())
    lines = [case.line for case in DELETIONS if case.game == game]
    assert stated and [each for each in stated if not each.startswith(tuple(lines))] == []


@pytest.mark.parametrize("start", ["order end.sunrise overrides battle.tie", "instead"])
def test_a_deleted_order_is_found_with_a_statement_that_settles_it(tmp_path, start):
    case = next(case for case in DELETIONS if case.line.startswith(start))
    found = finding_of(case, without(case, tmp_path))
    assert "+".join(sorted(found.clauses)) == found.subject and found.orders
    assert "Play halts" in rc.replay(found.witness).story()


@pytest.mark.parametrize("name", ["two cards cancel each other", "two cards set one Force"])
def test_amendments_that_are_sound_alone_clash_together(name):
    case = CLASHES[name]
    found = finding_of(case, rc.load(case.game, amend=case.amendments))
    assert "+".join(sorted(found.clauses)) == case.subjects[0]


@pytest.mark.parametrize(
    ("name", "first", "then"),
    [
        ("clash", "order pot.double before pot.add", "North is paid 3."),
        (
            "clash_of_seats",
            "order bell.grab(north) before bell.grab(south)",
            "The game ends. Winner: South.",
        ),
        ("two_values", "order prize.big overrides prize.small", "North is paid 5."),
        ("two_replacements", "order ante.double overrides ante.triple", "North is paid 2."),
        ("two_musts", "order bid.low overrides bid.high", "North picks from: bid 1."),
    ],
)
def test_each_statement_that_is_offered_settles_the_collision(tmp_path, name, first, then):
    report = rc.check(FAULTY / f"{name}.rules", exhaustive=True)
    (found,) = [each for each in report.findings if each.fails]
    assert len(found.orders) == 2 and f"{first}. Then: {then}" in str(found)
    assert len(report.report()["pairs"]["collided"]) == 1
    for order in found.orders:
        text = f'{(FAULTY / f"{name}.rules").read_text()}rule settled "So."\n  {order}\n'
        settled = rc.check(written(tmp_path, text), exhaustive=True)
        assert settled.passed and len(settled.report()["pairs"]["ordered"]) == 1


def test_the_report_says_what_became_of_each_pair():
    report = search(rc.load(FAULTY / "pairs.rules"), Effort(5_000))
    pairs = {key: [*map(str, found)] for key, found in report.pairs.items()}
    assert report.passed
    assert pairs["agreed"] == ["pot.always and pot.high", "pot.always and pot.low"]
    assert pairs["never_met"] == ["pot.high and pot.low"]
    assert pairs["harmless"] == [f"pot.{each} and tip.add" for each in ("always", "high", "low")]
    assert "1 never met: pot.high and pot.low." in report.text()


def test_the_search_climbs_to_a_collision_that_chance_would_not_reach():
    """Twelve sixes in twelve rolls come once in two thousand million games."""
    (found,) = search(rc.load(FAULTY / "far_off.rules"), Effort(20_000)).findings
    assert found.cause == ("conflict", "prize.perfect+prize.top")


@pytest.mark.parametrize(
    ("sentence", "line", "number"),
    [
        ("North gains 3.", "pot += 2", 3),
        ("North gains 1.", "pot += 2", 1),
        ("North gains 3.", "pot += 2  # Not 3.", 3),
        ("North gains 2.", "pot += 2", None),
        ("North gains 1,000.", "pot += 1000", None),
        ("North gains 7.", "pot += prize", None),
        ("North gains 8.", "pot += prize", 8),
        ("North gains {prize}, and three more.", "pot += prize + 3", None),
        ("A 5 or a 6 gains the prize.", "let face = roll 1 to 6\n  if face > 4: do pay", None),
    ],
)
def test_a_number_that_only_the_sentence_has_is_a_warning(tmp_path, sentence, line, number):
    text = f"""game pay "Pay"
seats north
setting prize "The prize." = 7
variable pot = 0
action pay: pot += prize
rule pot.gain "{sentence}"
  {line}
rule end.pot "North is paid."
  finish paying pot
"""
    report = rc.check(written(tmp_path, text), exhaustive=True)
    said = [each.message for each in report.findings if each.kind == "wording"]
    assert report.passed and len(said) == (number is not None)
    assert all(f"pot.gain says {number}," in each for each in said)


def test_the_state_machine_has_the_moves_as_rules_and_the_claims_as_invariants():
    machine = rc.state_machine("kuhn")()
    assert {rule.function.__name__ for rule in machine.rules} == {
        "move_bet",
        "move_pass",
        "play_on",
    }
    assert "claim_stakes_close" in {each.function.__name__ for each in machine.invariants}


def test_the_state_machine_shrinks_a_failure_and_tries_it_first_next_time(tmp_path, monkeypatch):
    (amendment := tmp_path / "timid.rules").write_text(
        'amends kuhn\nclaim timid "Nobody calls.": always min(first.stake, second.stake) is ante\n'
    )
    games, begin = [], GameMachine.sit_down
    monkeypatch.setattr(GameMachine, "sit_down", lambda *given: (games.append(1), begin(*given)))
    database = InMemoryExampleDatabase()
    for _ in range(2):
        machine = rc.state_machine("kuhn", amend=amendment)
        kept = settings(machine.TestCase.settings, derandomize=False, database=database)
        games.clear()
        with pytest.raises(AssertionError, match=r"(?s)Nobody calls.*game: kuhn") as failure:
            run_state_machine_as_test(machine, settings=kept)
        assert str(failure.value).count("bet") == 2
    # Once from the database, and once more to tell it.
    assert len(games) == 2


def test_a_deck_that_is_out_of_the_game_is_not_waited_for():
    chart = rc.load("motu", amend=EXAMPLES / "motu" / "third-deck.rules")
    coverage = search(chart, Effort(500)).coverage
    assert {card.deck for card in coverage.cards} == {"good", "evil"}
    assert "card.each" not in coverage.clauses_of(coverage.edges)
