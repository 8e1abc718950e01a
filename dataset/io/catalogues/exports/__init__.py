"""What is particular to each platform's table. A new one is a module and a line in `EXPORTS`."""

from collections.abc import Callable
from datetime import date

from dataset.columns import Columns
from dataset.io.catalogues import layouts
from dataset.io.catalogues.exports import etsy, magento, merchant, plain, shopify, woocommerce
from dataset.io.headers import Layout
from dataset.io.table import Table

EXPORTS: dict[Layout, Callable[[Table, date], tuple[Table, Columns]]] = {
    layouts.OWN_VARIANTS: plain.read_own_variants,
    layouts.OWN: plain.read,
    shopify.LAYOUT: shopify.read,
    woocommerce.LAYOUT: woocommerce.read,
    woocommerce.FEW_COLUMNS: woocommerce.read,
    magento.LAYOUT: magento.read,
    etsy.LAYOUT: etsy.read,
    merchant.LAYOUT: merchant.read,
    layouts.TABLE: plain.read,
}
"""The first layout that a header fits counts. Its reader takes the day on which the file holds,
and gives the rows to keep and their typed columns: with `variant_of`, for `fold_variants`."""
