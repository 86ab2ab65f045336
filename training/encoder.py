"""Trains the encoder: first on questions, then on answers too, with the judge as its teacher."""

import torch

from training.answers import (
    Answer,
    Lessons,
    answer_groups,
    own_answer_groups,
    stance_answers,
    taught,
)
from training.data import Row, hold_out
from training.encoder_model import Encoder, ReadingEncoder
from training.export import export, write_reference
from training.loop import UNLABELLED, Options, Step, batches, fit, some
from training.pairs import Pair, implied_opposites, own_twin_pairs, passage_pairs, twin_pairs
from training.questions import Question, QuestionLessons, labelled_questions, tokens

_REFERENCE_TEXTS = ("Does it work on Windows ten?", "is there any peanut in it", "How much is it?")
_REFERENCE_ANSWERS = (
    ("Does it fold with one hand?", "You need both hands for the latch. Hope this helps!"),
    ("How long is the cord?", "Sorry, it was a gift."),
)
_FROZEN_LAYERS = 2
_TAUGHT_ANSWERS = 17_000


def unlabelled_answers(asking: QuestionLessons, qa: list[Row], known: list[Row]) -> list[Answer]:
    """Have the judge label answers from Q&A, except those that the known rows hold."""
    seen = {text for row in known for text in (row.get("answers") or [row["answer"]])}
    pairs = sorted({(r["question"], a) for r in qa for a in r["answers"] if a not in seen})
    answers = [Answer(q, " ".join(a.split())) for q, a in some(pairs, _TAUGHT_ANSWERS)]
    return [taught(answer, yes_no=asking.is_yes_no(answer.question)) for answer in answers]


def ship(encoder: Encoder, model: ReadingEncoder) -> None:
    """Export the encoder and its heads."""
    prepare = encoder.backbone.vocabulary.inputs
    inputs = [prepare(tokens(text)) for text in _REFERENCE_TEXTS]
    outputs = [encoder(*map(torch.from_numpy, given.values()))[:3] for given in inputs]
    answered = [prepare(tokens(*pair)) for pair in _REFERENCE_ANSWERS]
    states = [
        {"hidden": encoder(*map(torch.from_numpy, given.values()))[3].detach().numpy(), **given}
        for given in answered
    ]
    readings = [model.answers(*map(torch.from_numpy, given.values())) for given in states]
    export("encoder", encoder, answered[0])
    export("answer_head", model.answers, states[0])
    write_reference("encoder", zip(_REFERENCE_TEXTS, outputs, strict=True))
    write_reference("answer_head", zip(_REFERENCE_ANSWERS, readings, strict=True))
    encoder.twins.export("twin_head", torch.stack([output[0] for output in outputs]))
    model.equivalence.export("equivalence", torch.stack([reading[2] for reading in readings]))


def train(options: Options) -> None:
    """Train and export."""
    data = options.data
    stance, qa = data.rows("stance/train.*"), data.qa()
    twins, held_twins = hold_out(twin_pairs(data.rows("twins/*")), lambda pair: pair.other)
    own_twins = own_twin_pairs(qa)
    twins += implied_opposites(twins)
    passages, _ = hold_out(passage_pairs(data.rows("evidence/train.*")), lambda pair: pair.question)
    passages = [pair for pair in passages if pair.label != "nothing"]
    questions, held_questions = hold_out(labelled_questions(stance, qa), lambda q: q.text)
    encoder = Encoder()
    encoder.start_projection([tokens(p.other) for p in some(twins, 1200) + some(passages, 400)])
    asking = QuestionLessons(encoder)

    def on_questions(pairs: list[Pair], asked: list[Question]) -> list[Step]:
        return (
            batches(pairs + own_twins, 32, asking.twin_loss)
            + batches(some(passages, len(passages) // 2), 32, asking.passage_loss)
            + batches(asked, 48, asking.kind_loss)
        )

    def check_questions() -> dict[str, float]:
        return asking.check(held_twins, held_questions)

    fit(
        "encoder",
        encoder,
        lambda: on_questions(twins, questions),
        check_questions,
        options,
        2,
        1.5e-4,
    )

    model = ReadingEncoder(encoder)
    model.backbone.freeze(_FROZEN_LAYERS)
    reading = Lessons(tokens, model.read, model.equivalence)
    answers, held_answers = hold_out(stance_answers(stance), lambda answer: answer.question)
    groups, held_groups = hold_out(
        answer_groups(data.rows("groups/train.*")) + own_answer_groups(qa), lambda g: g[0].question
    )

    def on_both() -> list[Step]:
        read = [taught(answer, yes_no=False) for answer in answers]
        read += unlabelled_answers(asking, qa, stance + data.rows("*/dev.jsonl"))
        asked = questions + [q for q in questions if q.yes_no == UNLABELLED]
        return (
            on_questions(some(twins, len(twins) // 2), asked)
            + batches(read, 24, reading.stance_loss)
            + batches(groups + groups, 5, reading.group_loss)
        )

    def check() -> dict[str, float]:
        return check_questions() | reading.check(held_answers, held_groups)

    fit("encoder-reading", model, on_both, check, options, 1, 1.8e-4)

    # The head on a question's kind lags behind the backbone, so it settles last, alone.
    asking.freeze(sorted({question.text for question in questions}, key=len))
    firm = questions + [question for question in questions if question.yes_no != UNLABELLED]
    fit(
        "encoder-kinds",
        encoder,
        lambda: batches(firm, 128, asking.kind_loss),
        check_questions,
        options,
        epochs=2,
    )
    ship(encoder, model)
