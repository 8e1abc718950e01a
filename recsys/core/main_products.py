"""Which of two products that are bought together is the add-on. A basket does not say."""

import numpy as np
import pandas as pd
from pydantic import Field

from recsys.core.arrays import Ints, Mask
from recsys.core.parameters import Parameters

Ends = tuple[Ints, Ints]
"""The first and the second product of each pair."""


class MainProducts(Parameters):
    """Snowboards are main products: they cost much more than most of what is bought with them."""

    main_price_ratio: float = Field(1.5, ge=1, description="Of two types' median prices")
    main_share: float = Field(0.75, ge=0, description="Of a type's links, to be that much dearer")

    def lead_to_main(self, pairs: Ends, links: Ends, types: Ints, prices: pd.Series) -> Mask:
        """Which pairs lead to a main product from a much cheaper type. `links` show add-ons."""
        usual = prices.astype(float).where(prices > 0).groupby(types).transform("median").to_numpy()

        def rise(first: Ints, second: Ints) -> Mask:
            return np.asarray(usual[second] > self.main_price_ratio * usual[first])

        others, ends = np.concatenate(links), np.concatenate(links[::-1])
        dearer, count = (
            np.bincount(types[ends], weights, types.max() + 1)
            for weights in (rise(others, ends), None)
        )
        is_main = dearer >= self.main_share * count
        return np.asarray(rise(*pairs) & is_main[types[pairs[1]]])
