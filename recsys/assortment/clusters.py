"""Both ranges in groups of products that belong together, each named from its words."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from sknetwork.clustering import Louvain

from recsys.assortment.nearness import Nearness
from recsys.core.arrays import Ints
from recsys.core.corpus import Corpus
from recsys.core.pairs import Pairs
from recsys.core.similarity import normalize_sparse
from recsys.core.text import Tokens

_RESOLUTION = 2.0
_NEAREST = 10
_TERMS_IN_A_NAME = 3
_NO_NAME = r"\d|\b(?:\w\w|ounces?|fluid|inch|pack|count|vol)\b"
UNNAMED = "Other products"


def find_clusters(corpus: Corpus, ours: Nearness, theirs: Nearness) -> pd.Series:
    """The name of each product's cluster: communities of the shops' links and of like text."""
    left, right = len(ours.home.rows), len(theirs.home.rows)
    alike = sparse.block_array(
        [
            [ours.home.matrix(left), ours.abroad.matrix(right)],
            [theirs.abroad.matrix(left), theirs.home.matrix(right)],
        ]
    ).tocoo()
    best = Pairs(alike.row.astype(np.int64), alike.col.astype(np.int64), alike.data)
    best = best.top_per_row(np.full(left + right, _NEAREST))
    graph = normalize_sparse(
        sparse.csr_array((best.scores, (best.rows, best.columns)), alike.shape)
    )
    graph = graph + 0.5 * normalize_sparse(corpus.edges)
    graph = graph + graph.T + 1e-6 * sparse.eye_array(left + right)
    louvain = Louvain(_RESOLUTION, random_state=0, return_probs=False, return_aggregate=False)
    labels = louvain.fit_predict(sparse.csr_matrix(graph)).astype(np.int64)
    return pd.Series(np.array(_names(labels, corpus), object)[labels], dtype="str")


def _names(labels: Ints, corpus: Corpus) -> list[str]:
    """Terms that are common in a cluster and rare outside it. Titles' phrases read best."""
    # A large brand is toned down, so that a name says what the products are more than whose.
    siblings = pd.Series(labels).groupby([labels, corpus.brands]).transform("size").to_numpy()
    members = sparse.csr_array((siblings**-0.4, (labels, np.arange(len(labels)))))
    sources = [(corpus.title.bigrams(), 1.8), (corpus.title, 1.0), (corpus.text, 0.3)]
    telling = [(_telling_words(members, tokens), weight) for tokens, weight in sources]
    names: list[str] = []
    for cluster in range(members.shape[0]):
        terms = pd.concat([by_cluster[cluster] * weight for by_cluster, weight in telling])
        fresh = list(_without_repeats(terms.sort_values(ascending=False, kind="stable").index))
        # Further terms tell two clusters apart whose first ones are equal.
        lengths = range(_TERMS_IN_A_NAME, len(fresh) + _TERMS_IN_A_NAME)
        options = (", ".join(fresh[:length]).capitalize() for length in lengths)
        names.append(next((name for name in options if name not in names), UNNAMED))
    return names


def _without_repeats(terms: Iterable[str]) -> Iterator[str]:
    used: set[str] = set()
    for term in terms:
        roots = {word.removesuffix("s")[:4] for word in term.split()}
        if not roots & used:
            used |= roots
            yield term


def _telling_words(members: sparse.csr_array, tokens: Tokens) -> list[pd.Series]:
    has_word = (tokens.counts() > 0).astype(float)
    within = sparse.coo_array(normalize_sparse(members) @ has_word)
    clusters, terms = (np.asarray(ends, np.int64) for ends in within.coords)
    lift = np.log1p(within.data / has_word.mean(axis=0)[terms])
    is_word = ~tokens.vocabulary.str.contains(_NO_NAME)
    scored = Pairs(clusters, terms, within.data * lift)[is_word[terms]]
    best = scored.top_per_row(np.full(members.shape[0], 3 * _TERMS_IN_A_NAME))
    words = pd.Series(best.scores, tokens.vocabulary[best.columns])
    return [words[best.rows == cluster] for cluster in range(members.shape[0])]
