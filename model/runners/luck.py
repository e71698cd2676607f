"""Seeded randomness that gives the same games in every version of Python."""

import random
from collections.abc import Sequence
from hashlib import sha256
from math import floor

from rulechart.model.chart.table import Random
from rulechart.model.runners.run import Player, Run


def derive_seed(seed: int, *labels: object) -> int:
    """A seed of its own for one game of a run, or for one participant in a game.

    It has 48 bits, so that JavaScript and spreadsheets read it exactly.
    """
    text = "/".join(map(str, (seed, *labels)))
    return int.from_bytes(sha256(text.encode()).digest()[:6])


def dice(seed: int, *labels: object) -> random.Random:
    """Keep this, and not its stream, where it may be copied: copies of a stream share its dice."""
    return random.Random(derive_seed(seed, *labels))


def stream(seed: int, *labels: object) -> Random:
    return dice(seed, *labels).random


def uniform(luck: Random) -> Player:
    """A player to whom every listed option is equally likely: chance, or the random bot."""

    def pick(run: Run, options: Sequence[str]) -> int:
        return floor(luck() * len(options))

    return pick
