"""What the last build computed, as far as the same models would compute it again."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from skill.inference.sessions import Floats
from skill.store.entries import ReadAnswer, TitleParts
from skill.store.manifest import current_models
from skill.store.store import Store
from skill.titles.spoken import spoken_title

QuestionReading = tuple[NDArray[np.float16], float, float]
"""A question's vector, and the probabilities that it is yes/no and that it is sensitive."""


@dataclass
class Reusable:
    """Model outputs, by their input."""

    titles: dict[str, TitleParts] = field(default_factory=dict)
    names: dict[str, Floats] = field(default_factory=dict)
    questions: dict[str, QuestionReading] = field(default_factory=dict)
    passages: dict[str, NDArray[np.float16]] = field(default_factory=dict)
    answers: dict[tuple[str, str], ReadAnswer] = field(default_factory=dict)


def reusable(store: Store) -> Reusable:
    """Collect a store's cached values. Vectors stay memory-mapped."""
    same = {
        model
        for model, mark in current_models().items()
        if store.manifest.models.get(model) == mark
    }
    kept = Reusable()
    listings = list(store.products.all())
    if "tagger" in same:
        tagged = (item for item in listings if item.parts and not item.parts.corrected)
        kept.titles = {item.product.title: item.parts for item in tagged if item.parts}
    if same >= {"tagger", "encoder"}:
        kept.names = dict(
            zip(map(spoken_title, listings), store.products.name_vectors, strict=False)
        )
    for category in store.categories():
        for question, vector in zip(
            category.all_questions(), category.index.questions, strict=True
        ):
            if "encoder" in same:
                kept.questions[question.text] = (vector, question.yes_no, question.sensitive)
            if "reader" in same:
                kept.answers.update({(question.text, a.text): a for a in question.answers})
        if "encoder" in same:
            texts = (passage.text for passage in category.all_passages())
            kept.passages.update(zip(texts, category.index.passages, strict=True))
    return kept
