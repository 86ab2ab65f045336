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
from skill.catalog.records import Product
from skill.inference.sessions import Floats
from skill.search.finder import candidates
from skill.search.parsing import query_for
from skill.search.ranking import Sought, features
from skill.store.finding import Filter
from skill.text.words import content_words
from training.data import text_key
from training.export import export, write_reference
from training.loop import Options, batches, fit
from training.searches import WrittenShop, written_shops

_MEMBERS = 5
_STOCKED = (1.0, 0.7)


@dataclass(frozen=True)
class Trial:
    """A search's candidates, and whether each is right, and at least partly so."""

    words: str
    products: list[Product]
    features: Floats
    labels: Floats
    has_answer: bool


def _luck(listed: dict[str, object], share: float) -> float:
    """Draw one number for all the products of a kind."""
    kind = str(listed.get("category") or head_words(str(listed["title"]))[:1])
    return int(text_key(kind, str(share)), 16) % 100 / 100


def trials_in(shops: list[WrittenShop], options: Options) -> Iterator[Trial]:
    """Build each shop, whole and in part, and make its searches."""
    for shop, share in product(shops, _STOCKED):
        # With some kinds gone, their searches find only look-alikes, and must find nothing.
        products = [p for p in shop.products if _luck(p, share) < share] or shop.products
        stocked = {p["id"] for p in products}
        folder = options.checkpoints / "shops" / f"{text_key(shop.name)}-{share}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "products.json").write_text(json.dumps(products))
        skill.build([folder / "products.json"], folder / "store", replace=True)
        store = skill.Shop(folder / "store").storage.get()
        for search in shop.searches:
            query = query_for(store, search.words)
            if query.options or query.avoid or query.audience or not content_words(query.words):
                continue  # the labels take no account of filters
            sought = Sought.of(store.products, query)
            if entries := candidates(store.products, sought, query, Filter())[0]:
                wanted = (search.right, search.right | search.partly)
                yield Trial(
                    query.words,
                    [store.listing(key).product for key in entries],
                    features(sought, [*entries.values()]),
                    np.array([[key in ids for ids in wanted] for key in entries], np.float32),
                    not stocked.isdisjoint(search.right),
                )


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
    trials, held = ([*trials_in(shops, options)] for shops in written_shops())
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
