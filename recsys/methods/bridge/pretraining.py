"""Training the ranker that `bridge` starts from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dataset.catalogue import Catalogue
from recsys.core.parallel import parallel_map
from recsys.methods.bridge.corpus import Corpus, Encoder
from recsys.methods.bridge.lessons import Examples, Setting, lesson
from recsys.methods.bridge.ranker import Ranker, Schedule
from recsys.methods.bridge.tile import Tile

# Every situation that a user can bring, the usual ones more often.
_SETTINGS = [
    *(Setting(shops_with_links) for shops_with_links in (2, 2, 1, 0)),
    *(Setting(shops_with_links, shared_brands=0.5) for shops_with_links in (2, 1, 0)),
]
_SCHEDULE = Schedule(steps=4000, rate=3e-3, pull=1.0)
_CANDIDATES = 40
_MAX_PRODUCTS = 4000


def examples_from(graphs: Iterable[Catalogue], encoder: Encoder | None, seed: int) -> Examples:
    """Lessons from one shop's category graphs, with the encoder and without."""
    rng = np.random.default_rng(seed)
    parts = []
    for graph in graphs:
        corpus = Corpus.of([graph], encoder)
        rows = np.sort(rng.permutation(len(graph))[:_MAX_PRODUCTS])
        for embeddings in [corpus.embeddings, None] if encoder else [None]:
            tile = Tile.of(replace(corpus, embeddings=embeddings).take(rows))
            members = np.arange(len(rows))
            count = len(_SETTINGS)
            parts += parallel_map(
                partial(lesson, tile, members), _SETTINGS, [_CANDIDATES] * count, rng.spawn(count)
            )
    return Examples.concatenate(parts)


def pretrain(shops: Sequence[Examples], seed: int) -> Ranker:
    """A small shop's examples weigh more, so that the largest shop does not decide alone."""
    balanced = [replace(s, weights=s.weights / np.float32(s.linked.sum() ** 0.5)) for s in shops]
    examples, rng = Examples.concatenate(balanced), np.random.default_rng(seed)
    return Ranker.untrained(examples, rng).trained(examples, _SCHEDULE, rng)
