import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from kuhn_edits import KUHN

import rulechart as rc
from rulechart.bots.kinds import make_bot
from rulechart.bots.match import play_run
from rulechart.model.runners.luck import stream
from rulechart.replays.follow import answer_in


def figures(simulation):
    return simulation.report() | {"seconds": 0}


def test_the_figures_are_those_of_the_logs(tmp_path):
    report = rc.simulate("motu", 12, logs=tmp_path).report()
    replays = [rc.replay(file) for file in sorted(tmp_path.iterdir())]
    battles = [battle for replay in replays for battle in replay.battles]
    assert Counter(report["wins"]) == Counter(replay.winner for replay in replays)
    assert report["decisions"] == sum(replay.run.decisions for replay in replays)
    assert report["measures"]["turns"]["value"] == len(battles) / 12
    assert report["ties"] == sum(battle["winner"] is None for battle in battles)
    stories = [replay.story() for replay in replays]
    assert report["bonuses"]["Evil: Spy"] == sum(s.count("Evil +5 for Spy") for s in stories)
    orco = next(card for card in report["cards"] if card["name"] == "Orco")
    assert orco["play_rate"]["value"] == sum("Orco 5" in story for story in stories) / 12


def test_random_kuhn_poker_is_won_by_the_first_player_nine_times_in_sixteen():
    wins = rc.simulate(KUHN, 4000, bots="random", jobs=1).figures.measure("first")
    assert wins.low < 9 / 16 < wins.high


def test_winx_is_measured_at_every_size_and_sensible_teams_win_about_half():
    by_players = rc.simulate("winx", 1200).report()["by_players"]
    assert list(by_players) == ["2", "3", "4", "5"]
    assert all(0.4 < each["winx"]["value"] < 0.7 and each["score"] for each in by_players.values())


def test_the_results_are_the_same_for_any_number_of_jobs():
    assert figures(rc.simulate("winx", 60, jobs=1)) == figures(rc.simulate("winx", 60, jobs=2))


def test_any_one_game_can_be_played_again_alone(tmp_path):
    rc.simulate("winx", 7, seed=3, logs=tmp_path / "all")
    rc.simulate("winx", 1, seed=3, first=6, logs=tmp_path / "one")
    (alone,) = (tmp_path / "one").iterdir()
    assert alone.read_bytes() == (tmp_path / "all" / alone.name).read_bytes()
    header = rc.replay(alone).record.log.header
    assert rc.play("winx", header.seed, header.seat_names).log.encode() == alone.read_bytes()
    with pytest.raises(rc.InputError, match="the file exists"):
        rc.simulate("winx", 7, logs=tmp_path / "one")


def test_a_rule_set_against_itself_raises_a_false_alarm_about_one_time_in_twenty():
    chart = rc.load(KUHN)
    runs = (
        rc.simulate(chart, 80, seed=2 * n, against=chart, against_seed=2 * n + 1, jobs=1)
        for n in range(500)
    )
    assert 0.025 <= sum(run.differs for run in runs) / 500 <= 0.075


def test_paired_seeds_tell_an_edit_from_no_edit(cli):
    same = cli("simulate", "winx", "--games", "40", "--against", "default")
    assert "no more than noise" in same.stdout
    harder = cli(
        "simulate",
        "winx",
        "--games",
        "60",
        "--set",
        "score_to_beat=35",
        "--against",
        "default",
        "--json",
    )
    wins = json.loads(harder.stdout)["against"]["changes"][0]
    assert wins["measure"] == "winx" and wins["is_real"] and wins["change"]["high"] < 0


def test_a_sweep_plots_a_measure_against_a_value(cli):
    done = cli(
        "simulate",
        "winx",
        "--games",
        "30",
        "--sweep",
        "rings=1,3,6",
        "--measure",
        "turns",
        "--html",
        "a.html",
        "--csv",
        "a.csv",
    )
    bars = [line.count("#") for line in done.stdout.splitlines() if "#" in line]
    assert len(bars) == 3 and bars == sorted(set(bars))
    rows = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert [r["rules"] for r in rows if r["name"] == "Turns" and not r["players"]] == [
        "1",
        "3",
        "6",
    ]
    assert "As rings changes" in Path("a.html").read_text()
    assert "did you mean" in cli("simulate", "winx", "--sweep", "ringz=1,2").stderr
    assert "did you mean" in cli("simulate", "winx", "--measure", "scor").stderr


def test_names_stay_text_in_the_csv_and_the_page(cli):
    text = rc.load("motu").game.sheet.path.read_text()
    Path("cards.csv").write_text(text.replace("Orco", "=1+<script>"))
    cli(
        "simulate",
        "motu",
        "--games",
        "3",
        "--set",
        "cards=cards.csv",
        "--csv",
        "a.csv",
        "--html",
        "a.html",
    )
    assert ",'=1+<script>," in Path("a.csv").read_text()
    assert "=1+&lt;script&gt;" in Path("a.html").read_text()


def test_ctrl_c_reports_the_games_that_were_finished():
    def interrupt(done):
        raise KeyboardInterrupt

    stopped = rc.simulate("winx", 100, jobs=1, engine="fast", progress=interrupt)
    assert stopped.interrupted and 0 < stopped.figures.games < 100
    whole = rc.simulate("winx", stopped.figures.games)
    assert figures(stopped) == figures(whole) | {"interrupted": True}


def test_a_game_at_the_turn_limit_is_unfinished():
    report = rc.simulate(rc.load("motu", set={"turn_limit": 1}), 5, bots="greedy").report()
    assert (report["unfinished"], report["wins"]) == (5, {"good": 0, "evil": 0})


def test_greedy_bots_beat_random_ones():
    assert rc.simulate("motu", 30, bots="greedy,random").figures.measure("good").low > 0.5
    assert rc.simulate("winx", 60, bots="random").figures.measure("winx").high < 0.4


@pytest.mark.parametrize("kind", ["greedy", "search"])
@pytest.mark.parametrize("game", ["motu", "winx"])
def test_a_bot_sees_only_its_own_seats_view(game, kind):
    run, asked = rc.start(game), 0
    for who, answer in filter(None, map(answer_in, play_run(run.chart, 5).events)):
        options = run.prompt.options
        if who in run.seats and len(options) > 2 and run.seq > 100 and asked < 3:
            twin = run.sample(who, stream(run.seq))
            one, other = (make_bot(kind, run.chart.game, who, stream(1)) for _ in range(2))
            assert one(run, options) == other(twin, options)
            asked += twin.key() != run.key()
        run.answer(answer)
    assert asked == 3


def test_several_sweeps_make_a_grid(cli):
    grid = ("--sweep", "rings=3,5", "--sweep", "hand_size=4,5", "--logs", "logs")
    sweep = json.loads(cli("simulate", "winx", "--games", 4, *grid, "--json").stdout)["sweep"]
    cells = [{"rings": rings, "hand_size": size} for rings in "35" for size in "45"]
    assert [each["set"] for each in sweep["values"]] == cells
    for cell, each in zip(cells, sweep["values"], strict=True):
        alone = rc.simulate(rc.load("winx", set=cell), 4).report()
        assert (each["measures"], each["edits"]) == (alone["measures"], alone["edits"])
    rules = rc.replay("logs/rings-1/hand_size-2/winx-000001.jsonl").record.chart.rules
    assert (rules["rings"], rules["hand_size"]) == (3, 5)


def test_a_sweep_is_a_pair_a_list_of_pairs_or_a_dict():
    forms = [("rings", [3, 5]), ["rings", (3, 5)], [("rings", [3, 5])], {"rings": range(3, 6, 2)}]
    first, *others = (figures(rc.simulate("winx", 2, sweep=form)) for form in forms)
    assert others == [first] * 3
    assert first["sweep"]["key"] == "rings"
    assert [each["value"] for each in first["sweep"]["values"]] == ["3", "5"]


@pytest.mark.parametrize(
    ("sweep", "why"),
    [
        ([("rings", [3]), ("rings", [5])], "swept twice"),
        ({"rings": []}, "needs a list"),
        ({"rings": 3}, "needs a list"),
        ("rings=3,5", "a key with a list"),
        ({"rings": range(1, 8), "score_to_beat": range(1, 21)}, "140 rule sets"),
    ],
)
def test_a_sweep_that_cannot_be_played_is_refused(sweep, why):
    with pytest.raises(rc.InputError, match=why):
        rc.simulate("winx", 1, sweep=sweep)


def test_one_game_gives_reports_with_no_false_bounds(cli):
    run = ("simulate", "winx", "--games", 1, "--against", "printed", "--html", "a.html", "--json")
    turns = json.loads(cli(*run, "--csv", "a.csv").stdout)["measures"]["turns"]
    assert (turns["low"], turns["high"]) == (None, None)
    assert "too few games" in Path("a.html").read_text()
    assert "inf," not in Path("a.csv").read_text()


def test_players_can_be_named(cli):
    done = cli("simulate", "winx", "--games", 2, "--players", "musa,flora", "--json")
    assert set(json.loads(done.stdout)["payoffs"]) == {"musa", "flora"}


@pytest.mark.parametrize("option", ["--csv", "--html"])
def test_a_report_replaces_a_report_but_a_users_file_only_by_force(cli, option):
    sheet = rc.load("motu").game.sheet.path.read_text()
    Path("mine.csv").write_text(sheet)
    run = ("simulate", "motu", "--games", 2, option, "mine.csv")
    refused = cli(*run, "--logs", "logs")
    assert refused.returncode == 2 and "--force" in refused.stderr
    assert Path("mine.csv").read_text() == sheet and not Path("logs").exists()
    assert cli(*run, "--force").returncode == 0
    assert cli(*run, "--set", "bonus_spy=9").returncode == 0
    assert "bonus_spy: 5 -" in Path("mine.csv").read_text()
