"""When neither shop shows links there is nothing to fine-tune on, so priors take its place.

Nothing tells how densely the shops would link, so the scores only order the pairs.
"""

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.special import expit

from recsys.core.arrays import Floats, Ints
from recsys.core.pairs import Pairs
from recsys.core.parameters import Parameters
from recsys.methods.bridge.features import Candidates


class ColdStartParameters(Parameters):
    """`python -m benchmarks.cold_start` fits the first three."""

    prior_degree: float = Field(5.47, gt=0, description="Cross-brand links of a usual product")
    ranker_weight: float = Field(0.43, description="Weight of the pretrained ranker's log-odds")
    heuristic_weight: float = Field(2.30, description="Weight of the untrained heuristic")
    hub_penalty: float = Field(0.3, description="Against products that many others would pick")
    brand_affinity: float = Field(0.35, description="For brands whose other products link too")

    def stacked(self, log_odds: Floats, found: Candidates) -> Floats:
        """A ranker that was not fine-tuned is biased by other shops, which the heuristic is not."""
        heuristic = found.features["heuristic"][0]
        return self.ranker_weight * log_odds + self.heuristic_weight * heuristic

    def with_priors(self, log_odds: Pairs, brands: Ints, left_size: int) -> Floats:
        """Links are fairly even among products, run between like brands, and are so many in all."""
        ours, theirs, scores = log_odds.rows, log_odds.columns, log_odds.scores
        links = min(self.prior_degree * left_size * (1 - left_size / len(brands)), len(scores) / 3)
        probabilities = expit(_shifted_to_total(scores, links))

        def total_by(groups: Ints) -> Floats:
            return np.bincount(groups, probabilities).astype(float)[groups]

        hubness = np.log((total_by(ours) + 0.5) * (total_by(theirs) + 0.5))
        brand_pairs = pd.factorize(brands[ours] * len(brands) + brands[theirs])[0]
        cosine = total_by(brand_pairs) / np.sqrt(total_by(brands[ours]) * total_by(brands[theirs]))
        scores = scores - self.hub_penalty * hubness + self.brand_affinity * np.log(cosine + 0.02)
        return _shifted_to_total(scores, links)


def _shifted_to_total(log_odds: Floats, total: float) -> Floats:
    """With the intercept at which the probabilities add up to `total`, by fixed-point iteration."""
    for _ in range(20):
        log_odds = log_odds + np.log(total / expit(log_odds).sum())
    return log_odds
