"""The probability that a product of one shop is a product of the other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dataset.catalogue import Catalogue
from recsys.arrays import Floats, Ints
from recsys.inner_products import InnerProducts
from recsys.pairs import Pairs, best_in_blocks
from recsys.sameness.evidence import DECISIVE, evidence, price_evidence, title_evidence
from recsys.sameness.identity import Identity
from recsys.text import Tokens
from recsys.vectors import cosine_tf_idf

SAME, RELATED = "same", "related"
_CANDIDATES = 5
_LIKELY = 0.5
_MOST_REPEATS = 3


@dataclass(frozen=True)
class Matches:
    pairs: Pairs
    """The likeliest pairs, scored by their probability."""
    best_findings: list[str]

    @property
    def likely(self) -> Pairs:
        return self.pairs[self.pairs.scores > _LIKELY]

    def findings(self, rows: Ints, columns: Ints) -> NDArray[np.object_]:
        """Why each of these pairs is one product; empty for those that probably are not."""
        likely = {
            (self.pairs.rows[at], self.pairs.columns[at]): self.best_findings[at]
            for at in np.flatnonzero(self.pairs.scores > _LIKELY)
        }
        return np.array([likely.get(pair, "") for pair in zip(rows, columns, strict=True)], object)


def match(left: Catalogue, right: Catalogue) -> Matches:
    ours, theirs = _identities(left), _identities(right)
    pairs = _candidates(ours, theirs)
    findings = [
        [title_evidence(likeness), *evidence(ours[row], theirs[column])]
        for row, column, likeness in zip(pairs.rows, pairs.columns, pairs.scores, strict=True)
    ]
    log_odds = np.array([sum(weight for weight, _ in found) for found in findings])
    log_odds += price_evidence(left.products.iloc[pairs.rows], right.products.iloc[pairs.columns])
    best = [max(found) for found in findings]
    # A shop may list one barcode twice, and then both listings are the same product.
    certain = np.array([weight >= DECISIVE for weight, _ in best])
    rows, columns = _first_listings(ours)[pairs.rows], _first_listings(theirs)[pairs.columns]
    _, first, copies = np.unique(
        rows * len(theirs) + columns, return_index=True, return_inverse=True
    )
    contest = _against_rivals(Pairs(rows, columns, np.exp(log_odds))[first])
    probabilities = np.maximum(contest[copies], certain)
    return Matches(Pairs(pairs.rows, pairs.columns, probabilities), [why for _, why in best])


def relations(links: pd.DataFrame, left: Catalogue, right: Catalogue) -> NDArray[np.str_]:
    rows, columns = left.rows_of(links["left_id"]), right.rows_of(links["right_id"])
    return np.where(match(left, right).findings(rows, columns) == "", RELATED, SAME)


def _identities(shop: Catalogue) -> list[Identity]:
    columns = shop.products[["title", "description", "brand", "gtin", "model"]]
    return [Identity.of(*product) for product in columns.to_numpy()]


def _first_listings(shop: list[Identity]) -> Ints:
    """Each product's row, or that of its first listing. Many under one title are not repeats."""
    listings = pd.Series(range(len(shop))).groupby(
        [repr((p.brand, p.words, p.gtin, sorted(p.codes))) for p in shop]
    )
    return np.where(
        listings.transform("size") <= _MOST_REPEATS, listings.transform("min"), np.arange(len(shop))
    )


def _candidates(ours: list[Identity], theirs: list[Identity]) -> Pairs:
    """Equal barcodes, and each product's most similar titles, scored by that similarity."""
    titles = pd.Series([" ".join((*p.words, *sorted(p.codes))) for p in (*ours, *theirs)])
    words = Tokens.words(titles, stem=False, drop_stop_words=False)
    vectors = cosine_tf_idf(words.character_counts())
    left, right = vectors[: len(ours)], vectors[len(ours) :]
    rightward, leftward = (
        best_in_blocks(InnerProducts(a, b), b.shape[0], np.full(a.shape[0], _CANDIDATES))
        for a, b in ((left, right), (right, left))
    )
    our_codes, their_codes = (
        pd.DataFrame({"gtin": [p.gtin for p in shop]}).reset_index() for shop in (ours, theirs)
    )
    barcoded = our_codes[our_codes["gtin"] != ""].merge(their_codes, on="gtin")
    rows, columns = barcoded[["index_x", "index_y"]].to_numpy(np.int64).T
    by_barcode = Pairs(rows, columns, np.zeros(len(rows)))
    return Pairs.concatenate([rightward, leftward.transposed(), by_barcode]).distinct()


def _against_rivals(pairs: Pairs) -> Floats:
    """A product is at most one other, so candidates compete: belief propagation on a matching."""

    def rivals(claims: Floats, ends: Ints) -> Floats:
        return (np.bincount(ends, claims)[ends] - claims).clip(min=0)

    odds = from_rows = pairs.scores
    for _ in range(10):
        from_columns = odds / (1 + rivals(from_rows, pairs.columns))
        from_rows = odds / (1 + rivals(from_columns, pairs.rows))
    return from_columns / (1 + from_columns + rivals(from_columns, pairs.rows))
