"""Times each kind of turn through each interface, on one core.

Usage: python -m benchmarks.interfaces STORE [QUESTIONS.jsonl]
QUESTIONS has {"product", "question"} lines. Those that similar products answer are timed as votes.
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
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import requests
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import skill
from benchmarks.load import running_server
from skill.aws.function import Function
from skill.titles.spoken import spoken_title
from training.data import read_rows

_TIMES, _RUNS = 30, 3  # calls, and new processes
_COMMAND = str(Path(sys.executable).with_name("shelftalk"))
_QUESTIONS = ("is it waterproof", "what is it made of", "can it go in the washing machine")
_PREDICATES = ("is waterproof", "has a warranty", "is good for travel")


@dataclass(frozen=True)
class Turn:
    """One job, as each interface takes it."""

    call: Callable[[skill.Shop], object]
    request: str
    tool: str
    arguments: dict[str, Any]
    command: tuple[str, ...] = ()


def _search(words: str) -> Turn:
    request, arguments = alexa_request("", f"find {words}"), {"words": words}
    return Turn(lambda s: s.search(words), request, "search_products", arguments, ("search", words))


def _ask(product: str, question: str) -> Turn:
    return Turn(
        lambda shop: shop.ask(product, question),
        alexa_request(product, question),
        "ask_about_product",
        {"product": product, "question": question},
        ("ask", "--product", product, "--", question),
    )


def _compare(products: list[str], predicate: str) -> Turn:
    question = f"tell me if it {predicate}"
    return Turn(
        lambda shop: shop.compare(products, question),
        alexa_request("", f"which of these {predicate}", products),
        "compare_products",
        {"products": products, "question": question},
    )


def _turns(shop: skill.Shop, questions: str | None) -> dict[str, list[Turn]]:
    pick = random.Random(0)
    offered = [item for item in shop.storage.get().products.all() if item.product.offered]
    some, ids = pick.choices(offered, k=_TIMES), [item.product.id for item in offered]
    turns = {
        "search": [_search(" ".join(spoken_title(item).split()[-3:])) for item in some],
        "question": [_ask(item.product.id, pick.choice(_QUESTIONS)) for item in some],
        "variant": [_ask(item.product.id, "how much is it in large") for item in some],
        "comparison": [_compare(pick.sample(ids, 3), pick.choice(_PREDICATES)) for _ in some],
    }
    if questions:
        rows = [row for row in read_rows(Path(questions)) if row["product"] in {*ids}]
        every = (_ask(row["product"], row["question"]) for row in pick.sample(rows, len(rows)))
        votes = (turn for turn in every if turn.call(shop).source == "similar_products")
        turns["vote"] = [*islice(votes, _TIMES)]
    return turns


def main(store: str, questions: str | None = None) -> None:
    """Print a JSON line for each kind of turn: the median and the slowest, in milliseconds."""
    shop, function = skill.Shop(store), Function({"SHELFTALK_STORE": store})
    server = StdioServerParameters(command=_COMMAND, args=["mcp", "--store", store])

    def in_lambda(turn: Turn) -> object:
        with contextlib.redirect_stdout(io.StringIO()):
            return json.dumps(function(json.loads(turn.request)))

    def command(turn: Turn) -> object:
        name, *arguments = turn.command
        return subprocess.check_output([_COMMAND, name, "--store", store, *arguments])

    with (
        running_server(Path(store)) as (address, _),
        requests.Session() as session,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        interfaces: dict[str, Callable[[Turn], object]] = {
            "python": lambda turn: turn.call(shop),
            "lambda": in_lambda,
            "http": lambda t: session.post(f"{address}/invoke", t.request).raise_for_status(),
            "mcp": lambda turn: portal.call(client.call_tool, turn.tool, turn.arguments),
        }
        for kind, turns in _turns(shop, questions).items():
            figures = {}
            for name, job in interfaces.items():
                job(turns[-1])
                times = [milliseconds(job, turn) for turn in turns]
                figures[name] = round(spread(times)["median"], 1), round(max(times))
            if turns[0].command:
                times = [milliseconds(command, turn) for turn in turns[:_RUNS]]
                figures["command"] = round(spread(times)["median"]), round(max(times))
            print(kind, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
