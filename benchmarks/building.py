"""Times a fresh build, a rebuild after a 1% change, a product with 1,000 Q&A, and a shop's build.

Usage: python -m benchmarks.building QA.jsonl EXPORT...
QA is in the native format; its first 3,000 questions are used. The exports are built as one shop.
"""

import json
import sys
import tempfile
from pathlib import Path

import skill
from benchmarks.timing import alexa_request, milliseconds, spread
from training.data import read_rows

_QUESTIONS, _CROWDED = 3000, 1000


def main(path: Path, *exports: Path) -> None:
    """Build in a scratch folder, on every core."""
    rows = read_rows(path)
    first, change = rows[:_QUESTIONS], rows[_QUESTIONS : _QUESTIONS + _QUESTIONS // 100]
    first[:_CROWDED] = [row | {"product": "crowded"} for row in first[:_CROWDED]]
    with tempfile.TemporaryDirectory() as scratch:
        file, store = Path(scratch, "rows.jsonl"), Path(scratch, "store")

        def build(batch: list[dict[str, object]]) -> None:
            file.write_text("".join(json.dumps(row) + "\n" for row in batch), "utf-8")
            skill.build([file], store)

        fresh, again = (milliseconds(build, batch) for batch in (first, change))
        handle = skill.Shop(store).skill.handle
        requests = [json.loads(alexa_request("crowded", row["question"])) for row in rows[-100:]]
        crowded = spread(milliseconds(handle, request) for request in requests)
        shop = milliseconds(lambda files: skill.build(files, Path(scratch, "shop")), exports)
        products = skill.build([], Path(scratch, "shop")).products
    print(json.dumps({"products": products, "seconds": round(shop / 1000, 1)}))
    rate, speed_up = round(1000 * _QUESTIONS / fresh), round(fresh / again, 1)
    print(json.dumps({"qa_a_second": rate, "rebuild_speed_up": speed_up, "crowded_ms": crowded}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
