"""How much a product is wanted, as far as a shop's pages show."""

import pandas as pd

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats


def demand_signs(shop: Catalogue) -> pd.DataFrame:
    """The signs that this shop gives, each as a column in which more means more demand."""
    products = shop.products
    signs = pd.DataFrame(
        {
            "links": shop.degrees,
            # A shop that counts reviews at all shows no count where there are none.
            "reviews": products["review_count"].astype(float).fillna(0),
            "listing": -products["listing_rank"].astype(float),
        }
    )
    return signs.loc[:, signs.nunique() > 1]


def demand(shop: Catalogue) -> Floats:
    """From 0 to 1: the product's mean percentile in the shop's signs, and a half without any."""
    return demand_signs(shop).rank(pct=True).mean(axis=1).fillna(0.5).to_numpy(float)
