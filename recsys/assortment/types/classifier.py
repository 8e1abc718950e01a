"""One set of types for all shops: our categories, and new types for what fits none of them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.columns import TEXT
from recsys.assortment.types.alignment import Sample
from recsys.assortment.types.attributes import attributes
from recsys.assortment.types.categories import category_types, is_code
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.names import name_key
from recsys.assortment.types.ridge import best_types
from recsys.assortment.types.titles import head_nouns, without_brands, without_attributes
from recsys.assortment.types.vectors import kernel, term_vectors
from recsys.core.arrays import Ints
from recsys.core.corpus import Encoder
from recsys.core.topk import top_indices

UNKNOWN = "(unknown)"
"""The type of a product of which nothing can be told."""

_DEFAULTS = TypeConfig()


def classify(
    shops: Sequence[Catalogue],
    encoder: Encoder | None,
    corrections: Sequence[pd.Series] | None = None,
    config: TypeConfig = _DEFAULTS,
) -> list[pd.DataFrame]:
    """For each shop, ours first, a row for each product.

    The columns are `type`, `is_new` (we sell none of that type), `typed_by`, `gender`,
    `colour_family` and `size`. `corrections` has each shop's corrected types by product id.
    """
    products, terms = described(shops, config)
    ours = products["shop"] == 0
    types = products["shelf"].where(ours & ~products["shelf"].map(is_code).astype(bool), "")
    corrected = pd.Series(None, products.index, TEXT)
    if corrections:
        given = [shop.ids.map(c) for shop, c in zip(shops, corrections, strict=True)]
        corrected = pd.concat(given, ignore_index=True).astype(TEXT)
    types = corrected.fillna(types)

    rows = _stratified(products, config.max_sample)
    sample = sample_of(products, terms, rows, encoder, config)
    shelves = sample.shelf_types(types.iloc[rows].reset_index(drop=True))
    known = {name_key(name): name for name in types.unique()}
    by_name = products["shelf"].map(name_key).map(known).replace("", None)
    types = types.mask(types == "", by_name.fillna(products["shelf"].map(shelves)).fillna("")).astype(TEXT)
    typed_by = pd.Series("category", products.index, TEXT).mask(types == "", "text")

    min_products = 1 if len(products) <= config.small_range else config.min_products
    found = sample.with_known_types(types.iloc[rows].reset_index(drop=True))
    found = sample.with_new_types(found, min_products).set_axis(rows)
    types.iloc[rows] = found
    rest = np.flatnonzero(types == "")
    if len(rest) and (found != "").any():
        best, scores = best_types(terms, found[found != ""], rest, config.ridge)
        types.iloc[rest] = best.where(scores >= config.min_score, "")
    types = types.groupby(types.map(name_key)).transform("first").replace("", UNKNOWN)

    table = pd.DataFrame(
        {
            "type": types,
            "is_new": ~types.isin([*types[ours].unique(), UNKNOWN]),
            "typed_by": typed_by.mask(corrected.notna(), "correction").mask(types == UNKNOWN, ""),
        }
    )
    return [
        table[products["shop"] == number].reset_index(drop=True).join(attributes(shop, without_brands(shop.products)))
        for number, shop in enumerate(shops)
    ]


def described(shops: Sequence[Catalogue], config: TypeConfig) -> tuple[pd.DataFrame, sparse.csr_array]:
    """All products with their head nouns and categories, and their term vectors."""
    products = pd.concat(
        [
            shop.products[["description"]].assign(
                title=without_brands(shop.products), brand=shop.brand_keys, shop=number
            )
            for number, shop in enumerate(shops)
        ],
        ignore_index=True,
    )
    products = products.join(head_nouns(products["title"]))
    products["title"] = without_attributes(products["title"])
    terms = term_vectors(products, config)
    bounds = pairwise(np.cumsum([0, *map(len, shops)]))
    shelves = [
        category_types(shop, products["head"][start:end], terms[start:end], config)
        for shop, (start, end) in zip(shops, bounds, strict=True)
    ]
    return products.assign(shelf=pd.concat(shelves, ignore_index=True)), terms


def sample_of(products: pd.DataFrame, terms: sparse.csr_array, rows: Ints, encoder: Encoder | None, config: TypeConfig) -> Sample:
    chosen = products.iloc[rows].reset_index(drop=True)
    chosen["weight"] = (chosen["head"].map(products["head"].value_counts() / chosen["head"].value_counts())).where(chosen["head"] != "", 1)
    return Sample(chosen, kernel(terms[rows], chosen["title"], encoder, config), config)


def _stratified(products: pd.DataFrame, size: int) -> Ints:
    """Some rows of each category or common head noun, in proportion to the root of its size."""
    heads = products["head"]
    kinds = products["shelf"].mask(products["shelf"] == "", heads.where(heads.map(heads.value_counts()) >= 3, ""))
    shuffled = kinds.sample(frac=1, random_state=0)
    strata = shuffled.groupby([products["shop"], shuffled])
    turn = strata.cumcount() / np.sqrt(strata.transform("size"))
    return np.sort(shuffled.index[top_indices(-turn.to_numpy(), size)])
