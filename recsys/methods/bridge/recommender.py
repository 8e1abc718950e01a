from typing import Self

import numpy as np
import pandas as pd
from pydantic import ConfigDict, Field

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from recsys.core.recommender import Recommender
from recsys.matching.matcher import match
from recsys.methods.bridge.choice import choose_links
from recsys.methods.bridge.connection import Connection
from recsys.methods.bridge.corpus import Corpus, Encoded, Encoder
from recsys.methods.bridge.ranker import Ranker, shipped_ranker
from recsys.methods.bridge.scoring import Scoring

_MAX_TOP = 1000


class Bridge(Recommender):
    """Learns what a link looks like from each shop's own links, and applies that across them.

    A score is the probability that the two are the same product, or would be linked if one shop
    sold both. Links also have a `relation` and a `reason`.
    """

    model_config = ConfigDict(arbitrary_types_allowed=True)

    needs_text = True
    gives_probabilities = True

    encoder: Encoder | None = Field(None, exclude=True, description="Sentence embeddings, if any")
    ranker: Ranker = Field(
        default_factory=shipped_ranker, exclude=True, description="Where learning starts"
    )
    cuts: int = Field(6, ge=0, le=100, description="Times that each shop is cut to learn from it")
    candidates: int = Field(40, ge=1, le=_MAX_TOP, description="Pairs scored for each product")
    spread: float = Field(0.4, ge=0, description="Preference for links where none is near yet")
    tile_size: int = Field(3000, ge=200, description="The most products that are compared at once")

    def rank(self, left: Catalogue, right: Catalogue, top: int) -> pd.DataFrame:
        top = min(top, len(right))
        if top > _MAX_TOP:
            raise InputError(f"bridge ranks at most {_MAX_TOP:,} products for each, not {top:,}")
        connection = self.connect(left, right, at_least=top)
        return connection.describe(connection.pairs.best_of_each_row(np.full(len(left), top)))

    def choose(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        connection = self.connect(left, right)
        links = choose_links(connection.pairs, left.adjacency, right.adjacency, self.spread)
        return connection.describe(links.distinct())

    def packed_for(self, shop: Catalogue) -> Self:
        return self.model_copy(update={"encoder": self.encoder and Encoded.of(shop, self.encoder)})

    def connect(self, left: Catalogue, right: Catalogue, at_least: int = 1) -> Connection:
        """Score every candidate pair, with `at_least` of them for each left product."""
        matches = match(left, right)
        corpus = Corpus.of([left, right], self.encoder)
        candidates = max(self.candidates, at_least)
        scoring = Scoring(corpus, len(left), self.tile_size, candidates)
        ranker = scoring.tuned(self.ranker, self.cuts, np.random.default_rng(self.seed))
        return Connection(left, right, corpus, scoring.probabilities(ranker), matches)
