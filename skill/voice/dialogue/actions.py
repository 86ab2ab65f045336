"""Decides what each command does."""

from collections.abc import Callable, Sequence
from dataclasses import replace as replaced

from msgspec.structs import asdict, replace

from skill.answers.facts import is_own_name
from skill.catalog.options import select
from skill.search.entries import facet
from skill.search.finder import search
from skill.search.query import Query
from skill.text.words import term
from skill.voice import commands
from skill.voice.commands import Ask, Buy, Command, Reference
from skill.voice.dialogue import follow_ups, lists
from skill.voice.dialogue.comparisons import compare, products_to_compare
from skill.voice.dialogue.purchases import buy
from skill.voice.dialogue.questions import answer_now
from skill.voice.dialogue.references import resolve, without_own_words
from skill.voice.dialogue.turn import Reply, Turn
from skill.voice.state import MOST_OPTIONS, State


def launch(turn: Turn) -> Reply:
    """Open the conversation."""
    return Reply(turn.say("welcome"), turn.say("ask_product"))


def _settle(turn: Turn, products: Sequence[str], options: Sequence[str] = ()) -> Reply:
    """Settle on one product and do what was waiting for it, or ask which of several."""
    state = turn.state
    if len(products) > 1:
        if list(products) != state.shown:
            return lists.read_results(turn, products)
        if state.awaited == "product":
            return lists.read_page(turn)
        return Reply("", turn.say("ask_which_meant"), awaited="product")
    if not products:
        return Reply("", turn.say("ask_which_product"), awaited="product")
    listing, is_new = turn.store.listing(products[0]), state.product != products[0]
    turn.settle_on(listing, (*(state.query.options if state.query and is_new else ()), *options))
    if isinstance(state.pending, Buy):
        return buy(turn, listing, state.pending)
    if isinstance(state.pending, Ask):
        return answer_now(turn, state.pending, say_which=is_new)
    return lists.introduce(turn, listing)


def _unresolved(turn: Turn, reference: Reference, words: str) -> Reply:
    if reference.query.name or reference.query.kind:
        return lists.not_found(turn, reference.query, words or reference.query.words)
    return turn.go_on(turn.say("unclear_choice" if reference.place is None else "no_such_choice"))


def _search(turn: Turn, command: commands.Search) -> Reply:
    state, query = turn.state, command.query
    if isinstance(command, commands.Refine) and state.query:
        if state.product and query.options and not query.words:  # "in blue"
            return _choose(
                turn,
                commands.Choose(
                    Buy(phrases=query.options, options=query.options),
                    Ask(command.words, topic="stock", options=query.options),
                ),
            )
        query = state.query.refined(query)
    if query == Query():
        return Reply("", turn.say("ask_product"))
    found = search(turn.store, query)
    if not found.entries:
        return replaced(lists.not_found(turn, query, command.words), query=query)
    if state.awaited == "product" and state.pending and not state.shown:  # we asked for this search
        state.query, state.results, state.page = query, [], 0
        return _settle(turn, found.ids)
    state.pending = None
    return replaced(lists.show(turn, query, found.ids, is_all=found.is_all), query=query)


def _pick(turn: Turn, command: commands.Pick) -> Reply:
    query, state = command.reference.query, turn.state
    if state.awaited == "bought" or (state.product and isinstance(state.pending, Buy)):
        if turn.listing and select(turn.listing.product, query.options).chosen and not query.name:
            return buy(turn, turn.listing, Buy(phrases=query.options, options=query.options))
        state.pending = None
    if products := resolve(turn, command.reference):
        return _settle(turn, products, query.options)
    if query != Query() and not (query.name or query.kind or query.order):
        return _search(turn, commands.Refine(query, command.words))
    return _unresolved(turn, command.reference, command.words)


def _ask(turn: Turn, command: Ask) -> Reply:
    """Answer about the product that the question names, or else the one at hand."""
    state, reference = turn.state, command.reference
    is_named = reference.place is not None or without_own_words(turn, reference.query) != Query()
    products = resolve(turn, reference, names_only=True) if reference != Reference() else []
    if products and command.bare:
        names = (
            n
            for n in command.names
            if not is_named or n not in (reference.query.name, reference.query.kind)
        )
        command = replace(command, question=command.bare, names=tuple(names))
    if not products and reference.place is not None:
        return _unresolved(turn, reference, "")
    if not (products or state.product):
        if command.topic == "shop":
            return answer_now(turn, command)
        if reference.query.name or (reference.query.kind and command.topic and not state.shown):
            return _unresolved(turn, reference, "")
        if command.topic == "stock" and command.options and state.query:  # "any in white?"
            wanted = Query(options=command.options)
            return _search(turn, commands.Refine(wanted, " ".join(command.options)))
        if command.topic == "price" and len(state.shown) > 1:
            return compare(turn, state.shown, commands.Compare(order="cheap"))
    state.pending = replace(command, bare="", reference=Reference())
    return _settle(turn, products or resolve(turn, Reference()))


def _ask_again(turn: Turn, command: commands.AskAgain) -> Reply:
    state, given, listing = turn.state, command.otherwise, turn.listing
    last = state.asked or (state.pending if isinstance(state.pending, Ask) else None)
    phrases = (*given.names, *given.options)
    if listing and (select(listing.product, phrases).chosen or (given.options and not given.names)):
        asked = (
            last
            if last and last.topic in ("price", "stock", "options")
            else Ask(given.question, topic="stock")
        )
        said = (*asked.names, *asked.options, *given.names)
        kept = [phrase for phrase in said if not select(listing.product, [phrase]).unknown]
        return answer_now(
            turn, replace(asked, names=(), options=(*kept, *given.options)[-MOST_OPTIONS:])
        )
    reference = given.reference
    is_object = (
        last and given.question.split()[:2] == last.question.split()[:2] and reference.place is None
    )
    products = resolve(turn, reference, names_only=True) if reference != Reference() else []
    kinds = {facet("is", term(word)) for word in reference.query.kind.split()[-1:]}
    entries = filter(None, map(turn.store.products.entry, products))
    if is_object and all(kinds.isdisjoint(entry.facets) for entry in entries):
        products = []  # "and xbox", after "does it work with ps5"
    if products and products != [state.product]:
        state.pending = last and replace(last, names=())
        return _settle(turn, products)
    if not state.product and reference.query != Query():
        return _search(turn, commands.Refine(reference.query, reference.query.words))
    return _ask(turn, replace(given, bare="", reference=Reference()))


def _tell(turn: Turn, command: commands.Tell) -> Reply:
    turn.state.pending = None
    products = resolve(turn, command.reference, names_only=bool(turn.state.product))
    if len(products) == 1:
        turn.settle_on(listing := turn.store.listing(products[0]), ())
        return lists.tell_of(turn, listing, command.what)
    if not products and turn.state.product and command.reference.place is None:
        return answer_now(turn, Ask(turn.locale.hear["forms"]["about"].format(words=command.words)))
    is_unknown = not products and command.reference != Reference()
    return (
        _unresolved(turn, command.reference, command.words)
        if is_unknown
        else _settle(turn, products)
    )


def _compare(turn: Turn, command: commands.Compare) -> Reply:
    products = products_to_compare(turn, command)
    if products is None:
        return turn.go_on(turn.say("compare_not_found"))
    if len(products) > 1:
        return compare(turn, products, command)
    if turn.state.product and command.question:
        return answer_now(turn, Ask(command.question))
    return turn.go_on(turn.say("compare_needs_list"))


def _buy(turn: Turn, command: Buy) -> Reply:
    state, reference = turn.state, command.reference
    query = without_own_words(turn, reference.query)
    if (
        reference.query.avoid
        or query.bounds
        or (query.order and state.product and not reference.is_overall)
    ):
        state.pending = None  # what is only described is never bought unseen
        return lists.cheaper(turn) if query.order == "cheap" else lists.others(turn)
    products = resolve(turn, reference)
    if not (products or reference == Reference()):
        state.pending = None
        return _unresolved(turn, reference, "")
    is_guess = len(products) == 1 and products[0] not in (state.product, *state.results)
    if is_guess:
        product = turn.store.listing(products[0]).product
        is_guess = not is_own_name(product, " ".join(select(product, query.words.split()).unknown))
    quantity = state.pending.quantity if isinstance(state.pending, Buy) else None
    state.pending = replace(
        command,
        reference=Reference(),
        quantity=quantity if command.quantity is None else command.quantity,
        is_sure=command.is_sure and not is_guess,
    )
    return _settle(turn, products)


def _choose(turn: Turn, command: commands.Choose) -> Reply:
    state = turn.state
    if turn.listing is None:
        query = Query(
            options=command.purchase.options,
            features="" if command.purchase.options else " ".join(command.purchase.phrases),
        )
        return _pick(
            turn, commands.Pick(Reference(query=query), " ".join(command.purchase.phrases))
        )
    purchase = command.purchase
    if purchase.phrases and not (
        purchase.options or select(turn.listing.product, purchase.phrases).chosen
    ):
        # These words are no option, so they may be another product.
        named = resolve(
            turn, Reference(query=Query(name=" ".join(purchase.phrases))), names_only=True
        )
        if named and named != [state.product]:
            state.pending = None
            return _settle(turn, named)
    if state.awaited in ("option", "confirmation", "bought"):
        is_empty = not (
            purchase.quantity
            or purchase.options
            or select(turn.listing.product, purchase.phrases).chosen
        )
        return _unclear(turn) if is_empty else buy(turn, turn.listing, purchase)
    return _ask_again(turn, commands.AskAgain(command.question))


def _more(turn: Turn) -> Reply:
    if turn.state.asked:
        return follow_ups.more_answers(turn)
    if not turn.state.product:
        return lists.turn_page(turn, 1)
    has_reviews = turn.listing and turn.listing.product.reviews
    return (
        answer_now(turn, Ask(turn.say("reviews"), topic="reviews"))
        if has_reviews
        else _tell(turn, commands.Tell("describe"))
    )


def _yes(turn: Turn) -> Reply:
    state = turn.state
    if state.awaited == "switch" and state.offered:
        return _settle(turn, [state.offered])
    if state.awaited == "more":
        return _more(turn)
    if state.awaited in ("confirmation", "option") and turn.listing:
        return buy(turn, turn.listing, Buy())
    if not state.product and len(state.shown) == 1:
        return _settle(turn, state.shown)
    return Reply("", turn.say("ask_question")) if state.product else turn.go_on("")


def _start_over(turn: Turn) -> Reply:
    for name, value in asdict(State()).items():
        setattr(turn.state, name, value)
    return replaced(turn.go_on(turn.say("fine")), clears_screen=True)


def _pause(turn: Turn) -> Reply:
    state = turn.state
    state.options = [] if state.awaited in ("option", "confirmation") else state.options
    state.pending = None if isinstance(state.pending, Buy) else state.pending
    return turn.go_on(turn.say("fine"))


def _no(turn: Turn) -> Reply:
    if turn.state.awaited in ("switch", "more", "option", "confirmation"):
        return _pause(turn)
    return _start_over(turn) if turn.state.stage == "list" else Reply(turn.say("goodbye"))


def _help(turn: Turn) -> Reply:
    if turn.listing is None:
        return turn.go_on(turn.say("help"))
    return Reply(
        turn.say("help_product", name=lists.current_name(turn, turn.listing)),
        turn.say("ask_question"),
    )


def _repeat(turn: Turn) -> Reply:
    state = turn.state
    return (
        Reply(state.speech, state.prompt, awaited=state.awaited) if state.prompt else launch(turn)
    )


def _unclear(turn: Turn) -> Reply:
    reply = turn.go_on(turn.say("not_understood"))
    is_choosing = turn.state.awaited in ("option", "confirmation")
    return (
        replaced(reply, prompt=turn.state.prompt or reply.prompt, awaited=turn.state.awaited)
        if is_choosing
        else reply
    )


_PLAIN: dict[str, Callable[[Turn], Reply]] = {
    "others": lists.others,
    "cheaper": lists.cheaper,
    "next": lambda turn: lists.turn_page(turn, 1),
    "previous": lambda turn: lists.turn_page(turn, -1),
    "start_over": _start_over,
    "cart": lambda turn: turn.go_on(turn.say("cart_elsewhere")),
    "why": follow_ups.why,
    "more_answers": _more,
    "which_products": follow_ups.which_products,
    "wrong": follow_ups.wrong,
    "helped": follow_ups.helped,
    "thanks": lambda turn: turn.go_on(turn.say("welcome_thanks")),
    "repeat": _repeat,
    "pause": _pause,
    "help": _help,
    "stop": lambda turn: Reply(turn.say("goodbye")),
    "yes": _yes,
    "no": _no,
    "off_topic": lambda turn: turn.go_on(turn.say("off_topic")),
}
_ACTIONS: dict[type, Callable[..., Reply]] = {
    commands.Search: _search,
    commands.Refine: _search,
    commands.Browse: lists.browse,
    commands.Pick: _pick,
    Ask: _ask,
    commands.AskAgain: _ask_again,
    commands.Tell: _tell,
    commands.Compare: _compare,
    Buy: _buy,
    commands.Choose: _choose,
    commands.Plain: lambda turn, command: _PLAIN.get(command.name, _unclear)(turn),
}
_KEEPS_A_PURCHASE = ("next", "previous", "repeat", "yes", "unclear")


def act(turn: Turn, command: Command) -> Reply:
    """Carry out a command, and note in the state what the reply waits for."""
    state = turn.state
    is_aside = isinstance(command, commands.Plain) and command.name not in _KEEPS_A_PURCHASE
    if is_aside and isinstance(state.pending, Buy):
        state.pending = None
    reply = _ACTIONS[type(command)](turn, command)
    state.awaited = reply.awaited
    if state.product and isinstance(state.pending, Buy) and not reply.awaited:
        state.pending = None
    return reply
