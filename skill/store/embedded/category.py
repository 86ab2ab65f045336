"""The part of a store that holds one category's evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path

from skill.domain import Page, Passage, ReadQuestion
from skill.store.embedded.parts import Part, write_array, writing_part
from skill.store.index import CategoryIndex
from skill.store.packing import pack_question, unpack_question

_ARRAYS = [field.name for field in fields(CategoryIndex)]
_SCHEMA = """
CREATE TABLE questions (row INTEGER PRIMARY KEY, product TEXT, text TEXT, yes_no REAL,
                        sensitive REAL, answers TEXT, vectors BLOB);
CREATE TABLE passages (row INTEGER PRIMARY KEY, kind TEXT, text TEXT);
"""
_AT_ONCE = 2000


def write_category(
    folder: Path,
    part: str,
    index: CategoryIndex,
    questions: Sequence[ReadQuestion],
    passages: Sequence[Passage],
) -> None:
    """Write a category's questions and passages, in the order of its index."""
    with writing_part(folder, part, _SCHEMA) as database:
        database.executemany(
            "INSERT INTO questions VALUES (?, ?, ?, ?, ?, ?, ?)",
            ((row, *pack_question(question)) for row, question in enumerate(questions)),
        )
        database.executemany(
            "INSERT INTO passages VALUES (?, ?, ?)",
            ((row, passage.kind, passage.text) for row, passage in enumerate(passages)),
        )
        for name in _ARRAYS:
            write_array(folder, part, name, getattr(index, name))


class CategoryPart:
    """One category's vectors and texts."""

    def __init__(self, folder: Path, part: str) -> None:
        self._part = Part(folder, part, _ARRAYS)
        self.index = CategoryIndex(**self._part.arrays)

    def _questions(self, start: int, end: int) -> list[ReadQuestion]:
        statement = "SELECT * FROM questions WHERE row >= ? AND row < ? ORDER BY row"
        return [unpack_question(r[1:]) for r in self._part.query(statement, int(start), int(end))]

    def _passages(self, start: int, end: int) -> list[Passage]:
        statement = "SELECT kind, text FROM passages WHERE row >= ? AND row < ? ORDER BY row"
        return [Passage(*row) for row in self._part.query(statement, int(start), int(end))]

    def question(self, row: int) -> ReadQuestion:
        """Fetch one question with its answers."""
        return self._questions(row, row + 1)[0]

    def passages(self, product: int, places: Sequence[int]) -> list[Passage]:
        """Fetch some of a product's passages."""
        rows = (self.index.passage_starts[product] + place for place in places)
        return [self._passages(row, row + 1)[0] for row in rows]

    def page(self, product: int) -> Page:
        """Fetch all the evidence on a product."""
        asked, listed = (
            starts[product : product + 2]
            for starts in (self.index.question_starts, self.index.passage_starts)
        )
        return Page(
            self._questions(*asked),
            self.index.questions[slice(*asked)],
            self._passages(*listed),
            self.index.passages[slice(*listed)],
        )

    def all_questions(self) -> Iterator[ReadQuestion]:
        """Fetch every question, in row order."""
        for start in range(0, len(self.index.yes_shares), _AT_ONCE):
            yield from self._questions(start, start + _AT_ONCE)
