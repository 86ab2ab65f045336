"""Answers a question about the product at hand."""

from msgspec.structs import replace

from skill.answers.answerer import answer, answer_for_shop
from skill.answers.findings import Finding
from skill.answers.questions import Asked
from skill.answers.recording import count_answer
from skill.text.sentences import word_count
from skill.voice.commands import Ask
from skill.voice.dialogue.lists import current_name
from skill.voice.dialogue.turn import Reply, Turn
from skill.voice.speech.answers import FIRST_REPLY_WORDS, tell, unheard
from skill.voice.speech.products import joined, name_of
from skill.voice.state import Awaited
from skill.voice.understanding.mishearing import mended

_SHORT_PROMPT = 2  # words


def asked_by(turn: Turn, command: Ask) -> Asked:
    """Encode a question."""
    encoding = turn.encode(command.question)
    return Asked(
        command.question, encoding, command.topic, command.options, command.names, command.aspect
    )


def last_finding(turn: Turn, *, with_alternative: bool = False) -> Finding:
    """Answer the state's question. Doing that again costs less than carrying its evidence."""
    asked = asked_by(turn, turn.state.asked or Ask(""))
    if not turn.state.product:
        return answer_for_shop(turn.store, asked)
    return answer(
        turn.store, turn.store.listing(turn.state.product), asked, with_alternative=with_alternative
    )


def _endings(turn: Turn, finding: Finding) -> list[tuple[str, str, Awaited]]:
    """Give the possible last words, each with its prompt, the best first."""
    heard = turn.state.heard
    endings: list[tuple[str, str, Awaited]] = [
        ("", turn.next_prompt(), ""),
        ("", turn.say("ask_briefly"), ""),
    ]
    stances = {finding.evidence[place].stance for place in heard}
    rest = [finding.evidence[place] for place in unheard(finding, heard)]
    if any(item.stance not in stances or item.has_caveat for item in rest):
        endings.insert(0, ("", turn.say("ask_more"), "more"))
    if finding.is_unanswered and turn.note("unanswered") and not finding.evidence:
        endings.insert(0, (turn.say("passed_on"), turn.next_prompt(), ""))
    if finding.alternative:
        other = name_of(turn.locale, turn.store.listing(finding.alternative))
        endings.insert(0, (turn.say("alternative", name=other), turn.say("ask_switch"), "switch"))
    return endings


def answer_now(turn: Turn, command: Ask, *, say_which: bool = False) -> Reply:
    """Answer about the product at hand, or for the shop if there is none."""
    state, listing = turn.state, turn.listing
    if listing and not command.topic:
        question = mended(
            turn.store, listing, command.question, turn.encode(command.question).vector
        )
        command = replace(command, question=question)
    state.asked = Ask(
        command.question,
        "",
        topic=command.topic,
        options=command.options,
        names=command.names,
        aspect=command.aspect,
    )
    state.pending, state.voters_heard = None, 0
    finding = last_finding(turn, with_alternative=True)
    count_answer(turn.journal, finding)
    if listing and finding.fact and finding.fact.is_made and finding.fact.offer.can_be_bought:
        turn.settle_on(listing, (*command.names, *command.options))
    # A vote, or an "I don't know", names the product itself.
    is_named = finding.source in ("none", "similar_products") and not (
        finding.sensitive or finding.fact
    )
    about = (
        turn.say("about", name=current_name(turn, listing))
        if listing and say_which and not is_named
        else ""
    )
    telling = tell(
        turn.locale, finding, listing, FIRST_REPLY_WORDS - _SHORT_PROMPT - word_count(about)
    )
    state.heard, speech = telling.heard, joined([about, telling.speech])
    endings = _endings(turn, finding)
    fitting = (e for e in endings if word_count(speech, *e[:2]) <= FIRST_REPLY_WORDS)
    last_words, prompt, awaited = next(fitting, endings[-1])
    state.offered, state.answers = (
        (finding.alternative or "") * (awaited == "switch"),
        state.answers + 1,
    )
    return Reply(
        joined([speech, last_words]), prompt, listing=listing, finding=finding, awaited=awaited
    )
