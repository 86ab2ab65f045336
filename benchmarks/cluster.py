"""Times a build on one Dask worker and on two, then kills one of two in mid-build.

Usage: python -m benchmarks.cluster QA.jsonl
QA is in the native format; its first 4,000 questions are used. Each worker has one thread.
"""

import json
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

import skill
from tests.engines import Cluster
from training.data import read_rows

_QUESTIONS = 4000


def _build(file: Path, name: str, workers: int, kill_after: float | None = None) -> float:
    with Cluster(file.parent, workers) as cluster:
        if kill_after:
            threading.Timer(kill_after, cluster.kill_a_worker).start()
        started = time.perf_counter()
        skill.build([file], file.with_name(name), scheduler=cluster.address)
        seconds = time.perf_counter() - started
        largest = max(child.memory_info().rss for child in psutil.Process().children())
    print(json.dumps({"run": name, "seconds": round(seconds, 1), "worker_mb": largest >> 20}))
    return seconds


def main(path: Path) -> None:
    """Print each run, the speed-up, and whether all three stores are the same."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "rows.jsonl")
        file.write_text("".join(json.dumps(row) + "\n" for row in read_rows(path)[:_QUESTIONS]))
        one, two = _build(file, "one", 1), _build(file, "two", 2)
        _build(file, "killed", 2, kill_after=two / 2)
        manifests = {Path(scratch, n, "store.json").read_text() for n in ("one", "two", "killed")}
    print(json.dumps({"speed_up": round(one / two, 2), "same_checksums": len(manifests) == 1}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
