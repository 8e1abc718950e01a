"""A ranker applied to every tile: the probability that each candidate pair is a link."""

from functools import partial

import numpy as np
from pydantic import Field
from scipy.special import expit

from recsys.core.arrays import Floats, Singles
from recsys.core.corpus import Corpus, Signals
from recsys.core.pairs import Pairs
from recsys.core.parallel import parallel_map
from recsys.core.topk import top_cells
from recsys.methods.bridge.cold_start import ColdStartParameters
from recsys.methods.bridge.features import find_candidates
from recsys.methods.bridge.ranker import Ranker
from recsys.methods.bridge.side import Side
from recsys.methods.bridge.tiling import Tile, TilingParameters
from recsys.methods.bridge.training import TrainingParameters
from recsys.methods.bridge.views import Views


class ScoringParameters(TrainingParameters, TilingParameters, ColdStartParameters):
    domain_neighbors: int = Field(30, ge=1, description="Nearest products that `_in_domain` counts")
    domain_share: float = Field(1 / 6, gt=0, description="Share of chance that earns full weight")
    min_similarity: float = Field(0.02, description="Below this a product resembles nothing")

    def probabilities(
        self, ranker: Ranker, corpus: Corpus, left_size: int, seed: int
    ) -> tuple[Pairs, Floats]:
        """That each candidate is a link and, if so, that the left product's page shows it."""
        tiles = self.tiles(corpus, left_size, min_margin=self.candidates)
        scenario = self.scenario(corpus, left_size)
        ranker = self.fine_tune(ranker, corpus, tiles, scenario, seed)
        cold_start = not scenario.shops_with_links
        score = partial(self._score_tile, ranker, cold_start)
        signals = (corpus.take(tile.rows) for tile in tiles)
        parts, *others = zip(*parallel_map(score, tiles, signals, label="Scoring"), strict=True)
        found = Pairs.concatenate(parts)
        # A pair whose ends are in two cores is scored in both tiles.
        rows, columns, pair = found.cells()
        log_odds, weight, rightward = (
            np.bincount(pair, values) / np.bincount(pair)
            for values in (found.scores, *map(np.concatenate, others))
        )
        if cold_start:
            log_odds = self.with_priors(Pairs(rows, columns, log_odds), corpus.brands, left_size)
        # Without links, nothing shows a direction.
        shown = np.ones(len(rows)) if cold_start else expit(rightward)
        return Pairs(rows, columns - left_size, expit(log_odds) * weight), shown

    def _score_tile(
        self, ranker: Ranker, cold_start: bool, tile: Tile, signals: Signals
    ) -> tuple[Pairs, Floats, Singles]:
        """Its candidates' log-odds, a factor for their probabilities, and their direction's."""
        ours, theirs = parallel_map(partial(Side, Views(signals)), tile.sides)
        found = find_candidates(ours, theirs, self.candidates)
        linked, rightward = ranker.log_odds(found)
        log_odds = linked.astype(float)
        if cold_start:
            log_odds = self.stacked(log_odds, found)
        our_weights, their_weights = (
            self._in_domain(side, text) * self.margin_weights(tile.in_core[side.members])
            for side, text in ((ours, found.text), (theirs, found.text.T))
        )
        weights = our_weights[found.rows] * their_weights[found.columns]
        left, right = ours.members[found.rows], theirs.members[found.columns]
        kept = tile.in_core[left] | tile.in_core[right]
        pairs = Pairs(tile.rows[left], tile.rows[right], log_odds)
        return pairs[kept], weights[kept], rightward[kept]

    def _in_domain(self, side: Side, across: Singles) -> Floats:
        """One for most products, and near zero if the other shop has nothing of their kind.

        The ranker's features are relative, so it finds a best match even for a novel in a
        chemist's. Such a product's nearest neighbours of other brands are all in its own shop.
        """
        text = np.hstack([np.where(side.same_brand, -1, side.similarity["text"]), across])
        k = int(np.clip(text.shape[1] // 4, 1, self.domain_neighbors))
        rows, columns = top_cells(text, k)
        found = np.bincount(rows, columns >= side.size, side.size)
        by_chance = k * across.shape[1] / (text.shape[1] - side.same_brand.sum(axis=1))
        weights = np.minimum((found + 0.1) / (self.domain_share * by_chance), 1)
        return np.where(across.max(axis=1) <= self.min_similarity, 0.01, weights)
