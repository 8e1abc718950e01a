"""Features that depend on the other pairs: rival candidates, and the two shops' habits.

Habits are counted on the pairs that a first scoring is sure of. A listing's own pairs are left
out of the counts that it is judged by.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.pairs import Pairs
from recsys.matching.alignment import Alignment, cells
from recsys.matching.features import Features, Named
from recsys.matching.model import probability
from recsys.matching.ragged import best_competitor, explode, group_max, group_sum, offsets_of

_FLOOR = -6.0
"""The log-odds of the rival of a listing that has none."""
MIN_PRICED = 10
"""Fewer pairs tell no price level."""


def context_features(
    alignment: Alignment, log_odds: Floats, duplicates: Ints, price_ratios: Floats
) -> Features:
    log_odds = log_odds.clip(_FLOOR, 10)
    own, other = duplicates[alignment.own], duplicates[alignment.other]
    rivals = best_competitor(own, other, np.tile(log_odds, 2), _FLOOR).reshape(2, -1)
    count, chance = len(log_odds), probability(log_odds)
    sure = np.where((log_odds >= rivals).all(axis=0) & (chance > 0.3), chance, 0)
    near_miss = (sure == 0) * (rivals.max(axis=0) > 0) * (5 * chance).clip(max=1)
    return {
        "rival_first_score": log_odds / 4,
        "rival": probability(rivals),
        "rival_lead": np.tanh((log_odds - rivals) / 4),
        "rival_contest": _contest(Pairs(own[:count], other[:count], np.exp(log_odds + 1))),
        "rival_decoys": _beyond_decoys(log_odds, rivals[:, sure > 0.5].ravel()),
        **dict(_term_agreement(alignment, sure, near_miss)),
        **dict(_price_agreement(price_ratios, sure > 0.5)),
    }


def price_gaps(price_ratios: Floats, sure: Mask) -> Floats:
    """How far each log price ratio lies from these shops' usual one. NaN without two prices."""
    usual = price_ratios[sure & ~np.isnan(price_ratios)]
    return np.abs(price_ratios - (np.median(usual) if len(usual) >= MIN_PRICED else 0))


def _beyond_decoys(log_odds: Floats, decoys: Floats, shrinkage: int = 20) -> Floats:
    """How rarely a sure pair's runner-up, which is another product, scores as high."""
    higher = len(decoys) - np.searchsorted(np.sort(decoys), log_odds)
    share = (higher + shrinkage * probability(-log_odds - 3)) / (len(decoys) + shrinkage)
    return -np.log(share + 0.002) / 2


def _price_agreement(price_ratios: Floats, sure: Mask) -> Named:
    gaps = price_gaps(price_ratios, sure)
    usual = gaps[sure & ~np.isnan(gaps)]
    # Shrunk towards a spread of a fifth, by the weight of five pairs.
    spread = (len(usual) and np.median(usual) * len(usual)) + 1
    deviations = gaps / (spread / (len(usual) + 5) + 0.02)
    yield "price_deviation", np.nan_to_num(np.log1p(deviations) / 2)
    yield "price_close", np.nan_to_num(np.exp(-deviations / 2))


def _term_agreement(alignment: Alignment, sure: Floats, near_miss: Floats) -> Named:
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
    usual = (group_sum(kinds, weights * missing, 4) + 2) / (group_sum(kinds, weights, 4) + 10)
    drop_rate = ((dropped + usual[kinds]) / (seen + 1)).clip(1e-3, 1)
    replaced = _replacements(alignment, sure, seen, dropped)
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
    offered = np.bincount(places, alignment.likeness * similarity)[places] / (similarity + 0.01)
    yield "rival_has", peak(offered.clip(max=1) * idf * (missing > 0.5))


def _replacements(alignment: Alignment, sure: Floats, seen: Floats, dropped: Floats) -> Floats:
    """For each term: how regularly one shop writes it where the other writes one of its own."""
    count, terms, sides = len(sure), alignment.terms, alignment.sides
    absent = np.flatnonzero((alignment.missing > 0.5) & (dropped > 0.3))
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


def _contest(odds: Pairs, rounds: int = 5) -> Floats:
    """A listing is at most one other, so candidates compete: belief propagation on a matching."""

    def rivals(claims: Floats, ends: Ints) -> Floats:
        return (np.bincount(ends, claims)[ends] - claims).clip(min=0)

    rows, columns, cell = odds.cells()
    best = from_rows = from_columns = group_max(cell, odds.scores, len(rows))
    for _ in range(rounds):
        from_columns = best / (1 + rivals(from_rows, columns))
        from_rows = best / (1 + rivals(from_columns, rows))
    return (from_columns / (1 + from_columns + rivals(from_columns, rows)))[cell]
