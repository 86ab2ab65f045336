"""Times each job through each interface, on one core.

Usage: python -m benchmarks.interfaces [STORE]
The default is the demo shop.
"""

from benchmarks.timing import alexa_request, milliseconds, spread, use_one_core

use_one_core()

import contextlib
import io
import json
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import requests

import skill
from benchmarks.load import running_server
from skill.aws.function import Function

_TIMES, _RUNS = 200, 5  # calls, and new processes


def _command(arguments: list[str], stdin: str = "") -> None:
    program = Path(sys.executable).with_name("shelftalk")
    subprocess.run([program, *arguments], input=stdin, text=True, capture_output=True, check=True)


def _function(store: str) -> Callable[[str], object]:
    function = Function({"SHELFTALK_STORE": store})

    def handle(request: str) -> object:
        with contextlib.redirect_stdout(io.StringIO()):
            return json.dumps(function(json.loads(request)))

    return handle


def main(folder: str | None = None) -> None:
    """Ask each sampled question of another product than its own."""
    shop, pick = skill.Shop(folder), random.Random(0)
    store, asked, answered = shop.home.get(), [], []
    store_path = str(shop.home.folder)
    for _ in range(_TIMES):
        category = store.category(pick.choice([*store.manifest.categories]))
        question, other = (
            category.question(pick.randrange(len(category.index.leans))) for _ in range(2)
        )
        asked.append((other.product, question.text))
        answered.append((question.text, [a.text for a in question.answers + other.answers]))
    titles = [item.product.title for item in pick.choices(store.products.popular(1000), k=_TIMES)]
    names = [skill.shorten(title).name for title in titles]

    requests_json, handle = [alexa_request(*pair) for pair in asked], _function(store_path)
    ask = ["ask", "--store", store_path, "--product"]
    lines = [json.dumps({"question": q, "answers": answers}) for q, answers in answered[:_RUNS]]
    with running_server(shop.home.folder) as (address, _), requests.Session() as session:
        jobs = {
            "python ask": (lambda pair: shop.ask(*pair), asked),
            "python search": (shop.search, names),
            "python shorten": (skill.shorten, titles),
            "python consolidate": (lambda pair: skill.consolidate(*pair), answered[:40]),
            "lambda ask": (handle, requests_json),
            "http ask": (
                lambda body: session.post(f"{address}/invoke", body).raise_for_status(),
                requests_json,
            ),
            "cli start": (_command, [["--help"]] * _RUNS),
            "cli ask": (_command, [[*ask, p, "--", q] for p, q in asked[:_RUNS]]),
            "cli search": (_command, [["search", "--store", store_path, n] for n in names[:_RUNS]]),
            "cli title": (_command, [["title", title] for title in titles[:_RUNS]]),
            "cli consolidate": (lambda line: _command(["consolidate"], line), lines),
        }
        medians = {
            name: spread(milliseconds(job, item) for item in items)["median"]
            for name, (job, items) in jobs.items()
        }
    print(json.dumps(medians))


if __name__ == "__main__":
    main(*sys.argv[1:])
