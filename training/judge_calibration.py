"""Fits the thresholds on the judge, with the shipped int8 model, on rows that it never saw."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from typing import TypeVar

import numpy as np

from skill.answers.lines import TOKENS, Line, nearest
from skill.answers.quotations import ANSWER, ASIDE, CAVEAT, UNFIT, with_first_reading
from skill.answers.risks import Risk
from skill.answers.stance import read_question
from skill.domain import LIKELY
from skill.inference.calibration import pooled
from skill.inference.encoder import encode, equivalence, relate
from skill.inference.judge import RELATIONS, Reading, agreement_of, read, relation_of
from skill.text.sentences import sentences
from training import judge_lessons as lessons
from training.answers import answer_groups, own_answer_groups
from training.data import Row, hold_out
from training.judge import HELD_OUT
from training.loop import Options, some
from training.pairs import answer_pairs, twin_pairs
from training.thresholds import f_score, for_f_score, for_precision, for_recall

T = TypeVar("T")
U = TypeVar("U")
Fitted = tuple[dict[str, float], dict[str, float]]
"""Thresholds, and the scores that they give."""


def _held(rows: Iterable[T], text: Callable[[T], str], count: int) -> list[T]:
    return some(hold_out(rows, text, HELD_OUT)[1], count)


def _each(work: Callable[[T], U], items: list[T], options: Options) -> list[U]:
    with ThreadPoolExecutor(options.threads) as pool:
        return list(pool.map(work, items))


def _verdicts(readings: list[Reading], labels: list[str]) -> tuple[list[float], list[bool]]:
    """Give how sure each yes or no is, and whether it is right."""
    said = [max(("yes", "no"), key=reading.bearings.__getitem__) for reading in readings]
    sureness = [reading.bearings[one] for reading, one in zip(readings, said, strict=True)]
    return sureness, [one == label for one, label in zip(said, labels, strict=True)]


def _read_listing(asked: lessons.ListingQuestion) -> tuple[Reading, list[bool]]:
    vector = lessons.vector_of(asked.question)
    lines = [
        Line("listing", text, float(lessons.vector_of(text) @ vector), n)
        for n, text in enumerate(asked.lines)
    ]
    shown = nearest(asked.question, lines[1:], TOKENS)
    reading = read(asked.question, asked.lines[0], [line.text for line in shown])
    return reading, [line.place in asked.answering for line in (lines[0], *shown)]


def listings(options: Options) -> Fitted:
    """Make a quotation right 93 times in 100, and a yes or no 39 times in 40."""
    every = lessons.listing_questions(options.data.rows("reading/listing-questions.*"))
    asked = _held(every, lambda question: question.lines[0], 1500)
    readings, answering = map(list, zip(*_each(_read_listing, asked, options), strict=True))
    sureness, is_right = _verdicts(readings, [question.bearing for question in asked])
    settles = for_precision(sureness, is_right, 0.975)
    chances = [1 - reading.bearings["nothing"] for reading in readings]
    is_good = [
        right
        if sure >= settles and question.bearing != "informs"
        else lines[r.roles[:, ANSWER].argmax()]
        for question, r, lines, sure, right in zip(
            asked, readings, answering, sureness, is_right, strict=True
        )
    ]
    answers = for_precision(chances, is_good, 0.93)
    marks = np.concatenate([reading.roles[:, ANSWER] for reading in readings])
    found = sum(good and chance >= answers for good, chance in zip(is_good, chances, strict=True))
    return (
        {
            "answers": answers,
            "settles": settles,
            "line": for_f_score(marks, np.concatenate(answering)),
        },
        {"listing recall": found / sum(question.bearing != "nothing" for question in asked)},
    )


def remarks(options: Options) -> Fitted:
    """Make an answer to another question right four times in five, if it is quoted."""
    pairs = _held(answer_pairs(options.data.qa()), lambda pair: pair.question, 500)
    readings = _each(lambda pair: read(pair.question, "", [pair.other]), pairs, options)
    chances = [1 - reading.bearings["nothing"] for reading in readings]
    answers = [pair.label != "nothing" for pair in pairs]
    least = for_precision(chances, answers, 0.8)
    return {"remark": least}, {"remark F1": f_score(chances, answers, least)}


def risks(options: Options) -> Fitted:
    """Warn of one hard harmless question in ten, and keep the vote from 98 hazards in 100."""
    own = _held(lessons.risks(), lambda pair: pair.other, 1000)
    real = lessons.real_risks(options.data.rows("stance/train.*"))
    real = hold_out(real, lambda pair: pair.question)[1]  # the encoder's too
    every = own + real
    found = _each(lambda p: Risk.of(p.question, encode(p.question), p.other), every, options)
    hurts = np.array([pair.label == "hazard" for pair in every])

    def chances(share: float) -> np.ndarray:
        return np.array([risk.hazard(share) for risk in found])

    def ordered_rightly(share: float) -> float:
        return float(np.mean(chances(share)[hurts, None] > chances(share)[~hurts]))

    hazards = chances(share := max(np.linspace(0, 0.5, 11), key=ordered_rightly))
    particular = [risk.particular for risk in found[: len(own)]]
    fitted = {
        "wordings_share": share,
        "hazard": np.quantile(hazards[: len(own)][~hurts[: len(own)]], 0.9),
        "doubtful": for_recall(hazards, hurts, 0.98),
        "particular": for_f_score(particular, [pair.label == "particular" for pair in own]),
    }
    return fitted, {"hazard F1": f_score(hazards[: len(own)], hurts[: len(own)], fitted["hazard"])}


def twins(options: Options) -> Fitted:
    """Make a twin right 94 times in 100, spoken or typed, and have the twin head pass on 96."""
    files = (twin_pairs(options.data.rows(f"twins/{name}.*")) for name in ("spoken-train", "train"))
    spoken, typed = (hold_out(every, lambda pair: pair.other)[1] for every in files)
    pairs = spoken + typed  # held out from the encoder too
    judged = _each(lambda p: [*relation_of(p.question, p.other).values()], pairs, options)
    vectors = ((lessons.vector_of(p.question), lessons.vector_of(p.other)) for p in pairs)
    light = np.concatenate([relate(asked, stored[None]) for asked, stored in vectors])
    labels = np.array([pair.label for pair in pairs])
    truth = labels[:, None] == np.array(RELATIONS)

    def error(share: float) -> float:
        errors = ((pooled(judged, light, share) - truth) ** 2).sum(1)
        return float(errors[: len(spoken)].mean() + errors[len(spoken) :].mean())

    chances = pooled(judged, light, share := min(np.linspace(0, 0.5, 11), key=error))
    fitted = {
        "twin_heads_share": share,
        "same": for_precision(chances[:, 0], labels == "same", 0.94),
        "opposite": max(LIKELY, for_precision(chances[:, 1], labels == "opposite", 0.95)),
        "worth_confirming": for_recall(1 - light[:, 2], labels != "different", 0.96),
    }
    return fitted, {"twin F1": f_score(chances[:, 0], labels == "same", fitted["same"])}


def _read_answer(row: Row) -> Reading:
    judged = read(row["question"], "", sentences(row["answer"]))
    return with_first_reading(judged, read_question(row["question"], [row["answer"]])[1][0])


def quotations(options: Options) -> Fitted:
    """Make a stance right 92 times in 100, and leave out only the surest four asides in five."""
    rows = hold_out(options.data.rows("stance/train.*"), lambda row: row["question"])[1]
    stance = _verdicts(_each(_read_answer, rows, options), [row["label"] for row in rows])
    marked = _held(lessons.quotations(), lambda answer: answer.name, 600)
    roles = np.concatenate(
        _each(lambda q: read(q.question, "", q.sentences).roles[1:], marked, options)
    )
    labels = np.concatenate([answer.roles for answer in marked])
    fitted = {
        "stance": for_precision(*stance, 0.92),
        "aside": for_recall(roles[:, ASIDE], labels == "aside", 0.8),
        "caveat": for_f_score(roles[:, CAVEAT], labels == "caveat"),
        "unfit": for_f_score(roles[:, UNFIT], labels == "unfit", beta=2),
    }
    scores = {
        "stance F1": f_score(*stance, fitted["stance"]),
        "unfit F1": f_score(roles[:, UNFIT], labels == "unfit", fitted["unfit"]),
    }
    return fitted, scores


def groups(options: Options) -> Fitted:
    """Pairs of answers get their best F1, with the judge asked about the least sure third."""
    every = answer_groups(options.data.rows("groups/train.*")) + own_answer_groups(
        options.data.qa()
    )
    pairs = [
        pair
        for answers in hold_out(every, lambda answers: answers[0].question)[1]  # the encoder's too
        for pair in combinations([answer for answer in answers if answer.helpful], 2)
    ]

    def scored(pair: tuple) -> tuple[float, float]:
        question, texts = pair[0].question, [answer.text for answer in pair]
        first, second = (answer.vector[None] for answer in read_question(question, texts)[1])
        return equivalence(first, second)[0], agreement_of(question, *texts)

    pairs = some(pairs, 600)
    light, judged = np.array(_each(scored, pairs, options)).T
    same = [first.group == second.group for first, second in pairs]
    both = (light + judged) / 2
    equivalent = for_f_score(both, same)
    band = float(np.quantile(np.abs(light - equivalent), 1 / 3))
    mixed = np.where(np.abs(light - equivalent) < band, both, light)
    return {"equivalent": equivalent, "unsure_pair": band}, {
        "pair F1": f_score(mixed, same, equivalent)
    }
