"""Seeded randomness that gives the same games in every version of Python."""

import random
import struct
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from math import floor
from zlib import crc32

from rulechart.model.chart.game import Game
from rulechart.model.chart.table import Random
from rulechart.model.runners.run import Player, Run

_WORD, _STEP = 2**64 - 1, 0x9E3779B97F4A7C15
_LANES = 16
_ONES = sum(1 << 128 * lane for lane in range(_LANES))
_WORDS = _WORD * _ONES
_STEPS = sum((_LANES - lane) * _STEP << 128 * lane for lane in range(_LANES))
_TOP_HALVES = struct.Struct("<" + "4xI8x" * _LANES).unpack


def derive_seed(seed: int, *labels: object) -> int:
    """A seed of its own for one game of a run, or for one participant in a game.

    It has 48 bits, so that JavaScript and spreadsheets read it exactly.
    """
    text = "/".join(map(str, (seed, *labels)))
    return int.from_bytes(sha256(text.encode()).digest()[:6])


def derive_seeds(before: str, numbers: Iterable[int], after: str = "") -> list[int]:
    """The same for many: each text is a number, with these on either side."""
    form, read = "%d".join(t.replace("%", "%%") for t in (before, after)).encode(), int.from_bytes
    return [read(sha256(form % number).digest()[:6]) for number in numbers]


def _mix(z: int, words: int = _WORD) -> int:
    """SplitMix64's scramble. Each word has 128 bits of room, so no product reaches the next."""
    z = ((z ^ z >> 30) & words) * 0xBF58476D1CE4E5B9 & words
    z = ((z ^ z >> 27) & words) * 0x94D049BB133111EB & words
    return z ^ z >> 31


class CountedDice:
    """SplitMix64, which needs only 64-bit integers. docs/simulation.md gives the formula."""

    def __init__(self, key: int) -> None:
        self._counter = key
        self._ready: list[int] = []

    def _refill(self) -> None:
        # Python pays for each operation, so sixteen draws are worked out in one long integer.
        words = _mix((self._counter * _ONES + _STEPS) & _WORDS, _WORDS)
        self._ready += _TOP_HALVES(words.to_bytes(16 * _LANES, "little"))
        self._counter = (self._counter + _LANES * _STEP) & _WORD

    def random(self) -> float:
        if not self._ready:
            self._refill()
        return self._ready.pop() * 2**-32

    def pick(self, run: Run, options: Sequence[str]) -> int:
        """What `uniform` would pick with `random`, in one call."""
        if not self._ready:
            self._refill()
        return self._ready.pop() * len(options) >> 32


def dice(game: Game, seed: int, *labels: str | int) -> random.Random | CountedDice:
    """The luck of one participant in a game. A game in Python has Python's own generator.

    Keep this, and not its `random`, where it may be copied.
    """
    if has_twister(game):
        return random.Random(derive_seed(seed, *labels))
    return CountedDice(key_of(seed) ^ label_of(labels))


@lru_cache(maxsize=1)
def key_of(seed: int) -> int:
    return _mix(seed & _WORD)


@lru_cache(maxsize=256)
def label_of(labels: tuple[str | int, ...]) -> int:
    return crc32("/".join(map(str, labels)).encode())


def has_twister(game: Game) -> bool:
    return game.rulebook is None or bool(game.plan.twister)


def stream(seed: int, *labels: object) -> Random:
    """Luck for a search, which no seeded game depends on."""
    return random.Random(derive_seed(seed, *labels)).random


def uniform(luck: Random) -> Player:
    """A player to whom every listed option is equally likely: chance, or the random bot."""
    if isinstance(owner := getattr(luck, "__self__", None), CountedDice):
        return owner.pick

    def pick(run: Run, options: Sequence[str]) -> int:
        return floor(luck() * len(options))

    return pick
