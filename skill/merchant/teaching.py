"""Saves, applies, exports and imports the merchant's corrections."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path

from skill.answers.answerer import QUESTION_LIMIT
from skill.catalog.json_file import read_json_lines
from skill.catalog.values import text
from skill.errors import InputError
from skill.indexing.editing import Edit, edit_store
from skill.store.corrections import Correction, ShopAnswer, TitleCorrection
from skill.store.interface import Home


def correction_from(given: object) -> Correction:
    """Check a JSON object, which is an answer if it has a question, and a title otherwise."""
    if not isinstance(given, dict):
        raise InputError("a correction must be a JSON object")
    kind = ShopAnswer if "question" in given else TitleCorrection
    values = {field.name: given.get(field.name, "") for field in fields(kind)}
    for name, value in values.items():
        if not isinstance(value, str) or len(value) > QUESTION_LIMIT:
            raise InputError(f"{name} must be text of at most {QUESTION_LIMIT} characters")
        if name in ("product", "question", "name") and not any(map(str.isalnum, value)):
            raise InputError(f"{name} is empty")
    return kind(**{name: text(value) for name, value in values.items()})


def teach(home: Home, corrections: Sequence[Correction]) -> None:
    """Save corrections, then index only what they change. If that fails, the next build does it."""
    home.corrections.save(corrections)
    edit_store(home, Edit())


def export_corrections(home: Home) -> Iterator[str]:
    """Give JSON lines, which the title tagger's training and `build` can also read."""
    kept = home.corrections
    return (
        json.dumps(vars(item), ensure_ascii=False) for item in (*kept.titles(), *kept.answers())
    )


def read_corrections(path: Path) -> list[Correction]:
    """Read an export. One bad line refuses the whole file."""
    corrections = []
    for row in read_json_lines(path):
        try:
            if row.problem:
                raise InputError(row.problem)
            corrections.append(correction_from(row.fields))
        except InputError as error:
            raise InputError(f"{path}, line {row.line}: {error}") from None
    return corrections
