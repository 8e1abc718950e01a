"""What is bought with each item, as evidence of its add-ons.

`blend` will not do: it discounts best sellers, and also relates what is bought instead.
"""

import numpy as np
import pandas as pd
from pydantic import Field

from dataset.orders import Orders
from recsys.core.parameters import Parameters
from recsys.purchases.kernels.cooccurrence import cooccurrence_graph
from recsys.purchases.kernels.pair_counts import with_counts
from recsys.purchases.ranked_pairs import pairs_of, rerank


class BoughtTogether(Parameters):
    days: float = Field(14, ge=0, description="Purchases this far apart count half")
    window: int = Field(100, ge=1, description="Purchases further apart are no pair")
    candidates: int = Field(60, ge=1, description="Pairs that are counted for each item")
    top: int = Field(20, ge=1, description="Those that are kept")

    def table(self, orders: Orders) -> pd.DataFrame:
        """Pairs by id that are bought together more often than expected, each item's best first.

        A pair counts less in a large basket, and more the more customers have bought it.
        """
        weights = np.ones(len(orders))
        graph = cooccurrence_graph(orders, weights, True, self.days, self.window, self.candidates)
        pairs = with_counts(pairs_of(graph), orders)
        pairs["score"] *= np.sqrt(pairs["observed"])
        pairs = rerank(pairs[pairs["observed"] > pairs["expected"]], self.top)
        ids = {end: orders.items.array.take(pairs[end]) for end in ("item", "related_item")}
        return pairs.assign(**ids)
