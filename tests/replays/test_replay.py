"""Replay believes a log only as far as the rules do, and tells it in plain words."""

import json

import pytest
from any_rules import motu_games, seeds, winx_games
from hypothesis import given
from motu_scenes import scene
from msgspec.structs import replace
from short_logs import line_with, lines_of, log_of, motu_log, text_of, winx_log

from rulechart.bots.match import play_run, record_of
from rulechart.model.editions.loading import load
from rulechart.model.runners.engines import start_run
from rulechart.replays.opening import read_log
from rulechart.replays.replay import replay_record

both_games = pytest.mark.parametrize("make", [motu_log, winx_log])


def replayed(lines, game=None):
    return replay_record(read_log(text_of(lines).encode(), "game.jsonl", game))


def with_line(lines, number, **fields):
    return [line | fields if at == number else line for at, line in enumerate(lines, 1)]


@pytest.fixture
def replay(cli, tmp_path):
    def run(lines, *options):
        (tmp_path / "game.jsonl").write_text(text_of(lines))
        return cli("replay", "game.jsonl", *options)

    return run


@given(motu_games(turn_limit=5) | winx_games(turn_limit=20), seeds)
def test_any_game_replays_from_its_bytes_alone(game, seed):
    run = play_run(game[0], seed, game[1], "random")
    again = replay_record(read_log(record_of(run, "random", None).log.encode(), "game.jsonl"))
    assert (again.disagreement, again.warnings) == (None, ())
    assert (again.table.key(), again.table.turn) == (run.table.key(), run.table.turn)


@both_games
def test_every_missing_line_is_named(make):
    lines = lines_of(make())
    for number in range(2, len(lines)):
        found = replayed(lines[: number - 1] + lines[number:]).disagreement
        assert found.line == number and f"event {number - 1} is missing" in found.message


@both_games
def test_every_doubled_line_is_named(make):
    lines = lines_of(make())
    for number in range(2, len(lines) + 1):
        found = replayed(lines[:number] + lines[number - 1 :]).disagreement
        assert found.line == number + 1 and "second time" in found.message


@both_games
def test_every_pair_of_swapped_lines_is_named(make):
    lines = lines_of(make())
    for at in range(1, len(lines) - 1):
        found = replayed([*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]).disagreement
        assert found.line == at + 1 and "out of order" in found.message


def other_than(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    if isinstance(value, list):
        return value[1:] if value else ["Teela"]
    if isinstance(value, dict):
        return dict(list(value.items())[1:])
    return {"reserve": "casualty", "casualty": "reserve", "discard": "hand"}.get(value, "other")


@both_games
def test_every_edited_field_is_named_and_nothing_after_it_is_told(make):
    lines = lines_of(make())
    for number, line in enumerate(lines[1:], 2):
        for field in line.keys() - {"type"}:
            edited = replayed(with_line(lines, number, **{field: other_than(line[field])}))
            assert (edited.disagreement.line, len(edited.events)) == (number, number - 2)


def test_a_line_cut_out_is_found_even_if_the_rest_are_renumbered():
    lines = lines_of(motu_log())
    del lines[(number := line_with(lines, type="bonus")) - 1]
    renumbered = [lines[0], *(line | {"seq": seq} for seq, line in enumerate(lines[1:], 1))]
    assert replayed(renumbered).disagreement.line == number


def test_a_log_cannot_go_on_after_the_end():
    lines = lines_of(motu_log())
    found = replayed([*lines, lines[-1] | {"seq": len(lines)}]).disagreement
    assert found.line == len(lines) + 1 and "game is over" in found.message


def test_a_log_that_lost_its_ending_is_unfinished_and_says_what_is_due():
    short = replayed(lines_of(motu_log())[:-1])
    assert (short.status, short.disagreement) == ("unfinished", None)
    assert "stops short" in str(short.warnings[0])


def test_an_edited_total_gives_status_one_and_both_figures(replay):
    lines = lines_of(motu_log())
    number = line_with(lines, type="fought", winner="good")
    done = replay(with_line(lines, number, totals={"good": 99, "evil": 9}))
    assert done.returncode == 1 and f"game.jsonl:{number}: " in done.stderr
    assert "25" in done.stderr and "99" in done.stderr and "99" not in done.stdout


def test_an_illegal_move_cites_its_clause(replay):
    lines = lines_of(motu_log())
    number = line_with(lines, move="attach Battle Armor to He-Man")
    done = replay(with_line(lines, number, move="play Battle Armor"), "--json")
    found = json.loads(done.stdout)["disagreement"]
    assert done.returncode == 1
    assert (found["line"], found["cause"], found["clause"]) == (number, "illegal", "attach.hero")


def test_rules_edited_in_the_header_disagree_with_the_game():
    lines = lines_of(motu_log())
    edited = with_line(lines, 1, rules=lines[0]["rules"] | {"bonus_weapon": 6})
    assert replayed(edited).disagreement.line == line_with(
        lines, transition="bonus.weapon", seat="good"
    )


def test_a_log_from_an_earlier_chart_is_told_whole_and_the_chart_is_blamed(replay):
    lines = with_line(lines_of(motu_log()), 1, chart="0123456789ab")
    assert replay(lines).returncode == 0
    number = line_with(lines, type="bonus")
    done = replay(with_line(lines, number, transition="bonus.as_it_once_was"))
    assert done.returncode == 1
    assert f"game.jsonl:{number}: the chart has changed" in done.stderr
    assert "Good 25, Evil 9" in done.stdout and "Winner: Good" in done.stdout


def test_a_log_from_a_stricter_chart_still_replays_with_a_warning():
    lines = with_line(lines_of(motu_log()), 1, chart="0123456789ab")
    number = line_with(lines, type="decision")
    again = replayed(with_line(lines, number, legal=1))
    assert (again.disagreement, again.winner) == (None, "good")
    assert [warning.line for warning in again.warnings] == [number]


def test_a_changed_chart_does_not_excuse_a_missing_line():
    lines = with_line(lines_of(motu_log()), 1, chart="0123456789ab")
    assert replayed(lines[:5] + lines[6:]).disagreement.cause == "out_of_order"


def test_a_ruling_added_later_takes_the_option_that_old_logs_were_played_under():
    lines = lines_of(motu_log())
    del lines[0]["rules"]["leaders_lost"]
    today = load("motu").game
    rulings = [
        replace(each, formerly="each_name") if each.key == "leaders_lost" else each
        for each in today.rulings
    ]
    again = replayed(lines, replace(today, rulings=tuple(rulings)))
    assert (again.disagreement, again.winner) == (None, "good")
    assert replayed(lines).disagreement.line == len(lines)


def test_a_log_can_start_from_a_position():
    start = scene("battle", "Teela", "Skeletor").run.position()
    run = start_run(load("motu"), start=start)
    for move in ("play Teela", "done", "play Skeletor", "done"):
        run.answer(move)
    log = log_of(run)
    again = replayed(lines_of(replace(log, header=replace(log.header, start=start))))
    assert again.battles == [{"turn": 1, "totals": {"good": 6, "evil": 9}, "winner": "evil"}]


def check_order(text, *parts):
    for part in parts:
        assert part in text
        text = text.partition(part)[2]


@pytest.mark.parametrize("engine", ["reference", "fast"])
def test_a_motu_game_is_told_turn_by_turn_with_its_arithmetic(replay, engine):
    done = replay(lines_of(motu_log()), "--engine", engine)
    assert (done.returncode, done.stderr) == (0, "")
    check_order(
        done.stdout,
        *("Turn 1", "Good plays He-Man + Battle Armor", "Good 17, Evil 17: a tie"),
        *("Turn 2", "Good discards Mace", "Teela 6 + Cosmic Key 9 = 15"),
        *("Good +5 for Spell Caster", "Good +5 for Weapon", "Good 25, Evil 9", "Winner: Good"),
    )


def test_a_winx_game_is_told_with_each_roll(replay):
    check_order(
        replay(lines_of(winx_log())).stdout,
        *("Bloom puts Fire on Bloom Starter", "4 Battle Points", "shows 4", "A tie"),
        *("shows 3 and a Ring", "Winx 4, Trix 3", "Score +4", "Sunrise", "Winner: Winx"),
    )


def test_json_gives_the_result_and_each_battle(replay):
    motu, winx = (json.loads(replay(lines_of(m()), "--json").stdout) for m in (motu_log, winx_log))
    assert (motu["game"], motu["status"], motu["winner"]) == ("motu", "finished", "good")
    assert motu["battles"] == [
        {"turn": 1, "totals": {"good": 17, "evil": 17}, "winner": None},
        {"turn": 2, "totals": {"good": 25, "evil": 9}, "winner": "good"},
    ]
    assert (winx["winner"], winx["score"]) == ("winx", 4)
    assert winx["battles"] == [{"turn": 1, "totals": {"winx": 4, "trix": 3}, "winner": "winx"}]


def test_until_stops_after_that_event(replay):
    lines = lines_of(motu_log())
    seq = line_with(lines, type="fought") - 1
    for until, battles in ((0, 0), (seq - 1, 0), (seq, 1)):
        report = json.loads(replay(lines, "--until", until, "--json").stdout)
        assert (len(report["events"]), len(report["battles"])) == (until, battles)
        assert (report["status"], report["winner"]) == ("unfinished", None)
    assert json.loads(replay(lines, "--until", 9999, "--json").stdout)["winner"] == "good"


def test_until_does_not_look_at_damage_further_on(replay):
    lines = with_line(lines_of(motu_log()), 11, transition="other")
    assert [replay(lines, "--until", seq).returncode for seq in (9, 10)] == [0, 1]


def test_as_a_seat_hides_the_other_hand(replay):
    told = replay(lines_of(motu_log()), "--as", "Evil").stdout
    check_order(told, "Good draws 2 cards", "Evil draws Skeletor, Spiked Club", "Good plays")
    assert "Good draws He-Man" not in told


def test_as_a_seat_leaves_no_gap_digest_or_pass(replay):
    report = replay(lines_of(winx_log()), "--as", "stella", "--json").stdout
    events = json.loads(report)["events"]
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert not any(secret in report for secret in ("Surge", "pass", "magix", "legal", "seed"))


def test_as_a_seat_until_counts_only_what_the_seat_saw(replay):
    lines = lines_of(motu_log())
    whole = json.loads(replay(lines, "--as", "evil", "--json").stdout)["events"]
    part = json.loads(replay(lines, "--as", "evil", "--until", 16, "--json").stdout)["events"]
    assert part == whole[:16]


def test_an_unknown_seat_is_refused(replay):
    done = replay(lines_of(motu_log()), "--as", "evl")
    assert done.returncode == 2 and '"evil"' in done.stderr
