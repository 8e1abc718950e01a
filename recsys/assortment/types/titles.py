"""What a title says that a product is: the head noun of "Silk Wrap Dress in Black" is "dress"."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import TEXT, TEXT_LIST, flatten
from recsys.assortment.types.lexicon import COLOURS, GENDERS, NOT_NOUNS, any_of
from recsys.assortment.types.names import name_key

_PUNCTUATION = r"[,;:|()\[\]]|\s[-–—/]+\s?|[-–—]\s"
_COMPLEMENT = r"\s(?:with|w/|without|in|for|by|from)\s[^|]*"
_NO_NOUN = rf"\S*\d\S*|{any_of([*COLOURS, *GENDERS, *NOT_NOUNS])}(?:['’]s)?"


def without_brands(products: pd.DataFrame) -> pd.Series:
    """Titles in lower case and without the brand, which may hold a noun, colour or gender."""
    titles, brands = (products[column].str.lower().tolist() for column in ("title", "brand"))
    rest = [
        title[len(brand) :].strip() or title if title.startswith(f"{brand} ") else title
        for title, brand in zip(titles, brands, strict=True)
    ]
    return pd.Series(rest, products.index, TEXT)


def head_nouns(titles: pd.Series) -> pd.DataFrame:
    """Each title's `noun` with its key, `head`, and the `modifier` before it, all empty if it has none.

    A head noun ends a phrase. Of a title's phrases, the one wins whose last word most regularly
    ends phrases in the other titles.
    """
    text = titles.str.replace(_PUNCTUATION, "|", regex=True)
    text = text.str.replace(_COMPLEMENT, "", regex=True)
    phrases = flatten(
        pd.Series(
            pc.split_pattern(pa.array(text), "|").cast(pa.list_(pa.string())), dtype=TEXT_LIST
        )
    )
    words = pc.split_pattern_regex(pa.array(phrases), r"[^\pL\pM\pN'’-]+")
    phrase = pc.list_parent_indices(words).to_numpy()
    codes, distinct = pd.factorize(pd.Series(pc.list_flatten(words), dtype=TEXT))
    usable = np.asarray(~distinct.str.fullmatch(_NO_NOUN) & (distinct.str.len() > 2))[codes]
    phrase, codes = phrase[usable], codes[usable]
    key_of_word, keys = pd.factorize(distinct.map(name_key))
    key = key_of_word[codes]
    last = np.flatnonzero(np.diff(phrase, append=-1))
    ends, uses = (np.bincount(k, minlength=len(keys)) for k in (key[last], key))
    rows = phrases.index.to_numpy()[phrase[last]]
    place = np.arange(len(rows)) - np.searchsorted(rows, rows)
    score = np.log1p(ends[key[last]]) * ends[key[last]] / (uses[key[last]] + 1) / (1 + place)
    has_modifier = (last > 0) & (phrase[last - 1] == phrase[last])
    found = pd.DataFrame(
        {
            "noun": distinct[codes[last]],
            "head": keys[key[last]],
            "modifier": distinct[codes[last - 1]].where(has_modifier, ""),
        },
        index=rows,
    ).iloc[np.argsort(-score, kind="stable")]
    return found[~found.index.duplicated()].reindex(titles.index, fill_value="")


def without_attributes(titles: pd.Series) -> pd.Series:
    """Colours and genders make products of different types look alike."""
    plain = titles.str.replace(rf"{any_of([*COLOURS, *GENDERS])}(?:['’]s|-colou?red)?", "", regex=True)
    return plain.str.replace(r"\s+", " ", regex=True).str.strip(" &-")
