"""Learns which of two words that sound the same a shopper means, from the words beside it."""

import gzip
import json
import re
from collections import Counter, defaultdict
from itertools import pairwise, permutations

from skill.inference.homophones import HOMOPHONES
from training.loop import Options
from training.sounds import pronunciations

_FEWEST_USES = 5
_LIKELIER = 6  # times
_COMMONEST = 100  # words such as "for", which fit anywhere and so would replace every "four"


def train(options: Options) -> None:
    """Write each heard word's likelier spelling, for each neighbour that makes it so."""
    words: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for text in {row["question"].lower() for row in options.data.qa()}:
        said = re.findall(r"[a-z']+", text)
        words.update(said)
        pairs.update(pairwise(said))
    by_sound, by_word = defaultdict(set), defaultdict(list)
    common = {word for word, _ in words.most_common(_COMMONEST)}
    for word, phones in pronunciations():
        if words[word] and word.isalpha() and len(word) > 2 and word not in common:
            by_sound[phones].add(word)
    for pair, uses in pairs.items():
        for side in (0, 1):
            by_word[pair[side]] += [(pair, side)] * (uses >= _FEWEST_USES)
    swaps = {}
    for heard, meant in sorted(p for group in by_sound.values() for p in permutations(group, 2)):
        for pair, side in by_word[meant] if words[meant] >= _LIKELIER * words[heard] else ():
            as_heard = (heard, pair[1]) if side == 0 else (pair[0], heard)
            if pairs[pair] >= _LIKELIER * pairs[as_heard]:
                swaps[" ".join(as_heard)] = " ".join(pair)
    HOMOPHONES.write_bytes(gzip.compress(json.dumps(swaps, sort_keys=True).encode(), mtime=0))
