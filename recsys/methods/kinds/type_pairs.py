"""Which types of product go together, and the add-ons that follow from that alone."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.neighbors import sparse_neighbors
from recsys.core.pairs import Pairs
from recsys.core.similarity import normalize_sparse, paired_products
from recsys.core.topk import top_indices
from recsys.methods.kinds.config import KindParameters
from recsys.methods.kinds.matrices import as_matrix, as_pairs, top_products, values_at
from recsys.methods.kinds.typed_shops import TypedShops

_MAX_POSTINGS = 2000
_CENTROID_WORDS = 50


@dataclass(frozen=True, eq=False)
class TypePairs:
    shops: TypedShops
    config: KindParameters

    @cached_property
    def teaching(self) -> Mask:
        """The shops' add-on links, less the single baskets between types that seldom meet."""
        shops = self.shops
        counts, by_chance = self._counts(shops.is_add_on)
        lifts = as_matrix(replace(counts, scores=counts.scores / (by_chance + 1)), self._shape)
        sources, targets = shops.types[shops.links.rows], shops.types[shops.links.columns]
        least = self.config.once_lift * lifts.max(axis=1).toarray()[sources]
        return shops.is_add_on & (~shops.is_once | (values_at(lifts, sources, targets) >= least))

    @cached_property
    def directed(self) -> sparse.csr_array:
        """Types by types: those links from one to the other."""
        return self.shops.type_links(self.teaching)

    @cached_property
    def together(self) -> sparse.csr_array:
        """Those links either way, but no purchases that are far fewer than chance would give.

        One family's skis and snowboard in one basket do not make either an add-on.
        """
        counts, by_chance = self._counts(self.teaching)
        kept = counts.scores >= self.config.min_lift * by_chance
        kept |= self.shops.are_set_together(counts.rows, counts.columns)
        is_typed = self.shops.distinct_types != ""
        kept &= is_typed[counts.rows] & is_typed[counts.columns]
        return as_matrix(counts[kept], self._shape)

    def is_backward(self, pairs: Pairs) -> Mask:
        """Which pairs lead from an add-on to its main product, as from a binding to a board.

        The shops' choices tell. Baskets have no direction, so otherwise the types' prices do.
        """
        shops = self.shops
        is_opposed = shops.by_types(shops.set_add_ons.T, pairs) > 0
        is_opposed &= shops.by_types(self.directed, pairs) == 0
        links = shops.links.rows[self.teaching], shops.links.columns[self.teaching]
        is_main = self.config.lead_to_main(shops.ends(pairs), links, shops.types, shops.prices)
        return (is_opposed | is_main) & (shops.by_types(shops.set_add_ons, pairs) == 0)

    def add_ons(
        self, words: sparse.csr_array, degrees: Ints, offered: Mask, count: int
    ) -> sparse.csr_array:
        """A product's expected links to a type, shared out by popularity and by shared words.

        Only products with add-on links count for the expectation, as a shop may have set few.
        """
        shops, size = self.shops, len(self.shops.left)
        our_types, their_types = np.split(shops.types, [size])
        linked = np.bincount(shops.types, degrees > 0).clip(min=1)
        leads = self.directed > 0
        expected = as_pairs(sparse.csr_array(self.together.multiply(leads) / linked[:, None]))
        expected = expected[np.isin(expected.columns, their_types[offered])]
        partners, parts = expected.top_per_row(self.config.partner_types), []
        popularity = self._popularity(words, degrees)[size:]
        for partner in np.unique(partners.columns):
            wanted = partners[partners.columns == partner]
            links = np.bincount(wanted.rows, wanted.scores, len(linked))[our_types]
            rows = np.flatnonzero(links)
            columns = np.flatnonzero((their_types == partner) & offered)
            shares = self._shares(words[rows], words[size + columns], popularity[columns], count)
            scores = -np.expm1(-links[rows[shares.rows]] * shares.scores)
            parts.append(Pairs(rows[shares.rows], columns[shares.columns], scores))
        shape = size, len(their_types)
        return as_matrix(Pairs.concatenate(parts), shape) if parts else sparse.csr_array(shape)

    @property
    def _shape(self) -> tuple[int, int]:
        return (len(self.shops.distinct_types),) * 2

    def _counts(self, kept: Mask) -> tuple[Pairs, Floats]:
        """Of the linked pairs of products between two types, and how many chance would give."""
        counts = as_pairs(self.shops.type_links(kept, either_way=True))
        totals = np.bincount(counts.rows, counts.scores)
        return counts, totals[counts.rows] * totals[counts.columns] / totals.sum()

    def _popularity(self, words: sparse.csr_array, degrees: Ints) -> Floats:
        """Higher for what resembles the linked products of its type: an HDMI cable among cables."""
        types, products = self.shops.types, np.arange(len(degrees))
        examples = sparse.csr_array((degrees.astype(np.float32), (types, products)))
        centroids = top_products(normalize_sparse(examples), words, _CENTROID_WORDS)
        resemblance = paired_products(words, centroids, products, types)
        return np.exp(np.log1p(degrees) + self.config.example_weight * resemblance)

    def _shares(
        self, ours: sparse.csr_array, theirs: sparse.csr_array, popularity: Floats, count: int
    ) -> Pairs:
        """For each of ours, a softmax over theirs, at the most popular and the most similar."""
        is_popular = np.isin(np.arange(len(popularity)), top_indices(popularity, count))
        everyone = sparse.csr_array(np.ones((ours.shape[0], 1)))
        similar = sparse_neighbors(ours, theirs, count, _MAX_POSTINGS)
        pairs = as_pairs(everyone @ sparse.csr_array(is_popular[None]) + similar)
        similarity = paired_products(ours, theirs, pairs.rows, pairs.columns)
        extra = popularity[pairs.columns] * np.expm1(self.config.word_weight * similarity)
        totals = popularity.sum() + np.bincount(pairs.rows, extra)
        return replace(pairs, scores=(popularity[pairs.columns] + extra) / totals[pairs.rows])
