"""The baseline for titles: a keep/drop BiLSTM with self-attention, as in the voice-title poster.

It learns from the same titles as our tagger and has the same pretrained word embeddings. Both
are scored by ROUGE-1 F1 against brand and name. Nothing is exported.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from skill.inference.vocabulary import vocabulary
from skill.titles.tagger import tag_title
from skill.titles.words import TAGS
from training.backbone import WIDTH
from training.data import Row, hold_out, read_rows
from training.inputs import Inputs
from training.loop import Options, batches, fit
from training.tagger import Example, to_example

_LETTERS = 12
_KEPT = (TAGS.index("brand"), TAGS.index("name"))


def rouge1(said: str, row: Row) -> float:
    """Score some words against a title's brand and name."""
    ours, theirs = (
        Counter(re.findall(r"[^\W_]+", t.lower())) for t in (said, f"{row['brand']} {row['name']}")
    )
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


class PosterTagger(nn.Module):
    """Word embeddings and a character CNN, a BiLSTM, then attention over the title."""

    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.Embedding(256, 16)
        self.spelling = nn.Conv1d(16, 48, 3)
        self.lstm = nn.LSTM(WIDTH + 48, 128, bidirectional=True, batch_first=True)
        self.attention = nn.MultiheadAttention(256, 4, batch_first=True)
        self.drop = nn.Dropout(0.25)
        self.keep = nn.Linear(512, 1)

    def forward(self, batch: list[Example]) -> Tensor:
        """Score every word of the batch, end to end."""
        lengths = [len(example.tags) for example in batch]
        ids = [e.title.tokens.ids[first] for e in batch for first in e.title.first_tokens]
        letters = [
            [*word[0].encode()[:_LETTERS].ljust(_LETTERS)] for e in batch for word in e.title.words
        ]
        spelt = self.spelling(self.letters(torch.tensor(letters)).transpose(1, 2)).amax(2).relu()
        words = torch.cat([16 * torch.from_numpy(vocabulary("wordpiece").embed(ids)), spelt], 1)
        padded = pad_sequence(list(self.drop(words).split(lengths)), batch_first=True)
        hidden = pad_packed_sequence(
            self.lstm(pack_padded_sequence(padded, lengths, True, False))[0], True
        )[0]
        mask = torch.arange(hidden.shape[1]) < torch.tensor(lengths)[:, None]
        context = self.attention(hidden, hidden, hidden, key_padding_mask=~mask)[0]
        return self.keep(self.drop(torch.cat([hidden, context], 2)[mask]))[:, 0]

    def loss(self, batch: list[Example]) -> Tensor:
        """Binary cross-entropy on keeping each word."""
        wanted = torch.tensor([float(tag in _KEPT) for example in batch for tag in example.tags])
        return nn.functional.binary_cross_entropy_with_logits(self(batch), wanted)

    @torch.no_grad()
    def score(self, rows: list[Row]) -> float:
        """Give the mean ROUGE-1."""
        examples = [to_example(row) for row in rows]
        kept = iter((self(examples) > 0).tolist())
        said = (" ".join(word[0] for word in e.title.words if next(kept)) for e in examples)
        return mean(map(rouge1, said, rows))


def main() -> None:
    """Train the baseline on the data folder that is named, and score both."""
    options = Options(Inputs(Path(sys.argv[1])), Path("checkpoints"))
    train, held = hold_out(options.data.rows("titles/train.*"), lambda row: row["title"])
    examples, model, test = (
        [to_example(row) for row in train],
        PosterTagger(),
        read_rows(options.data.folder / "titles" / "dev.jsonl"),
    )
    fit(
        "poster",
        model,
        lambda: batches(examples, 48, model.loss),
        lambda: {"ROUGE-1": model.score(held)},
        options,
        epochs=8,
    )
    ours = mean(
        rouge1(f"{(parts := tag_title(row['title'])).brand} {parts.name}", row) for row in test
    )
    print(f"ROUGE-1: BiLSTM with attention {model.score(test):.3f}, our tagger {ours:.3f}")


if __name__ == "__main__":
    main()
