"""Puts findings into words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from skill.answers.excerpts import question_excerpt
from skill.answers.findings import Evidence, Finding
from skill.answers.offer import Offer
from skill.answers.own_answers import tally
from skill.store.entries import Listing
from skill.titles.spoken import spoken_title
from skill.voice.locale import Locale

FIRST_REPLY_WORDS = 60
QUOTES_AT_ONCE = 2


@dataclass(frozen=True)
class Telling:
    """The words of an answer."""

    speech: str
    heard: list[int]
    """The places of the evidence that it covers."""


def sentence(text: str) -> str:
    """Start with a capital, and end with a stop."""
    return text[:1].upper() + text[1:] + ("" if text[-1:] in ".!?:" else ".")


def joined(parts: Iterable[str]) -> str:
    """Join the parts that are not empty into sentences."""
    return " ".join(map(sentence, filter(None, parts)))


def word_count(*texts: str) -> int:
    """Count the words of some texts."""
    return sum(len(text.split()) for text in texts)


def name_of(locale: Locale, listing: Listing, name: str = "") -> str:
    """Refer to a product in a sentence, by its short title unless `name` is given."""
    if not (listing.product.title or listing.product.short_title):
        return locale.say("this_product")
    name = name or spoken_title(listing)
    has_article = name.split()[0].lower() in locale.grammar["determiners"]
    # "The Norvane Kettle", but not "the Halo 3": a title with no brand may be a proper name.
    is_proper = not (listing.product.brand or (listing.parts and listing.parts.brand))
    is_possessive = any(word.endswith("'s") for word in name.split()[:2])
    return name if has_article or is_proper or is_possessive else locale.say("named", name=name)


def price_of(locale: Locale, offer: Offer) -> str:
    """Say the price, if there is one."""
    if offer.price is None:
        return ""
    key = "price" + "_sale" * bool(offer.usual_price) + "_from" * offer.varies
    usual = offer.usual_price and locale.money(offer.usual_price, offer.currency)
    return locale.say(key, price=locale.money(offer.price, offer.currency), usual=usual)


def offer_speech(locale: Locale, offer: Offer, *, about_stock: bool = False) -> str:
    """Answer a question on price or stock."""
    stock = locale.say(
        {True: "in_stock", False: "out_of_stock", None: "stock_unknown"}[offer.available]
    )
    if about_stock:
        return stock
    price = price_of(locale, offer) or locale.say("price_unknown")
    return joined([price, stock if offer.available is False else ""])


def quote(locale: Locale, evidence: Evidence, form: str = "") -> str:
    """Read out one piece of evidence, saying who said it unless `form` is a shorter way."""
    from_people = evidence.speaker in ("owner", "similar")
    key = f"quote_{form if form and from_people else evidence.speaker}"
    said = locale.say(key, quote=evidence.spoken, count=evidence.count)
    if evidence.needs_question and evidence.question:
        said = locale.say("with_question", question=question_excerpt(evidence.question), said=said)
    return sentence(said)


def _vote_lead(locale: Locale, finding: Finding, name: str) -> str:
    total = len(finding.voters)
    yes = sum(voter.stance == "yes" for voter in finding.voters)
    most, verdict = max(yes, total - yes), locale.say("yes" if 2 * yes > total else "no").lower()
    if finding.verdict == "unknown" and 2 * most - total <= 1:
        return locale.say("too_close", name=name, yes=yes, no=total - yes)
    key = "share_of" if most < total else "share_all" if total > 2 else "share_both"
    share = locale.say(key, count=most, total=total)
    return locale.say(
        "too_weak" if finding.verdict == "unknown" else "voted",
        verdict=verdict,
        name=name,
        share=share,
    )


def _lead(locale: Locale, finding: Finding, name: str) -> str:
    """Give the verdict and its source. Evidence that is only quoted names its own source."""
    if finding.source == "none":
        return locale.say("unknown_sensitive" if finding.sensitive else "unknown", name=name)
    if finding.source == "similar_products":
        return _vote_lead(locale, finding, name)
    if finding.verdict == "quoted":
        return locale.say("answers_disagree") if all(tally(finding.evidence)) else ""
    yes, no = tally([item for item in finding.evidence if item.speaker == "owner"])
    if finding.verdict == "mixed":
        by_owners = finding.evidence[1].speaker == "owner" and yes and no
        return locale.say("owners_disagree" if by_owners else "listing_disagrees", yes=yes, no=no)
    verdict = locale.say(finding.verdict)
    if finding.evidence[0].speaker != "owner":
        return locale.say("verdict", verdict=verdict)
    owners = locale.say("owners_of" if yes and no else "owners", count=max(yes, no), total=yes + no)
    return locale.say("own_verdict", verdict=verdict, owners=owners)


def _adds_nothing(finding: Finding, evidence: Evidence) -> bool:
    """Tell a bare "Yes." whose count the lead has already given."""
    counted = finding.verdict != "quoted" and evidence.speaker in ("owner", "similar")
    bare = word_count(evidence.spoken) == 1 and evidence.stance != "unsettled"
    return counted and bare and not evidence.needs_question


def unheard(finding: Finding, heard: Sequence[int]) -> list[int]:
    """Give the places of the evidence that is still worth hearing."""
    places = enumerate(finding.evidence)
    return [
        place for place, item in places if place not in heard and not _adds_nothing(finding, item)
    ]


def tell(
    locale: Locale, finding: Finding, listing: Listing, words: int = FIRST_REPLY_WORDS
) -> Telling:
    """Say the verdict, its source, and as many of two distinct answers as fit in `words`."""
    if finding.offer:
        return Telling(offer_speech(locale, finding.offer, about_stock=finding.about_stock), [0])
    parts = [_lead(locale, finding, name_of(locale, listing))]
    closing = locale.say("check_label") if finding.sensitive and finding.evidence else ""
    owners = sum(item.count for item in finding.evidence if item.speaker == "owner")
    lead_names_them = (
        word_count(parts[0]) > 1
        and not finding.sensitive
        and not any(e.question is None for e in finding.evidence[:2])
    )
    shorter = "alike" if finding.voters else "only" if owners == 1 else "counted"
    form = shorter if lead_names_them else ""
    heard: list[int] = []
    for place in unheard(finding, [])[:QUOTES_AT_ONCE]:
        evidence = finding.evidence[place]
        if any(finding.evidence[earlier].question == evidence.question for earlier in heard):
            evidence = replace(evidence, needs_question=False)
        line = quote(locale, evidence, form)
        is_the_answer = not heard and (finding.verdict == "quoted" or word_count(parts[0]) <= 1)
        if is_the_answer or word_count(*parts, line, closing) <= words:
            parts.append(line)
            heard.append(place)
    return Telling(joined([*parts, closing]), heard)
