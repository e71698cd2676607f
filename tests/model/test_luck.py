import copy
import pickle
import random
from collections import Counter
from zlib import crc32

import pytest

import rulechart as rc
from rulechart.model.runners.luck import CountedDice, derive_seed, dice

WORD = 2**64


def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB % WORD
    return z ^ z >> 31


def test_counted_dice_are_the_top_halves_of_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    counted = CountedDice(1234567)
    assert [counted.random() * 2**32 for _ in published] == [word >> 32 for word in published]


@pytest.mark.parametrize("seed", [0, 7, -1, 2**48 - 1, 2**70 + 3])
def test_a_rulebooks_luck_is_the_formula_in_the_manual(seed):
    key, own = (
        mix(seed % WORD) ^ crc32(b"seat/first"),
        dice(rc.load("kuhn").game, seed, "seat", "first"),
    )
    for n in range(1, 70):
        assert own.random() == (mix((key + n * 0x9E3779B97F4A7C15) % WORD) >> 32) / 2**32


def test_a_game_in_python_keeps_its_generator():
    expected = random.Random(derive_seed(3, "chance")).random()
    assert dice(rc.load("motu").game, 3, "chance").random() == expected


def test_a_copy_rolls_alike_and_apart():
    own = dice(rc.load("kuhn").game, 1, "chance")
    own.random()
    each = own, copy.deepcopy(own), pickle.loads(pickle.dumps(own))
    first, *others = ([one.random() for _ in range(40)] for one in each)
    assert others == [first, first]


def test_neighbouring_seeds_and_seats_roll_independently():
    game = rc.load("kuhn").game

    def roll(seed, seat):
        return int(3 * dice(game, seed, "seat", seat).random())

    rolls = Counter(
        (roll(n, "first"), roll(n, "second"), roll(n + 1, "first")) for n in range(5400)
    )
    # Chi-squared with 26 degrees of freedom passes 54 once in a thousand.
    assert len(rolls) == 27
    assert sum((count - 200) ** 2 / 200 for count in rolls.values()) < 54
