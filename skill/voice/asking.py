"""Takes a question, finds what it is about, and answers it."""

from collections.abc import Sequence

from skill.answers.answerer import answer
from skill.voice.buying import buy
from skill.voice.listing import current_name, introduce, read_page, read_results
from skill.voice.mishearing import mended
from skill.voice.phrasing import FIRST_REPLY_WORDS, joined, name_of, tell, unheard, word_count
from skill.voice.picking import among_results
from skill.voice.rewording import as_question
from skill.voice.subjects import subject_of
from skill.voice.turn import Reply, Turn

_SHORT_PROMPT = 2  # words


def _answer(turn: Turn, question: str, *, say_which: bool) -> Reply:
    state, locale = turn.state, turn.locale
    listing = turn.store.listing(state.product)
    question = mended(turn, listing, question)
    finding = answer(turn.store, listing, question, turn.understand(question))
    state.question, state.pending, state.voters_heard = question, "", 0
    turn.count(finding)
    # A vote, or a "nobody has answered", names the product itself.
    is_named = finding.source in ("none", "similar_products") and not (
        finding.sensitive or finding.offer
    )
    about = (
        turn.say("about", name=current_name(turn, listing)) if say_which and not is_named else ""
    )
    telling = tell(locale, finding, listing, FIRST_REPLY_WORDS - _SHORT_PROMPT - word_count(about))
    state.heard = telling.heard
    speech = joined([about, telling.speech])

    # The last words and the prompt: the first pair that fits is used.
    endings = [("", "ask_next_question"), ("", "ask_briefly")]
    stances = {finding.evidence[place].stance for place in state.heard if not finding.offer}
    if any(
        finding.evidence[place].stance not in stances for place in unheard(finding, state.heard)
    ):
        endings.insert(0, ("", "ask_more"))
    if (
        finding.verdict == "unknown"
        and not finding.offer
        and turn.note("unanswered")
        and not finding.evidence
    ):
        endings.insert(0, (turn.say("passed_on"), "ask_next_question"))
    if finding.alternative:
        other = name_of(locale, turn.store.listing(finding.alternative))
        endings.insert(0, (turn.say("alternative", name=other), "ask_switch"))
    fitting = (e for e in endings if word_count(speech, e[0], turn.say(e[1])) <= FIRST_REPLY_WORDS)
    last_words, prompt = next(fitting, endings[-1])
    state.offered = (finding.alternative or "") if prompt == "ask_switch" else ""
    return Reply(joined([speech, last_words]), turn.say(prompt), listing=listing, finding=finding)


def choose(turn: Turn, products: Sequence[str], search: str = "") -> Reply:
    """Settle on one product and answer any waiting question, or ask which of several."""
    state = turn.state
    if not products:
        return turn.go_on(turn.say("no_such_choice"))
    if len(products) > 1:
        return read_results(turn, products)
    changed = state.product != products[0]
    state.product, state.question = products[0], ""
    if state.buying:
        state.buying = False
        return buy(turn, turn.store.listing(state.product))
    if state.pending:
        return _answer(turn, state.pending, say_which=changed)
    return introduce(turn, turn.store.listing(state.product), search)


def ask(turn: Turn, question: str, *, is_statement: bool = False) -> Reply:
    """Answer a question about the product that it names, or else the current one."""
    state = turn.state
    state.buying, subject = False, subject_of(turn, question)
    question = subject.question if subject else question
    state.pending = as_question(turn, question) if is_statement else question
    if subject or state.product:
        return choose(turn, subject.products if subject else [state.product])
    if len(state.shown) == 1:
        return choose(turn, state.shown)
    if state.shown and state.prompt == turn.say("ask_which_meant"):  # they may have forgotten
        return read_page(turn)
    return Reply("", turn.say("ask_which_meant" if state.shown else "ask_which_product"))


def ask_again(turn: Turn, text: str) -> Reply | None:
    """Put the last question to another product: "what about the first one"."""
    products = among_results(turn, text)
    if products is None and (subject := subject_of(turn, text)) and subject.question == "it":
        products = subject.products
    if products is None:
        return None
    turn.state.pending = turn.state.pending or turn.state.question
    reply = choose(turn, products)
    turn.state.pending = turn.state.pending if products else ""
    return reply
