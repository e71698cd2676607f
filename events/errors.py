"""Errors that say where, why and what next."""

import re
from collections.abc import Iterable
from typing import Any, Self

from msgspec import Struct

# Control characters, and the invisible ones that reorder or break a line.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


class Problem(Struct, frozen=True):
    """One fault in an input, and its place."""

    message: str
    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        place += f":{self.column}" if self.column else ""
        return f"{place}: {self.message}" if place else self.message


class InputError(Exception):
    """The input cannot be used. It carries every problem found, not only the first."""

    def __init__(self, message: str, file: object = "", line: int = 0) -> None:
        super().__init__(message)
        self.problems: tuple[Problem, ...] = (Problem(message, str(file), line),)

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> Self:
        error = cls("")
        error.problems = tuple(problems)
        return error

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).of, (self.problems,)


def printable(text: str) -> str:
    """The text with anything that could steer a terminal replaced by a visible escape."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def quoted(text: object, most: int = 60) -> str:
    """A user's value, in quotes and cut to a length that suits a message."""
    shown = str(text)
    return f'"{shown}"' if len(shown) <= most else f'"{shown[:most]}..."'


def suggest(word: str, known: Iterable[str]) -> str:
    """The tail of a message: the nearest known word, or all of them if they are few."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known}
    close = get_close_matches(word.lower()[:100], by_lower, n=1, cutoff=0.6)
    if close:
        return f'; did you mean "{by_lower[close[0]]}"?'
    return f"; choose from {', '.join(by_lower.values())}" if 0 < len(by_lower) <= 12 else ""
