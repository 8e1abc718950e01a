"""The few pairs that are worth scoring, found without comparing every title with every one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.neighbors import sparse_neighbors
from recsys.core.pairs import Pairs, pair_keys
from recsys.core.similarity import paired_products
from recsys.matching.alignment import Alignment
from recsys.matching.config import MatchingParameters
from recsys.matching.context import context_features, price_gaps
from recsys.matching.features import as_table, pair_features
from recsys.matching.identifiers import Identifier, barcodes, skus
from recsys.matching.listings import Listings
from recsys.matching.ragged import best_competitor, group_max

_BLOCK_PAIRS = 50_000


@dataclass(frozen=True)
class Candidates:
    listings: Listings
    pairs: Pairs
    """Rows of `listings`, scored by the similarity of their titles."""
    features: pd.DataFrame
    """Of each pair by itself."""
    swapped: Mask
    """Whether the right listing is side `a` of the features: the one that says less."""
    price_ratios: Floats
    duplicates: Ints
    barcode: Identifier
    sku: Identifier
    config: MatchingParameters

    @classmethod
    def of(
        cls, left: Catalogue, right: Catalogue, required: Pairs, config: MatchingParameters
    ) -> Self:
        """Similar titles, shared barcodes and SKUs, and the `required` pairs of products."""

        def identifiers(listings: Listings) -> list[Identifier]:
            keys = barcodes(listings.variants), skus(listings.variants)
            return [Identifier.of(listings, column, config.max_repeats) for column in keys]

        products = Listings.of(left, right)
        barcode, sku = identifiers(products)
        views = list(products.tokenized.views())
        given = Pairs(required.rows, required.columns + len(left), required.scores)
        found = [_similar(views, len(left), config), barcode.shared, sku.shared, given]
        listings, pairs = products.with_parts(Pairs.concatenate(found).distinct())
        if listings is not products:
            (barcode, sku), views = identifiers(listings), list(listings.tokenized.views())
        rows, columns, _ = pairs.cells()
        cosines = np.array([paired_products(view, view, rows, columns) for view in views])
        del views
        pairs, duplicates = (
            Pairs(rows, columns, cosines.mean(axis=0)),
            listings.duplicates(config.max_repeats),
        )

        ends = duplicates[[rows, columns]]
        margins = np.array(
            [
                [c - best_competitor(ends[side], ends[1 - side], c) for side in (0, 1)]
                for c in cosines
            ]
        )
        sure = (margins[0].min(axis=0) > 0.05) & (cosines[0] > 0.5)
        ratios = _price_ratios(listings, pairs, sure, config.context.min_priced)
        gaps = price_gaps(ratios, sure, config.context)
        overall = {
            "terms": cosines[0],
            "run_together": cosines[1],
            "rival_terms_margin": margins[0],
            "rival_run_together_margin": margins[1],
            "priced": ~np.isnan(gaps),
            "price_gap": np.sqrt(np.nan_to_num(gaps).clip(max=2)),
        }
        tables, swapped = [], []
        for block in np.array_split(np.arange(len(rows)), len(rows) // _BLOCK_PAIRS + 1):
            features = pair_features(Alignment(listings.tokenized, pairs[block], config.likeness))
            features |= {name: values[..., block] for name, values in overall.items()}
            swapped.append(np.greater(*features["missing_share"]))
            tables.append(as_table(features, swapped[-1]))
        table = pd.concat(tables, ignore_index=True)
        return cls(
            listings,
            pairs,
            table,
            np.concatenate(swapped),
            ratios,
            duplicates,
            barcode,
            sku,
            config,
        )

    def __getitem__(self, kept: Mask) -> Candidates:
        return replace(
            self,
            pairs=self.pairs[kept],
            features=self.features[kept].reset_index(drop=True),
            swapped=self.swapped[kept],
            price_ratios=self.price_ratios[kept],
        )

    @cached_property
    def alignment(self) -> Alignment:
        return Alignment(self.listings.tokenized, self.pairs, self.config.likeness)

    @cached_property
    def products(self) -> Pairs:
        """`pairs`, as rows of the two catalogues."""
        rows = self.listings.table["product"].to_numpy()
        return Pairs(rows[self.pairs.rows], rows[self.pairs.columns], self.pairs.scores)

    def labels(self, judged: Pairs) -> Floats:
        """For each pair, its score in `judged`, which are pairs of products; NaN if it has none."""
        known = pd.Series(judged.scores, pair_keys(judged.rows, judged.columns))
        return np.asarray(
            known.reindex(pair_keys(self.products.rows, self.products.columns)), float
        )

    def in_context(self, log_odds: Floats) -> pd.DataFrame:
        """`features`, and those that follow from a first scoring."""
        context = context_features(
            self.alignment, log_odds, self.duplicates, self.price_ratios, self.config.context
        )
        return pd.concat([self.features, as_table(context, self.swapped)], axis=1)


def _similar(views: list[sparse.csr_array], left_count: int, config: MatchingParameters) -> Pairs:
    found = [
        sparse_neighbors(v[:left_count], v[left_count:], config.candidates, config.max_postings)
        for v in views
    ]
    rows, columns = np.array(sum(found[1:], found[0]).nonzero(), np.int64)
    columns += left_count
    cosines = np.mean([paired_products(view, view, rows, columns) for view in views], axis=0)
    best = group_max(np.concatenate([rows, columns]), np.tile(cosines, 2), views[0].shape[0])
    least = (np.maximum(best[rows], best[columns]) - config.max_shortfall).clip(
        config.min_similarity
    )
    return Pairs(rows, columns, cosines)[cosines >= least].top_both_ways(config.candidates)


def _price_ratios(listings: Listings, pairs: Pairs, sure: Mask, min_priced: int) -> Floats:
    """Prices in two currencies count once enough sure pairs show the rate between them."""
    ratios, currencies = listings.price_ratios(pairs), listings.table["currency"].array
    if np.count_nonzero(sure & ~np.isnan(ratios)) >= min_priced:
        return ratios
    ours, theirs = currencies.take(pairs.rows), currencies.take(pairs.columns)
    return np.where((ours == theirs) | (ours == "") | (theirs == ""), ratios, np.nan)
