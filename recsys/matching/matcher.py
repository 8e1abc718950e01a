"""The probability that a product of one shop is a product of the other."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints
from recsys.core.pairs import Pairs, pair_keys
from recsys.matching.candidates import candidates
from recsys.matching.evidence import DECISIVE, evidence, price_evidence, title_evidence
from recsys.matching.identity import Identity

SAME, UNSURE, RELATED = "same", "unsure", "related"
_LIKELY, _POSSIBLE = 0.5, 0.1
_MOST_REPEATS = 3


@dataclass(frozen=True)
class Matches:
    left: Catalogue
    right: Catalogue
    pairs: Pairs
    """The likeliest pairs, scored by their probability."""
    best_findings: NDArray[np.object_]

    @property
    def same(self) -> Pairs:
        return self.pairs[self.pairs.scores > _LIKELY]

    @property
    def unsure(self) -> Pairs:
        return self.pairs[(self.pairs.scores > _POSSIBLE) & (self.pairs.scores <= _LIKELY)]

    def findings(self, rows: Ints, columns: Ints) -> NDArray[np.object_]:
        """Why each of these pairs is one product; empty for those that probably are not."""
        likely = self.pairs.scores > _LIKELY
        known = pd.Index(pair_keys(self.pairs.rows[likely], self.pairs.columns[likely]))
        places = known.get_indexer(pd.Index(pair_keys(rows, columns)))
        return np.append(self.best_findings[likely], "")[places]


def match(left: Catalogue, right: Catalogue, verdicts: pd.DataFrame | None = None) -> Matches:
    ours, theirs = _identities(left), _identities(right)
    pairs = candidates(ours, theirs)
    log_odds, strongest = np.empty((2, len(pairs.rows)))
    best_findings = np.empty(len(pairs.rows), object)
    ends = zip(pairs.rows.tolist(), pairs.columns.tolist(), pairs.scores.tolist(), strict=True)
    for pair, (row, column, likeness) in enumerate(ends):
        found = [title_evidence(likeness), *evidence(ours[row], theirs[column])]
        log_odds[pair] = sum(weight for weight, _ in found)
        strongest[pair], best_findings[pair] = max(found)
    our_prices, their_prices = (shop.products[["price", "currency"]] for shop in (left, right))
    log_odds += price_evidence(our_prices.iloc[pairs.rows], their_prices.iloc[pairs.columns])
    # A shop may list one barcode twice, and then both listings are the same product.
    certain = strongest >= DECISIVE
    rows, columns = _first_listings(ours)[pairs.rows], _first_listings(theirs)[pairs.columns]
    _, first, copies = np.unique(pair_keys(rows, columns), return_index=True, return_inverse=True)
    contest = _against_rivals(Pairs(rows, columns, np.exp(log_odds))[first])
    probabilities = np.maximum(contest[copies], certain)
    matches = Matches(left, right, Pairs(pairs.rows, pairs.columns, probabilities), best_findings)
    return matches if verdicts is None else _overruled(matches, verdicts)


def _overruled(found: Matches, verdicts: pd.DataFrame) -> Matches:
    accepted = (verdicts["verdict"] == "accept") & (verdicts["relation"] == SAME)
    rows, columns = (
        found.left.rows_of(verdicts["left_id"]),
        found.right.rows_of(verdicts["right_id"]),
    )
    judged = Pairs(rows, columns, np.asarray(accepted, float))
    kept = ~np.isin(pair_keys(found.pairs.rows, found.pairs.columns), pair_keys(rows, columns))
    pairs = Pairs.concatenate([found.pairs[kept], judged])
    reasons = np.append(found.best_findings[kept], ["you said so"] * len(rows))
    return Matches(found.left, found.right, pairs, reasons)


def relations(links: pd.DataFrame, left: Catalogue, right: Catalogue) -> NDArray[np.str_]:
    rows, columns = left.rows_of(links["left_id"]), right.rows_of(links["right_id"])
    return np.where(match(left, right).findings(rows, columns) == "", RELATED, SAME)


def _identities(shop: Catalogue) -> list[Identity]:
    columns = shop.products[["title", "description", "brand", "gtin", "model"]]
    identities = [Identity(*product) for product in columns.to_numpy()]
    uses = Counter(identity.gtin for identity in identities)
    for identity in identities:
        if uses[identity.gtin] > _MOST_REPEATS:  # a placeholder, or a whole line's
            identity.gtin = ""
    return identities


def _first_listings(shop: list[Identity]) -> Ints:
    """Each product's row, or that of its first listing. Many under one title are not repeats."""
    listings = pd.Series(range(len(shop))).groupby(
        [repr((p.brand, p.words, p.gtin, sorted(p.codes))) for p in shop]
    )
    return np.where(
        listings.transform("size") <= _MOST_REPEATS, listings.transform("min"), np.arange(len(shop))
    )


def _against_rivals(pairs: Pairs) -> Floats:
    """A product is at most one other, so candidates compete: belief propagation on a matching."""

    def rivals(claims: Floats, ends: Ints) -> Floats:
        return (np.bincount(ends, claims)[ends] - claims).clip(min=0)

    odds = from_rows = pairs.scores
    for _ in range(10):
        from_columns = odds / (1 + rivals(from_rows, pairs.columns))
        from_rows = odds / (1 + rivals(from_columns, pairs.rows))
    return from_columns / (1 + from_columns + rivals(from_columns, pairs.rows))
