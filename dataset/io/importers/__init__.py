"""Links as the file that a platform's importer takes. A new one is a line in `IMPORTERS`."""

from dataset.io.importers.base import ADD_ON, LOOK_ALIKE, Importer
from dataset.io.importers.shopify import ShopifyImporter
from dataset.io.importers.woocommerce import WooCommerceImporter

__all__ = ["ADD_ON", "IMPORTERS", "LOOK_ALIKE", "Importer"]

IMPORTERS: dict[str, type[Importer]] = {
    "shopify": ShopifyImporter,
    "woocommerce": WooCommerceImporter,
}
