"""What a page's source holds, and what it must not."""

import random
import re
from importlib.resources import files

import pytest
import winx_scenes
from browser import do_without
from msgspec.structs import replace
from scripted import Script
from viewer_games import duel, kuhn, played_on, recorded

from rulechart.bots.match import play_game
from rulechart.diagrams.pages.viewer import game_page
from rulechart.events.errors import InputError
from rulechart.events.event import Ended, Ruled
from rulechart.events.header import Fork
from rulechart.model.editions.loading import load
from rulechart.model.runners.engines import start_run
from rulechart.replays.record import Record


def assert_alike_only_to(seat, one, other):
    assert game_page([one], seat=seat) == game_page([other], seat=seat)
    assert game_page([one, other], seat=seat) == game_page([one, one], seat=seat)
    assert game_page([one]) != game_page([other])


def secret_play(hand, play, **header):
    """Evil has drawn and is building a play that Good cannot see."""
    game = Script(load("motu", set={"hand_size": 3}))
    game.give("Teela", "Orco", "Mace", *hand, "keep", "keep", "play Teela", "done", *play)
    return recorded(game.run, **header)


def test_a_seats_page_hides_the_other_hand_its_play_and_where_the_game_came_from():
    one = secret_play(["Blade", "Karg", "Faker"], [], seed=1, file="a.jsonl", note="Blade")
    other = secret_play(
        ["Skeletor", "Whip", "Minions"],
        ["play Skeletor", "attach Whip to Skeletor", "play Minions"],
        seed=2,
        file="skeletor.jsonl",
        forked_from=Fork("whip.jsonl", 4),
    )
    assert_alike_only_to("good", one, other)
    assert game_page([one], seat="evil") != game_page([other], seat="evil")
    assert "Minions" not in game_page([other], seat="good")


def test_a_seats_page_hides_attendance_rolls():
    def rolled(hand, *faces):
        game = Script(load("motu", set={"hand_size": 2, "attendance": True}))
        return recorded(game.give("Teela", "Mace", *hand, "1", *faces, "keep", "keep").run)

    assert_alike_only_to(
        "good", rolled(["Blade", "Karg"], "6", "2"), rolled(["Whip", "Faker"], "1")
    )


def first_magix():
    cards = winx_scenes.small_winx().rules.cards
    return next(c.name for c in cards if c.deck == "stella" and c.effect.startswith("boost"))


def test_a_seats_page_hides_that_a_friend_held_magix_and_passed():
    plain = played_on(winx_scenes.battle(stella_hand="Sun"), "3")
    holding = played_on(winx_scenes.battle(stella_hand=first_magix()), "pass", "3", "pass")
    assert len(holding.log.events) > len(plain.log.events)
    assert holding.log.header.start.state != plain.log.header.start.state
    assert_alike_only_to("bloom", plain, holding)


@pytest.mark.parametrize("last", [Ruled("power_play", "may_fail"), Ended(None, {})])
def test_an_event_that_names_a_hidden_move_does_not_give_it_away(last):
    def ending_after(transition):
        record = played_on(winx_scenes.battle())
        return Record(
            record.chart, replace(record.log, events=[replace(last, transition=transition)])
        )

    after_a_pass = game_page([ending_after("magix.pass")], seat="bloom")
    assert after_a_pass == game_page([ending_after("magix.boost")], seat="bloom")


def test_a_folded_hand_stays_secret_in_a_users_own_game():
    assert_alike_only_to(
        "second", kuhn("King", "Jack", ["bet", "fold"]), kuhn("Queen", "Jack", ["bet", "fold"])
    )


@pytest.mark.parametrize(("game", "players"), [("motu", 2), ("winx", 3)])
def test_dealing_the_unseen_cards_again_never_changes_a_seats_page(game, players):
    luck, run = random.Random(5), start_run(load(game), players)
    for _ in range(8):
        for _ in range(11):
            if run.prompt:
                run.answer(luck.choice(run.prompt.options))
        seat = luck.choice(run.seats)
        twins = (run.copy(), run.sample(seat, luck.random))
        one, other = (game_page([recorded(t, t.position())], seat=seat) for t in twins)
        assert one == other


def test_a_seat_is_named_in_any_case_and_a_wrong_one_is_refused():
    assert game_page([duel()], seat="GOOD") == game_page([duel()], seat="good")
    with pytest.raises(InputError, match='no seat "god"; did you mean "good"'):
        game_page([duel()], seat="god")


@pytest.mark.parametrize("count", [0, 3])
def test_a_page_takes_one_game_or_two(count):
    with pytest.raises(InputError, match=f"one game, or two side by side, not {count}"):
        game_page([kuhn()] * count)


@pytest.mark.parametrize(("game", "players"), [("motu", 2), ("winx", 5)])
def test_the_page_for_an_ordinary_game_is_under_a_megabyte(game, players):
    assert len(game_page([play_game(load(game), 1, players)]).encode()) < 1_000_000


def test_a_page_grows_in_line_with_its_game():
    def size(turns):
        """Both sides play nothing, tie and draw afresh, so that every turn is alike."""
        luck, run = random.Random(1), start_run(load("motu", set={"turn_limit": turns}))
        while prompt := run.prompt:
            idle = [move for move in prompt.options if move in ("keep", "done")]
            run.answer(luck.choice(idle or prompt.options))
        return len(game_page([recorded(run)]))

    short, medium, long = size(8), size(16), size(32)
    assert (long - medium) / (medium - short) == pytest.approx(2, rel=0.2)


def test_the_templates_know_no_game():
    words = re.compile(r"winx|motu|trix|magix|leader|tower|\bring\b|\bforce\b|\bevil\b", re.I)
    sources = list(files("rulechart.diagrams.pages").joinpath("templates").iterdir())
    assert sources
    assert [each.name for each in sources if words.search(each.read_text("utf-8"))] == []


def test_a_missing_browser_is_a_skip_at_home_and_a_failure_in_ci(monkeypatch):
    outcomes = (pytest.skip.Exception, pytest.fail.Exception)
    for ci, expected in zip(("", "true"), outcomes, strict=True):
        monkeypatch.setenv("CI", ci)
        with pytest.raises(outcomes, match="no browser") as raised:
            do_without("no browser")
        assert raised.type is expected
