"""What both kinds of link share: from scored pairs to a ranking or a choice."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from recsys.core.arrays import Mask
from recsys.core.pairs import Pairs
from recsys.methods.bridge import Bridge
from recsys.methods.bridge.recommender import MAX_TOP
from recsys.methods.bridge.selection import SelectionParameters
from recsys.methods.kinds.config import KindParameters
from recsys.methods.kinds.typed_shops import TypedShops


@dataclass(frozen=True)
class Found:
    pairs: Pairs
    describe: Callable[[Pairs], pd.DataFrame]


@dataclass(frozen=True, eq=False)
class KindLinker(ABC):
    """Learns from the whole `shops`. `rank` and `choose` are `Recommender`'s, for parts of them."""

    noun: ClassVar[str]

    shops: TypedShops
    bridge: Bridge
    config: KindParameters
    in_shop: bool
    """Whether the links are for the left shop's pages, even without `top`."""

    def rank(self, left: Catalogue, right: Catalogue, top: int) -> pd.DataFrame:
        """A product with fewer than `top` links of this kind gets no others to fill its list."""
        wanted = min(max(self.bridge.candidates, 2 * top), MAX_TOP)
        wider = replace(self, bridge=self.bridge.model_copy(update={"candidates": wanted}))
        found = wider._found_among(left, right, top)
        pairs = self._with_shown(self._ranked(self._suited(found.pairs)), left, right)
        return found.describe(pairs.top_per_row(top))

    def choose(self, left: Catalogue, right: Catalogue) -> pd.DataFrame:
        found = self._found_among(left, right, 0)
        pairs = self._suited(found.pairs) if self.in_shop else found.pairs
        pairs = self._with_shown(pairs, left, right)
        ours, theirs = self.shops.with_links(self._teaches)
        chosen = self._selection.select(pairs, (ours.adjacency, theirs.adjacency))
        if not len(chosen.rows):
            raise InputError(f"no {self.noun} in {right.name} is likely; --top lists the best")
        return found.describe(chosen.distinct())

    def applicable(self, verdicts: pd.DataFrame) -> pd.DataFrame:
        """Without the accepted links that cannot be of this kind."""
        rows = self.shops.left.rows_of(verdicts["left_id"])
        columns = self.shops.right.rows_of(verdicts["right_id"])
        return verdicts[self.allows(Pairs(rows, columns, np.ones(len(rows))))]

    @abstractmethod
    def allows(self, pairs: Pairs) -> Mask:
        """Which pairs could be of this kind, whatever their scores."""

    @property
    @abstractmethod
    def _teaches(self) -> Mask:
        """Which of the shops' links it learns from."""

    @property
    def _selection(self) -> SelectionParameters:
        return self.bridge

    @abstractmethod
    def _find(self, offered: Mask, top: int) -> Found:
        """Candidates, with at least `top` of the `offered` right products where there are some."""

    def _suited(self, pairs: Pairs) -> Pairs:
        """Those that may stand on the left product's page."""
        return pairs

    def _ranked(self, pairs: Pairs) -> Pairs:
        """With the scores that order them there."""
        factors = np.where(self.shops.genders_differ(pairs), self.config.other_gender, 1)
        return replace(pairs, scores=pairs.scores * factors)

    def _found_among(self, left: Catalogue, right: Catalogue, top: int) -> Found:
        found = self._find(right.rows_of(self.shops.right.ids) >= 0, top)
        return replace(found, pairs=self._among(found.pairs, left, right))

    def _with_shown(self, pairs: Pairs, left: Catalogue, right: Catalogue) -> Pairs:
        """The links that a shop has set come first, in its order."""
        shops, floor = self.shops, self.config.shown_score
        shown = self._among(shops.shown(self._teaches & shops.is_set), left, right)
        if not len(shown.rows) + len(pairs.rows):
            raise InputError(
                f"{right.name} has no {self.noun} for any product of {left.name}, going by their "
                "types; `classify` shows those, and --types corrects them"
            )
        shown = replace(shown, scores=floor + (1 - floor) * shown.scores)
        return Pairs.concatenate([replace(pairs, scores=floor * pairs.scores), shown]).distinct()

    def _among(self, pairs: Pairs, left: Catalogue, right: Catalogue) -> Pairs:
        ours, theirs = left.rows_of(self.shops.left.ids), right.rows_of(self.shops.right.ids)
        pairs = pairs[np.minimum(ours[pairs.rows], theirs[pairs.columns]) >= 0]
        return pairs[self.allows(pairs)]
