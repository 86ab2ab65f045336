"""Works out which product the shopper means."""

import re
from dataclasses import dataclass
from decimal import Decimal

from skill.answers.offer import offer_of
from skill.answers.passages import passages_of
from skill.inference.wording import normalise
from skill.store.entries import category_key
from skill.titles.hearing import Reading, loose_readings, read_words, share_read
from skill.titles.mentions import Mention, find_mention
from skill.titles.search_words import plain_words, term, terms
from skill.titles.spoken import parts_of
from skill.voice.turn import MOST_RESULTS, PAGE, Turn

_LONGEST_OBJECT = 3  # words
_LISTING = 1000  # characters


@dataclass(frozen=True)
class Subject:
    """The products that a question names, and the question with "it" in their place."""

    products: list[str]
    question: str


def content_words(turn: Turn, text: str) -> list[str]:
    """Drop the "a" of "a kettle" and the "one" of "the red one"."""
    words, grammar = text.split(), turn.locale.grammar
    while len(words) > 1 and words[0] in grammar["fillers"]:
        words.pop(0)
    while len(words) > 1 and words[-1] in grammar["closers"]:
        words.pop()
    return words


def _priced_about(turn: Turn, amount: Decimal) -> list[str]:
    """Take "the 70 dollar one" for the one at 69.99."""
    prices = {key: offer_of(turn.store.listing(key).product).price for key in turn.state.shown}
    gaps = {key: abs(price - amount) for key, price in prices.items() if price}
    return [key for key, gap in gaps.items() if gap == min(gaps.values()) and gap <= amount / 10]


def by_position(turn: Turn, text: str) -> list[str] | None:
    """Resolve "the second one" or "the cheaper one". Empty if there is no such choice."""
    state, grammar = turn.state, turn.locale.grammar
    phrase, shown = " ".join(content_words(turn, text)), state.shown
    number = "".join(plain_words(phrase))
    if not shown:
        return None
    if number.isdecimal() and len(number) < 3 and 0 < int(number) <= MOST_RESULTS:
        return (shown if int(number) <= PAGE else state.results)[int(number) - 1 : int(number)]
    if phrase in grammar["cheapest"] + grammar["dearest"]:
        prices = {key: offer_of(turn.store.listing(key).product).price for key in shown}
        known = [price for price in prices.values() if price]
        wanted = (min if phrase in grammar["cheapest"] else max)(known, default=0)
        return [key for key, price in prices.items() if price == wanted]
    priced = rf"(?=\$|.*(?:{turn.locale.units})$)\$?(\d+(?:\.\d+)?)(?:[ -][a-z]+)?"
    if amount := re.fullmatch(priced, normalise(phrase)):
        return _priced_about(turn, Decimal(amount[1]))
    places = {
        "top": shown[:1],
        "middle": shown[1:-1],
        "last": shown[-1:],
        "other": [key for key in shown if key != state.product],
    }
    return next((keys for kind, keys in places.items() if phrase in grammar[kind]), None)


def among_results(turn: Turn, text: str) -> list[str] | None:
    """Resolve words that pick from the results, by place or by name, those read out first."""
    if (placed := by_position(turn, text)) is not None:
        return placed
    words = plain_words(" ".join(content_words(turn, text)))
    readings = read_words(turn.store.products, words) if turn.state.results else []

    def is_named(key: str) -> bool:
        product = turn.store.listing(key).product
        own = set(terms(plain_words(f"{product.brand} {product.title} {product.short_title}")))
        return len({place for r in readings if r.term in own for place in r.places}) == len(words)

    groups = (turn.state.shown, turn.state.results) if readings else ()
    return next(filter(None, ([*filter(is_named, group)] for group in groups)), None)


def by_description(turn: Turn, text: str) -> tuple[list[str], float]:
    """Give the listed products whose listings best fit the words, and how well, from 0 to 1."""
    links = turn.locale.grammar["prepositions"] + turn.locale.grammar["fillers"]
    words = plain_words(" ".join(word for word in content_words(turn, text) if word not in links))
    exact = [Reading(range(n, n + 1), term(word), 1.0) for n, word in enumerate(words)]
    fits = {}
    for key in turn.state.shown if words else ():
        passages = passages_of(turn.store.listing(key).product)
        own = plain_words(" ".join(p.text for p in passages if p.kind != "review")[:_LISTING])
        readings = exact + loose_readings(words, " ".join(own))
        fits[key] = share_read(readings, [1.0] * len(words), {*terms(own)})
    best = max(fits.values(), default=0)
    return [key for key, fit in fits.items() if fit == best], best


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
        leads = grammar["articles"] + grammar["demonstratives"]
        starts += [i + 1 for i, word in enumerate(words[:-1]) if word in leads]
    closed = (grammar[kind] for kind in ("subjects", "pronouns", "prepositions", "auxiliaries"))
    never = set(turn.locale.hear["openings"]).union(*closed)
    # After "does it work with", a product's name is part of the question.
    pronoun = next((i for i, word in enumerate(words) if word in grammar["pronouns"]), len(words))
    return [start for start in starts if start < pronoun and words[start] not in never]


def _is_another_product(turn: Turn, mention: Mention, *, beside_pronoun: bool) -> bool:
    """Tell "is the whistling kettle loud" from "is the car seat included"."""
    if not turn.state.product:
        return True
    current, named = (turn.store.listing(key) for key in (turn.state.product, mention.products[0]))
    noun = terms(plain_words(parts_of(current).name)[-1:])
    if mention.length > 1 and any(word.endswith(tuple(noun)) for word in mention.terms):
        return True
    if beside_pronoun or mention.terms <= {*terms(plain_words(current.product.title))}:
        return False
    categories = {category_key(listing.product.category) for listing in (current, named)}
    is_near = len(categories) == 1 or named.product.id in turn.state.results
    return mention.by_name if is_near else mention.unmistakable


def subject_of(turn: Turn, question: str) -> Subject | None:
    """Find the product that a question is about, if it names one."""
    words, grammar, state = question.split(), turn.locale.grammar, turn.state
    has_pronoun = any(word in grammar["pronouns"] for word in words)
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
            leads = grammar["articles"] + grammar["demonstratives"]
            before = words[: start - (words[start - 1] in leads and start > 0)]
            return Subject(named, " ".join([*before, "it", *words[end:]]))
    return None


def names_a_product(turn: Turn, text: str) -> bool:
    """Tell "a glass kettle" from "stainless steel"."""
    words = text.split()
    return any(
        find_mention(turn.store.products, words[start:]) for start in range(min(4, len(words)))
    )


def with_new_object(turn: Turn, text: str) -> str:
    """After "does it work with ps4", take "and pc" for "does it work with pc"."""
    words, asked, grammar = text.split(), turn.state.question.split(), turn.locale.grammar
    places = [i for i, word in enumerate(asked) if word in grammar["compatibility"]]
    is_product = words[0] in grammar["determiners"] or by_position(turn, text) is not None
    if not places or is_product or len(words) > _LONGEST_OBJECT:
        return ""
    has_own = words[0] in grammar["compatibility"]
    return " ".join(asked[: places[-1] + (not has_own)] + words)


def as_question(turn: Turn, statement: str) -> str:
    """Turn "it is quiet" into "is it quiet", and "it folds flat" into "does it folds flat".

    The models read past the spare "s", and no shopper hears it.
    """
    subject, verb, *rest = [*statement.replace("it's ", "it is ", 1).split(), "", ""]
    if subject not in turn.locale.grammar["pronouns"] + turn.locale.grammar["subjects"]:
        return statement
    if verb in ("has", "have"):
        return " ".join(["does", subject, "have", *rest]).strip()
    words = (
        [verb, subject] if verb in turn.locale.grammar["auxiliaries"] else ["does", subject, verb]
    )
    return " ".join(words + rest).strip()
