"""Mistakes in a rulebook. Each has a place, and all of a file's are told in one run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem


class Placed(Protocol):
    @property
    def file(self) -> str: ...
    @property
    def line(self) -> int: ...
    @property
    def column(self) -> int: ...


class Mistake(Exception):
    """With no message, it only follows from a mistake that has been told already."""

    def __init__(self, place: Placed, message: str = "") -> None:
        self.problem = Problem(message, place.file, place.line, place.column)


class Mistakes:
    def __init__(self) -> None:
        self._found: dict[Problem, None] = {}

    def __len__(self) -> int:
        return len(self._found)

    def note(self, mistake: Mistake) -> None:
        if mistake.problem.message:
            self._found[mistake.problem] = None
        if len(self._found) >= limits.PROBLEMS:
            self.refuse()

    @contextmanager
    def noted(self) -> Iterator[None]:
        """Carry on after a mistake inside."""
        try:
            yield
        except Mistake as mistake:
            self.note(mistake)

    def refuse(self) -> None:
        if self._found:
            raise InputError.of(sorted(self._found, key=lambda p: (p.file, p.line, p.column)))
