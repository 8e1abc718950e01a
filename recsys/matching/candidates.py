"""The few pairs that are worth asking about, found without comparing every title with every one."""

import numpy as np
import pandas as pd

from recsys.core.neighbors import sparse_neighbors
from recsys.core.pairs import Pairs
from recsys.core.similarity import paired_products
from recsys.core.text import Tokens, cosine_tf_idf
from recsys.matching.identity import Identity

_CANDIDATES = 5
_SHORTLIST = 10
_TITLES_READ = 5000
"""For each product, by way of its rarest terms."""


def candidates(ours: list[Identity], theirs: list[Identity]) -> Pairs:
    """Equal barcodes, and each product's most similar titles, scored by that similarity."""
    titles = pd.Series([" ".join((*p.words, *sorted(p.codes))) for p in (*ours, *theirs)])
    tokens = Tokens.words(titles, stem=False, drop_stop_words=False)
    halves = [
        (vectors[: len(ours)], vectors[len(ours) :])
        for vectors in map(cosine_tf_idf, (tokens.character_counts(), tokens.counts()))
    ]
    by_spelling, by_words = (sparse_neighbors(*shops, _SHORTLIST, _TITLES_READ) for shops in halves)
    rows, columns = np.array((by_spelling + by_words).nonzero(), np.int64)
    pairs = Pairs(rows, columns, paired_products(*halves[0], rows, columns))
    return Pairs.concatenate(
        [pairs.top_both_ways(_CANDIDATES), _by_barcode(ours, theirs)]
    ).distinct()


def _by_barcode(ours: list[Identity], theirs: list[Identity]) -> Pairs:
    our_codes, their_codes = (
        pd.DataFrame({"gtin": [p.gtin for p in shop]}).reset_index() for shop in (ours, theirs)
    )
    barcoded = our_codes[our_codes["gtin"] != ""].merge(their_codes, on="gtin")
    rows, columns = barcoded[["index_x", "index_y"]].to_numpy(np.int64).T
    return Pairs(rows, columns, np.zeros(len(rows)))
