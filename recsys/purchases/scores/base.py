from abc import abstractmethod

import pandas as pd
from pydantic import Field

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.core.parameters import Parameters

POOL = 5
"""Whatever reorders a ranking starts from this many times the rows that it will keep."""


class Score(Parameters):
    """A way to find each item's related items, with the extensions that apply to any."""

    trend: float = Field(0, ge=0, le=4, description="Favour what sells now, to this power")
    order: float = Field(0, ge=0, le=4, description="Favour what is bought later, to this power")

    @abstractmethod
    def best_pairs(self, orders: Orders, top: int, favour: Floats | None) -> pd.DataFrame:
        """Each item's `top` pairs, with every score times the related item's `favour`."""
