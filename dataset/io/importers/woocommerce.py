"""WooCommerce's product importer, `WC_Product_CSV_Importer`."""

from functools import cached_property

import pandas as pd

from dataset.errors import InputError
from dataset.io.catalogues.exports import woocommerce
from dataset.io.importers.base import ADD_ON, LOOK_ALIKE, Importer, Lists

_PLAIN_SKU = r"(?:[^\W0]|0[\w./#+-])[\w./#+-]*(?: [\w./#+-]+)*"
"""One that no version of the importer cleans, unescapes or takes for empty, as PHP does "0"."""


class WooCommerceImporter(Importer):
    layout = woocommerce.LAYOUT
    link_columns = {ADD_ON: "cross_sells", LOOK_ALIKE: "upsells"}  # noqa: RUF012
    instruction = 'Products > Import, with "Update existing products" ticked'

    @cached_property
    def references(self) -> dict[str, str]:
        # A product's page lists no link to one that is shown in search results only.
        shown = self._products[~self.text("visibility").str.lower().isin(["hidden", "search"])]
        return dict(zip(shown["id"], shown["reference"], strict=True))

    def check(self) -> None:
        self._require(*self.link_columns.values())
        has_ids = self.text("id")[self.text("title") != ""].str.fullmatch("[0-9]+").all()
        if not has_ids or self.headers["id"] == self.headers.get("sku"):
            raise InputError(f"{self.name} lacks the products' IDs; export all columns")

    @cached_property
    def _products(self) -> pd.DataFrame:
        """A product is named by its SKU, as in an export, unless that could be misread."""
        ids, skus = self.text("id"), self.text("sku")
        is_plain = skus.str.fullmatch(_PLAIN_SKU) & ~skus.str.casefold().duplicated(keep=False)
        return pd.DataFrame(
            {"id": ids, "sku": skus, "reference": skus.where(is_plain, "id:" + ids)}
        )

    def _listed(self, column: str) -> dict[str, list[str]]:
        ids, skus, references = (self._products[name] for name in ("id", "sku", "reference"))
        # The export guards a SKU such as -1 with a quote, but only at the start of a cell.
        names = [*skus.str.removeprefix("'"), *skus, *"id:" + ids]
        known = dict(zip(names, [*references] * 3, strict=True))
        return {
            product: [
                known.get(item) or item.replace(",", r"\,") for item in woocommerce.items_in(cell)
            ]
            for product, cell in zip(ids, self.text(column), strict=True)
        }

    def _rows(self, products: set[str], lists: Lists) -> pd.DataFrame:
        """By SKU where that is safe, since such a row is skipped if it cannot be an update.

        A row with an ID then makes a new product. But a SKU cell is also saved, even if empty.
        """
        chosen = self._products[self._products["id"].isin(products)].drop_duplicates("id")
        ids, has_sku = chosen["id"], chosen["sku"] != ""
        columns = {"ID": ids}
        if has_sku.any() and (chosen["sku"] == chosen["reference"])[has_sku].all():
            columns = {"ID": ids.mask(has_sku, "")} if not has_sku.all() else {}
            columns["SKU"] = chosen["sku"]
        for kind, listed in lists.items():
            # The importer knows the English headers in every language.
            header = self.layout.columns[self.link_columns[kind]][0]
            columns[header] = ids.map(listed).map(", ".join)
        return pd.DataFrame(columns)
