"""The models' readings of each product's records: the old store's where they still hold."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from skill.answers.passages import passages_of
from skill.catalog.records import Catalog
from skill.domain import Halves, Listing, Page
from skill.indexing.jobs import Job, PassageJob, QuestionJob, QuestionReading, TitleJob
from skill.indexing.workers import Workers
from skill.inference.encoder import DIMENSIONS
from skill.search.entries import search_entry
from skill.store.digests import current_models
from skill.store.interface import Store, Written


def _stacked(vectors: list[Halves]) -> Halves:
    return np.array(vectors, np.float16).reshape(-1, DIMENSIONS)


class Readings:
    """Takes from the old store whatever the same models would compute again."""

    def __init__(self, catalog: Catalog, old: Store | None, workers: Workers) -> None:
        self._catalog, self._old, self._workers = catalog, old, workers
        self._same = {
            m
            for m, fingerprint in current_models().items()
            if old and old.models.get(m) == fingerprint
        }

    def _known(self, key: str) -> dict[Job, Any]:
        if not (self._old and "encoder" in self._same and (was := self._old.products.get(key))):
            return {}
        (page,) = self._old.pages([was])
        known: dict[Job, Any] = {
            PassageJob(passage.text): vector
            for passage, vector in zip(page.passages, page.passage_vectors, strict=True)
        }
        for read, vector in zip(page.questions, page.question_vectors, strict=True):
            reading = QuestionReading(vector, read.yes_no, read.sensitive, read.answers)
            known[QuestionJob(read.text, read.record.texts)] = reading
        is_tagged = "tagger" in self._same and not (was.parts and was.parts.corrected)
        if is_tagged and (entry := self._old.products.entry(key)):
            known[TitleJob.of(was.product)] = was.parts, entry.vectors[0].astype(np.float16)
        return known

    def _missing_jobs(self, keys: Iterable[str]) -> Iterator[Job]:
        for key in keys:
            product, known = self._catalog.products[key], self._known(key)
            jobs: list[Job] = [TitleJob.of(product)]
            jobs += [PassageJob(passage.text) for passage in passages_of(product)]
            jobs += [QuestionJob(q.text, q.texts) for q in self._catalog.questions.under(key)]
            yield from (job for job in jobs if job not in known)

    def make(self, keys: Iterable[str]) -> None:
        """Run the models for the products that `written` will be asked for."""
        self._workers.complete(self._missing_jobs(keys))

    def written(self, key: str, fingerprint: str) -> Written:
        """Give all that a store keeps of a product."""
        product, known = self._catalog.products[key], self._known(key)

        def result(job: Job) -> Any:
            return known[job] if job in known else self._workers.result(job)

        passages, asked = passages_of(product), self._catalog.questions.under(key)
        readings = [result(QuestionJob(question.text, question.texts)) for question in asked]
        page = Page(
            [reading.of(question) for reading, question in zip(readings, asked, strict=True)],
            _stacked([reading.vector for reading in readings]),
            passages,
            _stacked([result(PassageJob(passage.text)) for passage in passages]),
        )
        parts, vector = result(TitleJob.of(product))
        listing = Listing(product, parts, 0, len(asked))
        return Written(
            listing,
            search_entry(listing, page, vector) if product.offered else None,
            page,
            fingerprint,
        )
