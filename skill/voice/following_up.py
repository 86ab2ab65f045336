"""Goes on from the last answer, without repeating it."""

from dataclasses import replace

from skill.answers.answerer import answer
from skill.answers.excerpts import question_excerpt
from skill.answers.findings import Finding
from skill.titles.telling_apart import tell_apart
from skill.voice.phrasing import QUOTES_AT_ONCE, joined, name_of, quote, unheard
from skill.voice.turn import PAGE, Reply, Turn


def last_finding(turn: Turn) -> Finding:
    """Find the last answer again, which costs less than carrying it in the session."""
    state = turn.state
    return answer(
        turn.store,
        turn.store.listing(state.product),
        state.question,
        turn.understand(state.question),
    )


def _read_on(turn: Turn, finding: Finding, lead: str, count: int) -> Reply:
    places = unheard(finding, turn.state.heard)[:count]
    turn.state.heard = [*turn.state.heard, *places]
    lines = [quote(turn.locale, finding.evidence[place]) for place in places]
    if not (lead or lines):
        return turn.go_on(turn.say("no_more_answers"))
    reply = turn.go_on(joined([lead, *lines, turn.say("check_label") if finding.sensitive else ""]))
    return (
        replace(reply, prompt=turn.say("ask_more")) if unheard(finding, turn.state.heard) else reply
    )


def more_answers(turn: Turn) -> Reply:
    """Read the next distinct answers."""
    return _read_on(turn, last_finding(turn), "", QUOTES_AT_ONCE)


def why(turn: Turn) -> Reply:
    """Say where the answer came from, and read on."""
    finding = last_finding(turn)
    question = question_excerpt(next((e.question for e in finding.evidence if e.question), ""))
    lead = turn.say(f"why_{finding.source}", count=len(finding.voters), question=question)
    return _read_on(turn, finding, lead, 1)


def which_products(turn: Turn) -> Reply:
    """Name the products that voted, the most alike first."""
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


def wrong(turn: Turn) -> Reply:
    """Tell the merchant that the answer was wrong."""
    return turn.go_on(turn.say("feedback_wrong" if turn.note("wrong") else "feedback_lost"))


def helped(turn: Turn) -> Reply:
    """Tell the merchant that the answer helped, if there was one."""
    if turn.state.product and turn.state.question:
        turn.note("helped")
    return turn.go_on(turn.say("feedback_helped"))
