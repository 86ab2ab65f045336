"""Trains the title tagger: brand, name, detail or drop for each word."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from skill.titles.tagger import COMPOUNDS
from skill.titles.words import TAGS, WORD, TitleWords, locate, split_title
from training.backbone import WIDTH, Backbone
from training.bases import MINILM
from training.data import Row, hold_out, read_labels, read_rows, text_key
from training.export import export, write_reference
from training.loop import Options, batches, fit

_BLANKED = 0.05
_NEARLY_ALWAYS = 0.8
_REFERENCE_TITLES = (
    "Luna Whole Nutrition Bar, Chocolate Peppermint, 8g Protein, 6 ct",
    "NORVANE 1.7L Electric Kettle - Stainless Steel, Auto Shut-Off (NK-1700B)",
    "kite",
)


@dataclass(frozen=True)
class Example:
    """A title and the index in `TAGS` of each of its words."""

    title: TitleWords
    tags: list[int]


def to_example(row: Row) -> Example:
    """Turn a title's brand, name and detail into a tag for each word."""
    title = split_title(row["title"])
    return Example(title, locate([word[0] for word in title.words], row))


def own_examples(rows: list[Row]) -> list[Example]:
    """Find the titles that our own labels refer to."""
    labels = read_labels("titles", "tags", (text_key(row["title"]) for row in rows))
    found = ((split_title(r["title"]), labels.get(text_key(r["title"]))) for r in rows)
    return [Example(t, [*map(int, tags[: len(t.words)])]) for t, tags in found if tags]


def write_compounds(titles: list[str]) -> None:
    """Record the pairs whose second word hardly occurs without the first."""
    words: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for title in titles:
        said = [word for word in WORD.findall(title.lower()) if word != "-"]
        words.update(said)
        pairs.update({pair for pair in pairwise(said) if all(w.isalpha() and w[2:] for w in pair)})
    bound = (
        pair for pair, uses in pairs.items() if uses >= max(3, _NEARLY_ALWAYS * words[pair[1]])
    )
    COMPOUNDS.write_text("".join(sorted(f"{first} {second}\n" for first, second in bound)), "utf-8")


class Tagger(nn.Module):
    """Scores each token's four tags."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(MINILM, dropout=0.1)
        types = self.backbone.types.weight.data
        types[1] = types[0]  # here the type means "no space before", which starts out neutral
        self.tags = nn.Linear(WIDTH, len(TAGS))

    def forward(self, words: Tensor, types: Tensor) -> Tensor:
        """Return one title's (tokens, tags) probabilities."""
        return functional.softmax(self.tags(self.backbone(words, types, None)[0]), -1)

    def word_logits(self, batch: list[Example]) -> Tensor:
        """Score the words of several titles, end to end."""
        words, types, mask = self.backbone.pack([e.title.tokens for e in batch])
        if self.training:  # a blanked word must be told by its place, as a new brand is
            words = words * (torch.rand(len(words), 1) > _BLANKED)
        hidden = self.backbone(words, types, mask)
        firsts = [row[e.title.first_tokens] for row, e in zip(hidden, batch, strict=True)]
        logits: Tensor = self.tags(functional.dropout(torch.cat(firsts), 0.1, self.training))
        return logits

    def loss(self, batch: list[Example]) -> Tensor:
        """Cross-entropy, with long titles counting a little more than short ones."""
        wanted = torch.tensor([tag for e in batch for tag in e.tags])
        weights = torch.tensor([len(e.tags) ** -0.5 for e in batch for _ in e.tags])
        losses = functional.cross_entropy(
            self.word_logits(batch), wanted, reduction="none", label_smoothing=0.03
        )
        return (losses * weights).sum() / weights.sum()


def train(options: Options) -> None:
    """Train and export. A shop's exported corrections, as `titles/corrections.jsonl`, count too."""
    corrections = options.data.folder.glob("titles/corrections.jsonl")
    rows = options.data.rows("titles/*") + [r for r in read_rows(*corrections) if "title" in r]
    taught, held = hold_out((row for row in rows if "name" in row), lambda row: row["title"])
    examples, held_examples = ([to_example(row) for row in part] for part in (taught, held))
    examples += own_examples(rows)
    write_compounds([row["title"] for row in rows])
    model = Tagger()

    def check() -> dict[str, float]:
        said = model.word_logits(held_examples).argmax(1) == TAGS.index("name")
        wanted = torch.tensor([TAGS[tag] == "name" for e in held_examples for tag in e.tags])
        return {"name word F1": float(2 * (said & wanted).sum() / (said.sum() + wanted.sum()))}

    fit("tagger", model, lambda: batches(examples, 32, model.loss), check, options, 3, 3e-4)
    inputs = [model.backbone.vocabulary.inputs(split_title(t).tokens) for t in _REFERENCE_TITLES]
    export("tagger", model, inputs[0])
    outputs = [[model(*map(torch.from_numpy, given.values()))] for given in inputs]
    write_reference("tagger", list(zip(_REFERENCE_TITLES, outputs, strict=True)))
