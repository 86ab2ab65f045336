"""Step 2: the sentence or attribute of a listing or review that answers."""

from dataclasses import dataclass

from skill.answers.excerpts import attribute_excerpt, passage_excerpt, sentences
from skill.answers.findings import Evidence, Stance
from skill.catalog.records import Product
from skill.inference.matcher import weigh_passage
from skill.inference.sessions import Floats
from skill.store.category import Category
from skill.store.entries import Passage, PassageKind
from skill.store.index import top

PASSAGE_LIMIT = 2000
"""For one product. Its listing comes before its reviews."""
_WORTH_WEIGHING = 0.25
_ANSWERS = 0.8
_PLAINLY = 0.8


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


def nearest_passages(
    category: Category, product: int, question: Floats
) -> list[tuple[Passage, float]]:
    """Find the few passages that may answer, with their cosines, nearest first."""
    own = category.index.own_passages(product)
    cosines = category.index.passages[own].astype("f4") @ question
    near = [place for place in top(cosines, 3) if cosines[place] >= _WORTH_WEIGHING]
    return [(category.passage(own.start + place), float(cosines[place])) for place in near]


def best_quote(
    product: str, question: str, candidates: list[tuple[Passage, float]], *, yes_no: bool
) -> Quote | None:
    """Cross-encode the candidates, and quote the one that best answers, if any does."""
    weighed = []
    for passage, cosine in candidates:
        yes, no, _, nothing = map(float, weigh_passage(question, passage.text))
        if 1 - nothing >= _ANSWERS:
            weighed.append((cosine / 2 - nothing, passage, yes, no))
    if not weighed:
        return None
    _, passage, yes, no = max(weighed, key=lambda item: item[0])
    # A review is one person's remark, not an answer to this question, so it is only quoted.
    settles = yes_no and passage.kind != "review" and max(yes, no) >= _PLAINLY
    stance: Stance = "unsettled" if not settles else "yes" if yes > no else "no"
    excerpt = attribute_excerpt if passage.kind == "attribute" else passage_excerpt
    spoken = excerpt(passage.text, question)
    evidence = Evidence(passage.text, spoken, None, product, stance, passage.kind)
    return Quote(evidence, yes, no) if spoken else None
