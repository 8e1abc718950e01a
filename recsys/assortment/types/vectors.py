"""Products as vectors whose inner product says how likely they are to be of one type."""

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.assortment.types.config import TypeConfig
from recsys.core.arrays import Ints, Singles
from recsys.core.corpus import Encoder
from recsys.core.similarity import InnerProducts, normalize, normalize_sparse
from recsys.core.text import Tokens, cosine_tf_idf


def term_vectors(products: pd.DataFrame, config: TypeConfig) -> sparse.csr_array:
    """Tf-idf of each field, side by side and weighted, at unit length."""
    title = words(products["title"])
    description = words(products["description"].str[: config.description_characters])
    fields = [
        (title.counts(), config.title_weight),
        (title.character_counts(), config.character_weight),
        (title.bigram_counts(), config.bigram_weight),
        (one_hot(products["head"]), config.head_weight),
        (description.counts(), config.description_weight),
        (one_hot(products["brand"]), config.brand_weight),
    ]
    weighted = [cosine_tf_idf(counts) * weight**0.5 for counts, weight in fields]
    return normalize_sparse(sparse.hstack(weighted, format="csr"), p=2)


def kernel(
    terms: sparse.csr_array, titles: pd.Series, encoder: Encoder | None, config: TypeConfig
) -> Singles:
    """The similarity of every two products, by their terms and by their titles' meaning."""
    similarity = InnerProducts(terms, terms)(slice(None))
    if encoder:
        embeddings = encoder(titles.tolist())
        centred = normalize(embeddings - embeddings.mean(axis=0))
        similarity *= 1 - config.semantic_share
        similarity += config.semantic_share * centred @ centred.T
    return similarity


def words(texts: pd.Series) -> Tokens:
    return Tokens.words(texts, stem=True, drop_stop_words=True)


def one_hot(values: pd.Series) -> sparse.csr_array:
    """A column for each value but the empty one, in order of appearance."""
    codes: Ints = pd.factorize(values.mask(values == ""))[0]
    rows = np.flatnonzero(codes >= 0)
    cells = np.ones(len(rows), np.float32), (rows.astype(np.int32), codes[rows].astype(np.int32))
    return sparse.csr_array(cells, (len(codes), codes.max(initial=-1) + 1))


def distinct(values: pd.Series) -> pd.Index:
    """The names of the columns of `one_hot`."""
    return pd.Index(values[values != ""].unique())
