"""Reduces titles and spoken searches to the same words."""

import re
import unicodedata
from functools import lru_cache

import jellyfish
import Stemmer
from text_to_num import alpha2digit

from skill.titles.speakable import roman_as_digits

_PIECE = re.compile(r"[^\W\d_]+|\d+")


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return str(Stemmer.Stemmer("english", 0).stemWord(word))  # a stemmer is not thread-safe


def plain_words(text: str) -> list[str]:
    """Fold case, accents and number words, and split letters from digits: "PS4" is "ps", "4"."""
    text = roman_as_digits(text.upper()).lower().replace("&", " and ").replace("+", " plus ")
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    spaced = re.sub(r"['’™®]", "", "".join(letters))
    return _PIECE.findall(
        re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", alpha2digit(spaced, "en", threshold=0))
    )


def term(*words: str) -> str:
    """Give the index term of a word, or of several run together: "play station"."""
    return _stem("".join(words))


def noun_term(name: str) -> str:
    """Give the term of a name's last word, which says what the product is."""
    return term(*name.split()[-1:])


def terms(words: list[str]) -> list[str]:
    """Give the terms of the words and of each two neighbours, which speech may join."""
    return [*map(term, words), *map(term, words, words[1:])]


def sound_of(word: str) -> str:
    """Give a key that is the same for words that sound alike."""
    return jellyfish.metaphone(word)
