"""Why two products were linked, in a merchandiser's words."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints
from recsys.core.corpus import Corpus
from recsys.core.pairs import Pairs, pair_keys
from recsys.core.parallel import parallel_map
from recsys.core.parameters import Parameters
from recsys.core.similarity import normalize_sparse, paired_products
from recsys.methods.bridge.informative_words import in_terms_of, informative_words

Texts = NDArray[np.object_]

_TITLE_WIDTH = 50
_BLOCK_PAIRS = 20_000
_NOTHING_SHARED = "among the nearest in subject, though they share no distinctive word"


class _Phrases(NamedTuple):
    their_neighbour: str
    our_neighbour: str
    their_link: str
    our_link: str
    popular: str


_TWO_SHOPS = _Phrases(
    "they show it with “{}”, which is like ours",
    "we show ours with “{}”, which is like theirs",
    "the two are shown or bought together in their shop",
    "the two are shown or bought together in our shop",
    "popular in their shop, with {} links",
)
_ONE_SHOP = _Phrases(
    "the second is shown with “{}”, which is like the first",
    "the first is shown with “{}”, which is like the second",
    "the two are already shown or bought together",
    "the two are already shown or bought together",
    "popular, with {} links",
)
_ADD_ONS = _Phrases(
    "the add-on goes with “{}”, which is like the product",
    "the product goes with “{}”, which is like the add-on",
    "the two already go together",
    "the two already go together",
    "",
)


class ReasonConfig(Parameters):
    words: int = Field(3, description="Shared words that a reason names")
    min_similarity: float = Field(0.15, description="Cosine from which a neighbour is named")
    popular_quantile: float = Field(0.9, description="Quantile of degree from which one is popular")
    popular_degree: int = Field(5, description="The least degree that is called popular")


_CONFIG = ReasonConfig()


class Explainer:
    """States evidence that the ranker had. It does not take the ranker's own sums apart."""

    def __init__(
        self, corpus: Corpus, left: Catalogue, right: Catalogue, same: Pairs | None = None
    ) -> None:
        """`same` are the pairs that are one product."""
        self._left_size = len(left)
        titles, brands = (
            pd.concat([left.products[column], right.products[column]], ignore_index=True)
            for column in ("title", "brand")
        )
        self._brands, self._brand_keys = brands.to_numpy(object), corpus.brands
        self._brand_words = in_terms_of(corpus.text, brands).sign()
        self._titles = titles.to_numpy()
        self._title_keys = pd.factorize(titles.str.lower().str.replace(r"\s+", "", regex=True))[0]
        same = same or Pairs(*np.zeros((3, 0), np.int64))
        self._same = pair_keys(same.rows, same.columns + len(left))
        self._phrases = _ONE_SHOP if _is_part_of(right, left) else _TWO_SHOPS
        self.words, self._edges = informative_words(corpus, left, right), corpus.edges
        self._vocabulary = corpus.text.vocabulary.to_numpy()
        threshold = max(
            np.quantile(right.degrees, _CONFIG.popular_quantile), _CONFIG.popular_degree
        )
        self._popularity = np.where(right.degrees >= threshold, right.degrees, 0)

    def reasons(self, pairs: Pairs) -> list[str]:
        """Why each two products are alike, or would be shown together."""
        return self._in_blocks(self._related, pairs)

    def add_on_reasons(self, pairs: Pairs, types: Ints, known: Texts) -> list[str]:
        """What speaks for each add-on, if anything. Only products of one type count as alike.

        Where something is `known` of the pair itself, no neighbour is named.
        """
        neighbours = known.copy()
        by_neighbour = partial(self._by_neighbour, _ADD_ONS, types=types)
        neighbours[known == ""] = self._in_blocks(by_neighbour, pairs[known == ""])
        return _joined(neighbours, self._in_blocks(self._in_common, pairs))

    def _in_blocks(self, explain: Callable[[Ints, Ints], Iterable[str]], pairs: Pairs) -> list[str]:
        """In the order of rows, so that a block compares the same neighbours again and again."""
        order = np.argsort(pairs.rows, kind="stable")
        blocks = np.split(order, range(_BLOCK_PAIRS, len(order), _BLOCK_PAIRS))
        ours, theirs = (
            [ends[b] for b in blocks] for ends in (pairs.rows, pairs.columns + self._left_size)
        )
        texts = list(chain.from_iterable(parallel_map(explain, ours, theirs)))
        return [texts[place] for place in np.argsort(order).tolist()]

    def _related(self, ours: Ints, theirs: Ints) -> list[str]:
        shared = self._in_common(ours, theirs)
        neighbours = self._by_neighbour(self._phrases, ours, theirs)
        unexplained = (shared == "") & (neighbours == "")
        neighbours[unexplained] = self._shared_words(
            "the products shown with them mention",
            *(self._with_neighbours(ends[unexplained]) for ends in (ours, theirs)),
        )
        reasons = _joined(shared, neighbours, self._by_popularity(theirs))
        return [reason or _NOTHING_SHARED for reason in reasons]

    def _in_common(self, ours: Ints, theirs: Ints) -> Texts:
        """A shared brand is named whole, and its words take no other's place."""
        words = self.words[ours]
        is_shared = self._brand_keys[ours] == self._brand_keys[theirs]
        of_brand = words.multiply(self._brand_words[ours]).multiply(is_shared[:, None]).tocsr()
        brands = np.where(of_brand.sum(axis=1) > 0, "both by " + self._brands[ours], "")
        others = self._shared_words("both mention", words - of_brand, self.words[theirs])
        return np.array(_joined(brands, others), object)

    def _with_neighbours(self, products: Ints) -> sparse.csr_array:
        return self.words[products] + normalize_sparse(self._edges[products]) @ self.words

    def _shared_words(self, phrase: str, ours: sparse.csr_array, theirs: sparse.csr_array) -> Texts:
        common, count = sparse.coo_array(ours.multiply(theirs)), ours.shape[0]
        rows, terms = (np.asarray(ends, np.int64) for ends in common.coords)
        best = Pairs(rows, terms, common.data).top_per_row(_CONFIG.words)
        words = self._vocabulary[best.columns].tolist()
        starts = np.searchsorted(best.rows, np.arange(count + 1)).tolist()
        lists = (", ".join(words[start:end]) for start, end in pairwise(starts))
        return np.array([listed and f"{phrase} {listed}" for listed in lists], object)

    def _by_neighbour(
        self, say: _Phrases, ours: Ints, theirs: Ints, types: Ints | None = None
    ) -> Texts:
        """Names a product that one of the two is shown with, and that is like the other."""
        their_neighbours, their_similarity = self._nearest_neighbour(theirs, ours, types)
        our_neighbours, our_similarity = self._nearest_neighbour(ours, theirs, types)
        found = np.maximum(our_similarity, their_similarity) >= _CONFIG.min_similarity
        is_theirs = their_similarity > our_similarity
        texts = np.full(len(ours), "", object)
        for chosen, neighbours, similarity, linked, phrase in (
            (is_theirs, their_neighbours, their_similarity, say.their_link, say.their_neighbour),
            (~is_theirs, our_neighbours, our_similarity, say.our_link, say.our_neighbour),
        ):
            named, place = np.unique(neighbours[found & chosen], return_inverse=True)
            phrases = [phrase.format(_shortened(title)) for title in self._titles[named]]
            texts[found & chosen] = np.array(phrases, object)[place]
            texts[chosen & np.isinf(similarity)] = linked
        return texts

    def _nearest_neighbour(
        self, products: Ints, others: Ints, types: Ints | None
    ) -> tuple[Ints, Floats]:
        """For each of `products`, its neighbour most similar to the other, and their cosine.

        That is infinite for the other product itself. A mere namesake of either explains nothing.
        """
        pairs, neighbours = (np.asarray(e, np.int64) for e in self._edges[products].nonzero())
        other, keys = others[pairs], self._title_keys
        similarity = paired_products(self.words, self.words, neighbours, other)
        similarity[
            (keys[neighbours] == keys[other]) | (keys[neighbours] == keys[products[pairs]])
        ] = 0
        if types is not None:
            similarity[types[neighbours] != types[other]] = 0
        across = pair_keys(np.minimum(neighbours, other), np.maximum(neighbours, other))
        similarity[pd.Index(across).isin(self._same)] = np.inf
        best = Pairs(pairs, neighbours, similarity)[similarity >= _CONFIG.min_similarity]
        best = best.top_per_row(1)
        found, scores = np.zeros(len(products), np.int64), np.zeros(len(products))
        found[best.rows], scores[best.rows] = best.columns, best.scores
        return found, scores

    def _by_popularity(self, theirs: Ints) -> list[str]:
        degrees = self._popularity[theirs - self._left_size].tolist()
        return [self._phrases.popular.format(links) if links else "" for links in degrees]


def _is_part_of(part: Catalogue, shop: Catalogue) -> bool:
    rows = shop.rows_of(part.ids)
    return part.name == shop.name and bool(
        (rows >= 0).all()
        and shop.products["title"].array[rows].equals(part.products["title"].array)
    )


def _joined(*parts: Iterable[str]) -> list[str]:
    return ["; ".join(filter(None, reason)) for reason in zip(*parts, strict=True)]


def _shortened(title: str) -> str:
    title = " ".join(title.split())
    return title if len(title) <= _TITLE_WIDTH else title[: _TITLE_WIDTH - 1] + "…"
