"""Ours and its peers, side by side on one core, each with its quality.

Usage: python -m benchmarks.speed SHOPS QA_STORE QUESTIONS.jsonl
SHOPS has a folder of exports for each shop, `listing.jsonl` of {"shop", "product", "question",
"answer", "says"} and `searches.jsonl` of {"shop", "words", "right"}. QUESTIONS has {"product",
"question"} lines that the Q&A store has not seen.
"""

from benchmarks.timing import alexa_request, milliseconds, spread, use_one_core

use_one_core()

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from sentence_transformers import SentenceTransformer

import skill
from benchmarks.finding import searches_of
from benchmarks.peers import ENCODER, READER, Reader, Searcher
from skill.answers.passages import passages_of
from training.data import Row, read_rows

_QUESTIONS = 200
_OUR_START = """
import importlib, json, re, sys
handler = importlib.import_module("lambda.handler").handler
for line in sys.stdin:
    handler(json.loads(line), None)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
_PEER_STARTS = {
    "reader": f"""
from transformers import AutoModelForQuestionAnswering as Model, AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained("{READER}", local_files_only=True)
model = Model.from_pretrained("{READER}", local_files_only=True)
model(**tokenizer("is it warm", "It is made of wool.", return_tensors="pt"))
""",
    "searcher": f"""
import bm25s, sentence_transformers
sentence_transformers.SentenceTransformer("{ENCODER}", local_files_only=True).encode("a hat")
""",
}


def _race(jobs: dict[str, Callable[[Row], Any]], rows: list[Row], grade: Callable) -> Row:
    """Take turns on each row, so that all meet the same machine. The last rows warm them up."""
    times, results = defaultdict(list), defaultdict(list)
    for row in rows[-10:] + rows[:-10]:
        for name, job in jobs.items():
            started = time.perf_counter()
            results[name].append((row, job(row)))
            times[name].append(1000 * (time.perf_counter() - started))
    return {name: spread(times[name][10:]) | grade(results[name]) for name in jobs}


def _lines(shop: skill.Shop, product: str) -> list[str]:
    store = shop.storage.get()
    listing = store.listing(product)
    asked = (question.record for page in store.pages([listing]) for question in page.questions)
    lines = [passage.text for passage in passages_of(listing.product)]
    return [" ".join(t.split()) for t in (*lines, *(" ".join([q.text, *q.texts]) for q in asked))]


def _our_quote(row: Row) -> str:
    answer = row["shop"].ask(row["product"], row["question"])
    return " ".join(item.text for item in answer.evidence) * (answer.verdict != "unknown")


def _grade_quotes(results: list[tuple[Row, str]]) -> dict[str, float]:
    """Take a quotation for right if it has one of the phrases that answer."""
    said = [(row, quote.lower()) for row, quote in results if quote]
    if "says" not in results[0][0]:
        return {"answered": round(len(said) / len(results), 2)}
    right = sum(any(phrase.lower() in quote for phrase in row["says"]) for row, quote in said)
    answerable = sum(row["answer"] != "absent" for row, _ in results)
    return {"precision": round(right / len(said), 2), "recall": round(right / answerable, 2)}


def _questions(rows: list[Row], readers: dict[str, Reader]) -> Row:
    rows = random.Random(0).sample(rows, _QUESTIONS)
    rows = [row | {"lines": _lines(row["shop"], row["product"])} for row in rows]
    peers = {
        name: lambda row, reader=reader: reader.quote(row["question"], row["lines"])
        for name, reader in readers.items()
    }
    return _race({"ours": _our_quote, **peers}, rows, _grade_quotes)


def _grade_searches(results: list[tuple[Row, list[str]]]) -> dict[str, float]:
    firsts = [bool(ids) and ids[0] in row["right"] for row, ids in results if row["right"]]
    return {"first_right": round(statistics.mean(firsts), 2)}


def _searches(rows: list[Row], encoder: SentenceTransformer) -> Row:
    peers = {}
    for shop in {row["shop"] for row in rows}:
        products = [x.product for x in shop.storage.get().products.all() if x.product.offered]
        titles = [f"{p.brand} {p.title} {p.category}" for p in products]
        texts = [
            " ".join([t, *p.tags, p.description]) for t, p in zip(titles, products, strict=True)
        ]
        peers[shop] = Searcher(encoder, titles, texts), [product.id for product in products]

    def peer(row: Row) -> list[str]:
        searcher, ids = peers[row["shop"]]
        return [ids[place] for place in searcher.search(row["words"])]

    def ours(row: Row) -> list[str]:
        return [found.id for found in row["shop"].search(row["words"])]

    rows = random.Random(0).sample(rows, len(rows))
    return _race({"ours": ours, "bm25s and MiniLM": peer}, rows, _grade_searches)


def _python(code: str, stdin: str = "", **environment: str) -> str:
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, input=stdin, text=True, env=os.environ | environment)


def _cold(store: Path, asked: list[Row]) -> Row:
    ours = partial(_python, _OUR_START, SHELFTALK_STORE=str(store))
    requests = [alexa_request(row["product"], row["question"]) for row in asked]
    starts = {"ours": [milliseconds(ours, request) for request in requests[:3]]}
    starts |= {n: [milliseconds(_python, c) for _ in range(3)] for n, c in _PEER_STARTS.items()}
    peak = int(ours("\n".join(requests)).split()[-1]) >> 10
    return {n: round(statistics.median(times)) for n, times in starts.items()} | {"peak_mb": peak}


def main(folder: Path, qa_store: Path, questions: Path) -> None:
    """Print a JSON line for each race."""
    readers = {"roberta": Reader(), "roberta in int8": Reader(int8=True)}
    encoder, marketplace = SentenceTransformer(ENCODER), skill.Shop(qa_store)
    with tempfile.TemporaryDirectory() as scratch:
        shops = {}
        for exports in filter(Path.is_dir, folder.iterdir()):
            skill.build(sorted(exports.iterdir()), Path(scratch, exports.name))
            shops[exports.name] = skill.Shop(Path(scratch, exports.name))
        on_listings, searches = (
            [row | {"shop": shops[row["shop"]]} for row in read_rows(folder / name)]
            for name in ("listing.jsonl", "searches.jsonl")
        )
        unseen = [row | {"shop": marketplace} for row in read_rows(questions)]
        spoken = [row | {"shop": marketplace} for row in searches_of(marketplace)]
        races = {
            "shops, question": lambda: _questions(on_listings, readers),
            "shops, search": lambda: _searches(searches, encoder),
            "Q&A store, question": lambda: _questions(unseen, readers),
            "Q&A store, search": lambda: _searches(spoken, encoder),
            "new process": lambda: _cold(qa_store, unseen[:: len(unseen) // _QUESTIONS]),
        }
        for name, race in races.items():
            print(name, json.dumps(race()), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
