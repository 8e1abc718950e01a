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
from recsys.assortment.types.corrections import Corrections
from recsys.assortment.types.head_nouns import HeadNouns, without_strays
from recsys.assortment.types.hypernyms import with_hypernyms
from recsys.assortment.types.names import name_key
from recsys.assortment.types.ridge import best_types
from recsys.assortment.types.titles import (
    head_nouns,
    is_english,
    without_attributes,
    without_brands,
)
from recsys.assortment.types.vectors import term_vectors
from recsys.core.arrays import Ints
from recsys.core.corpus import Encoder
from recsys.core.topk import top_indices

UNKNOWN = "(unknown)"
"""The type of a product of which nothing can be told."""

_DEFAULTS = TypeConfig()


def classify(
    shops: Sequence[Catalogue],
    encoder: Encoder | None,
    corrections: Corrections | None = None,
    config: TypeConfig = _DEFAULTS,
) -> list[pd.DataFrame]:
    """For each shop, ours first, a row for each product.

    The columns are `type`, `is_new` (we sell none of that type), `typed_by`, `gender`,
    `colour_family` and `size`.
    """
    if sum(map(len, shops)) <= config.small_range:
        config = config.for_small_ranges()
    products, terms = describe(shops, config)
    corrections = corrections or Corrections([{}] * len(shops), {})
    corrected = corrections.given(shops)
    rows = _stratified(products, config)
    sample = Sample.of(products, terms, rows, encoder, config)

    listed = _by_category(products, corrected, sample, rows)
    types = _by_text(products, terms, listed, sample, rows)
    types = with_hypernyms(products, terms, types, listed, config).replace("", UNKNOWN)
    corrected = corrected.mask(corrected == "", corrections.renamed(types))
    types = _in_one_spelling(corrected.mask(corrected == "", types))
    sources = {"correction": corrected != "", "category": listed != "", "text": types != UNKNOWN}
    table = pd.DataFrame(
        {
            "type": types,
            "is_new": ~types.isin([*types[products["shop"] == 0].unique(), UNKNOWN]),
            "typed_by": pd.Series(np.select(list(sources.values()), list(sources), ""), dtype=TEXT),
        }
    )
    return [
        table[products["shop"] == number].reset_index(drop=True).join(attributes(shop))
        for number, shop in enumerate(shops)
    ]


def describe(
    shops: Sequence[Catalogue], config: TypeConfig
) -> tuple[pd.DataFrame, sparse.csr_array]:
    """All products, with their head nouns and their `shelf`, and their term vectors.

    A shelf is the one category of a product that may be a type.
    """
    products = pd.concat(
        [
            shop.products[["description"]].assign(
                full_title=shop.products["title"],
                title=without_brands(shop.products),
                brand=shop.brand_keys,
                shop=number,
            )
            for number, shop in enumerate(shops)
        ],
        ignore_index=True,
    )
    english = products.groupby("shop")["title"].transform(is_english).astype(bool)
    products = products.join(head_nouns(products["title"].where(english, "")))
    products["title"] = without_attributes(products["title"])
    terms = term_vectors(products, config)
    bounds = pairwise(np.cumsum([0, *map(len, shops)]))
    shelves = [
        category_types(shop, products["head"][start:end], terms[start:end], config)
        for shop, (start, end) in zip(shops, bounds, strict=True)
    ]
    return products.assign(shelf=_in_one_spelling(pd.concat(shelves, ignore_index=True))), terms


def _by_category(
    products: pd.DataFrame, corrected: pd.Series, sample: Sample, rows: Ints
) -> pd.Series:
    """Our categories, and the rivals' that align with them by name or contents, or are new."""
    shelves, is_ours = products["shelf"], products["shop"] == 0
    codes = [name for name in shelves.unique() if is_code(name)]
    ours = shelves.where(is_ours & ~shelves.isin(codes), "")
    tidied = without_strays(products["head"], ours, sample.config)
    types = corrected.mask(corrected == "", tidied)
    counts = pd.DataFrame({"shelf": ours, "type": types})[ours != ""].value_counts()
    by_name = counts.reset_index().drop_duplicates("shelf").set_index("shelf")["type"]
    by_contents = sample.shelf_types(types.iloc[rows].reset_index(drop=True))
    aligned = shelves.map(by_name.combine_first(by_contents)).astype(TEXT).fillna("")
    return types.mask(types == "", aligned)


def _by_text(
    products: pd.DataFrame, terms: sparse.csr_array, types: pd.Series, sample: Sample, rows: Ints
) -> pd.Series:
    """The sample gets known or new types, and then teaches the types of the other products."""
    config = sample.config
    heads = HeadNouns.of(products["head"], types)
    found = sample.with_known_types(types.iloc[rows].reset_index(drop=True), heads)
    found = sample.with_new_types(found).set_axis(rows)
    types = types.mask(types == "", found).fillna("")
    rest = np.flatnonzero(types == "")
    if len(rest) and (found != "").any():
        best, scores = best_types(terms, found[found != ""], rest, config.ridge)
        types.iloc[rest] = best.where(scores >= config.min_score, "")
    return types


def _in_one_spelling(names: pd.Series) -> pd.Series:
    """The first, which is ours if we have one."""
    spellings = pd.Series(names.unique(), names.unique())
    return names.map(spellings.groupby(spellings.map(name_key)).transform("first")).astype(TEXT)


def _stratified(products: pd.DataFrame, config: TypeConfig) -> Ints:
    """Some rows of each shelf or common head noun, in proportion to the root of its size."""
    heads, shelves = products["head"], products["shelf"]
    common = heads.where(heads.map(heads.value_counts()) >= config.min_products, "")
    shuffled = shelves.mask(shelves == "", common).sample(frac=1, random_state=0)
    strata = shuffled.groupby([products["shop"], shuffled])
    turn = strata.cumcount() / np.sqrt(strata.transform("size"))
    return np.sort(shuffled.index[top_indices(-turn.to_numpy(), config.max_sample)])
