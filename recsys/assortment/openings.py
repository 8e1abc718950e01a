"""Openings: the groups of products of which they sell more than we do, beyond size and chance."""

import numpy as np
import pandas as pd
from scipy import special

from recsys.assortment.config import CONFIG
from recsys.core.arrays import Floats


def score_openings(
    ours: pd.Series, theirs: pd.Series, our_size: Floats, their_size: int
) -> pd.DataFrame:
    """From each group's products in both shops, and the sizes of the ranges they were counted in.

    `coverage` is our share of range over theirs, up to 1. `shortfall` is their share, times the
    Poisson deviance of that coverage: all of it if we sell none, a seventh if we have half their
    share. `score` is the shortfall of an opening, and zero for any other group.
    """
    size_ratio = our_size / their_size
    # As many products as they have is no opening, however large the rest of our range.
    expected = theirs * np.minimum(size_ratio, 1)
    coverage = (ours / expected).clip(upper=1).where(expected > 0, 1.0)
    # If both ranges had one mix, a group's products would fall to each shop by its size.
    p_value = _binomial_cdf(ours, ours + theirs, size_ratio / (1 + size_ratio))
    adjusted = _benjamini_hochberg(p_value)
    # That we sell next to none matters however many other groups were tested.
    significant = (
        np.where(coverage < CONFIG.token_coverage, p_value, adjusted) < CONFIG.significance
    )
    deviance = 1 - coverage + special.xlogy(coverage, coverage)
    is_opening = significant & (coverage < CONFIG.max_coverage)
    shortfall = (theirs / their_size * deviance).round(6)
    return pd.DataFrame(
        {
            "score": shortfall.where(is_opening, 0.0),
            "shortfall": shortfall,
            "coverage": coverage,
            "p_value": p_value,
        }
    )


def _benjamini_hochberg(p_values: Floats) -> Floats:
    """Adjusted p-values. Importing `scipy.stats` for them would add half a second to `mix`."""
    order = np.argsort(-p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(
        p_values[order] * len(order) / np.arange(len(order), 0, -1)
    )
    return adjusted


def _binomial_cdf(successes: pd.Series, trials: pd.Series, probability: Floats) -> Floats:
    return np.asarray(special.bdtr(successes.to_numpy(int), trials.to_numpy(int), probability))
