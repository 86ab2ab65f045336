"""The part of a store that holds one category's evidence."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np

from skill.store.entries import Passage, ReadAnswer, ReadQuestion, Tuning
from skill.store.index import CategoryIndex
from skill.store.parts import Part, write_part

_ARRAYS = [field.name for field in fields(CategoryIndex)]
_SCHEMA = """
CREATE TABLE questions (row INTEGER PRIMARY KEY, product TEXT, text TEXT, yes_no REAL,
                        sensitive REAL, by_shop INTEGER, answers TEXT, vectors BLOB);
CREATE TABLE passages (row INTEGER PRIMARY KEY, kind TEXT, text TEXT);
CREATE TABLE tuning (weights TEXT);
"""
_QUESTIONS = "SELECT product, text, yes_no, sensitive, by_shop, answers, vectors FROM questions"


def _question_row(row: int, question: ReadQuestion) -> tuple[object, ...]:
    answers = [(a.text, a.spoken, a.yes, a.no, a.helpful) for a in question.answers]
    vectors = np.array([answer.vector for answer in question.answers], "<f2").tobytes()
    about = (question.product, question.text, question.yes_no, question.sensitive, question.by_shop)
    return (row, *about, json.dumps(answers), vectors)


def _question(row: tuple[str, str, float, float, int, str, bytes]) -> ReadQuestion:
    product, text, yes_no, sensitive, by_shop, packed, blob = row
    answers = json.loads(packed)
    vectors = np.frombuffer(blob, "<f2").astype(np.float32).reshape(max(1, len(answers)), -1)
    read = (
        ReadAnswer(written, spoken, yes, no, helpful, vector)
        for (written, spoken, yes, no, helpful), vector in zip(answers, vectors, strict=False)
    )
    return ReadQuestion(product, text, yes_no, sensitive, tuple(read), bool(by_shop))


def write_category(
    folder: Path,
    part: str,
    index: CategoryIndex,
    texts: tuple[Sequence[ReadQuestion], Sequence[Passage]],
    tuning: Tuning,
) -> None:
    """Write a category's questions and passages, in the order of its index."""
    questions, passages = texts
    tables: dict[str, Iterable[Sequence[object]]] = {
        "INSERT INTO questions VALUES (?, ?, ?, ?, ?, ?, ?, ?)": (
            _question_row(*numbered) for numbered in enumerate(questions)
        ),
        "INSERT INTO passages VALUES (?, ?, ?)": (
            (row, passage.kind, passage.text) for row, passage in enumerate(passages)
        ),
        "INSERT INTO tuning VALUES (?)": [(json.dumps(vars(tuning)),)],
    }
    write_part(folder, part, _SCHEMA, tables, {name: getattr(index, name) for name in _ARRAYS})


class Category:
    """One category's vectors and texts."""

    def __init__(self, folder: Path, part: str) -> None:
        self._part = Part(folder, part, _ARRAYS)
        self.index = CategoryIndex(**self._part.arrays)
        self.tuning = Tuning(**json.loads(self._part.query("SELECT weights FROM tuning")[0][0]))

    def question(self, row: int) -> ReadQuestion:
        """Fetch one question with its answers."""
        return _question(self._part.query(f"{_QUESTIONS} WHERE row = ?", int(row))[0])

    def passage(self, row: int) -> Passage:
        """Fetch one passage."""
        return Passage(
            *self._part.query("SELECT kind, text FROM passages WHERE row = ?", int(row))[0]
        )

    def all_questions(self) -> Iterator[ReadQuestion]:
        """Fetch every question, in row order."""
        return map(_question, self._part.query(f"{_QUESTIONS} ORDER BY row"))

    def all_passages(self) -> list[Passage]:
        """Fetch every passage, in row order."""
        rows = self._part.query("SELECT kind, text FROM passages ORDER BY row")
        return [Passage(*row) for row in rows]
