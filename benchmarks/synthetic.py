"""Builds a synthetic store of any size from a real one, and reports the time and memory.

Usage: python -m benchmarks.synthetic REAL_STORE QUESTIONS NEW_STORE
Copies of the real products get other questions of their category, from files, as any build does.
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
from skill.inference.encoder import DIMENSIONS, Encoding
from skill.store.entries import ReadAnswer

_NOISE = 0.33 / DIMENSIONS**0.5


def _rows(real: Any, questions: int) -> Iterator[dict[str, object]]:
    """Copy every category's products in turn, until it has its share of the questions."""
    pick, indexes = random.Random(0), [real.category(name).index for name in real.category_names]
    total = sum(len(index.leans) for index in indexes)
    for number, (name, index) in enumerate(zip(real.category_names, indexes, strict=True)):
        listings = [item for item in real.products.all() if item.product.category.lower() == name]
        wanted, made = -(-questions * len(index.leans) // total), itertools.count()
        for copy, listing in enumerate(itertools.cycle(listings)):
            key = f"{listing.product.id}-{copy // len(listings)}"
            yield {"id": key, "title": listing.product.title, "category": name}
            for row in pick.sample(range(len(index.leans)), min(wanted, listing.asked)):
                asked = real.category(name).question(row).record
                text = f"{asked.text} #{number}_{row}_{next(made)}"
                yield {"product": key, "question": text, "answers": asked.answers}
            if (wanted := wanted - listing.asked) <= 0:
                break


def main(source: str, questions: str, target: str) -> None:
    """Print one JSON line."""
    real: Any = skill.Shop(source).home.get()

    def replay(text: str, _: Sequence[str]) -> tuple[Encoding, Sequence[ReadAnswer]]:
        number, row, _made = map(int, text.rpartition("#")[2].split("_"))
        category = real.category(real.category_names[number])
        read, noise = category.question(row), np.random.default_rng(zlib.crc32(text.encode()))
        vector = category.index.questions[row] + noise.normal(0, _NOISE, DIMENSIONS)
        topics = np.array([0, read.sensitive, 0, 0], np.float32)
        return Encoding(vector / np.linalg.norm(vector), read.yes_no, topics), read.answers

    with tempfile.TemporaryDirectory() as scratch:
        with (path := Path(scratch, "synthetic.jsonl")).open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in _rows(real, int(questions)))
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
