"""A shop's products and the links between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from dataset.columns import (
    COLUMNS,
    LINK_COLUMNS,
    PRODUCT_PREFIX,
    SUMMARY_COLUMNS,
    TEXT,
    VARIANT_SCHEMA,
    Columns,
    Rows,
    as_columns,
    as_frame,
    as_series,
    complete,
    flatten,
    is_filled,
    lists_by_id,
    pop_sorted,
    positions,
    product_columns,
    ranks,
)
from dataset.normalize.brands import brand_key
from dataset.product import CATEGORY_SEPARATOR, FILLER, Product
from dataset.variants import (
    flattened,
    nested,
    orderable,
    summarised,
    with_replaced_variants,
    with_simple_products,
)

UNCATEGORISED = "(no category)"
WHOLE_SHOP = "(whole shop)"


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
        is_sorted = as_series(given["id"].cast(pa.large_string())).is_monotonic_increasing
        order = None if is_sorted else pc.sort_indices(given["id"])
        typed = complete({c: pa.chunked_array([pop_sorted(given, c, order)]) for c in [*given]})
        if len(listed := flattened(typed["variants"])):
            typed |= summarised(typed, listed)
        typed["available"] = orderable(typed)
        columns = {name: as_series(column) for name, column in typed.items()}
        targets, kinds = (flatten(columns.pop(column)) for column in LINK_COLUMNS)
        sources = targets.index.to_numpy(np.intp)
        links = {
            "source": columns["id"].array.take(sources),
            "target": targets.array,
            "rank": ranks(sources),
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

    def to_variant_frame(self) -> pd.DataFrame:
        """One row a variant, beside its product's `id` and other columns."""
        variants = self.variants.rename(columns={"id": "variant_id"})
        rows = self.rows_of(variants.pop("product_id"))
        products = self.to_frame().drop(columns="variants").take(rows).reset_index(drop=True)
        own = products[list(SUMMARY_COLUMNS)]
        shared = products.drop(columns=own.columns)
        first = shared[["id", "title"]]
        parts = [
            first,
            variants,
            shared.drop(columns=first.columns),
            own.add_prefix(PRODUCT_PREFIX),
        ]
        return pd.concat(parts, axis="columns")

    @cached_property
    def variants(self) -> pd.DataFrame:
        """`product_id` and the fields of `Variant`, sorted by `product_id` and `id`.

        Every product has a row at least: a simple product's has an empty `id`.
        """
        variants = with_simple_products(as_columns(self.products))
        owners = self.ids.array.take(variants["row"].to_numpy())
        frame = as_frame(variants.drop_columns("row"))
        frame.insert(0, "product_id", owners)
        return frame

    def with_variants(self, variants: pd.DataFrame) -> Self:
        """With other rows in the place of `variants`, and the products' columns to match.

        Rows of unknown products are ignored, and a product without rows stays as a simple one.
        """
        rows = self.rows_of(variants["product_id"])
        given = pa.table(as_columns(variants[VARIANT_SCHEMA.names])).cast(VARIANT_SCHEMA)
        given = given.append_column("row", pa.array(rows)).filter(rows >= 0)
        summary = with_replaced_variants(as_columns(self.products), given)
        return replace(self, products=self.products.assign(**as_frame(pa.table(summary))))

    def published(self) -> Self:
        """The range: without unpublished products and variants. Links to them become unknown."""
        variants = flattened(pa.array(self.products["variants"]))
        rows, is_shown = variants["row"].to_numpy(), variants["published"].to_numpy()
        keep = self.products["published"].to_numpy(bool, copy=True)
        if keep.all() and is_shown.all():
            return self
        keep[np.setdiff1d(rows, rows[is_shown])] = False
        shown = as_series(nested(variants.filter(is_shown), len(self)))
        products = self.products.assign(variants=shown)[keep].reset_index(drop=True)
        links = self.links[keep[self.link_rows[0]]].reset_index(drop=True)
        return replace(self, products=products, links=links)

    def __repr__(self) -> str:
        return f"<Catalogue {self.name!r}: {len(self):,} products, {len(self.links):,} links>"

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

    @property
    def directed_adjacency(self) -> sparse.csr_array:
        """One where the row's page shows the column's product."""
        source, target = (rows[self.makes_edge] for rows in self.link_rows)
        links = sparse.csr_array((np.ones(len(source)), (source, target)), (len(self), len(self)))
        return (links > 0).astype(np.float64)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """The undirected graph as a symmetric 0/1 matrix."""
        directed = self.directed_adjacency
        return ((directed + directed.T) > 0).astype(np.float64)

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
        links["rank"] = ranks(self.link_rows[0][inside])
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
