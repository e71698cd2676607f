"""The claims of MOTU and Winx can fail, and their proofs last as long as they are sound."""

import random
from pathlib import Path

import pytest
from rulebook_texts import chart_from
from winx_scenes import SHEET

import rulechart as rc
from rulechart.checks.walks.audit import Audit

RULES = {
    "winx": {"cards": str(SHEET), "deck_minimum": 17, "rings": 4, "turn_limit": 12}
    | {"die": ["4 ring", "4 key", "2 key", "9", "9", "6 ring", "1"]},
    "motu": {"Whip.count": 12, "turn_limit": 4},
}
BREAKS = {
    "winx": {
        "moves": "sticky_card sticky_power",
        "asked": "all_asked",
        "turn": "same_player no_starter",
        "muster": "no_battle",
        "result": "no_score no_result unfinished_battle tie_wins",
        "symbols": "ring_on_tie ring_on_result ring_on_reroll key_on_a_tie key_on_result "
        "key_on_reroll",
        "reshuffle": "free_reshuffle",
        "night": "early_night early_end",
        "magix": "silent_cast kept_magix weak_boost no_reroll no_hold no_rescue",
    },
    "motu": {"moves": "sticky_card", "whip": "no_whip no_drop"},
}


def broken_in_games(game, slip, count):
    """The claims that each game breaks, with players who would rather act than pass."""
    amend = Path(__file__).with_name(game) / "slips.rules"
    chart = rc.load(game, set=RULES[game] | {"slip": slip}, amend=[amend])
    for seed in range(count):
        run, luck = rc.start(chart, 2), random.Random(seed)
        while run.prompt is not None:
            acts = [each for each in run.prompt.options if each not in ("done", "pass")]
            run.answer(luck.choice(acts if acts and luck.random() < 0.7 else run.prompt.options))
        audit = Audit(chart, chart.table(run.seats))
        audit.catch_up(run.events)
        yield audit.broken


@pytest.mark.parametrize(
    ("game", "claim", "slip"),
    [(g, c, slip) for g in BREAKS for c, slips in BREAKS[g].items() for slip in slips.split()],
)
def test_a_slip_breaks_its_claim_and_no_other(game, claim, slip):
    assert next(filter(None, broken_in_games(game, slip, 100)), None) == {claim}


@pytest.mark.parametrize("game", BREAKS)
def test_with_no_slip_every_claim_holds(game):
    assert not any(broken_in_games(game, "no_slip", 15))


RACE = """game race
seats a, b
setting goal "Points to win." = 9, from 1 to 9
variable score = 0
rule run "Each steps once, and may leap."
  each seat: choose step, rest
  each seat: choose leap if able
  finish won by a if score >= goal else b
move step "step": score += 1
move rest "rest": nothing
move leap "leap": score += 1
claim a_wins "A can win."
  sometimes won by a
  impossible if goal > 4 because "nobody gets so far"
"""


@pytest.mark.parametrize(
    ("lines", "is_kept"),
    [
        ('replace setting goal "The goal." = 8, from 1 to 9', True),
        ('rule tired "No step at {tiring}."\n  forbid step if score is tiring\n'
         'setting tiring "When." = 1', True),
        ('value far = score > 1\nclaim near "It is near.": always not far', True),
        ('replace move rest "rest": score += 5', False),
        ('rule bonus "A step is worth more.": when step: score += 5', False),
        ('rule still "Nobody leaps.": forbid leap', False),
        ('replace setting goal "The goal." = 8, from 1 to 99', False),
    ],
)  # fmt: skip
def test_a_proof_outlasts_an_amendment_that_lets_nothing_new_happen(lines, is_kept):
    report = rc.check(chart_from(RACE, f"amends race\n{lines}\n"), exhaustive=True)
    assert any("nobody gets so far" in each.message for each in report.findings) == is_kept


ALIKE = """game alike
seats a
cards
  name
  all
  Rat
zone box: open, starts with cards
variable n = 0
move play "play {card}" for card in box where card.name is not "all": n += 1
move sweep "play all": n += 10
move later "play {card}" for card in box: n += 100
rule r "R."
  as a: choose play, sweep
  as a: choose later
  finish won by a
claim step "A play adds so much.": whenever play: after(n) is n + STEP
"""


@pytest.mark.parametrize("step", [1, 10, 100])
def test_a_claim_about_a_move_is_not_about_others_that_are_worded_alike(step):
    report = rc.check(chart_from(ALIKE.replace("STEP", str(step))), exhaustive=True)
    assert report.passed == (step == 1)
