"""What the benchmarks share."""

import json
import os
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from skill.voice.alexa.conversation import Conversation


def use_one_core() -> None:
    """Pin this process and its children. Call it before numpy or torch start their threads."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def milliseconds(work: Callable[[Any], object], item: object) -> float:
    """Time one call."""
    started = time.perf_counter()
    work(item)
    return 1000 * (time.perf_counter() - started)


def spread(times: Iterable[float]) -> dict[str, float]:
    """Give the median and the 99th percentile."""
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return {"median": round(cuts[49], 2), "p99": round(cuts[98], 2)}


def alexa_request(product: str, words: str, results: Sequence[str] = ()) -> str:
    """Make the JSON of an utterance, in a session that has picked a product or listed some."""
    attributes = {"product": product, "results": list(results)}
    conversation = Conversation(lambda _: {"response": {}}, attributes=attributes)
    return json.dumps(conversation.say(words).request)
