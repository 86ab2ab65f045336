"""Holds 16 shoppers for 4,000 requests on the local server, each in a session of their own.

Usage: python -m benchmarks.load STORE
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import psutil
import requests

import skill
from skill.titles.spoken import spoken_title
from skill.voice.alexa.conversation import Conversation

_CLIENTS, _REQUESTS = 16, 4000
_SCRIPT = ("the first one", "does it come with a warranty", "why", "how much is it", "go back")


@contextmanager
def running_server(store: Path) -> Iterator[tuple[str, psutil.Process]]:
    """Run `shelftalk serve` on a free loopback port."""
    command = [
        Path(sys.executable).with_name("shelftalk"),
        "serve",
        "--store",
        store,
        "--port",
        "0",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stderr.readline().split()[-1].rstrip("/"), psutil.Process(server.pid)
        finally:
            server.terminate()


def main(store: Path) -> None:
    """Compare every reply with the one that the same shopper gets alone."""
    shop = skill.Shop(store)
    offered = (item for item in shop.storage.get().products.all() if item.product.offered)
    names = [*map(spoken_title, islice(offered, _CLIENTS))]
    scripts = [(f"find {name}", *_SCRIPT) for name in names]
    expected = [
        [*map(Conversation(shop.skill.handle, attributes={}).say, script)] for script in scripts
    ]
    memory = []
    with running_server(store) as (address, server):

        def shopper(number: int) -> int:
            with requests.Session() as session:
                faults = 0
                for count, turn in enumerate(
                    islice(cycle(expected[number]), _REQUESTS // _CLIENTS), 1
                ):
                    faults += (
                        session.post(f"{address}/invoke", json=turn.request, timeout=30).json()
                        != turn.response
                    )
                    if number == 0 and count % 50 == 0:
                        memory.append(server.memory_info().rss >> 20)
                return faults

        started = time.perf_counter()
        with ThreadPoolExecutor(_CLIENTS) as pool:
            faults = sum(pool.map(shopper, range(_CLIENTS)))
        rate = round(_REQUESTS / (time.perf_counter() - started))
    print(json.dumps({"wrong_replies": faults, "requests_a_second": rate, "memory_mb": memory}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
