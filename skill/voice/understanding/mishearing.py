"""Mends words of a question that speech recognition got wrong, from the product's own words."""

import re
from functools import cache
from itertools import pairwise, product

from rapidfuzz.distance import Hamming

from skill.answers.passages import passages_of
from skill.domain import Listing
from skill.inference.homophones import respell
from skill.inference.sessions import Floats
from skill.inference.vocabulary import vocabulary
from skill.inference.wording import normalise
from skill.store.index import top
from skill.store.interface import Store
from skill.text.words import sound_of

_KNOWN = 12  # questions whose words are the product's
_NEAREST, _NEAR = 2, 0.5  # questions, and their cosine
_UNRELATED = 0.2  # the cosine of two words
_TELLING = 4  # letters: "the" or "it" beside a word says too little of it


def _words_of(text: str) -> list[str]:
    return re.findall(r"\w+", normalise(text))


def _is_mishearing(heard: str, word: str) -> bool:
    """Tell "part" for "port" from "ipad" for "ipod": recognition errs by sound, not by sense."""
    is_one_vowel_apart = Hamming.distance(heard, word) == 1 and sound_of(heard) == sound_of(word)
    if not (is_one_vowel_apart and len(heard) == len(word) and (heard + word).isalpha()):
        return False
    first, second = map(vocabulary("wordpiece").word_vector, (heard, word))
    return vocabulary("wordpiece").has_word(word) and bool(first @ second < _UNRELATED)


def _likelier(words: list[str], stored: list[str]) -> dict[str, str]:
    """Find words that stand where a stored question has one like them: "charging part"."""
    places = [*product(pairwise(words), pairwise(stored))]
    places += [(heard[::-1], written[::-1]) for heard, written in places]
    return {
        word: meant
        for (beside, word), (neighbour, meant) in places
        if beside == neighbour and len(beside) >= _TELLING and _is_mishearing(word, meant)
    }


def mended(store: Store, listing: Listing, question: str, vector: Floats) -> str:
    """Respell a word only as one that the product's questions or listing use, and not itself."""
    category = store.category(listing.product.category)
    nearest = category.index.own_questions(listing.row, vector, _KNOWN)

    @cache
    def known() -> set[str]:
        texts = [category.question(row).text for row in nearest.rows]
        texts += [passage.text for passage in passages_of(listing.product)]
        return set(re.findall(r"\w+", " ".join(texts).lower()))

    swaps: dict[str, str] = {}
    best = top(cosines := nearest.vectors @ vector, _NEAREST)
    for row in nearest.rows[best[cosines[best] >= _NEAR]]:
        swaps = _likelier(_words_of(question), _words_of(category.question(row).text)) | swaps
    words = respell(question, known).split()
    return " ".join(
        swaps[word] if word in swaps and word not in known() else word for word in words
    )
