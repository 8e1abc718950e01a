"""Both shops as one list of products, left first, in the forms that methods compare."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self, runtime_checkable

import numpy as np
import pandas as pd
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.columns import flatten
from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.graph import brand_groups
from recsys.core.parallel import concurrently
from recsys.core.text import Tokens, cosine_tf_idf


@runtime_checkable
class Encoder(Protocol):
    @property
    def name(self) -> str: ...

    def __call__(self, texts: Sequence[str]) -> Singles:
        """A row for each text, such that similar meanings have similar directions."""


@dataclass(frozen=True)
class PrecomputedEncoder:
    """An encoder for one shop's products that needs no model, so that it can go to any worker."""

    name: str
    vectors: dict[str, Singles]

    @classmethod
    def of(cls, shop: Catalogue, encoder: Encoder) -> Self:
        sentences = _sentences(shop)
        return cls(encoder.name, dict(zip(sentences, encoder(sentences), strict=True)))

    def __call__(self, texts: Sequence[str]) -> Singles:
        return np.array([self.vectors[text] for text in texts])


@dataclass(frozen=True)
class Signals:
    """All that the ranker's features are made from, with a row for each product."""

    counts: dict[str, sparse.csr_array]
    embeddings: Singles | None
    links: sparse.csr_array
    """Directed, and only within a shop."""
    brands: Ints
    prices: Floats
    review_counts: Floats
    title_numbers: Floats
    """The last number in each title, such as a volume, a size or a generation."""

    def take(self, rows: Ints) -> Signals:
        return Signals(
            counts={view: _used_columns(counts[rows]) for view, counts in self.counts.items()},
            embeddings=None if self.embeddings is None else self.embeddings[rows],
            links=self.links[rows][:, rows],
            brands=self.brands[rows],
            prices=self.prices[rows],
            review_counts=self.review_counts[rows],
            title_numbers=self.title_numbers[rows],
        )


@dataclass(frozen=True)
class Corpus(Signals):
    title: Tokens
    text: Tokens

    @classmethod
    def of(cls, shops: Sequence[Catalogue], encoder: Encoder | None) -> Self:
        products = pd.concat([shop.products for shop in shops], ignore_index=True)
        embeddings, tokenized = concurrently(
            lambda: encoder(_sentences(*shops)) if encoder else None, lambda: _tokenized(products)
        )
        title, text, counts = tokenized
        return cls(
            title=title,
            text=text,
            counts=counts,
            embeddings=embeddings,
            links=sparse.block_diag(
                [shop.directed_adjacency.astype(np.float32) for shop in shops], format="csr"
            ),
            brands=brand_groups(pd.concat([shop.brand_keys for shop in shops])),
            prices=products["price"].to_numpy(float, na_value=np.nan),
            review_counts=products["review_count"].to_numpy(float, na_value=np.nan),
            title_numbers=_last_numbers(products["title"]),
        )

    @cached_property
    def edges(self) -> sparse.csr_array:
        return sparse.csr_array(self.links.maximum(self.links.T))

    @cached_property
    def words(self) -> sparse.csr_array:
        """As tf-idf over both whole shops."""
        return cosine_tf_idf(self.counts["words"])

    def once(self, key: Hashable, make: Callable[[], Singles]) -> Singles:
        """Vectors that several stages need are made by the first, and kept read-only."""
        if key not in self._vectors:
            self._vectors[key] = make()
            self._vectors[key].flags.writeable = False
        return self._vectors[key]

    @cached_property
    def _vectors(self) -> dict[Hashable, Singles]:
        return {}


def _tokenized(products: pd.DataFrame) -> tuple[Tokens, Tokens, dict[str, sparse.csr_array]]:
    """The titles, the whole texts, and the counts of each view's terms."""
    title = _words(products["title"])
    heading = products["title"] + " " + products["brand"] + " " + _category_names(products)
    text = _words(heading + " " + products["description"])
    counts = {
        "title": title.counts(),
        "characters": title.character_counts(),
        "brand": _words(products["brand"]).character_counts(),
        "words": text.counts(),
        "bigrams": text.bigram_counts(),
    }
    return title, text, counts


def _last_numbers(titles: pd.Series) -> Floats:
    digits = titles.str.extract(r"(?<![0-9])([0-9]{1,4}(?:\.[0-9]{1,2})?)[^0-9]*$", expand=False)
    return np.asarray(digits.astype("float64"), np.float64)


def _used_columns(counts: sparse.csr_array) -> sparse.csr_array:
    columns, used = pd.factorize(counts.indices)
    return sparse.csr_array((counts.data, columns, counts.indptr), (counts.shape[0], len(used)))


def _sentences(*shops: Catalogue) -> list[str]:
    return [sentence.strip() for shop in shops for sentence in shop.text.tolist()]


def _words(texts: pd.Series) -> Tokens:
    return Tokens.words(texts, stem=True, drop_stop_words=True)


def _category_names(products: pd.DataFrame) -> pd.Series:
    """The names of each product's categories, but for one that lists everything."""
    paths = flatten(products["categories"])
    informative = paths[paths.map(paths.value_counts()) < len(products)]
    return (informative + " ").groupby(level=0).sum().reindex(products.index, fill_value="")
