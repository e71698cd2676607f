"""Two games that differ only in what a seat cannot see look the same to that seat."""

from collections import Counter
from random import Random

import msgspec
import pytest
from any_rules import motu_games, seeds, winx_games
from hypothesis import assume, given
from hypothesis import strategies as st
from motu_scenes import building, scene, showdown
from winx_scenes import scene as winx_scene

from rulechart.events.header import Seat
from rulechart.events.log import Log
from rulechart.model.chart.view import events_seen, log_seen, zones_seen
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import stream, uniform
from rulechart.replays.record import Record
from rulechart.replays.replay import replay_record


def table_seen(run, seat):
    return zones_seen(run.table, seat), list(run.table.gauges())


def all_seen(run, seat, seed):
    """Everything that the seat is ever shown. The seed is a secret too."""
    log = Log(run.chart.header([Seat(each, "bot") for each in run.seats], seed=seed), run.events)
    replay = replay_record(Record(run.chart, log))
    shown = log_seen(log, seat).encode(), replay.story(seat), replay.report(seat)
    return shown, table_seen(run, seat)


def after_some_turns(game, turns, luck):
    run = start_run(*game)
    while not run.over and run.table.turn <= turns:
        run.answer(luck.choice(run.prompt.options))
    return run


def play_twins(run, seat, luck, secret_answer, reveals, steps):
    """Play two copies on. Secrets are settled apart in each, and all else alike in both."""
    twins = run, run.copy(history=True)
    for _ in range(steps):
        for twin in twins:
            while not twin.over and (answer := secret_answer(twin, seat, luck)):
                twin.answer(answer)
        one, other = twins
        assert table_seen(one, seat) == table_seen(other, seat)
        if one.over:
            break
        assert one.prompt.who == other.prompt.who
        if one.prompt.who == seat:
            assert one.prompt == other.prompt
            guesses = [twin.sample(seat, stream(steps)) for twin in twins]
            assert guesses[0].prompt == guesses[1].prompt
            assert table_seen(guesses[0], None) == table_seen(guesses[1], None)
        answer = luck.choice([each for each in one.prompt.options if each in other.prompt.options])
        if reveals(one, seat, answer):
            break
        for twin in twins:
            twin.answer(answer)
    assume(twins[0].events != twins[1].events)
    assert all_seen(twins[0], seat, seed=1) == all_seen(twins[1], seat, seed=2)


def motu_secret(run, seat, luck):
    """The other side's draws, its attendance rolls, and its play up to saying `done`."""
    prompt = run.prompt
    if prompt.kind == "ruling" or prompt.seat == seat:
        return None
    if prompt.kind == "chance":
        return luck.choice(prompt.options)
    cards = [move for move in prompt.options if move.startswith(("play", "attach"))]
    return luck.choice(cards) if cards and luck.random() < 0.8 else None


def shows_the_other_play(run, seat, answer):
    if answer != "done":
        return False
    others_turn = run.prompt.who != seat
    if run.table.option("play_order") != "simultaneous":
        return others_turn
    return run.prompt.who == "evil"


def winx_secret(run, seat, luck):
    """The friends' draws, and their passes in the Magix window."""
    prompt = run.prompt
    if prompt.seat == seat:
        return None
    if prompt.kind == "chance" and not prompt.options[0][0].isdigit():
        return luck.choice(prompt.options)
    return "pass" if "pass" in prompt.options else None


@given(motu_games(turn_limit=9), st.sampled_from(["good", "evil"]), st.integers(0, 3), seeds)
def test_motu_keeps_hands_rolls_and_unshown_plays_secret(game, seat, turns, seed):
    run = after_some_turns(game, turns, luck := Random(seed))
    play_twins(run, seat, luck, motu_secret, shows_the_other_play, steps=200)


@given(winx_games(turn_limit=30), st.integers(0, 4), st.integers(0, 6), seeds)
def test_winx_keeps_hands_and_who_holds_magix_secret(game, place, turns, seed):
    run = after_some_turns(game, turns, luck := Random(seed))
    seat = run.seats[place % len(run.seats)]
    play_twins(run, seat, luck, winx_secret, lambda *anything: False, steps=100)


def cards_by_owner(table):
    zones = table.zones()
    return Counter(pair for zone in zones for pair in zip(zone.owners(), zone.cards, strict=True))


@given(motu_games(turn_limit=3) | winx_games(turn_limit=8), seeds)
def test_a_sample_fits_the_view_and_can_be_played_on(game, seed):
    run, luck = start_run(*game), Random(seed)
    while not run.over:
        seat = luck.choice([*run.seats, run.prompt.seat or run.seats[0]])
        before, guess = run.key(), run.sample(seat, luck.random)
        assert run.key() == before
        assert table_seen(guess, seat) == table_seen(run, seat)
        assert cards_by_owner(guess.table) == cards_by_owner(run.table)
        assert guess.prompt.who == run.prompt.who
        assert guess.prompt == run.prompt or run.prompt.who != seat
        guess.answer(luck.choice(guess.prompt.options))
        run.answer(luck.choice(run.prompt.options))


def test_samples_differ_and_leave_no_log_to_read_secrets_from():
    run = scene("battle", good="He-Man, Mace", evil="Karg").give("play He-Man", "done").run
    guesses = [run.sample("evil", stream(seed)) for seed in range(20)]
    assert len({guess.key() for guess in guesses}) > 15
    assert all(guess.events == guess.trail == [] for guess in guesses)
    guesses[0].play(dict.fromkeys(("good", "evil", "chance"), uniform(stream(0))))
    assert guesses[0].result is not None


def cards_seen(game, seat, whose):
    zones = zones_seen(game.table, seat)
    return {z.name: z.cards for z in zones if z.seat == whose and z.cards and z.name != "deck"}


def test_a_play_in_the_making_counts_as_part_of_the_hand():
    game = building("He-Man + Mace", holding="Orco")
    assert cards_seen(game, "good", "good") == {"hand": ["Orco"], "play": ["He-Man", "Mace"]}
    assert cards_seen(game, "evil", "good") == {"hand": ["?", "?", "?"]}
    assert b"He-Man" not in msgspec.json.encode(events_seen(game.run.events, "evil"))


def test_a_play_is_seen_by_both_once_it_is_shown():
    game = showdown("He-Man + Mace", "Karg + Whip", good_keeps="Orco")
    assert cards_seen(game, "evil", "good") == {"hand": ["?"], "play": ["He-Man", "Mace"]}


def test_nobody_sees_into_a_deck():
    decks = [zone for zone in zones_seen(building().table, "good") if zone.name == "deck"]
    assert [zone.cards for zone in decks] == [["?"] * 63, ["?"] * 62]


@pytest.mark.parametrize("seat", ["good", "evil"])
def test_both_seats_hear_the_referee(seat):
    game = scene("redraw", "Mace", redraw_to="open", referee={"redraw_to": "casualty"})
    seen = events_seen(game.give("discard Mace", "keep").run.events, seat)
    assert [event.option for event in seen if event.type == "ruled"] == ["casualty"]


def test_a_referee_who_is_asked_about_a_play_gives_nothing_of_it_away():
    rules = {"fighter_limit": "open", "max_fighters": 1, "referee": {"fighter_limit": "each"}}
    plays = building("Fisto, Orco", **rules), building(holding="Mace, Zoar", **rules)
    one, other = (events_seen(game.give("done").run.events, "evil") for game in plays)
    assert one == other and one[0].type == "ruled"


def test_a_friend_who_passes_looks_like_one_with_no_magix():
    hands = {"flora_hand": "Idea", "players": 3}
    holding = winx_scene("actions", stella_hand="Idea", **hands).give("pass").run
    without = winx_scene("actions", stella_hand="Sun", **hands).run
    assert holding.sample("flora", stream(1)).key() == without.sample("flora", stream(1)).key()
    assert {without.sample("flora", stream(seed)).prompt.who for seed in range(20)} == {"flora"}
    for run in (holding, without):
        run.answer("draw with Idea")
    assert events_seen(holding.events, "bloom") == events_seen(without.events, "bloom") != []


def test_a_card_on_offer_stays_in_the_lenders_hand_in_every_sample():
    game = winx_scene("actions", stella="Stella Pair", bloom_hand="Fire", power_play="may_fail")
    run = game.give("lend Fire to Stella Pair").run
    hands = [run.sample("stella", stream(seed)).table.players["bloom"].hand for seed in range(20)]
    assert hands == [["Fire"]] * 20


def test_a_card_that_is_offered_twice_does_not_give_away_a_second_copy():
    game = winx_scene(
        "actions", stella="Stella Pair", bloom_hand="Fire, Fire", power_play="may_fail"
    )
    game.table.learn(game.table.piles["bloom.hand"][1], "stella")
    assert cards_seen(game.give("lend Fire to Stella Pair"), "stella", "bloom")["hand"] == [
        "Fire",
        "?",
    ]
