"""The method itself, from two catalogues to links."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
import pandas as pd
from pydantic import ConfigDict, Field, InstanceOf

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from recsys.core.arrays import Floats
from recsys.core.corpus import Corpus, Encoder, PrecomputedEncoder
from recsys.core.pairs import Pairs
from recsys.core.parallel import Stage, concurrently
from recsys.core.recommender import Recommender
from recsys.matching import RELATED, SAME, Matches, match
from recsys.methods.bridge.ranker import Ranker, shipped_ranker
from recsys.methods.bridge.reasons import Explainer
from recsys.methods.bridge.scoring import ScoringParameters
from recsys.methods.bridge.selection import SelectionParameters

MAX_TOP = 1000


@dataclass(frozen=True)
class ScoredPairs:
    """The candidate pairs of two shops, as related products and as the same product."""

    left: Catalogue
    right: Catalogue
    corpus: Corpus
    related: Pairs
    """With the probability that either product's page would show the other."""
    rightward: Floats
    """For each of `related`: if so, the probability that the left product's page does."""
    matches: Matches

    @cached_property
    def pairs(self) -> Pairs:
        """Every candidate, with the probability that it is related or the same product."""
        return self._or_same(self.related)

    @property
    def shown(self) -> Pairs:
        """`related`, with the probability that the left product's page would show the right."""
        return replace(self.related, scores=self.related.scores * self.rightward)

    def ranked(self, top: int) -> Pairs:
        """What to show on each left product's page."""
        return self._or_same(self.shown).top_per_row(top)

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.corpus, self.left, self.right, self.matches.same)

    def describe(self, links: Pairs) -> pd.DataFrame:
        findings = self.matches.findings(links.rows, links.columns)
        reasons = np.array(self.explainer.reasons(links), object)
        relations = self.matches.relations(links.rows, links.columns)
        verdicts = np.where(relations == SAME, "same product: ", "perhaps the same product: ")
        return links.to_frame(self.left, self.right).assign(
            relation=relations,
            reason=np.where(relations == RELATED, reasons, verdicts.astype(object) + findings),
        )

    def _or_same(self, related: Pairs) -> Pairs:
        both = Pairs.concatenate([related, self.matches.pairs])
        rows, columns, pair = both.cells()
        log_neither = np.bincount(pair, np.log1p(-both.scores.clip(max=1 - 1e-15)))
        return Pairs(rows, columns, -np.expm1(log_neither))


class Bridge(SelectionParameters, ScoringParameters, Recommender):
    """Learns what a link looks like from each shop's own links, and applies that across them.

    Where a shop shows links, a score is the probability that the two are the same product, or
    would be linked if one shop sold both: in a ranking, from the left product's page. Links also
    have a `relation` and a `reason`.
    """

    model_config = ConfigDict(arbitrary_types_allowed=True)

    needs_text = True
    gives_probabilities = True

    encoder: Encoder | None = Field(None, exclude=True, description="Sentence embeddings, if any")
    ranker: Ranker = Field(default_factory=shipped_ranker, exclude=True, description="Pretrained")
    matches: InstanceOf[Matches] | Stage[Matches] | None = Field(
        None, exclude=True, description="Of the two shops to be linked, or how to find them"
    )

    def rank(self, left: Catalogue, right: Catalogue, top: int) -> pd.DataFrame:
        scored = self._wide_enough(min(top, len(right))).score(left, right)
        links, _ = concurrently(partial(scored.ranked, top), lambda: scored.explainer)
        return scored.describe(links)

    def choose(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        scored = self.score(left, right)
        links, _ = concurrently(partial(self._links, scored), lambda: scored.explainer)
        return scored.describe(links)

    def choose_and_rank(
        self, left: Catalogue, right: Catalogue, top: int
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        scored = self._wide_enough(min(top, len(right))).score(left, right)
        return self._links(scored).to_frame(left, right), scored.ranked(top).to_frame(left, right)

    def scores_are_probabilities(self, left: Catalogue, right: Catalogue) -> bool:
        return any(shop.directed_adjacency.nnz >= self.min_links for shop in (left, right))

    def portable(self, shop: Catalogue) -> Self:
        encoder = self.encoder and PrecomputedEncoder.of(shop, self.encoder)
        return self.model_copy(update={"encoder": encoder})

    def score(
        self, left: Catalogue, right: Catalogue, matches: Matches | Stage[Matches] | None = None
    ) -> ScoredPairs:
        """`matches` are those of these two shops, or a stage that finds them during the scoring."""
        given = matches or self.matches or partial(match, left, right)
        scored, found = concurrently(
            partial(self._related, left, right), lambda: given() if callable(given) else given
        )
        return ScoredPairs(left, right, *scored, found)

    def _wide_enough(self, top: int) -> Self:
        if top > MAX_TOP:
            raise InputError(f"bridge ranks at most {MAX_TOP:,} products for each, not {top:,}")
        return self.model_copy(update={"candidates": max(self.candidates, top)})

    def _related(self, left: Catalogue, right: Catalogue) -> tuple[Corpus, Pairs, Floats]:
        corpus = Corpus.of([left, right], self.encoder)
        # The bare parameters go to the workers: an encoder may hold a whole model.
        scoring = ScoringParameters(**self.model_dump(include=set(ScoringParameters.model_fields)))
        return corpus, *scoring.probabilities(self.ranker, corpus, len(left), self.seed)

    def _links(self, scored: ScoredPairs) -> Pairs:
        return self.select(scored.pairs, (scored.left.adjacency, scored.right.adjacency)).distinct()
