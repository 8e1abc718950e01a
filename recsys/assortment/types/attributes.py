"""Who a product is for, its colour family and its size: from columns first, and then from text."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dataset.catalogue import Catalogue
from dataset.columns import TEXT, as_series, flatten, lists_by_id
from recsys.assortment.types.lexicon import COLOURS, GENDERS, SIZES, any_of
from recsys.assortment.types.titles import without_brands

_LEAD_CHARACTERS = 40
"""A description that is about a colour or gender begins with it. Later ones are styling tips."""
_LETTER_SIZE = r"(?:x*|\dx)[sl]|m|(?:x+-?)?(?:small|large)|medium"
_STATED_SIZE = rf"(?:\bsize:? |[,(] ?| [/-] )(?P<found>{_LETTER_SIZE})\)?$"
_NUMBERED_SIZE = r"\bsize:? (?P<found>\d+(?:\.5)?)\b"


def attributes(shop: Catalogue) -> pd.DataFrame:
    """`gender`, `colour_family` and `size`, each empty if unknown.

    Where variants differ, their values are listed with commas.
    """
    products, variants = shop.products, shop.variants
    titles = without_brands(products)
    lead = products["description"].str[:_LEAD_CHARACTERS]
    listed = _first_named(flatten(products["categories"]), GENDERS)
    by_shelf = listed[listed != ""].groupby(level=0)
    shelved = by_shelf.first().where(by_shelf.nunique() == 1, "Unisex")
    return pd.DataFrame(
        {
            "gender": _first_known(
                _first_named(products["gender"], GENDERS),
                shelved.reindex(products.index, fill_value=""),
                _first_named(titles, GENDERS),
            ),
            "colour_family": _first_known(
                _by_product(shop, colour_families(variants["colour"])),
                colour_families(titles),
                colour_families(lead),
            ),
            "size": _first_known(
                _by_product(shop, size_labels(variants["size"])),
                size_labels(_extracted(titles, _STATED_SIZE)),
                _extracted(titles, _NUMBERED_SIZE),
            ),
        }
    )


def colour_families(colours: pd.Series) -> pd.Series:
    """`Navy` and `Indigo stripe` are `Blue`. The first colour counts; `Coral pink` is `Pink`."""
    return _first_named(colours, COLOURS, after=f"(?:{any_of(COLOURS)} )?")


def size_labels(sizes: pd.Series) -> pd.Series:
    """`X-Large` and `xl` are `XL`. Other sizes stay as they are written."""
    keys = sizes.str.lower().str.replace(r"[ /-]", "", regex=True)
    return keys.map(SIZES).astype(TEXT).fillna(sizes)


def _by_product(shop: Catalogue, values: pd.Series) -> pd.Series:
    pairs = pd.DataFrame({"id": shop.variants["product_id"], "value": values})
    pairs = pairs[pairs["value"] != ""].drop_duplicates()
    (lists,) = lists_by_id(shop.ids, pairs["id"], pairs["value"])
    return as_series(pc.binary_join(lists, ", ")).astype(TEXT)


def _first_named(texts: pd.Series, meanings: Mapping[str, str], after: str = "") -> pd.Series:
    found = _extracted(
        texts.str.lower().str.replace("-", " "), f"{after}(?P<found>{any_of(meanings)})"
    )
    return found.map(meanings).astype(TEXT).fillna("")


def _extracted(texts: pd.Series, pattern: str) -> pd.Series:
    """As `str.extract`, which does not use Arrow and is ten times as slow."""
    found = pc.struct_field(pc.extract_regex(pa.array(texts), pattern), "found")
    return pd.Series(pd.array(found, dtype=TEXT), texts.index).fillna("")


def _first_known(first: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        first = first.where(first != "", other)
    return first
