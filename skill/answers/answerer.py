"""Answers a question by the first of four steps that has an answer."""

import math
from dataclasses import replace
from functools import partial

from skill.answers.alternatives import alternative
from skill.answers.ballot import own_nearby
from skill.answers.consolidation import reading_order
from skill.answers.findings import Evidence, Finding, Source
from skill.answers.offer import offer_of
from skill.answers.own_answers import OwnAnswers, own_answers, tally, verdict_of
from skill.answers.passages import Quote, best_quote, candidates
from skill.answers.stance import LIKELY, SENSITIVE
from skill.answers.twins import confirm_twins
from skill.answers.vote import Vote, call_vote, report_vote
from skill.errors import InputError
from skill.inference.encoder import TOPICS, Encoding, encode
from skill.inference.matcher import PAIRS, Allowance
from skill.store.entries import Listing
from skill.store.interface import Store

QUESTION_LIMIT = 2000
_CATALOGUE_TOPIC = 0.7
_ANSWER_LOG_ODDS = 2.2  # one sure answer to a sure twin is right about nine times in ten


def understand(question: str) -> Encoding:
    """Check and encode a question. One encoding serves any number of products."""
    if not any(map(str.isalnum, question)):
        raise InputError("the question is empty")
    if len(question) > QUESTION_LIMIT:
        raise InputError(f"the question is longer than {QUESTION_LIMIT} characters")
    return encode(question)


def is_sensitive(encoding: Encoding) -> bool:
    """Tell whether a wrong guess at the question could hurt."""
    return bool(encoding.topics[TOPICS.index("sensitive")] >= SENSITIVE)


def _from_catalogue(store: Store, listing: Listing, about_stock: bool) -> Finding:
    offer = offer_of(listing.product, store.settings.currency)
    finding = Finding("unknown", "none", offer=offer, about_stock=about_stock)
    if (offer.available if about_stock else offer.price) is None:
        return finding
    stock = "in stock" if offer.available else "out of stock"
    text = stock if about_stock else f"{offer.price} {offer.currency}".strip()
    evidence = Evidence(text, text, None, listing.product.id, "unsettled", "listing")
    return replace(finding, verdict="quoted", source="listing", evidence=(evidence,))


def _source_of(evidence: Evidence) -> Source:
    if evidence.speaker in ("shop", "owner"):
        return "own_answers"
    return "reviews" if evidence.speaker == "review" else "listing"


def _careful_finding(own: OwnAnswers, quote: Quote | None) -> Finding:
    """Quote only this product's evidence, the shop's words first, and give no yes or no."""
    yes, no = tally(own.evidence)
    found = [
        *reading_order(own.evidence, "yes" if yes >= no else "no"),
        *([quote.evidence] if quote else []),
    ]
    found.sort(
        key=lambda item: (item.speaker != "shop", item.speaker == "review", item.speaker == "owner")
    )
    if not found:
        return Finding("unknown", "none", sensitive=True)
    return Finding("quoted", _source_of(found[0]), True, tuple(found))


def _own_finding(own: OwnAnswers, quote: Quote | None) -> Finding:
    verdict = verdict_of(own.evidence)
    yes, no = tally(own.evidence)
    ordered = reading_order(own.evidence, "yes" if yes >= no else "no")
    evidence = sorted(ordered, key=lambda item: item.speaker != "shop")
    if quote and evidence[0].speaker != "shop":
        stance = quote.evidence.stance
        if verdict == "quoted" and stance != "unsettled":
            finding = _quote_finding(quote)
            return replace(finding, evidence=(quote.evidence, *evidence))
        if {verdict, stance} == {"yes", "no"}:
            verdict = "mixed"
            evidence.insert(1, quote.evidence)
        else:
            evidence.append(quote.evidence)
    return Finding(verdict, "own_answers", False, tuple(evidence))


def _quote_finding(quote: Quote) -> Finding:
    stance = quote.evidence.stance
    verdict = "quoted" if stance == "unsettled" else stance
    return Finding(verdict, _source_of(quote.evidence), False, (quote.evidence,))


def _updated(vote: Vote, own: OwnAnswers, quote: Quote | None) -> float:
    """Add confirmed evidence to the vote's belief. The firmer it is, the less the vote counts."""
    yes, no = own.yes + (quote.yes if quote else 0), own.no + (quote.no if quote else 0)
    p_yes = vote.p_yes()
    soft = math.log(max(p_yes, 1e-3) / max(1 - p_yes, 1e-3)) / (1 + yes + no)
    firm = _ANSWER_LOG_ODDS * (yes - no) / math.sqrt(max(1.0, yes + no))
    return 1 / (1 + math.exp(-soft - firm))


def answer(
    store: Store, listing: Listing, question: str, encoding: Encoding, pairs: int = PAIRS
) -> Finding:
    """Answer a question, which `understand` has encoded, cross-encoding at most `pairs` pairs."""
    topics = dict(zip(TOPICS, encoding.topics, strict=True))
    if max(topics["price"], topics["stock"]) >= _CATALOGUE_TOPIC:
        return _from_catalogue(store, listing, bool(topics["stock"] > topics["price"]))

    category = store.category(listing.product.category)
    nearby = own_nearby(category.index, listing.row, encoding.vector)
    passages = candidates(category, listing.row, encoding.vector, nearby)
    kept_for_a_passage = int(bool(passages) and pairs > 1)
    allowance = Allowance(pairs - kept_for_a_passage)
    twins = confirm_twins(category, question, nearby, allowance)
    allowance.pairs += kept_for_a_passage
    passages = [item for item in passages if not (twins and item.question)]
    # A twin is a second wording of the question, and so a second opinion on its kind.
    wordings = [encoding.yes_no, *(twin.question.yes_no for twin in twins if twin.confirmed)]
    yes_no = sum(wordings) / len(wordings) >= LIKELY
    sensitive = is_sensitive(encoding) or any(t.question.sensitive >= SENSITIVE for t in twins)
    own = own_answers(twins, yes_no=yes_no, sensitive=sensitive)
    is_answered = bool(own.evidence) and any(twin.confirmed for twin in twins)
    # Once owners have answered, one passage is enough to catch a listing that says otherwise.
    passages = passages[:1] if is_answered else passages
    quote = best_quote(listing.product.id, question, passages, allowance, yes_no=yes_no)
    if sensitive:
        return _careful_finding(own, quote)

    vote = call_vote(category, listing.row, question, encoding.vector, nearby) if yes_no else None
    if is_answered:
        finding = _own_finding(own, quote)
    elif quote:
        finding = _quote_finding(quote)
    else:
        finding = (vote and report_vote(listing, vote)) or Finding("unknown", "none")
        if finding.verdict == "unknown" and own.evidence:  # of a likely twin, not confirmed
            finding = _own_finding(own, None)
    if vote is None:
        return finding
    if finding.verdict == "no" and pairs == PAIRS:
        other = alternative(store, listing, question, vote.crowd().leaders(), allowance)
        finding = replace(finding, alternative=other)
    return replace(finding, believe=finding.believe or partial(_updated, vote, own, quote))
