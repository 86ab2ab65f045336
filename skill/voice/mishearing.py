"""Mends words of a question that speech recognition got wrong, from the product's own words."""

import re
from functools import cache
from itertools import pairwise, product

from rapidfuzz.distance import Hamming

from skill.inference.homophones import respell
from skill.inference.vocabulary import vocabulary
from skill.inference.wording import normalise
from skill.store.entries import Listing
from skill.store.interface import Category
from skill.titles.search_words import sound_of
from skill.voice.turn import Turn

_NEAREST, _NEAR = 2, 0.5  # questions, and their cosine
_UNRELATED = 0.2  # the cosine of two words
_TELLING = 4  # letters: "the" or "it" beside a word says too little of it


def _words_of(text: str) -> list[str]:
    return re.findall(r"\w+", normalise(text))


def _all_words(category: Category, row: int) -> set[str]:
    page = category.page(row)
    texts = [item.text for group in (page.questions, page.passages) for item in group]
    return set(re.findall(r"\w+", " ".join(texts).lower()))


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


def as_spoken(turn: Turn, listing: Listing, question: str) -> str:
    """Respell a word only as one that the product's questions or listing use, and not itself."""
    category = turn.store.category(listing.product.category)
    known = cache(lambda: _all_words(category, listing.row))
    question = respell(question, known)
    vector = turn.understand(question).vector
    nearest = category.index.own_questions(listing.row, vector, _NEAREST)
    swaps: dict[str, str] = {}
    for row in nearest.rows[nearest.vectors @ vector >= _NEAR]:
        swaps = _likelier(_words_of(question), _words_of(category.question(row).text)) | swaps
    return " ".join(swaps[w] if w in swaps and w not in known() else w for w in question.split())
