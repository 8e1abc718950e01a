"""Self-supervised training: split a shop in two, and the links that cross are the labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from pydantic import Field

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints, Mask
from recsys.core.corpus import Corpus, Encoder
from recsys.core.graph import balanced_split
from recsys.core.parallel import parallel_map
from recsys.core.parameters import Parameters
from recsys.methods.bridge.features import find_candidates
from recsys.methods.bridge.ranker import Adam, Ranker, TrainingPairs
from recsys.methods.bridge.side import Side
from recsys.methods.bridge.tiling import Tile
from recsys.methods.bridge.views import Views


@dataclass(frozen=True)
class Scenario:
    """Training splits hide the same signals that the two shops lack."""

    shops_with_links: int = 2
    shared_brands: float = 0.0
    """The share of products whose brand the other shop sells too."""


class TrainingParameters(Parameters):
    cuts: int = Field(6, ge=0, le=100, description="Times that each shop is split to learn from it")
    candidates: int = Field(40, ge=1, le=1000, description="Pairs scored for each product")
    min_links: int = Field(20, ge=1, description="A shop with fewer is taken to show none")
    training_products: int = Field(6000, ge=1, description="No split is added after so many")
    negative_rate: float = Field(0.2, gt=0, le=1, description="Share of unlinked pairs sampled")
    max_brand_share: float = Field(0.8, gt=0, lt=1, description="A larger brand is itself split")
    pairs_per_step: int = Field(150, ge=1, description="Training pairs for each gradient step")
    max_steps: int = Field(400, ge=0, description="The most gradient steps of fine-tuning")

    def scenario(self, corpus: Corpus, left_size: int) -> Scenario:
        shared = np.intersect1d(corpus.brands[:left_size], corpus.brands[left_size:])
        links = np.split(np.diff(corpus.links.indptr), [left_size])
        return Scenario(
            shops_with_links=sum(int(counts.sum() >= self.min_links) for counts in links),
            shared_brands=float(np.isin(corpus.brands, shared).mean()),
        )

    def fine_tune(
        self, ranker: Ranker, corpus: Corpus, tiles: list[Tile], scenario: Scenario, seed: int
    ) -> Ranker:
        """The ranker after training on these two shops' own links, if they show enough."""
        rng = np.random.default_rng(seed)
        splits = list(self._sides_to_split(corpus, tiles, rng))
        if not splits:
            return ranker
        views_of = lru_cache(maxsize=1)(lambda tile: Views(corpus.take(tile.rows)))
        parts = parallel_map(
            partial(self.make_training_pairs, scenario),
            rng.spawn(len(splits)),
            (views_of(tile) for tile, _ in splits),
            (members for _, members in splits),
            label="Learning",
        )
        pairs = TrainingPairs.concatenate(parts)
        steps = min(len(pairs.linked) // self.pairs_per_step, self.max_steps)
        return ranker.for_features(pairs.names).fit(pairs, Adam(steps), rng)

    def make_training_pairs(
        self, scenario: Scenario, rng: np.random.Generator, views: Views, members: Ints
    ) -> TrainingPairs:
        """Features are made anew from the two halves, or they would leak the labels."""
        on_right = self._split(views.signals.brands[members], scenario.shared_brands, rng)
        left = Side(views, members[~on_right], shows_links=scenario.shops_with_links >= 1)
        right = Side(views, members[on_right], shows_links=scenario.shops_with_links == 2)
        found = find_candidates(left, right, self.candidates)
        ours, theirs = left.members[found.rows], right.members[found.columns]
        linked = views.signals.links[ours, theirs] + views.signals.links[theirs, ours] > 0
        kept = linked | (rng.random(len(linked)) < self.negative_rate)
        weights = np.where(linked, 1, 1 / self.negative_rate).astype(np.float32)
        return TrainingPairs(found.features[kept], linked[kept], weights[kept], found.names)

    def _split(self, brands: Ints, shared: float, rng: np.random.Generator) -> Mask:
        """Brands go whole to one side, except the shared ones and any too large to leave a rest."""
        _, brand, sizes = np.unique(brands, return_inverse=True, return_counts=True)
        divided = (rng.random(len(sizes)) < shared) | (sizes > self.max_brand_share * len(brands))
        groups = np.where(divided[brand], len(sizes) + np.arange(len(brands)), brand)
        return balanced_split(np.unique(groups, return_inverse=True)[1], rng)

    def _sides_to_split(
        self, corpus: Corpus, tiles: list[Tile], rng: np.random.Generator
    ) -> Iterator[tuple[Tile, Ints]]:
        products = 0
        for number in np.tile(rng.permutation(len(tiles)), self.cuts):
            tile = tiles[number]
            for members in tile.sides:
                rows = tile.rows[members]
                if corpus.links[rows][:, rows].nnz >= self.min_links:
                    yield tile, members
                    products += len(members)
            if products >= self.training_products:
                return


# Every situation that a user can bring, the usual ones more often.
_PRETRAINING_SCENARIOS = [
    *(Scenario(shops_with_links) for shops_with_links in (2, 2, 1, 0)),
    *(Scenario(shops_with_links, shared_brands=0.5) for shops_with_links in (2, 1, 0)),
]


def pretraining_pairs(
    graphs: Iterable[Catalogue], encoder: Encoder | None, seed: int, max_products: int = 4000
) -> TrainingPairs:
    """From one shop's category graphs, in every scenario, with the encoder and without."""
    rng, parts = np.random.default_rng(seed), []
    for graph in graphs:
        corpus = Corpus.of([graph], encoder)
        rows = np.sort(rng.permutation(len(graph))[:max_products])
        for embeddings in [corpus.embeddings, None] if encoder else [None]:
            views = Views(replace(corpus, embeddings=embeddings).take(rows))
            make = partial(
                TrainingParameters().make_training_pairs, views=views, members=np.arange(len(rows))
            )
            scenarios = _PRETRAINING_SCENARIOS
            parts += parallel_map(make, scenarios, rng.spawn(len(scenarios)))
    return TrainingPairs.concatenate(parts)


def pretrain(shops: Sequence[TrainingPairs], seed: int, steps: int = 4000) -> Ranker:
    """A small shop's pairs weigh more, so that the largest shop does not decide alone."""
    balanced = [replace(s, weights=s.weights / np.float32(s.linked.sum() ** 0.5)) for s in shops]
    pairs, rng = TrainingPairs.concatenate(balanced), np.random.default_rng(seed)
    return Ranker.untrained(pairs, rng).fit(pairs, Adam(steps), rng)
