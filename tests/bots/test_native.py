"""The native runner plays the games that Python does. `tools/native.py` tries many more."""

import _thread
from collections import Counter
from pathlib import Path
from threading import Timer

import pytest
from any_rulebook import book_of
from natively import check_all, check_games, positions
from rulebook_texts import chart_from

import rulechart as rc
from rulechart.bots import onward, series
from rulechart.bots.onward import played_on
from rulechart.bots.tally import ending_of
from rulechart.model.editions.catalog import shipped_games, shipped_rulebooks
from rulechart.model.editions.loading import load
from rulechart.model.runners.native import loading

TESTS = Path(__file__).parent.parent
EXAMPLES = ["model/language/bazaar/bazaar", "support/siege"]
EXAMPLES += [f"support/secrets/{name}" for name in ("auction", "gear", "spies")]


def figures(simulation):
    return simulation.report() | {"seconds": 0}


@pytest.mark.parametrize("game", shipped_games())
def test_each_shipped_game_is_played_natively_and_alike(game):
    chart = load(game)
    played = check_all(chart, 0, 3, chart.player_counts[-1])
    assert played.keys() == {"native", "logged", "native trials"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_played_natively_and_alike(name):
    played = check_all(load(TESTS / f"{name}.rules"), 0, 5)
    assert played["native"] and not played["handed back"]


@pytest.mark.parametrize(
    "file", sorted(TESTS.with_name("examples").glob("*/*.rules")), ids=lambda file: file.stem
)
def test_each_example_amendment_is_played_natively_and_alike(file):
    played = check_all(load(file.parent.name, amend=file), 0, 1)
    assert played["native"] and not played["handed back"]


def test_generated_rulebooks_are_played_alike_and_natively_unless_they_halt():
    books = [book_of(seed) for seed in range(10)]
    charts = (chart_from(book.text, None, book.strategy) for book in books)
    played = sum((check_all(chart, 0, 4) for chart in charts), Counter())
    assert played["native"] > 30 and played["halted"] > 10
    assert played["handed back"] <= played["native"] // 20


EDGES = """game edges
seats a
variable n = 0
value huge = sum(1000000000 for each in 1 to 5) - sum(1000000000 for each in 1 to 5) + 7
turn round until n > 0
  rule r "Each face meets another limit."
    let face = roll 1 to 9
    if face is 1: finish paying huge
    if face is 2: finish paying 65536 * 65536 * face
    if face is 3: finish paying (65536 * 65536 * face otherwise 3)
    if face is 4: finish paying (0 - 7) / (face - 2) * 10 + mod(0 - 7, face)
    if face is 5: finish paying count(1 to 2000 * face + 1)
    if face is 6: repeat until n > 0: nothing
    if face is 7: repeat 3000: repeat 3000: nothing
    if face is 8
      let long = 1 to 3000
      n = count(long for each in long)
"""


def test_no_limit_of_the_language_gives_another_result():
    chart = load(chart_from(EDGES).game, set={"turn_limit": 1})
    played = check_games(chart, range(24), "random")
    assert played.keys() == {"native", "logged", "handed back", "halted"}
    paid = rc.simulate(chart, 32, engine="native").figures.spread("a payoff")
    assert paid.keys() == {7, 3, -4 * 10 + 1}


def test_a_comparison_is_the_same_by_any_engine_and_any_number_of_jobs(monkeypatch):
    edited = load("eights", set={"turn_limit": 30})

    def compared(**how):
        return figures(rc.simulate(edited, 30, first=3, against="default", **how))

    expected = compared(engine="fast")
    assert expected["unfinished"]
    monkeypatch.setattr(series, "play_run", None)
    assert compared(engine="native") == expected
    assert figures(rc.simulate("kuhn", 500, jobs=2)) == figures(rc.simulate("kuhn", 500, jobs=1))


def test_the_native_runner_writes_the_logs_that_python_does(tmp_path):
    one, other = (rc.simulate("hearts", 2, logs=tmp_path / e, engine=e) for e in ("native", "fast"))
    assert figures(one) == figures(other)
    native, fast = ([f.read_bytes() for f in sorted(d.iterdir())] for d in tmp_path.iterdir())
    assert native == fast != []


def test_games_from_a_position_end_alike_by_either_runner(monkeypatch):
    (run,) = positions(load("leduc"), 1, 1)
    expected = [ending_of(played_on(run, seed, "random", run.prompt.who)) for seed in range(40)]
    monkeypatch.setattr(onward, "played_on", None)
    assert [*onward.endings_from(run, range(40), "random", run.prompt.who)] == expected
    assert len({outcome for outcome, _ in expected}) > 1


def test_ctrl_c_stops_native_games_and_keeps_those_that_are_done():
    def interrupt_soon(done):
        if not timers:
            timers.append(Timer(0.05, _thread.interrupt_main))
            timers[0].start()

    timers = []
    stopped = rc.simulate("kuhn", 10**7, jobs=1, progress=interrupt_soon)
    assert stopped.interrupted
    again = rc.simulate("kuhn", stopped.figures.games, jobs=1)
    assert figures(stopped) == figures(again) | {"interrupted": True}


def test_a_report_says_when_its_bots_were_random(cli):
    assert "played by random bots" in (told := cli("simulate", "kuhn", "--games", 5).stdout)
    assert "no strategy" in told
    assert rc.simulate("kuhn", 5).report()["at_random"]
    assert "random" not in cli("simulate", "kuhn", "--games", 1, "--bots", "search").stdout
    assert not rc.simulate("hearts", 1).report()["at_random"]


def test_the_search_bot_beats_random_play_with_no_strategy():
    chart = chart_from(shipped_rulebooks()["hearts"].read_text("utf-8"))
    played = rc.simulate(chart, 12, bots="search,random,random,random", jobs=1)
    assert played.figures.measure("north payoff").value > 23  # Random play is paid about 19.5.


def test_without_wasmtime_python_plays_unless_it_was_asked_for(monkeypatch):
    expected = figures(rc.simulate("kuhn", 200))
    monkeypatch.setattr(loading, "_engine", lambda: None)
    assert figures(rc.simulate("kuhn", 200)) == expected
    with pytest.raises(rc.InputError, match="wasmtime is not installed"):
        rc.simulate("kuhn", 200, engine="native")
    with pytest.raises(rc.InputError, match="no engine"):
        rc.simulate("kuhn", 200, engine="wasm")
