"""Spreading batches of work over processes, on this machine or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from rulechart.events.errors import InputError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

AHEAD = 4
"""Batches in flight for each worker: none idles behind a slow batch, and memory stays flat."""
LIVES = 3
"""How often in a row the pool may lose a worker before the batch itself is blamed."""


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_batches(
    function: Callable[[Batch], Result],
    batches: Iterable[Batch],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """`function` of each batch, in order. Closing the iterator, or Ctrl-C, stops the workers.

    The function must be importable and the batches picklable. A batch whose worker dies is run
    again, so running one twice must do no harm.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    waiting = iter(batches)
    if scheduler is not None:
        from rulechart.workers.cluster import run_on_cluster

        yield from run_on_cluster(function, waiting, scheduler, AHEAD)
        return
    first = list(islice(waiting, jobs or cores()))
    if len(first) > 1:
        yield from _run_in_pool(function, chain(first, waiting), len(first))
    else:
        yield from map(function, chain(first, waiting))


def _run_in_pool(
    function: Callable[[Batch], Result], waiting: Iterator[Batch], jobs: int
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, Future

    from rulechart.workers.pool import pool

    owed: deque[Batch] = deque()
    deaths = 0
    while deaths < LIVES:
        futures: deque[Future[Result]] = deque()
        with pool(function, jobs) as submit:
            try:
                while True:
                    owed.extend(islice(waiting, AHEAD * jobs - len(owed)))
                    if not owed:
                        return
                    while len(futures) < len(owed):
                        futures.append(submit(owed[len(futures)]))
                    result = futures.popleft().result()
                    owed.popleft()
                    deaths = 0
                    yield result
            except BrokenExecutor:
                deaths += 1
    raise InputError(
        f"worker processes died {LIVES} times in a row; they may be out of memory, so try --jobs 1"
    )
