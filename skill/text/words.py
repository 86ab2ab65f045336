"""Reduces written and spoken text to the same words."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path

import inflection
import jellyfish
import Stemmer
from text_to_num import alpha2digit

from skill.text.speakable import roman_as_digits

WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_PIECE = re.compile(r"[^\W\d_]+|\d+(?:[./]\d+)?")
_DOTTED_LETTERS = re.compile(r"(?<![\w.'])(?:[a-z]\. ?)+[a-z]\b\.?", re.IGNORECASE)
_PARTS = {name: part for part, names in WORDS["fractions"].items() for name in names}
_SPOKEN_FRACTION = re.compile(
    rf"\b(?:(?P<whole>\w+) and )?(?P<count>an?|one|two|three|five|seven|\d)[ -]"
    rf"(?P<part>{'|'.join(_PARTS)})\b"
    r"|\b(?P<part_alone>half|quarter)(?=(?: an?)?[ -](?:inch|pound|gallon))(?: an?)?"
)
_NUMBER_WORD = re.compile(
    r"\b(?:zero|one|two|th(?:ree|ir|ous)|f(?:our|or|ive|if|irst)|s(?:ix|even|econd)|eight|nin|ten"
    r"|eleven|twe|hundred|million)"
)
_SPELLINGS = {other: usual for usual, others in WORDS["spellings"].items() for other in others}


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    stemmer = Stemmer.Stemmer("english", 0)  # not thread-safe, so not shared
    return str(stemmer.stemWord(WORDS["irregular"].get(word, word)))


def join_letters(text: str) -> str:
    """Make one word of letters that were spelled out: "h. d. m. i." is "hdmi"."""
    return _DOTTED_LETTERS.sub(lambda found: re.sub(r"[. ]", "", found[0]), text)


def _fraction(found: re.Match[str]) -> str:
    count = "one" if found["count"] in (None, "a", "an") else found["count"]
    part = _PARTS[found["part"] or found["part_alone"]]
    return f"{found['whole'] or ''} {alpha2digit(count, 'en', threshold=0)}/{part}"


def plain_words(text: str) -> list[str]:
    """Fold case, accents and number words, and split letters from digits: "PS4" is "ps", "4"."""
    text = roman_as_digits(join_letters(text).upper()).lower()
    text = text.replace("&", " and ").replace("+", " plus ")
    if not text.isascii():
        spread = unicodedata.normalize("NFKD", re.sub("[™®]|(?=[¼-¾⅐-⅞])", " ", text))
        text = "".join(c for c in spread if not unicodedata.combining(c)).replace("\u2044", "/")
    text = _SPOKEN_FRACTION.sub(_fraction, re.sub(r"['’]|(?<=\d),(?=\d{3})", "", text))
    text = alpha2digit(text, "en", threshold=0) if _NUMBER_WORD.search(text) else text
    words = _PIECE.findall(re.sub(r"(?<=\d)(st|nd|rd|th|\.0+)\b", "", text))
    return [_SPELLINGS.get(word, word) for word in words]


def term(*words: str) -> str:
    """Give the index term of a word, or of several run together: "play station"."""
    return _stem("".join(words))


def terms(words: list[str]) -> list[str]:
    """Give the terms of the words and of each two neighbours, which speech may join."""
    return [*map(term, words), *map(term, words, words[1:])]


def content_words(text: str) -> list[str]:
    """Give the plain words, without those that only join others."""
    words = plain_words(text)
    return [word for word in words if word not in WORDS["joining"]] or words


def sound_of(word: str) -> str:
    """Give a key that is the same for words that sound alike."""
    return jellyfish.metaphone(word).removesuffix("R")  # many accents drop it


def singular(kind: str) -> str:
    """Name one product of a kind: "snowboards" is "snowboard", but "boots" stays."""
    is_pair = kind.rpartition(" ")[2].lower() in WORDS["pairs"]
    return kind if is_pair else str(inflection.singularize(kind))
