"""A local process pool that starts quietly and leaves nothing behind.

Each worker has a pipe of its own, which ends when the worker does. ProcessPoolExecutor's workers
share one, so it waits for ever for the rest of a result whose sender has died.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from types import ModuleType
from typing import Any, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")


@contextmanager
def pool(
    function: Callable[[Batch], Result], jobs: int
) -> Iterator[Callable[[Batch], Future[Result]]]:
    """Yields a function that submits a batch. A dead worker's future raises BrokenExecutor."""
    idle: SimpleQueue[Any] = SimpleQueue()
    threads, workers, pipes = ThreadPoolExecutor(jobs), ExitStack(), ExitStack()

    def ask(batch: Batch) -> Result:
        task, pipe = pickle.dumps((function, batch)), idle.get()
        try:
            pipe.send_bytes(task)
            answer = pipe.recv_bytes()
        except (EOFError, OSError):
            raise BrokenExecutor from None
        finally:
            idle.put(pipe)
        result: Result
        result, error = pickle.loads(answer)
        if error is not None:
            raise error
        return result

    def submit(batch: Batch) -> Future[Result]:
        with _ctrl_c_held():  # A thread may be started here.
            return threads.submit(ask, batch)

    try:
        with _script_hidden(unless=function.__module__ == "__main__"):
            for _ in range(jobs):
                idle.put(_start_worker(workers, pipes))
        yield submit
    finally:
        with _ctrl_c_held(), pipes:
            workers.close()
            threads.shutdown(cancel_futures=True)


def _start_worker(workers: ExitStack, pipes: ExitStack) -> Any:
    context = multiprocessing.get_context("spawn")
    if sys.platform != "win32":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # Starting it later would let Ctrl-C through again.
    ours, theirs = context.Pipe()
    pipes.enter_context(ours)
    with _ctrl_c_held(), theirs:
        worker = context.Process(target=_serve, args=(theirs,), daemon=True)
        worker.start()
        workers.callback(worker.join)
        workers.callback(worker.kill)
        workers.callback(worker.join, 1)
        workers.callback(worker.terminate)
    return ours


class _Stopped(BaseException):
    """It unwinds a worker, so that no file is left half-written."""


def _serve(pipe: Any) -> None:
    def leave_with_the_parent() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            parent.join()
        os._exit(0)

    def stop(number: int, frame: object) -> None:
        raise _Stopped

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_the_parent, daemon=True).start()
    with suppress(EOFError, OSError, _Stopped):
        signal.signal(signal.SIGTERM, stop)
        while True:
            answer = _answer(pipe.recv_bytes())
            pipe.send_bytes(answer)
    os._exit(0)


def _answer(task: bytes) -> bytes:
    try:
        function, batch = pickle.loads(task)
        return pickle.dumps((function(batch), None))
    except _Stopped:
        raise
    except BaseException as error:
        error.add_note(f"In a worker: {traceback.format_exc()}")
        try:
            pickle.loads(answer := pickle.dumps((None, error)))
        except Exception:
            return pickle.dumps((None, RuntimeError(f"{type(error).__name__}: {error}")))
        return answer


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
