"""Ours and the usual sentence-transformers stack, side by side on one core.

Usage: python -m benchmarks.speed STORE QUESTIONS.jsonl TITLES.jsonl
QUESTIONS has {"product", "question"} lines that the store has not seen.
"""

from benchmarks.timing import alexa_request, milliseconds, spread, use_one_core

use_one_core()

import contextlib
import io
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

import skill
from skill.aws.function import Function
from training.data import read_rows

PEER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_OUR_START = """
import importlib, json, re, sys
handler = importlib.import_module("lambda.handler").handler
for line in sys.stdin:
    handler(json.loads(line), None)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
_PEER_START = f"""
import sys, numpy
from sentence_transformers import SentenceTransformer
model = SentenceTransformer("{PEER}", local_files_only=True)
vector = model.encode("does it work", normalize_embeddings=True)
numpy.argpartition(-(numpy.load(sys.argv[1], mmap_mode="r") @ vector), 100)
"""


def _python(code: str, *arguments: object, stdin: str = "", **environment: str) -> str:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.check_output(command, input=stdin, text=True, env=os.environ | environment)


def _warm(shop: skill.Shop, asked: list[dict[str, Any]]) -> dict[str, Any]:
    """Take turns on each question, so that both meet the same machine."""
    store, ours = shop.home.get(), Function({"SHELFTALK_STORE": str(shop.home.folder)})
    encoder, reranker = SentenceTransformer(PEER), CrossEncoder(RERANKER)
    texts = {
        name: [q.text for q in store.category(name).all_questions()]
        for name in store.manifest.categories
    }
    # A scan takes the same time whatever its numbers, so the peer's index need not be encoded.
    noise = np.random.default_rng(0)
    vectors = {
        name: noise.standard_normal((len(group), 384), np.float32) for name, group in texts.items()
    }

    def peer(row: dict[str, Any]) -> list[str]:
        scores = vectors[row["category"]] @ encoder.encode(
            row["question"], normalize_embeddings=True
        )
        best = np.argpartition(-scores, 100)[:100]
        return [texts[row["category"]][i] for i in best[np.argsort(-scores[best])]]

    def reranked(row: dict[str, Any]) -> object:
        return reranker.predict([(row["question"], text) for text in peer(row)])

    times: dict[str, list[float]] = {"ours": [], "peer": [], "peer_reranked": []}
    with contextlib.redirect_stdout(io.StringIO()):
        for number, row in enumerate(asked):
            times["ours"].append(
                milliseconds(lambda r: json.dumps(ours(json.loads(r))), row["request"])
            )
            times["peer"].append(milliseconds(peer, row))
            if number % 50 == 49:
                times["peer_reranked"].append(milliseconds(reranked, row))
    return {name: spread(values[len(values) // 10 :]) for name, values in times.items()}


def _cold(store: Path, asked: list[dict[str, Any]]) -> dict[str, Any]:
    def ours(rows: list[dict[str, Any]]) -> str:
        return _python(
            _OUR_START, stdin="\n".join(r["request"] for r in rows), SHELFTALK_STORE=str(store)
        )

    with tempfile.NamedTemporaryFile(suffix=".npy") as index:
        np.save(index.name, np.ones((20_000, 384), np.float32))
        peer = [milliseconds(lambda path: _python(_PEER_START, path), index.name) for _ in range(3)]
    return {
        "ours": round(statistics.median(milliseconds(ours, [row]) for row in asked[:5])),
        "peer": round(statistics.median(peer)),
        "our_peak_mb": int(ours(asked).split()[-1]) // 1024,
    }


def _titles_a_second(titles: list[str]) -> dict[str, int]:
    """Race a pipeline of the tagger's architecture, whose weights do not change its speed."""
    model = AutoModelForTokenClassification.from_pretrained(PEER, num_labels=4)
    tag = pipeline("token-classification", model, tokenizer=AutoTokenizer.from_pretrained(PEER))
    jobs = {
        "ours": lambda batch: [*map(skill.shorten, batch)],
        "peer": lambda batch: tag(batch, batch_size=16),
        "peer_unbatched": tag,
    }
    for job in jobs.values():
        job(titles[:16])
    return {
        name: round(1000 * len(titles) / milliseconds(job, titles)) for name, job in jobs.items()
    }


def _plot(warm: dict[str, Any], cold: dict[str, Any], path: Path) -> None:
    labels = {
        "ours": "Shelftalk: whole request",
        "peer": "Peer: encode and search",
        "peer_reranked": "Peer: and rerank",
    }
    panels = {
        "Warm, median": {name: warm[name]["median"] for name in labels},
        "New process": {n: cold[n] for n in ("ours", "peer")},
    }
    figure, axes = pyplot.subplots(
        2, figsize=(7, 3.6), layout="constrained", sharex=True, height_ratios=(3, 2)
    )
    for plot, (title, times) in zip(axes, panels.items(), strict=True):
        bars = plot.barh(
            [labels[name] for name in times],
            times.values(),
            color=["#0b6e63", "#999", "#999"],
            log=True,
        )
        plot.bar_label(bars, [f" {time:,g} ms" for time in times.values()])
        plot.set(title=title, xlim=(1, 50_000))
        plot.invert_yaxis()
    figure.savefig(path, dpi=110)


def main(store: Path, questions: Path, titles: Path) -> None:
    """Print the figures, and redraw the plot."""
    shop = skill.Shop(store)
    asked = random.Random(0).sample(read_rows(questions), 1000)
    for row in asked:
        row["category"] = shop.home.get().listing(row["product"]).product.category
        row["request"] = alexa_request(row["product"], row["question"])
    warm, cold = _warm(shop, asked), _cold(store, asked)
    rates = _titles_a_second([row["title"] for row in read_rows(titles)[:500]])
    print(json.dumps({"warm_ms": warm, "cold_ms": cold, "titles_a_second": rates}))
    _plot(warm, cold, Path("docs/speed.png"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
