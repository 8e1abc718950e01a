"""Titles in the form in which `link --kind` and `related --relation` compare them."""

import pandas as pd

from recsys.assortment.types import TypeNouns, without_attributes
from recsys.assortment.types.titles import without_brands
from recsys.core.titles import Titles


def titles_of(products: pd.DataFrame) -> Titles:
    found = TypeNouns().of(products)
    texts = without_attributes(without_brands(products))
    return Titles(texts, found["noun"], found["share"].to_numpy())
