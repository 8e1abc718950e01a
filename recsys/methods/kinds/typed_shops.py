"""Two shops with their products' types, and their links sorted by kind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.product import shows_add_ons
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.pairs import Pairs, pair_keys
from recsys.matching import Matches
from recsys.methods.kinds.matrices import as_matrix, as_pairs, values_at
from recsys.methods.kinds.titles import Titles


@dataclass(frozen=True, eq=False)
class TypedShops:
    """Products are numbered through both shops, left first. A `Pairs` counts each from zero."""

    matches: Matches
    type_names: pd.Series
    """Of each product; empty where the type is unknown."""
    is_stated: Mask
    """Whether the type is the shop's own word, and not inferred from text."""
    genders: pd.Series
    """Empty where a product is for anyone."""
    titles: Titles

    @property
    def left(self) -> Catalogue:
        return self.matches.left

    @property
    def right(self) -> Catalogue:
        return self.matches.right

    @cached_property
    def types(self) -> Ints:
        return pd.factorize(self.type_names)[0]

    @cached_property
    def distinct_types(self) -> NDArray[np.object_]:
        """The name of each number in `types`."""
        return np.array(self.type_names.unique(), object)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.left), len(self.right)

    @cached_property
    def products(self) -> pd.DataFrame:
        return pd.concat([self.left.products, self.right.products], ignore_index=True)

    @cached_property
    def same(self) -> Pairs:
        """The pairs that are one product: matched, or with the same id and title."""
        columns = self.right.rows_of(self.left.ids)
        rows = np.flatnonzero(columns >= 0)
        copies = Pairs(rows, columns[rows], np.ones(len(rows)))
        titles = self.products["title"].to_numpy()
        copies = copies[np.equal(*(titles[end] for end in self.ends(copies)))]
        return Pairs.concatenate([self.matches.same, copies]).distinct()

    def ends(self, pairs: Pairs) -> tuple[Ints, Ints]:
        return pairs.rows, pairs.columns + len(self.left)

    def is_same(self, pairs: Pairs) -> Mask:
        known = pair_keys(self.same.rows, self.same.columns)
        return pd.Index(pair_keys(pairs.rows, pairs.columns)).isin(known)

    def are_alike(self, first: Ints, second: Ints) -> Mask:
        """Whether two products have one known type or, unless the shops say otherwise, name."""
        alike = (self.types[first] == self.types[second]) & self._is_typed[first]
        is_open = ~alike & ~self.stated_types_differ(first, second)
        alike[is_open] = self.titles.are_alike(first[is_open], second[is_open])
        return np.asarray(alike)

    @cached_property
    def links(self) -> Pairs:
        """Both shops' links that make edges, scored by their place in a list of their kind."""
        parts = []
        for shop, start in ((self.left, 0), (self.right, len(self.left))):
            source, target = (rows[shop.makes_edge] + start for rows in shop.link_rows)
            place = shop.links[shop.makes_edge].groupby(["source", "kind"]).cumcount()
            parts.append(Pairs(source, target, np.asarray(place, np.float64)))
        return Pairs.concatenate(parts)

    def of_kind(self, shows: Callable[[str], bool]) -> Mask:
        """Which of `links` are of such a kind."""
        kinds = pd.concat([shop.links["kind"][shop.makes_edge] for shop in (self.left, self.right)])
        return kinds.isin(list(filter(shows, kinds.unique()))).to_numpy()

    @cached_property
    def is_add_on(self) -> Mask:
        """Which of `links` show an add-on. A bag in two colours is none, if bought together."""
        return self.of_kind(shows_add_ons) & ~self.are_alike(self.links.rows, self.links.columns)

    def with_links(self, kept: Mask) -> tuple[Catalogue, Catalogue]:
        """The two shops with only these of `links`."""
        parts = np.split(kept, [self.left.makes_edge.sum()])
        left, right = (
            replace(shop, links=shop.links[shop.makes_edge][part].reset_index(drop=True))
            for shop, part in zip((self.left, self.right), parts, strict=True)
        )
        return left, right

    def graph(self, kept: Mask) -> sparse.csr_array:
        """Products by products, with a 1 for each of these of `links`."""
        links = self.links[kept]
        ones = replace(links, scores=np.ones(len(links.rows), np.float32))
        return as_matrix(ones, (len(self.types),) * 2).sign()

    def type_links(self, kept: Mask) -> sparse.csr_array:
        """Types by types: the pairs of products that these of `links` join, in that order."""
        sources, targets, _ = self.links[kept].cells()
        cells = self.types[sources], self.types[targets]
        return sparse.csr_array((np.ones(len(sources)), cells), (self.types.max() + 1,) * 2)

    def by_types(self, matrix: sparse.csr_array, pairs: Pairs) -> Floats:
        """For each pair, the cell of its two types."""
        ours, theirs = self.ends(pairs)
        return values_at(matrix, self.types[ours], self.types[theirs])

    def stated_types_differ(self, first: Ints, second: Ints) -> Mask:
        are_stated = self.is_stated[first] & self.is_stated[second]
        return np.asarray(are_stated & (self.types[first] != self.types[second]))

    def genders_differ(self, pairs: Pairs) -> Mask:
        genders = pd.factorize(self.genders.mask(self.genders == ""))[0]
        ours, theirs = (genders[end] for end in self.ends(pairs))
        return np.asarray((ours != theirs) & (np.minimum(ours, theirs) >= 0))

    def shown(self, kept: Mask) -> Pairs:
        """These of `links` as pairs across the shops, discounted by rank, if both sell an end."""
        size, links = len(self.left), self.links[kept]
        order = as_matrix(
            replace(links, scores=1 / np.log2(2 + links.scores)).distinct(), (len(self.types),) * 2
        )
        same = as_matrix(self.same, self.shape).sign()
        return as_pairs((order[:size, :size] @ same).maximum(same @ order[size:, size:]))

    @cached_property
    def _is_typed(self) -> Mask:
        return (self.type_names != "").to_numpy()
