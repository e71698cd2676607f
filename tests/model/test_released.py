"""The rulebooks of MOTU and Winx, against games that the release played in Python.

RULECHART_RELEASED may name an archive from tools/freeze_release.py, to be checked in full.
"""

import json
import os
import tarfile
from pathlib import Path

import pytest
import released_program as program
from jsonschema import Draft202012Validator

import rulechart as rc
from rulechart.events.log import decode_header
from rulechart.model.released.counting import released_seq
from rulechart.replays.follow import answer_in
from rulechart.replays.opening import chart_for, open_record
from rulechart.terminal.opening import Seating, forked_game

ARCHIVE = os.environ.get("RULECHART_RELEASED") or (
    Path(__file__).parents[1] / "frozen" / "released-1.tar.xz"
)
EVERY = 1 if "RULECHART_RELEASED" in os.environ else 6
"""The costlier checks take only every so many of the logs."""
KINDS = ("pairs", "printed", "corpus", "witnesses", "inferred", "positions", "forks", "random")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(ARCHIVE) as archive:
        for entry in archive:
            (folder / entry.name).parent.mkdir(exist_ok=True)
            (folder / entry.name).write_bytes(archive.extractfile(entry).read())
    return folder


@pytest.fixture(scope="module")
def read(folder):
    """What the release made of each log."""
    return json.loads((folder / "read.json").read_text(encoding="utf-8"))


def lines_of(file):
    return [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]


def written(lines, file):
    Path(file).write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return file


def answers(events):
    fields = {"decision": "move", "drew": "card", "rolled": "face", "ended": "winner"}
    return [(e.get("seat"), e[fields[e["type"]]]) for e in events if e["type"] in fields]


@pytest.mark.parametrize("kind", KINDS)
def test_a_program_reads_of_each_log_what_it_read_in_the_release(kind, folder, read):
    """Each move was picked from the same options, since a replay checks their digest."""
    files = sorted(folder.glob(f"{kind}/*.jsonl"))
    assert files
    for at, file in enumerate(files):
        was = read[f"{kind}/{file.name}"]
        now = program.replayed(file, in_full=at % EVERY == 0)
        if "report" in now:
            now["report"] = {key: now["report"][key] for key in was["report"]}
        for part in now:
            assert now[part] == was[part], f"the {part} of {file.name}"


def test_a_record_is_the_files_own(folder, tmp_path):
    file = next(folder.glob("forks/winx-*-settled.jsonl"))
    replay = rc.replay(file)
    replay.record.save(tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_bytes() == file.read_bytes()
    assert program.plain(replay.report()["events"]) == lines_of(file)[1:]
    assert len(replay.until(40).events) == 40
    assert not rc.diff(replay.record, file)
    assert rc.replay(replay.record).story() == replay.story()


def test_random_bots_play_a_seed_as_they_did(folder):
    files = [f for f in sorted(folder.glob("pairs/*")) if b'"random bot"' in f.read_bytes()]
    assert len(files) > 20
    for file in files[:: min(EVERY, 3)]:
        header = decode_header(file.read_bytes(), file.name)
        log = rc.play(chart_for(header, file.name), header.seed, header.seat_names, "random").log
        assert answers(program.plain(log.events)) == answers(lines_of(file)[1:]), file.name


def test_random_bots_play_a_fork_as_they_did(folder, tmp_path):
    files = sorted(folder.glob("random/*-*-*.jsonl"))
    assert len(files) > 20
    for file in files:
        header, *events = lines_of(file)
        source, at = file.with_name(header["forked_from"]["file"]), header["forked_from"]["seq"]
        edits = dict(
            each
            for each in header["rules"].items()
            if each not in lines_of(source)[0]["rules"].items()
        )
        if "open" not in edits.values():
            seating = Seating((), "random", header["seed"], tmp_path / file.name, engine="fast")
            with forked_game(source, at, None, None, edits, seating) as sitting:
                sitting.advance()
            assert answers(program.plain(sitting.run.events)) == answers(events), file.name


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_a_bot_that_is_seated_at_any_question_has_the_luck_that_it_had(game, folder):
    """Its luck came from the number of events so far, and the rulebook logs other ones."""
    for file in sorted(folder.glob(f"pairs/{game}-*"))[::EVERY]:
        record = open_record(file)
        run, stored = record.start(), record.log.stored.events
        for event, seq in zip(record.log.events[:200], record.log.seqs, strict=False):
            if (answer := answer_in(event)) is not None:
                picks = [each.ruling for each in stored[:seq] if each.type == "ruled"]
                assert event.type == "ruled" or released_seq(run, None, picks) == seq - 1
                run.answer(answer[1])


def test_with_no_edit_every_log_is_identical(folder):
    files = [file for kind in KINDS for file in sorted(folder.glob(f"{kind}/*.jsonl"))]
    files = files[:: 2 * EVERY - 1]
    result = rc.regress(*files, jobs=1)
    assert not result.problems
    assert [game.verdict for game in result.games] == ["identical"] * len(files)


def test_an_edit_is_judged_as_the_release_judged_it(folder, read):
    verdicts = set()
    for file in sorted(folder.glob("corpus/*.jsonl"))[EVERY > 1 :: min(EVERY, 4)]:
        number, was = read[f"corpus/{file.name}"]["judged"]
        assert program.judged(file, file.name[:4], number) == was, file.name
        verdicts.add(was[0])
    assert len(verdicts) >= 3


@pytest.mark.parametrize(
    ("game", "type", "edit", "cause", "words"),
    [
        ("motu", "decision", {"move": "discard Nobody"}, "illegal", "Nobody"),
        ("motu", "decision", {"legal": 1}, "edited", "moves that were legal"),
        ("motu", "drew", {"card": "Skeletor"}, "illegal", "cannot come up"),
        ("motu", "drew", {"seat": "evil"}, "edited", 'give seat "good"'),
        ("motu", "threw", {"card": "Nobody"}, "edited", "type threw"),
        ("motu", "force_counted", {"forces": [99]}, "edited", "log has [99]"),
        ("motu", "ruled", {"option": "neither"}, "illegal", 'no option "neither"'),
        ("motu", "ended", {"winner": "nobody"}, "edited", "give winner"),
        ("motu", "threw", {"seat": "nobody"}, "edited", "type threw"),
        ("winx", "rolled", {"face": "77"}, "illegal", "cannot come up"),
        ("winx", "scored", {"points": 99}, "edited", "log has 99"),
        ("winx", "fielded", {"type": "cast"}, "edited", "casts"),
        ("motu", "drew", {"transition": "fill.cards"}, "edited", '"fill.cards" does not go with'),
        ("motu", "decision", {"transition": "play.done"}, "edited", "does not go with"),
        ("motu", "acting", {"transition": "fill.card"}, "edited", "type acting"),
        ("motu", "ruled", {"transition": "nothing"}, "edited", "does not go with"),
        ("winx", "fought", {"transition": "battle.tie"}, "edited", "does not go with"),
        ("winx", "window_moved", None, "out_of_order", "event {seq} is missing"),
    ],
)
def test_an_edit_to_the_file_is_found_at_its_line(game, type, edit, cause, words, folder, tmp_path):
    lines = lines_of(next(folder.glob(f"printed/{game}-*.jsonl")))
    seq = next(line["seq"] for line in lines if line["type"] == type)
    lines[seq : seq + 1] = [] if edit is None else [lines[seq] | edit]
    replay = rc.replay(file := written(lines, tmp_path / "edited.jsonl"))
    found = replay.disagreement
    assert (found.cause, found.line, found.seq, len(replay.events)) == (
        cause,
        seq + 1,
        seq,
        seq - 1,
    )
    assert words.format(seq=seq) in found.message
    assert not rc.regress(file).passed


def test_a_move_that_is_edited_into_another_kind_is_illegal(folder, tmp_path):
    lines = lines_of(next(folder.glob("printed/motu-*.jsonl")))
    line = next(each for each in lines if each.get("move", "").startswith("play "))
    line["move"] = line["move"].replace("play", "discard", 1)
    (game,) = rc.regress(written(lines, tmp_path / "edited.jsonl")).games
    assert (game.verdict, game.seq, game.clauses[0]) == ("illegal", line["seq"], "play.hand")


@pytest.mark.parametrize("edit", [{"state": "turn.discarding"}, {"transition": "draw.card"}])
def test_an_edit_to_a_halt_is_found(edit, folder, tmp_path):
    *lines, halt = lines_of(folder / "random" / "winx-1.jsonl")
    found = rc.replay(written([*lines, halt | edit], tmp_path / "edited.jsonl")).disagreement
    assert (halt["reason"], found.cause, found.seq) == ("turn_limit", "edited", halt["seq"])


def test_diff_counts_the_files_own_events(folder, tmp_path):
    lines = lines_of(file := next(folder.glob("printed/winx-*.jsonl")))
    seq = next(line["seq"] for line in lines if line["type"] == "rolled")
    short = written(lines[:seq], tmp_path / "short.jsonl")
    assert rc.diff(file, short).first_difference.seq == seq


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_a_fork_just_before_a_ruling_asks_it_again(game, folder, cli):
    lines = lines_of(file := next(folder.glob(f"printed/{game}-*.jsonl")))
    ruled = next(line for line in lines if line["type"] == "ruled")
    for at in (ruled["seq"] - 1, ruled["seq"]):
        picks = set()
        for seed in range(3, 7):
            sets = ("--set", "turn_limit=4", "--seed", seed, "--engine", "fast")
            cli("play", "--from", file, "--at", at, *sets, "--log", "fork.jsonl", "--force")
            header, *events = lines_of("fork.jsonl")
            picks |= {line["option"] for line in events if line.get("ruling") == ruled["ruling"]}
        assert picks == {ruled["option"]} if at == ruled["seq"] else len(picks) > 1
        shared = answers(lines[1 : at + 1])
        assert answers(events)[: len(shared)] == shared and header["forked_from"]["seq"] == at
    assert not rc.replay("fork.jsonl").faults
    assert f"last is {len(lines) - 1}" in cli("play", "--from", file, "--at", len(lines)).stderr


def test_a_pick_that_the_release_asked_for_early_stands(folder, cli):
    """It asked about `fighter_limit` before any play, and the rulebook asks when it matters."""
    for file in sorted(folder.glob("pairs/motu-*.jsonl")):
        lines = lines_of(file)
        picks = [line for line in lines if line.get("ruling") == "fighter_limit"]
        if picks and lines[0]["rules"]["max_fighters"] == 1:
            break
    cut = written(lines[: picks[0]["seq"] + 1], "cut.jsonl")
    for seed in range(4):
        cli("play", "--from", cut, "--seed", seed, "--log", "fork.jsonl", "--force")
        asked = [line for line in lines_of("fork.jsonl") if line.get("ruling") == "fighter_limit"]
        assert [line["option"] for line in asked] == [picks[0]["option"]]


@pytest.mark.parametrize("name", ["motu-gap-tied_bonus", "winx-conflict-captured"])
def test_a_resumed_log_is_only_appended_to(name, folder, cli):
    lines = lines_of(folder / "witnesses" / f"{name}.jsonl")
    lines[0]["seats"] = [seat | {"player": "greedy bot"} for seat in lines[0]["seats"]]
    before = Path(written(lines, "game.jsonl")).read_bytes()
    assert cli("play", "--resume", "game.jsonl").returncode == 0
    replay = rc.replay("game.jsonl")
    assert Path("game.jsonl").read_bytes().startswith(before)
    assert replay.status == "finished" and not replay.faults and not replay.warnings


def test_an_accepted_log_carries_the_rulebook(folder, tmp_path):
    original = next(folder.glob("printed/winx-*.jsonl")).read_bytes()
    (file := tmp_path / "game.jsonl").write_bytes(original)
    (verdict,) = rc.regress(file, set={"score_to_beat": 1}, accept=True).games
    assert Path(verdict.original).read_bytes() == original
    assert lines_of(file)[0]["format"] == 2 and rc.replay(file).winner == "winx"


def test_the_schema_fits_the_releases_lines_too(folder, cli):
    fits = Draft202012Validator(json.loads(cli("schema", "motu").stdout)).is_valid
    lines = {line["type"]: line for line in lines_of(next(folder.glob("printed/motu-*")))}
    assert all(map(fits, lines.values())) and not fits(lines["acting"] | {"seat": 1})


def test_a_position_that_is_not_the_games_is_refused(folder, tmp_path):
    lines = lines_of(next(folder.glob("positions/motu-*-turn.redraw.choosing.jsonl")))
    lines[0]["start"]["table"]["sides"]["good"]["hand"].append("Nobody")
    with pytest.raises(rc.InputError, match=r"jsonl:1: the starting position .* \"Nobody\""):
        rc.replay(written(lines, tmp_path / "game.jsonl"))


@pytest.mark.parametrize(("game", "players", "changes"), program.ENVIRONMENTS)
def test_an_agent_has_the_numbers_that_it_had(game, players, changes, read):
    now, was = program.observed(game, players, changes), read[f"env {game}"]
    for part in was:
        assert now[part] == was[part], part
