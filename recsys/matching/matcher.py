"""The products that two shops both sell."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.pairs import Pairs, pair_keys
from recsys.matching.assignment import one_to_one, touches
from recsys.matching.candidates import Candidates
from recsys.matching.config import MatchingParameters
from recsys.matching.corrections import RELATED, SAME, UNSURE, answers_of
from recsys.matching.model import Model, shipped_model
from recsys.matching.scoring import Scores


@dataclass(frozen=True)
class Matches:
    left: Catalogue
    right: Catalogue
    pairs: Pairs
    """Those that are or may be one product, with their probabilities, likeliest first."""
    is_same: Mask
    reasons: NDArray[np.object_]
    questions: Pairs
    """Open pairs, in the order in which an answer would teach most."""

    @property
    def same(self) -> Pairs:
        return self.pairs[self.is_same]

    @property
    def unsure(self) -> Pairs:
        return self.pairs[~self.is_same]

    def relations(self, rows: Ints, columns: Ints) -> NDArray[np.str_]:
        """`same`, `unsure`, or for any other pair `related`."""
        relations = np.append(np.where(self.is_same, SAME, UNSURE), RELATED)
        return relations[self._places(rows, columns)]

    def findings(self, rows: Ints, columns: Ints) -> NDArray[np.object_]:
        """The reason for each pair that is `same` or `unsure`; empty for any other."""
        return np.append(self.reasons, "")[self._places(rows, columns)]

    def among(self, left: Catalogue, right: Catalogue) -> Matches:
        """The same verdicts, for parts of the two shops."""
        rows, columns = left.rows_of(self.left.ids), right.rows_of(self.right.ids)
        pairs = Pairs(rows[self.pairs.rows], columns[self.pairs.columns], self.pairs.scores)
        kept = (pairs.rows >= 0) & (pairs.columns >= 0)
        return Matches(
            left, right, pairs[kept], self.is_same[kept], self.reasons[kept], pairs[kept & False]
        )

    def _places(self, rows: Ints, columns: Ints) -> Ints:
        known = pd.Index(pair_keys(self.pairs.rows, self.pairs.columns))
        return known.get_indexer(pd.Index(pair_keys(rows, columns)))


def match(
    left: Catalogue,
    right: Catalogue,
    verdicts: pd.DataFrame | None = None,
    model: Model | None = None,
    config: MatchingParameters | None = None,
) -> Matches:
    """`verdicts` outrank the model, and refit it."""
    config, answers = config or MatchingParameters(), answers_of(verdicts, left, right)
    model = model or shipped_model()
    scores = Scores.of(Candidates.of(left, right, answers, config), answers, model, config)
    probabilities, reasons = _assigned(scores, config)
    products = replace(scores.candidates.products, scores=probabilities)
    order = np.lexsort((products.columns, products.rows, -probabilities))
    order = _once_each(products, order[probabilities[order] >= config.unsure])
    return Matches(
        left,
        right,
        products[order],
        probabilities[order] >= config.same,
        reasons[order],
        _questions(scores, config),
    )


def _assigned(scores: Scores, config: MatchingParameters) -> tuple[Floats, NDArray[np.object_]]:
    """The probabilities and reasons, with zero for each pair that a competitor has beaten."""
    candidates, probabilities, reasons = (
        scores.candidates,
        scores.probabilities,
        scores.reasons.copy(),
    )
    pairs, table = candidates.pairs, candidates.listings.table

    def equal(column: str, ours: Ints, theirs: Ints) -> Mask:
        values = pd.factorize(table[column])[0]
        return values[ours] == values[theirs]

    # Between duplicates that the model cannot tell apart, an equal id or description decides.
    ties = sum(equal(name, pairs.rows, pairs.columns) for name in ("id", "description", "price"))
    ranked = replace(pairs, scores=probabilities + 1e-6 * ties + scores.is_answered)
    eligible = probabilities >= config.unsure
    chosen = one_to_one(ranked, eligible) | (scores.is_answered & eligible)
    chosen |= scores.is_settled & eligible & ~touches(pairs, scores.is_answered & eligible)
    assigned = np.where(chosen, probabilities, 0)

    # A shop may list a product twice, and then its partner matches both listings.
    partner, winner = np.full((2, len(table)), -1)
    for own, other in ((pairs.rows, pairs.columns), (pairs.columns, pairs.rows)):
        partner[own[chosen]], winner[own[chosen]] = other[chosen], np.flatnonzero(chosen)
    for own, other in ((pairs.rows, pairs.columns), (pairs.columns, pairs.rows)):
        spare = eligible & (partner[own] < 0) & (partner[other] >= 0)
        is_duplicate = spare & (candidates.duplicates[own] == candidates.duplicates[partner[other]])
        repeated = is_duplicate & equal("price", own, partner[other])
        repeated |= (
            spare
            & candidates.barcode.agrees(pairs)
            & candidates.barcode.agrees(pairs)[winner[other]]
        )
        assigned[is_duplicate] = probabilities[is_duplicate].clip(max=config.doubted)
        assigned[repeated] = probabilities[repeated]
        reasons[repeated] += ", listed twice"
        reasons[is_duplicate & ~repeated] += ", but another listing reads the same"

    # Once a product's variants are matched apart, a listing that names none of them is another.
    products = pd.factorize(2 * table["product"] + table["shop"])[0]
    is_part, ends = pd.Index(products).duplicated(), np.array([pairs.rows, pairs.columns])
    split = products[ends[is_part[ends] & (assigned >= config.same)]]
    whole = (~is_part[ends] & np.isin(products[ends], split)).any(axis=0) & ~scores.is_settled
    assigned[whole] = assigned[whole].clip(max=config.doubted)
    reasons[whole] += ", but it names none of the variants"
    return assigned, reasons


def _questions(scores: Scores, config: MatchingParameters) -> Pairs:
    """Uncertainty sampling, among the pairs that no answer or barcode has settled."""
    pairs, probabilities = scores.candidates.pairs, scores.probabilities
    is_open = ~scores.is_settled & ~touches(pairs, scores.is_settled & (probabilities == 1))
    leads = one_to_one(replace(pairs, scores=probabilities), is_open)
    uncertainty = probabilities * (1 - probabilities) * np.where(leads, 1, config.runner_up_weight)
    order = np.flatnonzero(is_open)[np.argsort(-uncertainty[is_open], kind="stable")]
    products = replace(scores.candidates.products, scores=probabilities)
    return products[_once_each(products, order)]


def _once_each(products: Pairs, order: Ints) -> Ints:
    """Two products may meet more than once, through different variants."""
    return order[~pd.Index(pair_keys(products.rows, products.columns)[order]).duplicated()]
