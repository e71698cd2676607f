"""The log as a file: its schema, its version, and what a crash or a second write does to it."""

import json
from pathlib import Path
from zlib import crc32

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from short_logs import line_with, lines_of, motu_log, text_of, winx_log

from rulechart.bots.match import play_game
from rulechart.events.errors import InputError
from rulechart.model.chart.outline import outline_of
from rulechart.model.editions.loading import load
from rulechart.replays.opening import open_record, read_log
from rulechart.replays.replay import replay_record


def validator(cli, game):
    schema = json.loads(cli("schema", game).stdout)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize(("game", "short"), [("motu", motu_log), ("winx", winx_log)])
def test_real_logs_fit_the_schema(cli, game, short):
    played = play_game(load(game, "printed", {"turn_limit": 20}), seed=1, bots="random")
    lines = lines_of(played.log) + lines_of(short())
    one_of_each_shape = {(line["type"], *line): line for line in lines}
    check = validator(cli, game).validate
    for line in one_of_each_shape.values():
        check(line)
    assert len(one_of_each_shape) > 15


def test_the_schema_refuses_what_is_not_an_event(cli):
    draw = {"type": "drew", "seq": 2, "transition": "fill.card", "seat": "good", "card": "Teela"}
    fits = validator(cli, "motu").is_valid
    assert fits(draw)
    for field in draw:
        assert not fits({name: value for name, value in draw.items() if name != field})
    for change in ({"type": "danced"}, {"seq": "2"}, {"card": 7}, {"mood": "grim"}):
        assert not fits(draw | change)


@pytest.mark.parametrize("make", [motu_log, winx_log])
def test_events_are_numbered_from_one_and_name_their_transition(make):
    header, *events = lines_of(make())
    ids = {edge.id for edge in outline_of(load(header["game"]).game.chart).edges}
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert {event["transition"] for event in events} <= ids


def test_a_forced_move_is_logged_too():
    lines = lines_of(winx_log())
    assert lines[line_with(lines, type="decision", move="done") - 1]["legal"] == crc32(b"done")


def test_the_header_holds_the_rules_and_the_cards_in_full():
    header = lines_of(motu_log())[0]
    assert (header["format"], header["game"], len(header["cards"])) == (2, "motu", 58 + 48)
    assert header["rules"].items() >= {"hand_size": 2, "redraw_to": "reserve"}.items()


@pytest.mark.parametrize("make", [motu_log, winx_log])
def test_a_saved_log_reads_back_the_same(tmp_path, make):
    make().save(tmp_path / "game.jsonl")
    assert open_record(tmp_path / "game.jsonl").log.encode() == make().encode()


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_a_seed_gives_the_same_bytes_in_any_process_and_either_runner(cli, shell, tmp_path, game):
    play = ("play", game, "--set", "turn_limit=3", "--log")
    shell(*play, "a.jsonl", "--seed", 5, "--engine", "fast")
    cli(*play, "b.jsonl", "--seed", 5, "--engine", "reference")
    cli(*play, "c.jsonl", "--seed", 6)
    a, b, c = ((tmp_path / f"{name}.jsonl").read_bytes().splitlines() for name in "abc")
    assert a == b and a[1:] != c[1:]


def test_a_log_is_not_overwritten_unasked(cli, tmp_path):
    (file := tmp_path / "game.jsonl").write_text("precious")
    with pytest.raises(InputError, match="exists"):
        motu_log().save(file)
    play = ("play", "motu", "--set", "turn_limit=1", "--log", file)
    refused = cli(*play)
    assert (refused.returncode, file.read_text()) == (2, "precious")
    assert "--force" in refused.stderr
    assert cli(*play, "--force").returncode == 0
    assert open_record(file).log.header.game == "motu"


def test_a_crash_at_any_byte_of_the_last_line_loses_only_that_line():
    log = motu_log()
    data = log.encode()
    for cut in range(2, len(data.splitlines()[-1]) + 1):
        read = read_log(data[:-cut], "game.jsonl").log
        assert read.events == log.events[:-1]
        assert [warning.line for warning in read.warnings] == [len(log.events) + 1]
    assert read_log(data[:-1], "game.jsonl").log.events == log.events


def test_a_cut_last_line_is_a_warning_and_the_rest_is_told(cli, tmp_path):
    (tmp_path / "game.jsonl").write_bytes(motu_log().encode()[:-20])
    done = cli("replay", "game.jsonl")
    assert done.returncode == 0
    assert f"game.jsonl:{len(motu_log().events) + 1}: the last line is cut short" in done.stderr
    assert "Good 25, Evil 9" in done.stdout and "unfinished" in done.stdout


@pytest.mark.parametrize(
    "line",
    ['{"type": "drew", "se', '{"type": "danced"}', '{"type": "drew", "seat": 1}', "[]", "\udcff"],
    ids=["cut", "unknown type", "wrong field", "not an object", "not text"],
)
def test_an_unreadable_line_in_the_middle_is_named(cli, tmp_path, line):
    lines = motu_log().encode().splitlines()
    lines[4] = line.encode(errors="surrogateescape")
    (tmp_path / "game.jsonl").write_bytes(b"\n".join(lines))
    done = cli("replay", "game.jsonl")
    assert done.returncode == 2 and "game.jsonl:5: " in done.stderr


def test_line_ends_and_a_mark_from_a_windows_editor_change_nothing():
    data = b"\xef\xbb\xbf" + motu_log().encode().replace(b"\n", b"\r\n") + b"\r\n"
    assert read_log(data, "game.jsonl").log.events == motu_log().events


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 3, "hologram": True}, "upgrade"),
        ({"format": 0}, "format 0"),
        ({"game": "chess"}, "chess"),
        ({"rules": {"hand_size": 0}}, "hand_size"),
        ({"seats": []}, "players"),
        ({"type": "drew"}, "header is missing"),
    ],
)
def test_a_header_that_cannot_be_used_says_why(cli, tmp_path, change, words):
    header, *events = lines_of(motu_log())
    (tmp_path / "game.jsonl").write_text(text_of([header | change, *events]))
    done = cli("replay", "game.jsonl")
    assert (done.returncode, done.stdout) == (2, "")
    assert "game.jsonl:1: " in done.stderr and words in done.stderr


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


def spoiled(value, data):
    """The JSON with one part, at any depth, replaced."""
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 9)) == 0:
        return data.draw(JUNK)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = spoiled(value[key], data)
    return value


@settings(max_examples=max(300, settings.default.max_examples))
@given(st.sampled_from(["motu-1.jsonl", "winx-1.jsonl"]), st.booleans(), st.data())
def test_any_damage_gives_a_replay_or_a_clear_error(name, in_header, data):
    lines = (Path(__file__).parent.parent / "frozen" / name).read_bytes().splitlines()
    at = 0 if in_header else data.draw(st.integers(1, len(lines) - 1))
    if data.draw(st.booleans()):
        lines[at] = json.dumps(spoiled(json.loads(lines[at]), data)).encode()
    else:
        cut = data.draw(st.integers(0, len(lines[at])))
        lines[at] = lines[at][:cut] + data.draw(st.binary(max_size=4)) + lines[at][cut + 2 :]
    try:
        replay = replay_record(read_log(b"\n".join(lines), "a.jsonl"))
        assert replay.story() and replay.report()["status"] == "unfinished"
    except InputError as error:
        assert type(error) is InputError
        assert all(problem.file == "a.jsonl" and problem.line for problem in error.problems)
