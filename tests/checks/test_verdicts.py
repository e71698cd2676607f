"""Games that `check` must not pass, and files that it must not replace."""

import sys
from pathlib import Path
from types import ModuleType

import pytest
from kuhn_edits import KUHN, edited_kuhn
from rulebook_texts import chart_from

import rulechart as rc
from rulechart.checks.exhaustive.search import search_all
from rulechart.checks.sampled.search import search
from rulechart.checks.walks.effort import Effort
from rulechart.model.editions.catalog import shipped_rulebooks

SEARCHES = pytest.mark.parametrize("how", [search, search_all])
CLIMB = rc.Clause("climb", "Climb a step at a time, and stop at the top.")


class Ladder(rc.Table):
    height: int = 0


class Climbed(rc.Event):
    def apply(self, table):
        table.height += 1


def ladder(top, *, asks, new_turn):
    def at_top(table):
        return table.height == top

    def climb(table, *move):
        return Climbed()

    question = rc.Choice(lambda table: "solo", lambda table: ["climb"]) if asks else None
    step = rc.Go("step", "looking", "climb", CLIMB, on="climb" * asks, emits=climb)
    chart = rc.State(
        "game",
        rc.State(
            "looking",
            rc.Go("more", "climbing", "not there", CLIMB, unless=at_top, new_turn=new_turn),
            rc.Go("done", "over", "at the top", CLIMB, when=at_top),
        ),
        rc.State("climbing", step, asks=question),
        rc.State("over", ends=lambda table: rc.Result("solo", {"solo": 1})),
    )
    return rc.Game(
        name="ladder",
        chart=chart,
        table=lambda rules, kit, seats: Ladder(rules=rules),
        events=(Climbed,),
        seats=("solo",),
    )


def faults(report):
    return [each for each in report.findings if each.fails]


@SEARCHES
@pytest.mark.parametrize("asks", [False, True])
@pytest.mark.parametrize("new_turn", [False, True])
def test_a_count_that_grows_for_ever_is_a_trap(how, asks, new_turn):
    (trap,) = faults(how(rc.load(ladder(-1, asks=asks, new_turn=new_turn)), Effort(80_000)))
    assert (trap.kind, trap.certainty) == ("trap", "witnessed")
    assert '"Climbing"' in trap.message and trap.witness


def test_a_long_game_within_its_turn_limit_is_no_trap():
    chart = rc.load(ladder(9_900, asks=True, new_turn=True), set={"turn_limit": 10_000})
    assert search(chart, Effort(80_000)).passed


@SEARCHES
@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("(rc.Draw):", "(rc.Event):\n    seat: str\n    card: str\n", "def deal(", "first emit"),
        ("(Dealt, Acted, Won)", "(Acted, Won)", "def deal(", "not among the game's events"),
        ("Choice(to_act,", 'Choice(lambda table: "third",', '"third"', "not a seat"),
        ("{self.move}s.", "{self.verb}s.", "self.verb", "AttributeError"),
        ("    claims=", "    greedy=lambda *_: 1 / 0,\n    claims=", "1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_game_that_cannot_be_played_fails_with_its_line(tmp_path, how, old, new, line, cause):
    game, _ = edited_kuhn(tmp_path, old, new)
    number = game.read_text().partition(line)[0].count("\n") + 1
    (finding,) = faults(how(rc.load(game), Effort(5_000)))
    assert cause in finding.message and f"poker.py:{number}." in str(finding)


def test_a_claim_of_sometimes_is_broken_only_if_its_test_never_holds():
    claims = [
        'claim called "A bet is called.": sometimes first.stake + second.stake is 4',
        'claim dealing "In mid-deal, one card is out.": sometimes count(deck) is 2',
        'claim raised "A bet is raised.": sometimes first.stake > 2',
    ]
    chart = chart_from(shipped_rulebooks()["kuhn"].read_text("utf-8") + "\n".join(claims))
    (broken,) = rc.check(chart, exhaustive=True).findings
    assert (broken.kind, broken.certainty, broken.subject) == ("broken_claim", "proved", "raised")


def test_a_handful_of_games_is_said_to_be_next_to_nothing():
    assert "next to nothing" in search(rc.load(KUHN), Effort(500)).text()
    assert "next to nothing" not in search(rc.load(KUHN), Effort(30_000)).text()


def test_the_numbers_in_loaded_code_do_not_change_a_seed(tmp_path_factory, monkeypatch):
    before = search(rc.load(KUHN), Effort(60_000)).report()
    module = ModuleType("many_numbers")
    module.__file__ = str(tmp_path_factory.mktemp("code") / "many_numbers.py")
    Path(module.__file__).write_text(f"NUMBERS = {list(range(100, 255))}")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    assert search(rc.load(KUHN), Effort(60_000)).report() == before


def test_a_search_keeps_to_the_seats_that_are_named():
    report = search(rc.load("winx", "printed"), Effort(10_000), players=["tecna", "flora"])
    tables = {each.witness.log.header.seat_names for each in report.findings if each.witness}
    assert tables == {("tecna", "flora")}


@pytest.mark.parametrize("is_log", [True, False])
def test_a_witness_replaces_only_a_witness(tmp_path, is_log):
    game, _ = edited_kuhn(tmp_path, "unless=first_is_higher, emits", "emits")
    report, out = rc.check(game, exhaustive=True), tmp_path / "out"
    for _ in range(2):
        report.save_witnesses(out)
    (path,) = out.iterdir()
    witness = path.read_bytes()
    own = rc.play(KUHN, seed=1).log.encode() if is_log else b"game: kuhn\n"
    path.write_bytes(own)
    for _ in range(2):
        report.save_witnesses(out)
    assert path.read_bytes() == own and len(list(out.iterdir())) == 2
    assert Path(report.findings[0].file).read_bytes() == witness
    report.save_witnesses(out, force=True)
    assert path.read_bytes() == witness
