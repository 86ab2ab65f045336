"""Answers a question by the first step that has an answer."""

import math
from dataclasses import replace
from functools import partial

from skill.answers.alternatives import alternative
from skill.answers.ballot import own_nearby
from skill.answers.facts import look_up
from skill.answers.findings import Evidence, Finding, Source
from skill.answers.lines import TOKENS, Quote, best_quote, own_lines, related_lines
from skill.answers.opinions import opinions
from skill.answers.own_answers import OwnAnswers, own_answers
from skill.answers.questions import Asked
from skill.answers.risks import Risk
from skill.answers.twins import Near, confirm_twins, near_in_category, near_in_overlay
from skill.answers.vote import Vote, report_vote
from skill.catalog.records import WHOLE_SHOP
from skill.domain import Listing
from skill.store.interface import Store
from skill.text.sentences import word_count
from skill.titles.spoken import full_name, spoken_title

_ANSWER_LOG_ODDS = 2.2  # one sure answer to a sure twin is right about nine times in ten
_PLAIN_NAME = 10  # words
_FACTS = ("price", "stock", "options", "rating")
_FIRST_HEARD = ("shop", "listing", "title", "attribute", "piece", "owner", "review")


def _source_of(evidence: Evidence) -> Source:
    if evidence.speaker in ("shop", "owner"):
        return "own_answers"
    return "reviews" if evidence.speaker == "review" else "listing"


def _shops_notice(asked: Asked, name: str, near: list[Near], own: OwnAnswers) -> Quote:
    """Read the shop's answers to other questions apart, so that no older line outweighs them."""
    if any(item.speaker == "shop" for item in own.evidence):
        return Quote()
    of_product = [item for item in near if item.question.product != WHOLE_SHOP]
    lines = [line for line in related_lines(of_product, asked) if line.kind == "shop"]
    return best_quote(asked, None, name, lines, TOKENS // 2)


def _careful_finding(own: OwnAnswers, notice: Quote, quote: Quote) -> Finding:
    """Quote only this product's evidence, the shop's words first, and give no yes or no."""
    every = (*own.evidence, *notice.evidence, *quote.evidence)
    found = [*{item.text: item for item in reversed(every) if item.spoken}.values()][::-1]
    found.sort(key=lambda item: _FIRST_HEARD.index(item.speaker))
    if not found:
        return Finding("unknown", "none", sensitive=True)
    return Finding("quoted", _source_of(found[0]), True, tuple(found), owners=own.owners)


def _quote_finding(quote: Quote) -> Finding:
    verdict = "quoted" if quote.stance == "unsettled" else quote.stance
    return Finding(verdict, _source_of(quote.evidence[0]), False, quote.evidence)


def _own_finding(own: OwnAnswers, quote: Quote) -> Finding:
    verdict, evidence = own.verdict, list(own.evidence)
    if quote.evidence and evidence[0].speaker != "shop":
        if verdict == "quoted" and quote.stance != "unsettled":
            return replace(_quote_finding(quote), evidence=(*quote.evidence, *evidence))
        is_contrary = {verdict, quote.stance} == {"yes", "no"}
        evidence.insert(1 if is_contrary else len(evidence), quote.evidence[0])
        verdict = "mixed" if is_contrary else verdict
    return Finding(verdict, "own_answers", False, tuple(evidence), owners=own.owners)


def _belief(vote: Vote, own: OwnAnswers, quote: Quote) -> float:
    """Add the product's own evidence to the vote's. The firmer it is, the less the vote counts."""
    yes, no = own.shop if any(own.shop) else own.owners
    for_it, against = yes + (quote.stance == "yes"), no + (quote.stance == "no")
    p_yes = vote.counted.p_yes
    soft = math.log(max(p_yes, 1e-3) / max(1 - p_yes, 1e-3)) / (1 + for_it + against)
    firm = _ANSWER_LOG_ODDS * (for_it - against) / math.sqrt(max(1.0, for_it + against))
    return 1 / (1 + math.exp(-max(-30, soft + firm)))


def answer_for_shop(store: Store, asked: Asked) -> Finding:
    """Answer from the shop-wide answers alone, when no product is at hand."""
    near = near_in_overlay(store.head.overlay, None, asked)
    own = own_answers(asked, confirm_twins(asked.text, near), sensitive=False)
    if own.evidence:
        return _own_finding(own, Quote())
    quote = best_quote(asked, None, "", related_lines(near, asked))
    return _quote_finding(quote) if quote.evidence else Finding("unknown", "none")


def _what_it_is(listing: Listing, name: str) -> str:
    """Name a product briefly: a long title's "Auto Shut-Off" makes any question sound risky."""
    if word_count(name) > _PLAIN_NAME:
        return spoken_title(listing)
    return name or f"{listing.product.category} item"


def _from_evidence(
    store: Store, listing: Listing, asked: Asked, *, with_alternative: bool
) -> Finding:
    product, name = listing.product, full_name(listing)
    risk = Risk.of(asked.text, asked.encoding, _what_it_is(listing, name))
    category, sensitive = store.category(product.category), risk.is_sensitive
    nearby = own_nearby(category.index, listing.row, asked.encoding.vector)
    overlay = store.head.overlay
    near = near_in_overlay(overlay, product, asked) + near_in_category(overlay, category, nearby)
    own = own_answers(asked, confirm_twins(asked.text, near), sensitive=sensitive)
    lines = own_lines(category, listing, asked)
    if own.evidence:  # then a short look is enough to catch a listing that says otherwise
        lines = [line for line in lines if line.kind != "review"]
        quote = best_quote(asked, product, name, lines, TOKENS // 2) if lines else Quote()
    else:
        quote = best_quote(asked, product, name, lines + related_lines(near, asked))
    if sensitive:
        return _careful_finding(own, _shops_notice(asked, name, near, own), quote)
    vote = Vote(store, listing, asked, nearby)
    may_vote = asked.is_yes_no and not asked.topic and risk.allows_a_vote
    if own.evidence:
        finding = _own_finding(own, quote)
    elif quote.evidence:
        finding = _quote_finding(quote)
    else:
        finding = (report_vote(vote) if may_vote else None) or Finding("unknown", "none")
    if not asked.is_yes_no:
        return finding
    if finding.verdict == "no" and with_alternative and risk.is_clearly_harmless:
        finding = replace(finding, alternative=alternative(vote))
    return replace(finding, believe=finding.believe or partial(_belief, vote, own, quote))


def answer(
    store: Store, listing: Listing, asked: Asked, *, with_alternative: bool = False
) -> Finding:
    """Answer a question. `with_alternative`, a no also looks for a product that says yes."""
    if asked.topic in _FACTS and (
        found := look_up(listing.product, store.settings.currency, asked)
    ):
        return found
    if asked.topic == "reviews" and (listing.reviews or not asked.is_yes_no):
        return opinions(listing)
    return _from_evidence(store, listing, asked, with_alternative=with_alternative)
