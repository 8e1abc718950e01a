"""Typing a sample of products: by the rivals' categories, then by text, then as new types."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recsys.assortment.types.categories import is_code
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.discovery import merged, named
from recsys.assortment.types.names import name_key, phrases
from recsys.assortment.types.novelty import Evidence, novelty
from recsys.assortment.types.ridge import type_scores
from recsys.core.arrays import Singles


@dataclass(frozen=True)
class Sample:
    """Few enough products to compare each with every other. An empty type is not yet known."""

    products: pd.DataFrame
    kernel: Singles
    config: TypeConfig

    def evidence(self, types: pd.Series) -> Evidence:
        return Evidence(self.kernel, types, self.products["head"], self.config)

    def shelf_types(self, types: pd.Series) -> pd.Series:
        """The type of each shelf, which is a rival's category. One of several types has none."""
        shelves = self.products["shelf"][(types == "") & (self.products["shelf"] != "")]
        found = pd.Series("", shelves.unique(), types.dtype)
        if len(shelves) and (types != "").any():
            evidence = self.evidence(types)
            signs = evidence.of_groups(shelves)
            is_new = novelty(signs, self.config.shelf_novelty) > self.config.min_shelf_novelty
            found = signs["type"].mask(is_new, "")
            scores = evidence.scores.loc[shelves.index]
            sure = scores.max(axis=1) > self.config.sure_score
            dissent = (sure & (scores.idxmax(axis=1) != shelves.map(found))).groupby(shelves).mean()
            found = found[dissent <= self.config.max_dissent]
        new = shelves[shelves.map(found) == ""]
        coded = new[new.map(is_code).astype(bool)]
        clusters = merged(self.kernel, coded, self.config.min_shelf_affinity)
        names = named(self.products, clusters, self.config).groupby(coded).first()
        return found.mask(found == "", names.reindex(found.index).fillna(found.index.to_series()))

    def with_known_types(self, types: pd.Series) -> pd.Series:
        if (types != "").all() or (types == "").all():
            return types
        signs = self.evidence(types).of_products()
        fits = novelty(signs, self.config.product_novelty) <= self.config.min_novelty
        return types.mask(types == "", signs["type"].where(fits, ""))

    def with_new_types(self, types: pd.Series, min_products: int) -> pd.Series:
        heads = self.products["head"][types == ""]
        shared = (heads != "") & (heads.map(heads.value_counts()) >= min_products)
        groups = heads.where(shared, heads.index.to_series().astype(str))
        clusters = merged(self.kernel, groups, self.config.min_affinity)
        sizes = self.products["weight"].groupby(clusters).sum()
        clusters = clusters[clusters.map(sizes) >= min_products]
        return types.mask(types == "", named(self.products, clusters, self.config)).fillna("")
