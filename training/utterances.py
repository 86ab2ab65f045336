"""Labelled utterances for the interpreter, in the words that reach the skill."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from skill.inference.interpreter import STAGES, TAGS
from skill.inference.wording import normalise
from skill.voice.locale import locale
from skill.voice.understanding.samples import match, rematched, tidy, wording
from training.data import Row, read_blocks, read_examples
from training.loop import some
from training.sounds import sound_alikes

_MARKED = re.compile(r"\[(\w+) ([^\]]*)\]")
_TERSE, _LONGEST = 6, 18  # words
_SWAPPED = ("kind", "name", "option", "feature", "avoid", "max", "min", "men", "women", "kids")
# `utterances.tsv` marks only which words are key, so each of its words may have several tags.
_KEY = tuple(tag for tag in TAGS if tag)
_NOT_KEY = tuple(tag for tag in TAGS if tag not in ("kind", "name", "avoid"))
_OLDER_MEANINGS = {
    "need": ("question",),
    "buy_several": ("buy",),
    "cheapest": ("pick", "compare"),
    "dearest": ("pick", "compare"),
    "stock": ("stock",),
}
_STAGES_OF = {
    ("question", "buy", "price", "stock", "options", "rating", "reviews"): STAGES[:4]
    + STAGES[2:4] * 2,
    ("pick", "compare", "difference", "next", "previous", "refine"): ("list",) * 4 + STAGES[2:4],
    ("why", "more_answers", "which_products", "wrong", "helped", "again"): ("answer",),
    ("others", "cheaper", "full_name", "describe"): STAGES[1:4],
    ("option",): ("choice", "choice", "product", "answer"),
}
# A question with one of these may be on a fact or on the shop, and nobody has said which.
_UNSORTED = re.compile(
    r"comes? in\b|colou?rs?\b|sizes\b|flavou?rs|ship|deliver|return|refund|stock|available|price"
    r"|cost|stars|rat(?:ed|ing)|reviews"
)


@dataclass(frozen=True)
class Utterance:
    """What may be meant, at what stage, and the words, marked as in `dialogues.txt`."""

    meanings: tuple[str, ...]
    stage: str
    marked: str
    unmarked: tuple[str, ...] = ("",)
    """The tags that the other words may have."""

    @property
    def text(self) -> str:
        """The words alone."""
        return _MARKED.sub(r"\2", self.marked)

    def received(self, *, spoken: bool = True) -> tuple[str, list[tuple[str, ...]]]:
        """Give the words as the skill restores them from a slot, and each one's possible tags."""
        heard = rematched(locale(), match(locale(), self.text))
        text = normalise(wording(locale(), heard) if heard.value and spoken else self.text)
        parts, said = _MARKED.split(self.marked), []
        for place in range(0, len(parts), 3):
            said += [(word, self.unmarked) for word in normalise(parts[place]).split()]
            for tag, words in [parts[place + 1 : place + 3]] if parts[place + 1 :] else []:
                said += [(w, _KEY if tag == "key" else (tag,)) for w in normalise(words).split()]
        tags = [TAGS if word[0].isdigit() else ("",) for word in text.split()]
        matcher = SequenceMatcher(None, [word for word, _ in said], text.split(), autojunk=False)
        for old, new, size in matcher.get_matching_blocks():
            tags[new : new + size] = [allowed for _, allowed in said[old : old + size]]
        return text, tags


def _any_stage(meaning: str) -> str:
    return random.choice(next((s for names, s in _STAGES_OF.items() if meaning in names), STAGES))


def dialogues() -> list[list[Utterance]]:
    """Read our own dialogues."""
    return [
        [
            Utterance((meaning,), stage, words)
            for stage, rest in lines
            for meaning, words in [rest.split(" ", 1)]
        ]
        for _, lines in read_blocks("dialogues")
    ]


def single_utterances() -> list[Utterance]:
    """Read our own examples that have no conversation around them."""
    found = []
    for row in read_examples("utterances"):
        meanings, marked = _OLDER_MEANINGS.get(row["intent"], (row["intent"],)), row["utterance"]
        if meanings == ("question",) and _UNSORTED.search(marked):
            continue
        is_loose = "[" in marked or row["intent"] in ("buy_several", "cheapest", "dearest")
        unmarked = TAGS if meanings == ("question",) else _NOT_KEY if is_loose else ("",)
        found.append(
            Utterance(meanings, _any_stage(meanings[0]), marked.replace("[", "[key "), unmarked)
        )
    return found


def questions(qa: list[Row], count: int) -> list[Utterance]:
    """Draw `count` each of real questions, those as short as a command, and our own."""
    real = {tidy(row["question"]) for row in qa}
    own = {r[form] for r in read_examples("rewordings") for form in ("close", "loose", "different")}
    own = {text for text in own if not _UNSORTED.search(text)}
    own |= {text for _, lines in read_blocks("hazards") for _, text in lines}
    own |= {
        re.sub(r"^[\d,]+ ", "", text)
        for _, lines in read_blocks("listing-questions")
        for label, text in lines
        if label.isalpha()
    }
    terse = {text for text in real if len(text.split()) <= _TERSE}
    found = []
    for texts, unmarked, share in ((real, TAGS, 1), (terse, TAGS, 1), (own, ("",), 3)):
        fitting = sorted(
            t
            for t in texts
            if 2 < len(t.split()) <= _LONGEST and (texts is own or not _UNSORTED.search(t))
        )
        found += [
            Utterance(("question",), _any_stage("question"), t, unmarked)
            for t in some(fitting, share * count)
        ]
    return found


def with_other_words(examples: list[Utterance], titles: list[Row], count: int) -> list[Utterance]:
    """Swap marked words for others with the same tag, and for real products' brands and names."""
    marked, words = [e for e in examples if _MARKED.search(e.marked)], defaultdict(list)
    for tag, text in (found for example in marked for found in _MARKED.findall(example.marked)):
        words[tag].append(text)
    for row in some(titles, 1500):
        words["name"] += filter(None, [tidy(row["brand"])])
        words["kind"] += filter(None, [" ".join(tidy(row["name"]).split()[-2:])])

    def swapped(found: re.Match[str]) -> str:
        is_swapped = found[1] in _SWAPPED and random.random() < 0.8
        return f"[{found[1]} {random.choice(words[found[1]])}]" if is_swapped else found[0]

    made = []
    for example in random.choices(marked, k=count):
        text = _MARKED.sub(swapped, example.marked)
        if example.meanings == ("find",) and random.random() < 0.5:  # as `Shop.search` puts it
            text = f"find {random.choice(['', '', 'a ', 'the ', 'some '])}{text[text.index('[') :]}"
        stage = _any_stage(example.meanings[0]) if random.random() < 0.4 else example.stage
        made.append(replace(example, marked=text, stage=stage))
    return made


def misheard(examples: list[Utterance], vocabulary: set[str]) -> list[Utterance]:
    """Swap one word of each for a word that sounds like it, as speech recognition does."""
    alike, made = sound_alikes(vocabulary), []
    for example in examples:
        words = [w for w in re.finditer(r"(?<![\[a-z'])[a-z']+", example.marked) if w[0] in alike]
        if words and example.marked.count(" ") > 2:
            word = random.choice(words)
            before, after = example.marked[: word.start()], example.marked[word.end() :]
            made.append(replace(example, marked=before + random.choice(alike[word[0]]) + after))
    return made
