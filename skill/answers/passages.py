"""Step 2: the sentence or attribute of a listing or review that answers."""

from dataclasses import dataclass

import numpy as np

from skill.answers.ballot import Nearby
from skill.answers.excerpts import attribute_excerpt, passage_excerpt, sentences
from skill.answers.findings import Evidence, Speaker, Stance
from skill.answers.stance import is_helpful
from skill.catalog.records import Product
from skill.inference.matcher import weigh_passage
from skill.inference.sessions import Floats
from skill.store.entries import Passage, PassageKind
from skill.store.index import top
from skill.store.interface import Category

PASSAGE_LIMIT = 2000
"""For one product. Its listing comes before its reviews."""
_WORTH_WEIGHING = 0.3
_RELATED = 0.55
_QUESTION_HEAD_START = 0.1
_FULL_ANSWER = 5  # words
_USUAL_COSINE = 0.4
_ANSWERS = 0.9
_PLAINLY = 0.8


@dataclass(frozen=True)
class Candidate:
    """A passage, or an answer with its question and the part of it that is read out."""

    speaker: Speaker
    text: str
    cosine: float
    question: str | None = None
    spoken: str = ""

    @property
    def statement(self) -> str:
        """What the matcher reads. It learnt from sentences, so a title is made into one."""
        return f"it is a {self.text}" if self.speaker == "title" else self.spoken or self.text


@dataclass(frozen=True)
class Quote:
    """A passage that answers."""

    evidence: Evidence
    yes: float
    no: float


def passages_of(product: Product) -> list[Passage]:
    """Split a product's listing and reviews into passages."""
    attributes = [
        f"{name.replace('_', ' ')}: {value}" for name, value in product.attributes.items()
    ]
    if options := [variant.title for variant in product.variants if variant.title]:
        attributes.append(f"Options: {', '.join(options)}")
    texts: dict[PassageKind, list[str]] = {
        "title": [product.title] if product.title else [],
        "attribute": attributes,
        "listing": [s for text in (*product.bullets, product.description) for s in sentences(text)],
        "review": [sentence for review in product.reviews for sentence in sentences(review)],
    }
    passages = (Passage(kind, text) for kind, group in texts.items() for text in group)
    return [p for p in dict.fromkeys(passages) if any(map(str.isalpha, p.text))][:PASSAGE_LIMIT]


def _nearest_answer(category: Category, own: Nearby) -> list[Candidate]:
    """Take a full answer to the nearest question, which may say what the shopper wants too."""
    if not len(own.rows) or (cosine := float(own.cosines.max())) < _RELATED:
        return []
    stored = category.question(own.rows[own.cosines.argmax()])
    full = (a for a in stored.answers if is_helpful(a) and len(a.spoken.split()) >= _FULL_ANSWER)
    speaker: Speaker = "shop" if stored.by_shop else "owner"
    # Two questions lie nearer each other than a question and its answer do.
    return [
        Candidate(speaker, a.text, cosine - _QUESTION_HEAD_START, stored.text, a.spoken)
        for a in full
    ][:1]


def candidates(category: Category, product: int, question: Floats, own: Nearby) -> list[Candidate]:
    """Find the few texts of this product that may answer, nearest first."""
    cosines = category.index.describe(np.array([product]), PASSAGE_LIMIT).passages[0] @ question
    near = [place for place in top(cosines, 3) if cosines[place] >= _WORTH_WEIGHING]
    passages = ((category.passage(product, place), float(cosines[place])) for place in near)
    found = [Candidate(passage.kind, passage.text, cosine) for passage, cosine in passages]
    return sorted(found + _nearest_answer(category, own), key=lambda item: -item.cosine)


def best_quote(
    product: str, question: str, found: list[Candidate], *, yes_no: bool
) -> Quote | None:
    """Cross-encode the candidates, and quote the one that best answers, if any does."""
    weighed = []
    for candidate in found:
        yes, no, _, nothing = map(float, weigh_passage(question, candidate.statement))
        # The encoder is a second opinion on passages; the matcher undervalues terse attributes.
        nearness = 0 if candidate.question else max(0, candidate.cosine - _USUAL_COSINE) / 2
        if 1 - nothing + nearness >= _ANSWERS:
            weighed.append((candidate.cosine - nothing, candidate, yes, no))
    if not weighed:
        return None
    _, best, yes, no = max(weighed, key=lambda item: item[0])
    # A review, or an answer to another question, is one person's remark, so it is only quoted.
    settles = (
        yes_no and best.speaker in ("title", "attribute", "listing") and max(yes, no) >= _PLAINLY
    )
    stance: Stance = "unsettled" if not settles else "yes" if yes > no else "no"
    excerpt = attribute_excerpt if best.speaker == "attribute" else passage_excerpt
    spoken = best.spoken or excerpt(best.text, question)
    evidence = Evidence(
        best.text,
        spoken,
        best.question,
        product,
        stance,
        best.speaker,
        needs_question=bool(best.question),
    )
    return Quote(evidence, yes, no) if spoken else None
