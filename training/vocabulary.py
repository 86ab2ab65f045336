"""Writes the tokenizers and frozen word embeddings. Run before the other training commands."""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, normalizers
from transformers import AutoModel, AutoTokenizer

from skill.inference.files import MODELS
from training.backbone import DEBERTA, MINILM
from training.data import read_rows

_UNIGRAM_PIECES = 18_000
_COMMON_PIECES = 6_000  # DeBERTa's pieces are in order of frequency in general text


def _write(name: str, tokenizer: Tokenizer, base: str, kept: list[int] | slice) -> None:
    weights = AutoModel.from_pretrained(base).get_input_embeddings().weight
    rows = weights.detach().float().numpy()[kept]
    table = np.empty(len(rows), [("scale", "<f4"), ("values", "i1", rows.shape[1])])
    table["scale"] = np.abs(rows).max(axis=1).clip(1e-8) / 127
    table["values"] = np.rint(rows / table["scale"][:, None])
    np.save(MODELS / f"{name}.npy", table)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(MODELS / f"{name}.json"), pretty=False)


def _write_unigram(texts: list[str]) -> None:
    """Keep the seventh of DeBERTa's pieces that lower-case shop talk needs."""
    full = AutoTokenizer.from_pretrained(DEBERTA).backend_tokenizer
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


def main() -> None:
    """Write both vocabularies."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("qa", type=Path, nargs="+", help="native Q&A files, to count words in")
    rows = read_rows(*parser.parse_args().qa)[::3]
    wordpiece = AutoTokenizer.from_pretrained(MINILM).backend_tokenizer
    _write("wordpiece", wordpiece, MINILM, slice(None))
    _write_unigram([" ".join([row["question"], *row["answers"]]).lower() for row in rows])


if __name__ == "__main__":
    main()
