"""A Dask cluster as a pool of threads. Its scheduler runs a lost worker's tasks again."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from distributed.client import Client, ClosedClientError
from distributed.comm.core import CommClosedError
from distributed.scheduler import KilledWorker

from skill.errors import InputError

_CONNECT_SECONDS = 15
_WORKER_SECONDS = 300  # long enough for a cluster that scales up on demand
_RECOUNT_SECONDS = 5


class _Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads, self._counted = 0, -float("inf")

    def submit(self, work: Callable[..., Any], /, *arguments: Any) -> Any:
        # Bound together, as Dask would otherwise search each job for tasks of its own.
        return self._client.submit(partial(work, *arguments), pure=False, retries=1)

    def result(self, future: Any) -> Any:
        while True:
            try:
                return future.result(_RECOUNT_SECONDS)
            except TimeoutError:
                self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)

    def threads(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return max(1, self._threads)


@contextmanager
def cluster_pool(scheduler: str) -> Iterator[_Cluster]:
    """Connect to a scheduler."""
    try:
        client: Any = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        try:
            yield _Cluster(client)
        except (
            CancelledError,
            KilledWorker,
            CommClosedError,
            ClosedClientError,
            TimeoutError,
        ) as error:
            raise InputError(
                f"the cluster at {scheduler} failed; run the command again to resume ({error})"
            ) from error
