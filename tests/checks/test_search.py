import json
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from kuhn_edits import KUHN, edited_kuhn

import rulechart as rc
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.combinations import covering, search_combinations
from rulechart.checks.sampled.search import found_soon, search
from rulechart.checks.walks.effort import Effort, work_in
from rulechart.checks.walks.walk import unlimited

OPEN = {
    "winx": "final_ring_on_tie final_ring_on_result key_on_tie captured loans_return_to "
    "empty_deck symbol_on_reroll",
    "motu": "redraw_to loser_discards tie_discards tied_bonus both_lose whip_timing",
}
OVERLAP = ("unless=first_is_higher, emits", "emits")
HOLE = ("when=both_checked", "when=(both_checked, first_is_higher)")


def searched(game, rules="default", seconds=2, **edits):
    """With the work that so many seconds buy, however slow the machine is."""
    chart = rc.load(game, rules, edits)
    return search(chart, Effort(work_in(seconds, chart)))


def hunted(chart, is_enough):
    """As `check` searches, but only until it has found enough."""
    leads = found_soon(chart, Effort(work_in(25, chart)), 0, is_enough)
    return [witnessed(unlimited(chart), lead, chart.turn_limit) for lead in leads]


def faults(report):
    return [(each.kind, each.certainty) for each in report.findings if each.fails]


def edited_sheet(tmp_path, game, old, new):
    text = rc.load(game).game.sheet.path.read_text()
    assert old in text
    (path := tmp_path / "cards.csv").write_text(text.replace(old, new))
    return path


@pytest.mark.parametrize("game", OPEN)
def test_the_printed_rules_show_every_open_ruling(game):
    chart = rc.load(game, "printed")
    found = hunted(chart, lambda found: sum(f.declared for f in found) == len(chart.rules.open))
    declared = [each for each in found if each.declared]
    assert sorted(key for each in declared for key in each.rulings) == sorted(OPEN[game].split())
    for finding in declared:
        replay = rc.replay(finding.witness)
        assert replay.faults == () and replay.run.prompt.ruling == finding.subject
        assert finding.message in replay.story() and finding.clauses


@pytest.mark.parametrize(("game", "stall"), [("motu", "battle.tie"), ("winx", "turn.next")])
def test_the_default_rules_have_only_stalls(game, stall):
    report = searched(game, seconds=8)
    assert {each.kind for each in report.findings} == {"stall"}
    assert any(stall in each.clauses for each in report.findings)
    assert not any("key_on_tie.ignore" in each.clauses for each in report.findings)
    assert report.coverage.unfired() == []
    assert "none found in" in report.text()


def test_a_die_that_always_ties_is_a_trap():
    chart = rc.load("winx", set={"die": ["3"], "turn_limit": 3})
    found = hunted(chart, lambda found: any(each.kind == "trap" for each in found))
    trap = next(each for each in found if each.kind == "trap")
    assert trap.certainty == "proved" and "battle.tie" in trap.clauses
    assert "A tie: roll again." in rc.replay(trap.witness).story()


def test_a_game_that_never_reaches_sunrise_is_a_trap_that_a_ruling_settles():
    report = searched("winx", die=["1", "9"], empty_deck="reshuffle", seconds=1)
    trap = next(each for each in report.findings if each.kind == "trap")
    assert (trap.certainty, trap.declared, trap.rulings) == ("proved", False, ("empty_deck",))
    assert report.coverage.unplayed() and "was not played" not in report.text()


def test_a_score_is_proved_out_of_reach_or_else_only_suspected():
    # Five decks of 21 points and 7 in boosts, and the best of them four more times.
    assert faults(searched("winx", score_to_beat=204, seconds=1)) == [("broken_claim", "proved")]
    doubtful = searched("winx", score_to_beat=203, seconds=1)
    assert doubtful.passed
    assert ("broken_claim", "suspected") in [(f.kind, f.certainty) for f in doubtful.findings]


def test_a_deck_with_no_leader_breaks_a_claim(tmp_path):
    sheet = edited_sheet(tmp_path, "motu", "leader; spell caster", "spell caster")
    (finding,) = [each for each in searched("motu", cards=sheet, seconds=1).findings if each.fails]
    assert (finding.kind, finding.subject) == ("broken_claim", "leader")


@pytest.mark.parametrize(
    ("game", "old", "new", "card"),
    [
        ("motu", "Zoar,1,vehicle,5,flying,", "Zoar,1,vehicle,5,flying,only on Stratos", "Zoar"),
        ("winx", "bloom,Power Surge,", "bloom,Luck,1,power,,,,,,\nbloom,Power Surge,", "Luck"),
    ],
)
def test_a_card_that_can_never_be_played_is_proved_dead(tmp_path, game, old, new, card):
    report = searched(game, cards=edited_sheet(tmp_path, game, old, new), seconds=1)
    (proof,) = [each for each in report.findings if each.certainty == "proved"]
    assert proof.kind == "dead_rule" and proof.message.startswith(card)


@pytest.mark.parametrize("how", [(), ("--exhaustive",)])
@pytest.mark.parametrize(("edit", "kind"), [(OVERLAP, "conflict"), (HOLE, "gap")])
def test_a_fault_that_nothing_declares_is_found_and_explained(cli, tmp_path, edit, kind, how):
    game, _ = edited_kuhn(tmp_path, *edit)
    done = cli("check", game, "--json", "--out", "found", "--html", "page.html", *how)
    (finding,) = json.loads(done.stdout)["findings"]
    assert done.returncode == 1
    assert (finding["kind"], finding["certainty"], finding["declared"]) == (
        kind,
        "witnessed",
        False,
    )
    answers = [
        e
        for e in rc.replay(finding["witness"], game=game).events
        if e.type in ("dealt", "decision")
    ]
    assert len(answers) == 4
    assert "Play halts" in cli("replay", finding["witness"], "--game", game).stdout
    assert "Open the game" in Path("page.html").read_text()


def test_the_search_carries_on_past_a_conflict(tmp_path):
    game, _ = edited_kuhn(tmp_path, "unless=both_checked", "when=all_are_dealt")
    game.write_text(game.read_text().replace(*OVERLAP))
    found = {each.subject for each in rc.check(game).findings if each.kind == "conflict"}
    assert found == {"bet.next+bet.none", "show.first+show.second"}


def test_a_crash_in_a_games_code_is_a_finding(tmp_path):
    game, _ = edited_kuhn(tmp_path, 'table.hands["second"][0]', 'table.hands["second"][1]')
    assert "IndexError" in search(rc.load(game), Effort(2_000)).findings[0].message


def test_exhaustive_search_knows_kuhn_poker():
    found = rc.explore(KUHN)
    assert found.finished_games == 30
    assert found.random_payoffs == {"first": Fraction(1, 8), "second": Fraction(-1, 8)}
    # 1 + 3 while dealing; then, for each of 6 deals, 4 questions and 4 different last tables.
    assert found.positions == 4 + 6 * (4 + 5)


def test_exhaustive_search_proves_a_trap_and_a_dead_rule(tmp_path):
    game, _ = edited_kuhn(tmp_path, 'self.move == "check"', "0")
    kinds = {(f.kind, f.certainty) for f in rc.check(game, exhaustive=True).findings}
    assert kinds == {("stall", "witnessed"), ("dead_rule", "proved")}
    game.write_text(game.read_text().replace('("check", "bet")', '("check",)'))
    assert faults(rc.check(game, exhaustive=True)) == [("trap", "proved")]


def test_an_exhaustive_search_that_is_cut_short_proves_nothing():
    report = rc.check("motu", exhaustive=True, budget=0.2)
    assert not report.is_whole and report.findings == []
    assert "the first" in report.text()
    assert "tested next to nothing: no game was played to its end" in report.text()
    assert report.report()["thin"] and not rc.check(KUHN, exhaustive=True).report()["thin"]


@pytest.mark.parametrize("game", OPEN)
def test_the_rule_sets_hold_every_pair_of_options(game):
    rulings = rc.load(game).game.rulings
    rows = covering(rulings)
    for one, other in combinations(rulings, 2):
        met = {(row[one.key], row[other.key]) for row in rows}
        assert len(met) == len(one.options) * len(other.options)


def test_an_unsound_combination_is_cut_down_to_its_cause():
    chart = rc.load(Path(__file__).with_name("faulty") / "unsound.rules")
    report = search_combinations(chart, Effort(30_000))
    (blamed,) = [each.combination for each in report.findings if each.fails]
    assert blamed == {"stake": "high", "ante": "twice"}
    for each in report.combinations:
        assert each.is_sound != (blamed.items() <= each.options.items())


def test_one_seed_gives_the_same_findings():
    one, other = (searched("winx", "printed", 0.7) for _ in range(2))
    assert one.report() == other.report()
    assert [f.witness and f.witness.log.encode() for f in one.findings] == [
        f.witness and f.witness.log.encode() for f in other.findings
    ]


def test_ctrl_c_keeps_what_was_found():
    def interrupt(done):
        if done > 0:
            raise KeyboardInterrupt

    report = rc.check(rc.load("motu", "printed"), progress=interrupt)
    assert report.interrupted and not report.passed
    assert all(each.witness for each in report.findings)


TestWinxRules = rc.state_machine("winx", games=10).TestCase


def test_the_state_machine_fails_with_a_game_that_shows_the_fault(tmp_path):
    game, _ = edited_kuhn(tmp_path, *OVERLAP)
    with pytest.raises(AssertionError, match=r"(?s)conflict \(witnessed\).*game: kuhn"):
        rc.state_machine(game).TestCase().runTest()
