"""One set of types for all shops: our categories, and new types for what fits none of them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.columns import TEXT
from recsys.assortment.types.attributes import attributes
from recsys.assortment.types.categories import category_types, is_code
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.names import capitalised, name_key, plural
from recsys.assortment.types.titles import head_nouns, without_brands
from recsys.core.corpus import Encoder
from recsys.core.similarity import normalize_sparse
from recsys.core.text import Tokens, cosine_tf_idf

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
    products = pd.concat([shop.products for shop in shops], ignore_index=True)
    titles = without_brands(products)
    heads = head_nouns(titles)
    listed = pd.concat(map(category_types, shops), ignore_index=True)
    ours = products.index < len(shops[0])
    types = listed.where(ours | ~listed.map(is_code).astype(bool), "")
    typed_by = pd.Series("category", products.index, TEXT).where(types != "", "text")
    if corrections:
        given = [shop.ids.map(c) for shop, c in zip(shops, corrections, strict=True)]
        corrected = pd.concat(given, ignore_index=True)
        types = types.where(corrected.isna(), corrected)
        typed_by = typed_by.where(corrected.isna(), "correction")

    text = (titles + " ") * 2 + (heads["noun"] + " ") * 3 + products["description"]
    words = cosine_tf_idf(Tokens.words(text, stem=True, drop_stop_words=True).counts())
    known = np.flatnonzero(types != "")
    if len(known):
        labels, names = pd.factorize(types.iloc[known])
        members = sparse.csr_array((np.ones(len(known)), (labels, known)), (len(names), len(types)))
        scores = (words @ normalize_sparse(members @ words, p=2).T).toarray()
        seen = heads["key"].isin(heads["key"].iloc[known]) | (heads["key"] == "")
        rare = heads["key"].map(heads["key"].value_counts()) < 4
        fits = (scores.max(axis=1) > config.min_similarity) | seen | rare
        types = types.mask((types == "") & fits & scores.any(axis=1), names[scores.argmax(axis=1)])
    common = heads["key"].map(heads["key"].value_counts()) >= config.min_products
    nouns = heads["noun"].map(lambda noun: capitalised(plural(noun)) if noun else UNKNOWN)
    types = types.where(types != "", nouns.where(common, UNKNOWN))
    types = types.groupby(types.map(name_key)).transform("first").astype(TEXT)

    is_new = ~types.isin([*types[ours].unique(), UNKNOWN])
    table = pd.DataFrame({"type": types, "is_new": is_new, "typed_by": typed_by})
    starts = np.cumsum([0, *map(len, shops)])
    return [
        table[start:end]
        .reset_index(drop=True)
        .join(attributes(shop, titles[start:end].reset_index(drop=True)))
        for shop, start, end in zip(shops, starts, starts[1:], strict=False)
    ]
