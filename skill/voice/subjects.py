"""Works out which product a question is about."""

from dataclasses import dataclass

from skill.store.entries import category_key
from skill.titles.mentions import Mention, find_mention
from skill.titles.search_words import plain_words, terms
from skill.titles.spoken import parts_of
from skill.voice.picking import among_results
from skill.voice.turn import Turn


@dataclass(frozen=True)
class Subject:
    """The products that a question names, the naming words, and the question with "it" for them."""

    products: list[str]
    words: str
    question: str


def _opens_a_name(turn: Turn, word: str) -> bool:
    return word in turn.locale.grammar["articles"] + turn.locale.grammar["demonstratives"]


def _starts(turn: Turn, words: list[str]) -> list[int]:
    """Give the places where a product's name could start, in order of preference."""
    grammar = turn.locale.grammar
    verb = next((i for i, word in enumerate(words) if word in grammar["auxiliaries"]), -1)
    leading = grammar["possessing" if turn.state.product and verb == 0 else "prepositions"]
    after_preposition = [i + 1 for i, word in enumerate(words) if word in leading]
    if verb != 0 and words[0] not in turn.locale.hear["openings"]:  # a statement
        starts = [0, *after_preposition]
    elif verb == 0:
        starts = [1, *after_preposition]
    else:  # in "how long is the cord on the kettle", the product is not the subject
        starts = [*after_preposition, verb + 1]
    if not turn.state.product:  # so it must name one somewhere: "can i use the kettle abroad"
        starts += [i for i, word in enumerate(words) if word in grammar["determiners"]]
        starts += [i + 1 for i, word in enumerate(words[:-1]) if _opens_a_name(turn, word)]
        # The name's first word may be misheard: "the huff water dispenser".
        starts += [i + 2 for i, word in enumerate(words[:-2]) if word in grammar["determiners"]]
    closed = (grammar[kind] for kind in ("subjects", "pronouns", "prepositions", "auxiliaries"))
    never = set(turn.locale.hear["openings"]).union(*closed)
    # After "does it work with", a product's name is part of the question.
    pronoun = next((i for i, word in enumerate(words) if word in grammar["pronouns"]), len(words))
    return [start for start in starts if start < pronoun and words[start] not in never]


def _is_another_product(turn: Turn, mention: Mention, *, beside_pronoun: bool) -> bool:
    """Tell "is the whistling kettle loud" from "is the car seat included"."""
    if not turn.state.product:
        is_elsewhere = turn.state.shown and {*turn.state.results}.isdisjoint(mention.products)
        return not is_elsewhere or mention.by_name or mention.unmistakable
    current, named = (turn.store.listing(key) for key in (turn.state.product, mention.products[0]))
    noun = terms(plain_words(parts_of(current).name)[-1:])
    if mention.length > 1 and mention.last_term.endswith(tuple(noun)):
        return True
    if beside_pronoun or mention.terms <= {*terms(plain_words(current.product.title))}:
        return False
    categories = {category_key(listing.product.category) for listing in (current, named)}
    if named.product.id in turn.state.results:
        return mention.by_name
    if len(categories) > 1:
        return mention.unmistakable
    # "Model" opens a few titles, but is no name: many more have it further on.
    holders = min(turn.store.products.frequencies(mention.terms).values(), default=0)
    return mention.by_name and (mention.length > 1 or holders <= 2 * len(mention.products))


def _phrase_start(turn: Turn, words: list[str], start: int) -> int:
    """Go back over the "a" before a name, or the "the" and the misheard word before it."""
    determiners = turn.locale.grammar["determiners"]
    if start > 0 and _opens_a_name(turn, words[start - 1]):
        return start - 1
    skips_one = start > 1 and words[start - 2] in determiners and words[start] not in determiners
    return start - 2 if skips_one and not turn.state.product else start


def subject_of(turn: Turn, question: str) -> Subject | None:
    """Find the product that a question is about, if it names one."""
    words, grammar, state = question.split(), turn.locale.grammar, turn.state
    has_pronoun = turn.locale.has("pronouns", question)
    for start in _starts(turn, words):
        first = start + (words[start] in grammar["determiners"])
        named: list[str] | None = None
        end = next((i + 1 for i in range(first + 1, len(words)) if words[i] in ("one", "ones")), 0)
        if first > start and 0 < end - first <= 3:
            named = among_results(turn, " ".join(words[first:end]))
        if not named and (mention := find_mention(turn.store.products, words[first:])):
            end = first + mention.length
            in_view = [key for key in mention.products if key in state.shown]
            if state.product in mention.products and not mention.exact:
                named = [state.product]
            elif (first > start or mention.by_name or not state.product) and _is_another_product(
                turn, mention, beside_pronoun=has_pronoun
            ):
                named = mention.products[:1] if mention.exact else in_view or mention.products
        if named:
            asked = [*words[: _phrase_start(turn, words, start)], "it", *words[end:]]
            return Subject(named, " ".join(words[first:end]), " ".join(asked))
    return None


def other_named(turn: Turn, text: str) -> str:
    """Give the words of a command that name a product, unless it is the current one."""
    articles = turn.locale.grammar["articles"]
    words = ["the" if word in articles else word for word in text.split()]
    if subject := subject_of(turn, " ".join(words)):
        return "" if subject.products == [turn.state.product] else subject.words
    for start in range(len(words)):
        mention = find_mention(turn.store.products, words[start:])
        if mention and mention.unmistakable and turn.state.product not in mention.products:
            return " ".join(words[start : start + mention.length])
    return ""


def names_a_product(turn: Turn, text: str) -> bool:
    """Tell "a glass kettle" from "stainless steel"."""
    words = text.split()
    return any(
        find_mention(turn.store.products, words[start:]) for start in range(min(4, len(words)))
    )
