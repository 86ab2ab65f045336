"""The encoder's network: one pass reads a question and, at build time, an answer to it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from skill.inference.encoder import DIMENSIONS, RELATIONS, STANCES, TOPICS
from skill.inference.vocabulary import Tokens
from training.answers import Read
from training.backbone import WIDTH, Backbone, mean_pool, unpack
from training.bases import MINILM
from training.pair_head import PairHead

_PART = 128


def _pooled(hidden: Tensor, in_question: Tensor) -> Tensor:
    return torch.cat([mean_pool(hidden, in_question), hidden[:, 0]], 1)


class Encoder(nn.Module):
    """A sentence encoder whose vector serves search, twins and CPS."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(MINILM, one_way=True)
        self.backbone.projection = nn.Linear(WIDTH, DIMENSIONS)
        self.kinds = nn.Sequential(
            nn.Linear(2 * WIDTH, 128), nn.GELU(), nn.Linear(128, 2 + len(TOPICS))
        )
        self.twins = PairHead(DIMENSIONS, 192, len(RELATIONS))
        self.twins.from_cosines.data[RELATIONS.index("different")] = -0.5

    def heads(self, pooled: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return vectors, yes/no logits and topic logits."""
        kinds, vectors = self.kinds(3 * pooled), self.backbone.projection(pooled[:, :WIDTH])
        return functional.normalize(vectors), kinds[:, :2], kinds[:, 2:]

    def forward(self, words: Tensor, types: Tensor) -> tuple[Tensor, ...]:
        """Encode one text, and give its tokens' states for the answer head."""
        hidden = self.backbone(words, types, None)
        vector, yes_no, topics = self.heads(_pooled(hidden, 1 - types.float()[None]))
        return vector[0], yes_no.softmax(1)[0, 1], topics.softmax(1)[0], hidden[0]

    def pool(self, batch: list[Tokens]) -> Tensor:
        """Make the input of `heads`."""
        words, types, mask = self.backbone.pack(batch)
        return _pooled(self.backbone(words, types, mask), mask.float())

    @torch.no_grad()
    def start_projection(self, batch: list[Tokens]) -> None:
        """Start from the principal components, which keep the pretrained geometry."""
        means = self.pool(batch)[:, :WIDTH]
        components = torch.linalg.svd(means - means.mean(0), full_matrices=False).Vh[:DIMENSIONS]
        self.backbone.projection.weight.copy_(components)
        self.backbone.projection.bias.copy_(-components @ means.mean(0))


class AnswerHead(nn.Module):
    """Finds an answer's stance, helpfulness and meaning in the encoder's states."""

    def __init__(self, projection: nn.Linear) -> None:
        super().__init__()
        self.attention = nn.Linear(WIDTH, 3)
        self.verdicts = nn.Sequential(
            nn.Linear(3 * WIDTH, 128), nn.GELU(), nn.Linear(128, len(STANCES) + 2)
        )
        # What an answer says starts as its sentence vector, less some of the question's.
        self.meaning = nn.Linear(2 * WIDTH, _PART, bias=False)
        start = 3 * projection.weight.data[:_PART]
        self.meaning.weight.data = torch.cat([start, -0.4 * start], 1)
        # A weighted bag of the words keeps "Mexico" from "Korea", which pooled states blur.
        self.bag = nn.Linear(WIDTH, _PART, bias=False)
        nn.init.orthogonal_(self.bag.weight, gain=3)

    def heads(self, hidden: Tensor, words: Tensor, in_question: Tensor, in_answer: Tensor) -> Read:
        """Read padded (texts, tokens, width) states and word embeddings."""
        outside = -30 * (1 - in_answer[..., None])
        decisive, said, salient = (3 * self.attention(hidden) + outside).softmax(1).unbind(2)
        question = mean_pool(hidden, in_question)
        pooled = [mean_pool(hidden, decisive), mean_pool(hidden, in_answer), question]
        verdicts = self.verdicts(3 * torch.cat(pooled, 1))
        meaning = self.meaning(torch.cat([mean_pool(hidden, said), question], 1))
        parts = [meaning, self.bag(mean_pool(words, salient))]
        vectors = torch.cat([functional.normalize(part) for part in parts], 1)
        return Read(verdicts[:, : len(STANCES)], verdicts[:, len(STANCES) :], vectors)

    def forward(self, hidden: Tensor, words: Tensor, types: Tensor) -> tuple[Tensor, ...]:
        """Read one answer."""
        in_answer = types.float()[None]
        found = self.heads(hidden[None], words[None], 1 - in_answer, in_answer)
        stance, helpful, vector = (output[0] for output in found)
        return stance.softmax(0), helpful.softmax(0)[1], vector


class ReadingEncoder(nn.Module):
    """A trained encoder, with the heads that learn to read answers."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.backbone, self.kinds, self.twins = encoder.backbone, encoder.kinds, encoder.twins
        self.answers = AnswerHead(encoder.backbone.projection)
        self.equivalence = PairHead(2 * _PART, 48, 1, parts=2)
        self.equivalence.from_cosines.data.fill_(0.25)

    def read(self, batch: list[Tokens]) -> Read:
        """Read several answers."""
        words, types, mask = self.backbone.pack(batch)
        in_answer = unpack(types.float(), mask)
        hidden = self.backbone(words, types, mask)
        return self.answers.heads(hidden, unpack(words, mask), mask.float() - in_answer, in_answer)
