"""English words that say something about a product other than what it is."""

from collections.abc import Iterable


def _listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",")]


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for these phrases as whole words, the longest first."""
    return rf"\b(?:{'|'.join(sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))})\b"


_GENDERS = {
    "Women": "women, womens, woman, womans, womenswear, ladies, female, for her, femme, damen",
    "Men": "men, mens, man, mans, menswear, gents, male, for him, homme, herren",
    "Girls": "girls, girl",
    "Boys": "boys, boy",
    "Kids": "kids, kid, children, childrens, child, toddler, toddlers, infant, infants, youth",
    "Unisex": "unisex",
}
GENDERS = {word: gender for gender, words in _GENDERS.items() for word in _listed(words)}

_COLOURS = {
    "Black": "black, noir, nero, onyx, ebony",
    "White": "white, ivory, ecru, blanc, bianco",
    "Grey": "grey, gray, charcoal, anthracite, graphite, slate, gunmetal, pewter",
    "Beige": "beige, nude, sand, taupe, khaki, camel, oatmeal, cream coloured, cream colored",
    "Brown": "brown, tan, chocolate, cognac, chestnut, mocha, espresso, bronze, copper, tobacco",
    "Red": "red, maroon, burgundy, bordeaux, crimson, scarlet, oxblood, rouge, rosso",
    "Pink": "pink, fuchsia, magenta, blush, rose, salmon",
    "Orange": "orange, coral, peach, rust, apricot, tangerine, terracotta",
    "Yellow": "yellow, mustard, ochre, lemon",
    "Green": "green, olive, emerald, mint, lime, sage, moss",
    "Blue": "blue, navy, indigo, teal, turquoise, aqua, cobalt, azure, cyan",
    "Purple": "purple, violet, lavender, lilac, mauve, plum, aubergine",
    "Gold": "gold, golden, rose gold",
    "Silver": "silver, platinum",
    "Multicolour": "multicolour, multicoloured, multicolor, multicolored, multi coloured",
}
COLOURS = {word: family for family, words in _COLOURS.items() for word in _listed(words)}

_SIZES = {
    "XXS": "xxs, 2xs, xxsmall",
    "XS": "xs, xsmall, extrasmall",
    "S": "s, sm, small",
    "M": "m, med, medium",
    "L": "l, lg, large",
    "XL": "xl, xlarge, extralarge",
    "XXL": "xxl, 2xl, xxlarge",
    "3XL": "xxxl, 3xl, xxxlarge",
    "One size": "os, onesize, freesize, onesizefitsall, osfa",
}
SIZES = {word: size for size, words in _SIZES.items() for word in _listed(words)}

PROMOTIONS = _listed(
    "sale, sales, clearance, outlet, offer, offers, deal, deals, discount, discounts, discounted, "
    "promo, promotion, promotions, special, specials, new, new in, just in, arrival, arrivals, "
    "latest, featured, trending, popular, bestseller, bestsellers, best seller, best sellers, "
    "best selling, top sellers, top rated, top picks, staff picks, favourites, favorites, "
    "last chance, back in stock, in stock, coming soon, pre order, exclusive, exclusives, "
    "limited edition, black friday, cyber monday, final, gifts, gift ideas, gift guide"
)
"""A category of these words alone is no type."""

DEPARTMENTS = _listed(
    "all, shop, shop by, view, home, homepage, home page, frontpage, products, product, items, "
    "catalog, catalogue, collection, collections, category, categories, default, brand, brands, "
    "designers, uncategorized, uncategorised, other, others, misc, miscellaneous, general, more, "
    "clothing, clothes, apparel, fashion, accessories, accessory, essentials, baby, plus size, "
    "petite, spring, summer, autumn, fall, winter, season"
)
"""Nor is one of these, which hold many types."""

PLACEHOLDERS = _listed("aisle, shelf, section, department, dept, category, cat, group, class, type")
"""With a number, these make a category's code, which groups products but cannot name them."""

NOT_NOUNS = _listed(
    "oz, ounce, ounces, fl, fluid, ml, g, gr, kg, lb, lbs, mm, cm, inch, inches, ft, pack, packs, "
    "gms, spf, litre, litres, liter, only, class, steel, stainless, metal, leather, cotton, "
    "pk, pc, pcs, piece, pieces, count, ct, pair, pairs, size, new, edition, collection, series, "
    "coloured, colored, toned, finish, small, medium, large, xl, mini, pro, plus, "
    "iii, each, free, original, assorted, and, the, set, sets, kit, combo, bundle, system"
)
"""Words that end a title without being its head noun."""

VAGUE_NOUNS = _listed(
    "accessory, box, case, color, colour, control, cover, frame, holder, machine, maker, "
    "material, pad, player, protector, rack, remover, square, stand, station, tool, unit"
)
"""Head nouns that say little without the word before them."""

_SYNONYMS = (
    "trousers pants, jumper sweater, trainers sneakers, tee tshirt, knits knitwear, "
    "pyjamas pajamas, jewellery jewelry, dungarees overalls, rucksack backpack, couch sofa, "
    "tv television, tvs television, footwear shoes, fridge refrigerator, "
    "nappy diaper, torch flashlight, pushchair stroller, "
    "moisturiser moisturizer, organiser organizer, bike bicycle, tyre tire, creme cream"
)
SYNONYMS = dict(pair.split() for pair in _listed(_SYNONYMS))
"""British and American words for one thing, and short forms."""

_HYPONYMS = {
    "Bags": "bag, handbag, backpack, briefcase, clutch, crossbody, duffel, duffle, holdall, "
    "pouch, purse, satchel, tote, wallet",
    "Shoes": "shoe, ballerina, brogue, clog, derby, espadrille, flat, flatform, heel, loafer, "
    "moccasin, mule, oxford, plimsoll, pump, slingback, slip-on, sneaker, stiletto, wedge",
    "Pants": "pants, capri, chino, culotte, jogger, palazzo, slacks, sweatpants, trackpants",
    "Hats": "hat, beanie, beret, cap, fedora, snapback, trilby",
}
HYPERNYMS = {noun: name for name, nouns in _HYPONYMS.items() for noun in _listed(nouns)}
"""The type of which a head noun is one style, where the two words look nothing alike."""
