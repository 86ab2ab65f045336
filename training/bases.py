"""The pretrained models that training starts from, each pinned to a revision."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Base:
    """A model on huggingface.co."""

    name: str
    revision: str

    def load(self, kind: Any) -> Any:
        """Load it as one of transformers' `Auto` classes."""
        return kind.from_pretrained(self.name, revision=self.revision)


MINILM = Base("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
DEBERTA = Base("cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7")
