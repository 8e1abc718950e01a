"""A name for each cluster of products, as a buyer would write it."""

import re
from functools import cache
from textwrap import shorten

import numpy as np
import pandas as pd

from dataset.columns import TEXT
from recsys.assortment.types.config import TypeConfig
from recsys.assortment.types.lexicon import COLOURS, NOT_NOUNS, VAGUE_NOUNS
from recsys.assortment.types.names import capitalised, name_key, plural
from recsys.assortment.types.vectors import words

_ADJECTIVE = re.compile(r"\w{4}(able|ible|ed|ous|less)$")
_EXAMPLE_CHARACTERS = 40


def names(products: pd.DataFrame, clusters: pd.Series, config: TypeConfig) -> pd.Series:
    """From a cluster's head nouns, or else its most distinctive word, or else an example."""
    terms = cache(lambda: _Terms(products, config))
    found = {
        cluster: _from_heads(group, config) or terms().name(group) or _from_example(group)
        for cluster, group in products.loc[clusters.index].groupby(clusters)
    }
    return pd.Series({cluster: capitalised(name) for cluster, name in found.items()}, dtype=TEXT)


def _from_heads(group: pd.DataFrame, config: TypeConfig) -> str:
    """`Cushion covers` if the titles end so, or `Mugs & cups` if it takes two nouns."""
    counts = _head_counts(group)[:2]
    shares = counts[counts >= min(2, len(group))].cumsum() / len(group)
    if not (shares >= config.name_share).any():
        return ""
    nouns = [_plural_noun(group, head) for head in shares.index]
    if shares.iloc[0] <= config.name_share:
        return " & ".join(nouns)
    modifiers = group["modifier"][group["head"] == shares.index[0]]
    modifier = modifiers.mode()[0]
    count = (modifiers == modifier).sum()
    if shares.index[0] in map(name_key, VAGUE_NOUNS):
        is_compound = count >= config.name_share * len(modifiers)
    else:
        is_compound = count >= max(config.min_judged, config.compound_share * len(group))
    return f"{modifier} {nouns[0]}" if is_compound and _may_be_noun(modifier) else nouns[0]


class _Terms:
    """The words of all products, of which one may pick out a cluster."""

    def __init__(self, products: pd.DataFrame, config: TypeConfig) -> None:
        descriptions = products["description"].str[: config.description_characters]
        tokens = words(pd.concat([products["title"], descriptions]))
        counts, size = tokens.counts(), len(products)
        self._words, self._config = tokens.vocabulary, config
        self._in_title, self._anywhere = counts[:size] > 0, counts[:size] + counts[size:] > 0
        self._totals = self._anywhere.sum(axis=0)

    def name(self, group: pd.DataFrame) -> str:
        """`Jackets`, or `Hair products` from a word that is no head noun. The best by F1 wins.

        Descriptions are mostly about features, so only their head nouns count.
        """
        rows, share = group.index.to_numpy(), self._config.name_share
        in_title, anywhere = self._in_title[rows].sum(axis=0), self._anywhere[rows].sum(axis=0)
        is_foreign = (group["head"] == "").all()  # and then there is no better name to come
        least = max(2, share * len(rows) / (2 if is_foreign else 1))
        models = set(group["head"][_is_model_name(group)])
        common = np.flatnonzero(anywhere >= least)
        f1 = anywhere[common] / (self._totals[common] + len(rows))
        for term in common[np.argsort(-f1, kind="stable")]:
            word = self._words[term]
            key = name_key(word)
            if not _may_be_noun(word) or key in models:
                continue
            if is_foreign and in_title[term] >= least:
                return word
            if in_title[term] >= least:
                is_head = (group["head"] == key).sum() >= share / 2 * in_title[term]
                return plural(word) if is_head or word.endswith("s") else f"{word} products"
            if anywhere[term] >= share * self._totals[term] and (group["head"] == key).any():
                return plural(word)
        return ""


def _from_example(group: pd.DataFrame) -> str:
    """`Creams, serums & similar`, or `Like “Greta”` if no two head nouns recur."""
    if len(group) < 2:
        return ""
    counts = _head_counts(group)
    if len(counts) > 1 and counts.iloc[1] > 2:
        first, second = (_plural_noun(group, head) for head in counts.index[:2])
        return f"{first}, {second} & similar"
    return f"Like “{shorten(group['full_title'].mode()[0], _EXAMPLE_CHARACTERS, placeholder='…')}”"


def _head_counts(group: pd.DataFrame) -> pd.Series:
    has_noun = group["noun"].map(_may_be_noun).astype(bool) & ~_is_model_name(group)
    return group["head"][has_noun].value_counts()


def _plural_noun(group: pd.DataFrame, head: str) -> str:
    return plural(group["noun"][group["head"] == head].mode()[0])


def _is_model_name(group: pd.DataFrame) -> pd.Series:
    """A title of one word, among several products that have descriptions."""
    one_word = ~group["full_title"].str.contains(" ") & (group["description"] != "")
    return one_word & (len(group) > 1)


def _may_be_noun(word: str) -> bool:
    is_word = word.replace("-", "").isalpha() and word not in NOT_NOUNS and word not in COLOURS
    return is_word and not _ADJECTIVE.search(word)
