"""Checks, exports and imports the merchant's corrections."""

import json
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from skill.answers.questions import QUESTION_LIMIT, understand
from skill.answers.quotations import shop_speech
from skill.answers.twins import confirm
from skill.catalog.json_file import read_json_lines
from skill.catalog.values import text
from skill.errors import InputError
from skill.store.corrections import Correction, Hiding, ShopAnswer, TitleCorrection
from skill.store.index import top
from skill.store.overlay import Overlay
from skill.text.speakable import unsaid_parts

_NEEDED = {
    ShopAnswer: ("question",),
    TitleCorrection: ("product", "name"),
    Hiding: ("text",),
}
_COMPARED = 6  # earlier answers, of which the judge is asked whether a new one replaces them


def correction_from(given: object) -> Correction:
    """Check a JSON object: an answer has a `question`, a hiding a `text`, and a title neither."""
    if not isinstance(given, dict):
        raise InputError("a correction must be a JSON object")
    kind = ShopAnswer if "question" in given else Hiding if "text" in given else TitleCorrection
    values: dict[str, Any] = {}
    for name in (field.name for field in fields(kind) if field.type is str):
        value = given.get(name, "")
        if not isinstance(value, str) or len(value) > QUESTION_LIMIT:
            raise InputError(f"{name} must be text of at most {QUESTION_LIMIT} characters")
        if name in _NEEDED[kind] and not any(map(str.isalnum, value)):
            raise InputError(f"{name} is empty")
        values[name] = value if name == "text" else text(value)
    if values["product"] and values.get("category"):
        raise InputError("an answer is for a product or for a category, not both")
    if kind is Hiding:
        values["hidden"] = given.get("hidden") is not False
    return kind(**values)


def spoken_answer(answer: ShopAnswer) -> str:
    """Give what a shopper would hear of an answer, unless some of it would be lost."""
    if not any(map(str.isalnum, answer.answer)):
        raise InputError("the answer is empty")
    if lost := unsaid_parts(answer.answer):
        raise InputError(f"{lost[0]!r} cannot be said aloud; put it in words")
    return shop_speech(answer.answer)


def replaced_by(overlay: Overlay, answer: ShopAnswer) -> list[ShopAnswer]:
    """Find the earlier answers, for the same products, to the same question or its opposite."""
    scope, vector = answer.record.product, understand(answer.question).encoding.vector
    places = [n for n, earlier in enumerate(overlay.answers) if earlier.record.product == scope]
    nearest = (places[n] for n in top(overlay.vectors[places] @ vector, _COMPARED))
    return [overlay.answers[n] for n in nearest if confirm(answer.question, overlay.questions[n])]


def withdrawal(answer: ShopAnswer) -> ShopAnswer:
    """Give the correction that withdraws an answer."""
    return replace(answer, answer="")


def export_corrections(overlay: Overlay) -> Iterator[str]:
    """Give JSON lines, which the title tagger's training and `build` can also read."""
    for item in (*overlay.titles, *overlay.answers, *overlay.hidden):
        kept = {k: v for k, v in vars(item).items() if k != "time" and (v or k != "category")}
        yield json.dumps(kept, ensure_ascii=False)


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
