"""Shows what CPS adds: trains the same vote with simpler weights, and scores all on test questions.

Every test question counts, whether or not it has twins. Sensitive ones are left out, as they
never get a vote. Prints Markdown tables, and draws the calibration plot. Takes the data folder.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from sklearn.metrics import roc_auc_score

from skill.answers.ballot import Ballot, gather, own_nearby
from skill.answers.cps import count
from skill.inference.encoder import TOPICS, encode
from skill.store.embedded.storage import FolderStorage
from training.cps import all_trials, experts_of, stores, trained
from training.data import Row, read_rows
from training.inputs import Inputs
from training.loop import Options

_BANDS = {
    "all": (0, 10**9),
    "0": (0, 0),
    "1 to 2": (1, 2),
    "3 or more": (3, 10**9),
    "10 or more": (10, 10**9),
}
_SENSITIVE = 0.07  # by the encoder, which is far quicker than the judge
_RESAMPLES = 1000


def ballots_for(store_path: Path, rows: list[Row]) -> tuple[list[Ballot], list[Row]]:
    """Gather the ballot of each question that is not sensitive."""
    store, ballots, kept = FolderStorage(store_path).get(), [], []
    for row in rows:
        encoding, listing = encode(row["question"]), store.listing(row["product"])
        if encoding.topics[TOPICS.index("sensitive")] < _SENSITIVE:
            index = store.category(listing.product.category).index
            ballots.append(
                gather(
                    index,
                    listing.row,
                    row["question"],
                    encoding.vector,
                    own_nearby(index, listing.row, encoding.vector),
                )
            )
            kept.append(row)
    return ballots, kept


def lead(ours: np.ndarray, theirs: np.ndarray, yes: np.ndarray) -> str:
    """Give our lead in AUC, with its 95% bootstrap interval."""
    draws = np.random.default_rng(0).integers(len(yes), size=(_RESAMPLES, len(yes)))
    leads = [roc_auc_score(yes[d], ours[d]) - roc_auc_score(yes[d], theirs[d]) for d in draws]
    return "{:+.3f} ({:+.3f} to {:+.3f})".format(np.mean(leads), *np.percentile(leads, [2.5, 97.5]))


def print_table(beliefs: dict[str, np.ndarray], yes: np.ndarray, twins: np.ndarray) -> None:
    """Print accuracy and AUC by number of twins, and CPS's lead where there are three or more."""
    bands = {name: (low <= twins) & (twins <= high) for name, (low, high) in _BANDS.items()}
    bands = {name: band for name, band in bands.items() if band.sum() >= 50}
    print(
        "| Twins |",
        " | ".join(f"{name} ({band.sum():,})" for name, band in bands.items()),
        "| CPS's lead in AUC |",
    )
    for name, p in beliefs.items():
        cells = [
            f"{((p[b] >= 0.5) == yes[b]).mean():.3f} / {roc_auc_score(yes[b], p[b]):.3f}"
            for b in bands.values()
        ]
        dense = bands["3 or more"]
        ahead = "" if name == "CPS vote" else lead(beliefs["CPS vote"][dense], p[dense], yes[dense])
        print(f"| {name} |", " | ".join(cells), f"| {ahead} |", flush=True)


def compare(options: Options) -> None:
    """Train the two baselines, then score everything on each store's test file."""
    folders = stores(options)
    cases = [*map(all_trials, folders)]
    baselines = {
        "Unweighted vote": trained(*cases, "none", options),
        "Question-blind vote": trained(*cases, "blind", options),
    }
    figure, plot = pyplot.subplots(figsize=(4.6, 4.2), layout="constrained")
    plot.plot([0, 1], [0, 1], ":", color="#999")
    for store, test in ((f, options.data.folder / f.name / "vote-dev.jsonl") for f in folders):
        ballots, rows = ballots_for(store, read_rows(test))
        yes = np.array([row["label"] == "yes" for row in rows])
        counts = [count(ballot) for ballot in ballots]
        beliefs = {
            "Always yes": np.ones(len(yes)),
            "Question only": 1 / (1 + np.exp([-counted.experts[1] for counted in counts])),
            **{
                name: (experts_of(model, ballots) @ mixture).sigmoid().numpy()
                for name, (model, mixture) in baselines.items()
            },
            "CPS vote": np.array([counted.p_yes for counted in counts]),
        }
        twins = [
            row.get("neighbours", (b.others.twinness >= 0.5).sum())
            for row, b in zip(rows, ballots, strict=True)
        ]
        print_table(beliefs, yes, np.array(twins))
        tenths = np.array_split(np.argsort(beliefs["CPS vote"]), 10)
        plot.plot(
            [beliefs["CPS vote"][t].mean() for t in tenths],
            [yes[t].mean() for t in tenths],
            "o-",
            label=test.parent.name,
        )
    plot.set(xlabel="Belief in yes, by tenths of the questions", ylabel="Share that were yes")
    plot.legend()
    figure.savefig("docs/calibration.png", dpi=110)


if __name__ == "__main__":
    compare(Options(Inputs(Path(sys.argv[1])), Path("checkpoints")))
