"""A mistake in a game's own code, told as its author needs it."""

from typing import Self

from rulechart.events.errors import InputError

MISTAKES = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    NameError,
    RuntimeError,
    StopIteration,
    TypeError,
    ValueError,
)
"""What faulty code raises. Anything else, such as a player's own signal, passes through a run."""


class RuleCrash(InputError):
    """A guard, a move list or an event raised an exception."""

    culprit = ""
    """The function, the state or the transition that is at fault."""

    @classmethod
    def at(cls, state: str, error: BaseException) -> Self:
        file, line, function = "", 0, ""
        trace = error.__traceback__
        while trace is not None:
            code = trace.tb_frame.f_code
            file, line, function = code.co_filename, trace.tb_lineno, code.co_name
            trace = trace.tb_next
        what = f"{type(error).__name__}: {error}"
        where = f" in the state {state}" if state else ""
        crash = cls(f"{function} failed{where}: {what}", file, line)
        crash.culprit = function
        return crash
