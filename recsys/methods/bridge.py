import numpy as np
import pandas as pd
from pydantic import ConfigDict, Field
from scipy import sparse

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from recsys.bridge.choice import choose_links
from recsys.bridge.corpus import Corpus, Encoder
from recsys.bridge.ranker import Ranker, shipped_ranker
from recsys.bridge.reasons import Reasons
from recsys.bridge.scoring import Scoring
from recsys.pairs import Pairs
from recsys.recommender import Recommender
from recsys.sameness.matching import RELATED, SAME, Matches, match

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
    spread: float = Field(0.15, ge=0, description="Preference for links where none is near yet")
    tile_size: int = Field(4500, ge=200, description="The most products that are compared at once")

    def rank(self, left: Catalogue, right: Catalogue, top: int) -> pd.DataFrame:
        if min(top, len(right)) > _MAX_TOP:
            raise InputError(f"bridge ranks at most {_MAX_TOP:,} products for each, not {top:,}")
        return self._link(left, right, min(top, len(right)))

    def choose(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        return self._link(left, right, None)

    def _link(self, left: Catalogue, right: Catalogue, top: int | None) -> pd.DataFrame:
        corpus = Corpus.of([left, right], self.encoder)
        candidates = max(self.candidates, top or 0)
        scoring = Scoring(corpus, len(left), max(self.tile_size, 3 * candidates), candidates)
        ranker = scoring.tuned(self.ranker, self.cuts, np.random.default_rng(self.seed))
        related, matches = scoring.probabilities(ranker), match(left, right)
        pairs = _same_or_related(matches, related, (len(left), len(right)))
        if top:
            links = pairs.best_of_each_row(np.full(len(left), top))
        else:
            links = choose_links(pairs, left.adjacency, right.adjacency, self.spread).distinct()

        findings = matches.findings(links.rows, links.columns)
        reasons = Reasons(corpus, left, right).of(links)
        return links.to_frame(left, right).assign(
            relation=np.where(findings == "", RELATED, SAME),
            reason=np.where(findings == "", np.array(reasons, object), "same product: " + findings),
        )


def _same_or_related(matches: Matches, related: Pairs, shape: tuple[int, int]) -> Pairs:
    same, linked = (
        sparse.csr_array((p.scores + 1e-12, (p.rows, p.columns)), shape=shape)
        for p in (matches.pairs, related)
    )
    either = sparse.coo_array(same + linked - same.multiply(linked))
    rows, columns = (np.asarray(ends, np.int64) for ends in either.coords)
    return Pairs(rows, columns, either.data.clip(max=1))
