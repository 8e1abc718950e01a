"""Two shops that stock different parts of the same made-up clothes, as DataFrames."""

from dataclasses import replace

import numpy as np

from dataset.catalogue import Catalogue
from shelfbridge.demo.products import made_up_products

WE_LACK = ("Trail Coat", "Trail Jacket", "Evening Dress")
THEY_LACK = ("Coastal Shirt", "Bohemian Top")


def _shops():
    rng = np.random.default_rng(1)  # not the stream that draws the styles
    products = made_up_products(per_category=160)

    def stocked(lacking):
        return [p for p in products if rng.random() < 0.7 and not p.title.endswith(lacking)]

    def repriced(product, chance):
        if rng.random() > chance:
            return product
        return replace(product, price=round(product.price * rng.uniform(0.8, 1.15)) - 0.01)

    ours, theirs = stocked(WE_LACK), [repriced(product, 0.7) for product in stocked(THEY_LACK)]
    fate = rng.choice(["new", "dropped", "kept"], len(theirs), p=[0.03, 0.02, 0.95])
    before = [product for product, what in zip(theirs, fate, strict=True) if what != "new"]
    now = [repriced(p, 0.04) for p, what in zip(theirs, fate, strict=True) if what != "dropped"]
    return ours, before, now


OURS, THEIRS_BEFORE, THEIRS = (Catalogue.from_products("", shop).to_frame() for shop in _shops())
