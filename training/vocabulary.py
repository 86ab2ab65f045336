"""Writes the tokenizers and frozen word embeddings."""

import json
from collections import Counter

import numpy as np
from tokenizers import Tokenizer, normalizers
from transformers import AutoModel, AutoTokenizer

from skill.inference.files import MODELS
from training.bases import DEBERTA, MINILM, Base
from training.data import EXAMPLES
from training.loop import Options

_UNIGRAM_PIECES = 24_000
_COMMON_PIECES = 12_000  # DeBERTa's pieces are in order of frequency in general text


def _write(name: str, tokenizer: Tokenizer, base: Base, kept: list[int] | slice) -> None:
    weights = base.load(AutoModel).get_input_embeddings().weight
    rows = weights.detach().float().numpy()[kept]
    table = np.empty(len(rows), [("scale", "<f4"), ("values", "i1", rows.shape[1])])
    table["scale"] = np.abs(rows).max(axis=1).clip(1e-8) / 127
    table["values"] = np.rint(rows / table["scale"][:, None])
    np.save(MODELS / f"{name}.npy", table)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(MODELS / f"{name}.json"), pretty=False)


def _write_unigram(texts: list[str]) -> None:
    """Keep the fifth of DeBERTa's pieces that lower-case shop talk needs."""
    full = DEBERTA.load(AutoTokenizer).backend_tokenizer
    used = Counter(i for encoding in full.encode_batch(texts) for i in encoding.ids)
    config = json.loads(full.to_str())
    pieces = config["model"]["vocab"]
    kept = set(range(4)) | {
        i
        for i, (piece, _) in enumerate(pieces)
        if piece == piece.lower()
        and (i < _COMMON_PIECES or (len(piece) <= 2 and piece.lstrip("▁").isascii()))
    }
    kept.update([i for i, _ in used.most_common() if i not in kept][: _UNIGRAM_PIECES - len(kept)])
    config["model"]["vocab"] = [pieces[i] for i in sorted(kept)]
    config.update(added_tokens=[], post_processor=None)
    pruned = Tokenizer.from_str(json.dumps(config))
    pruned.normalizer = normalizers.Sequence(
        [normalizers.NFKC(), normalizers.Lowercase(), normalizers.Replace("’", "'")]
    )
    _write("unigram", pruned, DEBERTA, sorted(kept))


def train(options: Options) -> None:
    """Write both vocabularies."""
    texts = [" ".join([row["question"], *row["answers"]]) for row in options.data.qa()[::4]]
    texts += [row["title"] for row in options.data.rows("titles/*")]
    texts += [row["description"] for row in options.data.rows("reading/listings.*")]
    texts += 3 * (EXAMPLES / "listing-questions.txt").read_text("utf-8").splitlines()
    _write("wordpiece", MINILM.load(AutoTokenizer).backend_tokenizer, MINILM, slice(None))
    _write_unigram([text.lower() for text in texts])
