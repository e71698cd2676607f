"""Reporting all the faults in an input at once, and the doubts that do not stop it loading."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem, printable

_SAID: dict[Any, Any] = {}


class InputWarning(UserWarning):
    """The input was used, but perhaps not as its author meant."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return printable(str(self.problem))


def caution(*doubts: Problem) -> None:
    """Warn of each doubt once. Its place is in the user's file, so no Python line is shown."""
    for doubt in doubts:
        warnings.warn_explicit(InputWarning(doubt), InputWarning, "<rulechart>", 0, __name__, _SAID)


@contextmanager
def cautions_to(say: Callable[[str], None]) -> Iterator[None]:
    """Give each doubt to `say` once, as a plain line, whatever filters Python was started with."""
    usual, said = warnings.showwarning, set()

    def show(message: Warning | str, *more: Any, **named: Any) -> None:
        if not isinstance(message, InputWarning):
            usual(message, *more, **named)
        elif message.problem not in said:
            said.add(message.problem)
            say(f"warning: {message}")

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show
        yield


def refuse_if_any(problems: Sequence[Problem]) -> None:
    """Raise the problems file by file, in line order, and no more than anyone would read."""
    if not problems:
        return
    files = list(dict.fromkeys(problem.file for problem in problems))
    shown = sorted(
        dict.fromkeys(problems[: limits.PROBLEMS]),
        key=lambda problem: (files.index(problem.file), not problem.line, problem.line),
    )
    if len(problems) > limits.PROBLEMS:
        cause = f"reading stops at the limit of {limits.PROBLEMS} problems; mend these first"
        shown.append(Problem(cause, shown[-1].file))
    raise InputError.of(shown)
