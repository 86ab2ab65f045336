"""Puts findings into words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skill.answers.findings import Evidence, Finding
from skill.answers.quotations import spoken_question
from skill.domain import Listing
from skill.text.sentences import word_count
from skill.voice.locale import Locale
from skill.voice.speech.products import fact_speech, joined, name_of

FIRST_REPLY_WORDS = 60
QUOTES_AT_ONCE = 2
_MOST_QUOTES = 4
_LISTING = ("listing", "attribute")


@dataclass(frozen=True)
class Telling:
    """The words of an answer."""

    speech: str
    heard: list[int]
    """The places of the evidence that it covers."""


def quote(locale: Locale, evidence: Evidence, form: str = "") -> str:
    """Read out one piece of evidence, saying who said it unless `form` is a shorter way."""
    has_form = evidence.speaker in ("owner", "similar") or form == "further"
    key = f"quote_{form if form and has_form else evidence.speaker}"
    said = locale.say(key, quote=evidence.spoken, count=evidence.count)
    if evidence.needs_question and (question := spoken_question(evidence.question or "")):
        said = locale.say("with_question", question=question, said=said)
    return joined(
        [said, locale.say("list_cut", count=evidence.left_out) if evidence.left_out else ""]
    )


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
        stances = {item.stance for item in finding.evidence}
        return locale.say("answers_disagree") if stances >= {"yes", "no"} else ""
    yes, no = finding.owners
    if finding.verdict == "mixed":
        if finding.evidence[0].speaker == "shop":
            return locale.say("answers_disagree")
        by_owners = yes and no and all(item.question for item in finding.evidence[:2])
        return locale.say("owners_disagree" if by_owners else "listing_disagrees", yes=yes, no=no)
    verdict = locale.say(finding.verdict)
    if finding.evidence[0].speaker != "owner":
        return locale.say("verdict", verdict=verdict)
    owners = locale.say("owners_of" if yes and no else "owners", count=max(yes, no), total=yes + no)
    return locale.say("own_verdict", verdict=verdict, owners=owners)


def statement(locale: Locale, finding: Finding, listing: Listing | None) -> str:
    """Give the part of an answer that quotes nobody."""
    if finding.fact:
        return fact_speech(locale, finding.fact)
    return _lead(locale, finding, name_of(locale, listing) if listing else locale.say("the_shop"))


def _adds_nothing(finding: Finding, evidence: Evidence) -> bool:
    """Tell a bare "Yes." whose count the lead has already given."""
    if not evidence.spoken or (finding.fact and finding.source != "reviews"):
        return True
    counted = finding.verdict != "quoted" and evidence.speaker in ("owner", "similar")
    bare = word_count(evidence.spoken) == 1 and evidence.stance != "unsettled"
    return counted and bare and not evidence.needs_question


def unheard(finding: Finding, heard: Sequence[int]) -> list[int]:
    """Give the places of the evidence that is still worth hearing."""
    places = enumerate(finding.evidence)
    return [
        place for place, item in places if place not in heard and not _adds_nothing(finding, item)
    ]


def _opinions(locale: Locale, finding: Finding) -> Telling:
    """Say the rating, then the commonest praise and complaint."""
    stars = finding.fact.stars if finding.fact else None
    parts, heard = (
        [fact_speech(locale, finding.fact) if finding.fact and stars else ""],
        list[int](),
    )
    for place, item in enumerate(finding.evidence):
        line = locale.say(f"opinion_{item.stance}", count=item.count, quote=item.spoken)
        is_new = all(finding.evidence[earlier].stance != item.stance for earlier in heard)
        if (is_new and len(heard) < QUOTES_AT_ONCE) or word_count(
            *parts, line
        ) <= FIRST_REPLY_WORDS - 10:
            parts.append(line)
            heard.append(place)
    return Telling(joined(parts), heard)


def tell(
    locale: Locale, finding: Finding, listing: Listing | None, words: int = FIRST_REPLY_WORDS
) -> Telling:
    """Say the verdict, its source, every caveat, and as much more as fits in `words`."""
    if finding.fact:
        return (
            _opinions(locale, finding)
            if finding.source == "reviews"
            else Telling(fact_speech(locale, finding.fact), [])
        )
    parts = [statement(locale, finding, listing)]
    closing = locale.say("check_label") if finding.sensitive and finding.evidence else ""
    owners = sum(item.count for item in finding.evidence if item.speaker == "owner")
    lead_names_them = (
        word_count(parts[0]) > 1
        and not finding.sensitive
        and not any(e.question is None for e in finding.evidence[:2])
    )
    shorter = "alike" if finding.voters else "only" if owners == 1 else "counted"
    heard: list[int] = []
    for place in unheard(finding, []):
        evidence, earlier = finding.evidence[place], [finding.evidence[n] for n in heard]
        if any(item.question == evidence.question for item in earlier):
            evidence = replace(evidence, needs_question=False)
        goes_on = bool(earlier) and evidence.speaker in _LISTING and earlier[-1].speaker in _LISTING
        is_named = lead_names_them or (not heard and finding.verdict in ("yes", "no"))
        line = quote(locale, evidence, "further" if goes_on else shorter * is_named)
        is_the_answer = not heard and (finding.verdict == "quoted" or word_count(parts[0]) <= 1)
        is_needed = is_the_answer or goes_on or (evidence.has_caveat and len(heard) < _MOST_QUOTES)
        if is_needed or (
            len(heard) < QUOTES_AT_ONCE and word_count(*parts, line, closing) <= words
        ):
            parts.append(line)
            heard.append(place)
    return Telling(joined([*parts, closing]), heard)
