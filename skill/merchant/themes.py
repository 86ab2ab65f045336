"""Merges questions that ask the same thing."""

import numpy as np

from skill.inference.encoder import RELATIONS, relate
from skill.inference.sessions import Floats
from skill.store.index import top

_SAME = 0.6
_CANDIDATES = 200
_NEAR = 0.55


def themes(vectors: Floats) -> list[list[int]]:
    """Group twins, each around the first of them, by the twin head. Largest group first."""
    free = np.ones(len(vectors), bool)
    groups = []
    for first, vector in enumerate(vectors):
        if free[first]:
            free[first] = False
            cosines = (vectors @ vector) * free
            near = top(cosines, _CANDIDATES)
            near = near[cosines[near] >= _NEAR]
            if len(near):
                same = relate(vector, vectors[near])[:, RELATIONS.index("same")] >= _SAME
                near = near[same | (cosines[near] > 0.999)]
            free[near] = False
            groups.append([first, *near.tolist()])
    return sorted(groups, key=len, reverse=True)
