import random
from collections import Counter
from itertools import product
from math import comb, inf, sqrt

import pytest

from rulechart.bots.intervals import Average, Estimate, RateChange, alarms, mean, rate
from rulechart.bots.summary import shown

SHAPES = {
    "two dice": Counter(a + b for a, b in product(range(1, 7), repeat=2)),
    "rolls until a six": {n: (5 / 6) ** n for n in range(1, 100)},
    "a coin": {-1: 1, 1: 1},
    "a wide bell": {n / 4: comb(400, n) / 2**400 for n in range(401)},
}


def test_wilsons_interval_matches_the_textbook():
    wilson = rate(81, 263)  # Newcombe, 1998
    assert (round(wilson.low, 4), round(wilson.high, 4)) == (0.2553, 0.3662)


@pytest.mark.parametrize(
    ("games", "t"), [(2, 12.706), (3, 4.303), (6, 2.571), (31, 2.042), (1001, 1.962)]
)
def test_an_even_spread_gets_the_t_of_the_tables(games, t):
    values = {1: games // 2, 2: games % 2, 3: games // 2}
    error = sqrt(games // 2 * 2 / (games - 1) / games)
    assert (mean(values).high - 2) / error == pytest.approx(t, abs=5e-4)


@pytest.mark.parametrize("games", [2, 3, 5, 10, 30])
@pytest.mark.parametrize("shape", SHAPES)
def test_an_interval_covers_the_true_average(shape, games):
    odds, luck = SHAPES[shape], random.Random(0)
    truth = sum(value * odd for value, odd in odds.items()) / sum(odds.values())
    samples = (luck.choices(list(odds), list(odds.values()), k=games) for _ in range(2000))
    covered = sum(e.low <= truth <= e.high for e in map(mean, map(Counter, samples))) / 2000
    assert covered >= (0.915 if shape == "rolls until a six" else 0.93)
    assert covered <= 0.975 or shape != "a wide bell"


def test_the_same_small_change_in_every_game_is_real_but_not_in_two():
    assert Average({0.001: 50}).chance_of_noise < 0.001
    assert Average({0.001: 2}).chance_of_noise > 0.05


def test_one_game_puts_no_bounds_on_an_average():
    assert mean({7: 1}) == Estimate(7, -inf, inf, 1)
    assert shown(mean({7: 1}), is_rate=False) == ("7.00", "too few games")


@pytest.mark.parametrize(("gain", "loss"), [(0.3, 0.1), (0.05, 0), (0.2, 0.2)])
@pytest.mark.parametrize("games", [3, 10, 30])
def test_an_interval_covers_the_true_change_in_a_rate(gain, loss, games):
    covered = 0
    for up, down in product(range(games + 1), repeat=2):
        if (same := games - up - down) >= 0:
            found, ways = RateChange(up, down, games).estimate(0.05), comb(games, up)
            odds = ways * comb(games - up, down) * gain**up * loss**down * (1 - gain - loss) ** same
            covered += odds * (found.low <= gain - loss <= found.high)
    assert covered >= 0.935


def test_nine_wins_gained_and_none_lost_are_three_standard_errors():
    assert RateChange(9, 0, 100).chance_of_noise == pytest.approx(0.0027, abs=1e-5)


def test_holm_stops_at_the_first_measure_that_could_be_noise():
    assert alarms([0.03, 0.04]) == [0.025, 0.025]
    assert alarms([0.04, 0.02]) == [0.05, 0.025]


def test_an_interval_leaves_out_zero_just_when_the_change_is_real():
    luck, verdicts = random.Random(0), Counter()
    for _ in range(1500):
        games, alarm = luck.randint(1, 40), 0.05 / luck.randint(1, 8)
        moves = Counter(
            luck.choices((-9, -1, 0, 1, 7), [luck.random() ** 3 for _ in "12345"], k=games)
        )
        for test in (Average(moves), RateChange(moves[1], moves[-1], games)):
            found, is_real = test.estimate(alarm), test.chance_of_noise < alarm
            assert is_real == (found.low > 0 or found.high < 0)
            verdicts[is_real] += 1
    assert min(verdicts[True], verdicts[False]) > 500


def test_rounding_does_not_hide_which_side_of_zero_an_interval_ends():
    change = Estimate(0.2, 0.002, 0.4, 50)
    assert shown(change, is_rate=False, is_change=True) == ("+0.200", "+0.002 to +0.400")
