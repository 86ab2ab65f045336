"""Times each job through each interface, on one core.

Usage: python -m benchmarks.interfaces STORE
"""

from benchmarks.timing import alexa_request, milliseconds, spread, use_one_core

use_one_core()

import json
import random
import subprocess
import sys
from pathlib import Path

import requests

import skill
from benchmarks.load import running_server

_TIMES = 200


def main(folder: Path) -> None:
    """Ask each sampled question of another product than its own."""
    shop, pick = skill.Shop(folder), random.Random(0)
    store, asked, answered = shop.home.get(), [], []
    for _ in range(_TIMES):
        category = store.category(pick.choice([*store.manifest.categories]))
        question, other = (
            category.question(pick.randrange(len(category.index.leans))) for _ in range(2)
        )
        asked.append((other.product, question.text))
        answered.append((question.text, [a.text for a in question.answers + other.answers]))
    titles = [item.product.title for item in pick.choices(store.products.popular(1000), k=_TIMES)]
    names = [skill.shorten(title).name for title in titles]

    def command(arguments: list[str]) -> None:
        subprocess.run(
            [Path(sys.executable).with_name("shelftalk"), *arguments],
            capture_output=True,
            check=True,
        )

    with running_server(folder) as (address, _), requests.Session() as session:
        jobs = {
            "python ask": (lambda pair: shop.ask(*pair), asked),
            "python search": (shop.search, names),
            "python shorten": (skill.shorten, titles),
            "python consolidate": (lambda pair: skill.consolidate(*pair), answered[:40]),
            "http ask": (
                lambda body: session.post(f"{address}/invoke", body).raise_for_status(),
                [alexa_request(*pair) for pair in asked],
            ),
            "cli ask": (
                command,
                [["ask", "--store", str(folder), "--product", p, "--", q] for p, q in asked[:5]],
            ),
            "cli title": (command, [["title", title] for title in titles[:5]]),
        }
        print(
            json.dumps(
                {
                    name: spread(milliseconds(job, item) for item in items)["median"]
                    for name, (job, items) in jobs.items()
                }
            )
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
