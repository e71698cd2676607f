"""Names as numbers: the hash that stands for a move's name, and the label of each die."""

from functools import lru_cache

from rulechart.model.chart.prompt import CHANCE
from rulechart.model.runners.native.layout import Word
from rulechart.model.runners.native.wat import wrapped

_BASE = 0x9E3779B97F4A7C13


@lru_cache(maxsize=4096)
def hash_of(text: str) -> tuple[Word, Word]:
    """A polynomial, so that the hash of a name can be put together from those of its pieces."""
    value = 0
    for letter in text:
        value = (value * _BASE + ord(letter)) % 2**64
    return Word(wrapped(value)), Word(wrapped(value >> 32))


def piece(text: str) -> tuple[Word, ...]:
    power = pow(_BASE, len(text), 2**64)
    return *hash_of(text), Word(wrapped(power)), Word(wrapped(power >> 32))


def dice_labels(seats: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Whose each die of a real game is. The last deals a seat's secrets afresh."""
    return [(CHANCE,), *(("seat", seat) for seat in seats), ("sample",)]
