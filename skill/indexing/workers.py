"""Runs jobs on every core or on a Dask cluster, and remembers their results until all are done."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar

from platformdirs import user_cache_path
from tqdm import tqdm

from skill.batching import batched
from skill.disk_dict import DiskDict
from skill.errors import InputError, MissingExtraError
from skill.store.digests import current_models, digest

T = TypeVar("T")
_CHUNK = 32  # jobs: about half a second, which dwarfs a cluster's cost for each task


class Pool(Protocol):
    """Threads, here or on a cluster."""

    def submit(self, work: Callable[..., T], /, *arguments: Any) -> Future[T]:
        """Start some work."""

    def result(self, future: Future[T]) -> T:
        """Wait for some work."""

    def threads(self) -> int:
        """Count the threads there are now."""


class _LocalPool(ThreadPoolExecutor):
    """Threads suffice, as ONNX Runtime lets go of the interpreter."""

    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._cores = cores or 1
        super().__init__(self._cores)

    def result(self, future: Future[T]) -> T:
        return future.result()

    def threads(self) -> int:
        return self._cores


@contextmanager
def open_pool(scheduler: str | None = None) -> Iterator[Pool]:
    """Use the Dask scheduler at an address, or else this machine's cores."""
    with ExitStack() as stack:
        if scheduler is None:
            yield stack.enter_context(_LocalPool())
            return
        try:
            from skill.indexing.cluster import cluster_pool
        except ImportError as error:
            raise MissingExtraError("dask") from error
        yield stack.enter_context(cluster_pool(scheduler))


def _do(jobs: list[Callable[[], T]], models: dict[str, str]) -> list[T]:
    if models != current_models():
        raise InputError("a worker has other models; install this release of Shelftalk on each")
    return [job() for job in jobs]


def in_parallel(pool: Pool, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Give the jobs' results in order, with only a few chunks for each thread under way."""
    under_way: deque[Future[list[T]]] = deque()
    for chunk in batched(jobs, _CHUNK):
        under_way.append(pool.submit(_do, chunk, current_models()))
        while under_way and (under_way[0].done() or len(under_way) > 4 * pool.threads()):
            yield from pool.result(under_way.popleft())
    while under_way:
        yield from pool.result(under_way.popleft())


def _key(job: object) -> str:
    return digest(type(job).__name__, job)


class Workers:
    """Does each job once. A job is a dataclass that can be called."""

    def __init__(self, pool: Pool, results: DiskDict[str, Any], *, progress: bool) -> None:
        self._pool, self._results, self._progress = pool, results, progress

    def complete(self, jobs: Iterable[Callable[[], Any]]) -> None:
        """Do the jobs that have no result yet."""
        missing: DiskDict[str, Callable[[], Any]] = DiskDict()
        missing.update((key, job) for job in jobs if (key := _key(job)) not in self._results)
        results = in_parallel(self._pool, missing.values())
        shown = tqdm(results, "reading", len(missing), disable=not self._progress, delay=1)
        for number, (key, result) in enumerate(zip(missing, shown, strict=True), 1):
            self._results[key] = result
            if number % _CHUNK == 0:
                self._results.save()
        self._results.save()

    def result(self, job: Callable[[], T]) -> T:
        """Give the result of a job that `complete` has had."""
        result: T = self._results[_key(job)]
        return result


def _results_path(task: str) -> Path:
    return user_cache_path("shelftalk") / "unfinished" / f"{digest(task, current_models())}.sqlite"


def finish(task: str) -> None:
    """Forget a task's results, once what was made of them is safe."""
    with suppress(OSError):
        _results_path(task).unlink()


@contextmanager
def resumable(task: str, pool: Pool, *, progress: bool) -> Iterator[Workers]:
    """Give workers that pick up where the named task left off, until `finish` is called."""
    path = _results_path(task)
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True)
    can_resume = os.access(path.parent, os.W_OK)  # a container's storage is often read-only
    results: DiskDict[str, Any] = DiskDict(str(path) if can_resume else "")
    try:
        yield Workers(pool, results, progress=progress)
    finally:
        results.close()
