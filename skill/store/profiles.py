"""Describes each product of a category for CPS, by its listing and its own Q&A."""

import io
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from skill.domain import WORD_BUCKETS, Page, Passage, ReadQuestion, Rows
from skill.inference.sessions import Floats
from skill.store.index import CategoryIndex
from skill.store.voters import voter_numbers

_Hashes = NDArray[np.uint32]


def _unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)
    return scaled


def _sums(rows: Floats, starts: Rows) -> Floats:
    return np.stack([rows[a:b].sum(0) for a, b in zip(starts, starts[1:], strict=False)])


def _words(text: str) -> _Hashes:
    return np.fromiter(
        (zlib.crc32(word.encode()) for word in set(re.findall(r"\w+", text.lower()))), np.uint32
    )


@dataclass(frozen=True)
class Background:
    """What is usual in a category. A profile says how a product differs from it."""

    question: Floats
    passage: Floats
    yes_share: float
    products: int
    words: _Hashes
    """Those that several products use, sorted."""
    holders: Rows
    """How many products use each."""

    def to_bytes(self) -> bytes:
        """Serialise."""
        packed = io.BytesIO()
        np.savez(packed, **vars(self))
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        """Undo `to_bytes`."""
        return cls(**np.load(io.BytesIO(packed)))


@dataclass(frozen=True)
class CategoryEvidence:
    """A category's vectors, before `profiled` completes them, with the text behind each row."""

    index: CategoryIndex
    questions: Sequence[ReadQuestion]
    passages: Sequence[Passage]
    question_words: Sequence[_Hashes]
    """Of each question with its answers."""
    passage_words: Sequence[_Hashes]

    @classmethod
    def of(cls, pages: Sequence[Page]) -> Self:
        """Lay the products' pages end to end."""
        questions = [question for page in pages for question in page.questions]
        passages = [passage for page in pages for passage in page.passages]
        index = CategoryIndex(
            questions=np.concatenate([page.question_vectors for page in pages]),
            yes_shares=np.array([question.yes_share for question in questions], np.float32),
            question_starts=np.cumsum([0, *(len(page.questions) for page in pages)]),
            passages=np.concatenate([page.passage_vectors for page in pages]),
            passage_starts=np.cumsum([0, *(len(page.passages) for page in pages)]),
            voting=np.empty(0, np.float32),
            profiles=np.empty(0, np.float16),
            voters=voter_numbers(
                [frozenset((q.text, q.record.texts) for q in page.questions) for page in pages]
            ),
        )
        asked = [_words(" ".join([q.text, *q.record.texts])) for q in questions]
        return cls(index, questions, passages, asked, [_words(p.text) for p in passages])

    def without(self, hidden: NDArray[np.bool_]) -> Self:
        """Make the evidence as if some questions had never been asked."""
        index, shown = self.index, ~hidden
        starts = np.concatenate([[0], np.cumsum(shown)])[index.question_starts]
        return replace(
            self,
            index=replace(
                index,
                questions=index.questions[shown],
                yes_shares=index.yes_shares[shown],
                question_starts=starts,
            ),
            questions=[*compress(self.questions, shown)],
            question_words=[*compress(self.question_words, shown)],
        )

    @cached_property
    def _uses(self) -> tuple[_Hashes, Rows, Rows]:
        """For each word of each product: its hash, the product, and how many texts have it."""
        index, texts = self.index, [*chain(self.question_words, self.passage_words)]
        count = len(index.voters)
        owners = [index.owners, np.repeat(np.arange(count), np.diff(index.passage_starts))]
        users = np.repeat(np.concatenate(owners), [*map(len, texts)])
        words = np.concatenate([np.empty(0, np.int64), *texts])
        pairs, uses = np.unique(words * count + users, return_counts=True)
        return (pairs // count).astype(np.uint32), pairs % count, uses

    def background(self) -> Background:
        """Sum up the category."""
        index = self.index
        words, holders = np.unique(self._uses[0], return_counts=True)
        return Background(
            index.questions.sum(0, np.float32) / (len(index.questions) + 1),
            index.passages.sum(0, np.float32) / (len(index.passages) + 1),
            float(
                (np.nansum(index.yes_shares) + 1.3)
                / (np.count_nonzero(~np.isnan(index.yes_shares)) + 2)
            ),
            len(index.voters),
            words[holders > 1],
            holders[holders > 1],
        )

    def _word_bags(self, usual: Background) -> Floats:
        """Hash each product's unit TF-IDF vector into a few hundred signed buckets."""
        (words, owners, uses), count = self._uses, len(self.index.voters)
        is_shared = np.isin(words, usual.words)
        holders = np.ones(len(words))
        holders[is_shared] = usual.holders[np.searchsorted(usual.words, words[is_shared])]
        weights = (1 + np.log(uses)) * np.log((usual.products + 1) / holders) ** 2
        weights /= np.sqrt(np.bincount(owners, weights**2, count))[owners]
        # A word that one product alone uses makes it less like others, and hashed is only noise.
        weights *= is_shared * np.where(words >> 31, 1, -1)
        buckets = owners * WORD_BUCKETS + words % WORD_BUCKETS
        bags = np.bincount(buckets, weights, count * WORD_BUCKETS)
        return bags.reshape(count, WORD_BUCKETS).astype(np.float32)

    def profiled(self, background: Background | None = None) -> CategoryIndex:
        """Complete the index with profiles, against the given background or else its own."""
        index, usual = self.index, background or self.background()
        starts, voting = index.question_starts, ~np.isnan(index.yes_shares)
        topics = index.questions - usual.question
        surprise = np.nan_to_num(index.yes_shares - usual.yes_share).astype(np.float32)[:, None]
        votes = _sums(voting[:, None].astype(np.float32), starts)
        parts: list[NDArray[np.floating]] = [
            _unit(_sums(index.passages - usual.passage, index.passage_starts)),
            _unit(_sums(topics, starts)),
            _sums(topics * surprise, starts) / np.sqrt(votes + 1),
            self._word_bags(usual),
            _sums(surprise, starts) / (votes + 3),
            np.log1p(np.diff(starts))[:, None] / 3,
        ]
        profiles = np.concatenate(parts, axis=1, dtype=np.float16)
        return replace(index, voting=index.questions[voting].astype(np.float32), profiles=profiles)
