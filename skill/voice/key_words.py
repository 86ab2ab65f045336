"""Picks out the words that say which product is wanted."""

from skill.titles.search_words import term
from skill.voice.searching import is_in_a_title
from skill.voice.subjects import other_named
from skill.voice.turn import Turn

Scored = list[tuple[str, float]]
"""Words, each with the chance that it is key."""

_KEY = 0.5
_ATTACHED = 2  # words after the last key one
_SHORTEST_PURPOSE = 5  # letters


def _places(words: Scored) -> list[int]:
    return [place for place, (_, chance) in enumerate(words) if chance >= _KEY]


def _joined(words: Scored) -> str:
    return " ".join(word for word, _ in words)


def key_span(words: Scored) -> str:
    """Give all the words from the first key word to the last."""
    keys = _places(words)
    return _joined(words[keys[0] : keys[-1] + 1]) if keys else ""


def key_words(turn: Turn, words: Scored) -> str:
    """Drop the filler of "i need a lamp that comes with a dimmer": "lamp with dimmer"."""
    if not (keys := _places(words)):
        return other_named(turn, _joined(words))
    if turn.locale.has("negations", _joined(words[keys[0] : keys[-1] + _ATTACHED + 1])):
        return _joined(words[keys[0] :])  # "with no nuts" is no filler
    span, grammar = words[keys[0] : keys[-1] + 1], turn.locale.grammar
    return " ".join(w for w, chance in span if chance >= _KEY or w in grammar["prepositions"])


def search_words(turn: Turn, words: Scored) -> str:
    """Give the key words, and a purpose that seemed filler if a title has it: "to take camping"."""
    plain, last = key_words(turn, words), max(_places(words), default=len(words))
    after = [word for word, _ in words[last + 1 :] if len(word) >= _SHORTEST_PURPOSE]
    sold = turn.store.products.frequencies(map(term, after))
    narrower = " ".join([plain, *(word for word in after if term(word) in sold)])
    return narrower if sold and is_in_a_title(turn, narrower) else plain
