"""Typing a sample of products: by the rivals' categories, then by text, then as new types."""

import math
import re
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.columns import TEXT
from recsys.assortment.types.categories import is_code
from recsys.assortment.types.clustering import affinities, clustered
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.head_nouns import HeadNouns
from recsys.assortment.types.labelling import names
from recsys.assortment.types.novelty import Evidence, novelty
from recsys.assortment.types.vectors import kernel
from recsys.core.arrays import Ints, Singles
from recsys.core.corpus import Encoder
from recsys.core.neighbors import knn_graph


@dataclass(frozen=True)
class Sample:
    """Few enough products to compare each with every other.

    In each method `types` has a row for each of them, and is empty where none is known yet.
    """

    products: pd.DataFrame
    kernel: Singles
    config: TypeConfig

    @classmethod
    def of(
        cls,
        products: pd.DataFrame,
        terms: sparse.csr_array,
        rows: Ints,
        encoder: Encoder | None,
        config: TypeConfig,
    ) -> Self:
        """A product's `weight` is the number of products that it stands for."""
        chosen = products.iloc[rows].reset_index(drop=True)
        weights = products["head"].value_counts() / chosen["head"].value_counts()
        chosen["weight"] = chosen["head"].map(weights)
        return cls(chosen, kernel(terms[rows], chosen["title"], encoder, config), config)

    def shelf_types(self, types: pd.Series) -> pd.Series:
        """The type of each category of the products without one. A mixed category is left out."""
        shelves = self.products["shelf"][(types == "") & (self.products["shelf"] != "")]
        found = pd.Series("", shelves.unique(), TEXT)
        if len(shelves) and (types != "").any():
            evidence = self._evidence(types)
            signs = evidence.of_groups(shelves)
            is_new = novelty(signs, self.config.shelf_novelty) > self.config.min_shelf_novelty
            found = signs["type"].mask(is_new, "")
            scores = evidence.scores.loc[shelves.index]
            sure = scores.max(axis=1) > self.config.sure_score
            dissent = sure & (scores.idxmax(axis=1) != shelves.map(found))
            found = found[dissent.groupby(shelves).mean() <= self.config.max_dissent]
        new = found.index[found == ""]
        coded = shelves[shelves.isin([name for name in new if is_code(name)])]
        clusters = self._clusters(coded, self.config.min_shelf_affinity)
        renamed = clusters.groupby(coded).first().map(names(self.products, clusters, self.config))
        own_names = pd.Series([renamed.get(name) or name for name in new], new, TEXT)
        return found.mask(found == "", own_names)

    def with_known_types(self, types: pd.Series, head_nouns: HeadNouns) -> pd.Series:
        """Products get the type that fits best, unless they seem to be of a new one."""
        if (types != "").all() or (types == "").all():
            return types
        evidence = self._evidence(types)
        signs = evidence.of_products()
        heads = self.products["head"][signs.index]
        is_new = novelty(signs, self.config.product_novelty) > self.config.min_novelty
        # What most products with a head noun are, the rest are too.
        consensus = is_new.groupby(heads.mask(heads == "")).transform("mean").astype(float)
        is_new = is_new.mask(abs(consensus - 0.5) > self.config.consensus - 0.5, consensus > 0.5)
        homes = head_nouns.familiar(self.config.min_rate * self._likeness**2)
        is_new |= signs["score"] < self.config.min_score
        is_new &= ~heads.isin(homes.index)
        prior = homes.reindex(heads, columns=evidence.scores.columns).fillna(0).to_numpy()
        best = (evidence.blended_scores + self.config.head_prior * prior).idxmax(axis=1)
        return types.mask(types == "", best.mask(is_new, ""))

    def with_new_types(self, types: pd.Series) -> pd.Series:
        """The rest are grouped by head noun, and the groups clustered and named."""
        min_products = self.config.min_products
        heads = self.products["head"][types == ""]
        shared = (heads != "") & (heads.map(heads.value_counts()) >= min_products)
        groups = heads.where(shared, heads.index.to_series().astype(TEXT))
        clusters = self._clusters(groups, min(self.config.min_affinity, self._breadth(types)))
        if len(clusters):
            types = self._absorbing(types, clusters)
        sizes = self.products["weight"].groupby(clusters).sum()
        clusters = clusters[(clusters.map(sizes) >= min_products) & (types[clusters.index] == "")]
        found = clusters.map(names(self.products, clusters, self.config))
        named = types.mask(types == "", found).fillna("")
        return self._confirmed(named.replace(self._synonyms(types, found)), types == "")

    def _synonyms(self, types: pd.Series, found: pd.Series) -> dict[str, str]:
        """The new types that are the type of ours that fits them best, under another name."""
        ours = types.where(self.products["shop"] == 0, "")
        found = found[(found != "") & ~found.isin(ours)]
        if found.empty or (ours == "").all():
            return {}
        best = self._evidence(ours).scores.groupby(found).mean()
        fitting = best.idxmax(axis=1)[best.max(axis=1) >= self.config.min_score]
        return {
            str(name): str(home)
            for name, home in fitting.items()
            if self._is_described_as(found == name, str(home))
            or self._shares_head(found == name, ours == home)
        }

    def _is_described_as(self, members: pd.Series, name: str) -> bool:
        """As `Crews` are, if their descriptions call them socks."""
        group = self.products.loc[members.index[members]]
        noun = rf"(?i)\b{re.escape(name.removesuffix('s'))}s?\b"
        calls = group["description"].str.contains(noun) & ~group["title"].str.contains(noun)
        return calls.mean() >= self.config.consensus

    def _shares_head(self, members: pd.Series, home: pd.Series) -> bool:
        """One wallet among our `Bags` is enough, if the shops write differently."""
        heads, is_ours = self.products["head"], self.products["shop"] == 0
        head = heads[members.index[members]].mode()[0]
        uses = (heads == head) & (head != "")
        least = self.config.min_rate * self._likeness**2 * uses[~is_ours].mean()
        return (uses & home)[is_ours].mean() > least

    def _absorbing(self, types: pd.Series, clusters: pd.Series) -> pd.Series:
        """A cluster joins a known type if it is much like the rivals' products of that type.

        Those are written in its own shop's words, which ours may not be.
        """
        theirs = types[(types != "") & (self.products["shop"] > 0)]
        if theirs.empty:
            return types
        affinity = affinities(self.kernel, pd.concat([theirs, clusters]), self.config)
        across = affinity.loc[clusters.unique(), theirs.unique()]
        least = self.config.min_joining * (1 + self._likeness)
        best = across.idxmax(axis=1).where(across.max(axis=1) >= least, "")
        return types.mask(types == "", clusters.map(best))

    def _confirmed(self, types: pd.Series, discovered: pd.Series) -> pd.Series:
        """Without the new types that only rivals have, but that are ours in other words."""
        ours = types.where(self.products["shop"] == 0, "")
        doubtful = types[discovered & ~types.isin(["", *ours.unique()])]
        if doubtful.empty or (ours == "").all():
            return types
        signs = self._evidence(ours).of_groups(doubtful)
        known = novelty(signs, self.config.shelf_novelty) <= self.config.min_type_novelty
        # Where we have no categories either, a noun that our titles often use is not new.
        titles = self.products["title"][discovered & (self.products["shop"] == 0)]
        known |= (
            self.products["noun"]
            .groupby(doubtful)
            .agg(partial(self._is_mentioned, titles))
            .astype(bool)
        )
        return types.replace(signs["type"][known].to_dict())

    def _is_mentioned(self, titles: pd.Series, nouns: pd.Series) -> bool:
        noun = nouns.mode()[0].removesuffix("s")
        mentions = titles.str.contains(rf"\b{re.escape(noun)}s?\b").sum() if noun else 0
        return mentions >= max(2, self.config.name_share * len(nouns))

    @cached_property
    def _likeness(self) -> float:
        """How far the rivals write as we do, from 0 to 1: how often their neighbours are ours.

        The less they do, the less the kernel can tell, and the more head nouns have to.
        """
        ours = (self.products["shop"] == 0).to_numpy()
        if ours.all():
            return 1
        nearest = knn_graph(self.kernel[~ours], self.config.neighbors + 1, power=0)
        others = (self.config.neighbors + 1) / self.config.neighbors  # one neighbour is itself
        return min(1, (nearest @ ours).mean() * others / ours.mean())

    def _breadth(self, types: pd.Series) -> float:
        """The affinity that makes new types as broad as ours: that of two head nouns in one."""
        ours = self.products.assign(type=types).query("shop == 0 and type != '' and head != ''")
        groups = (ours["type"] + ": " + ours["head"]).astype(TEXT)
        groups = groups[groups.map(groups.value_counts()) >= self.config.min_products]
        affinity = affinities(self.kernel, groups, self.config)
        owners = ours["type"].groupby(groups).first()[affinity.index].to_numpy()
        pairs = affinity.to_numpy()[np.triu(owners[:, None] == owners, 1)]
        if len(pairs) < self.config.min_judged:
            return math.inf
        return float(np.median(pairs)) * self.config.breadth / max(self._likeness, 1e-3)

    def _clusters(self, groups: pd.Series, min_affinity: float) -> pd.Series:
        clusters = clustered(affinities(self.kernel, groups, self.config), min_affinity)
        return groups.map(clusters).astype(TEXT)

    def _evidence(self, types: pd.Series) -> Evidence:
        return Evidence(self.kernel, types, self.products["head"], self.config)
