"""Compares both engines on 100,000 synthetic products with three questions each, and on a tenth.

Usage: python -m benchmarks.scale REAL_STORE QUESTIONS.jsonl
QUESTIONS has a `product` of the real store and a `question` that the store lacks. It starts a
PostgreSQL server with default settings from POSTGRES_BIN, which `.ci/tools` installs.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

import skill
from benchmarks.finding import searches_of
from benchmarks.timing import alexa_request, milliseconds, spread
from skill.inference.encoder import encode
from tests.engines import Postgres
from training.data import Row, read_rows

_SIZES = (10_000, 100_000)
_ASKED, _NEAREST = 100, 100


def _nearest(shop: skill.Shop, row: Row) -> np.ndarray:
    store, vector = shop.storage.get(), encode(row["question"]).vector
    listing = store.listing(row["product"])
    index = store.category(listing.product.category).index
    return index.neighbours(listing.row, vector, _NEAREST).vectors @ vector


def _recall(shop: skill.Shop, exact: skill.Shop, rows: list[Row]) -> float:
    found = [(_nearest(shop, row) >= _nearest(exact, row).min() - 1e-4).sum() for row in rows]
    return round(float(np.mean(found)) / _NEAREST, 4)


def _one_change(place: str, product: str, scratch: Path) -> dict[str, float]:
    row = {"product": product, "question": "Does it glow in the dark?", "answer": "No."}
    (file := scratch / "one.jsonl").write_text(json.dumps(row))
    changes: dict[str, Callable[[object], object]] = {
        "add_ms": lambda _: skill.build([file], place),
        "remove_ms": lambda _: skill.remove(place, product, row["question"]),
    }
    return {name: round(milliseconds(change, None)) for name, change in changes.items()}


def main(real: str, questions: str, sizes: tuple[int, ...] = _SIZES) -> None:
    """Print a JSON line for each build, then for each store's answers."""
    rows = [row | {"product": f"{row['product']}-0"} for row in read_rows(Path(questions))]
    with tempfile.TemporaryDirectory() as scratch, Postgres(settings="") as server:
        places = {}
        for size in sizes:
            places["embedded", size] = f"{scratch}/{size}"
            places["postgres", size] = server.address(server.new_database())
        for (engine, size), place in places.items():
            print(engine, end=" ", flush=True)
            counts = (str(size), str(3 * size))
            command = [sys.executable, "-m", "benchmarks.synthetic", real, *counts, place]
            subprocess.run(command, check=True)
        shops = {key: skill.Shop(place) for key, place in places.items()}
        smallest = shops["embedded", sizes[0]].storage.get().products
        rows = random.Random(0).sample([r for r in rows if smallest.get(r["product"])], 2 * _ASKED)
        requests = [json.loads(alexa_request(row["product"], row["question"])) for row in rows]
        # The stores take turns, so that the machine's load falls on all alike. Half warm them up.
        times = [[milliseconds(s.skill.handle, r) for s in shops.values()] for r in requests]
        searches = [row["words"] for row in searches_of(skill.Shop(real))]
        for ((engine, size), shop), own in zip(shops.items(), np.transpose(times), strict=True):
            figures = {
                "ask_ms": spread(own[_ASKED:].tolist()),
                "search_ms": spread(milliseconds(shop.search, words) for words in searches),
                "recall": _recall(shop, shops["embedded", size], rows[:_ASKED]),
            }
            if engine == "postgres":
                figures |= _one_change(places[engine, size], rows[0]["product"], Path(scratch))
            print(engine, size, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
