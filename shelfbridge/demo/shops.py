"""Two made-up rivals with overlapping ranges, and something for a merchandiser to find."""

from dataclasses import replace

import numpy as np

from dataset.product import Product
from shelfbridge.demo.assortment import made_up_products

OURS, THEIRS = "Our shop", "Rival shop"
_WE_LACK = ("Trail Coat", "Trail Jacket", "Evening Dress")
_THEY_LACK = ("Coastal Shirt", "Bohemian Top")


def made_up_shops(seed: int = 0) -> tuple[list[Product], list[Product], list[Product]]:
    """Our products, the rival's at an earlier crawl, and the rival's now."""
    rng = np.random.default_rng(seed + 1)  # not the stream that draws the styles
    products = made_up_products(per_category=160, seed=seed)

    def stocked(lacking: tuple[str, ...]) -> list[Product]:
        return [p for p in products if rng.random() < 0.7 and not p.title.endswith(lacking)]

    def repriced(product: Product, chance: float) -> Product:
        if product.price is None or rng.random() > chance:
            return product
        return replace(product, price=round(product.price * rng.uniform(0.8, 1.15)) - 0.01)

    ours, theirs = stocked(_WE_LACK), [repriced(product, 0.7) for product in stocked(_THEY_LACK)]
    fate = rng.choice(["new", "dropped", "kept"], len(theirs), p=[0.03, 0.02, 0.95])
    before = [product for product, what in zip(theirs, fate, strict=True) if what != "new"]
    now = [repriced(p, 0.04) for p, what in zip(theirs, fate, strict=True) if what != "dropped"]
    return ours, before, now
