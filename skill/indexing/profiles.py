"""Describes each product of a category for CPS, by its listing and its own Q&A."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from skill.inference.encoder import DIMENSIONS
from skill.inference.sessions import Floats
from skill.store.entries import Passage, ReadQuestion
from skill.store.index import CategoryIndex, Rows

WORD_BUCKETS = 512
PROFILE_PARTS = (DIMENSIONS, DIMENSIONS, DIMENSIONS, WORD_BUCKETS, 2)
"""Widths of: the listing, what is asked, what is answered yes, the words used, and two counts."""


def _unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)
    return scaled


def _sums(rows: Floats, starts: Rows) -> Floats:
    return np.stack([rows[a:b].sum(0) for a, b in zip(starts, starts[1:], strict=False)])


def _centred(rows: Floats) -> Floats:
    centred: Floats = rows - rows.sum(0) / (len(rows) + 1)
    return centred


@dataclass(frozen=True)
class CategoryEvidence:
    """A category's vectors, before `profiled` completes them, with the text behind each row."""

    index: CategoryIndex
    questions: Sequence[ReadQuestion]
    passages: Sequence[Passage]

    @cached_property
    def _words(self) -> tuple[Rows, Rows, NDArray[np.uint32]]:
        """For each use of a word: the text, the word's number, and each number's hash."""
        numbers: dict[str, int] = {}
        texts = [" ".join([q.text, *(answer.text for answer in q.answers)]) for q in self.questions]
        texts += [passage.text for passage in self.passages]
        used = [
            [
                numbers.setdefault(w, len(numbers))
                for w in dict.fromkeys(re.findall(r"\w+", t.lower()))
            ]
            for t in texts
        ]
        return (
            np.repeat(np.arange(len(used)), [len(words) for words in used]),
            np.fromiter((word for words in used for word in words), np.intp),
            np.array([zlib.crc32(word.encode()) for word in numbers], np.uint32),
        )

    def _word_bags(self, shown: NDArray[np.bool_]) -> Floats:
        """Hash each product's unit TF-IDF vector into a few hundred signed buckets."""
        index, (texts, words, hashes) = self.index, self._words
        count = len(index.voters)
        passage_owners = np.repeat(np.arange(count), np.diff(index.passage_starts))
        kept = np.concatenate([shown, np.ones(len(passage_owners), bool)])[texts]
        owners = np.concatenate([index.owners, passage_owners])[texts]
        pairs, uses = np.unique((words * count + owners)[kept], return_counts=True)
        words, owners = np.divmod(pairs, count)
        holders = np.bincount(words, minlength=len(hashes))[words]
        weights = (1 + np.log(uses)) * np.log((count + 1) / holders) ** 2
        weights /= np.sqrt(np.bincount(owners, weights**2, count))[owners]
        # A word that one product alone uses makes it less like others, and hashed is only noise.
        weights *= holders > 1
        signs = np.where(hashes[words] >> 31, 1, -1)
        buckets = owners * WORD_BUCKETS + hashes[words] % WORD_BUCKETS
        bags = np.bincount(buckets, weights * signs, count * WORD_BUCKETS)
        return bags.reshape(count, WORD_BUCKETS).astype(np.float32)

    def profiled(self, hidden: NDArray[np.bool_] | None = None) -> CategoryIndex:
        """Make the index with profiles, as if the hidden questions had never been asked."""
        index = self.index
        shown = np.ones(len(index.leans), bool) if hidden is None else ~hidden
        starts = np.concatenate([[0], np.cumsum(shown)])[index.question_starts]
        questions, leans = index.questions[shown], index.leans[shown]
        topics = _centred(questions.astype(np.float32))
        voting = ~np.isnan(leans)
        usual = (np.nansum(leans) + 1.3) / (voting.sum() + 2)
        surprise = np.nan_to_num(leans - usual).astype(np.float32)[:, None]
        votes = _sums(voting[:, None].astype(np.float32), starts)
        parts: list[NDArray[np.floating]] = [
            _unit(_sums(_centred(index.passages.astype(np.float32)), index.passage_starts)),
            _unit(_sums(topics, starts)),
            _sums(topics * surprise, starts) / np.sqrt(votes + 1),
            self._word_bags(shown),
            _sums(surprise, starts) / (votes + 3),
            np.log1p(np.diff(starts))[:, None] / 3,
        ]
        profiles = np.concatenate(parts, axis=1).astype(np.float16)
        return replace(
            index,
            questions=questions,
            leans=leans,
            voting=questions[voting].astype(np.float32),
            question_starts=starts,
            profiles=profiles,
        )
