"""Goes on from the last answer, without repeating it."""

from dataclasses import replace

import msgspec

from skill.answers.findings import Finding
from skill.answers.quotations import spoken_question
from skill.domain import opening_of
from skill.store.journal import Grounds
from skill.titles.telling_apart import tell_apart
from skill.voice.dialogue.questions import last_finding
from skill.voice.dialogue.turn import Reply, Turn
from skill.voice.speech.answers import QUOTES_AT_ONCE, quote, unheard
from skill.voice.speech.products import joined, name_of
from skill.voice.state import PAGE


def _nothing_asked(turn: Turn) -> Reply:
    """After a comparison, the question waits for one of its products."""
    if turn.state.pending and turn.state.shown:
        return Reply("", turn.say("ask_which_meant"), awaited="product")
    return turn.go_on(turn.say("nothing_asked"))


def _read_on(turn: Turn, finding: Finding, lead: str, count: int) -> Reply:
    places = unheard(finding, turn.state.heard)[:count]
    turn.state.heard = [*turn.state.heard, *places]
    lines = [quote(turn.locale, finding.evidence[place]) for place in places]
    if not (lead or lines):
        return turn.go_on(turn.say("no_more_answers"))
    reply = turn.go_on(joined([lead, *lines, turn.say("check_label") if finding.sensitive else ""]))
    has_more = unheard(finding, turn.state.heard)
    return replace(reply, prompt=turn.say("ask_more"), awaited="more") if has_more else reply


def more_answers(turn: Turn) -> Reply:
    """Read the next distinct answers."""
    return _read_on(turn, last_finding(turn), "", QUOTES_AT_ONCE)


def why(turn: Turn) -> Reply:
    """Say where the answer came from, and read on."""
    if not turn.state.asked:
        return _nothing_asked(turn)
    finding = last_finding(turn)
    question = spoken_question(next((e.question for e in finding.evidence if e.question), ""))
    lead = turn.say(f"why_{finding.source}", count=len(finding.voters), question=question)
    return _read_on(turn, finding, lead, 1)


def which_products(turn: Turn) -> Reply:
    """Name the products that voted, the most alike first."""
    if not turn.state.asked:
        return _nothing_asked(turn)
    voters, state = last_finding(turn).voters, turn.state
    if not voters:
        return turn.go_on(turn.say("no_voters"))
    every = [(turn.store.listing(voter.product), voter) for voter in voters]
    named = [(listing, voter) for listing, voter in every if listing.product.offered]
    names = tell_apart([listing for listing, _ in named])
    lines = [
        turn.say(
            "voter",
            name=name_of(turn.locale, listing, name),
            verdict=turn.say(voter.stance).lower(),
        )
        for (listing, voter), name in zip(named, names, strict=True)
    ]
    if len(named) < len(every):
        lines.append(turn.say("voters_unnamed", count=len(every) - len(named)))
    lines = lines[state.voters_heard : state.voters_heard + PAGE]
    state.voters_heard += len(lines)
    return turn.go_on(joined(lines) or turn.say("no_more_voters"))


def _grounds(finding: Finding) -> Grounds:
    if finding.fact and finding.source != "reviews":
        return Grounds("catalogue")
    pieces = ((item.speaker, item.product, opening_of(item.text)) for item in finding.evidence)
    return Grounds(finding.source, tuple(pieces))


def wrong(turn: Turn) -> Reply:
    """Tell the merchant what was just said, and what that rested on."""
    state = turn.state
    if not (state.speech or state.asked):
        return _nothing_asked(turn)
    grounds = _grounds(last_finding(turn)) if state.asked else Grounds()
    is_kept = turn.note("wrong", state.speech, msgspec.json.encode(grounds).decode())
    return turn.go_on(turn.say("feedback_wrong" if is_kept else "feedback_lost"))


def helped(turn: Turn) -> Reply:
    """Tell the merchant that the answer helped, if there was one."""
    if turn.state.asked:
        turn.note("helped")
    return turn.go_on(turn.say("feedback_helped"))
