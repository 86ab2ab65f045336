"""Trains CPS and the vote, with no labels: the stores' own answers are the targets."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

import skill
from skill.answers.ballot import Ballot
from skill.inference.encoder import DIMENSIONS
from skill.inference.files import MODELS
from skill.store.embedded.manifest import MANIFEST
from skill.store.embedded.storage import FolderStorage
from skill.store.embedded.store import EmbeddedStore
from skill.store.profiles import CategoryEvidence
from training.export import export, write_reference
from training.loop import Options, batches, fit
from training.trials import FOLDS, Trial, fold, trials
from training.vote_model import DESCRIPTION_PARTS, Similarity, VoteModel

_HELD_OUT = 10  # one product in
_PER_FOLD = 1500
_WELL_DESCRIBED = 4  # passages a product


def stores(options: Options) -> list[Path]:
    """Build or update the store of shoppers' questions, and that of generated ones."""
    folders = [options.checkpoints / name for name in ("qa", "specs")]
    for folder in folders:
        files = [] if (folder / MANIFEST).exists() else options.data.paths(f"{folder.name}/*")
        skill.build(files, folder, progress=True)
    return folders


def evidence_of(store: EmbeddedStore, name: str) -> CategoryEvidence:
    """Read a whole category."""
    category = store.category(name)
    return CategoryEvidence.of([*map(category.page, range(len(category.index.voters)))])


def store_trials(path: Path, *, held_only: bool = False) -> dict[str, list[Trial]]:
    """Make trials from each category of a store."""
    store, found = FolderStorage(path).get(), {}
    for name in tqdm(store.category_names, desc=f"trials in {path.name}"):
        evidence = evidence_of(store, name)
        index = evidence.index
        hidden = [fold(evidence, number) for number in range(FOLDS)]
        # Where listings are rich, also teach the new product: a listing with no Q&A at all.
        if len(index.passages) >= _WELL_DESCRIBED * len(index.voters):
            hidden = hidden[:2] + [index.voters[index.owners] % FOLDS == n for n in range(FOLDS)]
        found[name] = [
            case
            for mask in hidden
            for case in trials(evidence, mask, _PER_FOLD, _HELD_OUT if held_only else 1)
        ]
    return found


def all_trials(path: Path) -> list[Trial]:
    """Make trials from a whole store."""
    return [case for found in store_trials(path).values() for case in found]


def stack(ballots: list[Ballot]) -> list[Tensor]:
    """Pad ballots into a batch."""
    columns = zip(*(ballot.inputs().values() for ballot in ballots), strict=True)
    padded = (pad_sequence([*map(torch.from_numpy, c)], batch_first=True) for c in columns)
    return [batch.float() if batch.is_floating_point() else batch for batch in padded]


@torch.no_grad()
def experts_of(model: VoteModel, ballots: list[Ballot]) -> Tensor:
    """Count many ballots."""
    chunks = (stack(ballots[i : i + 256]) for i in range(0, len(ballots), 256))
    return torch.cat([model.count(*inputs, model.last_layer).experts for inputs in chunks])


def trained(
    cases: list[Trial], generated: list[Trial], similarity: Similarity, options: Options
) -> tuple[VoteModel, Tensor]:
    """Train the network on most products, then calibrate its mixture on the rest."""
    cases, made = cases + generated, set(map(id, generated))
    held = [case for case in cases if case.product % _HELD_OUT == 0]
    rest = [case for case in cases if case.product % _HELD_OUT]
    model = VoteModel(similarity)
    wanted = torch.tensor([case.yes_share for case in held])

    def loss(batch: list[Trial]) -> Tensor:
        labels = torch.tensor([(case.yes_share, id(case) in made) for case in batch])
        return model.loss(stack([case.ballot for case in batch]), *labels.T)

    def log_loss(logits: Tensor) -> Tensor:
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted)

    def check() -> dict[str, float]:
        experts = experts_of(model, [case.ballot for case in held])
        return {
            "question only": float(log_loss(experts[:, 1])),
            "all": float(log_loss(experts[:, 1:].sum(1))),
        }

    fit(f"cps-{similarity}", model, lambda: batches(rest, 96, loss), check, options, 4)
    experts = experts_of(model, [case.ballot for case in held])
    mixture = torch.tensor([0.0, 1, 1, 1, 1, 1], requires_grad=True)
    optimiser = torch.optim.Adam([mixture], lr=0.01)
    for _ in range(400):
        optimiser.zero_grad()
        torch.autograd.backward(log_loss(experts @ mixture))
        optimiser.step()
    return model, mixture.detach()


def _ballot_of_noise(last_layer: list[float]) -> dict[str, np.ndarray]:
    """Make reference inputs that owe nothing to the training data."""
    noise = np.random.default_rng(0)
    inputs = {
        "question": noise.normal(0, 0.07, DIMENSIONS),
        "own": noise.uniform(0, 0.5, (2, 4)),
        "crowd": noise.uniform(0, 0.5, (5, 8)),
        "products": noise.normal(0, 0.04, (3, sum(DESCRIPTION_PARTS))),
        "last_layer": np.array(last_layer),
    }
    rounded = {name: values.round(2).astype(np.float32) for name, values in inputs.items()}
    return {"question": rounded.pop("question"), "wording": np.arange(1, 9), **rounded}


def ship(model: VoteModel, mixture: Tensor) -> None:
    """Export the network, its last layer and the mixture."""
    tuning = {"cps": model.last_layer.detach(), "mixture": mixture}
    rounded = {name: values.double().round(decimals=4).tolist() for name, values in tuning.items()}
    inputs = _ballot_of_noise(rounded["cps"])
    export("cps", model, inputs)
    given = {name: values.astype(float).round(2).tolist() for name, values in inputs.items()}
    write_reference("cps", [(given, model(*map(torch.from_numpy, inputs.values()))[:3])])
    (MODELS / "vote.json").write_text(json.dumps(rounded) + "\n")


def train(options: Options) -> None:
    """Train and export."""
    ship(*trained(*map(all_trials, stores(options)), "contextual", options))
