from functools import partial

import numpy as np
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Ints
from recsys.core.inner_products import InnerProducts
from recsys.core.pairs import Pairs, best_in_blocks
from recsys.core.recommender import PerProductRecommender, Picker
from recsys.core.text import TextParameters


class ContentBased(TextParameters, PerProductRecommender):
    """The report's ContentBasedRecommender: the products with the most similar text."""

    needs_text = True

    links_per_product: int = Field(2, ge=1, description="Links that each product picks")

    def quotas(self, catalogue: Catalogue) -> Ints:
        return np.full(len(catalogue), self.links_per_product)

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        ours, theirs = self.vectors(left, right)
        return partial(_most_similar, ours, theirs), partial(_most_similar, theirs, ours)

    def vectors(
        self, left: Catalogue, right: Catalogue
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        """A row for each product, such that inner products are the method's scores."""
        return self.content_vectors(left, right)


def _most_similar(sources: sparse.csr_array, targets: sparse.csr_array, quotas: Ints) -> Pairs:
    return best_in_blocks(InnerProducts(sources, targets), targets.shape[0], quotas)
