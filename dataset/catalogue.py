"""A shop's products and the links between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from dataset.columns import (
    COLUMNS,
    LINK_COLUMNS,
    TEXT,
    Columns,
    as_series,
    complete,
    flatten,
    is_filled,
    lists_by_id,
    pop_sorted,
    positions,
    product_columns,
)
from dataset.normalize.brands import brand_key
from dataset.product import CATEGORY_SEPARATOR, FILLER, Product

UNCATEGORISED = "(no category)"
WHOLE_SHOP = "(whole shop)"

Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Catalogue:
    """One shop, or a part of one.

    `products` has the catalogue columns except the two that list links, and is sorted by id,
    so that no result depends on the order in which products were crawled or typed.
    `links` has `source`, `target`, `rank` (from 1) and `kind`. A target may be unknown.
    Links of the `ignored_kinds` are kept, but make no edges.
    """

    name: str
    products: pd.DataFrame
    links: pd.DataFrame
    ignored_kinds: tuple[str, ...] = (FILLER,)

    @classmethod
    def from_columns(cls, name: str, given: Columns) -> Self:
        """From typed catalogue columns that have each id once.

        `given` is emptied, so that a large shop's text is never held three times.
        """
        given |= complete(given)
        is_sorted = as_series(given["id"]).is_monotonic_increasing
        order = None if is_sorted else pc.sort_indices(given["id"])
        columns = {column: as_series(pop_sorted(given, column, order)) for column in COLUMNS}
        targets, kinds = (flatten(columns.pop(column)) for column in LINK_COLUMNS)
        sources = targets.index.to_numpy(np.intp)
        links = {
            "source": columns["id"].array.take(sources),
            "target": targets.array,
            "rank": _ranks(sources),
            "kind": kinds.array,
        }
        return cls(name, pd.DataFrame(columns, copy=False), pd.DataFrame(links, copy=False))

    @classmethod
    def from_products(cls, name: str, products: Sequence[Product]) -> Self:
        return cls.from_columns(name, product_columns(products))

    def to_frame(self) -> pd.DataFrame:
        """One row a product, with the catalogue columns."""
        links = self.links
        related, kinds = map(
            as_series, lists_by_id(self.ids, links["source"], links["target"], links["kind"])
        )
        return self.products.assign(related=related, related_kinds=kinds)[list(COLUMNS)]

    def __len__(self) -> int:
        return len(self.products)

    @property
    def ids(self) -> pd.Series:
        return self.products["id"]

    @property
    def text(self) -> pd.Series:
        """What the paper calls a product's description: its title and the text below it."""
        return self.products["title"] + " " + self.products["description"]

    @cached_property
    def brand_keys(self) -> pd.Series:
        """Each product's brand in one spelling; empty for a product without a brand."""
        brands = self.products["brand"]
        return brands.map({name: brand_key(name) for name in brands.unique()}).astype(brands.dtype)

    def rows_of(self, ids: pd.Series) -> NDArray[np.intp]:
        """Where each id stands in `products`; -1 for an unknown one."""
        return positions(ids, self.ids)

    @cached_property
    def link_rows(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The source's and the target's row for each of `links`."""
        return self.rows_of(self.links["source"]), self.rows_of(self.links["target"])

    @cached_property
    def makes_edge(self) -> NDArray[np.bool_]:
        """Which of `links` lead to another known product, and are not of an ignored kind."""
        source, target = self.link_rows
        ignored = self.links["kind"].isin(self.ignored_kinds).to_numpy()
        return (target >= 0) & (source != target) & ~ignored

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """The undirected graph as a symmetric 0/1 matrix."""
        source, target = self.link_rows
        keep = self.makes_edge
        directed = sparse.csr_array(
            (np.ones(keep.sum()), (source[keep], target[keep])), shape=(len(self), len(self))
        )
        return sparse.csr_array((directed + directed.T) > 0, dtype=np.float64)

    @property
    def degrees(self) -> NDArray[np.int64]:
        return np.diff(self.adjacency.indptr).astype(np.int64)

    def subset(self, keep: NDArray[np.bool_]) -> Self:
        """The chosen products and the links among them. Nothing of the others remains."""
        return self.take(np.flatnonzero(keep))

    def take(self, rows: Rows) -> Self:
        """`subset` by ascending rows, in time that depends on their number alone."""
        inside = self.links_among(rows)
        links = self.links.take(inside).reset_index(drop=True)
        # A gap in the ranks would reveal that a link was taken out.
        links["rank"] = _ranks(self.link_rows[0][inside])
        return replace(self, products=self.products.take(rows).reset_index(drop=True), links=links)

    def links_among(self, rows: Rows) -> Rows:
        """Which of `links` make an edge between two of the products in `rows`."""
        starting_here = self._links_by_source[rows].indices
        return starting_here[np.isin(self.link_rows[1][starting_here], rows)].astype(np.intp)

    def rows_by_category(self, depth: int | None = None) -> Iterator[tuple[str, Rows]]:
        """Each path, cut to `depth` levels, with its products' rows; `UNCATEGORISED` is one."""
        if depth == 0:
            yield WHOLE_SHOP, np.arange(len(self))
            return
        categories = self.products["categories"]
        unlisted = pd.Series(UNCATEGORISED, categories.index[~is_filled(categories)], TEXT)
        listed = pd.concat([flatten(categories), unlisted])
        numbers, paths = pd.factorize(listed)
        cut = [CATEGORY_SEPARATOR.join(path.split(CATEGORY_SEPARATOR)[:depth]) for path in paths]
        cut_numbers, names = pd.factorize(pd.Index(cut), sort=True)
        for number, rows in listed.index.to_series().groupby(cut_numbers[numbers]):
            yield names[cast(int, number)], np.unique(rows)

    @cached_property
    def _links_by_source(self) -> sparse.csr_array:
        """Products by links, with a 1 where a link that makes an edge starts."""
        links = np.flatnonzero(self.makes_edge)
        ones = np.ones(len(links), dtype=np.int8)
        shape = len(self), len(self.links)
        return sparse.csr_array((ones, (self.link_rows[0][links], links)), shape=shape)


def _ranks(groups: Rows) -> NDArray[np.int64]:
    """1, 2, 3 and so on within each run of a sorted array."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups) + 1
