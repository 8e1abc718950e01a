"""From two catalogues to the probability that each candidate pair is one product."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from recsys.core.arrays import Floats, Mask
from recsys.core.pairs import Pairs
from recsys.matching.adaptation import prior_shift, refitted, self_trained
from recsys.matching.assignment import one_to_one
from recsys.matching.candidates import Candidates
from recsys.matching.config import MatchingParameters
from recsys.matching.keywords import COLOURS
from recsys.matching.model import Model, probability
from recsys.matching.ragged import best_competitor
from recsys.matching.rules import identifies, objections


@dataclass(frozen=True)
class Scores:
    candidates: Candidates
    probabilities: Floats
    """Of each candidate pair, before it or a competitor is chosen."""
    reasons: NDArray[np.object_]
    is_settled: Mask
    """By an answer or a barcode."""
    is_answered: Mask

    @classmethod
    def of(
        cls, candidates: Candidates, answers: Pairs, model: Model, config: MatchingParameters
    ) -> Self:
        """`answers` are pairs of products, scored 1 for the same and 0 for different ones."""
        first = model.first.log_odds(candidates.features)
        kept = (first > config.min_log_odds) | ~np.isnan(candidates.labels(answers))
        kept |= candidates.barcode.agrees(candidates.pairs) | candidates.sku.agrees(
            candidates.pairs
        )
        candidates = candidates[kept]
        pairs, labels = candidates.pairs, candidates.labels(answers)
        answered, barcoded = ~np.isnan(labels), candidates.barcode.agrees(pairs)

        features = candidates.in_context(np.where(barcoded, config.barcode_log_odds, first[kept]))
        log_odds = model.second.log_odds(features)
        equal = _read_alike(candidates)
        sure = one_to_one(replace(pairs, scores=log_odds), log_odds > 0)
        identified = equal | barcoded | candidates.sku.agrees(pairs)
        plausible = (log_odds > config.min_plausible) | identified
        against = list(objections(candidates, plausible, sure, config))
        ruled_out = np.any([o.pairs for o in against if o.decisive], axis=0) & ~barcoded
        log_odds = log_odds + prior_shift(replace(pairs, scores=log_odds), ruled_out, config)
        log_odds = self_trained(features, replace(pairs, scores=log_odds), ruled_out, config)
        examples = _with_barcodes(labels, candidates, log_odds, sure, config)
        log_odds = refitted(features, candidates.alignment, log_odds, examples, config)

        probabilities, reasons = probability(log_odds), _reasons(candidates, config)
        same_sku = candidates.sku.agrees(pairs) & (pairs.scores > config.min_sku_similarity)
        probabilities[equal] = probabilities[equal].clip(min=config.equal_titles)
        probabilities[same_sku], reasons[same_sku] = (
            1 - (1 - probabilities[same_sku]) / config.sku_evidence,
            "same SKU",
        )
        # A barcode that a shop uses twice may be a slip, so the rules still apply to it.
        probabilities[barcoded], reasons[barcoded] = (
            1 - (1 - probabilities[barcoded]) / config.barcode_evidence,
            "same barcode",
        )
        certain = candidates.barcode.agrees(pairs, uniquely=True)
        opposed = np.zeros(len(probabilities), bool)
        for objection in against:
            hit = objection.pairs & ~certain
            reasons[hit & ~opposed] += f", but {objection.reason}"
            opposed |= hit
            probabilities[hit] = 0 if objection.decisive else _doubted(probabilities[hit], config)
        probabilities[certain] = 1
        probabilities[answered], reasons[answered] = labels[answered], "you said so"
        return cls(candidates, probabilities, reasons, answered | certain, answered)


def _doubted(probabilities: Floats, config: MatchingParameters) -> Floats:
    """Scaled, so that they keep their order."""
    return np.minimum(
        probabilities, config.unsure + (config.doubted - config.unsure) * probabilities
    )


def _with_barcodes(
    labels: Floats, candidates: Candidates, log_odds: Floats, sure: Mask, config: MatchingParameters
) -> Floats:
    """The answers, and as many pairs that barcodes decide as there is room for."""
    pairs, barcode = candidates.pairs, candidates.barcode
    if not identifies(barcode, pairs, sure):
        return labels
    agrees = barcode.agrees(pairs)
    is_open = np.isnan(labels) & (log_odds > config.min_plausible)
    decided = np.flatnonzero((agrees | barcode.differs(pairs)) & is_open)
    room = max(config.max_labels - np.count_nonzero(~np.isnan(labels)), 0)
    chosen = np.random.default_rng(0).permutation(decided)[:room]
    labels = labels.copy()
    labels[chosen] = agrees[chosen]
    return labels


def _read_alike(candidates: Candidates) -> Mask:
    """Whether two titles have the same terms, colours apart, and no competitor has them too."""
    alignment, ends = candidates.alignment, candidates.duplicates
    terms = alignment.total(np.ones(len(alignment.terms)))
    is_colour = pd.Index(alignment.tokenized.terms).isin(COLOURS)[alignment.terms]
    equal = ((alignment.total(alignment.missing * ~is_colour) == 0) & (terms > 0)).all(axis=0)
    equal &= candidates.features["size_missing_both"].to_numpy() == 0
    own, other = ends[alignment.own], ends[alignment.other]
    return equal & (best_competitor(own, other, np.tile(equal, 2) * 1.0) == 0).reshape(2, -1).all(
        axis=0
    )


def _reasons(candidates: Candidates, config: MatchingParameters) -> NDArray[np.object_]:
    features: pd.DataFrame = candidates.features

    def either(name: str) -> Floats:
        return np.maximum(features[f"{name}_a"], features[f"{name}_b"])

    little = config.same_title_missing
    reasons = np.select(
        [either("missing_share") < little, features["missing_share_a"] < little],
        ["same title", "one title is within the other"],
        "similar title",
    ).astype(object)
    for fact, holds in {
        "same model code": either("code_stated") > config.same_code_likeness,
        "same brand": either("brand_named") == 1,
        "same size": (either("quantity_agrees") + either("size_found") > 0)
        & (features["quantity_differs_both"] == 0),
        "close price": (features["priced"] > 0)
        & (features["price_gap"] ** 2 < config.close_price_gap),
    }.items():
        reasons[np.asarray(holds)] += f", {fact}"
    return reasons
