"""Shows what adapting gains: trains the vote on half the categories, then adapts to the rest."""

import json
from unittest.mock import patch

import numpy as np
import torch
from sklearn.metrics import log_loss, roc_auc_score

from skill.answers.ballot import Ballot
from skill.answers.cps import Count, belief
from skill.indexing.adaptation import best_tuning
from skill.store.entries import Tuning, category_key
from training.compare_votes import ballots_for, lead
from training.cps import evidence_of, open_store, store_trials, train
from training.data import read_rows
from training.loop import command_line


def main() -> None:
    """Print the figures before and after, on the left-out categories' test questions."""
    options = command_line(__doc__, epochs=4, store="a store", test="its yes or no test questions")
    store, found = open_store(options.store[0]), store_trials(options.store[0])
    left_out = store.category_names[1::2]
    cases = [case for name in store.category_names[::2] for case in found[name]]
    model, mixture = train(cases, [], "contextual", options)
    start = Tuning(model.last_layer.tolist(), mixture.tolist())

    @torch.no_grad()
    def count(ballot: Ballot, tuning: Tuning) -> Count:
        inputs = map(torch.from_numpy, ballot.inputs().values())
        experts, *voters = (part.numpy() for part in model(*inputs, torch.tensor(tuning.cps)))
        return Count(experts, *(values[1:] for values in voters))

    with patch("skill.indexing.adaptation.count", count):
        adapted = {name: best_tuning(evidence_of(store, name), start) for name in left_out}
    rows = [
        row | {"tuning": adapted[name]}
        for row in read_rows(*options.test)
        if (name := category_key(store.listing(row["product"]).product.category)) in adapted
    ]
    ballots, rows = ballots_for(options.store[0], rows)
    yes = np.array([row["label"] == "yes" for row in rows])
    before, after = (
        np.array(
            [belief(count(b, tuning), tuning) for b, tuning in zip(ballots, tunings, strict=True)]
        )
        for tunings in ([start] * len(rows), [row["tuning"] for row in rows])
    )
    for name, beliefs in (("before", before), ("after", after)):
        figures = (
            log_loss(yes, beliefs),
            np.mean((beliefs >= 0.5) == yes),
            roc_auc_score(yes, beliefs),
        )
        print(name, "log loss {:.4f}, accuracy {:.4f}, AUC {:.4f}".format(*figures))
    kept = [name for name, tuning in adapted.items() if tuning != start]
    print(f"{len(rows)} questions; adapted {json.dumps(kept)}; AUC {lead(after, before, yes)}")


if __name__ == "__main__":
    main()
