"""Shopify's product import, with the metafields of its Search & Discovery app."""

import logging
import re
from functools import cached_property

import pandas as pd

from dataset.errors import InputError
from dataset.io.catalogues.exports import shopify
from dataset.io.importers.base import ADD_ON, LOOK_ALIKE, Importer, Lists

logger = logging.getLogger(__name__)

_AS_EXPORTED = re.compile(
    r"Handle|URL handle|Title|Status|Option1 (?:[Nn]ame|[Vv]alue)"
    rf"|(?:.* \()?product\.metafields\.(?:{'|'.join(shopify.METAFIELDS.values())})\)?"
)


class ShopifyImporter(Importer):
    layout = shopify.LAYOUT
    link_columns = {ADD_ON: "complementary", LOOK_ALIKE: "related"}  # noqa: RUF012
    instruction = 'Products > Import, with "Overwrite products with matching handles" ticked'
    max_links = 10
    max_bytes = 15_000_000

    @cached_property
    def references(self) -> dict[str, str]:
        handles = self.text("id")
        unlisted = handles[self.text("status").str.lower() == "unlisted"]
        return {handle: handle for handle in handles[~handles.isin(unlisted)]}

    def check(self) -> None:
        self._require("Option1 Name", "Option1 Value")
        for column in (
            "id",
            "title",
            "status",
            "Option1 Name",
            "Option1 Value",
            *shopify.METAFIELDS,
        ):
            if column in self.headers and not _AS_EXPORTED.fullmatch(self.headers[column]):
                raise InputError(
                    f"{self.name}: the header {self.headers[column]!r} has been respelled, "
                    "and Shopify would not know it; use the export as it was downloaded"
                )
        if self.headers.keys().isdisjoint(self.link_columns.values()):
            logger.warning(
                "%s has no columns for links. Before you load any, install Shopify's "
                "Search & Discovery app, which defines them. If you have it, export again: "
                "loading replaces links that this file does not show",
                self.name,
            )

    def _listed(self, column: str) -> dict[str, list[str]]:
        cells = zip(self.text("id"), self.text(column), strict=True)
        return {handle: shopify.handles_in(cell) for handle, cell in cells if cell}

    def _rows(self, products: set[str], lists: Lists) -> pd.DataFrame:
        """A row for each variant, since Shopify deletes those whose options are not repeated."""
        handles = self.text("id")
        is_first = ~handles.duplicated()
        rows = self.cells[handles.isin(products) & (is_first | (self.text("Option1 Value") != ""))]
        rows = rows[self._copied_headers(rows)]
        for kind, listed in lists.items():
            column = self.link_columns[kind]
            usual = f"{column.title()} products (product.metafields.{shopify.METAFIELDS[column]})"
            cells = {handle: "; ".join(references) for handle, references in listed.items()}
            rows[self.headers.get(column, usual)] = handles[is_first].map(cells)
        return rows.fillna("")

    def _copied_headers(self, rows: pd.DataFrame) -> list[str]:
        """What Shopify requires, and the status, which is "active" where it is not stated."""
        options = [name for name in rows.columns if name.lower().startswith("option")]
        columns = ["id", "title", "status"]
        # An option may take its values from a metafield of the product's category.
        linked = rows[[name for name in options if name.lower().endswith("linked to")]]
        metafields = tuple(f"({name})" for name in set(linked.to_numpy().flat) if name)
        columns += ["categories"] if metafields else []
        copied = {*options, *map(self.headers.get, columns)}
        return [name for name in rows.columns if name in copied or name.endswith(metafields)]
