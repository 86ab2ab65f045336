"""Reads what a folder of format 1 holds, so that a build can write it again."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from skill.catalog.records import Catalog
from skill.errors import DamagedStoreError
from skill.store.corrections import ShopAnswer, TitleCorrection
from skill.store.embedded.manifest import Manifest
from skill.store.embedded.parts import Part
from skill.store.format_1 import product_from, question_from
from skill.store.overlay import Overlay

CORRECTIONS = "corrections.sqlite"
_QUESTIONS = "SELECT product, text, answers FROM questions WHERE by_shop = ?"


def old_records(folder: Path, manifest: Manifest) -> Catalog:
    """Read the products and their questions."""
    catalog = Catalog()
    for (record,) in Part(folder, manifest.catalog, ()).query("SELECT record FROM products"):
        catalog.add(product_from(record), ())
    for part in manifest.categories.values():
        questions = (question_from(*row) for row in Part(folder, part, ()).query(_QUESTIONS, False))
        catalog.questions.update((question.key, question) for question in questions)
    return catalog


def _indexed_corrections(folder: Path, manifest: Manifest) -> Overlay:
    titles, rows = (
        [],
        Part(folder, manifest.catalog, ()).query("SELECT record, parts FROM products"),
    )
    for record, parts in rows:
        brand, name, detail, _, is_corrected = json.loads(parts or '["", "", "", 0, false]')
        if is_corrected:
            product = product_from(record)
            titles.append(TitleCorrection(product.id, product.title, brand, name, detail))
    answers = [
        ShopAnswer(product, text, json.loads(given)[0][0])
        for part in manifest.categories.values()
        for product, text, given in Part(folder, part, ()).query(_QUESTIONS, True)
    ]
    return Overlay().corrected([*titles, *answers], 0)


def old_corrections(folder: Path, manifest: Manifest) -> Overlay:
    """Read the corrections' own file. If that is lost, the index holds what they made."""
    path = folder / CORRECTIONS
    if not (path.exists() and path.stat().st_size):
        return _indexed_corrections(folder, manifest)
    try:
        with closing(sqlite3.connect(path)) as database:
            titles = database.execute("SELECT * FROM titles").fetchall()
            answers = database.execute("SELECT product, question, answer, time FROM answers")
            return Overlay(
                tuple(TitleCorrection(*row) for row in titles),
                tuple(ShopAnswer(*row) for row in answers),
            )
    except sqlite3.Error as error:
        raise DamagedStoreError(folder, f"{CORRECTIONS} is unreadable") from error
