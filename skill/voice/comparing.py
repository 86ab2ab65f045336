"""Puts one question to each listed product."""

from skill.answers.answerer import answer, is_sensitive
from skill.answers.findings import Finding
from skill.inference.matcher import PAIRS
from skill.voice.asking import ask, choose
from skill.voice.listing import named_results
from skill.voice.phrasing import joined, offer_speech, quote
from skill.voice.picking import by_position
from skill.voice.rewording import as_question
from skill.voice.turn import PAGE, Reply, Turn


def _outcome(turn: Turn, finding: Finding) -> str:
    if finding.offer:
        return offer_speech(turn.locale, finding.offer, about_stock=finding.about_stock).rstrip(".")
    if finding.verdict == "quoted":
        return quote(turn.locale, finding.evidence[0]).rstrip(".!?")
    if finding.verdict in ("mixed", "unknown"):
        return turn.say(f"compared_{finding.verdict}")
    source = "shop" if finding.evidence[0].speaker == "shop" else finding.source
    return turn.say(f"compared_{source}", verdict=turn.say(finding.verdict).lower())


def compare(turn: Turn, predicate: str) -> Reply:
    """Answer "which of these" followed by `predicate`, such as "is dishwasher safe"."""
    state = turn.state
    if len(state.shown) < 2:
        if state.product:  # "which one is the power button"
            return ask(turn, f"which one {predicate}")
        return turn.go_on(turn.say("compare_needs_list"))
    if placed := by_position(turn, predicate.partition(" ")[2]):
        return choose(turn, placed)
    question = as_question(turn, f"it {predicate}".replace("it are ", "it is ", 1))
    encoding, named = turn.understand(question), named_results(turn)
    choices = tuple(named[key] for key in state.shown)
    careful = is_sensitive(encoding)
    findings = [
        answer(turn.store, item, question, encoding, PAIRS // PAGE)
        for item, _ in choices
        if not careful
    ]
    # Whichever the shopper picks, they hear its evidence.
    state.product, state.question, state.pending, state.buying = "", "", question, False
    if careful or any(finding.sensitive for finding in findings):
        return Reply(turn.say("compare_sensitive"), turn.say("ask_which"), choices)
    for finding in findings:
        turn.count(finding)
    lines = [
        turn.say("compared", name=name, outcome=_outcome(turn, finding))
        for (_, name), finding in zip(choices, findings, strict=True)
    ]
    return Reply(joined(lines), turn.say("ask_which"), choices)
