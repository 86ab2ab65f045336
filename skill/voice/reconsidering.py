"""When the shopper wants another product than the one at hand, or to weigh up the list."""

from skill.answers.excerpts import passage_excerpt
from skill.answers.passages import passages_of
from skill.voice.listing import named_results, offer, read_results, turn_page
from skill.voice.phrasing import joined, price_of
from skill.voice.turn import Reply, Turn

_SELLING_POINT = 14  # words


def others(turn: Turn) -> Reply:
    """List the results without the current product, or else the next ones."""
    state = turn.state
    rest = [key for key in state.results if key != state.product]
    state.pending, state.buying = "", False
    if not (state.product and rest):
        return turn_page(turn, 1)
    return read_results(turn, rest, turn.say("fine"))


def cheaper(turn: Turn) -> Reply:
    """List the results that cost less than the current product, the cheapest first."""
    state = turn.state
    offers = {
        key: offer(turn, turn.store.listing(key)) for key in {state.product, *state.results} if key
    }
    limit = offers[state.product].price if state.product else None
    prices = {
        key: price
        for key in state.results
        if (price := offers[key].price) and (price < limit if limit else not state.product)
    }
    if not prices:
        return turn.go_on(turn.say("nothing_cheaper"))
    state.pending, state.buying = "", False
    return read_results(turn, sorted(prices, key=prices.__getitem__), turn.say("cheapest_first"))


def differences(turn: Turn) -> Reply:
    """Give each listed product's price, and the first thing that its listing says."""
    state, named = turn.state, named_results(turn)
    if len(state.shown) < 2:
        return turn.go_on(turn.say("compare_needs_list"))
    choices, lines = tuple(named[key] for key in state.shown), []
    for listing, name in choices:
        said = (p.text for p in passages_of(listing.product) if p.kind == "listing")
        point = passage_excerpt(next(said, ""), "", _SELLING_POINT)
        lines += [turn.say("picked", name=name), point, price_of(turn.locale, offer(turn, listing))]
    state.product = state.question = state.pending = ""
    state.buying = False
    return Reply(joined(lines), turn.say("ask_which"), choices)
