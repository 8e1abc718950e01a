"""Features that depend on the other pairs: competing candidates, and systematic differences.

The two shops' differences in wording and price are counted on the pairs that a first scoring is
sure of. A listing's own pairs are left out of the counts that it is judged by. The model's file
names the features of competing pairs `rival*`. Divisors only scale the network's inputs.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.pairs import Pairs
from recsys.matching.alignment import Alignment, cells
from recsys.matching.config import ContextParameters
from recsys.matching.features import Features, Named
from recsys.matching.model import probability
from recsys.matching.ragged import best_competitor, explode, group_max, group_sum, offsets_of


def context_features(
    alignment: Alignment,
    log_odds: Floats,
    duplicates: Ints,
    price_ratios: Floats,
    config: ContextParameters,
) -> Features:
    log_odds = log_odds.clip(config.min_log_odds, config.max_log_odds)
    own, other = duplicates[alignment.own], duplicates[alignment.other]
    competitors = best_competitor(own, other, np.tile(log_odds, 2), config.min_log_odds)
    competitors = competitors.reshape(2, -1)
    count, chance = len(log_odds), probability(log_odds)
    is_best = (log_odds >= competitors).all(axis=0)
    sure = np.where(is_best & (chance > config.min_counted), chance, 0)
    is_sure = sure > config.min_sure
    is_beaten = (sure == 0) & (competitors.max(axis=0) > 0)
    near_miss = is_beaten * (config.near_miss_weight * chance).clip(max=1)
    odds = Pairs(own[:count], other[:count], np.exp(log_odds + config.contest_shift))
    return {
        "rival_first_score": log_odds / 4,
        "rival": probability(competitors),
        "rival_lead": np.tanh((log_odds - competitors) / 4),
        "rival_contest": _contest(odds, config.contest_rounds),
        "rival_decoys": _beyond_decoys(log_odds, competitors[:, is_sure].ravel(), config),
        **dict(_term_agreement(alignment, sure, near_miss, config)),
        **dict(_price_agreement(price_ratios, is_sure, config)),
    }


def price_gaps(price_ratios: Floats, sure: Mask, config: ContextParameters) -> Floats:
    """How far each log price ratio lies from these shops' usual one. NaN without two prices."""
    usual = price_ratios[sure & ~np.isnan(price_ratios)]
    return np.abs(price_ratios - (np.median(usual) if len(usual) >= config.min_priced else 0))


def _beyond_decoys(log_odds: Floats, decoys: Floats, config: ContextParameters) -> Floats:
    """How rarely a sure pair's runner-up, which is another product, scores as high."""
    higher = len(decoys) - np.searchsorted(np.sort(decoys), log_odds)
    prior, weight = probability(-log_odds - config.decoy_shift), config.decoy_shrinkage
    share = (higher + weight * prior) / (len(decoys) + weight)
    return -np.log(share + config.decoy_smoothing) / 2


def _price_agreement(price_ratios: Floats, sure: Mask, config: ContextParameters) -> Named:
    gaps = price_gaps(price_ratios, sure, config)
    usual = gaps[sure & ~np.isnan(gaps)]
    weight = config.price_shrinkage
    spread = (len(usual) and np.median(usual) * len(usual)) + weight * config.price_spread
    deviations = gaps / (spread / (len(usual) + weight) + config.price_smoothing)
    yield "price_deviation", np.nan_to_num(np.log1p(deviations) / 2)
    yield "price_close", np.nan_to_num(np.exp(-deviations / 2))


def _term_agreement(
    alignment: Alignment, sure: Floats, near_miss: Floats, config: ContextParameters
) -> Named:
    """A term that this shop often adds says little by its absence from the other."""
    tokenized, terms, missing = alignment.tokenized, alignment.terms, alignment.missing
    total, peak, idf = alignment.total, alignment.peak, tokenized.idf[terms]
    shops, pairs = np.divmod(alignment.sides, max(len(sure), 1))
    keys, places = 2 * terms + shops, alignment.places

    def elsewhere(values: NDArray[Any]) -> Floats:
        """The sum over the same term in the shop's other listings."""
        return (np.bincount(keys, values)[keys] - np.bincount(places, values)[places]).clip(min=0)

    weights, kinds = sure[pairs], 2 * tokenized.is_number[terms] + shops
    seen, dropped = elsewhere(weights), elsewhere(weights * missing)
    omitted = group_sum(kinds, weights * missing, 4) + config.drop_shrinkage * config.drop_rate
    usual = omitted / (group_sum(kinds, weights, 4) + config.drop_shrinkage)
    drop_rate = ((dropped + usual[kinds]) / (seen + 1)).clip(1e-3, 1)
    replaced = _replacements(alignment, sure, seen, dropped, config)
    surprise, unusual = -np.log(drop_rate) * missing, idf * (1 - drop_rate)
    yield "replaced", np.log1p(total(replaced * idf))
    yield "surprise", np.log1p(total(surprise))
    yield "most_surprise", peak(surprise) / 3
    yield "rare_surprise", peak(surprise * idf * (1 - replaced)) / 2
    yield "undescribed_surprise", np.log1p(total(surprise * idf * ~alignment.described))
    lost = total(unusual * missing * (1 - replaced))
    yield "unusual_share", lost / (total(unusual) + 1e-6)
    yield "unusual_missing", np.log1p(lost)
    yield "unusual_shared", np.log1p(total(unusual * alignment.likeness))

    near = near_miss[pairs]
    near_rate = (elsewhere(near * missing) + drop_rate) / (elsewhere(near) + 1)
    yield "marks_near_misses", peak(np.log(near_rate / drop_rate) * missing) / 2
    similarity = alignment.pairs.scores[pairs] ** 2
    matched = np.bincount(places, alignment.likeness * similarity)[places]
    offered = matched / (similarity + config.similarity_smoothing)
    yield "rival_has", peak(offered.clip(max=1) * idf * (missing > config.absent))


def _replacements(
    alignment: Alignment, sure: Floats, seen: Floats, dropped: Floats, config: ContextParameters
) -> Floats:
    """For each term: how regularly one shop writes it where the other writes one of its own."""
    count, terms, sides = len(sure), alignment.terms, alignment.sides
    absent = np.flatnonzero((alignment.missing > config.absent) & (dropped > config.min_dropped))
    starts = offsets_of(sides[absent], 2 * count)
    shape = 2 * count, len(alignment.tokenized.terms)
    lacks = sparse.csr_array((np.ones(len(absent)), terms[absent], starts), shape)
    chosen = np.flatnonzero(sure)
    together = sparse.csr_array((lacks[chosen] * sure[chosen, None]).T @ lacks[count + chosen])
    together.sort_indices()

    on_left = absent[sides[absent] < count]
    owners, places = explode(starts, sides[on_left] + count)
    ours, theirs = on_left[owners], absent[places]
    times = (cells(together, terms[ours], terms[theirs]) - sure[sides[ours]]).clip(min=0)
    times = np.minimum(times, np.minimum(dropped[ours], dropped[theirs]))
    regularity = times / (np.sqrt(seen[ours] * seen[theirs]) + 1)
    return group_max(np.concatenate([ours, theirs]), np.tile(regularity, 2), len(terms))


def _contest(odds: Pairs, rounds: int) -> Floats:
    """A listing is at most one other, so candidates compete: belief propagation on a matching."""

    def competing(claims: Floats, ends: Ints) -> Floats:
        return (np.bincount(ends, claims)[ends] - claims).clip(min=0)

    rows, columns, cell = odds.cells()
    best = from_rows = from_columns = group_max(cell, odds.scores, len(rows))
    for _ in range(rounds):
        from_columns = best / (1 + competing(from_rows, columns))
        from_rows = best / (1 + competing(from_columns, rows))
    return (from_columns / (1 + from_columns + competing(from_columns, rows)))[cell]
