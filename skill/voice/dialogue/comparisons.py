"""Compares products: by a price or a measure, on a question, or in all."""

from collections import Counter

from msgspec.structs import replace

from skill.answers.answerer import answer
from skill.answers.findings import Finding
from skill.answers.passages import attributes_of, description_of
from skill.answers.questions import understand
from skill.answers.recording import count_answer
from skill.catalog.kinds import kind_of
from skill.catalog.measures import measures_of
from skill.domain import Listing
from skill.search.finder import search
from skill.search.query import ORDERS, Order, Query
from skill.text.sentences import word_count
from skill.text.speakable import speakable
from skill.voice.commands import Ask, Compare
from skill.voice.dialogue.lists import named
from skill.voice.dialogue.references import in_order, resolve
from skill.voice.dialogue.turn import Reply, Turn
from skill.voice.speech.answers import quote
from skill.voice.speech.products import fact_speech, joined, name_of, price_of
from skill.voice.state import PAGE

_SHORT = 16  # words of a difference
_MOST_DIFFERENCES = 2


def _amount(turn: Turn, listing: Listing, order: Order) -> str:
    measure, offer = ORDERS[order][0], turn.offer(listing)
    if measure == "price":
        price = turn.locale.money(offer.price, offer.currency) if offer.price else ""
        return turn.say("from_price", price=price) if offer.varies else price
    if measure == "rating":
        return turn.say("stars", stars=f"{round((listing.product.stars or (0,))[0], 1):g}")
    return speakable(measures_of(listing.product)[measure].written)


def _by_order(turn: Turn, products: list[str], order: Order) -> Reply:
    ranked = in_order(turn, products, Query(order=order))
    if not ranked:
        return turn.go_on(turn.say(f"compare_lacks_{ORDERS[order][0]}"))
    choices = tuple(named(turn, [key for key, _ in ranked[:PAGE]], with_prices=False))
    said = [
        (name_of(turn.locale, item, name), _amount(turn, item, order)) for item, name in choices
    ]
    is_tie = len(ranked) > 1 and ranked[0][1] == ranked[1][1]
    lines = [turn.say("compared_amount", name=name, amount=amount) for name, amount in said]
    best = turn.say(
        "compared_best",
        name=said[0][0],
        best=turn.say(f"most_{order}", count=len(ranked) - 1),
        amount=said[0][1],
    )
    lines = [turn.say("compared_tie"), *lines] if is_tie else [best, *lines[1:]]
    if unknown := len(products) - len(ranked):
        lines.append(turn.say("compared_lacking", count=unknown))
    turn.state.results, turn.state.page = [key for key, _ in ranked[:PAGE]], 0
    turn.state.turn_to("" if is_tie else ranked[0][0])
    return Reply(joined(lines), turn.say("ask_which" if is_tie else "ask_about_it"), choices)


def _outcome(turn: Turn, finding: Finding) -> str:
    if finding.fact and finding.source != "reviews":
        return fact_speech(turn.locale, finding.fact).rstrip(".")
    if finding.verdict in ("mixed", "unknown") or not finding.evidence:
        return turn.say("compared_mixed" if finding.verdict == "mixed" else "compared_unknown")
    caveat = next((item for item in finding.evidence if item.has_caveat), None)
    if finding.verdict == "quoted" or caveat:
        return quote(turn.locale, caveat or finding.evidence[0]).rstrip(".!?")
    source = "shop" if finding.evidence[0].speaker == "shop" else finding.source
    return turn.say(f"compared_{source}", verdict=turn.say(finding.verdict).lower())


def _on_a_question(
    turn: Turn, choices: tuple[tuple[Listing, str], ...], question: str
) -> tuple[list[str], list[Finding]]:
    asked, findings = understand(question), []
    # Whichever the shopper picks, they hear its evidence.
    turn.state.pending = Ask(
        question, topic=asked.topic, options=asked.options, aspect=asked.aspect
    )
    for listing, _ in choices:
        findings.append(answer(turn.store, listing, asked))
        if findings[-1].sensitive:
            return [turn.say("compare_sensitive")], []
    for finding in findings:
        count_answer(turn.journal, finding)
    outcomes = zip(choices, (_outcome(turn, finding) for finding in findings), strict=True)
    return [turn.say("compared", name=name, outcome=said) for (_, name), said in outcomes], findings


def _traits(listing: Listing) -> dict[str, str]:
    traits = attributes_of(listing).items()
    return {name.lower(): value for name, value in traits if word_count(value) <= _SHORT // 2}


def _differences(turn: Turn, choices: tuple[tuple[Listing, str], ...]) -> list[str]:
    """Give each one's price and kind, the attributes that differ, or what only its listing says."""
    traits = [_traits(listing) for listing, _ in choices]
    shared = [
        n
        for n in traits[0]
        if all(n in own for own in traits) and len({own[n] for own in traits}) > 1
    ]
    kinds = [kind_of(listing.product) for listing, _ in choices]
    described = [description_of(listing) for listing, _ in choices]
    uses, lines = Counter(text for own in described for text in own), []
    for (listing, name), own, kind, texts in zip(choices, traits, kinds, described, strict=True):
        points = [turn.say("trait", name=n, value=own[n]) for n in shared[:_MOST_DIFFERENCES]]
        points = (
            points or [text for text in texts if uses[text] == 1 and word_count(text) <= _SHORT][:1]
        )
        points += [turn.say("listed_under", kind=kind)] if kind and len({*kinds}) > 1 else []
        lines += [
            turn.say("picked", name=name),
            *map(speakable, points),
            price_of(turn.locale, turn.offer(listing)),
        ]
    return lines


def products_to_compare(turn: Turn, command: Compare) -> list[str] | None:
    """Give those that are named, or else those listed. None if a name is not found."""
    state = turn.state
    each = [resolve(turn, reference)[:1] for reference in command.references]
    if not all(each):
        return None
    products = list(dict.fromkeys(key for found in each for key in found))
    if len(products) == 1 and state.product not in ("", *products):
        return [state.product, *products]
    if len(products) > 1:
        return products[:PAGE]
    if state.product and len(state.shown) < 2 and state.previous not in ("", state.product):
        return [state.previous, state.product]
    if command.order and command.is_overall and state.query and state.query.words:
        found = search(turn.store, replace(state.query, order=command.order)).ids
        return found if len(found) > 1 else state.shown
    return state.shown


def compare(turn: Turn, products: list[str], command: Compare) -> Reply:
    """Compare two or more products. Each gets the answer that it would get alone."""
    state = turn.state
    state.pending = None
    if command.order:
        return _by_order(turn, products, command.order)
    if products != state.shown:
        state.results, state.page, state.query = products, 0, None
    state.turn_to("")
    choices = tuple(named(turn, products))
    lines, findings = (
        _on_a_question(turn, choices, command.question)
        if command.question
        else (_differences(turn, choices), [])
    )
    return Reply(
        joined(lines), turn.say("ask_which"), choices, compared=tuple(findings), shows_speech=True
    )
