"""A shop's products and the links between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from dataset.brands import brand_key
from dataset.columns import (
    COLUMNS,
    LINK_COLUMNS,
    flatten,
    from_arrow,
    lists_by_id,
    positions,
    products_table,
)
from dataset.product import FILLER, Product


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
    def from_frame(cls, name: str, frame: pd.DataFrame) -> Self:
        """From a frame that has every catalogue column, typed, and each id once."""
        if not frame["id"].is_monotonic_increasing:
            frame = frame.sort_values("id")
        frame = frame.reset_index(drop=True)
        targets = flatten(frame["related"])
        links = pd.DataFrame(
            {
                "source": frame["id"].array.take(targets.index.to_numpy(np.int64)),
                "target": targets.array,
                "rank": targets.groupby(level=0).cumcount().to_numpy() + 1,
                "kind": flatten(frame["related_kinds"]).array,
            }
        )
        return cls(name, frame.drop(columns=list(LINK_COLUMNS)), links)

    @classmethod
    def from_products(cls, name: str, products: Sequence[Product]) -> Self:
        return cls.from_frame(name, from_arrow(products_table(products)))

    def to_frame(self) -> pd.DataFrame:
        """One row a product, with the catalogue columns."""
        links = self.links
        related, kinds = lists_by_id(self.ids, links["source"], links["target"], links["kind"])
        return self.products.assign(related=related, related_kinds=kinds)[list(COLUMNS)]

    def __len__(self) -> int:
        return len(self.products)

    @property
    def ids(self) -> pd.Series:
        return self.products["id"]

    @property
    def text(self) -> pd.Series:
        """What the report calls a product's description: its title and the text below it."""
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
        source, target = self.link_rows
        inside = self.makes_edge & keep[source] & keep[target]
        links = self.links[inside].reset_index(drop=True)
        # A gap in the ranks would betray that a link was taken out.
        links["rank"] = links.groupby(source[inside]).cumcount() + 1
        return replace(self, products=self.products[keep].reset_index(drop=True), links=links)

    def by_category(self) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        """Each category path, in order, with a mask of the products that it lists."""
        paths = flatten(self.products["categories"])
        for path, listed in paths.groupby(paths.to_numpy()):
            members = np.zeros(len(self), dtype=bool)
            members[listed.index] = True
            yield str(path), members
