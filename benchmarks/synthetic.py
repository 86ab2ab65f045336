"""Builds a synthetic store of any size from a real one, and reports the time and memory.

Usage: python -m benchmarks.synthetic REAL_STORE PRODUCTS QUESTIONS NEW_STORE
Copies of the real products that have titles get other questions of their category, from files.
Only reading the questions is replayed: each gets its original's vector, moved to a cosine of
about 0.95 as a rewording would move it. `benchmarks.cluster` times the reading.
"""

import itertools
import json
import random
import resource
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

import skill
from skill.domain import ReadAnswer, category_key
from skill.inference.encoder import DIMENSIONS, Encoding

_NOISE = 0.33 / DIMENSIONS**0.5


def _rows(real: Any, products: int, questions: int) -> Iterator[dict[str, object]]:
    """Copy the products in turn, and deal the questions out evenly."""
    pick, made = random.Random(0), itertools.count()
    offered = [item.product for item in real.products.all() if item.product.offered]
    for copy, product in enumerate(itertools.islice(itertools.cycle(offered), products)):
        key, name = f"{product.id}-{copy // len(offered)}", category_key(product.category)
        yield {"id": key, "title": product.title, "price": product.price, "category": name}
        category, number = real.category(name), real.category_names.index(name)
        for row in pick.sample(range(len(category.index.yes_shares)), questions // products):
            asked = category.question(row).record
            text = f"{asked.text} #{number}_{row}_{next(made)}"
            yield {"product": key, "question": text, "answers": asked.texts}


def main(source: str, products: str, questions: str, target: str) -> None:
    """Print one JSON line."""
    real: Any = skill.Shop(source).storage.get()

    def replay(text: str, _: Sequence[str]) -> tuple[Encoding, Sequence[ReadAnswer]]:
        number, row, _made = map(int, text.rpartition("#")[2].split("_"))
        category = real.category(real.category_names[number])
        read, noise = category.question(row), np.random.default_rng(zlib.crc32(text.encode()))
        vector = category.index.questions[row] + noise.normal(0, _NOISE, DIMENSIONS)
        topics = np.array([0, read.sensitive, 0, 0], np.float32)
        return Encoding(vector / np.linalg.norm(vector), read.yes_no, topics), read.answers

    with tempfile.TemporaryDirectory() as scratch:
        with (path := Path(scratch, "synthetic.jsonl")).open("w") as file:
            file.writelines(
                json.dumps(row) + "\n" for row in _rows(real, int(products), int(questions))
            )
        started = time.perf_counter()
        with patch("skill.indexing.jobs.read_question", replay):
            summary = skill.build([path], target)
    seconds, peak = (
        time.perf_counter() - started,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    )
    print(
        json.dumps(
            {"questions": summary.questions, "seconds": round(seconds), "peak_mb": peak >> 10}
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
