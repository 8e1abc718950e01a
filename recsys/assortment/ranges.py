"""A shop's range: what it has published, and what each product is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints, Mask
from recsys.core.text import Tokens


@dataclass(frozen=True, eq=False)
class Range:
    shop: Catalogue
    attributes: pd.DataFrame
    """What `classify` gives: a row for each product."""
    selected: Mask
    """The products that the user asked about. All are compared, or we would miss what we carry."""
    trends: pd.DataFrame | None = None
    """Signs of demand over time by product id, if the shop has a history."""

    @property
    def types(self) -> pd.Series:
        return self.attributes["type"]

    def mask(self, rows: Ints) -> Mask:
        return np.isin(np.arange(len(self.shop)), rows)

    @cached_property
    def title_terms(self) -> sparse.csr_array:
        return title_terms(self.shop)[0]

    @cached_property
    def currency(self) -> str:
        """That of most of its prices; empty if they name none."""
        products = self.shop.products
        return str(next(iter(products["currency"][products["price"] > 0].mode()), ""))

    @cached_property
    def variant_rows(self) -> Ints:
        """The product's row for each of the shop's variants."""
        return self.shop.rows_of(self.shop.variants["product_id"])

    @cached_property
    def offers(self) -> pd.DataFrame:
        """Each variant's `price`, and whether it is `marked_down` and `sold_out`, as 0 or 1.

        What the shop does not state is NaN, and so is a price of zero or in another currency.
        """
        variants = self.shop.variants
        price, list_price = (variants[name].astype(float) for name in ("price", "list_price"))
        in_currency = (self.shop.products["currency"] == self.currency).to_numpy()
        return pd.DataFrame(
            {
                "price": price.where((price > 0) & in_currency[self.variant_rows]),
                "marked_down": (list_price > price).where((price > 0) & bool(list_price.any())),
                "sold_out": ~variants["available"],
            }
        ).astype(float)

    @cached_property
    def prices(self) -> pd.Series:
        """Each product's lowest."""
        return self.offers["price"].groupby(self.variant_rows).min()


def title_terms(*shops: Catalogue) -> tuple[sparse.csr_array, pd.Index]:
    """The shops' products by terms: 1 where a title has a term that its brand does not."""
    texts = pd.concat(shop.products[column] for column in ("title", "brand") for shop in shops)
    tokens = Tokens.words(texts, stem=True, drop_stop_words=True)
    has_term, size = tokens.counts() > 0, len(texts) // 2
    return (has_term[:size] > has_term[size:]).astype(np.float32), tokens.vocabulary
