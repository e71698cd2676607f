"""`find`. The moments are read off the notes in skirmish.py."""

import json
import shutil
from pathlib import Path

import pytest
from skirmish import NOTES, write_skirmish

import rulechart as rc


@pytest.fixture(autouse=True)
def logged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_skirmish()
    rc.replay("notes.txt").record.save("games/game.jsonl")


@pytest.mark.parametrize("file", ["games", "notes.txt"])
@pytest.mark.parametrize(
    ("query", "turns"),
    [
        ("fought", [1, 2, 3, 4, 5]),
        ("when fought if winner is south", [1]),
        ("fought: total(north) - total(south) is 1", [3, 5]),
        ("fought if nth is 1 and winner is game_winner", []),
        ("fought if nth is 2 and winner is game_winner", [2]),
        ("play if card.power is 3 and my.wins is 1", [2, 4]),
        ("card enters spent if me is south", [2, 3, 4, 5]),
        ("start of round.play if south.deck is empty", [3, 5]),
        ("end of round if north.wins > south.wins", [3, 4, 5]),
        ("north.wins >= 2", [3]),
        ("south.deck is empty", [3, 5]),
    ],
)
def test_a_query_holds_at_these_turns(file, query, turns):
    found = rc.find(file, when=query)
    assert [moment.turn for moment in found.moments] == turns and found.problems == []
    assert (found.games, found.matching) == (1, bool(turns))


def test_a_moment_is_the_number_of_its_event():
    events = rc.replay("games/game.jsonl").events
    [battle] = rc.find("games", when="fought if nth is 3").moments
    assert events[battle.seq - 1].totals == {"north": 5, "south": 4}
    [start] = rc.find("games", when="start of round.play if nth is 3").moments
    assert (events[start.seq - 1].card, events[start.seq].move) == ("Dog", "play Elk")


def test_the_share_is_of_the_games_that_the_query_fits(cli):
    Path("short.txt").write_text(NOTES.partition("turn 2")[0])
    rc.play("kuhn").save("games/kuhn.jsonl")
    Path("games/bad.jsonl").write_text("{")
    done = cli(
        "find", "games", "short.txt", "--when", "north.wins is 1", "--json", "--html", "a.html"
    )
    report = json.loads(done.stdout)
    assert (report["games"], report["matching"], report["share"]) == (2, 1, 0.5)
    assert [{*each} for each in report["moments"]] == [{"file", "seq", "turn"}]
    assert "1 game of kuhn" in report["notes"][0] and "turn 2" in Path("a.html").read_text()
    assert done.returncode == 2 and "bad.jsonl" in done.stderr


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("fougt if winner is north", 'did you mean "fought"'),
        ("fougt", 'did you mean "fought"'),
        ("fought if winer is north", 'did you mean "winner"'),
        ("north.wins == 1", 'write "is"'),
        ("fought if", "a test is due"),
        ("north.wins", "a yes or a no"),
        ("deck runs out", "no trace"),
        (" ", "empty"),
        ("yes\nremove rule end.count", "cannot stand"),
    ],
)
def test_a_query_that_cannot_be_read_says_why(query, words):
    with pytest.raises(rc.InputError, match=words):
        rc.find("games", when=query)


def test_a_test_with_no_answer_is_counted():
    found = rc.find("games", when="fought if top(south.spent).power is 3")
    assert [moment.turn for moment in found.moments] == [3, 5] and found.unanswered == 3


def test_two_jobs_find_what_one_does_and_only_so_many_are_kept():
    for number in range(50):
        shutil.copy("games/game.jsonl", f"games/{number}.jsonl")
    one, two = (rc.find("games", when="fought", most=7, jobs=jobs) for jobs in (1, 2))
    assert one == two and (one.count, len(one.moments)) == (51 * 5, 7)


def test_a_list_too_long_to_hold_is_printed_whole_and_in_order(cli, monkeypatch):
    monkeypatch.setattr("rulechart.commands.find.MOST_HELD", 50)
    for number in range(7):
        shutil.copy("games/game.jsonl", f"games/{number}.jsonl")
    found, asking = rc.find("games", when="fought"), ("find", "games", "--when", "fought")
    assert len(found.moments) == 8 * 5
    assert json.loads(cli(*asking, "--json").stdout) == found.report()
    assert cli(*asking, "--all").stdout == f"{found.text()}\n"
    assert json.loads(cli(*asking[:-1], "fought if no", "--json").stdout)["moments"] == []


def test_a_key_on_a_tie_with_captives_in_cloud_tower():
    query = "roll_stands if face is key and face.number is total and any(cloud_tower)"
    ready = (
        "bloom winx: First Spark + Courage from Bloom + Fire from Bloom, "
        "Ember Dance + Fire from Bloom + Loyalty from Bloom\n"
        "turn 1\nbloom rolls 5 key\nbloom rolls 5 key\nbloom rolls 3\n"
    )
    Path("held.txt").write_text(f"game: winx\ncloud tower: Warm Heart\n{ready}")
    Path("free.txt").write_text(f"game: winx\n{ready}")
    found = rc.find("held.txt", "free.txt", when=query)
    assert (found.games, found.problems) == (2, [])
    assert [moment.file for moment in found.moments] == ["held.txt"]  # The first Key frees her.
