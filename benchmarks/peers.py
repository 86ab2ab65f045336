"""The usual stacks for reading a listing and for searching a catalogue."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

READER = "deepset/roberta-base-squad2"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_LONGEST_SPAN = 30
_FUSED = 50
_FUSION_DAMPING = 60  # reciprocal rank fusion's usual constant


def _in_int8(model: torch.nn.Module) -> Callable[[np.ndarray], Sequence[np.ndarray]]:
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        exact, small = Path(folder, "exact.onnx"), Path(folder, "int8.onnx")
        sample, axes = (torch.full((1, 8), 5),), {"ids": {1: "tokens"}}
        torch.onnx.export(
            model, sample, exact, input_names=["ids"], dynamic_axes=axes, dynamo=False
        )
        quantize_dynamic(exact, small, per_channel=True, reduce_range=True)
        session = onnxruntime.InferenceSession(small, options)
    return lambda ids: session.run(None, {"ids": ids})


class Reader:
    """Finds a span in one pass of at most 512 tokens, and quotes its line."""

    def __init__(self, *, int8: bool = False) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(READER)
        model = AutoModelForQuestionAnswering.from_pretrained(READER, attn_implementation="eager")
        model.requires_grad_(False)
        self._logits = (
            _in_int8(model) if int8 else lambda ids: model(torch.from_numpy(ids)).to_tuple()
        )

    def quote(self, question: str, lines: Sequence[str]) -> str:
        """Give the line that answers, or nothing."""
        text = "\n".join(lines)
        tokens = self._tokenizer(question, text, truncation="only_second", max_length=512)
        starts, ends = (np.asarray(x[0]) for x in self._logits(np.array([tokens["input_ids"]])))
        in_text = np.array(tokens.sequence_ids()) == 1
        spans = np.outer(in_text, in_text)
        spans = np.triu(spans) & ~np.triu(spans, _LONGEST_SPAN)
        scores = np.where(spans, starts[:, None] + ends, -np.inf)
        if scores.max() < starts[0] + ends[0]:
            return ""
        offset = tokens.token_to_chars(int(scores.argmax()) // len(ends)).start
        return lines[text.count("\n", 0, offset)]


class Searcher:
    """BM25 on the whole listing, fused by rank with the cosines of titles."""

    def __init__(self, encoder: SentenceTransformer, titles: list[str], texts: list[str]) -> None:
        self._encoder, self._stemmer, self._index = encoder, Stemmer.Stemmer("en"), bm25s.BM25()
        self._index.index(self._tokens(texts), show_progress=False)
        self._vectors = encoder.encode(titles, normalize_embeddings=True)

    def _tokens(self, texts: list[str]) -> object:
        return bm25s.tokenize(texts, stopwords="en", stemmer=self._stemmer, show_progress=False)

    def search(self, words: str) -> list[int]:
        """Give the places of the best ten."""
        count = min(_FUSED, len(self._vectors) - 1)
        matched = self._index.retrieve(self._tokens([words]), k=count, show_progress=False)
        cosines = self._vectors @ self._encoder.encode(words, normalize_embeddings=True)
        near = np.argpartition(-cosines, count)[:count]
        fused: dict[int, float] = {}
        for ranking in (
            matched.documents[0][matched.scores[0] > 0],
            near[np.argsort(-cosines[near])],
        ):
            for rank, place in enumerate(ranking.tolist()):
                fused[place] = fused.get(place, 0) + 1 / (_FUSION_DAMPING + rank)
        return sorted(fused, key=fused.__getitem__, reverse=True)[:10]
