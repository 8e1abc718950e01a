"""Refitting the scores to the two shops at hand: on their own sure pairs, and on answers."""

import math

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Mask, Singles
from recsys.core.pairs import Pairs
from recsys.matching.alignment import Alignment
from recsys.matching.assignment import one_to_one, touches
from recsys.matching.config import MatchingParameters
from recsys.matching.model import probability

_MAX_PSEUDO_LABELS = 10_000
_STEPS = 12
_CONTENDER = -3.0
"""The log-odds from which a pair counts towards the prior."""


def prior_shift(scored: Pairs, ruled_out: Mask, config: MatchingParameters) -> float:
    """What to add to all log-odds, if these shops have less in common than most.

    Expectation maximisation of the prior, after Saerens, Latinne and Decaestecker (2002).
    Raising them for shops with much in common gained nothing.
    """
    log_odds = scored.scores[one_to_one(scored, (scored.scores > _CONTENDER) & ~ruled_out)]
    usual, shift = config.usual_prior, 0.0
    for _ in range(_STEPS):
        expected = probability(log_odds + shift).sum() + config.min_anchors * usual
        prior = expected / (len(log_odds) + config.min_anchors)
        shift = math.log(prior / (1 - prior) * (1 - usual) / usual)
    return min(max(shift, config.min_shift), 0)


def self_trained(
    features: pd.DataFrame, scored: Pairs, ruled_out: Mask, config: MatchingParameters
) -> Floats:
    """The log-odds, averaged with those of a model that is fit to these shops alone.

    A likely pair makes all its competitors non-matches, however alike they look. That model sees
    no competitors, so it has to learn what tells them apart.
    """
    log_odds = scored.scores
    same = one_to_one(scored, (log_odds > config.pseudo_label) & ~ruled_out)
    labelled = same | ruled_out | touches(scored, same) | (log_odds <= config.pseudo_label)
    anchors = min(np.count_nonzero(same & (log_odds > 0)), np.count_nonzero(labelled & ~same))
    # Shops with little in common have only near misses, which must not become the examples.
    if anchors < config.min_anchors or probability(log_odds[same]).mean() < config.min_purity:
        return log_odds
    inputs = _standardised(features.loc[:, ~features.columns.str.startswith("rival")])
    chosen = _at_most(_MAX_PSEUDO_LABELS, labelled)
    spread = np.float32(config.self_training_variance**0.5)
    design = np.c_[spread * inputs[chosen], np.full(len(chosen), 3)]
    *weights, bias = _logistic_weights(design, same[chosen], np.zeros(len(chosen)))
    own = inputs @ (spread * np.array(weights, np.float32)) + 3 * bias
    weight = config.self_training * anchors / (anchors + config.min_anchors)
    return (1 - weight) * log_odds + weight * own / config.temperature


def refitted(
    features: pd.DataFrame,
    alignment: Alignment,
    log_odds: Floats,
    labels: Floats,
    config: MatchingParameters,
) -> Floats:
    """The log-odds, plus a correction that is linear in the features and in the pair's terms.

    `labels` is 1 for the same product, 0 for another, and NaN where it is unknown.
    """
    chosen = _at_most(config.max_labels, ~np.isnan(labels))
    if not len(chosen):
        return log_odds
    inputs = np.float32(config.feature_variance**0.5) * _standardised(features)
    terms = config.term_variance**0.5 * _term_indicators(alignment)
    # There are far more terms than labels, so the model is fit in its dual form.
    kernel = inputs[chosen].astype(float) @ inputs[chosen].T + config.bias_variance
    kernel += (terms[chosen] @ terms[chosen].T).toarray() + 1e-4 * np.eye(len(chosen))
    design, prior = np.linalg.cholesky(kernel), log_odds[chosen].clip(-5, 5)
    fitted = prior + design @ _logistic_weights(design, labels[chosen] == 1, prior)
    residuals = labels[chosen] - probability(fitted)
    correction = inputs @ (residuals @ inputs[chosen]).astype(np.float32)
    correction = (
        correction + terms @ (residuals @ terms[chosen]) + config.bias_variance * residuals.sum()
    )
    return log_odds + correction.clip(-config.max_correction, config.max_correction)


def _logistic_weights(design: Floats, labels: Mask, offsets: Floats) -> Floats:
    """Logistic regression with a standard normal prior, by Newton's method with step halving.

    scikit-learn's takes no offsets.
    """

    def loss(weights: Floats) -> float:
        log_odds = offsets + design @ weights
        return float((np.logaddexp(0, log_odds) - labels * log_odds).sum() + weights @ weights / 2)

    weights = np.zeros(design.shape[1])
    for _ in range(_STEPS):
        probabilities = probability(offsets + design @ weights)
        curvature = (design.T * (probabilities * (1 - probabilities))) @ design + np.eye(
            len(weights)
        )
        step = np.linalg.solve(curvature, design.T @ (labels - probabilities) - weights)
        if np.abs(step).max() < 1e-3:
            break
        weights = min((weights + step / 2**halvings for halvings in range(5)), key=loss)
    return weights


def _term_indicators(alignment: Alignment) -> sparse.csr_array:
    """Pairs by terms, three times over: only the left has it, only the right, or both."""
    count, width = len(alignment.pairs.rows), len(alignment.tokenized.terms)
    shops, pairs = np.divmod(alignment.sides, count)
    values = np.concatenate([alignment.missing, alignment.likeness / 3])
    columns = np.concatenate([shops * width + alignment.terms, 2 * width + alignment.terms])
    return sparse.csr_array((values, (np.tile(pairs, 2), columns)), (count, 3 * width))


def _standardised(features: pd.DataFrame) -> Singles:
    inputs = features.to_numpy(np.float32, copy=True)
    inputs -= inputs.mean(axis=0)
    inputs /= np.sqrt(np.einsum("ij,ij->j", inputs, inputs) / len(inputs)) + np.float32(0.1)
    return inputs


def _at_most(count: int, wanted: Mask) -> Ints:
    """An even sample."""
    places = np.flatnonzero(wanted)
    return places[np.linspace(0, len(places), min(count, len(places)), endpoint=False, dtype=int)]
