"""What every method of linking two catalogues offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import Field

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints
from recsys.core.pairs import Pairs
from recsys.core.parameters import Parameters

Picker = Callable[[Ints], Pairs]
"""Given how many links each product of one shop is due, its best products in the other shop."""


class Recommender(Parameters, ABC):
    """A method with its parameters. Both operations return `left_id`, `right_id` and `score`."""

    needs_text: ClassVar[bool] = False
    needs_links: ClassVar[bool] = False
    gives_probabilities: ClassVar[bool] = False

    seed: int = Field(0, ge=0, description="Seed of any random choice")

    @abstractmethod
    def rank(self, left: Catalogue, right: Catalogue, top: int) -> pd.DataFrame:
        """The `top` best right products of every left product, best first."""

    @abstractmethod
    def choose(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        """The links that the method itself predicts, each pair once, best first."""

    def predict(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        """As `choose`, for scoring alone: it may leave out any other column, to save time."""
        return self.choose(left, right)

    def choose_and_rank(
        self, left: Catalogue, right: Catalogue, top: int
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """`choose` and `rank` for an experiment, which reads only the ids and scores.

        A method whose scoring is slow overrides this, to score once.
        """
        return self.choose(left, right), self.rank(left, right, top)

    def portable(self, shop: Catalogue) -> Self:
        """The method with all that it needs to link parts of `shop` on another machine."""
        return self


class PerProductRecommender(Recommender):
    """The paper's scheme: every product of either shop picks a few products of the other."""

    @abstractmethod
    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        """How left products pick right ones, and how right products pick left ones."""

    @abstractmethod
    def quotas(self, catalogue: Catalogue) -> Ints:
        """How many links each product is due."""

    def rank(self, left: Catalogue, right: Catalogue, top: int) -> pd.DataFrame:
        rightward, _ = self.pickers(left, right)
        return rightward(np.full(len(left), min(top, len(right)))).to_frame(left, right)

    def choose(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        rightward, leftward = self.pickers(left, right)
        picked = both_ways(rightward(self.quotas(left)), leftward(self.quotas(right)))
        return picked.to_frame(left, right)


class FixedQuota(Parameters):
    links_per_product: int = Field(2, ge=1, description="Links that each product picks")

    def quotas(self, catalogue: Catalogue) -> Ints:
        return np.full(len(catalogue), self.links_per_product)


def both_ways(rightward: Pairs, leftward: Pairs) -> Pairs:
    """Both shops' picks as one set of links. A score of zero is no evidence, so no link."""
    picks = Pairs.concatenate([rightward, leftward.transposed()])
    return picks[picks.scores > 0].distinct()
