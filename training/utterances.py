"""Labelled utterances for the interpreter, in the words that reach the skill."""

import random
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from skill.inference.wording import normalise
from skill.voice.locale import locale
from skill.voice.utterances import match, rematched, tidy, wording
from training.data import Row, read_examples
from training.loop import some
from training.sounds import sound_alikes

_MARKED = re.compile(r"\[[^\]]*\]")
_TERSE, _LONGEST = 6, 18  # words


@dataclass(frozen=True)
class Utterance:
    """What was meant, and the words, with square brackets around the key ones."""

    meaning: str
    marked: str

    @property
    def text(self) -> str:
        """The words alone."""
        return re.sub(r"[\[\]]", "", self.marked)

    def received(self) -> tuple[str, list[bool]]:
        """Give the words as the skill restores them from a slot, and tell which are key."""
        heard = rematched(locale(), match(locale(), self.text))
        text = normalise(wording(locale(), heard) if heard.value else self.text)
        parts = enumerate(re.split(r"[\[\]]", normalise(self.marked)))
        said = [(word, bool(n % 2)) for n, part in parts for word in part.split()]
        keys = [False] * len(text.split())
        matcher = SequenceMatcher(None, [word for word, _ in said], text.split(), autojunk=False)
        for old, new, size in matcher.get_matching_blocks():
            keys[new : new + size] = [is_key for _, is_key in said[old : old + size]]
        return text, keys


def written() -> list[Utterance]:
    """Read our own examples."""
    return [Utterance(row["intent"], row["utterance"]) for row in read_examples("utterances")]


def questions(qa: list[Row], count: int) -> list[Utterance]:
    """Draw `count` each of real questions, those as short as a command, and our own."""
    real = {tidy(row["question"]) for row in qa}
    own = {r[form] for r in read_examples("rewordings") for form in ("close", "loose", "different")}
    terse = {text for text in real if len(text.split()) <= _TERSE}
    groups = (sorted(t for t in g if 2 < len(t.split()) <= _LONGEST) for g in (real, terse, own))
    return [Utterance("question", text) for texts in groups for text in some(texts, count)]


def with_other_products(
    examples: list[Utterance], titles: list[Row], count: int
) -> list[Utterance]:
    """Put real products' names into searches, which our examples have too few of."""
    searches = [example for example in examples if example.meaning == "find"]
    made = []
    for search, row in zip(random.choices(searches, k=count), some(titles, count), strict=False):
        parts = [row[part] for part in ("brand", "detail") if random.random() < 0.35]
        name = " ".join(tidy(" ".join([*parts, row["name"]])).split()[-6:])
        if random.random() < 0.25:  # a title's start, for names that read like a sentence
            name = " ".join(tidy(row["title"]).split()[: random.randint(2, 6)])
        made.append(Utterance("find", _MARKED.sub(f"[{name}]", search.marked, count=1)))
    return made


def misheard(examples: list[Utterance], vocabulary: set[str]) -> list[Utterance]:
    """Swap one word of each for a word that sounds like it, as speech recognition does."""
    alike, made = sound_alikes(vocabulary), []
    for example in examples:
        words = [w for w in re.finditer(r"[a-z']+", example.marked) if w[0] in alike]
        if words and example.marked.count(" ") > 2:
            word = random.choice(words)
            before, after = example.marked[: word.start()], example.marked[word.end() :]
            made.append(Utterance(example.meaning, before + random.choice(alike[word[0]]) + after))
    return made
