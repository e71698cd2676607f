"""`regress` under other decks, past a changed battle, and with several edits at once."""

from pathlib import Path

import pytest
from duel import edit
from skirmish import CARDS, write_skirmish

import rulechart as rc

GAME = Path("skirmish.rules")
RENAMED = """\
deck,name,count,power,was
north,Ant,1,1,
north,Elk,1,5,
south,Yak,1,3,Cat
south,Dog,1,4,
"""


@pytest.fixture(autouse=True)
def logged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_skirmish()
    rc.replay("notes.txt").record.save("game.jsonl")


def under(cards, file="game.jsonl", **more):
    Path("new.csv").write_text(cards)
    result = rc.regress(file, set={"cards": "new.csv"}, **more)
    assert result.problems == []
    return result


@pytest.mark.parametrize("file", ["game.jsonl", "notes.txt"])
def test_an_added_card_moves_the_reshuffle_and_the_logged_plays_stand(file):
    result = under(CARDS + "south,Fox,9\n", file)
    [game] = result.games
    assert (game.verdict, game.heading) == ("same_result", "card Fox")
    assert game.message.startswith("turn 4: ") and result.unexercised == ["Fox (south): added"]


def test_an_added_card_does_not_hide_another_edit():
    [game] = under(CARDS.replace("Dog,4", "Dog,6") + "south,Fox,9\n").games
    assert (game.verdict, game.heading, game.battles.changed) == (
        "result_changed",
        "card Dog",
        (3, 5),
    )


def test_a_game_under_other_decks_is_accepted_only_once_it_is_played_on():
    more = CARDS + "south,Fox,9\n"
    assert not under(more, accept=True).passed
    assert under(more, accept=True, play_on=True).passed
    replay = rc.replay("game.jsonl")
    assert (replay.status, replay.faults) == ("finished", ()) and "Fox" in replay.story()


def test_a_card_that_is_gone_is_illegal_where_it_was_played():
    [game] = under(CARDS.replace("south,Dog,4\n", "")).games
    assert (game.verdict, game.message) == (
        "illegal",
        "turn 3: Dog is played, and that card is gone",
    )


@pytest.mark.parametrize("file", ["game.jsonl", "notes.txt"])
def test_a_card_with_its_old_name_under_was_changes_nothing(file):
    result = under(RENAMED, file)
    assert result.passed and (result.edits, result.unexercised) == (
        ["Cat (south): name Cat -> Yak"],
        [],
    )
    assert under(RENAMED.replace("Cat", ""), file).games[0].verdict == "illegal"
    assert under(RENAMED.replace("Yak,1,3", "Yak,1,1"), file).games[0].verdict == "result_changed"


def test_an_accepted_log_has_the_new_names():
    under(
        RENAMED,
        accept=True,
    )
    replay = rc.replay("game.jsonl")
    assert (replay.winner, replay.faults) == ("north", ()) and "Cat" not in replay.story()


def test_each_battle_after_the_first_that_changes_is_judged_from_its_logged_position(cli):
    """Ant now beats Cat, and so stays out of the spent pile. Elk ties with Dog, twice."""
    Path("new.csv").write_text(CARDS.replace("Ant,1", "Ant,9").replace("Elk,5", "Elk,4"))
    done = cli("regress", "game.jsonl", "--set", "cards=new.csv")
    assert "3 of 5 battles change; in 2 more, only the totals do." in done.stdout
    assert "later battles change too: turn 3, 5" in done.stdout


def test_a_battle_that_needs_more_than_the_log_has_is_not_judged():
    more = edit(GAME, "draw 1", "draw (2 if turn_number is 2 else 1)")
    assert rc.regress("game.jsonl", game=more).battles == {
        "total": 5,
        "changed": 0,
        "rescored": 0,
        "unjudged": 1,
    }


def test_a_ruling_is_one_group_and_the_step_at_which_the_tables_part_is_named():
    [group] = rc.regress("game.jsonl", set={"winner_keeps": "nothing", "rounds": 6}).groups
    assert (group.heading, group.example.cause.keys) == ("ruling winner_keeps", ("winner_keeps",))
    assert group.example.cause.tables.endswith(
        "(round.fight): South's deck lacks Cat; South's spent also holds Cat"
    )


def test_of_two_edits_near_a_difference_the_one_that_made_it_is_named():
    harmless = ("winner.wins += 1", "winner.wins = winner.wins + 1")
    [game] = rc.regress("game.jsonl", game=edit(GAME, "sum(", "0 - sum(", *harmless)).games
    assert game.cause.edits == ("value total",)
