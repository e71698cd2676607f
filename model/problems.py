"""Reporting all the faults in an input at once."""

from collections.abc import Sequence

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem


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
