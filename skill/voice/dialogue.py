"""Decides what each intent does."""

from collections.abc import Callable
from dataclasses import replace

from skill.store.entries import Listing
from skill.titles.mentions import find_mention
from skill.titles.speakable import speakable
from skill.voice import following_up, reconsidering
from skill.voice.asking import ask, ask_again, choose
from skill.voice.buying import buy
from skill.voice.comparing import compare
from skill.voice.listing import current_name, describe, full_name, offer, read_results, turn_page
from skill.voice.locale import Locale
from skill.voice.phrasing import offer_speech
from skill.voice.references import (
    among_results,
    by_position,
    names_a_product,
    with_new_object,
)
from skill.voice.searching import searched
from skill.voice.turn import MOST_RESULTS, Reply, State, Turn
from skill.voice.utterances import Heard, match, openings, tidy

Action = Callable[[Turn, str], Reply]

_ECHOED_WORDS = 8
_ENDINGS = ("AMAZON.StopIntent", "AMAZON.CancelIntent", "AMAZON.NavigateHomeIntent")


def is_farewell(locale: Locale, heard: Heard) -> bool:
    """Tell whether the shopper wants to stop, which must work even with no store."""
    return _as_meant(locale, heard).intent in _ENDINGS


def launch(turn: Turn) -> Reply:
    """Open the conversation."""
    return Reply(turn.say("welcome"), turn.say("ask_product"))


def _not_found(turn: Turn, text: str) -> Reply:
    if turn.state.shown and text.startswith("the ") and text.endswith(" one"):
        return turn.go_on(turn.say("unclear_choice"))
    query = speakable(" ".join(text.split()[:_ECHOED_WORDS]))
    # With "a walnut kettle" not in the shop, its kettles are still worth hearing.
    kind = find_mention(turn.store.products, text.split()[-1:])
    is_kind = kind and not kind.by_name and len(kind.products) > 1
    near = kind.products if kind and is_kind else searched(turn, text, loosely=True)
    if near and not turn.state.buying:
        turn.state.pending = ""
        return read_results(turn, near, turn.say("not_exactly", query=query))
    return Reply(turn.say("not_found", query=query), turn.say("ask_other_product"))


def _show(turn: Turn, products: list[str]) -> Reply:
    state = turn.state
    # A new search drops what was waiting, unless we asked for the search.
    if state.prompt != turn.say("ask_which_product"):
        state.pending, state.buying = "", False
    state.results, state.page = products[:MOST_RESULTS], 0
    return choose(turn, products, "found")


def _find(turn: Turn, text: str) -> Reply:
    if not text:
        return Reply("", turn.say("ask_product"))
    words = text.split()
    if turn.state.product and any(word in turn.locale.grammar["pronouns"] for word in words):
        return ask(turn, f"do you have {text}")
    is_choice = words[0] == "the" and words[-1] == "one"
    if (chosen := (among_results if is_choice else by_position)(turn, text)) is not None:
        return choose(turn, chosen)
    return _show(turn, found) if (found := searched(turn, text)) else _not_found(turn, text)


def _pick(turn: Turn, text: str) -> Reply:
    if not text:
        return turn.go_on("")
    if (chosen := among_results(turn, text)) is not None:
        return choose(turn, chosen)
    return _phrase(turn, f"the {text}")


def _phrase(turn: Turn, text: str) -> Reply:
    """Take bare words as a choice, a search or a question, in that order."""
    state = turn.state
    if not text:
        return _not_understood(turn)
    is_question = any(word in turn.locale.grammar["pronouns"] for word in text.split())
    if not is_question:
        if (chosen := (by_position if state.product else among_results)(turn, text)) is not None:
            return choose(turn, chosen)
        if (not state.product or names_a_product(turn, text)) and (found := searched(turn, text)):
            return _show(turn, found)
    return ask(turn, text) if state.product or is_question else _not_found(turn, text)


def _browse(turn: Turn) -> Reply:
    turn.state.pending, turn.state.buying = "", False
    products = [listing.product.id for listing in turn.store.products.popular(MOST_RESULTS)]
    return (
        read_results(turn, products, turn.say("popular"))
        if products
        else Reply(turn.say("nothing_offered"))
    )


def _same_question(turn: Turn, text: str) -> Reply:
    if (inner := match(turn.locale, text)).intent not in ("PhraseIntent", "PickIntent"):
        return respond(turn, inner)  # "and how much is it"
    if question := with_new_object(turn, text):
        return ask(turn, question)
    if reply := ask_again(turn, text):
        return reply
    return ask(turn, f"what about {text}") if turn.state.product else _find(turn, text)


def _about_product(action: Callable[[Turn, Listing], Reply]) -> Action:
    """Apply an action to the product that the words name, or else to the current one."""

    def act(turn: Turn, text: str) -> Reply:
        state = turn.state
        products = [state.product] if state.product else state.shown
        pointing = turn.locale.grammar["pronouns"] + turn.locale.grammar["demonstratives"]
        if text and text.split()[0] not in pointing:
            chosen = among_results(turn, text)
            if (
                action is describe
                and state.product
                and chosen is None
                and not names_a_product(turn, text)
            ):
                return ask(turn, f"what about {text}")
            products = searched(turn, text) if chosen is None else chosen
            if not products:
                return _not_found(turn, text) if chosen is None else choose(turn, [])
        state.pending, state.buying = "", action is buy and len(products) != 1
        if len(products) > 1 and text:
            return choose(turn, products)
        if len(products) != 1:
            return Reply("", turn.say("ask_which_meant" if products else "ask_which_product"))
        if products[0] != state.product:
            state.product, state.question = products[0], ""
        return action(turn, turn.store.listing(state.product))

    return act


def _price(turn: Turn, _: str) -> Reply:
    if not turn.state.product:
        return (
            compare(turn, "costs how much")
            if len(turn.state.shown) > 1
            else ask(turn, "how much is it")
        )
    listing = turn.store.listing(turn.state.product)
    return replace(turn.go_on(offer_speech(turn.locale, offer(turn, listing))), listing=listing)


def _after_answer(action: Callable[[Turn], Reply]) -> Action:
    def act(turn: Turn, _: str) -> Reply:
        answered = turn.state.question and turn.state.product
        if turn.state.pending and turn.state.shown:  # a comparison
            return Reply("", turn.say("ask_which_meant"))
        return action(turn) if answered else turn.go_on(turn.say("nothing_asked"))

    return act


def _more(turn: Turn, text: str) -> Reply:
    state = turn.state
    if not state.product:
        return turn_page(turn, 1)
    return (
        following_up.more_answers(turn) if state.question else _about_product(describe)(turn, text)
    )


def _yes(turn: Turn, text: str) -> Reply:
    state = turn.state
    if state.prompt == turn.say("ask_switch") and state.offered:
        return choose(turn, [state.offered])
    if state.prompt == turn.say("ask_more"):
        return _more(turn, text)
    if not state.product and len(state.shown) == 1:
        return choose(turn, state.shown)
    return Reply("", turn.say("ask_question")) if state.product else turn.go_on("")


def _no(turn: Turn, _: str) -> Reply:
    state = turn.state
    if state.prompt in (turn.say("ask_switch"), turn.say("ask_more")):
        return turn.go_on(turn.say("fine"))
    if state.shown and not state.product:
        return _start_over(turn)
    return Reply(turn.say("goodbye"))


def _start_over(turn: Turn) -> Reply:
    vars(turn.state).update(vars(State()))
    return turn.go_on(turn.say("fine"))


def _help(turn: Turn) -> Reply:
    if not turn.state.product:
        return turn.go_on(turn.say("help"))
    name = current_name(turn, turn.store.listing(turn.state.product))
    return Reply(turn.say("help_product", name=name), turn.say("ask_question"))


def _repeat(turn: Turn) -> Reply:
    return Reply(turn.state.speech, turn.state.prompt) if turn.state.prompt else launch(turn)


def _not_understood(turn: Turn) -> Reply:
    return turn.go_on(turn.say("not_understood"))


def _plain(action: Callable[[Turn], Reply]) -> Action:
    return lambda turn, _: action(turn)


def _with_words(action: Action) -> Action:
    return lambda turn, text: action(turn, text) if text else _not_understood(turn)


_ACTIONS: dict[str, Action] = {
    "PhraseIntent": _phrase,
    "FindIntent": _find,
    "BrowseIntent": _plain(_browse),
    "PickIntent": _pick,
    "SameQuestionIntent": _with_words(_same_question),
    "StatementIntent": _with_words(lambda turn, text: ask(turn, text, is_statement=True)),
    "RelayIntent": _with_words(ask),
    "CompareIntent": _with_words(compare),
    "CompareIsIntent": _with_words(lambda turn, text: compare(turn, f"is {text}")),
    "DescribeIntent": _about_product(describe),
    "FullNameIntent": _about_product(full_name),
    "BuyIntent": _about_product(buy),
    "DifferenceIntent": _plain(reconsidering.differences),
    "OthersIntent": _plain(reconsidering.others),
    "CheaperIntent": _plain(reconsidering.cheaper),
    "CartIntent": _plain(lambda turn: turn.go_on(turn.say("cart_elsewhere"))),
    "PauseIntent": _plain(lambda turn: turn.go_on(turn.say("fine"))),
    "PriceIntent": _price,
    "MoreAnswersIntent": _more,
    "WhyIntent": _after_answer(following_up.why),
    "WhichProductsIntent": _after_answer(following_up.which_products),
    "WrongIntent": _after_answer(following_up.wrong),
    "HelpedIntent": _after_answer(following_up.helped),
    "ThanksIntent": _plain(lambda turn: turn.go_on(turn.say("welcome_thanks"))),
    "AMAZON.MoreIntent": _more,
    "AMAZON.NextIntent": _plain(lambda turn: turn_page(turn, 1)),
    "AMAZON.PreviousIntent": _plain(lambda turn: turn_page(turn, -1)),
    "AMAZON.RepeatIntent": _plain(_repeat),
    "AMAZON.StartOverIntent": _plain(_start_over),
    "AMAZON.YesIntent": _yes,
    "AMAZON.NoIntent": _no,
    "AMAZON.HelpIntent": _plain(_help),
}


def _as_meant(locale: Locale, heard: Heard) -> Heard:
    """Alexa's free-text slots swallow fixed phrases such as "stop", so match their words again."""
    text = tidy(heard.value)
    if not any(map(str.isalnum, text)):
        return Heard(heard.intent)
    alone = match(locale, text)
    if alone.intent in _ENDINGS or text in locale.grammar["exits"]:
        is_question = heard.intent in openings(locale) and len(text.split()) > 1
        if not is_question:  # "can i stop it"
            return Heard(_ENDINGS[0])
    if opening := openings(locale).get(heard.intent):
        return match(locale, f"{opening} {text}")
    return alone if heard.intent == "PhraseIntent" else Heard(heard.intent, heard.slot, text)


def respond(turn: Turn, heard: Heard) -> Reply:
    """Reply to an intent."""
    heard = _as_meant(turn.locale, heard)
    if (opening := openings(turn.locale).get(heard.intent)) and heard.value:
        if opening in turn.locale.grammar["seeking"] and not turn.state.product:
            return _find(turn, heard.value)
        is_statement = opening in turn.locale.grammar["pronouns"]
        return ask(turn, f"{opening} {heard.value}", is_statement=is_statement)
    return _ACTIONS.get(heard.intent, _plain(_not_understood))(turn, heard.value)
