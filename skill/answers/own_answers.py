"""Turns the answers to a question's twins into evidence: tallied, grouped and quoted."""

from collections.abc import Sequence
from dataclasses import dataclass

from skill.answers.consolidation import group_answers
from skill.answers.findings import Evidence, Speaker, Verdict
from skill.answers.questions import Asked
from skill.answers.quotations import Quotation, quote_customer, quote_shop
from skill.answers.stance import doubt_of, flipped
from skill.answers.twins import Twin
from skill.domain import LIKELY, ReadAnswer, Stance
from skill.text.sentences import sentences, word_count

_CLEAR_MAJORITY = 3  # to one
_JUDGED_WORDS = 110  # with their questions; later answers keep the encoder's reading
_MOST_GROUPS = 6
_MOST_LATE_QUOTES = 3


@dataclass
class Given:
    """One answer to a twin. The judge reads it once it is doubted, or is to be quoted."""

    twin: Twin
    answer: ReadAnswer
    can_settle: bool
    quotation: Quotation | None = None

    def quote(self) -> Quotation:
        """Have the judge read it."""
        if self.quotation is None:
            given = (self.twin.question.text, self.answer.text)
            by_shop = self.answer.by_shop
            self.quotation = quote_shop(*given) if by_shop else quote_customer(*given, self.answer)
        return self.quotation

    @property
    def stance(self) -> Stance:
        """Towards the shopper's question."""
        own = (self.quotation or self.answer).stance if self.can_settle else "unsettled"
        return flipped(own) if self.twin.is_opposite else own

    @property
    def has_caveat(self) -> bool:
        """Whether the judge has found a warning or a condition in it."""
        return bool(self.quotation and self.quotation.has_caveat)

    def evidence(self, speaker: Speaker, count: int, *, needs_question: bool) -> Evidence:
        """Make it stand for a group."""
        stored, spoken = self.twin.question, self.quotation.spoken if self.quotation else ""
        said = (self.answer.text, spoken, stored.text, stored.product, self.stance, speaker, count)
        return Evidence(*said, needs_question or self.twin.is_opposite, self.has_caveat)


@dataclass(frozen=True)
class OwnAnswers:
    """The consolidated answers to a question's twins."""

    evidence: list[Evidence]
    """In reading order."""
    owners: tuple[int, int]
    """How many said yes, and how many no."""
    shop: tuple[int, int]

    @property
    def verdict(self) -> Verdict:
        """The shop's word settles it; owners need a clear majority."""
        by_shop = any(item.speaker == "shop" for item in self.evidence)
        yes, no = self.shop if by_shop else self.owners
        if not (yes or no):
            return "quoted"
        return (
            "yes"
            if yes >= _CLEAR_MAJORITY * no
            else "no"
            if no >= _CLEAR_MAJORITY * yes
            else "mixed"
        )


def _tally(given: Sequence[Given]) -> tuple[int, int]:
    stances = [item.stance for item in given]
    return stances.count("yes"), stances.count("no")


def _reading_order(groups: list[list[Given]], leading: Stance) -> list[list[Given]]:
    """Put the shop first, then the leading stance, the largest dissent, and every caveat."""
    groups = sorted(groups, key=lambda group: not group[0].has_caveat)
    owners = [group for group in groups if not group[0].answer.by_shop]
    sides = (
        next((g for g in owners if g[0].stance == s), None) for s in (leading, flipped(leading))
    )
    front = [*(group for group in groups if group[0].answer.by_shop), *filter(None, sides)]
    return front + [group for group in groups if not any(group is first for first in front)]


def quoted_groups(question: str, given: Sequence[Given]) -> list[list[Given]]:
    """Group answers, and have the judge read one of each of the first groups, which leads it."""
    # Counts are spoken as "three said yes", so even unsettled answers stay apart from verdicts.
    sides = [
        (
            g.stance,
            g.twin.is_opposite and g.twin.question.text,
            (g.answer.by_shop or g.has_caveat) and g.answer.text,
        )
        for g in given
    ]
    places = group_answers(question, [item.answer for item in given], sides, judged=1)
    yes, no = _tally(given)
    groups, late = list[list[Given]](), 0
    for group in _reading_order(
        [[given[n] for n in g] for g in places], "yes" if yes >= no else "no"
    ):
        group.sort(key=lambda item: not (item.quotation and item.quotation.spoken))
        late += group[0].quotation is None
        if len(groups) < _MOST_GROUPS and (group[0].quotation or late <= _MOST_LATE_QUOTES):
            stance = group[0].stance
            group[0].quote()
            groups.append(group if group[0].stance == stance else group[:1])
    return groups


def own_answers(asked: Asked, twins: Sequence[Twin], *, sensitive: bool) -> OwnAnswers:
    """Count every answer, and quote one of each kind."""
    given = [
        # A twin is a second wording of the question, and so a second opinion on its form.
        Given(twin, answer, (asked.encoding.yes_no + twin.question.yes_no) / 2 >= LIKELY)
        for twin in twins
        for answer in twin.question.answers
    ]
    room = _JUDGED_WORDS
    # Only an answer of several sentences can hide a correction from the encoder.
    for item in sorted(
        given,
        key=lambda g: (
            not g.answer.by_shop,
            len(sentences(g.answer.text)) < 2,
            -doubt_of(g.answer),
        ),
    ):
        if room > 0 or item.answer.by_shop:
            item.quote()
            room -= word_count(item.answer.text, item.twin.question.text)
    given = [item for item in given if (item.quotation or item.answer).is_helpful]
    evidence = [
        group[0].evidence(
            "shop" if group[0].answer.by_shop else "owner", len(group), needs_question=sensitive
        )
        for group in quoted_groups(asked.text, given)
    ]
    owners, shop = (_tally([g for g in given if g.answer.by_shop == by]) for by in (False, True))
    if any(twin.is_correction for twin in twins) and any(shop) and not sensitive:
        overruled = "no" if shop[0] else "yes"  # a warning, though, is never overruled
        evidence = [item for item in evidence if item.speaker == "shop" or item.stance != overruled]
    return OwnAnswers([e for e in evidence if e.spoken or e.stance != "unsettled"], owners, shop)
