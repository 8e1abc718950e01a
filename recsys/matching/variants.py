"""Which variant of a product is which variant of its match."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from math import log, prod
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.normalize.quantities import (
    AMOUNT,
    CONVERSION,
    COUNT,
    find_pack_quantity,
    find_quantities,
    quantities_conflict,
)
from recsys.core.arrays import Ints
from recsys.core.pairs import Pairs
from recsys.matching.identifiers import barcodes, skus
from recsys.matching.options import Option, colours_differ, option_values, read_option, sizes_differ
from recsys.matching.ragged import explode, offsets_of

EQUAL, OTHER_PACK, ANY, NONE = "equal", "other pack", "any", "none"
"""How two variants correspond. `ANY`: one shop does not say which, and all cost the same."""
_MAX_COMPARISONS = 20_000
"""Beyond this, variants are paired only by what is equal in both."""


class _Variant(NamedTuple):
    row: int
    barcode: str
    sku: str
    size: str
    colour: str
    price: float
    values: tuple[str, ...]
    title: str

    @property
    def label(self) -> Option:
        return read_option(" / ".join([self.title, *self.values]))


@dataclass
class _Product:
    variants: list[_Variant]

    @cached_property
    def identifiers(self) -> dict[tuple[str, str], _Variant]:
        """The barcodes and SKUs that only one variant has."""
        keyed = [
            ((name, getattr(v, name)), v) for v in self.variants for name in ("barcode", "sku")
        ]
        uses = Counter(key for key, _ in keyed)
        return {key: variant for key, variant in keyed if key[1] and uses[key] == 1}


def variant_pairs(left: Catalogue, right: Catalogue, pairs: Pairs) -> pd.DataFrame:
    """A row or more for each `pair`: `ours` and `theirs`, rows of `variants`, and their `kind`."""
    starts = [
        offsets_of(shop.rows_of(shop.variants["product_id"]), len(shop)) for shop in (left, right)
    ]
    # Two simple products hold the same, or the rules would have parted them; a person may differ.
    simple = (np.diff(starts[0])[pairs.rows] == 1) & (np.diff(starts[1])[pairs.columns] == 1)
    simple &= pairs.scores < 1
    ends = np.flatnonzero(simple), starts[0][pairs.rows[simple]], starts[1][pairs.columns[simple]]
    rows = [(*three, EQUAL) for three in np.transpose(ends).tolist()]
    ours = _variants_of(left, starts[0], np.unique(pairs.rows[~simple]))
    theirs = _variants_of(right, starts[1], np.unique(pairs.columns[~simple]))
    for pair in np.flatnonzero(~simple).tolist():
        own, other = ours[pairs.rows[pair]], theirs[pairs.columns[pair]]
        found = _identified(own, other) or _paired(own.variants, other.variants)
        rows += [(pair, a.row, b.row, kind) for a, b, kind in found]
    table = pd.DataFrame(sorted(rows), columns=["pair", "ours", "theirs", "kind"])
    return table.astype({"pair": int, "ours": int, "theirs": int, "kind": "str"})


def pack_sizes(ours: Sequence[str], theirs: Sequence[str]) -> tuple[float, float, str]:
    """What two packs hold, from their options and titles: an `AMOUNT` in all, or else a `COUNT`."""
    (our_amount, our_count), (their_amount, their_count) = map(_contents, (ours, theirs))
    if not (our_amount and their_amount):
        return our_count, their_count, COUNT
    return our_amount * our_count, their_amount * their_count, AMOUNT


def _variants_of(shop: Catalogue, starts: Ints, products: Ints) -> dict[int, _Product]:
    owners, rows = explode(starts, products)
    table = shop.variants.take(rows)
    sizes, colours = table["size"].tolist(), table["colour"].tolist()
    variants = map(
        _Variant,
        rows.tolist(),
        barcodes(table).tolist(),
        skus(table).tolist(),
        sizes,
        colours,
        table["price"].to_numpy(float, na_value=0).tolist(),
        map(option_values, table["options"].tolist(), sizes, colours, strict=True),
        shop.products["title"].take(products[owners]).tolist(),
        strict=True,
    )
    counts = zip(products.tolist(), np.diff(starts)[products].tolist(), strict=True)
    return {row: _Product(list(islice(variants, count))) for row, count in counts}


def _identified(ours: _Product, theirs: _Product) -> list[tuple[_Variant, _Variant, str]]:
    """A simple product's one variant, found without reading all of the other's thousands."""
    if min(len(ours.variants), len(theirs.variants)) > 1:
        return []
    shared = sorted(ours.identifiers.keys() & theirs.identifiers.keys())
    return [(ours.identifiers[key], theirs.identifiers[key], EQUAL) for key in shared[:1]]


def _paired(ours: list[_Variant], theirs: list[_Variant]) -> list[tuple[_Variant, _Variant, str]]:
    if len(ours) == len(theirs) == 1:
        return [(ours[0], theirs[0], OTHER_PACK if _pack_gap((ours[0], theirs[0])) else EQUAL)]
    unpaired = {v.row: v for v in ours}, {v.row: v for v in theirs}
    varying = _varying(ours), _varying(theirs)
    found = []

    def take(candidates: Iterable[tuple[_Variant, _Variant]], kind: str) -> None:
        for a, b in list(candidates):
            if a.row in unpaired[0] and b.row in unpaired[1]:
                found.append((unpaired[0].pop(a.row), unpaired[1].pop(b.row), kind))

    for key in (attrgetter("barcode"), _choices, attrgetter("sku")):
        take(_joined(unpaired[0].values(), unpaired[1].values(), key), EQUAL)
    if prod(map(len, unpaired)) > _MAX_COMPARISONS:
        return found or [(ours[0], theirs[0], NONE)]

    def fits(a: _Variant, b: _Variant, *, packs: bool = True) -> bool:
        """Whether each says all that tells the other from its siblings."""
        return not _conflict(a, b) and all(
            other.label.covers(option) or not (packs or option.words)
            for one, other, values in ((a, b, varying[0]), (b, a, varying[1]))
            for option in map(read_option, values.intersection(one.values))
        )

    rest = sorted(product(unpaired[0].values(), unpaired[1].values()), key=_detail, reverse=True)
    take((both for both in rest if fits(*both) and not _pack_gap(both)), EQUAL)
    repacked = (both for both in rest if _pack_gap(both) and fits(*both, packs=False))
    take(sorted(repacked, key=_pack_gap), OTHER_PACK)
    return found or [_unspecified(rest)]


def _unspecified(candidates: list[tuple[_Variant, _Variant]]) -> tuple[_Variant, _Variant, str]:
    """One row for two products none of whose variants could be paired."""
    possible = [both for both in candidates if not (_conflict(*both) or _pack_gap(both))]
    most = max(map(_agreement, possible), default=0)
    possible = [both for both in possible if _agreement(both) == most]
    # Two lists of choices with none in common are other choices, not an omission.
    one_is_simple = 1 in (len({both[side].row for both in candidates}) for side in (0, 1))
    one_price = len({(a.price, b.price) for a, b in possible}) == 1
    cheapest = min(possible or candidates, key=lambda both: both[0].price + both[1].price)
    return *cheapest, ANY if one_price and (one_is_simple or most) else NONE


def _joined(
    ours: Iterable[_Variant], theirs: Iterable[_Variant], key: Callable[[_Variant], Hashable]
) -> Iterator[tuple[_Variant, _Variant]]:
    """Those whose key is in each product once."""
    groups: dict[Hashable, tuple[list[_Variant], list[_Variant]]] = defaultdict(lambda: ([], []))
    for side, variants in enumerate((ours, theirs)):
        for variant in variants:
            groups[key(variant)][side].append(variant)
    return ((a[0], b[0]) for value, (a, b) in groups.items() if value and len(a) == len(b) == 1)


def _choices(variant: _Variant) -> frozenset[Option]:
    return frozenset(map(read_option, variant.values))


def _varying(variants: Sequence[_Variant]) -> set[str]:
    values = [set(variant.values) for variant in variants]
    return set.union(*values) - set.intersection(*values)


def _conflict(a: _Variant, b: _Variant) -> bool:
    return sizes_differ(a.size, b.size) or colours_differ(a.colour, b.colour)


def _detail(both: tuple[_Variant, _Variant]) -> int:
    """ "Light Blue" has the first claim on a title that also covers "Blue"."""
    return sum(read_option(value).detail for variant in both for value in variant.values)


def _agreement(both: tuple[_Variant, _Variant]) -> int:
    """How much of either's options the other states."""
    options = ((read_option(v), b.label) for a, b in (both, both[::-1]) for v in a.values)
    return sum(option.detail for option, label in options if label.covers(option))


def _contents(texts: Sequence[str]) -> tuple[float, int]:
    """The amount of a piece and the number of pieces, each from the first text that states it."""
    amounts = (q.value for text in texts for q in find_quantities(text) if q.dimension == AMOUNT)
    return next(amounts, 0), next(filter(None, map(find_pack_quantity, texts)), 1)


def _pack_gap(both: tuple[_Variant, _Variant]) -> float:
    """The size of the log ratio of what they hold; zero where that is mere rounding."""
    a, b = both
    if (a.title, a.values) == (b.title, b.values) or (a.barcode and a.barcode == b.barcode):
        return 0
    ours, theirs, dimension = pack_sizes((*a.values, a.title), (*b.values, b.title))
    gap = abs(log(ours / theirs))
    # "8 Pack" may be "8 Batteries", and "6 kg wash, 5 kg dry" may be "5 kg dry".
    unexplained = (
        quantity
        for one, other in (both, both[::-1])
        for quantity in one.label.quantities
        if quantity.dimension == COUNT and f"{quantity.number:g}" not in other.label.words
    )
    if not (quantities_conflict(a.label.quantities, b.label.quantities) or any(unexplained)):
        return 0
    return gap if dimension == COUNT or gap > CONVERSION else 0
