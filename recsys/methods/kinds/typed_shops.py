"""Two shops with their products' types, and their links sorted by kind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.product import BOUGHT_ONCE, shows_add_ons, shows_purchases
from recsys.core.arrays import Floats, Ints, Mask
from recsys.core.pairs import Pairs, pair_keys
from recsys.matching import Matches
from recsys.methods.kinds.matrices import as_matrix, as_pairs, values_at

_AUDIENCES = {"Women": 0b0001, "Men": 0b0010, "Girls": 0b0100, "Boys": 0b1000, "Kids": 0b1100}
_ANYONE = 0b1111


@dataclass(frozen=True, eq=False)
class TypedShops:
    """Products are numbered through both shops, left first. A `Pairs` counts each from zero."""

    matches: Matches
    type_names: pd.Series
    """Of each product; empty where the type is unknown."""
    is_stated: Mask
    """Whether the type is the shop's own word, and not inferred from text."""
    genders: pd.Series
    """As `classify` names them."""
    have_like_titles: Callable[[Ints, Ints], Mask]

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
    def prices(self) -> pd.Series:
        """Those in the commonest currency, or in none that is stated."""
        prices, currencies = self.products["price"], self.products["currency"]
        return prices.where(currencies.isin(["", *currencies.mode()[:1]]))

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
        is_open &= ~self.are_set_together(self.types[first], self.types[second])
        alike[is_open] = self.have_like_titles(first[is_open], second[is_open])
        return np.asarray(alike)

    @cached_property
    def links(self) -> Pairs:
        """Both shops' links that make edges, each list in its order."""
        parts = []
        for shop, start in ((self.left, 0), (self.right, len(self.left))):
            source, target = (rows[shop.makes_edge] + start for rows in shop.link_rows)
            parts.append(Pairs(source, target, np.ones(len(source), np.float32)))
        return Pairs.concatenate(parts)

    def of_kind(self, shows: Callable[[str], bool]) -> Mask:
        """Which of `links` are of such a kind."""
        return self._kinds.isin(list(filter(shows, self._kinds.unique()))).to_numpy()

    @cached_property
    def is_set(self) -> Mask:
        """Which of `links` a shop has chosen, and not counted from baskets."""
        return ~self.of_kind(shows_purchases)

    @cached_property
    def is_once(self) -> Mask:
        """Which of `links` rest on one customer."""
        return self.of_kind(BOUGHT_ONCE.__eq__)

    @cached_property
    def is_add_on(self) -> Mask:
        """Which of `links` show an add-on. A bag in two colours is none, if bought together."""
        return self.of_kind(shows_add_ons) & ~self.are_alike(self.links.rows, self.links.columns)

    @cached_property
    def set_add_ons(self) -> sparse.csr_array:
        """Types by types: the add-ons that the shops have chosen."""
        return self.type_links(self.of_kind(shows_add_ons) & self.is_set)

    def are_set_together(self, first_types: Ints, second_types: Ints) -> Mask:
        return values_at(self.set_add_ons + self.set_add_ons.T, first_types, second_types) > 0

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
        return as_matrix(self.links[kept], (len(self.types),) * 2).sign()

    def type_links(self, kept: Mask, *, either_way: bool = False) -> sparse.csr_array:
        """Types by types: the pairs of products that these of `links` join."""
        graph = self.graph(kept)
        sources, targets = (graph + graph.T if either_way else graph).nonzero()
        cells = self.types[sources], self.types[targets]
        return sparse.csr_array((np.ones(len(sources)), cells), (self.types.max() + 1,) * 2)

    def by_types(self, matrix: sparse.csr_array | sparse.csc_array, pairs: Pairs) -> Floats:
        """For each pair, the cell of its two types."""
        ours, theirs = self.ends(pairs)
        return values_at(matrix, self.types[ours], self.types[theirs])

    def stated_types_differ(self, first: Ints, second: Ints) -> Mask:
        are_stated = self.is_stated[first] & self.is_stated[second]
        return np.asarray(are_stated & (self.types[first] != self.types[second]))

    def genders_differ(self, pairs: Pairs) -> Mask:
        audiences = self.genders.map(_AUDIENCES).fillna(_ANYONE).to_numpy(int)
        ours, theirs = (audiences[end] for end in self.ends(pairs))
        return np.asarray(ours & theirs == 0)

    def shown(self, kept: Mask) -> Pairs:
        """These of `links` as pairs across the shops, discounted by rank, if both sell an end."""
        size, links = len(self.left), self.links[kept]
        places = pd.Series(links.rows).groupby([links.rows, self.is_set[kept]]).cumcount()
        ranked = replace(links, scores=1 / np.log2(2 + places.to_numpy())).distinct()
        order = as_matrix(ranked, (len(self.types),) * 2)
        same = as_matrix(self.same, self.shape).sign()
        return as_pairs((order[:size, :size] @ same).maximum(same @ order[size:, size:]))

    @cached_property
    def _kinds(self) -> pd.Series:
        return pd.concat([shop.links["kind"][shop.makes_edge] for shop in (self.left, self.right)])

    @cached_property
    def _is_typed(self) -> Mask:
        return (self.type_names != "").to_numpy()
