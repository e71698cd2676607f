"""A local process pool that starts quietly and leaves nothing behind."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Self, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")


class Pool:
    """Its workers live only as long as this process holds their lifeline, a pipe."""

    def __init__(self, jobs: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._their_end, self._lifeline = context.Pipe(duplex=False)
        most = 61 if sys.platform == "win32" else jobs
        self._executor = ProcessPoolExecutor(
            min(jobs, most), context, initializer=_begin, initargs=(self._their_end,)
        )

    def submit(self, function: Callable[[Batch], Result], batch: Batch) -> Future[Result]:
        # A worker may be started here.
        with _ctrl_c_held(), _script_hidden(unless=function.__module__ == "__main__"):
            return self._executor.submit(function, batch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with _ctrl_c_held():
            self._lifeline.close()
            self._executor.shutdown()
            self._their_end.close()


def _begin(lifeline: Connection) -> None:
    def leave_when_cut() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_when_cut, daemon=True).start()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A terminal sends Ctrl-C to the workers too. One started in here never hears it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _script_hidden(*, unless: bool) -> Iterator[None]:
    """A new worker runs the user's script again if it can find it, and few scripts expect that."""
    script = sys.modules["__main__"]
    if not unless:
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
