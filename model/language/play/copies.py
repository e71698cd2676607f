"""In play, each copy of a card has an id. That is its name, unless something else has that."""

from collections.abc import Sequence

_MARK = "  #"
"""No name has two spaces together."""


def copy_of(name: str, number: int) -> str:
    return f"{name}{_MARK}{number}" if number else name


def name_of(card: str) -> str:
    return card.partition(_MARK)[0]


def number_of(card: str) -> int:
    return int(card.partition(_MARK)[2] or 0)


def together(names: Sequence[str], numbers: Sequence[int]) -> Sequence[str]:
    if numbers and len(names) != len(numbers):
        raise ValueError("the cards and their copies do not match")
    return [*map(copy_of, names, numbers)] if numbers else names
