"""Picks out the words that say which product is wanted."""

from skill.titles.mentions import LONGEST_NAME, find_mention
from skill.titles.search import search
from skill.titles.search_words import term
from skill.voice.references import among_results, content_words
from skill.voice.turn import Turn

Scored = list[tuple[str, float]]
"""Words, each with the chance that it is key."""

_KEY = 0.5
_WHOLLY = 0.85  # allows for one word that sounds like the title's
_SHORTEST_PURPOSE = 5  # letters


def _places(words: Scored) -> list[int]:
    return [place for place, (_, chance) in enumerate(words) if chance >= _KEY]


def key_span(words: Scored) -> str:
    """Give all the words from the first key word to the last."""
    keys = _places(words)
    return " ".join(word for word, _ in words[keys[0] : keys[-1] + 1]) if keys else ""


def key_words(turn: Turn, words: Scored) -> str:
    """Drop the filler of "i need a lamp that comes with a dimmer": "lamp with dimmer"."""
    keys, links = _places(words), turn.locale.grammar["prepositions"]
    span = words[keys[0] : keys[-1] + 1] if keys else []
    return " ".join(word for word, chance in span if chance >= _KEY or word in links)


def is_in_a_title(turn: Turn, text: str) -> bool:
    """Tell whether one title has all the words, as in "play station eye camera"."""
    matches = search(turn.store.products, " ".join(content_words(turn, text)))
    return any(match.coverage >= _WHOLLY for match in matches)


def is_a_name(turn: Turn, text: str) -> bool:
    """Tell whether the words name a product, as "the last of us" and "the other one" do."""
    words = content_words(turn, text)
    mention = len(words) <= LONGEST_NAME and find_mention(turn.store.products, words)
    is_whole = mention and mention.by_name and mention.length == len(words)
    return bool(is_whole or (" " in text and among_results(turn, text)))


def search_words(turn: Turn, words: Scored) -> str:
    """Give the key words, and a purpose that seemed filler if a title has it: "to take camping"."""
    if not (plain := key_words(turn, words)):  # then any kind of product that was mentioned
        mentions = ((word, find_mention(turn.store.products, [word])) for word, _ in words)
        return next((word for word, found in mentions if found and found.unmistakable), "")
    after = [w for w, _ in words[_places(words)[-1] + 1 :]]
    sold = turn.store.products.frequencies(term(w) for w in after if len(w) >= _SHORTEST_PURPOSE)
    narrower = " ".join([plain, *(word for word in after if term(word) in sold)])
    return narrower if sold and is_in_a_title(turn, narrower) else plain
