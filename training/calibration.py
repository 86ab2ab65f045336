"""Fits every threshold on held-out training data, and scores the models there."""

import json
from collections.abc import Callable, Iterable
from itertools import combinations, compress

import numpy as np

from skill.answers.cps import count
from skill.answers.questions import TOPICS
from skill.answers.vote import FEWEST_VOTERS, likely_voters
from skill.inference.calibration import CALIBRATION
from skill.inference.files import MODELS
from skill.inference.interpreter import interpret
from skill.inference.sessions import Floats, run
from skill.search.second_opinion import MOST_JUDGED, blended, opinion_of
from skill.store.index import top
from skill.titles.naming import kind_likeness
from skill.titles.tagger import tag_title
from skill.voice.understanding.meanings import HARD_TO_UNDO
from training import cps, judge_calibration, ranker, utterances
from training.data import hold_out, read_examples
from training.interpreter import split_dialogues
from training.judge_calibration import Fitted
from training.judge_lessons import vector_of
from training.loop import Options
from training.searches import written_shops
from training.thresholds import f_score, for_f_score, for_precision, for_recall

SCORES = MODELS / "scores.json"


def commands(options: Options) -> Fitted:
    """Make a command that is hard to undo right 97 times in 100, and give facts their best F1."""
    held = split_dialogues()[1] + utterances.questions(options.data.qa(), 300)
    found = [interpret(said.received()[0], said.stage).chances for said in held]
    best = [max(chances, key=chances.__getitem__) for chances in found]
    on_facts = [sum(chances[topic] for topic in TOPICS) for chances in found]
    is_right = [meaning in said.meanings for meaning, said in zip(best, held, strict=True)]
    risky = [n for n, meaning in enumerate(best) if meaning in HARD_TO_UNDO]
    fitted = {
        "fact": for_f_score(on_facts, [said.meanings[0] in TOPICS for said in held]),
        "command": for_precision(
            [found[n][best[n]] for n in risky], [is_right[n] for n in risky], 0.97
        ),
    }
    return fitted, {"meaning accuracy": float(np.mean(is_right))}


def _second_opinions(trial: ranker.Trial, chances: Floats) -> dict[int, float]:
    best = top(chances, MOST_JUDGED)
    return {int(place): opinion_of(trial.products[place], trial.words) for place in best}


def searches(options: Options) -> Fitted:
    """Make the fewest mistakes if nothing fits one search in three, and favour recall in lists.

    The judge is asked about the least sure third of the searches that have an answer.
    """
    held = [*ranker.trials_in(written_shops()[1], options)]
    ranked = [run("ranker", features=trial.features)[0][:, 0] for trial in held]
    hopeless = np.array([not trial.labels.any() for trial in held])
    sure = np.quantile(np.array([own.max() for own in ranked])[~hopeless], 1 / 3)
    opinions = [
        _second_opinions(trial, own) if own.max() < sure else {}
        for trial, own in zip(held, ranked, strict=True)
    ]

    def fitted_at(share: float) -> tuple[float, float, float, list[Floats]]:
        pairs = zip(ranked, opinions, strict=True)
        chances = [blended(own, given, share) if given else own for own, given in pairs]
        best = np.array([own.max() for own in chances])
        right = np.array([t.labels[own.argmax(), 0] for own, t in zip(chances, held, strict=True)])
        merits = [
            (np.mean(best[hopeless] < t) + 2 * np.mean((right * (best >= t))[~hopeless]), t)
            for t in best
        ]
        return *max(merits), share, chances

    _, found, share, chances = max(map(fitted_at, np.linspace(0, 1, 11)), key=lambda f: f[0])
    answered = [
        (own, trial.labels[:, 0])
        for own, trial in zip(chances, held, strict=True)
        if trial.has_answer
    ]
    shares = np.concatenate([own / own.max() for own, _ in answered])
    listed = for_f_score(shares, np.concatenate([labels for _, labels in answered]) > 0, beta=3)
    firsts = [own.max() >= found and labels[own.argmax()] for own, labels in answered]
    nothing = [own.max() < found for own in compress(chances, hopeless)]
    return (
        {"sure_match": sure, "judges_share": share, "found": found, "listed": listed},
        {"first right": float(np.mean(firsts)), "none when none": float(np.mean(nothing))},
    )


def titles(options: Options) -> Fitted:
    """Take four in five pairs of one kind for that, and tell a bare title with the best F1."""
    shops = (shop.products for part in written_shops() for shop in part)
    # A bare name says nothing of its kind, and the vote's category then has to.
    pairs = [
        (a, b)
        for shop in shops
        for a, b in combinations(shop, 2)
        if a.get("category") and " " in a["title"]
    ]
    cosines = [vector_of(a["title"]) @ vector_of(b["title"]) for a, b in pairs]
    names = read_examples("names")
    said = (
        [kind_likeness(row["title"], row["kind"]) for row in names],
        [row["says_it"] == "yes" for row in names],
    )
    fitted = {
        "same_kind": for_recall(
            cosines, [a["category"] == b.get("category") for a, b in pairs], 0.8
        ),
        "says_its_kind": for_f_score(*said),
    }
    held = hold_out(options.data.rows("titles/train.*"), lambda row: row["title"])[1]
    words = [({*tag_title(row["title"]).name.split()}, {*row["name"].split()}) for row in held]
    name_f1 = np.mean(
        [2 * len(ours & wanted) / (len(ours) + len(wanted)) for ours, wanted in words]
    )
    return fitted, {"name F1": float(name_f1), "kind F1": f_score(*said, fitted["says_its_kind"])}


def vote(options: Options) -> Fitted:
    """Make a "probably" right 85 times in 100 on hidden questions, before the judge confirms it."""
    store = cps.stores(options)[0]
    cases = [case for found in cps.store_trials(store, held_only=True).values() for case in found]
    cases = [case for case in cases if likely_voters(case.ballot.others).sum() >= FEWEST_VOTERS]
    beliefs = np.array([count(case.ballot).p_yes for case in cases])
    is_yes = np.array([case.yes_share > 0.5 for case in cases])
    fitted = {
        "probably_yes": for_precision(beliefs, is_yes, 0.85),
        "probably_no": for_precision(1 - beliefs[beliefs < 0.5], ~is_yes[beliefs < 0.5], 0.85),
    }
    return fitted, {"vote accuracy": float(np.mean((beliefs > 0.5) == is_yes))}


_ON_THE_JUDGE = [
    getattr(judge_calibration, name)
    for name in ("listings", "remarks", "risks", "twins", "quotations", "groups")
]
PARTS: dict[str, list[Callable[[Options], Fitted]]] = {
    "tagger": [titles],
    "judge": [*_ON_THE_JUDGE, searches],
    "encoder": [*_ON_THE_JUDGE, titles],
    "interpreter": [commands],
    "ranker": [searches],
    "cps": [vote],
}
"""What must be fitted again after each model."""


def calibrate(parts: Iterable[Callable[[Options], Fitted]], options: Options) -> None:
    """Fit some parts, and record their thresholds and scores."""
    for part in parts:
        for path, fitted in zip((CALIBRATION, SCORES), part(options), strict=True):
            print(
                part.__name__, rounded := {name: round(float(v), 4) for name, v in fitted.items()}
            )
            recorded = json.loads(path.read_bytes()) if path.exists() else {}
            path.write_text(json.dumps(recorded | rounded, indent=2, sort_keys=True) + "\n")
