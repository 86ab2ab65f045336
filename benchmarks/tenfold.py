"""Makes a synthetic store ten times the size of a real one.

Usage: python -m benchmarks.tenfold STORE NEW_STORE
Each copy of a product gets other questions of its category, so the copies are separate voters.
The models' outputs are reused, so this measures all of a build but them.
"""

import random
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import skill
from skill.catalog.records import Catalog
from skill.indexing.build import write_parts
from skill.indexing.workers import Workers
from skill.store.corrections import Corrections
from skill.store.writing import commit, writing


def main(source: Path, target: Path, copies: int = 10) -> None:
    """Write the larger store."""
    store, pick = skill.Shop(source).store.get(), random.Random(0)
    real, larger, by_category = store.records(), Catalog(), defaultdict(list)
    for question in real.questions.values():
        by_category[real.products[question.product].category].append(question)
    for copy in range(copies):
        larger.products |= {
            f"{key}-{copy}": replace(p, id=f"{key}-{copy}") for key, p in real.products.items()
        }
        for questions in by_category.values():
            for place, other in zip(questions, pick.sample(questions, len(questions)), strict=True):
                moved = replace(other, product=f"{place.product}-{copy}")
                larger.questions[moved.key] = moved
    started = time.perf_counter()
    with writing(target):
        parts = write_parts(target, larger, Corrections(target), store, Workers(progress=True))
        commit(target, *parts, store.manifest.settings, None)
    print(f"{len(larger.questions):,} questions in {time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
