"""Replacing a log with the one that the edited rules give, and keeping the original."""

from itertools import count
from os.path import lexists
from pathlib import Path

from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.files import read_bytes, write_file
from rulechart.replays.diff.rules import is_same_chart
from rulechart.replays.regress.judge import Trial
from rulechart.replays.regress.verdict import Verdict


def why_left(verdict: Verdict) -> str:
    """Why a changed game cannot be accepted; empty if it can."""
    if verdict.notation:
        return "notation is never rewritten"
    if verdict.verdict == "illegal":
        return "it is illegal under these rules"
    if not verdict.whole and verdict.played_on is None:
        return "it stops before its end; --play-on lets bots finish it"
    return ""


def expected_log(trial: Trial) -> bytes | None:
    """The log to expect from now on, if there is to be a new one.

    An identical game gets one only so that its header holds the edited rules.
    """
    old, new = trial.old, trial.new
    if old is None or new is None or why_left(trial.verdict):
        return None
    if trial.verdict.verdict == "identical" and is_same_chart(old.chart, new.chart):
        return None
    return new.log.encode()


def rewrite(file: str, log: bytes) -> str:
    """Replace a log, and say where its original is. The original is safe before the log moves."""
    path = Path(file)
    names = (f"{file}.orig{number if number > 1 else ''}" for number in count(1))
    original = next(name for name in names if not lexists(name))
    write_file(Path(original), read_bytes(path, limits.LOG_BYTES), overwrite=False, like=path)
    try:
        write_file(path, log)
    except InputError:
        Path(original).unlink()
        raise
    return original
