"""Trains the search ranker, on model-written shops that are built and searched as real ones are."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import skill
from skill.catalog.kinds import head_words
from skill.inference.sessions import Floats
from skill.search.finder import candidates
from skill.search.parsing import query_for
from skill.search.ranking import Sought, features
from skill.store.finding import Filter
from skill.text.words import content_words
from training.data import hold_out, read_blocks, text_key
from training.export import export, write_reference
from training.loop import Options, batches, fit

_HELD_OUT = 5
_FIELDS = ("title", "brand", "category", "tags", "variants", "description")
_MEMBERS = 5
_STOCKED = (1.0, 0.7)


@dataclass(frozen=True)
class Trial:
    """A search's candidates, and whether each is right, and at least partly so."""

    shop: str
    features: Floats
    labels: Floats
    has_answer: bool


def shop_products(lines: list[tuple[str, str]]) -> list[dict[str, object]]:
    """Read the products of a block of `searches.txt`."""
    products = []
    for label, text in (line for line in lines if line[0] != "s"):
        fields: dict[str, object] = dict(
            zip(_FIELDS, map(str.strip, text.split("|")), strict=False)
        )
        variants = str(fields.get("variants", "")).split(",")
        products.append(fields | {"id": label[1:], "variants": [v.strip() for v in variants if v]})
    return products


def _luck(listed: dict[str, object], share: float) -> float:
    """Draw one number for all the products of a kind."""
    kind = str(listed.get("category") or head_words(str(listed["title"]))[:1])
    return int(text_key(kind, str(share)), 16) % 100 / 100


def _trials(options: Options) -> Iterator[Trial]:
    for (number, (name, lines)), share in product(enumerate(read_blocks("searches")), _STOCKED):
        # With some kinds gone, their searches find only look-alikes, and must find nothing.
        products = [p for p in shop_products(lines) if _luck(p, share) < share]
        stocked = {p["id"] for p in products}
        (folder := options.checkpoints / "shops" / f"{number}-{share}").mkdir(
            parents=True, exist_ok=True
        )
        (folder / "products.json").write_text(json.dumps(products or shop_products(lines)))
        skill.build([folder / "products.json"], folder / "store", replace=True)
        store = skill.Shop(folder / "store").storage.get()
        for right, partly, words in (text.split(" ", 2) for label, text in lines if label == "s"):
            query = query_for(store, words)
            if query.options or query.avoid or query.audience or not content_words(query.words):
                continue  # the labels take no account of filters
            sought = Sought.of(store.products, query)
            if entries := candidates(store.products, sought, query, Filter())[0]:
                wanted = (right.split(","), f"{right},{partly}".split(","))
                labels = np.array([[key in ids for ids in wanted] for key in entries], np.float32)
                yield Trial(
                    f"{number} {name}",
                    features(sought, [*entries.values()]),
                    labels,
                    not stocked.isdisjoint(right.split(",")),
                )


def split_trials(options: Options) -> tuple[list[Trial], list[Trial]]:
    """Give the searches to train on, and those of the shops that are held out."""
    return hold_out(_trials(options), lambda trial: trial.shop, _HELD_OUT)


class Ranker(nn.Module):
    """A few small networks, averaged, as there are few searches to learn from."""

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.register_buffer("centre", sample.mean(0))
        self.register_buffer("spread", sample.std(0) + 0.1)
        self.members = nn.ModuleList(
            nn.Sequential(
                nn.Dropout(0.1), nn.Linear(sample.shape[1], 24), nn.GELU(), nn.Linear(24, 2)
            )
            for _ in range(_MEMBERS)
        )

    def _logits(self, rows: Tensor) -> Tensor:
        return torch.stack([member((rows - self.centre) / self.spread) for member in self.members])

    def forward(self, features: Tensor) -> Tensor:
        """Give each candidate's two chances."""
        return self._logits(features).mean(0).sigmoid()

    def loss(self, batch: list[Trial]) -> Tensor:
        """Teach each member alone."""
        rows, labels = (
            torch.from_numpy(np.concatenate([getattr(t, n) for t in batch]))
            for n in ("features", "labels")
        )
        logits = self._logits(rows)
        return functional.binary_cross_entropy_with_logits(logits, labels.expand_as(logits))

    def check(self, held: list[Trial]) -> dict[str, float]:
        """Score held-out searches."""
        firsts = [
            t.labels[self(torch.from_numpy(t.features)).sum(1).argmax(), 0]
            for t in held
            if t.has_answer
        ]
        return {"first right": float(np.mean(firsts)), "loss": float(self.loss(held))}


def train(options: Options) -> None:
    """Train and export."""
    trials, held = split_trials(options)
    model = Ranker(torch.from_numpy(np.concatenate([trial.features for trial in trials])))
    fit(
        "ranker",
        model,
        lambda: batches(trials, 16, model.loss),
        lambda: model.check(held),
        options,
        7,
        4e-3,
    )
    sample = (
        np.random.default_rng(0).uniform(0, 1, (3, len(model.centre))).round(2).astype(np.float32)
    )
    # A product's score must not depend on the others in its batch, as it would in int8.
    export("ranker", model, {"features": sample}, quantised=False)
    write_reference(
        "ranker",
        [({"features": sample.astype(float).round(2).tolist()}, [model(torch.from_numpy(sample))])],
    )
