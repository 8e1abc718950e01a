"""The type that a shop's own categories give a product, if they give it one."""

import re
from collections.abc import Collection

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import TEXT, flatten
from dataset.normalize.brands import brand_key
from dataset.product import CATEGORY_SEPARATOR
from recsys.assortment.types.lexicon import DEPARTMENTS, GENDERS, PLACEHOLDERS, PROMOTIONS, any_of
from recsys.assortment.types.names import capitalised, name_key

_GENDER = re.compile(rf"(?:\bfor )?{any_of(GENDERS)}(?:['’]s?)?", re.IGNORECASE)
_NO_TYPE = re.compile(any_of([*PROMOTIONS, *DEPARTMENTS, "and"]), re.IGNORECASE)
_CODE = re.compile(rf"(?:{any_of(PLACEHOLDERS)}|[a-z]{{0,3}})[\W_]*\d[\d\W_]*", re.IGNORECASE)


def category_types(shop: Catalogue) -> pd.Series:
    """The most specific of each product's categories that is a type; empty if none is."""
    paths = flatten(shop.products["categories"])
    brands = set(shop.brand_keys.unique())
    levels = {path: _type_levels(path, brands) for path in paths.unique()}
    names = paths.map({path: CATEGORY_SEPARATOR.join(kept[-2:]) for path, kept in levels.items()})
    names = names[names != ""].astype(TEXT)
    keys = names.map(name_key)
    names = names.groupby(keys.to_numpy()).transform(lambda same: same.mode()[0])
    return names[~names.index.duplicated()].reindex(shop.products.index, fill_value="").astype(TEXT)


def is_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name))


def _type_levels(path: str, brands: Collection[str]) -> list[str]:
    levels = [level for level in path.split(CATEGORY_SEPARATOR) if brand_key(level) not in brands]
    names = [" ".join(_GENDER.sub("", level).split()).strip(" &-/,") for level in levels]
    return [capitalised(name) for name in names if re.search(r"\w", _NO_TYPE.sub("", name))]
