"""The words that say something about a product: its text without the shop's boilerplate."""

import numpy as np
import pandas as pd
import Stemmer
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.columns import flatten
from dataset.normalize.quantities import AMOUNT_UNITS
from dataset.product import CATEGORY_SEPARATOR
from recsys.core.arrays import Ints, Mask
from recsys.core.corpus import Corpus
from recsys.core.parameters import Parameters
from recsys.core.similarity import normalize_sparse
from recsys.core.text import Tokens

_TITLE_SEPARATOR = r"\s[-–—]\s|[|,()\[\]*!]"
_HASH_BASE = np.uint64(1_000_003)


class BoilerplateConfig(Parameters):
    passage_words: int = Field(4, description="Words in a row that are copied if they recur")
    repeated_parts: int = Field(5, description="Titles from which a part of a title is a label")
    label_share: float = Field(0.1, description="Of the titles, if that part is their longest")
    min_heading_share: float = Field(0.05, description="Of a word's uses, in titles or categories")
    max_shop_share: float = Field(0.8, description="Of a shop's products, that may share a word")
    min_shop_size: int = Field(5, description="Products from which that share is judged")


_CONFIG = BoilerplateConfig()


def informative_words(corpus: Corpus, left: Catalogue, right: Catalogue) -> sparse.csr_array:
    """`corpus.words` at unit length, without numbers, units and boilerplate.

    A word of a product's heading stays. One of its description must stand outside any passage
    that other products repeat, and be a word that headings use: "waterproof", but not "delivery".
    """
    products = pd.concat([left.products, right.products], ignore_index=True)
    text, words = corpus.text, corpus.words
    headings = in_terms_of(text, _headings(products))
    uses = words.count_nonzero(axis=0)
    describes = headings.count_nonzero(axis=0) >= _CONFIG.min_heading_share * uses
    own = describes[text.terms] & ~_is_copied(text, pd.factorize(products["title"])[0])
    bodies = Tokens(text.documents[own], text.terms[own], text.vocabulary, len(products)).counts()
    kept = sparse.csr_array(words.multiply(headings + bodies > 0))

    is_noise = np.array(text.vocabulary.str.isdigit(), bool) | text.vocabulary.isin(AMOUNT_UNITS)
    for shop in (kept[: len(left)], kept[len(left) :]):
        if shop.shape[0] >= _CONFIG.min_shop_size:
            is_noise |= shop.count_nonzero(axis=0) > _CONFIG.max_shop_share * shop.shape[0]
    kept.data[is_noise[kept.indices]] = 0
    kept.eliminate_zeros()
    return normalize_sparse(kept, p=2)


def _headings(products: pd.DataFrame) -> pd.Series:
    """Title, brand and each category's last level, without labels such as "| Free delivery"."""
    parts = products["title"].str.split(_TITLE_SEPARATOR, regex=True).explode().str.strip()
    distinct = parts[~products["title"].duplicated()[parts.index].to_numpy()]
    repeats, lengths = parts.map(distinct.value_counts()), parts.str.len()
    # The longest part is as a rule the name, which a product's colours and sizes repeat.
    is_name = lengths == lengths.groupby(level=0).transform("max")
    is_name &= repeats < _CONFIG.label_share * len(products)
    is_label = (repeats >= _CONFIG.repeated_parts) & ~is_name
    # A title that has nothing else keeps its labels.
    is_label &= ~is_label.groupby(level=0).transform("all")
    leaves = flatten(products["categories"]).str.replace(f".*{CATEGORY_SEPARATOR}", "", regex=True)
    return pd.concat([parts[~is_label], products["brand"], leaves])


def in_terms_of(text: Tokens, phrases: pd.Series) -> sparse.csr_array:
    """Counts, with the columns of `text`, of phrases that are indexed by its documents."""
    tokens = Tokens.words(phrases, stem=True, drop_stop_words=True)
    known, wanted = (
        pd.Index(Stemmer.Stemmer("english").stemWords(t.vocabulary.tolist()))
        for t in (text, tokens)
    )
    terms = known.get_indexer(wanted)[tokens.terms]
    documents = phrases.index.to_numpy()[tokens.documents]
    found = terms >= 0
    return Tokens(documents[found], terms[found], text.vocabulary, text.document_count).counts()


def _is_copied(text: Tokens, titles: Ints) -> Mask:
    """Which tokens lie in a shingle that also occurs under another title."""
    width = _CONFIG.passage_words
    starts = np.flatnonzero(text.documents[: 1 - width] == text.documents[width - 1 :])
    hashes = np.zeros(len(starts), np.uint64)
    for offset in range(width):
        hashes = hashes * _HASH_BASE + text.terms[starts + offset].astype(np.uint64)
    shingles, distinct = pd.factorize(hashes)
    title, some_title = titles[text.documents[starts]], np.zeros(len(distinct), np.int64)
    some_title[shingles] = title
    recurs = np.zeros(len(distinct), bool)
    recurs[shingles[title != some_title[shingles]]] = True
    copied, repeated = np.zeros(len(text.terms), bool), starts[recurs[shingles]]
    for offset in range(width):
        copied[repeated + offset] = True
    return copied
