"""Running batches on a Dask cluster."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any, TypeVar

from rulechart.events.errors import InputError, quoted

Batch = TypeVar("Batch")
Result = TypeVar("Result")

SECONDS_TO_CONNECT = 10.0
SECONDS_WITHOUT_WORKERS = 60.0
SECONDS_BETWEEN_LOOKS = 1.0


def run_on_cluster(
    function: Callable[[Batch], Result], waiting: Iterator[Batch], address: str, ahead: int
) -> Iterator[Result]:
    """Dask itself runs a lost worker's batches again. Workers may come and go."""
    with _connect(address) as client:
        cluster = _Cluster(client, address)
        futures: deque[Any] = deque()
        while True:
            room = max(0, ahead * max(1, cluster.threads()) - len(futures))
            futures.extend(cluster.submit(function, batch) for batch in islice(waiting, room))
            if not futures:
                return
            if cluster.has_finished(futures[0]):
                result, error = cluster.ask(futures.popleft().result)
                if error is not None:
                    raise error
                yield result


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "rulechart[dask]"') from None
    no_address = InputError(f"{quoted(address)} is not a scheduler's address, like tcp://HOST:8786")
    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise no_address
    connect: Any = Client
    try:
        return connect(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (ValueError, TypeError):
        raise no_address from None
    except (OSError, RuntimeError):
        raise InputError(
            f"no Dask scheduler answers at {quoted(address)}; is `dask scheduler` running there?"
        ) from None


def _attempt(function: Callable[[Batch], Result], batch: Batch) -> tuple[Any, Exception | None]:
    """The function's own errors travel as results, apart from the cluster's."""
    try:
        return function(batch), None
    except Exception as error:
        return None, error


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self.client = client
        self.name = f"the cluster at {quoted(address)}"
        self.staffed_at = time.monotonic()
        self.looked_at = -SECONDS_BETWEEN_LOOKS
        self.count = 0

    def threads(self) -> int:
        now = time.monotonic()
        if now - self.looked_at >= SECONDS_BETWEEN_LOOKS:
            self.looked_at, self.count = now, sum(self.ask(self.client.nthreads).values())
            if self.count:
                self.staffed_at = now
            elif now - self.staffed_at > SECONDS_WITHOUT_WORKERS:
                raise InputError(f"{self.name} has no workers; start some with `dask worker`")
        return self.count

    def submit(self, function: Callable[[Batch], Result], batch: Batch) -> Any:
        # In a closure, Dask neither searches the batch for tasks nor needs to hash it.
        return self.ask(lambda: self.client.submit(lambda: _attempt(function, batch), pure=False))

    def has_finished(self, future: Any) -> bool:
        try:
            future.exception(timeout=SECONDS_BETWEEN_LOOKS)
        except TimeoutError:
            return False
        except CancelledError:
            raise InputError(f"{self.name} has gone away") from None
        return True

    def ask(self, call: Callable[[], Any]) -> Any:
        from distributed import KilledWorker

        try:
            return call()
        except KilledWorker:
            raise InputError(f"workers of {self.name} keep dying; see their logs") from None
        except Exception as error:
            if self.client.status != "running" or isinstance(error, OSError | CancelledError):
                raise InputError(f"{self.name} has gone away") from None
            raise InputError(
                f"{self.name} cannot run this ({str(error).partition(chr(10))[0]}); its scheduler "
                "and workers need the same versions of Python and rulechart as this machine"
            ) from None
