"""What the console's pages are told of products, answers and the inbox."""

from dataclasses import asdict
from typing import Any

from skill.answers.passages import is_shown
from skill.domain import Listing, opening_of
from skill.merchant.inbox import Waiting
from skill.merchant.title_review import TitleCheck, check_title, tagged_words
from skill.shop import Answer
from skill.store.interface import Store
from skill.summaries import details_of

Json = dict[str, Any]
_MOST = 200  # of a product's reviews, and of its questions


def _named(listing: Listing | None, key: str = "") -> Json:
    """Name a product by its whole title and its id, as short titles may be alike."""
    if listing is None:
        return {"product": key, "label": f"{key}, now removed" if key else "The whole shop"}
    product = listing.product
    return {
        "product": product.id,
        "label": f"{product.title or product.short_title} ({product.id})",
    }


def _statement(speaker: str, product: str, text: str, *, shown: bool) -> Json:
    return {"speaker": speaker, "product": product, "text": text, "hidden": not shown}


def title(check: TitleCheck) -> Json:
    """Describe a title for its editor."""
    listing = check.listing
    return _named(listing) | {
        "title": listing.product.title or listing.product.short_title,
        "spoken": check.spoken,
        "words": tagged_words(listing),
        "flag": check.flag,
        "corrected": check.is_corrected,
    }


def product_page(store: Store, listing: Listing) -> Json:
    """Give all that the skill knows of a product."""
    (page,), key, shown = store.pages([listing]), listing.product.id, {*listing.reviews}
    return {
        **asdict(details_of(store, listing)),
        **title(check_title(store, listing)),
        "lines": [
            _statement(line.kind, key, line.text, shown=is_shown(listing, line))
            for line in page.passages
            if line.kind not in ("title", "review")
        ],
        "reviews": [
            _statement("review", key, review.text, shown=review in shown)
            for review in listing.product.reviews[:_MOST]
            if review.text
        ],
        "questions": [
            {
                "question": question.text,
                "answers": [
                    _statement(
                        "shop" if a.by_shop else "owner", key, a.text, shown=listing.shows(a.text)
                    )
                    for a in question.answers
                ],
            }
            for question in page.questions[:_MOST]
        ],
        "answers": [asdict(given) for given in store.head.overlay.answers if given.product == key],
        "is_cut": max(len(page.questions), len(listing.product.reviews)) > _MOST,
    }


def trial(answer: Answer) -> Json:
    """Describe a reply to the merchant's own question."""
    evidence = (_statement(e.speaker, e.product, e.text, shown=True) for e in answer.evidence)
    return {"speech": answer.speech, "source": answer.source, "evidence": [*evidence]}


def waiting(store: Store, item: Waiting) -> Json:
    """Describe an item of the inbox."""
    hidden = {(hiding.product, hiding.text) for hiding in store.head.overlay.hidden}
    evidence = (_statement(*said, shown=said[1:] not in hidden) for said in item.grounds.evidence)
    told = {name: getattr(item, name) for name in ("wordings", "unanswered", "wrong", "reply")}
    return _named(item.listing) | told | {"source": item.grounds.source, "evidence": [*evidence]}


def answers(store: Store) -> Json:
    """List the merchant's answers, the newest first, and then those of a shop-wide file."""
    overlay = store.head.overlay
    own = [
        _named(store.products.get(given.product), given.product)
        | asdict(given)
        | ({"label": f"All in {given.category}"} if given.category else {})
        for given in sorted(overlay.answers, key=lambda given: -given.time)
    ]
    hidden = {hiding.text for hiding in overlay.hidden if not hiding.product}
    imported = [
        _statement("shop", "", text, shown=opening_of(text) not in hidden) | {"question": q.text}
        for q in overlay.shop_wide
        for text in q.texts
    ]
    return {
        "answers": own,
        "imported": imported,
        "categories": [*filter(None, store.category_names)],
    }
