"""What is known of the shipped rulebooks without OpenSpiel."""

from fractions import Fraction
from pathlib import Path

import pytest

import rulechart as rc

GAMES = Path(__file__).parents[3] / "model" / "games"


@pytest.mark.parametrize("game", ["kuhn", "leduc", "goofspiel", "hearts", "eights"])
def test_a_rulebook_is_a_page_or_two_of_short_lines_and_no_python(game):
    files = [file for file in (GAMES / game).iterdir() if file.is_file()]
    assert {file.suffix for file in files} in ({".rules"}, {".rules", ".strategy"})
    for file in files:
        lines = file.read_text(encoding="utf-8").splitlines()
        assert [line for line in lines if len(line) >= 100] == []
        assert sum(map(bool, lines)) < 100


@pytest.mark.parametrize(
    ("game", "games", "worth"), [("kuhn", 30, Fraction(1, 8)), ("leduc", 5520, Fraction(-5, 64))]
)
def test_poker_has_its_known_size_and_worth(game, games, worth):
    explored = rc.explore(game)
    assert explored.finished_games == games
    assert explored.random_payoffs == {"first": worth, "second": -worth}


def information_states(run):
    if run.over:
        return
    if run.prompt.kind == "choice":
        seat = run.prompt.seat
        yield seat, repr([event.seen_by(seat) for event in run.events])
    for option in run.prompt.options:
        after = run.copy(history=True)
        after.answer(option)
        yield from information_states(after)


@pytest.mark.parametrize(("game", "states"), [("kuhn", 12), ("leduc", 936)])
def test_a_poker_player_is_told_no_more_and_no_less_than_is_known(game, states):
    assert len(set(information_states(rc.start(game)))) == states


@pytest.mark.parametrize(
    ("face_value", "costs"),
    [
        (True, {"first": 2 + 10 + 50 + 10 + 10 + 5, "second": 2 + 3 + 4 + 5 + 6 + 7 + 9}),
        (False, {"first": 2 + 37 + 50 + 10 + 10 + 16, "second": 3 + 7 + 11 + 15 + 19 + 23 + 31}),
    ],
)
def test_eights_charges_number_cards_as_its_sentence_says(face_value, costs):
    run = rc.start(rc.load("eights", set={"face_value": face_value, "play_limit": 1}), 2)
    first, second = "2C TS 8H JC AS 5H 7C", "2D 3D 4D 5D 6D 7D 9D"
    deal = [card for pair in zip(first.split(), second.split(), strict=True) for card in pair]
    for answer in ["second", *deal, "9C", "play 7C"]:
        run.answer(answer)
    assert run.result.payoffs == {seat: -cost for seat, cost in costs.items()}


def wins(chart, bot, games):
    """One seat of four, a different one each game, has this bot. The others play at random."""
    won = 0
    for seed in range(games):
        bots = [bot if at == seed % 4 else "random" for at in range(4)]
        ended = rc.play(chart, 50_000 + seed, 4, bots).log.events[-1]
        won += ended.winner == chart.seats(4)[seed % 4]
    return won


@pytest.mark.parametrize(("game", "games"), [("hearts", 100), ("eights", 32)])
def test_the_strategy_wins_half_as_often_again_as_random_play(game, games):
    chart = rc.load(game)
    assert wins(chart, "greedy", games) > 1.5 * wins(chart, "random", games) > 0
