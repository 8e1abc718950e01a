"""Self-supervised training: split a shop in two, and the links that cross are the labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from pydantic import Field
from scipy.special import expit

from recsys.core.arrays import Ints, Mask
from recsys.core.corpus import Corpus
from recsys.core.graph import balanced_split
from recsys.core.parallel import parallel_map
from recsys.core.parameters import Parameters
from recsys.methods.bridge.collective import collective_features
from recsys.methods.bridge.features import Candidates, find_candidates
from recsys.methods.bridge.network import Adam, Network, TrainingPairs
from recsys.methods.bridge.ranker import Ranker
from recsys.methods.bridge.side import Side
from recsys.methods.bridge.tiling import Tile
from recsys.methods.bridge.views import Views

_HALVES = 2.0
"""The `scale` of each side of a split."""


@dataclass(frozen=True)
class Scenario:
    """Training splits hide the same signals that the two shops lack."""

    shops_with_links: int = 2
    shared_brands: float = 0.0
    """The share of products whose brand the other shop sells too."""


class TrainingParameters(Parameters):
    cuts: int = Field(6, ge=0, le=100, description="Times that each shop is split to learn from it")
    candidates: int = Field(30, ge=1, le=1000, description="The fewest pairs scored for a product")
    min_links: int = Field(20, ge=1, description="A shop with fewer is taken to show none")
    training_products: int = Field(12000, ge=1, description="No split is added after so many")
    negative_rate: float = Field(0.1, gt=0, le=1, description="Least share of unlinked pairs kept")
    hard_negative: float = Field(0.15, gt=0, description="The probability from which all are kept")
    max_brand_share: float = Field(0.8, gt=0, lt=1, description="A larger brand is itself split")
    pairs_per_step: int = Field(100, ge=1, description="Training pairs for each gradient step")
    max_steps: int = Field(800, ge=0, description="The most gradient steps of fine-tuning")
    learning_rate: float = Field(5e-3, gt=0, description="Adam's, in fine-tuning")
    max_weight_decay: float = Field(20, ge=0, description="Pull towards the pretrained weights")
    prior_links: float = Field(1000, gt=0, description="With more to learn from, that pull falls")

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
        found = parallel_map(
            partial(self.split, scenario, _HALVES),
            rng.spawn(len(splits)),
            (views_of(tile) for tile, _ in splits),
            (members for _, members in splits),
            label="Learning",
        )
        pairs = [self.sample(None, rng, split) for split in found]
        first_pass = self._tuned(ranker.first_pass, pairs, rng)
        pairs = parallel_map(partial(self.sample, first_pass), rng.spawn(len(found)), found)
        return Ranker(first_pass, self._tuned(ranker.second_pass, pairs, rng))

    def split(
        self,
        scenario: Scenario,
        scale: float,
        rng: np.random.Generator,
        views: Views,
        members: Ints,
    ) -> Candidates:
        """Features are made anew from the two halves, or they would leak the labels."""
        on_right = self._right_half(views.signals.brands[members], scenario.shared_brands, rng)
        left, right = (
            Side(views, members[half], shows_links=scenario.shops_with_links > number, scale=scale)
            for number, half in enumerate((~on_right, on_right))
        )
        return find_candidates(left, right, self.candidates)

    def sample(
        self, first_pass: Network | None, rng: np.random.Generator, found: Candidates
    ) -> TrainingPairs:
        """For the second pass if there is a first, and then mostly the pairs that it gets wrong."""
        features, rate = found.features, np.full(len(found.rows), self.negative_rate)
        if first_pass:
            log_odds = first_pass.log_odds(features).linked
            features = features | collective_features(found, log_odds)
            rate = (expit(log_odds) / self.hard_negative).clip(self.negative_rate, 1)
        links = found.left.views.signals.links
        ours, theirs = found.left.members[found.rows], found.right.members[found.columns]
        shown = np.column_stack([links[ours, theirs], links[theirs, ours]]) > 0
        rates = np.where(shown.any(axis=1), 1, rate)
        kept = np.flatnonzero(rng.random(len(rates)) < rates)
        rows = np.column_stack([ends[end][kept] for end in (0, 1) for ends in features.values()])
        return TrainingPairs(
            rows, shown[kept], (1 / rates[kept]).astype(np.float32), list(features)
        )

    def _tuned(
        self, network: Network, parts: list[TrainingPairs], rng: np.random.Generator
    ) -> Network:
        pairs = TrainingPairs.concatenate(parts)
        steps = min(len(pairs.weights) // self.pairs_per_step, self.max_steps)
        evidence = max(pairs.linked.sum() / self.prior_links, 1)
        adam = Adam(steps, self.learning_rate, float(self.max_weight_decay / evidence))
        return network.with_inputs(pairs.names).fit(pairs, adam, rng)

    def _right_half(self, brands: Ints, shared: float, rng: np.random.Generator) -> Mask:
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
