"""Takes words that ask for a product: a search, or a pick from the results."""

from itertools import takewhile

from skill.titles.mentions import find_mention
from skill.titles.speakable import speakable
from skill.voice.asking import ask, choose
from skill.voice.listing import read_results
from skill.voice.picking import among_results, by_description, by_position
from skill.voice.searching import searched
from skill.voice.subjects import names_a_product
from skill.voice.turn import MOST_RESULTS, Reply, Turn

_ECHOED_WORDS = 8
_KEPT_SEARCH = 120  # characters
_FITS, _MOSTLY_FITS, _PARTLY_FITS = 0.8, 0.6, 0.33


def not_found(turn: Turn, text: str) -> Reply:
    """Say that nothing matches, and offer what is nearest."""
    query = speakable(" ".join(text.split()[:_ECHOED_WORDS]))
    # With "a walnut kettle" not in the shop, its kettles are still worth hearing.
    what = takewhile(lambda word: not turn.locale.has("prepositions", word), text.split())
    kind = find_mention(turn.store.products, [*what][-1:])
    is_ruled_out = turn.locale.has("negations", text)  # the last word of "without nuts"
    is_kind = kind and not (kind.by_name or is_ruled_out) and len(kind.products) > 1
    near = searched(turn, text, loosely=True) or (kind.products if kind and is_kind else [])
    if near and not turn.state.buying:
        turn.state.pending = ""
        return read_results(turn, near, turn.say("not_exactly", query=query))
    return Reply(turn.say("not_found", query=query), turn.say("ask_other_product"))


def _show(turn: Turn, products: list[str], text: str) -> Reply:
    state = turn.state
    # A new search drops what was waiting, unless we asked for the search.
    if state.prompt != turn.say("ask_which_product"):
        state.pending, state.buying = "", False
    state.results, state.page, state.search = products[:MOST_RESULTS], 0, text[-_KEPT_SEARCH:]
    return choose(turn, products, search=text)


def find(turn: Turn, text: str) -> Reply:
    """Search, unless the words pick from the list."""
    if not text:
        return Reply("", turn.say("ask_product"))
    words = text.split()
    is_choice = words[0] == "the" and words[-1] == "one"
    if (chosen := (among_results if is_choice else by_position)(turn, text)) is not None:
        return choose(turn, chosen)
    if found := searched(turn, text):
        return _show(turn, found, text)
    return (words[-1] == "one" and _described(turn, text, _MOSTLY_FITS)) or not_found(turn, text)


def pick(turn: Turn, text: str) -> Reply:
    """Pick from the list, or else take the words as any others."""
    if not text:
        return turn.go_on("")
    if (chosen := among_results(turn, text)) is not None:
        return choose(turn, chosen)
    if reply := _described(turn, text, _FITS):
        return reply
    is_choosing = turn.state.shown and not (turn.state.product or names_a_product(turn, text))
    reply = None if is_choosing else _search_unless_asked(turn, f"the {text}")
    if reply := reply or _described(turn, text, _PARTLY_FITS):
        return reply
    return turn.go_on(turn.say("unclear_choice")) if turn.state.shown else not_found(turn, text)


def _described(turn: Turn, text: str, least: float) -> Reply | None:
    fitting, fit = by_description(turn, text)
    return choose(turn, fitting) if len(fitting) == 1 and fit >= least else None


def _search_unless_asked(turn: Turn, text: str) -> Reply | None:
    """Search, if the words name a product or none is at hand. If one is, they ask about it."""
    product = turn.state.product
    if turn.locale.has("pronouns", text):
        return ask(turn, text)
    if (not product or names_a_product(turn, text)) and (found := searched(turn, text)):
        return _show(turn, found, text)
    return ask(turn, text) if product else None


def phrase(turn: Turn, text: str) -> Reply:
    """Take bare words as a choice, a search or a question, in that order."""
    if (chosen := (by_position if turn.state.product else among_results)(turn, text)) is not None:
        return choose(turn, chosen)
    reply = _search_unless_asked(turn, text) or _described(turn, text, _MOSTLY_FITS)
    return reply or not_found(turn, text)


def browse(turn: Turn) -> Reply:
    """List the products that people ask about most."""
    turn.state.pending, turn.state.search, turn.state.buying = "", "", False
    products = [listing.product.id for listing in turn.store.products.popular(MOST_RESULTS)]
    return (
        read_results(turn, products, turn.say("popular"))
        if products
        else Reply(turn.say("nothing_offered"))
    )
