"""What a title says that a product is: the head noun of "Silk Wrap Dress in Black" is "dress"."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dataset.columns import TEXT, as_series, flatten
from recsys.assortment.types.lexicon import COLOURS, GENDERS, NOT_NOUNS, SYNONYMS, any_of
from recsys.assortment.types.names import name_key
from recsys.core.arrays import Ints

_MAX_FOREIGN_TITLES = 0.2
_PUNCTUATION = r"[,;:|()\[\]]|\s[-–—/]+\s?|[-–—.]\s|\*[^*]*\*"
_PERFUME = r"\b(?:eau de \w+|edt|edp)\b(?: spray)?"
_COLOUR = rf"{any_of([*COLOURS, 'multi', 'assorted'])} colou?rs?\b|\bcolou?r:"
_PARTICLE = r"\b(built|leave|plug|walk|all|\d) in\b"
_COMPLEMENT = r"\s(?:with|w/|without|in|for|from)\s[^|]*"
# "Nova by Acme Men Slim Jeans" begins with a label, and "Slim Jeans by Acme" ends with one.
_LEADING_LABEL = r"^\S+ (?:\S+ )?by (\S+(?: [^\s|]+){3})"
_TRAILING_LABEL = r"\sby\s[^|]*"
_ATTRIBUTE = rf"{any_of([*COLOURS, *GENDERS])}(?:['’]s|-colou?red|-toned)?"
_NO_NOUN = rf".*\d.*|.{{0,2}}|{_ATTRIBUTE}|{any_of(NOT_NOUNS)}"


def without_brands(products: pd.DataFrame) -> pd.Series:
    """Titles in lower case and without the brand, which may hold a noun, colour or gender."""
    titles, brands = (products[column].str.lower().tolist() for column in ("title", "brand"))
    rest = [title.removeprefix(f"{brand} ") for title, brand in zip(titles, brands, strict=True)]
    return pd.Series(rest, products.index, TEXT)


def without_attributes(titles: pd.Series) -> pd.Series:
    """Colours and genders make products of different types look alike."""
    return titles.str.replace(_ATTRIBUTE, "", regex=True).str.strip(" &-")


def is_english(titles: pd.Series) -> bool:
    """Other languages have other letters, and may not put the head noun last."""
    foreign = pc.match_substring_regex(pa.array(titles), r"[^\PLa-zA-Z]")
    return bool(np.mean(foreign) < _MAX_FOREIGN_TITLES)


def head_nouns(titles: pd.Series) -> pd.DataFrame:
    """Each title's `noun`, its key `head`, and the `modifier` before it; all empty if it has none.

    A head noun ends a phrase. Of a title's phrases, an early one wins whose last word regularly
    ends phrases in the other titles.
    """
    row, phrase, codes, words = possible_nouns(titles)
    key_of_word, keys = pd.factorize(words.map(name_key))
    key = key_of_word[codes]

    last = np.flatnonzero(np.diff(phrase, append=-1))
    ends, uses = (np.bincount(counted)[key[last]] for counted in (key[last], key))
    rows = row[last]
    place = np.arange(len(rows)) - np.searchsorted(rows, rows)
    score = np.log1p(ends) * ends / (uses + 1) / (1 + place)
    has_modifier = (last > 0) & (phrase[last - 1] == phrase[last])
    candidates = {
        "noun": words[codes[last]],
        "head": keys[key[last]],
        "modifier": words[codes[last - 1]].where(has_modifier, ""),
    }
    best_first = pd.DataFrame(candidates, rows, dtype=TEXT).iloc[np.argsort(-score, kind="stable")]
    return best_first[~best_first.index.duplicated()].reindex(titles.index, fill_value="")


def possible_nouns(titles: pd.Series) -> tuple[Ints, Ints, Ints, pd.Index]:
    """Each word that may be a head noun: its title's label, its phrase, its code; and the words."""
    phrases = _phrases(titles)
    split = pc.split_pattern_regex(pa.array(phrases), r"[^\pL\pM\pN'’-]+")
    codes, words = pd.factorize(as_series(pc.utf8_trim(pc.list_flatten(split), "'’-")))
    usable = np.asarray(~words.str.fullmatch(_NO_NOUN) | words.isin(SYNONYMS))[codes]
    phrase = pc.list_parent_indices(split).to_numpy()[usable]
    return phrases.index.to_numpy()[phrase], phrase, codes[usable], words


def _phrases(titles: pd.Series) -> pd.Series:
    text = pa.array(titles, pa.string())
    for pattern, replacement in (
        (_PERFUME, "perfume"),
        (_COLOUR, ""),
        (_PARTICLE, r"\1-in"),
        (_PUNCTUATION, "|"),
        (_COMPLEMENT, ""),
        (_LEADING_LABEL, r"\1"),
        (_TRAILING_LABEL, ""),
    ):
        text = pc.replace_substring_regex(text, pattern, replacement)
    return flatten(as_series(pc.split_pattern(text, "|")))
