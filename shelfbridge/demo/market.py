"""The demo's made-up clothes shops: ours and two rivals, week by week."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from dataset.normalize.options import variant_with
from dataset.product import ALSO_SHOPPED, Product, Variant
from shelfbridge.demo.pictures import COLOURS, picture

SHOPS = OURS, _LARGE, _CHEAP = "Our shop", "Harbour Row", "Kestrel"
WEEKS = 8

_LETTERS, _WAISTS, _SHOES = "XS S M L XL", "26 28 30 32 34", "37 38 39 40 41"
_SIZES = [*f"{_LETTERS} XXL {_WAISTS} {_SHOES}".split(), "One size"]
_BRANDS = "Aldermere Brindle Corvo Dunlin Esker Fenwold Larkvale Tarn"
_NAME_STARTS = "Al Bri Ca Del El Fa Gre Ha Is Jo Ke Lu Ma No Or Pi Ro Sa Te Vi"
_NAME_ENDS = "ra na lia ssa den ley mi ven ris tte"
_MARKUPS: dict[str, tuple[float, ...]] = {
    OURS: (1,),
    _LARGE: (1, 1, 1, 1.05, 1.1, 0.95),
    _CHEAP: (1, 1, 0.95, 0.9, 0.85, 1.05),
}
_LINKS_PER_PRODUCT = 4
_UNNAMED_SHARE = 0.15
"""Of one rival's titles, which leave out the style's name and so give the matcher doubts."""


@dataclass(frozen=True)
class _Garment:
    category: str
    name: str
    styles: int
    price: float
    sizes: str
    materials: str
    cuts: str
    stocked: tuple[float, float, float] = (0.6, 0.6, 0.5)
    """The share of the styles that each shop sells."""
    our_lowest_price: float = 0


_GARMENTS = (
    _Garment(
        "Clothing > Dresses",
        "Dress",
        90,
        110,
        _LETTERS,
        "Linen Satin Poplin Jersey",
        "Midi Maxi Wrap Slip",
        (0.7, 0.6, 0.6),
        95,
    ),
    _Garment(
        "Clothing > Jumpsuits",
        "Jumpsuit",
        36,
        120,
        _LETTERS,
        "Linen Twill Crepe",
        "Belted Utility Cropped",
        (0, 0.8, 0.5),
    ),
    _Garment(
        "Clothing > Tops > T-shirts",
        "T-shirt",
        50,
        30,
        _LETTERS,
        "Cotton Bamboo Modal",
        "Boxy Crew Relaxed",
    ),
    _Garment(
        "Clothing > Tops > Shirts",
        "Shirt",
        50,
        70,
        _LETTERS,
        "Oxford Linen Silk",
        "Oversized Classic Collarless",
    ),
    _Garment(
        "Clothing > Tops > Jumpers",
        "Jumper",
        50,
        95,
        _LETTERS,
        "Merino Cashmere Lambswool",
        "Ribbed Cable Roll-neck",
    ),
    _Garment(
        "Clothing > Coats",
        "Coat",
        44,
        220,
        _LETTERS,
        "Wool Tweed Gabardine",
        "Trench Cocoon Longline",
        (0.1, 0.8, 0.4),
    ),
    _Garment(
        "Clothing > Jeans",
        "Jeans",
        44,
        90,
        _WAISTS,
        "Selvedge Denim Corduroy",
        "Straight Wide-leg Slim",
    ),
    _Garment(
        "Clothing > Shorts",
        "Shorts",
        24,
        50,
        _WAISTS,
        "Linen Twill",
        "Tailored Pull-on",
        (0.9, 0, 0.1),
    ),
    _Garment(
        "Clothing > Skirts",
        "Skirt",
        36,
        75,
        _LETTERS,
        "Satin Corduroy Tweed",
        "Pleated A-line Tiered",
    ),
    _Garment(
        "Shoes > Trainers",
        "Trainers",
        36,
        100,
        _SHOES,
        "Canvas Suede Leather",
        "Court Retro Low-top",
    ),
    _Garment(
        "Shoes > Boots",
        "Boots",
        26,
        170,
        _SHOES,
        "Suede Leather",
        "Chelsea Ankle Hiking",
        (0, 0.3, 0.8),
    ),
    _Garment(
        "Accessories > Bags", "Bag", 30, 130, "", "Canvas Leather Raffia", "Tote Shoulder Bucket"
    ),
)


@dataclass(frozen=True)
class _Style:
    """A product as its maker offers it to every shop."""

    number: int
    garment: _Garment
    brand: str
    name: str
    material: str
    cut: str
    colour: str
    price: int
    demand: float


def weekly_ranges(seed: int = 0) -> dict[str, list[list[Product]]]:
    """For each shop, its products at the start and after each of the `WEEKS`."""
    rng = Random(seed)
    names = [start + end for start in _NAME_STARTS.split() for end in _NAME_ENDS.split()]
    garments = [garment for garment in _GARMENTS for _ in range(garment.styles)]
    styles = [_style(n, garment, rng.choice(names), rng) for n, garment in enumerate(garments)]
    return {shop: _weeks(shop, _range(shop, styles, rng), rng) for shop in SHOPS}


def _style(number: int, garment: _Garment, name: str, rng: Random) -> _Style:
    brand, material, cut = (
        rng.choice(w.split()) for w in (_BRANDS, garment.materials, garment.cuts)
    )
    price = 5 * round(garment.price * rng.lognormvariate(0, 0.35) / 5)
    colour, demand = rng.choice(list(COLOURS)), rng.lognormvariate(0, 0.8)
    return _Style(number, garment, brand, name, material, cut, colour, price, demand)


def _range(shop: str, styles: Sequence[_Style], rng: Random) -> list[Product]:
    stocked = [
        style
        for style in styles
        if rng.random() < style.garment.stocked[SHOPS.index(shop)]
        and (shop != OURS or style.price >= style.garment.our_lowest_price)
    ]
    return [_linked(_product(shop, style, rng), shop, style, stocked, rng) for style in stocked]


def _id(shop: str, style: _Style) -> str:
    return {OURS: "{:05}", _LARGE: "HR-{}", _CHEAP: "K7{:03}"}[shop].format(style.number + 1)


def _product(shop: str, style: _Style, rng: Random) -> Product:
    """The shops word and price one style differently, and one of them gives no barcodes."""
    garment, material, cut = style.garment, style.material, style.cut
    title = {
        OURS: f"{style.name} {material} {cut} {garment.name}, {style.colour}",
        _LARGE: f"{style.name} {cut} {garment.name} in {style.colour} {material}",
        _CHEAP: f"{style.colour} {style.name} {rng.choice([material, cut])} {garment.name}",
    }[shop]
    if shop == _CHEAP and rng.random() < _UNNAMED_SHARE:
        title = f"{style.colour} {material} {cut} {garment.name}"
    price = float(round(style.price * rng.choice(_MARKUPS[shop])))
    sizes = garment.sizes.split() or ["One size"]
    if garment.sizes:
        sizes = sizes[rng.random() < 0.3 : len(sizes) - (rng.random() < 0.25)]
    if shop == _LARGE and sizes[-1] == "XL":
        sizes.append("XXL")
    variants = [
        replace(
            variant_with([("Colour", style.colour), ("Size", size)]),
            gtin="" if shop == _CHEAP else _barcode(style.number * 100 + _SIZES.index(size)),
            price=price,
            available=True,
        )
        for size in sizes
    ]
    return Product(
        id=_id(shop, style),
        title=title,
        description=f"{cut} {garment.name.lower()} in {material.lower()}, by {style.brand}.",
        brand=style.brand,
        categories=(garment.category,),
        currency="USD",
        image=picture(garment.name, style.colour),
        review_count=round(20 * style.demand * rng.uniform(0.6, 1.4)),
    ).offered_as(variants)


def _barcode(number: int) -> str:
    digits = f"0400{number:08}"  # GS1 keeps this prefix for numbers that name no real product
    total = sum(int(digit) * (3 if n % 2 else 1) for n, digit in enumerate(digits))
    return f"{digits}{-total % 10}"


def _linked(
    product: Product, shop: str, style: _Style, stocked: Sequence[_Style], rng: Random
) -> Product:
    others = [other for other in stocked if other is not style]
    appeal = [
        other.demand
        * (40 if other.garment is style.garment else 1)
        * (6 if other.material == style.material else 1)
        for other in others
    ]
    chosen = rng.choices(others, appeal, k=_LINKS_PER_PRODUCT)
    related = tuple(dict.fromkeys(_id(shop, other) for other in chosen))
    return replace(product, related=related, related_kinds=(ALSO_SHOPPED,) * len(related))


def _weeks(shop: str, products: Sequence[Product], rng: Random) -> list[list[Product]]:
    """Each rival has a week of launches and a week of markdowns."""
    launch_week, sale_week = {OURS: (0, 0), _LARGE: (WEEKS, 4), _CHEAP: (3, WEEKS)}[shop]
    weeks: list[list[Product]] = [[] for _ in range(WEEKS + 1)]
    for product in products:
        fate, when = rng.random(), rng.randint(1, WEEKS)
        first = when if fate < 0.1 else launch_week if fate < 0.15 else 0
        for week in range(first, when if fate > 0.92 else WEEKS + 1):
            weeks[week].append(product)
            product = _a_week_later(product, 0.15 if week + 1 == sale_week else 0.02, rng)
    return weeks


def _a_week_later(product: Product, markdown_chance: float, rng: Random) -> Product:
    luck, reviews = rng.random(), product.review_count or 0

    def changed(variant: Variant) -> Variant:
        if rng.random() < (reviews / 4000 if variant.available else 0.4):
            variant = replace(variant, available=not variant.available)
        if variant.list_price:
            is_over = luck > 0.8
            return (
                replace(variant, price=variant.list_price, list_price=None) if is_over else variant
            )
        if luck < markdown_chance and variant.price:
            price = round(variant.price * (0.7 + 0.2 * luck / markdown_chance))
            return replace(variant, price=price, list_price=variant.price)
        return variant

    later = replace(product, review_count=reviews + int(rng.random() < reviews / 100))
    return later.offered_as([changed(variant) for variant in product.variants])
