"""Which of the scored pairs to call links: those with the best expected F1 and 2-F1."""

import numpy as np
from pydantic import Field
from scipy import sparse

from recsys.core.arrays import Floats, Mask
from recsys.core.pairs import Pairs
from recsys.core.parameters import Parameters

Graphs = tuple[sparse.csr_array, sparse.csr_array]
"""The two shops' adjacency matrices."""


class SelectionParameters(Parameters):
    spread: float = Field(0.05, ge=0, description="Preference for links where none is near yet")
    candidate_recall: float = Field(0.9, gt=0, le=1, description="Share of links among candidates")
    min_threshold: float = Field(0.03, gt=0, description="The least probability to aim for")
    greedy_rounds: int = Field(6, ge=0, description="Rounds of adding links for coverage")

    def select(self, pairs: Pairs, graphs: Graphs) -> Pairs:
        threshold = max(self._f1_threshold(pairs.scores), self.min_threshold)
        pairs = pairs[pairs.scores >= threshold / 10]  # no others can be chosen
        chosen = pairs.scores >= threshold
        if not len(chosen):
            return pairs
        for _ in range(self.greedy_rounds):
            uncovered = pairs.scores * (_propagate(pairs, chosen.astype(float), graphs) == 0)
            gain = pairs.scores + self.spread * _propagate(pairs, uncovered, graphs)
            chosen |= _mutual_best(pairs, np.where(~chosen & (gain >= threshold), gain, 0))
        return pairs[chosen]

    def _f1_threshold(self, probabilities: Floats) -> float:
        """A pair raises the expected F1 if its probability is above half of the best F1."""
        hits = np.cumsum(np.sort(probabilities)[::-1])
        links = hits[-1] / self.candidate_recall
        return float((hits / (np.arange(1, len(hits) + 1) + links)).max())


def _propagate(pairs: Pairs, values: Floats, graphs: Graphs) -> Floats:
    """For each pair, the sum of `values` over it and the pairs one edge away at either end."""
    (left, right), some = graphs, values > 0
    cells = pairs.rows[some], pairs.columns[some]
    matrix = sparse.csr_array((values[some], cells), shape=(left.shape[0], right.shape[0]))
    sums = matrix + left @ matrix + matrix @ right
    sums.sort_indices()
    return sums[pairs.rows, pairs.columns]


def _mutual_best(pairs: Pairs, gain: Floats) -> Mask:
    """Pairs that are the best of their row and column. Taking more at once would count twice."""
    leading = gain > 0
    for ends in (pairs.rows, pairs.columns):
        best = np.zeros(ends.max() + 1)
        np.maximum.at(best, ends, gain)
        leading &= gain == best[ends]
    return leading
