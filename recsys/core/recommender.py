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

    def choose_and_rank(
        self, left: Catalogue, right: Catalogue, top: int
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """`choose` and `rank` for an experiment, which reads only the ids and scores.

        A method whose scoring is slow overrides this, to score once.
        """
        return self.choose(left, right), self.rank(left, right, top)

    def scores_are_probabilities(self, left: Catalogue, right: Catalogue) -> bool:
        """For these two shops. A method that learns may have too little to learn that from."""
        return self.gives_probabilities

    def portable(self, shop: Catalogue) -> Self:
        """The method with all that it needs to link parts of `shop` on another machine."""
        return self


class PerProductRecommender(Recommender):
    """The paper's scheme: every product of either shop picks a few products of the other."""

    draws_picks: ClassVar[bool] = False
    """Whether picks are random, so that a product's first two of ten are not its two of two."""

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
        return self._picked(left, right, top=0)[0].to_frame(left, right)

    def choose_and_rank(
        self, left: Catalogue, right: Catalogue, top: int
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        if self.draws_picks:
            return super().choose_and_rank(left, right, top)
        chosen, ranked = self._picked(left, right, top)
        return chosen.to_frame(left, right), ranked.to_frame(left, right)

    def _picked(self, left: Catalogue, right: Catalogue, top: int) -> tuple[Pairs, Pairs]:
        quotas = self.quotas(left), self.quotas(right)
        return chosen_and_ranked(self.pickers(left, right), quotas, top)


class FixedQuota(Parameters):
    links_per_product: int = Field(2, ge=1, description="Links that each product picks")

    def quotas(self, catalogue: Catalogue) -> Ints:
        return np.full(len(catalogue), self.links_per_product)


def chosen_and_ranked(
    pickers: tuple[Picker, Picker], quotas: tuple[Ints, Ints], top: int
) -> tuple[Pairs, Pairs]:
    """Both shops' picks as one set of links, and each left product's `top` best."""
    rightward, leftward = pickers[0](np.maximum(quotas[0], top)), pickers[1](quotas[1])
    picks = Pairs.concatenate([rightward.top_per_row(quotas[0]), leftward.transposed()])
    # A score of zero is no evidence, so no link.
    return picks[picks.scores > 0].distinct(), rightward.top_per_row(top)
