"""When neither shop shows links there are no lessons, so habits of all shops' links stand in."""

import numpy as np
import pandas as pd
from scipy.special import expit

from recsys.core.arrays import Floats, Ints
from recsys.methods.bridge.features import Candidates

_USUAL_DEGREE = 4.8
"""A product's neighbours of other brands, were the two shops one."""


def steadied(log_odds: Floats, found: Candidates) -> Floats:
    """Untuned, the ranker carries habits from other shops. The plain guess steadies it."""
    return 0.32 * log_odds + 2.08 * found.features[:, found.names.index("guess")]


def as_usual(log_odds: Floats, ours: Ints, theirs: Ints, brands: Ints, left_size: int) -> Floats:
    """Links are shared out fairly evenly, run between like brands, and are so many in all."""
    links = min(_USUAL_DEGREE * left_size * (1 - left_size / len(brands)), len(log_odds) / 3)
    chances = expit(_adding_up_to(links, log_odds))

    def total_by(groups: Ints) -> Floats:
        return np.bincount(groups, chances).astype(float)[groups]

    crowding = np.log((total_by(ours) + 0.5) * (total_by(theirs) + 0.5))
    brand_pairs = pd.factorize(brands[ours] * len(brands) + brands[theirs])[0]
    affinity = total_by(brand_pairs) / np.sqrt(total_by(brands[ours]) * total_by(brands[theirs]))
    return _adding_up_to(links, log_odds - 0.3 * crowding + 0.35 * np.log(affinity + 0.02))


def _adding_up_to(links: float, log_odds: Floats) -> Floats:
    for _ in range(20):
        log_odds = log_odds + np.log(links / expit(log_odds).sum())
    return log_odds
