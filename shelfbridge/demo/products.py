"""Made-up clothes whose links follow a hidden style, as shoppers' habits would make them."""

from dataclasses import replace

import numpy as np

from dataset.product import ALSO_SHOPPED, Product

_CATEGORIES = {
    "Women > Dresses": "Dress",
    "Women > Tops": "Top",
    "Women > Coats": "Coat",
    "Men > Shirts": "Shirt",
    "Men > Jackets": "Jacket",
}
_STYLES = {
    "Evening": "satin sequin velvet beaded draped formal shimmer gala",
    "Office": "tailored pinstripe crisp structured twill classic pressed weekday",
    "Coastal": "linen striped breezy nautical sunwashed resort airy seaside",
    "Trail": "ripstop waterproof rugged packable insulated hiking fleece alpine",
    "Bohemian": "paisley crochet fringed embroidered flowing floral tassel festival",
    "Street": "oversized graphic hooded distressed boxy neon skate denim",
}
_COLOURS = "Black Ivory Navy Olive Rust Grey Blush Teal Plum Sand"
_PLAIN_WORDS = "soft lined everyday comfortable versatile easy modern light smooth relaxed neat"
_BRAND_STARTS, _BRAND_ENDS = "Alder Brindle Corvo Dunlin Esker Fenwold", "mere holt wick vale"
_LINKS_PER_PRODUCT = 4


def made_up_products(per_category: int = 300, seed: int = 0) -> list[Product]:
    rng = np.random.default_rng(seed)
    return [
        product
        for number, category in enumerate(_CATEGORIES, start=1)
        for product in _category(category, number * 1_000_000, per_category, rng)
    ]


def _category(category: str, first_id: int, size: int, rng: np.random.Generator) -> list[Product]:
    # Styles lie on a circle, so that each is near two others and the graph is connected.
    taste = rng.uniform(0, len(_STYLES), size)
    demand = rng.lognormal(0, 0.8, size)
    products = [
        _product(str(first_id + row), category, taste[row], demand[row], rng) for row in range(size)
    ]
    for row, product in enumerate(products):
        gap = np.abs(taste - taste[row])
        appeal = demand * np.exp(-5 * np.minimum(gap, len(_STYLES) - gap))
        appeal[row] = 0
        targets = rng.choice(size, _LINKS_PER_PRODUCT, replace=False, p=appeal / appeal.sum())
        related = tuple(str(first_id + target) for target in targets)
        products[row] = replace(
            product, related=related, related_kinds=(ALSO_SHOPPED,) * len(related)
        )
    return products


def _product(
    product_id: str, category: str, taste: float, demand: float, rng: np.random.Generator
) -> Product:
    def one_of(words: str) -> str:
        return str(rng.choice(words.split()))

    def style_word() -> str:
        return one_of(_STYLES[_style(rng.normal(taste, 0.3))])

    garment, colour, style = _CATEGORIES[category], one_of(_COLOURS), _style(taste)
    prose = f"A {one_of(_PLAIN_WORDS)} {style_word()} {garment.lower()} for {style.lower()} wear."
    bullets = [f"{style_word().title()} and {one_of(_PLAIN_WORDS)}" for _ in range(2)]
    return Product(
        id=product_id,
        title=f"{colour} {one_of(_STYLES[style]).title()} {style} {garment}",
        description="\n".join([prose, *bullets]),
        brand=one_of(_BRAND_STARTS) + one_of(_BRAND_ENDS),
        categories=(category,),
        price=round(rng.lognormal(4.2, 0.4)) + 0.5,
        currency="USD",
        rating=round(rng.uniform(3, 5), 1),
        review_count=1 + int(rng.poisson(20 * demand)),
        available=True,
    )


def _style(taste: float) -> str:
    return list(_STYLES)[int(np.floor(taste)) % len(_STYLES)]
