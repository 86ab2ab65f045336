"""Chooses what is read out of an answer or a review. Faithful comes before short."""

from dataclasses import dataclass

from skill.domain import LIKELY, ReadAnswer, Stance
from skill.inference.calibration import thresholds
from skill.inference.judge import ROLES, Bearing, Reading, length_of, read
from skill.text.sentences import pieces, sentences, word_count
from skill.text.speakable import speakable
from skill.text.unfit import fit_sentences

LINE_WORDS = 60
"""The longest sentence that is read, by the judge or aloud, in one piece."""
_SHORT_ENOUGH = 25  # words, past which only the best sentence and the caveats are read
_MOST_WORDS = 90
_MOST_TOKENS = 300
_LONGEST = 6000  # characters that are worth looking at
_QUESTION_WORDS = 24
_UNNAMED = ""  # a title that says "with Rain Cover" would make a yes of the answer "No."
ASIDE, ANSWER, CAVEAT, UNFIT = range(len(ROLES))


@dataclass(frozen=True)
class Quotation:
    """What the judge makes of one text."""

    spoken: str
    stance: Stance
    """Unsettled, too, if a part that may matter cannot be heard."""
    is_helpful: bool
    has_caveat: bool = False


def stance_in(reading: Reading, least: float) -> Stance:
    """Give a reading's yes or no, if it is sure enough of one."""
    yes, no = reading.bearings["yes"], reading.bearings["no"]
    return "unsettled" if max(yes, no) < least else "yes" if yes > no else "no"


def _readable(lines: list[str]) -> list[str]:
    """Keep as many lines as the judge has time for, from both ends: an update comes last."""
    kept, room = set(), _MOST_TOKENS
    for place in sorted(range(len(lines)), key=lambda n: min(n, len(lines) - 1 - n)):
        if (room := room - length_of(lines[place])) < 0:
            break
        kept.add(place)
    return [lines[place] for place in sorted(kept)]


def _said(lines: list[str]) -> str:
    spoken = [said for said in map(speakable, lines) if any(map(str.isalnum, said))]
    return " ".join([*(s if s[-1] in ".!?" else f"{s}." for s in spoken[:-1]), *spoken[-1:]])


def with_first_reading(reading: Reading, first: ReadAnswer) -> Reading:
    """Average in the encoder's yes and no, which can temper the judge but not overrule it."""
    leanings: dict[Bearing, float] = {"yes": first.yes, "no": first.no}
    mixed = {side: (reading.bearings[side] + chance) / 2 for side, chance in leanings.items()}
    return Reading(reading.bearings | mixed, reading.roles)


def quote_customer(question: str, text: str, first: ReadAnswer | None = None) -> Quotation:
    """Read a customer's words, and keep what answers and every caveat."""
    every = [
        part for sentence in fit_sentences(text[:_LONGEST]) for part in pieces(sentence, LINE_WORDS)
    ]
    if not (lines := _readable(every)):
        return Quotation("", "unsettled", is_helpful=False)
    reading, limits = read(question, _UNNAMED, lines), thresholds()
    roles = reading.roles[1:]
    fit = [place for place, role in enumerate(roles) if role[UNFIT] < limits.unfit]
    best = sorted(fit, key=lambda place: -roles[place, ANSWER])[:1]
    needed = [place for place in fit if roles[place, ASIDE] < limits.aside]
    kept, is_whole = set(best), lines == every and len(text) <= _LONGEST
    for place in sorted(needed, key=lambda place: -roles[place, CAVEAT]):
        words = word_count(*(lines[n] for n in {*kept, place}))
        only_answers = roles[place, ASIDE] + roles[place, ANSWER] >= limits.aside
        if words <= (_SHORT_ENOUGH if only_answers else _MOST_WORDS):
            kept.add(place)
        elif not only_answers:
            is_whole = False
    caveats = {place for place, role in enumerate(roles) if role[CAVEAT] >= limits.caveat}
    if first and not caveats:  # the encoder reads past those
        reading = with_first_reading(reading, first)
    return Quotation(
        _said([lines[place] for place in sorted(kept)]),
        stance_in(reading, limits.stance) if is_whole and caveats <= kept else "unsettled",
        reading.bearings["nothing"] < LIKELY,
        bool(caveats & kept),
    )


def shop_speech(text: str) -> str:
    """Say all of the merchant's own words."""
    return _said(sentences(text))


def quote_shop(question: str, text: str) -> Quotation:
    """Read the merchant's own words, all of which are heard."""
    lines = [part for sentence in sentences(text) for part in pieces(sentence, LINE_WORDS)]
    reading = read(question, _UNNAMED, _readable(lines))
    return Quotation(shop_speech(text), stance_in(reading, thresholds().stance), is_helpful=True)


def spoken_question(question: str) -> str:
    """Give the asking part of a stored question, fit to be said."""
    fit = fit_sentences(question[:_LONGEST])
    asking = next((sentence for sentence in fit if "?" in sentence), "".join(fit[-1:]))
    whole = " ".join(fit) if word_count(*fit) <= _QUESTION_WORDS // 2 else asking
    return speakable(pieces(whole, _QUESTION_WORDS)[0]).rstrip("?.! ")
