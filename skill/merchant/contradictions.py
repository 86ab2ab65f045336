"""Finds what else the shop holds that goes against one of its own answers."""

from dataclasses import dataclass

from skill.answers.ballot import own_nearby
from skill.answers.lines import own_lines
from skill.answers.questions import understand
from skill.answers.quotations import stance_in
from skill.answers.stance import flipped
from skill.answers.twins import confirm_twins, near_in_category
from skill.domain import LIKELY, Listing, Stance
from skill.inference.calibration import thresholds
from skill.inference.judge import agreement_of, read
from skill.store.corrections import ShopAnswer
from skill.store.interface import Store
from skill.titles.spoken import full_name

_LINES, _ANSWERS = 8, 12


@dataclass(frozen=True)
class Statement:
    """An answer, a review's sentence or a listing's line."""

    speaker: str
    product: str
    text: str


def contradictions(store: Store, listing: Listing, answer: ShopAnswer) -> list[Statement]:
    """Have the judge read the nearest lines and answers, each alone, beside the shop's."""
    asked, name, key = understand(answer.question), full_name(listing), listing.product.id
    category = store.category(listing.product.category)

    def stance_of(question: str, text: str) -> Stance | None:
        reading = read(question, name, [text])
        return stance_in(reading, LIKELY) if reading.bearings["nothing"] < LIKELY else None

    ours = stance_of(asked.text, answer.answer) or "unsettled"

    def contradicts(question: str, text: str, *, is_opposite: bool = False) -> bool:
        if (theirs := stance_of(question, text)) is None:
            return False
        if ours != "unsettled":
            return theirs == (ours if is_opposite else flipped(ours))
        return agreement_of(asked.text, answer.answer, text) < thresholds().equivalent

    lines = sorted(own_lines(category, listing, asked), key=lambda line: -line.nearness)[:_LINES]
    found = [Statement(x.kind, key, x.text) for x in lines if contradicts(asked.text, x.text)]
    nearby = own_nearby(category.index, listing.row, asked.encoding.vector)
    twins = confirm_twins(asked.text, near_in_category(store.head.overlay, category, nearby))
    for twin, given in [(t, given) for t in twins for given in t.question.answers][:_ANSWERS]:
        if contradicts(twin.question.text, given.text, is_opposite=twin.is_opposite):
            found.append(Statement("shop" if given.by_shop else "owner", key, given.text))
    return found
