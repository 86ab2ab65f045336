"""Decides what free words mean, where Alexa's samples could only say how they begin."""

from skill.inference.interpreter import interpret
from skill.inference.wording import normalise
from skill.titles.mentions import LONGEST_NAME, find_mention
from skill.voice.key_words import Scored, key_span, key_words, search_words
from skill.voice.picking import among_results, content_words
from skill.voice.rewording import with_new_object
from skill.voice.searching import is_in_a_title, narrowed, searched
from skill.voice.subjects import names_a_product, other_named, subject_of
from skill.voice.turn import State, Turn
from skill.voice.utterances import QUESTION, Heard, openings, rematched, wording

_WITH_KEY_WORDS = {"find": "FindIntent", "pick": "PickIntent", "compare": "CompareIntent"}
_ON_A_PRODUCT = {
    "price": "PriceIntent",
    "stock": "StockIntent",
    "describe": "DescribeIntent",
    "full_name": "FullNameIntent",
    "reviews": "ReviewsIntent",
    "buy": "BuyIntent",
    "buy_several": "BuySeveralIntent",
}
_COMMANDS = {
    "browse": "BrowseIntent",
    "difference": "DifferenceIntent",
    "others": "OthersIntent",
    "cheaper": "CheaperIntent",
    "cart": "CartIntent",
    "why": "WhyIntent",
    "more_answers": "MoreAnswersIntent",
    "which_products": "WhichProductsIntent",
    "wrong": "WrongIntent",
    "helped": "HelpedIntent",
    "thanks": "ThanksIntent",
    "pause": "PauseIntent",
    "off_topic": "OffTopicIntent",  # ours alone: Alexa never sends it
    "next": "AMAZON.NextIntent",
    "previous": "AMAZON.PreviousIntent",
    "start_over": "AMAZON.StartOverIntent",
    "repeat": "AMAZON.RepeatIntent",
    "help": "AMAZON.HelpIntent",
    "stop": "AMAZON.StopIntent",
    "yes": "AMAZON.YesIntent",
    "no": "AMAZON.NoIntent",
}
_LIKELY = 0.5
_SURE = 0.65
_HARD_TO_UNDO = ("buy", "buy_several", "stop", "no", "start_over", "wrong", "off_topic")
_NEED_AN_ANSWER = ("why", "more_answers", "which_products", "wrong", "helped")
_NEED_A_LIST = ("pick", "cheapest", "dearest", "compare", "difference", "next", "previous")
_NEED_A_PRODUCT = ("need", "others", "cheaper", "buy_several", "reviews", "full_name", "stock")
# Doubt between two of these is no doubt that the words are a command.
_KIN = (
    ("buy", "buy_several"),
    ("reviews", "more_answers"),
    ("next", "others"),
    ("thanks", "helped"),
    ("help", "browse"),
)
_CHOICES = ("buy", "buy_several", "pick", "cheapest", "dearest")
_YES_OR_NO_PROMPTS = ("ask_switch", "ask_more", "ask_briefly")
_OUT_OF_PLACE = 0.15  # how much less likely a meaning is without what it needs


def _points_back(turn: Turn, text: str) -> bool:
    """Tell "do you sell it in red" from a search."""
    return bool(turn.state.product) and turn.locale.has("pronouns", text)


def _by_samples(turn: Turn, heard: Heard) -> Heard:
    """Take an opening such as "is" for a question, and one such as "i need" for a search."""
    if (opening := openings(turn.locale).get(heard.intent)) is None:
        return heard
    grammar = turn.locale.grammar
    if opening in grammar["seeking"] and not _points_back(turn, heard.value):
        return Heard("FindIntent", value=heard.value)
    intent = "StatementIntent" if opening in grammar["pronouns"] else QUESTION
    return Heard(intent, value=wording(turn.locale, heard))


def _likeliest(state: State, chances: dict[str, float]) -> tuple[str, float]:
    """Weigh the meanings by where the conversation is, which the interpreter cannot see."""
    needs = (
        (state.question, _NEED_AN_ANSWER),
        (state.shown, _NEED_A_LIST),
        (state.product or state.shown, _NEED_A_PRODUCT),
        (state.product, ("question",)),
        (not state.product, ("off_topic", "browse")),  # "can you play music" may be a question
        (not state.question, ("reviews",)),  # after an answer, "what do others think" is about it
    )
    odd = {meaning for is_met, meanings in needs if not is_met for meaning in meanings}
    weights = {m: chance * (_OUT_OF_PLACE if m in odd else 1) for m, chance in chances.items()}
    best = max(weights, key=weights.__getitem__)
    kin = next((group for group in _KIN if best in group), (best,))
    return best, sum(weights[meaning] for meaning in kin) / sum(weights.values())


def _is_a_refusal(turn: Turn, meaning: str, text: str) -> bool:
    """Tell "not the second one" from a choice, and "no, too heavy" from a goodbye."""
    if meaning == "no":
        return turn.state.prompt not in map(turn.say, _YES_OR_NO_PROMPTS)
    return meaning in _CHOICES and turn.locale.has("negations", text.removeprefix("no "))


def _asks_again(turn: Turn, meaning: str, words: Scored, plain: Heard) -> bool:
    """Tell "what about the red one" and "and xbox" from "and i need snack bars"."""
    if plain.intent != "SameQuestionIntent" or not (turn.state.product or turn.state.pending):
        return False
    if meaning != "find":
        return meaning != "buy"
    text = plain.value
    goes_on = with_new_object(turn, text) or among_results(turn, text) or subject_of(turn, text)
    return bool(goes_on or not searched(turn, key_words(turn, words)))


def _with_key_words(turn: Turn, meaning: str, words: Scored, plain: Heard) -> Heard | None:
    state = turn.state
    if _asks_again(turn, meaning, words, plain) or (meaning in _NEED_A_LIST and not state.shown):
        return None
    if meaning in ("cheapest", "dearest"):
        superlative, named = turn.locale.grammar[meaning][0], other_named(turn, plain.value)
        if named and not among_results(turn, named):
            return Heard("FindIntent", value=f"{superlative} {named}")
        return Heard("PickIntent", value=superlative)
    if plain.intent.startswith("Compare") and meaning != "pick":
        return None
    if meaning == "compare":
        value = key_span(words)
    elif meaning in ("price", "stock"):  # in "how much for a box", a box is no product
        value = other_named(turn, " ".join(word for word, _ in words))
    else:
        value = (search_words if meaning == "find" else key_words)(turn, words)
    intent = (_WITH_KEY_WORDS | _ON_A_PRODUCT)[meaning]
    whole = normalise(" ".join(content_words(turn, plain.value)))
    adds_nothing = plain.intent in ("PhraseIntent", intent) and value == whole
    is_lacking = not value and meaning in _WITH_KEY_WORDS
    return None if adds_nothing or is_lacking else Heard(intent, value=value)


def _by_meaning(turn: Turn, text: str, plain: Heard) -> Heard | None:
    meant = interpret(text)
    turn.encodings[text] = meant.encoding
    meaning, chance = _likeliest(turn.state, meant.chances)
    is_risky = meaning in _HARD_TO_UNDO or (plain.intent == QUESTION and turn.state.product)
    if chance < (_SURE if is_risky else _LIKELY):
        return None
    if _is_a_refusal(turn, meaning, text):
        return Heard("PauseIntent")
    if meaning == "off_topic" and not turn.state.product and (named := other_named(turn, text)):
        return Heard("FindIntent", value=named)
    if meaning in _COMMANDS:
        return Heard(_COMMANDS[meaning])
    if meaning == "find" and _points_back(turn, text):
        meaning = meaning if names_a_product(turn, key_words(turn, meant.words)) else "question"
    if meaning in ("question", "need"):
        is_mistaken = plain.intent in ("FindIntent", "PhraseIntent") and len(meant.words) > 2
        can_ask = is_mistaken and (
            meaning == "need" or turn.state.product or subject_of(turn, text)
        )
        return Heard(QUESTION, value=text) if can_ask else None
    return _with_key_words(turn, meaning, meant.words, plain)


def _names_or_picks(turn: Turn, text: str) -> bool:
    """Tell whether the words are just a product, as "the last of us" and "the other one" are."""
    words = content_words(turn, text)
    mention = len(words) <= LONGEST_NAME and find_mention(turn.store.products, words)
    is_whole = mention and mention.by_name and mention.length == len(words)
    return bool(is_whole or (" " in text and among_results(turn, text)))


def as_meant(turn: Turn, heard: Heard) -> Heard:
    """Give the intent to act on: the samples' choice, unless the interpreter knows better."""
    heard = rematched(turn.locale, heard)
    if not heard.value or heard.intent == "StatementIntent":
        return heard
    if heard.intent == "PhraseIntent" and (search := narrowed(turn, heard.value)):
        return Heard("FindIntent", value=search)
    plain = _by_samples(turn, heard)
    better = _by_meaning(turn, wording(turn.locale, heard), plain)
    if better is None or plain.intent == QUESTION:
        return better or plain
    # The interpreter does not know the shop, whose titles may sound like filler or a command.
    if better.intent == "FindIntent":
        is_literal = is_in_a_title(turn, plain.value)
    elif better.intent == "OffTopicIntent" or not (turn.state.results or turn.state.product):
        is_literal = bool(searched(turn, plain.value))
    else:
        is_literal = _names_or_picks(turn, plain.value)
    return plain if is_literal else better
