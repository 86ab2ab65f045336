"""Trains the interpreter: a small head on the shipped encoder, which stays as it is."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from skill.inference.encoder import encode_tokens, tokenize_text
from skill.inference.interpreter import MEANINGS, first_tokens
from training import utterances
from training.backbone import WIDTH, mean_pool
from training.data import hold_out, read_rows
from training.export import export, write_reference
from training.loop import UNLABELLED, batches, command_line, fit, some

_NARROW = 120
_REFERENCE_TEXTS = ("would you mind saying that again", "my dad needs a lamp for reading")


@dataclass(frozen=True)
class Example:
    """An utterance as the head sees it."""

    hidden: Tensor
    words: Tensor
    meaning: int
    keys: Tensor
    """For each token that starts a word, whether the word is key."""

    @classmethod
    def of(cls, utterance: utterances.Utterance) -> "Example":
        """Run the encoder."""
        text, is_key = utterance.received()
        tokens = tokenize_text(text)
        states, keys = encode_tokens(tokens)[1], torch.full([len(tokens.ids)], UNLABELLED)
        for (_, place), key in zip(first_tokens(text, tokens), is_key, strict=False):
            keys[place] = key
        hidden, words = (torch.from_numpy(states[name]).half() for name in ("hidden", "words"))
        return cls(hidden, words, MEANINGS.index(utterance.meaning), keys)


class Interpreter(nn.Module):
    """Reads each token beside its neighbours, then the whole, then each token beside the whole."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Linear(2 * WIDTH, _NARROW)
        self.neighbours = nn.Linear(3 * _NARROW, _NARROW)
        self.attention = nn.Linear(_NARROW, 1)
        self.whole = nn.Linear(3 * _NARROW, _NARROW)
        self.meaning = nn.Linear(_NARROW, len(MEANINGS))
        self.key = nn.Sequential(nn.Linear(2 * _NARROW, 32), nn.GELU(), nn.Linear(32, 2))
        self.dropout = nn.Dropout(0.2)

    def _thinned(self, tokens: Tensor) -> Tensor:
        """Drop the same features from all of a text's tokens, which is far cheaper to draw."""
        return tokens * self.dropout(torch.ones_like(tokens[:, :1])) if self.training else tokens

    def heads(self, hidden: Tensor, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return meaning logits and key-word logits, from padded (texts, tokens, width) inputs."""
        both = torch.cat([functional.layer_norm(part, [WIDTH]) for part in (hidden, words)], -1)
        tokens = functional.gelu(self.narrow(self._thinned(both))) * mask[..., None]
        padded = functional.pad(tokens, (0, 0, 1, 1))
        around = torch.cat([padded[:, :-2], tokens, padded[:, 2:]], -1)
        tokens = tokens + functional.gelu(self.neighbours(self._thinned(around)))
        outside = -30 * (1 - mask[..., None])
        attended = (tokens * (self.attention(tokens) + outside).softmax(1)).sum(1)
        pooled = torch.cat([attended, mean_pool(tokens, mask), (tokens + outside).amax(1)], -1)
        whole = self.dropout(functional.gelu(self.whole(self.dropout(pooled))))
        beside = torch.cat([tokens, whole[:, None].expand_as(tokens)], -1)
        return self.meaning(whole), self.key(beside)

    def forward(self, hidden: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        """Interpret one utterance."""
        meanings, keys = self.heads(hidden[None], words[None], torch.ones_like(words[None, :, 0]))
        return meanings[0].softmax(0), keys[0].softmax(1)[:, 1]

    def read(self, batch: list[Example]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Run `heads`, and give each output beside its labels."""
        hidden, words = (
            pad_sequence([getattr(example, part) for example in batch], batch_first=True).float()
            for part in ("hidden", "words")
        )
        meanings, keys = self.heads(hidden, words, hidden.any(-1).float())
        wanted_keys = pad_sequence([example.keys for example in batch], True, UNLABELLED)
        return meanings, torch.tensor([e.meaning for e in batch]), keys, wanted_keys

    def loss(self, batch: list[Example]) -> Tensor:
        """Loss on the meaning and on the key words."""
        meanings, wanted, keys, wanted_keys = self.read(batch)
        on_keys = functional.cross_entropy(keys.flatten(0, 1), wanted_keys.flatten())
        return functional.cross_entropy(meanings, wanted, label_smoothing=0.03) + 3 * on_keys

    def check(self, held: list[Example]) -> dict[str, float]:
        """Score held-out utterances."""
        meanings, wanted, keys, wanted_keys = self.read(held)
        is_right, is_question = meanings.argmax(1) == wanted, wanted == MEANINGS.index("question")
        has_right_keys = ((keys.argmax(2) == wanted_keys) | (wanted_keys == UNLABELLED)).all(1)
        return {
            "questions": float(is_right[is_question].float().mean()),
            "other meanings": float(is_right[~is_question].float().mean()),
            "key words": float(has_right_keys[(wanted_keys == 1).any(1)].float().mean()),
        }


def main() -> None:
    """Train and export."""
    options = command_line(__doc__, epochs=10, qa="native Q&A files", titles="labelled titles")
    qa = read_rows(*options.qa)
    own, held = hold_out(utterances.written(), lambda utterance: utterance.text)
    asked, held_asked = hold_out(utterances.questions(qa, 6000), lambda utterance: utterance.text)
    uses = Counter(word for row in qa for word in row["question"].lower().split())
    made = utterances.with_other_products(own, read_rows(*options.titles), 3000)
    made += utterances.misheard(own + some(asked, 3000), {w for w, n in uses.items() if n >= 10})
    examples, held_examples = (
        [*map(Example.of, tqdm(group, "encoding", mininterval=10))]
        for group in (own + asked + made, held + held_asked)
    )
    model = Interpreter()
    by_length = defaultdict(list)  # so that little is padding
    for example in examples + examples[: len(own)]:
        by_length[min(len(example.keys) // 3, 7)].append(example)
    fit(
        "interpreter",
        model,
        lambda: [step for group in by_length.values() for step in batches(group, 64, model.loss)],
        lambda: model.check(held_examples),
        options,
    )
    states = [encode_tokens(tokenize_text(text))[1] for text in _REFERENCE_TEXTS]
    inputs = [{name: given[name] for name in ("hidden", "words")} for given in states]
    outputs = [model(*map(torch.from_numpy, given.values())) for given in inputs]
    export("interpreter", model, inputs[0])
    write_reference("interpreter", zip(_REFERENCE_TEXTS, outputs, strict=True))


if __name__ == "__main__":
    main()
