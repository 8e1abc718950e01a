from abc import abstractmethod

import pandas as pd
from pydantic import Field

from dataset.orders import Orders
from recsys.core.arrays import Floats
from recsys.core.parameters import Parameters


class Score(Parameters):
    """A way to find each item's related items, with the extensions that apply to any."""

    trend: float = Field(0, ge=0, le=4, description="Boost what sells now, to this power")
    order: float = Field(0, ge=0, le=4, description="Boost what is bought later, to this power")
    order_prior: float = Field(2, gt=0, description="Pseudo-count of buyers of both at once")
    click_prior: float = Field(5, gt=0, description="Pseudo-count of clicks, actual and expected")
    pool_factor: int = Field(5, ge=1, le=100, description="Candidates reranked for each pair kept")
    min_pool: int = Field(50, ge=1, description="The fewest candidates that an extension reranks")
    table_size: int = Field(200, ge=1, description="Related items for each item, to suggest from")

    @abstractmethod
    def top_pairs(self, orders: Orders, top: int, boost: Floats | None) -> pd.DataFrame:
        """Each item's `top` as `ranked_pairs`, with every score times the related item's boost."""
