"""Who a product is for, its colour family and its size: from columns first, and then from text."""

import re
from collections.abc import Mapping

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import TEXT, flatten
from recsys.assortment.types.lexicon import COLOURS, GENDERS, SIZES, any_of

_LEAD_CHARACTERS = 60


def attributes(shop: Catalogue, titles: pd.Series) -> pd.DataFrame:
    """`gender`, `colour_family` and `size`, each empty if unknown. `titles` lack their brands."""
    products = shop.products
    blank = pd.Series("", products.index, TEXT)
    paths = flatten(products["categories"])
    lead = products["description"].str[:_LEAD_CHARACTERS]
    listed = _first_named(paths, GENDERS).groupby(level=0).max().reindex(products.index)
    return pd.DataFrame(
        {
            "gender": _first_known(
                _first_named(products.get("gender", blank), GENDERS),
                _first_named(titles, GENDERS),
                listed.fillna(""),
            ),
            "colour_family": _first_known(
                *map(colour_families, (products.get("colour", blank), titles, lead))
            ),
            "size": size_labels(products.get("size", blank)),
        }
    )


def colour_families(colours: pd.Series) -> pd.Series:
    """`Navy` and `Indigo stripe` are `Blue`. The first colour named counts."""
    return _first_named(colours, COLOURS)


def size_labels(sizes: pd.Series) -> pd.Series:
    """`X-Large` and `xl` are `XL`. Other sizes stay as they are written."""
    keys = sizes.str.lower().str.replace(r"[ /-]", "", regex=True)
    return keys.map(SIZES).fillna(sizes).astype(TEXT)


def _first_named(texts: pd.Series, meanings: Mapping[str, str]) -> pd.Series:
    pattern = re.compile(any_of(meanings))
    found = {text: pattern.search(text.lower().replace("-", " ")) for text in texts.unique()}
    return texts.map({t: meanings[m[0]] if m else "" for t, m in found.items()}).astype(TEXT)


def _first_known(first: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        first = first.where(first != "", other)
    return first
