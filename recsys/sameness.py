"""Whether a link joins one product with itself in another shop."""

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue

SAME, RELATED = "same", "related"


def relations(links: pd.DataFrame, left: Catalogue, right: Catalogue) -> pd.Series:
    """GTINs decide when both products have one; otherwise brand and title must both be equal."""
    ours, theirs = _identity(left, links["left_id"]), _identity(right, links["right_id"])
    equal = (ours == theirs) & (ours != "")
    have_gtins = (ours["gtin"] != "") & (theirs["gtin"] != "")
    same = np.where(have_gtins, equal["gtin"], equal["title"] & (ours["brand"] == theirs["brand"]))
    return pd.Series(np.where(same, SAME, RELATED), index=links.index, dtype="str")


def _identity(shop: Catalogue, ids: pd.Series) -> pd.DataFrame:
    identity = pd.DataFrame(
        {
            # A UPC is an EAN without its leading zero.
            "gtin": shop.products["gtin"].str.replace(r"\D", "", regex=True).str.lstrip("0"),
            "brand": shop.brand_keys,
            "title": shop.products["title"].str.casefold().str.replace(r"\s+", " ", regex=True),
        }
    )
    return identity.iloc[shop.rows_of(ids)].reset_index(drop=True)
