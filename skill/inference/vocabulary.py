"""Text to model input. Training and serving both go through here."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from skill.inference.files import MODELS, source_of
from skill.inference.sessions import Floats

_LONGEST_TOKEN = 16  # bounds the text worth tokenizing, in characters a token


@dataclass(frozen=True)
class Tokens:
    """One text or a pair of texts, ready for a model."""

    ids: list[int]
    types: list[int]
    """0 for the first text's tokens, 1 for the second's."""
    offsets: list[tuple[int, int]]
    """Character ranges of the last text's tokens, which end just before the closing marker."""


class Vocabulary:
    """A tokenizer and its int8 word embeddings, which several models share."""

    def __init__(self, name: str) -> None:
        self._tokenizer = Tokenizer.from_file(str(MODELS / f"{name}.json"))
        source = source_of(f"{name}.npy")
        table = (
            np.load(BytesIO(source))
            if isinstance(source, bytes)
            else np.load(source, mmap_mode="r")
        )
        self._table = np.asarray(table)
        self._open, self._close = (self._tokenizer.token_to_id(m) or 0 for m in ("[CLS]", "[SEP]"))

    def tokenize(self, *texts: tuple[str, int]) -> Tokens:
        """Join one or two texts, each cut to the given number of tokens."""
        ids, types, offsets = [self._open], [0], []
        for position, (text, limit) in enumerate(texts):
            encoding = self._tokenizer.encode(
                text[: limit * _LONGEST_TOKEN], add_special_tokens=False
            )
            offsets = encoding.offsets[:limit]
            ids += [*encoding.ids[:limit], self._close]
            types += [position] * (len(offsets) + 1)
        return Tokens(ids, types, offsets)

    def has_word(self, word: str) -> bool:
        """Tell whether a word is common enough to be one token."""
        return self._tokenizer.token_to_id(word) is not None

    def embed(self, ids: list[int]) -> Floats:
        """Look up the tokens' embeddings."""
        rows = self._table[ids]
        embeddings: Floats = rows["values"] * rows["scale"][:, None]
        return embeddings

    def word_vector(self, word: str) -> Floats:
        """Give the direction of a word's embedding."""
        total: Floats = self.embed(self.tokenize((word, _LONGEST_TOKEN)).ids[1:-1]).sum(0)
        return total / np.linalg.norm(total)

    def inputs(self, tokens: Tokens) -> dict[str, NDArray[np.generic]]:
        """Make the inputs that every transformer here takes."""
        return {"words": self.embed(tokens.ids), "types": np.array(tokens.types, np.int64)}


@cache
def vocabulary(name: str) -> Vocabulary:
    """Load `wordpiece` (tagger, encoder) or `unigram` (judge), once."""
    return Vocabulary(name)
