"""The store that a catalogue will become: each product's records, with the models' readings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from skill.answers.passages import passages_of
from skill.catalog.records import Catalog, Product, Question
from skill.catalog.shelf import Shelf
from skill.indexing.jobs import Job, PassageJob, QuestionJob, QuestionReading, TitleJob
from skill.indexing.workers import Workers
from skill.inference.encoder import DIMENSIONS
from skill.store.corrections import Corrections
from skill.store.entries import (
    Findable,
    Halves,
    Listing,
    Page,
    ReadQuestion,
    TitleParts,
    category_key,
)
from skill.store.interface import Store
from skill.store.marks import current_models, digest
from skill.titles.search_entries import findable


@dataclass(frozen=True)
class _Records:
    product: Product
    shop_answers: list[Question]
    questions: list[Question]
    corrected: TitleParts | None


def _stacked(vectors: list[Halves]) -> Halves:
    return np.array(vectors, np.float16).reshape(-1, DIMENSIONS)


class Draft:
    """Takes from the old store whatever the same models would compute again."""

    def __init__(
        self, catalog: Catalog, corrections: Corrections, old: Store | None, workers: Workers
    ) -> None:
        self._catalog, self._old, self._workers = catalog, old, workers
        self._same = {
            m for m, mark in current_models().items() if old and old.models.get(m) == mark
        }
        self._titles = {
            c.product: TitleParts(c.brand, c.name, c.detail, corrected=True)
            for c in corrections.titles()
        }
        self._answers: dict[str, list[Question]] = defaultdict(list)
        for given in corrections.answers():
            self._answers[given.product].append(
                Question(given.product, given.question, (given.answer,))
            )
        self._marks: Shelf[tuple[str, str], str] = Shelf()
        for key, product in catalog.products.items():
            mark = digest(current_models(), self._records(key))
            self._marks[category_key(product.category), key] = mark

    def _records(self, key: str) -> _Records:
        product, questions = self._catalog.products[key], self._catalog.questions.under(key)
        return _Records(product, self._answers.get(key, []), questions, self._titles.get(key))

    def categories(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Give each category, with a digest of each of its products' records and the models."""
        for name, marks in groupby(self._marks.items(), lambda item: item[0][0]):
            yield name, {key: mark for (_, key), mark in marks}

    def _known_page(self, key: str) -> dict[Job, Any]:
        if not (self._old and "encoder" in self._same and (was := self._old.products.get(key))):
            return {}
        page = self._old.category(was.product.category).page(was.row)
        known: dict[Job, Any] = {
            PassageJob(passage.text): vector
            for passage, vector in zip(page.passages, page.passage_vectors, strict=True)
        }
        if "reader" in self._same:
            for read, vector in zip(page.questions, page.question_vectors, strict=True):
                reading = QuestionReading(vector, read.yes_no, read.sensitive, read.answers)
                known[QuestionJob(read.text, read.record.answers)] = reading
        return known

    def _known_title(self, key: str) -> dict[Job, Any]:
        is_usable = self._same >= {"tagger", "encoder"}
        if not (self._old and is_usable and (was := self._old.products.get(key))):
            return {}
        job = TitleJob.of(was.product, was.parts if was.parts and was.parts.corrected else None)
        return {job: (was.parts, self._old.products.entry(key) if was.product.offered else None)}

    def _title_job(self, key: str) -> TitleJob:
        return TitleJob.of(self._catalog.products[key], self._titles.get(key))

    def _missing_jobs(self, pages: Iterable[str], titles: Iterable[str]) -> Iterator[Job]:
        for key in pages:
            records, known = self._records(key), self._known_page(key)
            jobs: list[Job] = [PassageJob(p.text) for p in passages_of(records.product)]
            jobs += [
                QuestionJob(q.text, q.answers) for q in records.shop_answers + records.questions
            ]
            yield from (job for job in jobs if job not in known)
        yield from (
            job for key in titles if (job := self._title_job(key)) not in self._known_title(key)
        )

    def read(self, pages: Iterable[str], titles: Iterable[str]) -> None:
        """Run the models for the products whose `page`, and whose `listing`, will be asked for."""
        self._workers.complete(self._missing_jobs(pages, titles))

    def _result(self, job: Job, known: dict[Job, Any]) -> Any:
        return known[job] if job in known else self._workers.result(job)

    def page(self, key: str) -> Page:
        """Give all the evidence on a product, the shop's own answers first."""
        records, known = self._records(key), self._known_page(key)
        passages, asked = passages_of(records.product), records.shop_answers + records.questions
        readings = [self._result(QuestionJob(q.text, q.answers), known) for q in asked]
        questions = [
            ReadQuestion(
                key, q.text, r.yes_no, r.sensitive, r.answers, n < len(records.shop_answers)
            )
            for n, (q, r) in enumerate(zip(asked, readings, strict=True))
        ]
        return Page(
            questions,
            _stacked([reading.vector for reading in readings]),
            passages,
            _stacked([self._result(PassageJob(passage.text), known) for passage in passages]),
        )

    def is_offered(self, key: str) -> bool:
        """Tell whether a product's listing can be found."""
        return self._catalog.products[key].offered

    def listing(self, key: str, row: int) -> tuple[Listing, Findable | None]:
        """Give a product's listing, and how it is found."""
        parts, entry = self._result(self._title_job(key), self._known_title(key))
        asked = len(self._catalog.questions.under(key))
        return Listing(self._catalog.products[key], parts, row, asked), entry and findable(entry)
