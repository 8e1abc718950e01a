"""The type that a shop's own categories give a product, if they give it one."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.columns import TEXT, flatten
from dataset.normalize.brands import brand_key
from dataset.product import CATEGORY_SEPARATOR
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.lexicon import DEPARTMENTS, GENDERS, PLACEHOLDERS, PROMOTIONS, any_of
from recsys.assortment.types.names import capitalised, kinds, name_key
from recsys.assortment.types.vectors import one_hot

_GENDER = re.compile(rf"(?:\bfor )?{any_of(GENDERS)}(?:['’]s?)?", re.IGNORECASE)
_NO_TYPE = re.compile(any_of([*PROMOTIONS, *DEPARTMENTS, "and"]), re.IGNORECASE)
_CODE = re.compile(rf"(?:{any_of(PLACEHOLDERS)}|[a-z]{{0,3}})[\W_]*\d[\d\W_]*", re.IGNORECASE)


def category_types(
    shop: Catalogue, heads: pd.Series, terms: sparse.csr_array, config: TypeConfig
) -> pd.Series:
    """The name of each product's category that is most like a type; empty if none is one."""
    paths = flatten(shop.products["categories"])
    brands = set(shop.brand_keys.unique())
    levels = {path: _type_levels(path, brands) for path in paths.unique()}
    names = paths.map({path: CATEGORY_SEPARATOR.join(kept[-2:]) for path, kept in levels.items()})
    listed = names[names != ""].astype(TEXT).rename("name").rename_axis("row").reset_index()
    if listed.empty:
        return pd.Series("", shop.products.index, TEXT)
    listed["head"] = heads.array.take(listed["row"])
    listed["name"] = _shortened(listed, config)
    listed = listed.drop_duplicates()
    listed["in_title"] = _in_title(listed)
    listed["coherence"] = _coherence(listed, terms)
    categories = listed.groupby("name")
    size = categories["row"].transform("size")
    is_type = (
        (listed["coherence"] >= config.min_coherence)
        | (categories["in_title"].transform("mean") >= config.min_named)
        | (size < config.min_judged)
        | (size > len(shop) / 2)
    )
    best = listed[is_type].sort_values(["in_title", "coherence"], ascending=False, kind="stable")
    chosen = best.drop_duplicates("row").set_index("row")["name"]
    return chosen.reindex(shop.products.index, fill_value="")


def is_code(name: str) -> bool:
    """`Aisle 12` groups products, but cannot name them."""
    return bool(_CODE.fullmatch(name))


def _type_levels(path: str, brands: Collection[str]) -> list[str]:
    """`Sale > Women's coats > Gucci` has one level that may be a type, `Coats`."""
    levels = [level for level in path.split(CATEGORY_SEPARATOR) if brand_key(level) not in brands]
    names = [" ".join(_GENDER.sub("", level).split()).strip(" &-/,") for level in levels]
    return [capitalised(name) for name in names if re.search(r"\w", _NO_TYPE.sub("", name))]


def _shortened(listed: pd.DataFrame, config: TypeConfig) -> pd.Series:
    """`Tops > Shirts` is `Shirts`, but `Makeup > Face` needs its parent. One spelling of each."""
    names = listed["name"]
    leaves = names.map({name: name.split(CATEGORY_SEPARATOR)[-1] for name in names.unique()})
    suffices = _in_title(listed).groupby(names).transform("mean") >= config.min_named
    repeats = {name: _repeats_parent(name) for name in names.unique()}
    names = leaves.where(suffices | names.map(repeats).astype(bool), names)
    spellings = names.value_counts().index.to_series()
    return names.map(spellings.groupby(spellings.map(name_key)).transform("first")).astype(TEXT)


def _repeats_parent(name: str) -> bool:
    """As in `Belts & braces > Belts` and `Belts > Woven belts`."""
    parent, _, leaf = name.rpartition(CATEGORY_SEPARATOR)
    return not {name_key(leaf), name_key(leaf.split()[-1])}.isdisjoint(map(name_key, kinds(parent)))


def _in_title(listed: pd.DataFrame) -> pd.Series:
    """Whether the category's name has the product's head noun."""
    names = listed["name"].unique()
    named = [(name, name_key(kind.split()[-1])) for name in names for kind in kinds(name)]
    return pd.Series(pd.MultiIndex.from_frame(listed[["name", "head"]]).isin(named), listed.index)


def _coherence(listed: pd.DataFrame, terms: sparse.csr_array) -> pd.Series:
    """The mean similarity of two products of the category, beside 1 for any two of the shop."""
    rows = sparse.eye_array(terms.shape[0], dtype=np.float32, format="csr")[listed["row"]]
    members = one_hot(listed["name"]).T @ rows
    sums, sizes = sparse.csr_array(members) @ terms, members.sum(axis=1).astype(float)
    within = (sums.power(2).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    size = terms.shape[0]
    overall = (np.square(terms.sum(axis=0)).sum() - size) / max(size * (size - 1), 1)
    return pd.Series((within / max(overall, 1e-6))[pd.factorize(listed["name"])[0]], listed.index)
