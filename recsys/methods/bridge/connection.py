"""All that `bridge` has found out about two shops."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from recsys.core.pairs import Pairs
from recsys.matching.matcher import RELATED, SAME, Matches
from recsys.methods.bridge.corpus import Corpus
from recsys.methods.bridge.reasons import Reasons


@dataclass(frozen=True)
class Connection:
    left: Catalogue
    right: Catalogue
    corpus: Corpus
    related: Pairs
    matches: Matches

    @cached_property
    def pairs(self) -> Pairs:
        """Every candidate, with the probability that it is the same product or a related one."""
        both = Pairs.concatenate([self.related, self.matches.pairs])
        rows, columns, pair = both.cells()
        log_neither = np.bincount(pair, np.log1p(-both.scores.clip(max=1 - 1e-15)))
        return Pairs(rows, columns, -np.expm1(log_neither))

    def describe(self, links: Pairs) -> pd.DataFrame:
        findings = self.matches.findings(links.rows, links.columns)
        reasons = np.array(Reasons(self.corpus, self.left, self.right).of(links), object)
        return links.to_frame(self.left, self.right).assign(
            relation=np.where(findings == "", RELATED, SAME),
            reason=np.where(findings == "", reasons, "same product: " + findings),
        )
