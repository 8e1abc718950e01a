"""Pretraining the matcher, on pairs of shops whose common products are known."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Mask
from recsys.core.pairs import Pairs
from recsys.matching.candidates import Candidates
from recsys.matching.config import MatchingParameters
from recsys.matching.model import Model, Network


@dataclass(frozen=True)
class Example:
    """Two shops' candidate pairs, and which of them are one product."""

    candidates: Candidates
    same: Mask
    weight: float
    source: str
    """Examples with one source share an intercept, which takes up the quirks of its labels."""

    @classmethod
    def of(
        cls, left: Catalogue, right: Catalogue, same: pd.DataFrame, weight: float, source: str = ""
    ) -> Self:
        """`same` has `left_id` and `right_id`."""
        rows, columns = left.rows_of(same["left_id"]), right.rows_of(same["right_id"])
        truth = Pairs(rows, columns, np.ones(len(same)))
        candidates = Candidates.of(left, right, truth[truth.scores == 0], MatchingParameters())
        return cls(candidates, candidates.labels(truth) == 1, weight, source)


class TrainingParameters(MatchingParameters):
    hidden_units: int = Field(48, ge=1, description="Of each network")
    networks: int = Field(5, ge=1, description="From other starts; their log-odds are averaged")
    epochs: int = Field(10, ge=1)
    penalty: float = Field(0.5, ge=0, description="On the squares of the weights")
    learning_rate: float = Field(0.003, gt=0)
    seed: int = Field(0, ge=0)

    def train(self, examples: Sequence[Example]) -> Model:
        # Most candidates are plainly different products, and a weighted sample of them will do.
        tables = [example.candidates.features for example in examples]
        margins = (t[["rival_terms_margin_a", "rival_terms_margin_b"]].min(axis=1) for t in tables)
        first = self._network(examples, tables, [np.where(m < -0.15, 0.08, 0.5) for m in margins])

        survivors, tables, rates = [], [], []
        for example in examples:
            log_odds = first.log_odds(example.candidates.features)
            kept = log_odds > self.min_log_odds
            candidates = example.candidates[kept]
            survivors.append(
                Example(candidates, example.same[kept], example.weight, example.source)
            )
            tables.append(candidates.in_context(log_odds[kept]))
            rates.append(np.where(log_odds[kept] < -4, 0.25, 1))
        return Model(first, self._network(survivors, tables, rates))

    def _network(
        self, examples: Sequence[Example], tables: Sequence[pd.DataFrame], rates: Sequence[Floats]
    ) -> Network:
        """`rates` are the probabilities with which pairs of different products are sampled."""
        sizes = list(map(len, tables))
        same = np.concatenate([example.same for example in examples])
        probabilities = np.where(same, 1, np.concatenate(rates))
        sample = np.random.default_rng(self.seed).random(len(same)) < probabilities
        weights = (np.repeat([example.weight for example in examples], sizes) / probabilities)[
            sample
        ]
        features = np.concatenate([table.to_numpy(np.float32) for table in tables])[sample]
        mean, scale = features.mean(axis=0), features.std(axis=0) + 0.1
        sources = pd.get_dummies(np.repeat([example.source for example in examples], sizes)[sample])
        sources = sources.drop(columns="", errors="ignore")
        # Other shops get the mean of the named sources, which is zero once they are centred.
        intercepts = 2 * (sources.to_numpy(np.float32) - 1 / max(sources.shape[1], 1))
        inputs = np.hstack([(features - mean) / scale, intercepts])

        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted = [
                MLPClassifier(
                    (self.hidden_units,),
                    alpha=self.penalty,
                    batch_size=min(512, len(inputs)),
                    learning_rate_init=self.learning_rate,
                    max_iter=self.epochs,
                    random_state=self.seed * self.networks + number,
                ).fit(inputs, same[sample], weights / weights.mean())
                for number in range(self.networks)
            ]
        # The mean of such networks is one wider network, and the scaling folds into its weights.
        hidden = np.hstack([one.coefs_[0][: len(mean)] for one in fitted]) / scale[:, None]
        return Network(
            np.array(tables[0].columns, str),
            hidden,
            np.concatenate([one.intercepts_[0] for one in fitted]) - mean @ hidden,
            np.concatenate([one.coefs_[1][:, 0] for one in fitted]) / self.networks,
            np.mean([one.intercepts_[1] for one in fitted], axis=0),
        )
