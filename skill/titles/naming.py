"""Decides which words name a product: its title, or the tagger's part of it, and its kind."""

import re
from dataclasses import replace

from skill.catalog.kinds import head_words, kind_of
from skill.catalog.records import Product
from skill.domain import TitleParts
from skill.inference.calibration import thresholds
from skill.inference.encoder import encode
from skill.text.thesaurus import is_listed, related
from skill.text.words import WORDS, plain_words, singular, term
from skill.titles.tagger import tag_title
from skill.titles.words import plain_title

_SHORT = 5  # words
_BARE = 4


def kind_likeness(title: str, kind: str) -> float:
    """Give how far a title already says what kind of thing it is, as "Backpack" says "Bags"."""
    heads, kinds = ({*map(term, head_words(text))} for text in (title, kind))
    if any(heads & {*related(one)} for one in kinds):
        return 1.0
    if not any(map(is_listed, heads)):  # no word for a kind of thing, whatever it brings to mind
        return 0.0
    return float(encode(title).vector @ encode(kind).vector)


def _unsaid_kind(title: str, kind: str) -> str:
    is_one_kind = len(head_words(kind)) == 1 and len(kind.split()) <= 3
    if not is_one_kind or len(title.split()) > _BARE:
        return ""
    has_noun = any(term(word).endswith(term(*head_words(kind))) for word in plain_words(title))
    is_a_department = singular(kind) == kind and kind.split()[-1].lower() not in WORDS["pairs"]
    if is_a_department and any(is_listed(term(word)) for word in head_words(title)):
        return ""  # a mug is not an "outdoor"
    if has_noun or kind_likeness(title, kind) >= thresholds().says_its_kind:
        return ""
    return singular(" ".join(word if word.isupper() else word.lower() for word in kind.split()))


def name_parts(product: Product) -> TitleParts:
    """Name a product. A short title stays as it is; a bare one gains its kind and its brand."""
    parts, title = tag_title(product.title), plain_title(product.title)
    if len(title.split()) > _SHORT or re.search(r"[,|]", title) or not parts.confidence:
        return parts
    brand = parts.brand if title.startswith(f"{parts.brand} ") else ""
    kind = _unsaid_kind(title, kind_of(product))
    needs_brand = kind or title[:1].isdigit()
    if (
        needs_brand
        and product.brand
        and len(f"{product.brand} {title} {kind}".split()) <= _SHORT + 1
    ):
        brand = product.brand
    name = title.removeprefix(f"{brand} ") if brand else title
    return replace(parts, brand=brand, name=name, detail="", confidence=1.0, kind=kind)
