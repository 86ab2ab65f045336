"""Decides what each intent does."""

from collections.abc import Callable
from dataclasses import replace

from skill.store.entries import Listing
from skill.voice import choosing, following_up, reconsidering
from skill.voice.asking import ask, ask_again, choose
from skill.voice.buying import buy, buy_several
from skill.voice.comparing import compare
from skill.voice.listing import current_name, describe, full_name, offer, reviews, turn_page
from skill.voice.locale import Locale
from skill.voice.phrasing import offer_speech
from skill.voice.picking import among_results
from skill.voice.rewording import with_new_object
from skill.voice.searching import searched
from skill.voice.subjects import names_a_product, other_named
from skill.voice.turn import Reply, State, Turn
from skill.voice.understanding import as_meant
from skill.voice.utterances import ENDINGS, QUESTION, Heard, match, rematched

Action = Callable[[Turn, str], Reply]


def is_farewell(locale: Locale, heard: Heard) -> bool:
    """Tell whether the shopper says "stop", which must work even with no store."""
    return rematched(locale, heard).intent in ENDINGS


def launch(turn: Turn) -> Reply:
    """Open the conversation."""
    return Reply(turn.say("welcome"), turn.say("ask_product"))


def _same_question(turn: Turn, text: str) -> Reply:
    if (inner := match(turn.locale, text)).intent not in ("PhraseIntent", "PickIntent"):
        return respond(turn, inner)  # "and how much is it"
    if question := with_new_object(turn, text):
        return ask(turn, question)
    if reply := ask_again(turn, text):
        return reply
    return ask(turn, f"what about {text}") if turn.state.product else choosing.find(turn, text)


def _about_product(action: Callable[[Turn, Listing], Reply]) -> Action:
    """Apply an action to the product that the words name, or else to the current one."""

    def act(turn: Turn, text: str) -> Reply:
        state = turn.state
        products = [state.product] if state.product else state.shown
        pointing = turn.locale.grammar["pronouns"] + turn.locale.grammar["demonstratives"]
        if text and text.split()[0] in pointing:
            text = other_named(turn, text)  # "buy that kettle"
        if text:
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
                return choosing.not_found(turn, text) if chosen is None else choose(turn, [])
        state.pending, state.buying = "", action in (buy, buy_several) and len(products) != 1
        if len(products) > 1 and text:
            return choose(turn, products)
        if len(products) != 1:
            return Reply("", turn.say("ask_which_meant" if products else "ask_which_product"))
        if products[0] != state.product:
            state.product, state.question = products[0], ""
        return action(turn, turn.store.listing(state.product))

    return act


def _price(turn: Turn, named: str) -> Reply:
    if named:
        return ask(turn, f"how much is the {named}")
    if not turn.state.product:
        return (
            compare(turn, "costs how much")
            if len(turn.state.shown) > 1
            else ask(turn, "how much is it")
        )
    listing = turn.store.listing(turn.state.product)
    return replace(turn.go_on(offer_speech(turn.locale, offer(turn, listing))), listing=listing)


def _stock(turn: Turn, named: str) -> Reply:
    return ask(turn, f"is the {named} in stock" if named else "is it in stock")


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


def _pause(turn: Turn) -> Reply:
    turn.state.buying = False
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
    "PhraseIntent": _with_words(choosing.phrase),
    "FindIntent": choosing.find,
    "BrowseIntent": _plain(choosing.browse),
    "PickIntent": choosing.pick,
    "SameQuestionIntent": _with_words(_same_question),
    "StatementIntent": _with_words(lambda turn, text: ask(turn, text, is_statement=True)),
    QUESTION: _with_words(ask),
    "CompareIntent": _with_words(compare),
    "CompareIsIntent": _with_words(lambda turn, text: compare(turn, f"is {text}")),
    "DescribeIntent": _about_product(describe),
    "FullNameIntent": _about_product(full_name),
    "ReviewsIntent": _about_product(reviews),
    "BuyIntent": _about_product(buy),
    "BuySeveralIntent": _about_product(buy_several),
    "DifferenceIntent": _plain(reconsidering.differences),
    "OthersIntent": _plain(reconsidering.others),
    "CheaperIntent": _plain(reconsidering.cheaper),
    "CartIntent": _plain(lambda turn: turn.go_on(turn.say("cart_elsewhere"))),
    "PauseIntent": _plain(_pause),
    "OffTopicIntent": _plain(lambda turn: turn.go_on(turn.say("off_topic"))),
    "PriceIntent": _price,
    "StockIntent": _stock,
    "MoreAnswersIntent": _more,
    "WhyIntent": _after_answer(following_up.why),
    "WhichProductsIntent": _after_answer(following_up.which_products),
    "WrongIntent": _after_answer(following_up.wrong),
    "HelpedIntent": _plain(following_up.helped),
    "ThanksIntent": _plain(lambda turn: turn.go_on(turn.say("welcome_thanks"))),
    "AMAZON.MoreIntent": _more,
    "AMAZON.NextIntent": _plain(lambda turn: turn_page(turn, 1)),
    "AMAZON.PreviousIntent": _plain(lambda turn: turn_page(turn, -1)),
    "AMAZON.RepeatIntent": _plain(_repeat),
    "AMAZON.StartOverIntent": _plain(_start_over),
    "AMAZON.YesIntent": _yes,
    "AMAZON.NoIntent": _no,
    "AMAZON.HelpIntent": _plain(_help),
    "AMAZON.StopIntent": _plain(lambda turn: Reply(turn.say("goodbye"))),
}


def respond(turn: Turn, heard: Heard) -> Reply:
    """Reply to an intent."""
    heard = as_meant(turn, heard)
    return _ACTIONS.get(heard.intent, _plain(_not_understood))(turn, heard.value)
